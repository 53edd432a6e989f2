//! Plain A*: `pathfinding::astar` over a state packed in a `u64`, with a simple admissible
//! heuristic.

use std::collections::BTreeMap;

use ironwill_mind::{Condition, Effect, ProblemSpec};

/// `None` if the problem is not there.
pub fn shared_problem(name: &str) -> Option<ProblemSpec> {
    let text = std::fs::read_to_string(crate::shared::find(&format!("plans/{name}.ron"))?).ok()?;
    Some(ron::from_str(&text).expect("the problem is well formed"))
}

#[derive(Default)]
pub struct Step {
    pub cost: u32,
    pub tested: u64,
    pub wanted: u64,
    /// A counter's shift, and the least and most that it may be.
    pub bounds: Vec<(u32, u64, u64)>,
    pub cleared: u64,
    pub set: u64,
    pub added: u64,
}

impl Step {
    pub fn applies(&self, state: u64) -> bool {
        state & self.tested == self.wanted
            && self
                .bounds
                .iter()
                .all(|&(shift, least, most)| (least..=most).contains(&(state >> shift & 0xFF)))
    }

    pub fn apply(&self, state: u64) -> u64 {
        (state & !self.cleared | self.set).wrapping_add(self.added)
    }
}

/// Flags take a bit each from the bottom, and counters a byte each from the top.
pub struct Packed {
    pub start: u64,
    pub goal: Step,
    pub actions: Vec<Step>,
}

impl Packed {
    pub fn of(spec: &ProblemSpec) -> Self {
        let mut flags = BTreeMap::new();
        let mut counters = BTreeMap::new();
        let number = |table: &mut BTreeMap<String, u32>, name: &String| {
            let next = table.len() as u32;
            *table.entry(name.clone()).or_insert(next)
        };
        let mut step = |cost: u32, needs: &[Condition], effects: &[Effect]| {
            let mut step = Step {
                cost,
                ..Step::default()
            };
            for need in needs {
                match need {
                    Condition::Is(name) | Condition::Not(name) => {
                        let bit = 1 << number(&mut flags, name);
                        step.tested |= bit;
                        step.wanted |= bit * u64::from(matches!(need, Condition::Is(_)));
                    }
                    Condition::AtLeast(name, bound) => step.bounds.push((
                        56 - 8 * number(&mut counters, name),
                        *bound as u64,
                        0xFF,
                    )),
                    Condition::Below(name, bound) => step.bounds.push((
                        56 - 8 * number(&mut counters, name),
                        0,
                        *bound as u64 - 1,
                    )),
                    _ => unreachable!("these problems have only flags and counters"),
                }
            }
            for effect in effects {
                match effect {
                    Effect::Set(name) => step.set |= 1 << number(&mut flags, name),
                    Effect::Clear(name) => step.cleared |= 1 << number(&mut flags, name),
                    Effect::Add(name, amount) => {
                        step.added = step.added.wrapping_add(
                            (*amount as u64) << (56 - 8 * number(&mut counters, name)),
                        )
                    }
                    _ => unreachable!("these problems have only flags and counters"),
                }
            }
            step
        };
        let actions = spec
            .actions
            .iter()
            .map(|action| step(action.cost, &action.needs, &action.effects))
            .collect();
        Self {
            start: step(0, &[], &spec.start).apply(0),
            goal: step(0, &spec.goal, &[]),
            actions,
        }
    }

    /// The cost of a cheapest plan. The heuristic is one for an unmet flag, or what a counter
    /// lacks.
    pub fn solve(&self) -> Option<u32> {
        let successors = |&state: &u64| {
            self.actions
                .iter()
                .filter(move |step| step.applies(state))
                .map(move |step| (step.apply(state), step.cost))
        };
        let lacking = |&state: &u64| {
            let counted: u64 = self
                .goal
                .bounds
                .iter()
                .map(|&(shift, least, _)| least.saturating_sub(state >> shift & 0xFF))
                .sum();
            (counted as u32).max((state & self.goal.tested != self.goal.wanted).into())
        };
        pathfinding::prelude::astar(&self.start, successors, lacking, |&state| {
            self.goal.applies(state)
        })
        .map(|(_, cost)| cost)
    }
}
