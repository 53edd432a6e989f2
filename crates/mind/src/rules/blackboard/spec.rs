//! The parts of rules that need a blackboard, as they are written.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Curve, Mistake, Quantity, RulesSpec};

crate::layered! {
    /// A number that outlasts plans. Its name is a measure.
    pub struct VarSpec {
        /// 0 unless given, or else the nearest limit.
        start: f32,
        /// 0 unless given.
        min: f32,
        /// None unless given.
        max: f32,
        /// What is added in a second.
        rate: Quantity,
    }
}

crate::layered! {
    /// A target that is remembered. `NAME.age` is the measure of how long ago it was last filled.
    pub struct MemorySpec {
        /// A target of the game's. Whenever that is known, it fills the memory.
        of: String,
        /// How long the memory lasts. For ever unless given.
        seconds: f32,
    }
}

crate::layered! {
    /// A measure that is derived from the game's measures, from variables, and from earlier derived
    /// measures.
    pub struct MeasureSpec {
        /// A formula, such as `min(hunger * 2, 1) - (wolf.distance < 5)`.
        is: Quantity,
        /// What the result goes through.
        curve: Curve,
    }
}

crate::layered! {
    /// How one character differs from others under the same rules.
    pub struct PersonalitySpec {
        /// What the weights of goals are multiplied by.
        weights: BTreeMap<String, f32>,
        /// Where variables start.
        vars: BTreeMap<String, f32>,
    }
}

/// Something that a finished step does to its character's blackboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Deed {
    /// Adds to a variable.
    Change(String, Quantity),
    /// Sets a variable.
    SetTo(String, Quantity),
    /// Fills a memory with the step's target, or else with where the character stands.
    Remember(String),
    /// Empties a memory.
    Forget(String),
}

/// A mistake for each part of `spec` that needs a blackboard.
pub(in crate::rules) fn unsupported_parts<V>(spec: &RulesSpec<V>) -> Vec<Mistake> {
    let unsupported = |field: &'static str| {
        let fix = "leave it out, or compile the rules with Rules::for_blackboards";
        Mistake::new(format!("`{field}` takes a blackboard"), fix).field(field)
    };
    let lists = [
        ("vars", spec.vars.len()),
        ("memories", spec.memories.len()),
        ("measures", spec.measures.len()),
        ("personalities", spec.personalities.len()),
    ];
    let lists = lists
        .into_iter()
        .filter(|&(_, length)| length > 0)
        .map(|(field, _)| unsupported(field));
    let goals = spec.goals.iter().filter(|goal| goal.for_each.is_some());
    let actions = spec.actions.iter().filter(|action| action.does.is_some());
    lists
        .chain(goals.map(|goal| unsupported("for_each").named("goals", &goal.name)))
        .chain(actions.map(|action| unsupported("does").named("actions", &action.name)))
        .collect()
}
