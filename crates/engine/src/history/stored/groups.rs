//! The stored form of squads, commanders and the minds of buildings.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_mind::Mind;
use ironwill_rules::{BuildingId, MindKind, SquadId, TeamId, Thing, Tick, UnitId};
use serde::{Deserialize, Serialize};

use super::convert::{Name, ReadContext, StoredForm, stored};
use super::mind::StoredMind;
use super::units::{StoredContact, StoredSuggestion};
use crate::history::stored::blackboard::StoredBlackboard;
use crate::history::stored::format_2::GroupBeliefs;
use crate::state::{
    Assignment, Blackboard, BuildingMind, BuildingMinds, Command, Commander, CommanderMemory,
    Commanders, InfluenceMap, InfluenceSource, March, Room, SiteProgress, Squad, SquadMemory,
    Squads,
};

const SQUAD: usize = MindKind::Squad as usize;
const COMMANDER: usize = MindKind::Commander as usize;
const BUILDING: usize = MindKind::Building as usize;

stored!(StoredSquads for Squads { list: Vec<StoredSquad>, formed: u32, });

stored!(StoredSquad for Squad {
    id: SquadId,
    name: Arc<str>,
    team: TeamId,
    members: Vec<UnitId>,
    mind: GroupMind<SQUAD>,
    #[serde(default, rename = "blackboard")]
    board: GroupBoard<SQUAD>,
    #[serde(rename = "board")]
    memory: GroupMemory<StoredSquadMemory>,
    #[serde(default)]
    last_roles: Vec<(UnitId, String)>,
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

stored!(StoredMarch for March { trail: VecDeque<Vec2>, heading: Vec2, goal: Option<Vec2>, corners: Vec<Vec2>,
    #[serde(default)]
    lane: u8,
    #[serde(default)]
    pace: Option<f32>, });
stored!(StoredRoom for Room { cells: BTreeSet<Cell>, door: Cell, #[serde(rename = "heart")] centre: Cell, });

stored!(StoredCommander for Commander {
    team: TeamId,
    kind: Name,
    mind: GroupMind<COMMANDER>,
    #[serde(default, rename = "blackboard")]
    board: GroupBoard<COMMANDER>,
    #[serde(rename = "board")]
    memory: GroupMemory<Campaign>,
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
    #[serde(default)]
    stand_ins: Vec<UnitId>,
    #[serde(default)]
    sites: Vec<StoredSiteProgress>,
});

stored!(#[derive(Default)] StoredInfluenceMap for InfluenceMap { #[serde(rename = "traces")] sources: Vec<StoredTrace>, });
stored!(StoredSiteProgress for SiteProgress { site: BuildingId, progress: f32, since: Tick, });

stored!(StoredTrace for InfluenceSource { thing: Thing, at: Vec2, seen: Tick, strength: f32, });

impl StoredForm<Commanders> for Vec<StoredCommander> {
    fn store(live: &Commanders) -> Self {
        StoredForm::store(&live.0)
    }

    fn restore(self, context: ReadContext) -> Option<Commanders> {
        self.restore(context).map(Commanders)
    }
}

stored!(StoredSquadMemory for SquadMemory {
    contacts: Vec<StoredContact>,
    foe: Option<StoredContact>,
    room: Option<StoredRoom>,
    ward: Option<UnitId>,
    searched: Option<Tick>,
});

stored!(#[derive(Default)] StoredBuildingMinds for BuildingMinds {
    by_id: Vec<(BuildingId, StoredBuildingMind)>,
});

stored!(StoredBuildingMind for BuildingMind {
    mind: GroupMind<BUILDING>,
    board: GroupBoard<BUILDING>,
    outbox: Vec<Command>,
    step_began: Tick,
});

/// A mind whose names are those of this [`MindKind`].
#[derive(Serialize, Deserialize)]
pub(super) struct GroupMind<const KIND: usize>(Option<StoredMind>);

impl<const KIND: usize> StoredForm<Mind> for GroupMind<KIND> {
    fn store(live: &Mind) -> Self {
        Self(StoredMind::store(live))
    }

    fn restore(self, context: ReadContext) -> Option<Mind> {
        self.0?.restore(MindKind::ALL[KIND], context)
    }
}

/// A blackboard whose names are those of this [`MindKind`].
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct GroupBoard<const KIND: usize> {
    board: Option<StoredBlackboard>,
    /// What an earlier format has in its place.
    #[serde(skip)]
    pub beliefs: GroupBeliefs,
}

impl<const KIND: usize> StoredForm<Blackboard> for GroupBoard<KIND> {
    fn store(live: &Blackboard) -> Self {
        Self {
            board: Some(StoredForm::store(live)),
            ..Self::default()
        }
    }

    fn restore(self, context: ReadContext) -> Option<Blackboard> {
        let context = context.of(MindKind::ALL[KIND]);
        self.board.map_or_else(
            || self.beliefs.into_blackboard(context),
            |board| board.restore(context),
        )
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct GroupMemory<M> {
    #[serde(flatten)]
    memory: M,
    /// Only the earlier formats have these.
    #[serde(flatten, skip_serializing)]
    pub beliefs: GroupBeliefs,
}

impl<L, M: StoredForm<L>> StoredForm<L> for GroupMemory<M> {
    fn store(live: &L) -> Self {
        Self {
            memory: M::store(live),
            beliefs: GroupBeliefs::default(),
        }
    }

    fn restore(self, context: ReadContext) -> Option<L> {
        self.memory.restore(context)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Campaign {
    campaign: StoredCommanderMemory,
}

impl StoredForm<CommanderMemory> for Campaign {
    fn store(live: &CommanderMemory) -> Self {
        Self {
            campaign: StoredForm::store(live),
        }
    }

    fn restore(self, context: ReadContext) -> Option<CommanderMemory> {
        self.campaign.restore(context)
    }
}
