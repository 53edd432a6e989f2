//! The words that can be written in a level, for an editor to offer as completions.

use std::collections::BTreeSet;

use ironwill_rules::name_list;
use ironwill_text::{Source, Syntax};

use crate::{Level, builtin};

impl Level {
    /// The fields and other unquoted words that this level and the built-in files use, and the
    /// verbs and sensors of its plugins. A field includes its colon.
    pub fn keywords(&self) -> BTreeSet<String> {
        let built_in = Vec::from_iter(
            Level::built_in().filter_map(|name| builtin::file(&format!("{name}.ron"))),
        );
        let registry = &self.rules.registry;
        let registered = registry.minds.0.iter().flat_map(|own| {
            own.verbs
                .names()
                .chain(own.sensors.names())
                .chain(own.generators.names())
        });
        let mut words = BTreeSet::from_iter(registered.map(str::to_owned));
        for source in built_in.iter().chain(self.sources()) {
            words.extend(source.parts(Syntax::Word).map(str::to_owned));
            words.extend(source.parts(Syntax::Field).map(|field| format!("{field}:")));
        }
        words
    }

    /// The names that can appear in quotes: all that the level's files use, and every measure.
    pub fn names(&self) -> BTreeSet<String> {
        let is_name = |text: &&str| {
            text.starts_with(char::is_alphabetic)
                && text
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "_.-".contains(letter))
        };
        let quoted = self
            .sources()
            .flat_map(|source| source.parts(Syntax::Text))
            .map(|text| text.trim_matches('"'));
        let measures = self
            .rules
            .minds()
            .map(|mind| mind.vocabulary())
            .flat_map(|words| {
                name_list(&words.measures)
                    .into_iter()
                    .take(words.named_count())
            });
        quoted
            .filter(is_name)
            .chain(measures)
            .map(str::to_owned)
            .collect()
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        let rules = self
            .files
            .others
            .iter()
            .filter(|(path, _)| path.to_lowercase().ends_with(".ron"));
        self.files
            .standard
            .iter()
            .chain([&self.files.level])
            .chain(rules.map(|(_, source)| source))
    }
}
