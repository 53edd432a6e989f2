//! What a game tells a mind: the words that rules may use, and their values now.

use crate::{GoalId, MeasureId, Names, TargetId};

/// A place on a plane, in any unit of length.
pub type Point = [f32; 2];

/// The measures and targets that a game offers to its rules.
#[derive(Clone, Debug)]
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
}

/// All that one character knows. It may be wrong.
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
}
