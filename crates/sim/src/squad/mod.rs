//! Squad: a squad is a mind too. It senses through its members, plans, and suggests goals to them.

mod board;
mod formation;
mod lead;
mod marks;
mod membership;
mod posts;
mod roles;
mod rooms;
mod survey;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{Id, Mind};
use serde::{Deserialize, Serialize};

pub use self::board::SquadBoard;
pub(crate) use self::board::vocabulary;
use self::formation::March;
pub(crate) use self::lead::lead_squads;
pub(crate) use self::membership::{enlist, regroup};
pub(crate) use self::posts::flank_of;
pub use self::roles::Assignment;
use crate::history::Audit;
use crate::{Arms, Blackboard, Body, Kind, SquadId, TeamId, Tick, Unit, UnitId};

/// Ticks between two thoughts of a squad.
const THINKS_EVERY: u32 = 6;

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
    at_hand: Vec<UnitId>,
    step_began: Tick,
    /// Where the enemy was when the posts were chosen.
    posted_against: Option<Vec2>,
    march: Option<March>,
    waypoint: usize,
}

/// Lowest id first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Squads {
    pub list: Vec<Squad>,
    formed: u32,
}

impl Squads {
    /// Whether a game could have made them.
    pub fn is_sound(&self, audit: &Audit) -> bool {
        let is_sound = |squad: &Squad| {
            let Squad { board, mind, .. } = squad;
            let rules = &audit.level.rules.squads;
            let mut room = board.room.iter().flat_map(|room| room.cells.iter().chain([&room.door, &room.heart]));
            let most_roles =
                mind.step().filter(|_| mind.fits(rules)).map_or(usize::MAX, |step| rules.action(step).verb.roles.len());
            squad.id.index() < self.formed as usize
                && audit.level.team_names.name(squad.team).is_some()
                && mind.fits(rules)
                && squad.members.iter().all(|&id| audit.thing(crate::Thing::Unit(id)))
                && squad.roles.iter().all(|role| role.role < most_roles && role.is_sound(audit))
                && squad.march.as_ref().is_none_or(|march| march.is_sound(audit))
                && board.contacts.iter().chain(&board.foe).all(|contact| audit.contact(contact))
                && board.marks.iter().flatten().all(|&mark| audit.point(mark))
                && room.all(|&cell| audit.cell(cell))
                && squad.waypoint < u32::MAX as usize
        };
        self.formed < u32::MAX / 2 && self.list.is_sorted_by(|a, b| a.id < b.id) && self.list.iter().all(is_sound)
    }
}

/// A member that its squad can call on.
struct Member<'a> {
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    arms: &'a Arms,
    board: &'a Blackboard,
    /// Cells that its weapon carries.
    range: f32,
}

/// The median of each axis, which a straggler cannot drag away.
pub(crate) fn middle_of(positions: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    let median = |axis: usize| {
        let mut values: smallvec::SmallVec<[f32; 16]> = positions.clone().map(|position| position[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    Vec2::new(median(0), median(1))
}
