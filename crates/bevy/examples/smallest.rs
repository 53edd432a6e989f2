//! The smallest mind: a farmer who works until he is tired, and sleeps until he is not.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

#[derive(Component, Beliefs, Default)]
struct Farmer {
    fatigue: f32,
}

#[derive(Verbs, Clone, serde::Deserialize)]
enum Verb {
    Work,
    Sleep,
}

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((
            MindPlugin::<Farmer, Verb>::default(),
            MindInspectorPlugin::<Farmer, Verb>::default(),
        ))
        .add_systems(Startup, spawn)
        .add_systems(Update, (work, sleep).in_set(MindSystems::Act))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((
        Farmer::default(),
        Brain::<Verb>::new(assets.load("farmer.mind.ron")),
        Sprite::from_color(Color::srgb(0.9, 0.7, 0.3), Vec2::new(40.0, 100.0)),
        Transform::from_xyz(300.0, 0.0, 0.0),
    ));
}

fn work(mut workers: Query<(&mut Farmer, &mut Transform), With<Work>>, time: Res<Time>) {
    for (mut farmer, mut body) in &mut workers {
        farmer.fatigue += 0.1 * time.delta_secs();
        body.rotation = Quat::from_rotation_z(0.3 * ops::sin(6.0 * time.elapsed_secs()));
    }
}

fn sleep(
    mut sleepers: Query<(&mut Step, &mut Farmer, &mut Transform), With<Sleep>>,
    time: Res<Time>,
) {
    for (mut step, mut farmer, mut body) in &mut sleepers {
        farmer.fatigue -= 0.2 * time.delta_secs();
        body.rotation = Quat::from_rotation_z(1.57);
        if farmer.fatigue <= 0.0 {
            step.finish();
        }
    }
}
