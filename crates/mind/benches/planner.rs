//! The planner beside its peers, on the problems in the folder that `IRONWILL_SHARED` names.

use std::collections::BTreeMap;
use std::hint::black_box;

use ironwill_mind::{Condition, Effect, Planner, Problem, ProblemSpec};
use rust_goap::prelude as goap;

#[path = "support/baseline.rs"]
mod baseline;
#[path = "support/informed.rs"]
mod informed;
#[path = "support/shared.rs"]
mod shared;
#[path = "support/timing.rs"]
mod timing;

/// Each problem, with how many times faster than the baseline and than `rust_goap` the planner is
/// meant to be.
const TARGETS: [(&str, f64, f64); 3] = [
    ("combat", 2.5, 200.0),
    ("numeric", 2.5, 200.0),
    ("crafting", 20.0, 200.0),
];
const ROUNDS: usize = 7;
const REPEATS: [u32; 3] = [4000, 200, 2];

fn for_rust_goap(spec: &ProblemSpec) -> (goap::WorldState, Vec<goap::Action>, goap::Goal) {
    let mut facts: BTreeMap<String, goap::Value> = BTreeMap::new();
    let mut assertion = |condition: &Condition| {
        let (name, empty, assertion): (_, goap::Value, _) = match condition {
            Condition::Is(name) => (name, false.into(), goap::Assert::eq(true)),
            Condition::Not(name) => (name, false.into(), goap::Assert::eq(false)),
            Condition::AtLeast(name, bound) => {
                (name, 0i64.into(), goap::Assert::gt_eq(i64::from(*bound)))
            }
            Condition::Below(name, bound) => {
                (name, 0i64.into(), goap::Assert::lt(i64::from(*bound)))
            }
            _ => unreachable!("these problems have only flags and counters"),
        };
        facts.insert(name.clone(), empty);
        (name.clone(), assertion)
    };
    let mutations = |effects: &[Effect]| {
        let mutation = |effect: &Effect| match effect {
            Effect::Set(name) => goap::Mutation::set(name, true),
            Effect::Clear(name) => goap::Mutation::set(name, false),
            Effect::Add(name, amount) => goap::Mutation::increment(name, i64::from(*amount)),
            _ => unreachable!("these problems have only flags and counters"),
        };
        effects.iter().map(mutation).collect()
    };
    let goal = goap::Goal::from_reqs(&spec.goal.iter().map(&mut assertion).collect::<Vec<_>>());
    let actions = spec.actions.iter().map(|action| {
        let effect = goap::Effect {
            mutations: mutations(&action.effects),
            cost: action.cost as usize,
        };
        action
            .needs
            .iter()
            .map(&mut assertion)
            .fold(
                goap::Action::new(&action.name),
                goap::Action::with_precondition,
            )
            .with_effect(effect)
    });
    let actions = actions.collect();
    let mut start = facts
        .into_iter()
        .fold(goap::WorldState::new(), |state, (name, empty)| {
            state.set(name, empty)
        });
    goap::Effect {
        mutations: mutations(&spec.start),
        cost: 0,
    }
    .apply_to(&mut start);
    (start, actions, goal)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "{:10} {:>9} {:>12} {:>13} {:>22} {:>23}",
        "problem",
        "ours, µs",
        "baseline, µs",
        "rust_goap, µs",
        "× baseline (target)",
        "× rust_goap (target)"
    );
    for (name, over_baseline, over_goap) in TARGETS {
        let Some(spec) = baseline::shared_problem(name) else {
            return Ok(());
        };
        let problem = Problem::new(&spec).map_err(|mut mistakes| mistakes.0.remove(0))?;
        let packed = baseline::Packed::of(&spec);
        let informed = informed::Informed::of(&packed);
        assert_eq!(informed.solve(), packed.solve());
        let (start, actions, goal) = for_rust_goap(&spec);
        let mut planner = Planner::default();
        assert_eq!(
            problem.solve(&mut planner).plan?.cost,
            packed.solve().ok_or("the baseline found no plan")?.into()
        );
        let times = timing::best_of(
            ROUNDS,
            [
                &mut || {
                    (0..REPEATS[0])
                        .for_each(|_| drop(black_box(black_box(&problem).solve(&mut planner))))
                },
                &mut || {
                    (0..REPEATS[1]).for_each(|_| {
                        drop(black_box(black_box(&informed).solve().ok_or(String::new())))
                    })
                },
                &mut || {
                    (0..REPEATS[2])
                        .for_each(|_| drop(black_box(goap::make_plan(&start, &actions, &goal))))
                },
            ],
        );
        let [ours, plain, peer] =
            [0, 1, 2].map(|index| times[index] * 1e6 / f64::from(REPEATS[index]));
        println!(
            "{name:10} {ours:9.2} {plain:12.2} {peer:13.0} {:16.1} ({over_baseline:3}) {:17.0} ({over_goap})",
            plain / ours,
            peer / ours
        );
    }
    Ok(())
}
