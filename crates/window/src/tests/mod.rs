//! The window's plugins, driven by pointer and key events without a screen. Widgets are found by
//! the text they paint.

mod accounts;
mod arena;
mod controls;
mod debugger;
mod editor;
mod files;
mod keeping;
mod menu;
mod mind_editor;
#[expect(dead_code, reason = "the console takes only text")]
#[path = "../../../../src/fuzz/mutate.rs"]
mod mutate;
mod phone;
mod player;
mod playground;
mod playing;
mod plugins;
mod puzzles;
mod reload;
mod sharing;
mod stored;

use ironwill_sim as _;

use self::player::Player;
use super::Mode;
