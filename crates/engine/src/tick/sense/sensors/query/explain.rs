//! Explains a query: every candidate, with its tests, factors and costs.

use bevy_math::FloatOrd;
use ironwill_mind::query::{Gives, Querier};
use ironwill_rules::Thing;

use super::{Candidate, QueryExplanation, QueryRun};

impl QueryRun<'_> {
    /// Scores every candidate in full. `name` says what sentences call one.
    pub(in crate::tick) fn explain(&self, name: &dyn Fn(Thing) -> String) -> QueryExplanation {
        let query = self.query;
        let mut candidates = Vec::new();
        self.generate(&mut candidates);
        let is_listed = |all: &[Candidate], thing| all.iter().any(|other| other.aim.thing == thing);
        let kept = self.current.filter(|current| {
            query.generator.is_ground
                && query.gives != Gives::Middle
                && !is_listed(&candidates, current.thing)
        });
        candidates.extend(kept.copied().map(Candidate::new));
        // Among equals, the nearest is listed first.
        candidates.sort_by_key(|candidate| FloatOrd(candidate.aim.place.distance(self.at)));
        let explain = |candidate: &Candidate| {
            let thing = candidate.aim.thing;
            query.explain_candidate(self, candidate, thing, name(thing))
        };
        let mut explained = Vec::from_iter(candidates.iter().map(explain));
        if let Some((generate, why)) = self.generator.and_then(|generator| generator.excluded) {
            let mut others = Vec::new();
            generate(self, &mut others);
            for other in others
                .iter()
                .filter(|other| !is_listed(&candidates, other.aim.thing))
            {
                explained.push_mut(explain(other)).ruled_out = Some(why.to_owned());
            }
        }
        query.explanation(explained)
    }
}
