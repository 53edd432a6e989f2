//! The game in a window. Bevy draws the world; egui draws the rest and takes all input.

mod breakpoints;
mod camera;
mod display;
mod draw;
mod layers;
mod selection;
mod session;
mod status;
mod storage;
#[cfg(test)]
mod tests;
mod theme;
mod ui;

use std::path::PathBuf;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy_egui::egui::{LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use ironwill_sim::{Divergence, Game, UnitView};

use crate::cli::Opened;

use self::camera::View;
use self::layers::{Layer, Layers};
use self::selection::Selection;
use self::session::Session;
use self::ui::Interface;

/// Everything that the player sees and handles.
#[derive(Resource)]
struct Screen {
    session: Session,
    selection: Selection,
    view: View,
    layers: Layers,
    interface: Interface,
    /// Where saves, replays and copies of levels go.
    folder: PathBuf,
    /// Where the replay being watched begins to differ from how this release plays.
    divergence: Option<Divergence>,
}

impl Screen {
    fn new(Opened { history, path, divergence }: Opened, folder: PathBuf) -> Self {
        let (selection, mut layers) = (Selection::opening(history.game()), Layers::default());
        *layers.switch(Layer::Timeline) = history.end() > history.start();
        Self {
            session: Session::new(history, path),
            selection,
            view: View::default(),
            layers,
            interface: Interface::default(),
            folder,
            divergence,
        }
    }

    /// Plays the level from another point, and keeps only how the player likes to look at it.
    fn replace_game(&mut self, game: Game) {
        (self.selection, self.divergence) = (Selection::opening(&game), None);
        self.session.replace_game(game);
        self.interface.forget_game();
    }

    fn restart(&mut self) {
        self.replace_game(Game::new(self.session.workbench.level().clone(), self.session.game().seed()));
    }

    /// The unit through whose beliefs the world is drawn, if that layer is on.
    fn believer(&self) -> Option<UnitView<'_>> {
        self.selection.focus(self.session.game()).filter(|view| view.is_alive() && self.layers.shows(Layer::Beliefs))
    }
}

/// Runs until the window is closed. The error says why there can be no window.
pub fn open(opened: Opened, record: Option<PathBuf>, status: Option<PathBuf>) -> Result<(), String> {
    display::check()?;
    ironwill_sim::use_threads(crate::cli::cores());
    let window = Window {
        title: "Ironwill".to_owned(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() },
        ..default()
    };
    let logging = LogPlugin { level: bevy::log::Level::ERROR, filter: "wgpu_hal=off".to_owned(), ..default() };
    let record_on_exit = move |mut exits: MessageReader<AppExit>, screen: Res<Screen>| {
        if let Some(Err(why)) = exits.read().next().and(record.as_ref()).map(|path| screen.write_replay(path)) {
            error!("{why}");
        }
    };
    let exit = App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(logging))
        .add_plugins((EguiPlugin::default(), draw::plugin, status::plugin(status)))
        .insert_resource(Screen::new(opened, storage::data_folder()))
        .add_systems(Last, record_on_exit.after(bevy::window::ExitSystems))
        .add_systems(Update, advance_game)
        .add_systems(EguiPrimaryContextPass, show_interface)
        .run();
    if exit.is_success() { Ok(()) } else { Err("the window could not go on".to_owned()) }
}

fn advance_game(time: Res<Time<Real>>, mut screen: ResMut<Screen>) {
    screen.session.advance(time.delta());
}

fn show_interface(mut contexts: EguiContexts, mut screen: ResMut<Screen>) -> Result {
    let context = contexts.ctx_mut()?;
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    ui::show(&mut Ui::new(context.clone(), "screen".into(), builder), &mut screen);
    Ok(())
}
