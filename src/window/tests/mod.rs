//! The window's plugins, driven by pointer and key events without a screen. Widgets are found by the text they paint.

mod controls;
mod debugger;
mod editor;
mod files;
mod keeping;
mod menu;
mod player;
mod playground;
mod playing;
mod plugins;
mod puzzles;
mod reload;
mod sharing;
mod stored;

use self::player::Player;
use super::Mode;
