//! The doc comments of what rule files can say, for editors and manuals.

use documented::DocumentedFields;
use serde::de::IgnoredAny;

use crate::query::Gives;
use crate::{
    ActionSpec, ClaimSpec, Condition, Curve, Deed, Definition, Effect, FactSpec, GoalKind,
    GoalSpec, MeasureSpec, MemorySpec, PersonalitySpec, ProblemAction, ProblemSpec, QuerySpec,
    RulesSpec, TargetSpec, Test, VarSpec,
};

/// The fields or the variants of a type, each with its sentence.
pub struct TypeSentences {
    /// The type's name, without its module.
    pub name: &'static str,
    /// The name and the sentence of each.
    pub members: Vec<(&'static str, &'static str)>,
}

impl TypeSentences {
    /// For a type that derives them.
    pub fn of<T: DocumentedFields>() -> Self {
        let members = T::FIELD_NAMES
            .iter()
            .copied()
            .zip(T::FIELD_DOCS.iter().copied());
        Self::listed::<T>(&Vec::from_iter(members))
    }

    /// For a type whose macro lists them.
    pub fn listed<T>(members: &[(&'static str, &'static str)]) -> Self {
        let path = std::any::type_name::<T>()
            .split('<')
            .next()
            .unwrap_or_default();
        Self {
            name: path.rsplit("::").next().unwrap_or_default(),
            members: members.to_vec(),
        }
    }
}

/// Lists the sentences of some types: those that derive them, and then those that have `FIELDS`.
#[doc(hidden)]
#[macro_export]
macro_rules! sentences_of {
    ($($derived:ty),*; $($listed:ty),*) => {
        vec![$($crate::TypeSentences::of::<$derived>(),)* $($crate::TypeSentences::listed::<$listed>(<$listed>::FIELDS),)*]
    };
}

/// Those of every type that rules and planning problems are written in.
pub fn sentences() -> Vec<TypeSentences> {
    sentences_of![
        RulesSpec<IgnoredAny>, Test, Definition, GoalKind, Curve, Condition, Effect, Gives, ClaimSpec, Deed, ProblemSpec, ProblemAction;
        FactSpec, GoalSpec, ActionSpec<IgnoredAny>, VarSpec, MemorySpec, MeasureSpec, PersonalitySpec, QuerySpec, TargetSpec
    ]
}
