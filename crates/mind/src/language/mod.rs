//! The parts of the rule language that keep state: variables, personalities and lists of effects.
//!
//! A [`Blackboard`](crate::Blackboard) is one user of these compilers. A game with beliefs of its
//! own is another: it adds its fields with [`variable_spec!`](crate::variable_spec) and its effects
//! with [`deed_spec!`](crate::deed_spec), and keeps the values where it likes.

mod deeds;
mod personality;
mod variable;

pub use self::deeds::{
    CompiledDeed, Deed, DeedForm, DeedSymbols, OwnDeed, WrittenDeed, compile_deeds,
    compile_not_negative,
};
pub use self::personality::{Personality, PersonalitySpec};
pub use self::variable::{VarSpec, Variable, WrittenVariable};
use crate::{Curve, Quantity};

crate::layered! {
    /// A target that is remembered. `NAME.age` is the measure of how long ago it was last filled.
    pub struct MemorySpec {
        /// Another target, which fills the memory whenever it is known. Without this, only the
        /// effect `Remember` fills it.
        of: String,
        /// For how many seconds the memory lasts after it was filled, and for ever unless given.
        seconds: f32,
    }
}

crate::layered! {
    /// A measure that is derived from the game's measures, from variables, and from earlier derived
    /// measures.
    pub struct MeasureSpec {
        /// What the measure means, in a sentence.
        about: String,
        /// The formula that gives its value, such as `"min(hunger * 2, 1) - (wolf.distance < 5)"`.
        /// It can use the measures that are named before it.
        is: Quantity,
        /// A curve that the formula's result goes through, and none unless given.
        curve: Curve,
    }
}

impl MeasureSpec {
    /// The measure called `name`, which `is` this.
    pub fn new(name: impl Into<String>, is: Quantity) -> Self {
        Self {
            name: name.into(),
            is: Some(is),
            ..Self::default()
        }
    }
}
