//! What a blackboard keeps up by itself: variables, memories, measures that are worked out, and personalities.

mod compile;
mod spec;

pub(super) use self::spec::refuse;
pub use self::spec::{Deed, MeasureSpec, MemorySpec, PersonalitySpec, VarSpec};
use crate::formula::Formula;
use crate::{ActionId, GoalId, Id, MeasureId, Names, TargetId, Vocabulary};

crate::id_type! {
    pub(crate) PersonalityId(u16)
}

/// Where a measure that is worked out comes from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Known(TargetId),
    Distance(TargetId),
    /// Seconds since a memory was filled.
    Age(TargetId),
    /// Seconds since a step of the action was done.
    Since(ActionId),
    Formula(Formula<MeasureId>),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub measure: MeasureId,
    pub start: f32,
    pub min: f32,
    pub max: f32,
    pub rate: Option<Formula<MeasureId>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Memory {
    pub target: TargetId,
    pub of: Option<TargetId>,
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Personality {
    pub weights: Vec<(GoalId, f32)>,
    pub vars: Vec<(MeasureId, f32)>,
}

/// A compiled [`Deed`].
#[derive(Clone, Debug)]
pub(crate) enum Doing {
    /// The position of a variable in [`Upkeep::vars`], and its new value.
    Set(usize, Formula<MeasureId>),
    Remember(TargetId),
    Forget(TargetId),
}

#[derive(Clone, Debug)]
pub(crate) struct Upkeep {
    /// How many of the measures and targets are the game's. They come first.
    pub given_measures: usize,
    pub given_targets: usize,
    pub vars: Vec<Variable>,
    pub memories: Vec<Memory>,
    /// In the order in which they must be worked out.
    pub sources: Vec<(MeasureId, Source)>,
    /// By action, or empty.
    pub does: Vec<Vec<Doing>>,
    /// The goals that are scored for each candidate, with their targets.
    pub choosers: Vec<(GoalId, TargetId)>,
    /// By target, the game's measures that are named after it. Each candidate brings its own values for them.
    pub features: Vec<Vec<MeasureId>>,
    pub personality_names: Names<PersonalityId>,
    pub personalities: Vec<Personality>,
}

impl Upkeep {
    #[inline]
    pub fn has_nothing_to_do(&self) -> bool {
        self.given_targets == 0 && self.vars.is_empty() && self.memories.is_empty() && self.sources.is_empty()
    }

    pub fn features_of(&self, target: TargetId) -> &[MeasureId] {
        self.features.get(target.index()).map_or(&[], Vec::as_slice)
    }

    /// That of rules which add nothing to the game's `words`.
    pub fn of(words: &Vocabulary) -> Self {
        let mut features = vec![Vec::new(); words.targets.len()];
        for (measure, name) in words.measures.iter() {
            if let Some(target) = name.match_indices('.').find_map(|(dot, _)| words.targets.get(&name[..dot])) {
                features[target.index()].push(measure);
            }
        }
        Self {
            given_measures: words.measures.len(),
            given_targets: words.targets.len(),
            vars: Vec::new(),
            memories: Vec::new(),
            sources: Vec::new(),
            does: Vec::new(),
            choosers: Vec::new(),
            features,
            personality_names: Names::new("personality"),
            personalities: Vec::new(),
        }
    }
}
