//! Squads, and what each knows.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{Id, Mind};
use serde::{Deserialize, Serialize};

use super::{Contact, Overview, Roster, Setting, Suggestion, Unit};
use crate::ids::{SquadId, TeamId, UnitId};
use crate::level::{Level, UnitSetup};
use crate::map::Cell;
use crate::time::Tick;

/// Fighters who act together.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Squad {
    /// Its id.
    pub id: SquadId,
    /// Its name.
    pub name: Arc<str>,
    /// Its team.
    pub team: TeamId,
    /// Its living members, lowest id first.
    pub members: Vec<UnitId>,
    /// Its ranking and plan, in the squads' rules.
    pub mind: Mind,
    /// What it knows.
    pub board: SquadBoard,
    /// Who plays which part in its current step.
    pub roles: Vec<Assignment>,
    /// Whether a level named it. Such a squad keeps its members and takes no others.
    pub(crate) named: bool,
    /// The members that it could call on at its last thought.
    pub(crate) at_hand: Vec<UnitId>,
    pub(crate) step_began: Tick,
    /// The sum of its members' health at that time.
    pub(crate) health_then: f32,
    /// Where its middle was when it took up its goal.
    pub(crate) start: Option<Vec2>,
    /// Where the enemy was when the posts were chosen.
    pub(crate) posted_against: Option<Vec2>,
    pub(crate) march: Option<March>,
    pub(crate) waypoint: usize,
}

/// What a squad knows, gathered from its members.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SquadBoard {
    pub(crate) overview: Overview,
    /// The best to shoot at first.
    pub(crate) contacts: Vec<Contact>,
    /// The enemy that its manoeuvres are about.
    pub(crate) foe: Option<Contact>,
    pub(crate) room: Option<Room>,
    pub(crate) ward: Option<UnitId>,
    /// When the targets that take a search were last looked for.
    pub(crate) searched: Option<Tick>,
}

/// A member's part in its squad's current step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assignment {
    /// The member.
    pub unit: UnitId,
    /// Its role, as a position in the step's list of roles.
    pub role: usize,
    /// What is suggested to it.
    pub suggestion: Suggestion,
    /// Its position among those of its role.
    pub(crate) slot: usize,
    /// How many of what its role throws it had when it was given the role.
    pub(crate) grenades: u8,
}

impl Assignment {
    /// The most members that get a role. Matching them is cubic.
    pub(crate) const MOST: usize = 48;
}

/// A point that moves along a squad's path, behind which the members keep their places.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct March {
    /// Where the point has been, latest first.
    pub trail: VecDeque<Vec2>,
    pub heading: Vec2,
    pub goal: Option<Vec2>,
    /// Last first.
    pub corners: Vec<Vec2>,
}

/// A small stretch of ground whose only ways in are narrow gaps in walls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Room {
    pub cells: BTreeSet<Cell>,
    /// The way in that is nearest to the squad.
    pub door: Cell,
    /// Where to throw a grenade from the door.
    pub heart: Cell,
}

/// Lowest id first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Squads {
    pub list: Vec<Squad>,
    pub formed: u32,
}

impl Squads {
    pub fn found(&mut self, name: Option<Arc<str>>, team: TeamId, level: &Level) -> &mut Squad {
        let id = SquadId::from_index(self.formed as usize);
        self.formed += 1;
        self.list.push_mut(Squad {
            id,
            named: name.is_some(),
            name: name.unwrap_or_else(|| format!("{} squad {}", &level.team_names[team], self.formed).into()),
            team,
            members: Vec::new(),
            mind: Mind::new(level.rules_of(team).squads.everything()),
            board: Default::default(),
            roles: Vec::new(),
            at_hand: Vec::new(),
            step_began: Tick(0),
            health_then: 0.0,
            start: None,
            posted_against: None,
            march: None,
            waypoint: 0,
        })
    }

    pub fn get(&self, id: SquadId) -> Option<&Squad> {
        self.list.binary_search_by_key(&id, |squad| squad.id).ok().map(|at| &self.list[at])
    }

    /// Carries their minds over to rules that have changed. Each keeps its goal, and plans again.
    pub fn relearn(&mut self, old: &Level, new: &Level) {
        for squad in &mut self.list {
            squad.mind.rebind(&old.rules_of(squad.team).squads, &new.rules_of(squad.team).squads);
            squad.mind.replan();
            squad.board = SquadBoard::default();
            squad.roles.clear();
        }
    }

    pub fn get_mut(&mut self, id: SquadId) -> Option<&mut Squad> {
        self.list.binary_search_by_key(&id, |squad| squad.id).ok().map(|at| &mut self.list[at])
    }
}

impl Squad {
    pub(crate) fn admit(&mut self, unit: &mut Unit) {
        unit.squad = Some(self.id);
        self.members.insert(self.members.partition_point(|&member| member < unit.id), unit.id);
    }
}

/// Puts units that have just arrived into the squads that their level names.
pub(crate) fn enlist(world: &mut World, arrivals: &[(UnitId, &UnitSetup)]) {
    let level = Setting::level_of(world);
    world.resource_scope(|world, mut squads: Mut<Squads>| {
        let mut named: BTreeMap<String, SquadId> =
            squads.list.iter().filter(|squad| squad.named).map(|squad| (squad.name.to_lowercase(), squad.id)).collect();
        for (id, setup) in arrivals {
            let Some(name) = &setup.squad else { continue };
            let squad = *named
                .entry(name.to_lowercase())
                .or_insert_with(|| squads.found(Some(name.clone()), setup.team, &level).id);
            let unit = world.resource::<Roster>().entity(*id).and_then(|entity| world.get_mut::<Unit>(entity));
            if let Some((squad, mut unit)) = squads.get_mut(squad).zip(unit) {
                squad.admit(&mut unit);
            }
        }
    });
}
