//! One evening in the tavern without a window, as a function from rules and a seed to a score.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ironwill::prelude::*;

use super::life::{self, Guest, Landlord, Verb};

const LANDLORD: &str = include_str!("../../assets/landlord.mind.ron");
const FRAME: Duration = Duration::from_millis(200);
const FRAMES: u16 = 450;
const NEEDS: [&str; 2] = ["thirst", "fatigue"];

/// How content the guests are over an evening, from 0 to 1. The seed decides how thirsty and how
/// tired each of them arrives.
pub fn contentment(rules: &str, seed: u64) -> Result<f64> {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        },
        life::plugin,
    ));
    // A fixed step and a fixed order of systems make the same seed give the same evening.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.edit_schedule(Update, |update| {
        update.set_executor(SingleThreadedExecutor::new());
    });
    app.world_mut().run_schedule(Startup);
    app.world_mut().resource_mut::<Schedules>().remove(Startup);
    give_rules::<Guest>(app.world_mut(), rules)?;
    give_rules::<Landlord>(app.world_mut(), LANDLORD)?;

    let mut guests = app
        .world_mut()
        .query_filtered::<(&Name, &mut Brain<Verb>), With<Guest>>();
    while guests
        .iter(app.world())
        .any(|(_, brain)| brain.rules().is_none())
    {
        app.update();
    }
    for (name, mut brain) in guests.iter_mut(app.world_mut()) {
        for need in NEEDS {
            brain.set(need, share_from((seed, name.as_str(), need)))?;
        }
    }

    let mut levels = Vec::new();
    for _ in 0..FRAMES {
        app.update();
        for (_, brain) in guests.iter(app.world()) {
            for need in NEEDS {
                levels.push(f64::from(brain.get(need)?));
            }
        }
    }
    Ok(1.0 - levels.iter().sum::<f64>() / levels.len() as f64)
}

/// Gives everybody with the beliefs `B` these rules, in place of a file that takes its own time to load.
fn give_rules<B: Beliefs + Component>(world: &mut World, rules: &str) -> Result {
    let rules = MindRules::<Verb>::from_ron(rules)?.checked::<B>()?;
    let rules = world.resource_mut::<Assets<_>>().add(rules);
    let people = Vec::from_iter(world.query_filtered::<Entity, With<B>>().iter(world));
    for person in people {
        world.entity_mut(person).insert(Brain::new(rules.clone()));
    }
    Ok(())
}

/// A number from 0 to 1 that is always the same for the same `key`.
fn share_from(key: impl Hash) -> f32 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    (hasher.finish() % 1000) as f32 / 1000.0
}
