//! The parts of rules that need a blackboard: variables, memories, derived measures,
//! personalities and queries.

mod built_in;
mod choices;
mod compile;
mod found;
mod spec;
mod terms;

#[cfg(feature = "ron")]
pub(crate) use self::built_in::patterns as built_in_measures;
pub(crate) use self::choices::{ForEachGoal, NEAREST};
pub(crate) use self::found::FoundTarget;
pub use self::spec::{Find, QuerySpec, TargetName, TargetSpec};
pub(crate) use self::terms::Term;
use crate::language::{CompiledDeed, OwnDeed, Personality, Variable};
use crate::query::Gives;
use crate::{
    ActionId, Checker, Description, Id, MeasureId, Mistake, Names, RulesSpec, TargetId, Vocabulary,
};

crate::id_type! {
    /// A position in [`BlackboardRules::vars`].
    pub(crate) VarId(u16)
}

crate::id_type! {
    pub(crate) PersonalityId(u16)
}

/// Where a derived measure comes from.
#[derive(Clone, Debug)]
pub(crate) enum MeasureSource {
    Known(TargetId),
    Distance(TargetId),
    Claimed(TargetId),
    /// Seconds since a memory was filled.
    Age(TargetId),
    /// Seconds since a step of the action was done.
    Since(ActionId),
    /// A query sets it when it finds its target.
    Found,
    /// The vocabulary has its formula.
    Formula,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledMemory {
    pub target: TargetId,
    pub of: Option<TargetId>,
    pub seconds: f64,
}

/// A blackboard has no effects but the language's.
#[derive(Clone, Debug)]
pub(crate) enum NoOwnDeed {}

impl OwnDeed for NoOwnDeed {
    type Variable = VarId;
}

pub(crate) type BlackboardDeed = CompiledDeed<NoOwnDeed>;

#[derive(Clone, Debug)]
pub(crate) struct BlackboardRules {
    /// How many of the measures and targets are the game's. They come first.
    pub game_measure_count: usize,
    pub game_target_count: usize,
    pub vars: Vec<(MeasureId, Variable)>,
    pub memories: Vec<CompiledMemory>,
    /// In the order in which they must be computed.
    pub derived_measures: Vec<(MeasureId, MeasureSource)>,
    /// The deeds of each action. Empty for rules that are not for blackboards.
    pub does: Vec<Vec<BlackboardDeed>>,
    pub found_targets: Vec<FoundTarget>,
    pub for_each_goals: Vec<ForEachGoal>,
    /// By target, the measure of whether each claim on it fits.
    pub claims: Vec<Vec<MeasureId>>,
    /// By target, the measures that are named after it, and for which each candidate brings its own
    /// values.
    pub features: Vec<Vec<MeasureId>>,
    pub personality_names: Names<PersonalityId>,
    pub personalities: Vec<Personality<VarId>>,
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

    /// The names of the features of `target` without its own name, each with what it means.
    fn feature_words(
        &self,
        target: TargetId,
        vocabulary: &Vocabulary,
    ) -> Vec<(String, Description)> {
        let own_words = vocabulary.targets[target].split('.').count();
        let word = |&feature: &MeasureId| {
            let words = vocabulary.measures[feature].split('.').skip(own_words);
            let description = vocabulary.description(feature).cloned();
            (
                Vec::from_iter(words).join("."),
                description.unwrap_or_default(),
            )
        };
        self.features_of(target).iter().map(word).collect()
    }

    #[inline]
    pub fn claims_on(&self, target: TargetId) -> &[MeasureId] {
        self.claims.get(target.index()).map_or(&[], Vec::as_slice)
    }

    /// The query that finds `target`, if one does.
    #[inline]
    pub fn found(&self, target: TargetId) -> Option<&FoundTarget> {
        let mut found_targets = self.found_targets.iter();
        found_targets.find(|found| found.target == target)
    }

    /// The target among whose candidates `target` is. A middle is not one of them.
    pub fn source_of(&self, target: TargetId) -> TargetId {
        self.found(target)
            .filter(|found| found.query.gives != Gives::Middle)
            .map_or(target, |found| found.of)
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
            found_targets: Vec::new(),
            for_each_goals: Vec::new(),
            claims: Vec::new(),
            features,
            personality_names: Names::new("personality"),
            personalities: Vec::new(),
        }
    }
}

pub(super) fn takes_one(field: &'static str) -> Mistake {
    let fix = "leave it out, or compile the rules with Rules::for_blackboards";
    Mistake::new(format!("`{field}` takes a blackboard"), fix).field(field)
}

/// Reports each part of `spec` that keeps its state on a blackboard.
pub(super) fn refuse_its_parts<V>(spec: &RulesSpec<V>, checker: &mut Checker) {
    let lists = [
        ("vars", spec.vars.len()),
        ("memories", spec.memories.len()),
        ("personalities", spec.personalities.len()),
        ("queries", spec.queries.len()),
        ("targets", spec.targets.len()),
    ];
    for (field, _) in lists.into_iter().filter(|&(_, length)| length > 0) {
        checker.report(takes_one(field));
    }
    for action in spec.actions.iter().filter(|action| action.does.is_some()) {
        checker.report(takes_one("does").named("actions", &action.name));
    }
}
