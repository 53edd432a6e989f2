//! The player's settings and progress.

mod file;
mod page;

use std::ops::{Deref, DerefMut};

use bevy::prelude::*;
use bevy::window::WindowMode;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_documents::SettingsDocument;
use ironwill_level::Outcome;

pub use self::page::SettingsPage;
use crate::frame::{Advance, Pass, RootUi};
use crate::session::Session;
use crate::states::Mode;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Settings>().add_plugins(file::plugin);
    app.add_systems(
        Update,
        (record_win.in_set(Advance::Follow), set_window_mode),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        scale_interface.run_if(pointer_is_up).in_set(Pass::Prepare),
    );
}

#[derive(Resource, Default)]
pub struct Settings {
    document: SettingsDocument,
    /// Why the last attempt to read or write the settings failed.
    error: Option<String>,
}

impl Deref for Settings {
    type Target = ironwill_documents::Settings;

    fn deref(&self) -> &Self::Target {
        &self.document.settings
    }
}

impl DerefMut for Settings {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.document.settings
    }
}

/// A run condition. Acting in the middle of a drag would write the file every frame, and move the
/// slider from under the pointer.
fn pointer_is_up(ui: Res<RootUi>) -> bool {
    !ui.input(|input| input.pointer.any_down())
}

fn record_win(session: Res<Session>, mut settings: ResMut<Settings>) {
    let game = session.game();
    let is_players_win =
        session.mode() == Mode::Playing && game.outcome() == Outcome::Won && !game.is_solving();
    if is_players_win
        && game.level().puzzle.is_none()
        && let Some(name) = session.built_in_name()
    {
        settings.record_win(name, game.tick().seconds() as f32);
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
    crate::look::layout::fit(ui.ctx(), settings.interface_size);
}
