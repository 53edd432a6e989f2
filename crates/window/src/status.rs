//! `play --status FILE`: what the window shows, as JSON, for scripts that drive it with real keys
//! and clicks.

use std::path::PathBuf;

use bevy::prelude::*;
use ironwill_text::storage;
use serde_json::json;

use crate::layers::{Layer, Layers};
use crate::notices::Notices;
use crate::session::{Clock, Session};
use crate::states::Screen;
use crate::view::{Selection, View};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, write_status.run_if(resource_exists::<StatusFile>));
}

#[derive(Resource)]
pub(super) struct StatusFile {
    path: PathBuf,
    frame: u64,
}

impl StatusFile {
    pub(super) fn at(path: PathBuf) -> Self {
        Self { path, frame: 0 }
    }
}

fn write_status(
    mut file: ResMut<StatusFile>,
    screen: Res<State<Screen>>,
    session: Res<Session>,
    clock: Res<Clock>,
    layers: Res<Layers>,
    selection: Res<Selection>,
    view: Res<View>,
    notices: Res<Notices>,
) {
    file.frame += 1;
    let game = session.game();
    let mode = match screen.get() {
        Screen::Menu => "menu".to_owned(),
        Screen::Play | Screen::Editor => format!("{:?}", session.mode()).to_lowercase(),
    };
    let shown = layers
        .all()
        .into_iter()
        .filter(|&layer| layers.shows(layer));
    let origin = view.to_screen(Vec2::ZERO);
    let status = json!({
        "frame": file.frame,
        "mode": mode,
        "messages": game.messages().iter().map(|message| message.text).collect::<Vec<_>>(),
        "notices": Vec::from_iter(notices.shown()),
        "paused": clock.is_paused(),
        "layers": shown.map(Layer::word).collect::<Vec<_>>(),
        "selected": selection.living(game).map(|unit| &*unit.unit.name).collect::<Vec<_>>(),
        "origin": [origin.x, origin.y],
        "zoom": view.zoom(),
        "game": game.report(),
    });
    // A script that misses one frame's status gets the next.
    storage()
        .write(&file.path, status.to_string().as_bytes())
        .ok();
}
