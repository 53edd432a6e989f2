//! A tavern with too few seats and too little ale. Guests find both by queries and claim them, and
//! the landlord suggests a song. Click one to see its decisions, and edit `assets/tavern.mind.ron`
//! while it runs.

mod life;
mod picture;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, life::plugin, picture::plugin))
        .add_plugins(MindInspectorPlugin::<life::Guest, life::Verb>::default())
        .run();
}
