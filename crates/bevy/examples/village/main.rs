//! A village whose people farm, bake, trade, eat and sleep. Click one to read its mind, and edit
//! `assets/villager.mind.ron` while it runs.

mod life;
mod picture;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, life::plugin, picture::plugin))
        .add_plugins(MindInspectorPlugin::<life::Villager, life::Verb>::default())
        .run();
}
