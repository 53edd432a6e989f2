//! The player's settings and progress.

mod file;
mod page;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::window::WindowMode;
use bevy_egui::{EguiPrimaryContextPass, egui};
use ironwill_sim::Outcome;
use serde::{Deserialize, Serialize};

pub use self::page::SettingsPage;
use crate::window::frame::{Advance, Pass, RootUi};
use crate::window::session::Session;
use crate::window::states::Mode;

/// The points that the layout needs. A window of any size is scaled to have at least this many.
const LEAST_ROOM: egui::Vec2 = egui::vec2(1280.0, 720.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(file::plugin);
    app.add_systems(Update, (note_win.in_set(Advance::Follow), set_window_mode));
    app.add_systems(EguiPrimaryContextPass, scale_interface.run_if(pointer_is_up).in_set(Pass::Prepare));
}

#[derive(Resource)]
pub struct Settings {
    /// From 0 to 1.
    volume: f32,
    edge_scrolling: bool,
    full_screen: bool,
    /// From 0, as small as at 1280×720, to 1, as large as the window has room for.
    interface_size: f32,
    /// The commander last chosen for a skirmish.
    opponent: String,
    /// The least game seconds in which each built-in level has been won.
    won: BTreeMap<String, f32>,
    /// The built-in puzzles that have been solved.
    solved: BTreeMap<String, Medals>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Medals {
    pub few_changes: bool,
    pub quick: bool,
}

impl Settings {
    pub fn volume(&self) -> f32 {
        self.volume
    }

    pub fn edge_scrolling(&self) -> bool {
        self.edge_scrolling
    }

    pub fn interface_size(&self) -> f32 {
        self.interface_size
    }

    pub fn opponent(&self) -> &str {
        &self.opponent
    }

    pub fn choose_opponent(&mut self, name: &str) {
        self.opponent = name.to_owned();
    }

    /// The least game seconds in which a built-in level has been won.
    pub fn best_time(&self, level: &str) -> Option<f32> {
        self.won.get(level).copied()
    }

    /// `None` if the puzzle has not been solved.
    pub fn medals(&self, puzzle: &str) -> Option<Medals> {
        self.solved.get(puzzle).copied()
    }

    /// Medals that were earned before are kept.
    pub fn award(&mut self, puzzle: &str, medals: Medals) {
        let held = self.solved.entry(puzzle.to_owned()).or_default();
        held.few_changes |= medals.few_changes;
        held.quick |= medals.quick;
    }
}

/// A run condition. Acting in the middle of a drag would write a file a frame, and move the slider from under it.
fn pointer_is_up(ui: Res<RootUi>) -> bool {
    !ui.input(|input| input.pointer.any_down())
}

fn note_win(session: Res<Session>, mut settings: ResMut<Settings>) {
    let game = session.game();
    let is_players_win = session.mode() == Mode::Playing && game.outcome() == Outcome::Won && !game.is_solving();
    if is_players_win
        && game.level().puzzle.is_none()
        && let Some(name) = session.built_in_name()
    {
        let best = settings.won.entry(name.to_owned()).or_insert(f32::MAX);
        *best = best.min(game.tick().seconds() as f32);
    }
}

fn set_window_mode(settings: Res<Settings>, mut window: Single<&mut Window>) {
    let mode = if settings.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }
}

fn scale_interface(ui: Res<RootUi>, settings: Res<Settings>) {
    let context = ui.ctx();
    let largest = (context.viewport_rect().size() * context.zoom_factor() / LEAST_ROOM).min_elem();
    let zoom = largest.min(1.0 + (largest - 1.0) * settings.interface_size());
    if (zoom - context.zoom_factor()).abs() > 0.01 && zoom > 0.1 {
        context.set_zoom_factor(zoom);
    }
}
