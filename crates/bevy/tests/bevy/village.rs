//! The village of the example, for ten minutes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_ironwill::prelude::*;

use crate::farm::bare_app;
use crate::village_life::{self, Verb};

#[derive(Resource, Default)]
struct Annals {
    done: BTreeMap<String, usize>,
    cut_short: usize,
    longest_plan: usize,
}

#[test]
fn villagers_farm_trade_eat_and_sleep_by_long_plans_and_seldom_change_their_minds() {
    let mut app = bare_app(concat!(env!("CARGO_MANIFEST_DIR"), "/assets").as_ref());
    app.add_plugins(village_life::plugin)
        .init_resource::<Annals>();
    app.add_observer(
        |ended: On<StepEnded<Verb>>, brains: Query<&Brain<Verb>>, mut annals: ResMut<Annals>| {
            annals.longest_plan = annals
                .longest_plan
                .max(brains.get(ended.entity).unwrap().plan().count());
            match ended.ending {
                Ending::Done | Ending::CameTrue => {
                    *annals.done.entry(ended.action.clone()).or_default() += 1
                }
                _ => annals.cut_short += 1,
            }
        },
    );
    let has_begun = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        app.update();
        app.world_mut()
            .query::<&Brain<Verb>>()
            .iter(app.world())
            .any(|brain| brain.goal().is_some())
    });
    assert!(has_begun, "the rules have a mistake");
    (0..6000).for_each(|_| app.update());
    let Annals {
        done,
        cut_short,
        longest_plan,
    } = app.world().resource();
    for action in [
        "sow",
        "reap",
        "bake",
        "sell flour",
        "buy bread",
        "dine",
        "sleep",
        "chat",
    ] {
        assert!(done.contains_key(action), "{action}: {done:?}");
    }
    assert!(
        *longest_plan >= 8 && cut_short * 5 < done.values().sum(),
        "{longest_plan}, {cut_short}, {done:?}"
    );
}
