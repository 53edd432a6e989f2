//! A commander's verb as programs read it, and the commanders that a level can name.

use ironwill_mind::{IdSet, Repertoire};
use serde::{Deserialize, Serialize};

use super::spec::CommanderSpec;
use super::{CommandRules, Tables};
use crate::ids::{BuildingKindId, KindId, ResourceId};
use crate::text::{Call, Checker};
use crate::time::ticks;

/// What a commander does to carry out an action. `docs/commanders.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual describes them once")]
pub enum Directive<K = KindId, B = BuildingKindId, R = ResourceId> {
    Train(K),
    Place(B),
    Want(R, u32),
    Caution(f32),
    Post,
    Recall,
    Reinforce,
    Scout,
    Wait(f32),
    #[default]
    Nothing,
    /// Any other, as the rules write it.
    Other(String),
}

impl Directive {
    pub(super) fn described(call: &Call, names: &Tables) -> Self {
        let known = match call.parse::<Directive<String, String, String>>() {
            Some(Directive::Train(kind)) => names.kinds.get(&kind).map(Self::Train),
            Some(Directive::Place(kind)) => names.buildings.get(&kind).map(Self::Place),
            Some(Directive::Want(resource, amount)) => names.resources.get(&resource).map(|id| Self::Want(id, amount)),
            _ => call.parse(),
        };
        known.unwrap_or_else(|| Self::Other(call.text().to_owned()))
    }
}

/// A commander that a level can put in charge of a team, such as `hard`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommanderKind {
    /// A few words for the player.
    pub about: String,
    pub(crate) think_every: u32,
    pub(crate) repertoire: Repertoire,
}

impl CommanderSpec {
    pub fn compile(&self, rules: &CommandRules, checker: &mut Checker) -> CommanderKind {
        let mut goals = IdSet::default();
        self.goal_edits().apply(&mut goals, rules.goals(), |goal| rules.goal(goal).part_of, checker);
        CommanderKind {
            repertoire: Repertoire { goals, ..rules.everything() },
            about: self.about.clone().unwrap_or_default(),
            think_every: ticks(checker.bounded("think_every", self.think_every.unwrap_or(1.0), 0.1..=60.0)),
        }
    }
}
