//! The squad stage. A squad is a mind too: it senses through its members, plans, and suggests goals
//! to them.

mod availability;
mod fire;
mod formation;
mod measures;
mod membership;
mod post_measures;
mod posts;
mod roles;
mod rooms;
mod senses;
mod targets;
mod think;

use bevy_app::App;
use ironwill_map::Cell;
use ironwill_mind::GoalId;
use ironwill_rules::Role;

pub(crate) use self::posts::explain_posts;
pub(super) use self::senses::group_of;
use crate::state::{Contact, Member, SquadMemory};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        measures::plugin,
        post_measures::plugin,
        targets::plugin,
        membership::plugin,
        think::plugin,
    ));
}

/// Ticks between two thoughts of a squad.
const THINK_PERIOD: u32 = 6;
/// Cells from the squad's main enemy within which other enemies count as part of its group.
const ENEMY_GROUP_RADIUS: f32 = 10.0;

impl Member<'_> {
    /// Whether the member has the goal of `role`, and something to throw if the role throws.
    fn can_play(&self, role: &Role<GoalId>) -> bool {
        self.board.goals().contains(role.goal)
            && (!(role.grenadier || role.smoker) || self.grenades_for(role) > 0)
    }

    /// How many grenades the member has left of the type that `role` throws.
    fn grenades_for(&self, role: &Role<GoalId>) -> u8 {
        if role.smoker {
            self.arms.smokes
        } else {
            self.arms.grenades
        }
    }
}

/// The shortest weapon range among `members`, in cells.
fn shortest_range(members: &[Member]) -> f32 {
    members
        .iter()
        .map(|member| member.range)
        .fold(f32::MAX, f32::min)
}

impl SquadMemory {
    /// The armed contacts near the squad's main enemy, including that enemy if it is armed.
    fn armed_enemies(&self) -> impl Iterator<Item = &Contact> + Clone {
        let is_in_group = |contact: &Contact| {
            self.foe.is_some_and(|main_enemy| {
                main_enemy.place.distance(contact.place.centre) < ENEMY_GROUP_RADIUS
            })
        };
        self.contacts
            .iter()
            .filter(move |contact| contact.is_armed() && is_in_group(contact))
    }
}

/// The route that all of `members` share, or an empty one. An order takes the place of a route.
fn shared_route<'a>(members: &[Member<'a>]) -> &'a [Cell] {
    let route = &members[0].unit.route;
    if members
        .iter()
        .all(|member| member.unit.route == *route && member.board.order().is_none())
    {
        route
    } else {
        &[]
    }
}
