//! Units keep to what they have decided, and are no slower to answer fire for it.

use std::collections::BTreeMap;

use ironwill_sim::state::UnitEvent;
use ironwill_sim::{Game, Tick, UnitId};

/// These are over within a second by nature.
const QUICK_DEEDS: [&str; 2] = ["grenade", "dodge"];
const PEACEFUL: [&str; 4] = ["patrol", "harvest", "idle", "investigate"];

#[derive(Default)]
struct Career {
    before: String,
    goal: String,
    since: Tick,
    /// When it was hit at a peaceful goal, until it takes up another.
    surprised: Option<Tick>,
}

#[test]
fn in_a_big_battle_few_switches_are_undone_and_fire_is_answered_at_once() {
    (1..=3).for_each(is_steady);
}

fn is_steady(seed: u64) {
    let mut game = Game::new(
        Game::builder().open_built_in("big_battle").unwrap().into(),
        seed,
    );
    let mut careers: BTreeMap<UnitId, Career> = BTreeMap::new();
    let mut switches = 0;
    let mut undone = 0;
    let mut reactions = Vec::new();
    while game.tick() < Tick::at(90.0) {
        game.step();
        for record in game.records() {
            let career = careers.entry(record.unit).or_default();
            match record.what {
                UnitEvent::Hit(_) if PEACEFUL.contains(&&*career.goal) => {
                    _ = career.surprised.get_or_insert(record.tick)
                }
                UnitEvent::Goal(goal) => {
                    let goal = &game.level().rules.mind.goals()[goal];
                    if !career.goal.is_empty()
                        && !QUICK_DEEDS.contains(&goal)
                        && !QUICK_DEEDS.contains(&&*career.goal)
                    {
                        switches += 1;
                        undone += usize::from(
                            goal == career.before && record.tick.since(career.since) <= 1.0,
                        );
                    }
                    reactions.extend(career.surprised.take().map(|hit| record.tick.since(hit)));
                    career.before = std::mem::replace(&mut career.goal, goal.to_owned());
                    career.since = record.tick;
                }
                _ => {}
            }
        }
    }
    assert!(
        switches > 5000 && undone * 100 < switches * 4,
        "seed {seed}: {undone} of {switches} switches were undone"
    );
    let slow = reactions.iter().filter(|&&seconds| seconds > 0.25).count();
    assert!(
        slow * 10 <= reactions.len(),
        "seed {seed}: {slow} of {} answers to a hit were slow",
        reactions.len()
    );
}
