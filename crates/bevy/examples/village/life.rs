//! What villagers know and can do. What they want, and in which order they do things, is in their
//! rules.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;
use serde::Deserialize;

pub fn plugin(app: &mut App) {
    app.add_plugins(MindPlugin::<Villager, Verb>::default());
    app.insert_resource(Thinking {
        ignores_z: true,
        ..default()
    });
    app.add_systems(Startup, found_the_village);
    app.add_systems(
        Update,
        (look_round, look_at_fields).in_set(MindSystems::Sense),
    );
    app.add_systems(Update, (walk, work, farm, sleep).in_set(MindSystems::Act));
}

const DAY_SECONDS: f32 = 90.0;
const WALKING_SPEED: f32 = 110.0;
/// Within this of a building, one is at it.
const REACH: f32 = 34.0;
const PEOPLE: [(&str, Option<&str>); 6] = [
    ("Ada", None),
    ("Bram", Some("thrifty")),
    ("Cleo", Some("greedy")),
    ("Dirk", Some("lazy")),
    ("Edda", Some("thrifty")),
    ("Finn", None),
];

#[derive(Component, Beliefs, Default)]
pub struct Villager {
    night: bool,
    at: Spot,
    seed: i32,
    wheat: i32,
    flour: i32,
    bread: i32,
    pub coins: i32,
    #[target]
    home: Option<Entity>,
    #[target]
    barn: Option<Entity>,
    #[target]
    mill: Option<Entity>,
    #[target]
    market: Option<Entity>,
    #[target]
    field: Vec<(Entity, Prospect)>,
}

#[derive(Component, Beliefs, Clone, Copy, Debug, Default, PartialEq)]
pub enum Spot {
    #[default]
    Road,
    Home,
    Barn,
    Mill,
    Market,
}

/// What a villager makes of one field.
#[derive(Beliefs)]
struct Prospect {
    appeal: f32,
}

#[derive(Verbs, Clone, Deserialize)]
pub enum Verb {
    Walk,
    Work {
        seconds: f32,
        #[serde(default)]
        gives: BTreeMap<Good, i32>,
    },
    Farm {
        seconds: f32,
        stage: Stage,
    },
    Sleep {
        seconds: f32,
    },
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub enum Good {
    Seed,
    Wheat,
    Flour,
    Bread,
    Coins,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
pub enum Stage {
    #[default]
    Bare,
    Sown,
    Grown,
}

#[derive(Component, Default)]
pub struct Field {
    pub stage: Stage,
}

/// From 0 at noon to 1 at midnight.
pub fn darkness(time: &Time) -> f32 {
    0.5 - 0.5 * ops::cos(time.elapsed_secs() / DAY_SECONDS * std::f32::consts::TAU)
}

fn found_the_village(mut commands: Commands, assets: Res<AssetServer>) {
    let mut build =
        |spot: Spot, x, y| Some(commands.spawn((spot, Transform::from_xyz(x, y, 1.0))).id());
    let barn = build(Spot::Barn, 70.0, -60.0);
    let mill = build(Spot::Mill, 560.0, -40.0);
    let market = build(Spot::Market, 320.0, 70.0);
    for (index, (name, personality)) in PEOPLE.into_iter().enumerate() {
        let x = 70.0 + 100.0 * index as f32;
        commands.spawn((Field::default(), Transform::from_xyz(x, -250.0, 0.5)));
        let home = Some(
            commands
                .spawn((Spot::Home, Transform::from_xyz(x, 270.0, 1.0)))
                .id(),
        );
        let brain = Brain::<Verb>::new(assets.load("villager.mind.ron"));
        commands.spawn((
            Name::new(name),
            Villager {
                home,
                barn,
                mill,
                market,
                coins: index as i32,
                ..default()
            },
            personality.into_iter().fold(brain, Brain::with_personality),
            Transform::from_xyz(x, 220.0, 2.0),
        ));
    }
}

fn look_round(
    mut people: Query<(&mut Villager, &Transform)>,
    buildings: Query<(&Spot, &Transform)>,
    time: Res<Time>,
) {
    for (mut villager, body) in &mut people {
        let is_near = |(_, place): &(_, &Transform)| {
            place.translation.xy().distance(body.translation.xy()) < REACH
        };
        let own = [villager.home, villager.barn, villager.mill, villager.market];
        villager.at = own
            .iter()
            .flatten()
            .flat_map(|&building| buildings.get(building))
            .find(is_near)
            .map_or(Spot::Road, |(spot, _)| *spot);
        villager.night = darkness(&time) > 0.8;
    }
}

/// A field that somebody else is working, or is on the way to, has no appeal.
fn look_at_fields(
    mut people: Query<(Entity, &mut Villager, &Step)>,
    fields: Query<Entity, With<Field>>,
) {
    let claims: Vec<_> = people
        .iter()
        .filter_map(|(who, _, step)| Some((step.entity()?, who)))
        .collect();
    for (me, mut villager, _) in &mut people {
        let is_free = |field| {
            claims
                .iter()
                .find(|claim| claim.0 == field)
                .is_none_or(|claim| claim.1 == me)
        };
        villager.field = fields
            .iter()
            .map(|field| {
                (
                    field,
                    Prospect {
                        appeal: is_free(field).into(),
                    },
                )
            })
            .collect();
    }
}

fn walk(mut walkers: Query<(&mut Step, &mut Transform), With<Walk>>, time: Res<Time>) {
    for (mut step, mut body) in &mut walkers {
        let Some(place) = step.place().map(|place| place.with_z(body.translation.z)) else {
            continue;
        };
        body.translation = body
            .translation
            .move_towards(place, WALKING_SPEED * time.delta_secs());
        if body.translation == place {
            step.finish();
        }
    }
}

/// A verb's component is the step's own, so it can count its seconds down.
fn is_over(seconds: &mut f32, time: &Time) -> bool {
    *seconds -= time.delta_secs();
    *seconds <= 0.0
}

fn work(mut workers: Query<(&mut Work, &mut Step, &mut Villager)>, time: Res<Time>) {
    for (mut work, mut step, mut villager) in &mut workers {
        if is_over(&mut work.seconds, &time) {
            for (good, amount) in &work.gives {
                *match good {
                    Good::Seed => &mut villager.seed,
                    Good::Wheat => &mut villager.wheat,
                    Good::Flour => &mut villager.flour,
                    Good::Bread => &mut villager.bread,
                    Good::Coins => &mut villager.coins,
                } += amount;
            }
            step.finish();
        }
    }
}

fn farm(
    mut farmers: Query<(&mut Farm, &mut Step, &mut Villager)>,
    mut fields: Query<&mut Field>,
    time: Res<Time>,
) {
    for (mut farm, mut step, mut villager) in &mut farmers {
        let Some(mut field) = step.entity().and_then(|field| fields.get_mut(field).ok()) else {
            step.fail();
            continue;
        };
        if is_over(&mut farm.seconds, &time) {
            field.stage = farm.stage;
            villager.seed -= i32::from(farm.stage == Stage::Sown);
            villager.wheat += i32::from(farm.stage == Stage::Bare);
            step.finish();
        }
    }
}

fn sleep(mut sleepers: Query<(&mut Sleep, &mut Step)>, time: Res<Time>) {
    for (mut sleep, mut step) in &mut sleepers {
        if is_over(&mut sleep.seconds, &time) {
            step.finish();
        }
    }
}
