//! The game in a window. Bevy draws the world; egui draws the rest and takes all input.
//!
//! Each feature is a plugin that owns its resources. Others read those, and change them through the
//! owner's methods or events. `frame.rs` declares the order in which everything runs. Imports
//! between the modules here go one way.

mod arena;
mod background;
mod bars;
#[cfg(target_arch = "wasm32")]
mod browser;
mod cards;
mod clipboard;
mod debugger;
#[cfg(not(target_arch = "wasm32"))]
mod display;
mod draw;
mod drop_hook;
mod editor;
mod exit;
mod feedback;
mod frame;
mod import;
mod input;
mod layers;
mod links;
mod look;
mod menu;
mod mind_editor;
mod notices;
mod orders;
mod overlays;
#[cfg(target_arch = "wasm32")]
mod page;
mod platform;
mod player;
mod playground;
mod session;
mod settings;
mod shortcuts;
mod sound;
mod states;
mod status;
mod storage;
#[cfg(test)]
mod tests;
mod undo;
mod view;

use std::path::PathBuf;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use bevy_egui::EguiPlugin;
#[cfg(not(target_arch = "wasm32"))]
use ironwill_agents::Server;
use ironwill_engine::GameBuilder;
use ironwill_lab::open::Opened;

pub use self::states::Mode;
use self::storage::Folders;

/// The code with which Bevy leaves on Ctrl-C.
#[cfg(not(target_arch = "wasm32"))]
const CTRL_C: u8 = 130;

/// What the window starts with.
pub struct Launch {
    /// The plugins with which other games are opened.
    pub builder: GameBuilder,
    /// The first game.
    pub opened: Opened,
    /// What that game is for.
    pub mode: Mode,
    /// The socket for outside agents.
    #[cfg(not(target_arch = "wasm32"))]
    pub server: Option<Server>,
    /// Where a replay is written when the window is closed.
    pub record: Option<PathBuf>,
    /// Where a description of the window is kept.
    pub status: Option<PathBuf>,
}

/// Why the window has closed.
pub enum WindowExit {
    /// By the player.
    Closed,
    /// By Ctrl-C in the terminal. Everything is saved, as on any other exit.
    Interrupted,
}

/// Runs until the window is closed. The error says why there can be no window.
#[cfg(not(target_arch = "wasm32"))]
pub fn run(launch: Launch) -> Result<WindowExit, String> {
    display::check()?;
    let mut app = App::new();
    app.add_plugins((devices, features));
    start(&mut app, launch, Folders::of_platform());
    match app.run() {
        AppExit::Success => Ok(WindowExit::Closed),
        AppExit::Error(code) if code.get() == CTRL_C => Ok(WindowExit::Interrupted),
        AppExit::Error(_) => Err("the window could not go on".to_owned()),
    }
}

/// Plays on the page that has loaded the program. In a web worker, it runs that worker's job
/// instead.
#[cfg(target_arch = "wasm32")]
pub fn run_on_page(builder: &GameBuilder) -> std::process::ExitCode {
    if background::run_as_worker(builder) {
        return std::process::ExitCode::SUCCESS;
    }
    browser::install_storage_and_clock();
    let Ok(opened) = ironwill_lab::open::open(builder, "exhibition".as_ref(), None) else {
        return std::process::ExitCode::FAILURE;
    };
    let status = page::wants_status().then(|| "status.json".into());
    let mut app = App::new();
    app.add_plugins((devices, features, browser::plugin));
    start(
        &mut app,
        Launch {
            builder: builder.clone(),
            opened,
            mode: Mode::Backdrop,
            record: None,
            status,
        },
        Folders::of_platform(),
    );
    app.run();
    std::process::ExitCode::SUCCESS
}

/// The plugins that need a real screen, keyboard or loudspeaker.
fn devices(app: &mut App) {
    let mut window = Window {
        title: "Ironwill".to_owned(),
        resolution: (1280, 720).into(),
        ..default()
    };
    if platform::IS_BROWSER {
        window.canvas = Some("#game".to_owned());
        window.fit_canvas_to_parent = true;
    } else {
        window.resize_constraints = WindowResizeConstraints {
            min_width: 360.0,
            min_height: 360.0,
            ..default()
        };
    }
    let windowing = WindowPlugin {
        primary_window: Some(window),
        ..default()
    };
    let logging = LogPlugin {
        level: bevy::log::Level::ERROR,
        filter: "wgpu_hal=off".to_owned(),
        ..default()
    };
    // All that the game needs is built in, so there is no folder of assets to watch.
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins(DefaultPlugins.set(windowing).set(logging).set(assets));
    app.add_plugins(EguiPlugin::default());
    app.add_plugins((
        input::events::plugin,
        draw::render::plugin,
        sound::speaker::plugin,
    ));
    app.add_plugins((
        clipboard::plugin,
        import::drag_and_drop_plugin,
        exit::save_on_sudden_exit,
    ));
}

/// All other plugins, which tests can run without a window.
fn features(app: &mut App) {
    app.add_plugins((
        frame::plugin,
        input::plugin,
        states::plugin,
        look::plugin,
        notices::plugin,
        settings::plugin,
    ));
    app.add_plugins((
        session::plugin,
        view::plugin,
        sound::plugin,
        feedback::plugin,
    ));
    app.add_plugins((
        draw::plugin,
        overlays::plugin,
        orders::plugin,
        bars::plugin,
        cards::plugin,
    ));
    app.add_plugins((
        debugger::plugin,
        mind_editor::plugin,
        shortcuts::plugin,
        undo::plugin,
        editor::plugin,
        menu::plugin,
    ));
    app.add_plugins((
        arena::plugin,
        playground::plugin,
        links::plugin,
        import::plugin,
        status::plugin,
        exit::plugin,
    ));
}

fn start(app: &mut App, launch: Launch, folders: Folders) {
    app.insert_resource(folders);
    app.insert_resource(session::Builder(launch.builder));
    app.insert_state(launch.mode.screen());
    #[cfg(not(target_arch = "wasm32"))]
    if let Some(server) = launch.server {
        app.insert_resource(session::Agents::new(server));
    }
    if let Some(path) = launch.record {
        app.insert_resource(exit::Recording::to(path));
    }
    if let Some(path) = launch.status {
        app.insert_resource(status::StatusFile::at(path));
    }
    session::open_first(app.world_mut(), launch.opened, launch.mode);
}
