//! The commander's verb, and the commanders that a level can name.

use ironwill_mind::{Mistake, Repertoire};
use serde::{Deserialize, Serialize};

use super::spec::CommanderSpec;
use super::{CommandRules, SECONDS, Tables};
use crate::faults::{Faults, in_range};
use crate::time::ticks;
use crate::{BuildingKindId, KindId, ResourceId};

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
}

impl Directive<String, String, String> {
    pub(super) fn compile(&self, tables: &Tables) -> Result<Directive, Mistake> {
        Ok(match self {
            Self::Train(kind) => Directive::Train(tables.kinds.find(kind)?),
            Self::Place(kind) => Directive::Place(tables.buildings.find(kind)?),
            Self::Want(resource, amount) => Directive::Want(tables.resources.find(resource)?, *amount),
            Self::Caution(caution) => Directive::Caution(in_range(*caution, 0.0..=1.0)?),
            Self::Wait(seconds) => Directive::Wait(in_range(*seconds, SECONDS)?),
            Self::Post => Directive::Post,
            Self::Recall => Directive::Recall,
            Self::Reinforce => Directive::Reinforce,
            Self::Scout => Directive::Scout,
            Self::Nothing => Directive::Nothing,
        })
    }

    pub(super) fn needs_target(&self) -> bool {
        matches!(self, Self::Place(_) | Self::Post | Self::Recall | Self::Scout)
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
    pub fn compile(&self, rules: &CommandRules, faults: &mut Faults) -> CommanderKind {
        let goals = self.goals.iter().flatten().filter_map(|name| faults.keep("goals", rules.goals().find(name)));
        CommanderKind {
            repertoire: Repertoire { goals: goals.collect(), ..rules.everything() },
            about: self.about.clone().unwrap_or_default(),
            think_every: ticks(faults.bounded("think_every", self.think_every.unwrap_or(1.0), 0.1..=60.0)),
        }
    }
}
