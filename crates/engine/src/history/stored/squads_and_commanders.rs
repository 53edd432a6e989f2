//! The stored form of squads and commanders.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_mind::Mind;
use ironwill_rules::{SquadId, TeamId, Thing, Tick, UnitId};
use serde::{Deserialize, Serialize};

use super::convert::{Name, ReadContext, StoredForm, stored};
use super::mind::StoredMind;
use super::units::{StoredContact, StoredSuggestion};
use crate::state::{
    Assignment, Command, Commander, CommanderBoard, CommanderMemory, Commanders, GroupBeliefs,
    InfluenceMap, InfluenceSource, March, Room, Squad, SquadBoard, Squads,
};

stored!(StoredSquads for Squads { list: Vec<StoredSquad>, formed: u32, });

stored!(StoredSquad for Squad {
    id: SquadId,
    name: Arc<str>,
    team: TeamId,
    members: Vec<UnitId>,
    mind: SquadMind,
    board: StoredSquadBoard,
    roles: Vec<StoredAssignment>,
    named: bool,
    #[serde(rename = "at_hand")] available: Vec<UnitId>,
    step_began: Tick,
    #[serde(default)]
    #[serde(rename = "health_then")] health_at_step_start: f32,
    #[serde(default)]
    start: Option<Vec2>,
    #[serde(rename = "posted_against")] enemy_at_posting: Option<Vec2>,
    march: Option<StoredMarch>,
    waypoint: usize,
});

stored!(StoredAssignment for Assignment {
    unit: UnitId,
    role: usize,
    suggestion: StoredSuggestion,
    slot: usize,
    grenades: u8,
});

stored!(StoredMarch for March { trail: VecDeque<Vec2>, heading: Vec2, goal: Option<Vec2>, corners: Vec<Vec2>, });
stored!(StoredRoom for Room { cells: BTreeSet<Cell>, door: Cell, #[serde(rename = "heart")] centre: Cell, });

stored!(StoredCommander for Commander {
    team: TeamId,
    kind: Name,
    mind: CommanderMind,
    board: StoredCommanderBoard,
    outbox: Vec<Command>,
    step_began: Tick,
});

stored!(StoredCommanderMemory for CommanderMemory {
    post: Option<Cell>,
    scout: Option<UnitId>,
    sighted: Vec<(UnitId, Tick)>,
    #[serde(default)]
    #[serde(rename = "grew")] last_trained: Option<Tick>,
    #[serde(default)]
    mobilised: bool,
    #[serde(default)]
    influence: StoredInfluenceMap,
});

stored!(#[derive(Default)] StoredInfluenceMap for InfluenceMap { #[serde(rename = "traces")] sources: Vec<StoredTrace>, });
stored!(StoredTrace for InfluenceSource { thing: Thing, at: Vec2, seen: Tick, strength: f32, });

impl StoredForm<Commanders> for Vec<StoredCommander> {
    fn store(live: &Commanders) -> Self {
        StoredForm::store(&live.0)
    }

    fn restore(self, context: ReadContext) -> Option<Commanders> {
        self.restore(context).map(Commanders)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SquadMind(Option<StoredMind>);

impl StoredForm<Mind> for SquadMind {
    fn store(live: &Mind) -> Self {
        Self(StoredMind::store(live))
    }

    fn restore(self, context: ReadContext) -> Option<Mind> {
        self.0?.restore(|rules| &rules.squads, context.of_squads())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct CommanderMind(Option<StoredMind>);

impl StoredForm<Mind> for CommanderMind {
    fn store(live: &Mind) -> Self {
        Self(StoredMind::store(live))
    }

    fn restore(self, context: ReadContext) -> Option<Mind> {
        self.0?
            .restore(|rules| &rules.command, context.of_commanders())
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSquadBoard {
    /// Only format 1 has it.
    #[serde(default, skip_serializing)]
    pub now: Tick,
    pub at: Vec2,
    #[serde(alias = "readings")]
    pub values: Vec<f32>,
    pub marks: Vec<Option<Vec2>>,
    pub finished: Vec<(Name, Tick)>,
    contacts: Vec<StoredContact>,
    foe: Option<StoredContact>,
    room: Option<StoredRoom>,
    ward: Option<UnitId>,
    searched: Option<Tick>,
}

impl StoredForm<SquadBoard> for StoredSquadBoard {
    fn store(
        SquadBoard {
            group_beliefs,
            contacts,
            foe,
            room,
            ward,
            searched,
        }: &SquadBoard,
    ) -> Self {
        let GroupBeliefs {
            at,
            values,
            targets: marks,
            finished,
        } = group_beliefs.clone();
        Self {
            now: Tick(0),
            at,
            values,
            marks,
            finished: StoredForm::store(&finished),
            contacts: StoredForm::store(contacts),
            foe: StoredForm::store(foe),
            room: StoredForm::store(room),
            ward: *ward,
            searched: *searched,
        }
    }

    fn restore(self, context: ReadContext) -> Option<SquadBoard> {
        Some(SquadBoard {
            group_beliefs: group_beliefs(
                self.at,
                self.values,
                self.marks,
                self.finished,
                context.of_squads(),
            )?,
            contacts: self.contacts.restore(context)?,
            foe: self.foe.restore(context)?,
            room: self.room.restore(context)?,
            ward: self.ward,
            searched: self.searched,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCommanderBoard {
    at: Vec2,
    values: Vec<f32>,
    marks: Vec<Option<Vec2>>,
    finished: Vec<(Name, Tick)>,
    campaign: StoredCommanderMemory,
}

impl StoredForm<CommanderBoard> for StoredCommanderBoard {
    fn store(
        CommanderBoard {
            group_beliefs,
            memory: campaign,
        }: &CommanderBoard,
    ) -> Self {
        let GroupBeliefs {
            at,
            values,
            targets: marks,
            finished,
        } = group_beliefs.clone();
        Self {
            at,
            values,
            marks,
            finished: StoredForm::store(&finished),
            campaign: StoredForm::store(campaign),
        }
    }

    fn restore(self, context: ReadContext) -> Option<CommanderBoard> {
        let group_beliefs = group_beliefs(
            self.at,
            self.values,
            self.marks,
            self.finished,
            context.of_commanders(),
        )?;
        Some(CommanderBoard {
            group_beliefs,
            memory: self.campaign.restore(context)?,
        })
    }
}

fn group_beliefs(
    at: Vec2,
    values: Vec<f32>,
    marks: Vec<Option<Vec2>>,
    finished: Vec<(Name, Tick)>,
    context: ReadContext,
) -> Option<GroupBeliefs> {
    Some(GroupBeliefs {
        at,
        values: context.reordered("measures", values),
        targets: context.reordered("targets", marks),
        finished: finished.restore(context)?,
    })
}
