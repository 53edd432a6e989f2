//! What a level can say, for editors and the reference.

use ironwill_mind::{TypeSentences, sentences_of};
use ironwill_syntax::Shape;

use crate::expectation::Expectation;
use crate::spec::{
    BuildingSpec, ConditionSpec, DepositSpec, InstructionSpec, LazySpec, LevelSpec, MapSpec,
    OrderSpec, PickupSpec, TeamSpec, TriggerSpec, UnitSpec, WaveSpec,
};
use crate::{Level, Puzzle};

impl Level {
    /// How a level is written.
    #[doc(hidden)]
    pub fn shape() -> Shape {
        Shape::of::<LevelSpec>()
    }

    /// The doc comments of the types that a level is written in, apart from its rules.
    #[doc(hidden)]
    pub fn sentences() -> Vec<TypeSentences> {
        sentences_of![
            LevelSpec, MapSpec, TeamSpec, BuildingSpec, DepositSpec, PickupSpec, UnitSpec, WaveSpec, OrderSpec, InstructionSpec,
            TriggerSpec, LazySpec, ConditionSpec, Expectation, Puzzle;
        ]
    }
}
