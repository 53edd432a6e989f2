//! The game in a window. Bevy draws the world; egui draws the rest and takes all input.

mod camera;
mod display;
mod draw;
mod layers;
mod selection;
mod session;
mod status;
mod theme;
mod ui;

use std::path::PathBuf;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy_egui::egui::{LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use ironwill_sim::History;

use self::camera::View;
use self::layers::Layers;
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
}

impl Screen {
    fn new(history: History) -> Self {
        let (selection, view) = (Selection::opening(history.game()), View::default());
        Self {
            session: Session::new(history),
            selection,
            view,
            layers: Layers::default(),
            interface: Interface::default(),
        }
    }

    /// Plays another game, or the same from another point, and keeps only how the player likes to look at it.
    fn replace_game(&mut self, history: History) {
        self.selection = Selection::opening(history.game());
        self.session = Session::new(history);
        self.interface.forget_game();
    }
}

/// Runs until the window is closed. The error says why there can be no window.
pub fn open(history: History, status: Option<PathBuf>) -> Result<(), String> {
    display::check()?;
    let window = Window {
        title: "Ironwill".to_owned(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 540.0, ..default() },
        ..default()
    };
    let logging = LogPlugin { level: bevy::log::Level::ERROR, filter: "wgpu_hal=off".to_owned(), ..default() };
    let exit = App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(logging))
        .add_plugins((EguiPlugin::default(), draw::plugin, status::plugin(status)))
        .insert_resource(Screen::new(history))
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
