//! Units keep to what they have decided, and are no slower to answer fire for it.

use std::collections::BTreeMap;

use ironwill_sim::state::UnitEvent;
use ironwill_sim::{Game, Tick, UnitId};

/// These goals are over within a second by nature.
const BRIEF_GOALS: [&str; 3] = ["grenade", "grenade_volley", "dodge"];
const PEACEFUL_GOALS: [&str; 4] = ["patrol", "harvest", "idle", "investigate"];

#[derive(Default)]
struct GoalHistory {
    previous_goal: String,
    goal: String,
    since: Tick,
    /// When the unit was first hit during a peaceful goal. Its next goal clears this.
    hit_at: Option<Tick>,
}

#[test]
fn in_a_big_battle_few_switches_are_undone_and_fire_is_answered_at_once() {
    // A game has only a handful of hits that come as a surprise, so those are counted together.
    let reactions = Vec::from_iter((1..=3).flat_map(play_steadily));
    let slow = reactions.iter().filter(|&&seconds| seconds > 0.25).count();
    assert!(
        slow * 10 <= reactions.len(),
        "{slow} of {} answers to a hit were slow",
        reactions.len()
    );
}

/// Returns the seconds that each unit took to answer a surprise hit.
fn play_steadily(seed: u64) -> Vec<f32> {
    let mut game = Game::new(
        Game::builder().open_built_in("big_battle").unwrap().into(),
        seed,
    );
    let mut histories: BTreeMap<UnitId, GoalHistory> = BTreeMap::new();
    let mut switches = 0;
    let mut undone = 0;
    let mut reactions = Vec::new();
    while game.tick() < Tick::at(90.0) {
        game.step();
        for record in game.records() {
            let history = histories.entry(record.unit).or_default();
            match record.what {
                UnitEvent::Hit(_) if PEACEFUL_GOALS.contains(&&*history.goal) => {
                    _ = history.hit_at.get_or_insert(record.tick)
                }
                UnitEvent::Goal(goal) => {
                    let goal = &game.level().rules.mind.goals()[goal];
                    if !history.goal.is_empty()
                        && !BRIEF_GOALS.contains(&goal)
                        && !BRIEF_GOALS.contains(&&*history.goal)
                    {
                        switches += 1;
                        undone += usize::from(
                            goal == history.previous_goal
                                && record.tick.since(history.since) <= 1.0,
                        );
                    }
                    reactions.extend(history.hit_at.take().map(|hit| record.tick.since(hit)));
                    history.previous_goal = std::mem::replace(&mut history.goal, goal.to_owned());
                    history.since = record.tick;
                }
                _ => {}
            }
        }
    }
    assert!(
        switches > 5000 && undone * 100 < switches * 4,
        "seed {seed}: {undone} of {switches} switches were undone"
    );
    reactions
}
