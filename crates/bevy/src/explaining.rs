//! Why a brain does what it does, in sentences that call entities by their `Name`.

use bevy_ecs::prelude::*;
use ironwill_mind::query::QueryExplanation;
use ironwill_mind::{Beliefs as _, Mistake, Sighting};

use crate::brain::no_rules_yet;
use crate::target::Places;
use crate::{Brain, Verbs};

/// The names of the things that a brain has chosen, by their keys. A brain has no world in which
/// to look them up when it is asked.
#[derive(Clone, Default)]
pub(crate) struct ChosenNames(Vec<(u64, Option<Name>)>);

impl ChosenNames {
    pub fn of(&self, thing: Sighting) -> Option<String> {
        let (_, name) = self.0.iter().find(|(key, _)| *key == thing.key)?;
        Some(name.as_ref()?.as_str().to_owned())
    }
}

/// What `names` calls the entity that `thing` is.
pub(crate) fn name_in<'a>(
    names: impl Fn(Entity) -> Option<&'a Name>,
    thing: Sighting,
) -> Option<String> {
    let name = names(Entity::try_from_bits(thing.key)?)?;
    Some(name.as_str().to_owned())
}

impl<V: Verbs> Brain<V> {
    /// Why the brain is, or is not, pursuing `goal`, in a sentence. A candidate that the goal has
    /// chosen is called by the `Name` that it had then, or else by its place.
    pub fn why(&self, goal: &str) -> Result<String, Mistake> {
        let rules = self.rules().ok_or_else(no_rules_yet)?;
        let goal = rules.goals().find(goal)?;
        let beliefs = self.board.named(|thing| self.names.of(thing));
        let answer = self.mind.why_not(rules, goal, &beliefs, self.seconds);
        Ok(answer.sentence)
    }

    /// Why the brain has the candidate that it has for `target`, in a sentence. `names` is as for
    /// [`Brain::explain_query`].
    pub fn why_that<'a>(
        &self,
        target: &str,
        names: impl Fn(Entity) -> Option<&'a Name>,
    ) -> Result<String, Mistake> {
        let explanation = self.explain_query(target, names)?;
        let candidate = explanation.preferred().or(explanation.candidates.first());
        Ok(match candidate {
            Some(candidate) => explanation.why(candidate),
            None => format!("It knows of no candidate for {target}."),
        })
    }

    /// How each candidate for `target` scores, as of the last thought. `names` gives the `Name` of
    /// an entity, as `|entity| names.get(entity).ok()` does with a `Query<&Name>`.
    pub fn explain_query<'a>(
        &self,
        target: &str,
        names: impl Fn(Entity) -> Option<&'a Name>,
    ) -> Result<QueryExplanation<Sighting>, Mistake> {
        let rules = self.rules().ok_or_else(no_rules_yet)?;
        self.board
            .explain_query(&self.mind, rules, target, |thing| name_in(&names, thing))
    }

    /// Looks up the names of what its goals have chosen and its plan aims at, if those have
    /// changed.
    pub(crate) fn note_names(&mut self, places: &Places) {
        let Some(compiled) = &self.rules else { return };
        let (mind, board) = (&self.mind, &self.board);
        let keys = || {
            let steps = mind.plan().iter();
            let aims =
                steps.filter_map(|&step| mind.goal().zip(compiled.rules.action(step).target));
            let choices = compiled.choices.iter().copied().chain(aims);
            choices.filter_map(|(goal, target)| Some(board.target_for(goal, target)?.key))
        };
        let names = &mut self.names.0;
        if !keys().eq(names.iter().map(|(key, _)| *key)) {
            names.clear();
            names.extend(keys().map(|key| (key, places.name(key).cloned())));
        }
    }
}
