//! Squad: a squad is a mind too. It senses through its members, plans, and suggests goals to them.

mod fire;
mod formation;
mod lead;
mod measures;
mod membership;
mod posts;
mod prospect;
mod roles;
mod rooms;
mod survey;
mod targets;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_mind::GoalId;

use crate::map::Cell;
use crate::rules::{Kind, Role};
use crate::state::{Arms, Blackboard, Body, Contact, SharedState, SquadBoard, Unit};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((measures::plugin, targets::plugin, membership::plugin, lead::plugin));
}

/// Ticks between two thoughts of a squad.
const THINKS_EVERY: u32 = 6;
/// Cells from the squad's foe within which other enemies count as being with it.
const WITH_FOE: f32 = 10.0;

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

impl Member<'_> {
    /// How many it has left of what `role` throws.
    fn to_throw(&self, role: &Role<GoalId>) -> u8 {
        if role.smoker { self.arms.smokes } else { self.arms.grenades }
    }

    #[inline]
    fn can_hit(&self, contact: &Contact, world: &SharedState) -> bool {
        contact.place.distance(self.body.at) <= self.range
            && world.map().has_line_of_sight(self.body.at, contact.place.centre)
    }
}

/// Cells that the weapons of all of `members` carry.
fn shortest_range(members: &[Member]) -> f32 {
    members.iter().map(|member| member.range).fold(f32::MAX, f32::min)
}

impl SquadBoard {
    /// Its foe if that is armed, and the armed who are with that one.
    fn armed_enemies(&self) -> impl Iterator<Item = &Contact> + Clone {
        let is_with_foe =
            |contact: &Contact| self.foe.is_some_and(|foe| foe.place.distance(contact.place.centre) < WITH_FOE);
        self.contacts.iter().filter(move |contact| contact.is_armed() && is_with_foe(contact))
    }
}

/// The route that all of `members` have, or none.
fn shared_route<'a>(members: &[Member<'a>]) -> &'a [Cell] {
    let route = &members[0].unit.route;
    if members.iter().all(|member| member.unit.route == *route) { route } else { &[] }
}

/// Where the one of `members` stands who is nearest to `middle`.
fn foot_of(members: &[Member], middle: Vec2) -> Vec2 {
    let places = members.iter().map(|member| member.body.at);
    places.min_by_key(|at| FloatOrd(at.distance(middle))).unwrap_or(middle)
}
