//! What a measure means, for debuggers, editors and manuals.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use crate::{Id, MeasureId, Vocabulary};

/// What a number means: one plain sentence, its unit, and the values that it usually has.
///
/// ```
/// use ironwill_mind::Description;
///
/// let distance = Description::new("How far off the wolf is.", "metres", 0.0..=50.0);
/// assert_eq!(distance.to_string(), "How far off the wolf is. Usually 0 to 50 metres.");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// One plain sentence.
    pub sentence: Cow<'static, str>,
    /// What it counts, in the plural. Empty for a plain number.
    pub unit: &'static str,
    /// The least and the greatest of its usual values, if they are known.
    pub usual: Option<(f32, f32)>,
}

impl Description {
    /// The unit of a measure that is 1 for yes and 0 for no.
    pub const FLAG: &'static str = "yes or no";
    /// The unit of a measure that runs from 0 to 1.
    pub const SHARE: &'static str = "share";

    /// A number of `unit` that is usually within `usual`.
    pub fn new(
        sentence: impl Into<Cow<'static, str>>,
        unit: &'static str,
        usual: RangeInclusive<f32>,
    ) -> Self {
        Self {
            sentence: sentence.into(),
            unit,
            usual: Some(usual.into_inner()),
        }
    }

    /// A number that is always 0 or 1.
    pub fn flag(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self::new(sentence, Self::FLAG, 0.0..=1.0)
    }

    /// A number that is always from 0 to 1.
    pub fn share(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self::new(sentence, Self::SHARE, 0.0..=1.0)
    }

    /// A number of which only the meaning is known.
    pub fn plain(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self {
            sentence: sentence.into(),
            ..Self::default()
        }
    }

    /// Whether the number can never be outside 0 to 1.
    pub fn is_fraction(&self) -> bool {
        [Self::FLAG, Self::SHARE].contains(&self.unit)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = match (self.unit, self.usual) {
            (Self::FLAG, _) => "1 for yes, and 0 for no.".to_owned(),
            (Self::SHARE, _) => "From 0 to 1.".to_owned(),
            ("", Some((low, high))) => format!("Usually {low} to {high}."),
            (unit, Some((low, high))) => format!("Usually {low} to {high} {unit}."),
            (_, None) => String::new(),
        };
        formatter.write_str(format!("{} {values}", self.sentence).trim())
    }
}

impl Vocabulary {
    /// Says what `measure` means.
    pub fn describe(&mut self, measure: MeasureId, description: Description) {
        let count = self.descriptions.len().max(measure.index() + 1);
        self.descriptions.resize(count, Description::default());
        self.descriptions[measure.index()] = description;
    }

    /// What `measure` means, if that has been said.
    pub fn description(&self, measure: MeasureId) -> Option<&Description> {
        self.descriptions
            .get(measure.index())
            .filter(|description| **description != Description::default())
    }
}
