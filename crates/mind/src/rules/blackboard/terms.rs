//! What the names in a blackboard's queries stand for.

use super::BlackboardRules;
use super::built_in::{claimed, current, distance, distance_from};
use crate::{Description, MeasureId, Mistake, Rules, TargetId, Vocabulary, did_you_mean};

/// A measure in a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    /// One of the character's measures.
    Own(MeasureId),
    /// One of the character's measures, as it would be if the candidate were chosen.
    Supposed(MeasureId),
    /// The value at this position among those that the candidate was offered with.
    Feature(usize),
    Distance,
    DistanceFrom(TargetId),
    Current,
    Claimed,
}

/// The measures that the candidates for one target have, such as `it.distance`.
pub(super) struct CandidateTerms(Vec<(String, Term, Description)>);

impl CandidateTerms {
    pub fn of(source: TargetId, vocabulary: &Vocabulary, board_rules: &BlackboardRules) -> Self {
        let mut terms = Self(Vec::new());
        let features = board_rules.feature_words(source, vocabulary);
        for (position, (word, description)) in features.into_iter().enumerate() {
            terms.add(&word, Term::Feature(position), description);
        }
        terms.add("distance", Term::Distance, distance("the candidate"));
        terms.add("claimed", Term::Claimed, claimed("the candidate"));
        terms.add("current", Term::Current, current());
        for (target, name) in vocabulary.targets.iter() {
            let term = Term::DistanceFrom(target);
            terms.add(&format!("from.{name}"), term, distance_from(name));
        }
        terms
    }

    /// A measure of the game's takes the place of a built-in one of the same name.
    fn add(&mut self, word: &str, term: Term, description: Description) {
        let name = format!("it.{word}");
        if self.get(&name).is_none() {
            self.0.push((name, term, description));
        }
    }

    fn get(&self, name: &str) -> Option<Term> {
        let name = name.to_lowercase();
        let found = self.0.iter().find(|(own, ..)| own.to_lowercase() == name);
        found.map(|(_, term, _)| *term)
    }

    /// A measure of the candidate, or else one of the character's.
    pub fn find(&self, name: &str, vocabulary: &Vocabulary) -> Result<Term, Mistake> {
        if !name.to_lowercase().starts_with("it.") {
            return vocabulary.measures.find(name).map(Term::Own);
        }
        self.get(name).ok_or_else(|| {
            let fix = did_you_mean(name, self.0.iter().map(|(own, ..)| own.as_str()));
            Mistake::new(format!("a candidate has no measure {name:?}"), fix).word(name)
        })
    }
}

impl<V> Rules<V> {
    /// The measures, such as `it.distance`, that a query can read of the candidates for `target`,
    /// each with what it means.
    pub fn candidate_measures(&self, target: TargetId) -> Vec<(String, Description)> {
        let source = self
            .board_rules
            .found(target)
            .map_or(target, |found| found.of);
        let terms = CandidateTerms::of(source, &self.vocabulary, &self.board_rules);
        let described = terms.0.into_iter();
        described
            .map(|(name, _, description)| (name, description))
            .collect()
    }
}
