//! `play --status FILE`: what the window shows, as JSON, for scripts that drive it with real keys and clicks.

use std::path::PathBuf;

use bevy::prelude::*;
use serde_json::{Value, json};

use super::Screen;
use super::layers::Layer;

pub fn plugin(path: Option<PathBuf>) -> impl Fn(&mut App) {
    move |app| {
        let Some(path) = path.clone() else { return };
        app.add_systems(Last, move |screen: Res<Screen>, mut frame: Local<u64>| {
            *frame += 1;
            // A script that misses one frame's status gets the next.
            ironwill_sim::WholeFile::write_to(&path, describe(&screen, *frame).to_string().as_bytes()).ok();
        });
    }
}

fn describe(screen: &Screen, frame: u64) -> Value {
    let game = screen.session.game();
    let origin = screen.view.to_screen(Vec2::ZERO);
    json!({
        "frame": frame,
        "mode": if screen.menu.is_some() { "menu".to_owned() } else { format!("{:?}", screen.mode).to_lowercase() },
        "messages": game.messages().iter().map(|message| message.text).collect::<Vec<_>>(),
        "paused": screen.session.paused,
        "layers": Layer::ALL.iter().filter(|entry| screen.layers.shows(entry.0)).map(|entry| entry.2.to_lowercase()).collect::<Vec<_>>(),
        "selected": screen.selection.living(game).map(|view| &*view.unit.name).collect::<Vec<_>>(),
        "origin": [origin.x, origin.y],
        "zoom": screen.view.zoom,
        "game": game.report(),
    })
}
