//! The parts of rules that need a blackboard: variables, memories, derived measures and
//! personalities.

mod compile;
mod spec;

pub(super) use self::spec::unsupported_parts;
pub use self::spec::{Deed, MeasureSpec, MemorySpec, PersonalitySpec, VarSpec};
use crate::formula::Formula;
use crate::{ActionId, GoalId, Id, MeasureId, Names, TargetId, Vocabulary};

crate::id_type! {
    pub(crate) PersonalityId(u16)
}

/// Where a derived measure comes from.
#[derive(Clone, Debug)]
pub(crate) enum MeasureSource {
    Known(TargetId),
    Distance(TargetId),
    /// Seconds since a memory was filled.
    Age(TargetId),
    /// Seconds since a step of the action was done.
    Since(ActionId),
    Formula(Formula<MeasureId>),
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledVar {
    pub measure: MeasureId,
    pub start: f32,
    pub min: f32,
    pub max: f32,
    pub rate: Option<Formula<MeasureId>>,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledMemory {
    pub target: TargetId,
    pub of: Option<TargetId>,
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CompiledPersonality {
    pub weights: Vec<(GoalId, f32)>,
    pub vars: Vec<(MeasureId, f32)>,
}

/// A compiled [`Deed`].
#[derive(Clone, Debug)]
pub(crate) enum CompiledDeed {
    /// The position of a variable in [`BlackboardRules::vars`], and its new value.
    Set(usize, Formula<MeasureId>),
    Remember(TargetId),
    Forget(TargetId),
}

#[derive(Clone, Debug)]
pub(crate) struct BlackboardRules {
    /// How many of the measures and targets are the game's. They come first.
    pub game_measure_count: usize,
    pub game_target_count: usize,
    pub vars: Vec<CompiledVar>,
    pub memories: Vec<CompiledMemory>,
    /// In the order in which they must be computed.
    pub derived_measures: Vec<(MeasureId, MeasureSource)>,
    /// The deeds of each action. Empty for rules that are not for blackboards.
    pub does: Vec<Vec<CompiledDeed>>,
    /// The goals that are scored for each candidate, with their targets.
    pub for_each_goals: Vec<(GoalId, TargetId)>,
    /// By target, the game's measures that are named after it. Each candidate brings its own values
    /// for them.
    pub features: Vec<Vec<MeasureId>>,
    pub personality_names: Names<PersonalityId>,
    pub personalities: Vec<CompiledPersonality>,
}

impl BlackboardRules {
    /// Whether a blackboard under these rules has nothing to update before a thought.
    #[inline]
    pub fn is_inert(&self) -> bool {
        self.game_target_count == 0
            && self.vars.is_empty()
            && self.memories.is_empty()
            && self.derived_measures.is_empty()
    }

    pub fn features_of(&self, target: TargetId) -> &[MeasureId] {
        self.features.get(target.index()).map_or(&[], Vec::as_slice)
    }

    /// For rules that add nothing to the game's `vocabulary`.
    pub fn of(vocabulary: &Vocabulary) -> Self {
        let mut features = vec![Vec::new(); vocabulary.targets.len()];
        for (measure, name) in vocabulary.measures.iter() {
            if let Some(target) = name
                .match_indices('.')
                .find_map(|(dot, _)| vocabulary.targets.get(&name[..dot]))
            {
                features[target.index()].push(measure);
            }
        }
        Self {
            game_measure_count: vocabulary.measures.len(),
            game_target_count: vocabulary.targets.len(),
            vars: Vec::new(),
            memories: Vec::new(),
            derived_measures: Vec::new(),
            does: Vec::new(),
            for_each_goals: Vec::new(),
            features,
            personality_names: Names::new("personality"),
            personalities: Vec::new(),
        }
    }
}
