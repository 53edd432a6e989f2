//! The choices among candidates that the debugger can explain.

use ironwill_engine::{Game, QueryExplanation};
use ironwill_mind::Description;
use ironwill_rules::{Holder, MindKind, Rulebook, TaskId, TeamId};

/// Targets and roles are held by name, which an edit of the rules does not change.
#[derive(Clone, PartialEq)]
pub(super) enum Choice {
    /// What a query finds for the selected mind of this kind.
    Target(MindKind, String),
    /// Where the selected squad posts the members with this role.
    Posts(String),
    /// Who would be given a task.
    Bids(TeamId, TaskId),
}

impl Choice {
    pub fn title(&self) -> String {
        match self {
            Self::Target(_, target) => target.clone(),
            Self::Posts(role) => format!("{role}'s post"),
            Self::Bids(..) => "bidder".to_owned(),
        }
    }

    /// The kind of mind that must be selected. Bids need none.
    pub fn whose(&self) -> Option<MindKind> {
        match self {
            Self::Target(whose, _) => Some(*whose),
            Self::Posts(_) => Some(MindKind::Squad),
            Self::Bids(..) => None,
        }
    }

    /// `holder` has the selected mind of [that kind](Self::whose).
    pub fn explain(&self, game: &Game, holder: Option<Holder>) -> Option<QueryExplanation> {
        match (self, holder) {
            (Self::Target(whose, name), Some(holder)) => {
                let targets = &game.level().rules.of(*whose).vocabulary().targets;
                game.explain_query(holder, targets.get(name)?)
            }
            (Self::Posts(name), Some(Holder::Squad(id))) => {
                let squad = game.squad(id)?;
                let tactic = game.level().rules_of(squad.team).tactic(squad.mind.step()?);
                let role = tactic.roles.iter().position(|role| role.name == *name)?;
                game.explain_posts(id, role)
            }
            (Self::Bids(team, task), _) => game.explain_bids(*team, *task),
            _ => None,
        }
    }

    /// What a measure of its query means: a candidate's, as in `it.cover`, or the mind's own.
    pub fn describe(&self, rules: &Rulebook, measure: &str) -> Option<Description> {
        let whose = self.whose()?;
        let Some(feature) = measure.strip_prefix("it.") else {
            let vocabulary = rules.of(whose).vocabulary();
            let id = vocabulary.measures.get(measure)?;
            return vocabulary.description(id).cloned();
        };
        let (pattern, subject) = match feature.split_once('.') {
            Some((family, subject)) => (format!("{family}.{{}}"), subject),
            None => (feature.to_owned(), ""),
        };
        let mut entries = rules.registry.minds[whose].features.0.iter();
        let entry = entries.find(|entry| entry.pattern == feature || entry.pattern == pattern)?;
        let mut description = entry.description.clone();
        description.sentence = description.sentence.replace("{}", subject).into();
        Some(description).filter(|description| !description.sentence.is_empty())
    }
}
