//! Squads, and what each knows.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::{Level, UnitSetup};
use ironwill_map::Cell;
use ironwill_mind::{Id, Mind};
use ironwill_rules::{SquadId, TeamId, Tick, UnitId};
use serde::{Deserialize, Serialize};

use super::{Contact, GameConfig, Suggestion, Unit, UnitEntities};
use crate::state::Blackboard;

/// Fighters who act together.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Squad {
    /// The squad's id.
    pub id: SquadId,
    /// The squad's name.
    pub name: Arc<str>,
    /// The squad's team.
    pub team: TeamId,
    /// The living members, lowest id first.
    pub members: Vec<UnitId>,
    /// The squad's ranking and plan, in the squads' rules.
    pub mind: Mind,
    /// The squad's blackboard.
    pub board: Blackboard,
    pub(crate) memory: SquadMemory,
    /// Which member has which role in the current step.
    pub roles: Vec<Assignment>,
    /// The name of the role that each member last had, while the squad pursues one goal.
    pub(crate) last_roles: Vec<(UnitId, String)>,
    /// Whether a level named the squad. Such a squad keeps its members and takes no others.
    pub(crate) named: bool,
    /// The members that were available at the squad's last thought.
    pub(crate) available: Vec<UnitId>,
    pub(crate) step_began: Tick,
    /// The sum of the members' health when the step began.
    pub(crate) health_at_step_start: f32,
    /// Where the squad's centre was when it took up its goal.
    pub(crate) start: Option<Vec2>,
    /// Where the enemy was when the posts were chosen.
    pub(crate) enemy_at_posting: Option<Vec2>,
    pub(crate) march: Option<March>,
    pub(crate) waypoint: usize,
}

/// What a squad knows, gathered from its members.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SquadMemory {
    /// The known enemies, with the best to shoot at first.
    pub(crate) contacts: Vec<Contact>,
    /// The enemy that the squad manoeuvres against.
    pub(crate) foe: Option<Contact>,
    pub(crate) room: Option<Room>,
    pub(crate) ward: Option<UnitId>,
    /// When the room and the ward were last looked for.
    pub(crate) searched: Option<Tick>,
}

/// A member's part in its squad's current step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assignment {
    /// The member.
    pub unit: UnitId,
    /// The member's role, as an index into the step's list of roles.
    pub role: usize,
    /// What is suggested to the member.
    pub suggestion: Suggestion,
    /// The member's index among those with the same role.
    pub(crate) slot: usize,
    /// How many of the throwables that the role uses the member had when it was given the role.
    pub(crate) grenades: u8,
}

impl Assignment {
    /// The most members that get a role. Matching them is cubic.
    pub(crate) const MAX_PER_SQUAD: usize = 48;
}

/// A point that moves along a squad's path, behind which the members keep their places.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct March {
    /// Where the point has been, latest first.
    pub trail: VecDeque<Vec2>,
    pub heading: Vec2,
    pub goal: Option<Vec2>,
    /// The remaining corners of the path, last first.
    pub corners: Vec<Vec2>,
    /// How many older squads guard the same place.
    pub lane: u8,
    /// The speed of the slowest fighter nearby who has the same route, if that is less than its own.
    pub pace: Option<f32>,
}

/// A small stretch of ground whose only ways in are narrow gaps in walls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Room {
    pub cells: BTreeSet<Cell>,
    /// The way in that is nearest to the squad.
    pub door: Cell,
    /// Where to throw a grenade from the door.
    pub centre: Cell,
}

/// All squads, lowest id first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Squads {
    pub list: Vec<Squad>,
    pub formed: u32,
}

impl Squads {
    pub fn create(&mut self, name: Option<Arc<str>>, team: TeamId, level: &Level) -> &mut Squad {
        let id = SquadId::from_index(self.formed as usize);
        self.formed += 1;
        self.list.push_mut(Squad {
            id,
            named: name.is_some(),
            name: name.unwrap_or_else(|| {
                format!("{} squad {}", &level.team_names[team], self.formed).into()
            }),
            team,
            members: Vec::new(),
            mind: Mind::new(level.rules_of(team).squads.everything()),
            board: Default::default(),
            memory: Default::default(),
            last_roles: Vec::new(),
            roles: Vec::new(),
            available: Vec::new(),
            step_began: Tick(0),
            health_at_step_start: 0.0,
            start: None,
            enemy_at_posting: None,
            march: None,
            waypoint: 0,
        })
    }

    pub fn get(&self, id: SquadId) -> Option<&Squad> {
        self.list
            .binary_search_by_key(&id, |squad| squad.id)
            .ok()
            .map(|at| &self.list[at])
    }

    /// Rebinds the squads' minds to changed rules. Each keeps its goal, and plans again.
    pub fn rebind(&mut self, old: &Level, new: &Level) {
        for squad in &mut self.list {
            squad.board.rebind(
                &mut squad.mind,
                &old.rules_of(squad.team).squads,
                &new.rules_of(squad.team).squads,
            );
            squad
                .mind
                .set_repertoire(new.rules_of(squad.team).squads.everything());
            squad.memory = SquadMemory::default();
            squad.roles.clear();
        }
    }

    pub fn get_mut(&mut self, id: SquadId) -> Option<&mut Squad> {
        self.list
            .binary_search_by_key(&id, |squad| squad.id)
            .ok()
            .map(|at| &mut self.list[at])
    }
}

impl Squad {
    pub(crate) fn add_member(&mut self, unit: &mut Unit) {
        unit.squad = Some(self.id);
        self.members.insert(
            self.members.partition_point(|&member| member < unit.id),
            unit.id,
        );
    }
}

/// Puts units that have just arrived into the squads that their level names.
pub(crate) fn join_named_squads(world: &mut World, arrivals: &[(UnitId, &UnitSetup)]) {
    let level = GameConfig::level_of(world);
    world.resource_scope(|world, mut squads: Mut<Squads>| {
        let mut named: BTreeMap<String, SquadId> = squads
            .list
            .iter()
            .filter(|squad| squad.named)
            .map(|squad| (squad.name.to_lowercase(), squad.id))
            .collect();
        for (id, setup) in arrivals {
            let Some(name) = &setup.squad else { continue };
            let squad = *named
                .entry(name.to_lowercase())
                .or_insert_with(|| squads.create(Some(name.clone()), setup.team, &level).id);
            let unit = world
                .resource::<UnitEntities>()
                .entity(*id)
                .and_then(|entity| world.get_mut::<Unit>(entity));
            if let Some((squad, mut unit)) = squads.get_mut(squad).zip(unit) {
                squad.add_member(&mut unit);
            }
        }
    });
}
