//! The game in a window. Bevy draws the world; egui draws the rest and takes all input.

mod bindings;
mod breakpoints;
mod camera;
mod chords;
mod display;
mod draft;
mod draw;
mod fog;
mod layers;
mod news;
mod player;
mod screen;
mod selection;
mod session;
mod settings;
mod sound;
mod status;
mod storage;
#[cfg(test)]
mod tests;
mod theme;
mod ui;

use std::path::PathBuf;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::{WindowMode, WindowResizeConstraints};
use bevy_egui::egui::{LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

pub use self::screen::Mode;
use self::screen::Screen;
use self::storage::Folders;
use crate::agents::Server;
use crate::cli::Opened;

/// Runs until the window is closed. The error says why there can be no window.
pub fn open(
    opened: Opened,
    mode: Mode,
    server: Option<Server>,
    record: Option<PathBuf>,
    status: Option<PathBuf>,
) -> Result<(), String> {
    display::check()?;
    ironwill_sim::use_threads(crate::cli::cores());
    let window = Window {
        title: "Ironwill".to_owned(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() },
        ..default()
    };
    let logging = LogPlugin { level: bevy::log::Level::ERROR, filter: "wgpu_hal=off".to_owned(), ..default() };
    let keep_on_exit = move |mut exits: MessageReader<AppExit>, mut screen: ResMut<Screen>| {
        if exits.read().next().is_some() {
            screen.session.notices.clear();
            screen.keep_game_in_progress();
            screen.keep_unsaved_draft();
            let unwritten = record.as_ref().and_then(|path| screen.write_replay(path).err());
            screen
                .session
                .notices
                .iter()
                .chain(&unwritten)
                .for_each(|notice| crate::cli::complain(ironwill_sim::printable(notice)));
        }
    };
    let mut screen = Screen::new(opened, mode, Folders::of_platform());
    screen.session.server = server;
    let exit = App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(logging))
        .add_plugins((EguiPlugin::default(), chords::plugin, draw::plugin, sound::plugin, status::plugin(status)))
        .insert_resource(screen)
        .add_systems(Last, keep_on_exit.after(bevy::window::ExitSystems))
        .add_systems(Update, (advance_game, obey_screen))
        .add_systems(EguiPrimaryContextPass, show_interface)
        .run();
    if exit.is_success() { Ok(()) } else { Err("the window could not go on".to_owned()) }
}

fn advance_game(time: Res<Time<Real>>, mut screen: ResMut<Screen>) {
    screen.advance(time.delta());
}

fn obey_screen(screen: Res<Screen>, mut window: Single<&mut Window>, mut exits: MessageWriter<AppExit>) {
    let mode = if screen.settings.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }
    if screen.quitting {
        exits.write(AppExit::Success);
    }
}

fn show_interface(mut contexts: EguiContexts, mut screen: ResMut<Screen>) -> Result {
    let context = contexts.ctx_mut()?;
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    ui::show(&mut Ui::new(context.clone(), "screen".into(), builder), &mut screen);
    Ok(())
}
