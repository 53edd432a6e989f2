//! On random problems, the planner agrees with Dijkstra over a plain model of the same facts.

use std::collections::BTreeMap;

use ironwill_mind::{Condition, Effect, NoPlan, Planner, Problem, ProblemAction, ProblemSpec};
use pathfinding::prelude::dijkstra;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Flags, counters and one-of facts alike, as numbers. What is missing is 0.
type State = BTreeMap<String, i32>;

fn holds(state: &State, condition: &Condition) -> bool {
    let value = |name: &String| state.get(name).copied().unwrap_or(0);
    match condition {
        Condition::Is(name) => value(name) == 1,
        Condition::Not(name) => value(name) == 0,
        Condition::AtLeast(name, bound) => value(name) >= *bound,
        Condition::Below(name, bound) => value(name) < *bound,
        Condition::Equals(name, one) => value(name) == code(one),
        Condition::Differs(name, one) => value(name) != code(one),
        _ => unreachable!("the strategy makes no other"),
    }
}

fn code(name: &str) -> i32 {
    name.as_bytes()[0].into()
}

fn apply(state: &State, effects: &[Effect]) -> State {
    let mut state = state.clone();
    for effect in effects {
        match effect {
            Effect::Set(name) => drop(state.insert(name.clone(), 1)),
            Effect::Clear(name) => drop(state.remove(name)),
            Effect::Add(name, amount) => *state.entry(name.clone()).or_default() += amount,
            Effect::Put(name, one) => drop(state.insert(name.clone(), code(one))),
            _ => unreachable!("the strategy makes no other"),
        }
    }
    state.retain(|_, value| *value != 0);
    state
}

fn name(prefix: &'static str, count: u8) -> impl Strategy<Value = String> {
    (0..count).prop_map(move |index| format!("{}{prefix}", char::from(b'a' + index)))
}

fn condition() -> impl Strategy<Value = Condition> {
    prop_oneof![
        3 => name("flag", 5).prop_map(Condition::Is),
        2 => name("flag", 5).prop_map(Condition::Not),
        2 => (name("count", 2), -2..6).prop_map(|(name, bound)| Condition::AtLeast(name, bound)),
        1 => (name("count", 2), -2..6).prop_map(|(name, bound)| Condition::Below(name, bound)),
        1 => name("place", 3).prop_map(|place| Condition::Equals("at".into(), place)),
        1 => name("place", 3).prop_map(|place| Condition::Differs("at".into(), place)),
    ]
}

fn effect() -> impl Strategy<Value = Effect> {
    prop_oneof![
        3 => name("flag", 5).prop_map(Effect::Set),
        1 => name("flag", 5).prop_map(Effect::Clear),
        2 => (name("count", 2), -3..4).prop_map(|(name, amount)| Effect::Add(name, amount)),
        1 => name("place", 3).prop_map(|place| Effect::Put("at".into(), place)),
    ]
}

fn problem() -> impl Strategy<Value = ProblemSpec> {
    let action = (0..9u32, vec(condition(), 0..3), vec(effect(), 1..4));
    (
        vec(effect(), 0..4),
        vec(condition(), 1..4),
        vec(action, 1..14),
        any::<bool>(),
    )
        .prop_map(|(start, mut goal, actions, large)| {
            // Past 64 conditions the planner estimates in another way, so half of the problems get
            // as many that always hold.
            goal.extend(
                (0..70)
                    .filter(|_| large)
                    .map(|index| Condition::Not(format!("spare{index}"))),
            );
            let actions =
                actions
                    .into_iter()
                    .enumerate()
                    .map(|(index, (cost, mut needs, effects))| {
                        // Each counter is fenced in, so that Dijkstra comes to an end.
                        for (name, net) in apply(&State::new(), &effects)
                            .into_iter()
                            .filter(|(name, _)| name.ends_with("count"))
                        {
                            needs.push(if net > 0 {
                                Condition::Below(name, 7)
                            } else {
                                Condition::AtLeast(name, -3)
                            });
                        }
                        ProblemAction {
                            name: index.to_string(),
                            cost,
                            needs,
                            effects,
                        }
                    });
            ProblemSpec {
                format: None,
                start,
                goal,
                actions: actions.collect(),
            }
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn plans_are_valid_and_cost_what_dijkstra_finds(spec in problem()) {
        let start = apply(&State::new(), &spec.start);
        let meets = |state: &State, conditions: &[Condition]| conditions.iter().all(|condition| holds(state, condition));
        let successors = |state: &State| -> Vec<(State, u64)> {
            let possible = spec.actions.iter().filter(|action| meets(state, &action.needs));
            possible.map(|action| (apply(state, &action.effects), action.cost.into())).collect()
        };
        let cheapest = dijkstra(&start, successors, |state| meets(state, &spec.goal)).map(|(_, cost)| cost);

        let problem = Problem::new(&spec).expect("the problem is well formed");
        match problem.solve(&mut Planner::default()).plan {
            Ok(plan) => {
                let mut state = start;
                let mut cost = 0;
                for action in plan.steps.iter().filter_map(|step| spec.actions.iter().find(|action| action.name == *step)) {
                    prop_assert!(meets(&state, &action.needs));
                    state = apply(&state, &action.effects);
                    cost += u64::from(action.cost);
                }
                prop_assert!(meets(&state, &spec.goal));
                prop_assert_eq!((Some(plan.cost), plan.cost), (cheapest, cost));
            }
            Err(why) => {
                prop_assert_eq!(cheapest, None);
                prop_assert!(!matches!(why, NoPlan::Limit(_)));
            }
        }
    }
}
