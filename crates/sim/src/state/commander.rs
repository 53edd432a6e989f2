//! Commanders, and what each knows.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Mind;
use serde::{Deserialize, Serialize};

use super::{Command, Influence, InfluenceMap, Overview};
use crate::ids::{CommanderKindId, TeamId, UnitId};
use crate::level::Level;
use crate::map::Cell;
use crate::time::Tick;

/// The mind that plays a team.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commander {
    /// Its team.
    pub team: TeamId,
    /// Its kind.
    pub kind: CommanderKindId,
    /// Its ranking and plan, in the commanders' rules.
    pub mind: Mind,
    /// What it knows.
    pub board: CommanderBoard,
    /// Its commands for the next tick.
    pub(crate) outbox: Vec<Command>,
    pub(crate) step_began: Tick,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Commanders(pub Vec<Commander>);

impl Commanders {
    pub fn of(level: &Level) -> Self {
        let appoint = |(team, _)| {
            let kind = level.commander_of(team)?;
            let mind = Mind::new(level.rules_of(team).commander(kind).repertoire.clone());
            let board = CommanderBoard::default();
            Some(Commander { team, kind, mind, board, outbox: Vec::new(), step_began: Tick(0) })
        };
        Self(level.team_names.iter().filter_map(appoint).collect())
    }

    /// Carries their minds over to rules that have changed. Each keeps its goal and its campaign, and plans again.
    pub fn relearn(&mut self, before: &Level, after: &Level) {
        for Commander { team, mut mind, board, .. } in std::mem::replace(self, Self::of(after)).0 {
            if let Some(new) = self.0.iter_mut().find(|new| new.team == team) {
                mind.rebind(&before.rules_of(team).command, &after.rules_of(team).command);
                mind.set_repertoire(new.mind.repertoire().clone());
                mind.replan();
                new.mind = mind;
                new.board.campaign = board.campaign;
            }
        }
    }
}

/// What a commander knows, gathered from its team.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CommanderBoard {
    pub(crate) overview: Overview,
    pub(crate) campaign: Campaign,
}

impl CommanderBoard {
    /// Where it has told its army to stand.
    pub fn post(&self) -> Option<Cell> {
        self.campaign.post
    }

    /// What its influence map has at `place`, from all that its team has seen by `now`.
    pub fn influence(&self, place: Vec2, now: Tick) -> Influence {
        self.campaign.influence.at(place, now)
    }
}

/// What a commander remembers, whatever its rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Campaign {
    /// Where it has told its army to stand.
    pub post: Option<Cell>,
    /// The unit that it has sent to look about, until that is done.
    pub scout: Option<UnitId>,
    /// The enemy fighters that its team has seen, and when.
    pub sighted: Vec<(UnitId, Tick)>,
    /// When it last had a unit in training, or else first thought.
    pub grew: Option<Tick>,
    /// Whether its workers are part of its army.
    pub mobilised: bool,
    #[serde(default)]
    pub influence: InfluenceMap,
}
