//! Commanders, and what each knows.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::Level;
use ironwill_map::Cell;
use ironwill_mind::Mind;
use ironwill_rules::{BuildingId, CommanderKindId, TeamId, Tick, UnitId};
use serde::{Deserialize, Serialize};

use super::{Command, Influence, InfluenceMap};
use crate::state::Blackboard;

/// The mind that plays a team.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commander {
    /// The team that the commander plays.
    pub team: TeamId,
    /// The commander's kind.
    pub kind: CommanderKindId,
    /// The commander's ranking and plan, in the commanders' rules.
    pub mind: Mind,
    /// The commander's blackboard.
    pub board: Blackboard,
    pub(crate) memory: CommanderMemory,
    /// The commander's commands for the next tick.
    pub(crate) outbox: Vec<Command>,
    pub(crate) step_began: Tick,
}

impl Commander {
    /// Where the commander has told its army to stand.
    pub fn post(&self) -> Option<Cell> {
        self.memory.post
    }

    /// The value of the influence map at `place`, from all that the team has seen by `now`.
    pub fn influence(&self, place: Vec2, now: Tick) -> Influence {
        self.memory.influence.at(place, now)
    }
    /// A new commander for `team`, if the level gives it one.
    fn for_team(team: TeamId, level: &Level) -> Option<Self> {
        let kind = level.commander_of(team)?;
        let mind = Mind::new(level.rules_of(team).commander(kind).repertoire.clone());
        Some(Self {
            team,
            kind,
            mind,
            board: Blackboard::default(),
            memory: CommanderMemory::default(),
            outbox: Vec::new(),
            step_began: Tick(0),
        })
    }
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Commanders(pub Vec<Commander>);

impl Commanders {
    pub fn of(level: &Level) -> Self {
        Self(
            level
                .team_names
                .iter()
                .filter_map(|(team, _)| Commander::for_team(team, level))
                .collect(),
        )
    }

    pub fn get(&self, team: TeamId) -> Option<&Commander> {
        self.0.iter().find(|commander| commander.team == team)
    }

    /// Rebinds the commanders' minds to changed rules. Each keeps its goal and its memory, and
    /// plans again.
    pub fn rebind(&mut self, before: &Level, after: &Level) {
        for Commander {
            team,
            mut mind,
            mut board,
            memory,
            ..
        } in std::mem::replace(self, Self::of(after)).0
        {
            if let Some(new) = self.0.iter_mut().find(|new| new.team == team) {
                board.rebind(
                    &mut mind,
                    &before.rules_of(team).command,
                    &after.rules_of(team).command,
                );
                mind.set_repertoire(new.mind.repertoire().clone());
                (new.mind, new.board, new.memory) = (mind, board, memory);
            }
        }
    }
}

/// What a commander remembers, whatever its rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CommanderMemory {
    /// Where the army has been told to stand.
    pub post: Option<Cell>,
    /// The unit that has been sent to scout, until it is done.
    pub scout: Option<UnitId>,
    /// The enemy fighters that the team has seen, and when.
    pub sighted: Vec<(UnitId, Tick)>,
    /// When the team last had a unit in training, or else when the commander first thought.
    pub last_trained: Option<Tick>,
    /// Whether the workers are part of the army.
    pub mobilised: bool,
    #[serde(default)]
    pub influence: InfluenceMap,
    /// The units that have been put to work which is not their kind's.
    #[serde(default)]
    pub stand_ins: Vec<UnitId>,
    #[serde(default)]
    pub sites: Vec<SiteProgress>,
}

/// How far one of a commander's sites has got, and since when it has got no further.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SiteProgress {
    pub site: BuildingId,
    pub progress: f32,
    pub since: Tick,
}
