//! Rules from RON text.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::{Mistake, Mistakes, Rules, RulesSpec, Vocabulary, did_you_mean};

impl<V: DeserializeOwned> RulesSpec<V> {
    /// Reads one layer of rules. Optional values are written bare, without `Some(…)`.
    ///
    /// ```
    /// use ironwill_mind::RulesSpec;
    ///
    /// let mistakes = RulesSpec::<()>::from_ron(r#"(goals: [(name: "eat", wieght: 2)])"#).unwrap_err();
    /// assert_eq!(mistakes.to_string(), r#"line 1, column 24: unknown field "wieght"; did you mean "weight"?"#);
    /// ```
    pub fn from_ron(text: &str) -> Result<Self, Mistakes> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        // RON would let a comment run on past a line that ends with a carriage return alone.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        options
            .from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| {
                let nearest =
                    |found: &str, expected: &[&str]| did_you_mean(found, expected.iter().copied());
                let (cause, fix) = match &error.code {
                    ron::Error::NoSuchStructField {
                        expected, found, ..
                    } => (format!("unknown field {found:?}"), nearest(found, expected)),
                    ron::Error::NoSuchEnumVariant {
                        expected, found, ..
                    } => (format!("unknown word {found:?}"), nearest(found, expected)),
                    other => (
                        other.to_string(),
                        "check the brackets, commas and values there".to_owned(),
                    ),
                };
                Mistakes(vec![Mistake::new(
                    format!(
                        "line {}, column {}: {cause}",
                        error.span.start.line, error.span.start.col
                    ),
                    fix,
                )])
            })
    }
}

impl<V: Clone + DeserializeOwned> Rules<V> {
    /// Reads rules with [`RulesSpec::from_ron`], and checks them against the game's `vocabulary`.
    pub fn from_ron(text: &str, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        Self::new(&RulesSpec::from_ron(text)?, vocabulary)
    }
}
