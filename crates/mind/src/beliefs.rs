//! What a game tells a mind: the names that rules may use, and their current values.

use serde::{Deserialize, Serialize};

use crate::derived::DerivedMeasure;
use crate::formula::Formula;
use crate::tipping::format_number;
use crate::{GoalId, Id, MeasureId, Names, TargetId};

/// What a target is just now: which thing, and where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// The game's own id for the thing, or 0 for a plain place. A step starts again when this
    /// changes.
    pub key: u64,
    /// Where the thing is. A 2D game leaves the last value 0.
    pub at: [f32; 3],
}

impl Sighting {
    /// A mere place in a flat game.
    #[inline]
    pub fn flat([x, y]: [f32; 2]) -> Self {
        Self {
            key: 0,
            at: [x, y, 0.0],
        }
    }

    /// What sentences call a thing that has no name.
    pub(crate) fn told_by_place(self) -> String {
        let [x, y, z] = self.at.map(format_number);
        if z == "0" {
            format!("the one at ({x}, {y})")
        } else {
            format!("the one at ({x}, {y}, {z})")
        }
    }
}

/// The measures and targets that a game offers to its rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Numbers that a character knows, such as how hungry it is.
    pub measures: Names<MeasureId>,
    /// Things or places that a character may know of, such as the nearest food.
    pub targets: Names<TargetId>,
    /// By measure, as far as the last one that is derived from others.
    pub(crate) derived: Vec<Option<DerivedMeasure>>,
    /// By measure, as far as the last one that has a description.
    pub(crate) descriptions: Vec<crate::Description>,
    /// The same by target.
    pub(crate) target_descriptions: Vec<crate::Description>,
}

impl Vocabulary {
    /// Ids follow the order given.
    pub fn new(
        measures: impl IntoIterator<Item = impl AsRef<str>>,
        targets: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self {
            measures: Names::of("measure", measures),
            targets: Names::of("target", targets),
            derived: Vec::new(),
            descriptions: Vec::new(),
            target_descriptions: Vec::new(),
        }
    }

    /// For a game with no targets.
    pub fn of_measures(measures: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(measures, [""; 0])
    }
}

/// All that one character knows, which may be wrong.
///
/// A [`Blackboard`](crate::Blackboard) holds beliefs by name, and suits most games. An array of
/// numbers, in the order of the vocabulary's measures, will also do, and so will a type of the
/// game's own:
///
/// ```
/// use ironwill_mind::{Beliefs, Id, MeasureId, Sighting, TargetId};
///
/// struct Fox { at: [f32; 3], hunger: f32, hen: Option<Sighting> }
///
/// // For `Vocabulary::new(["hunger"], ["hen"])`.
/// impl Beliefs for Fox {
///     fn measure(&self, measure: MeasureId) -> f32 { [self.hunger][measure.index()] }
///     fn target(&self, target: TargetId) -> Option<Sighting> { [self.hen][target.index()] }
///     fn position(&self) -> [f32; 3] { self.at }
/// }
/// ```
pub trait Beliefs {
    /// The value of `measure`.
    fn measure(&self, measure: MeasureId) -> f32;

    /// Where `target` is believed to be, if one is known.
    fn target(&self, _target: TargetId) -> Option<Sighting> {
        None
    }

    /// Where the character stands. The first walk of a plan is priced from here.
    fn position(&self) -> [f32; 3] {
        [0.0; 3]
    }

    /// What somebody else's suggestion adds to the score of `goal`.
    fn suggestion(&self, _goal: GoalId) -> f32 {
        0.0
    }

    /// What this character's personality multiplies the weight of `goal` by.
    fn liking(&self, _goal: GoalId) -> f32 {
        1.0
    }

    /// The value of `measure` for `goal`. It differs from [`Beliefs::measure`] only for a goal that
    /// has chosen among candidates.
    #[inline]
    fn measure_for(&self, _goal: GoalId, measure: MeasureId) -> f32 {
        self.measure(measure)
    }

    /// The value of a measure that the rules derive from others, for beliefs that keep such values.
    /// With `None`, the mind works it out.
    #[inline]
    fn derived_measure(&self, _goal: Option<GoalId>, _measure: MeasureId) -> Option<f32> {
        None
    }

    /// What [`Beliefs::measure_for`] would give if `changed` were `value`. Explanations call this,
    /// so a game whose own measures depend on one another should override it.
    fn measure_supposing(
        &self,
        goal: GoalId,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> f32 {
        if measure == changed {
            value
        } else {
            self.measure_for(goal, measure)
        }
    }

    /// `target` as `goal` has it. That differs only for a goal that has chosen among candidates.
    #[inline]
    fn target_for(&self, _goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.target(target)
    }

    /// What the game calls the thing that `goal` has for `target`, for explanations.
    fn name_of_target(&self, _goal: GoalId, _target: TargetId) -> Option<String> {
        None
    }

    /// How many of the vocabulary's measures, from the first on, these beliefs have values for.
    #[inline]
    fn measure_count(&self) -> usize {
        usize::MAX
    }
}

/// Beliefs as rules read them: with the derived measures, and with the candidate that a goal has
/// chosen.
pub(crate) struct Reader<'a, B> {
    pub vocabulary: &'a Vocabulary,
    pub beliefs: &'a B,
    pub goal: Option<GoalId>,
}

impl<B: Beliefs> Reader<'_, B> {
    #[inline]
    pub fn measure(&self, measure: MeasureId) -> f32 {
        match (self.vocabulary.formula(measure), self.goal) {
            (Some(formula), _) => self.derive(measure, formula),
            (None, Some(goal)) => self.beliefs.measure_for(goal, measure),
            (None, None) => self.beliefs.measure(measure),
        }
    }

    #[inline(never)]
    fn derive(&self, measure: MeasureId, formula: &Formula<MeasureId>) -> f32 {
        let kept = self.beliefs.derived_measure(self.goal, measure);
        kept.unwrap_or_else(|| formula.value(&|input| self.measure(input)))
    }

    #[inline]
    pub fn target(&self, target: TargetId) -> Option<Sighting> {
        match self.goal {
            Some(goal) => self.beliefs.target_for(goal, target),
            None => self.beliefs.target(target),
        }
    }
}

/// The measures in the order of the vocabulary. Any that the array lacks are 0, and each thought
/// reports that with [`Event::Unsensed`](crate::Event::Unsensed).
impl<const COUNT: usize> Beliefs for [f32; COUNT] {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.get(measure.index()).copied().unwrap_or(0.0)
    }

    fn measure_count(&self) -> usize {
        COUNT
    }
}
