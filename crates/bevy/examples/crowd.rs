//! 100,000 minds, each a dot in the colour of its goal. It logs how long their thinking takes.
//!
//! `cargo run --release -p bevy_ironwill --example crowd`
#![expect(
    clippy::disallowed_types,
    reason = "it times the minds, which go by the game's clock"
)]

use std::time::{Duration, Instant};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_ironwill::prelude::*;
use bevy_ironwill::widgets::Look;

const WIDTH: u32 = 250;
const HEIGHT: u32 = 400;
const SECONDS_PER_REPORT: f32 = 5.0;

#[derive(Component, Beliefs, Default)]
struct Needs {
    hunger: f32,
    thirst: f32,
    fatigue: f32,
}

#[derive(Clone, Copy, serde::Deserialize)]
enum Need {
    Hunger,
    Thirst,
    Fatigue,
}

#[derive(Verbs, Clone, serde::Deserialize)]
enum Verb {
    Tend { seconds: f32, need: Option<Need> },
}

/// Where it stands in the picture.
#[derive(Component)]
struct Dot(u32);

#[derive(Resource, Default)]
struct Stopwatch {
    began: Option<Instant>,
    spent: Duration,
    frames: u32,
    seconds: f32,
}

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((
            MindPlugin::<Needs, Verb>::default(),
            MindInspectorPlugin::<Needs, Verb>::default(),
        ))
        .init_resource::<Stopwatch>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (grow_needs, start_stopwatch)
                .chain()
                .in_set(MindSystems::Sense),
        )
        .add_systems(
            Update,
            (read_stopwatch, (tend, paint))
                .chain()
                .in_set(MindSystems::Act),
        )
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>, mut images: ResMut<Assets<Image>>) {
    let size = Extent3d {
        width: WIDTH,
        height: HEIGHT,
        depth_or_array_layers: 1,
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    let picture = Image::new_fill(
        size,
        TextureDimension::D2,
        &[0; 4],
        format,
        RenderAssetUsages::all(),
    );
    commands.spawn(Camera2d);
    commands.spawn((
        Sprite::from_image(images.add(picture)),
        Transform::from_xyz(320.0, 0.0, 0.0).with_scale(Vec3::splat(1.7)),
    ));
    let rules = assets.load("crowd.mind.ron");
    commands.spawn_batch((0..WIDTH * HEIGHT).map(move |index| {
        // Needs that vary smoothly over the picture make waves of goals.
        let at = Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32);
        let wave = |from: Vec2, length: f32| 0.7 * (at.distance(from) / length).fract();
        let needs = Needs {
            hunger: wave(Vec2::ZERO, 130.0),
            thirst: wave(Vec2::new(250.0, 150.0), 90.0),
            fatigue: wave(Vec2::new(60.0, 400.0), 210.0),
        };
        (Dot(index), needs, Brain::<Verb>::new(rules.clone()))
    }));
}

fn grow_needs(mut crowd: Query<&mut Needs>, time: Res<Time>) {
    for mut needs in &mut crowd {
        needs.hunger += 0.04 * time.delta_secs();
        needs.thirst += 0.05 * time.delta_secs();
        needs.fatigue += 0.025 * time.delta_secs();
    }
}

fn tend(mut crowd: Query<(&mut Tend, &mut Step, &mut Needs)>, time: Res<Time>) {
    for (mut tend, mut step, mut needs) in &mut crowd {
        tend.seconds -= time.delta_secs();
        if tend.seconds <= 0.0 {
            match tend.need {
                Some(Need::Hunger) => needs.hunger = 0.0,
                Some(Need::Thirst) => needs.thirst = 0.0,
                Some(Need::Fatigue) => needs.fatigue = 0.0,
                None => {}
            }
            step.finish();
        }
    }
}

fn paint(
    crowd: Query<(&Dot, &Brain<Verb>), Added<Tend>>,
    sprite: Single<&Sprite>,
    mut images: ResMut<Assets<Image>>,
) {
    let Some(mut picture) = images.get_mut(&sprite.image) else {
        return;
    };
    let Some(pixels) = picture.data.as_mut() else {
        return;
    };
    for (dot, brain) in &crowd {
        let colour = (Look::default().goal)(brain.goal().unwrap_or_default());
        pixels[4 * dot.0 as usize..][..4].copy_from_slice(&colour.to_array());
    }
}

fn start_stopwatch(mut stopwatch: ResMut<Stopwatch>) {
    stopwatch.began = Some(Instant::now());
}

fn read_stopwatch(mut stopwatch: ResMut<Stopwatch>, time: Res<Time>) {
    let Stopwatch {
        began,
        spent,
        frames,
        seconds,
    } = &mut *stopwatch;
    *spent += began
        .take()
        .map(|began| began.elapsed())
        .unwrap_or_default();
    *frames += 1;
    *seconds += time.delta_secs();
    if *seconds >= SECONDS_PER_REPORT {
        let share = 100.0 * spent.as_secs_f32() / *seconds;
        info!(
            "{} minds: {:.1?} of thinking a frame, which is {share:.0}% of the time",
            WIDTH * HEIGHT,
            *spent / *frames
        );
        *stopwatch = Stopwatch::default();
    }
}
