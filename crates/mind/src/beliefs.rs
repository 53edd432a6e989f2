//! What a game tells a mind: the words that rules may use, and their values now.

use crate::{GoalId, Id, MeasureId, Names, TargetId};

/// A place on a plane, in any unit of length.
pub type Point = [f32; 2];

/// The measures and targets that a game offers to its rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Numbers that a character knows, such as how hungry it is.
    pub measures: Names<MeasureId>,
    /// Things or places that a character may know of, such as the nearest food.
    pub targets: Names<TargetId>,
}

impl Vocabulary {
    /// Ids follow the order given.
    pub fn new(
        measures: impl IntoIterator<Item = impl AsRef<str>>,
        targets: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self { measures: Names::of("measure", measures), targets: Names::of("target", targets) }
    }

    /// For a game with no targets.
    pub fn of_measures(measures: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(measures, [""; 0])
    }
}

/// All that one character knows. It may be wrong.
///
/// An array of numbers, in the order of the vocabulary's measures, will do for a game with no targets. One with places
/// implements this for a type of its own:
///
/// ```
/// use ironwill_mind::{Beliefs, Id, MeasureId, Point, TargetId};
///
/// struct Fox { at: Point, hunger: f32, hen: Option<Point> }
///
/// // For `Vocabulary::new(["hunger"], ["hen"])`.
/// impl Beliefs for Fox {
///     fn measure(&self, measure: MeasureId) -> f32 { [self.hunger][measure.index()] }
///     fn target(&self, target: TargetId) -> Option<Point> { [self.hen][target.index()] }
///     fn position(&self) -> Point { self.at }
/// }
/// ```
pub trait Beliefs {
    /// The value of `measure`.
    fn measure(&self, measure: MeasureId) -> f32;

    /// Where `target` is believed to be, if one is known.
    fn target(&self, _target: TargetId) -> Option<Point> {
        None
    }

    /// Where the character stands. The first walk of a plan is priced from here.
    fn position(&self) -> Point {
        [0.0; 2]
    }

    /// What somebody else's suggestion adds to the score of `goal`.
    fn suggestion(&self, _goal: GoalId) -> f32 {
        0.0
    }

    /// What this character's own nature multiplies the weight of `goal` by.
    fn liking(&self, _goal: GoalId) -> f32 {
        1.0
    }
}

/// The measures in the order of the vocabulary. Any that it lacks are 0.
impl<const COUNT: usize> Beliefs for [f32; COUNT] {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.get(measure.index()).copied().unwrap_or(0.0)
    }
}
