//! Decides which known enemies a fighter would pursue: those within its leash that it can reach by
//! a short, safe path.

use bevy_math::Vec2;
use ironwill_map::Footprint;
use ironwill_rules::Tag;
use smallvec::SmallVec;

use super::Senses;
use crate::state::{
    Blackboard, Contact, DangerZone, Dangers, Detour, FIELD_OF_FIRE_MARGIN, closing_range,
};

/// The leash of a unit that has a route or buildings to guard, unless its kind has one of its own.
const GUARD_LEASH: f32 = 17.0;
/// Cells by which a chase in progress may exceed the leash, so that it does not start and stop at
/// the edge.
const LEASH_SLACK: f32 = 2.0;
/// Further cells by which a unit may exceed the leash for an armed enemy who is almost in range.
const RETALIATION_SLACK: f32 = 4.0;
/// Cells from a building or a worker within which an enemy is an intruder.
const HOME_RADIUS: f32 = 14.0;
/// Cells beyond which the length of the path to a reachable enemy is not worth a search.
const MAX_MEASURED_DISTANCE: f32 = 25.0;
/// Cells within which two enemies share a path, if nothing stands between them.
const SHARED_PATH_RADIUS: f32 = 4.0;
/// Cells from its post beyond which a unit is still on its way there.
const EN_ROUTE_DISTANCE: f32 = 12.0;
/// Cells within which allies count as support against towers.
const SUPPORT_RADIUS: f32 = 12.0;
/// How many times the strength of the towers a group needs to attack them.
const ODDS_AGAINST_TOWERS: f32 = 2.0;

/// Gives each contact its detour, and marks those that are out of bounds. With `remeasure`, known
/// detours are measured again.
pub(super) fn update_detours(senses: &Senses, board: &mut Blackboard, remeasure: bool) {
    if board.contacts().is_empty() || !senses.rules.any_tagged(board.goals(), Tag::Fights) {
        return;
    }
    let at = senses.body.at;
    let range = senses.range();
    let leash = senses.leash();
    let is_busy = board
        .memory
        .armed()
        .any(|enemy| enemy.visible && enemy.place.distance(at) <= range);
    let knows_of_towers = board
        .memory
        .armed()
        .any(|enemy| enemy.thing.unit().is_none());
    let avoided = if is_busy {
        Dangers::new()
    } else {
        senses.avoided_zones(board)
    };
    let mut measured = SmallVec::<[usize; 8]>::new();
    for index in 0..board.contacts().len() {
        let enemy = board.contacts()[index];
        let distance = enemy.place.distance(at);
        let slack = if enemy.detour != Detour::UNMEASURED && !enemy.off_limits {
            LEASH_SLACK
        } else {
            0.0
        };
        let is_almost_in_range = enemy.is_armed() && distance < range + LEASH_SLACK;
        let is_near = senses.is_within_leash(
            board,
            enemy.place,
            slack
                + if is_almost_in_range {
                    RETALIATION_SLACK
                } else {
                    0.0
                },
        );
        let matters =
            || is_near || senses.world.field_of_fire(&enemy).clearance(at) < FIELD_OF_FIRE_MARGIN;
        let detour = if enemy.visible && distance <= range {
            Detour::of(Some(0.0))
        } else if enemy.detour != Detour::UNMEASURED && !remeasure || !matters() {
            enemy.detour
        } else if (is_busy || distance > MAX_MEASURED_DISTANCE) && senses.can_reach(enemy.place) {
            Detour::of(enemy.detour.cells().or(Some(0.0)))
        } else if let Some(shared) =
            senses.neighbours_detour(board, &enemy, remeasure.then_some(&measured[..]))
        {
            shared
        } else {
            measured.push(index);
            let approach =
                senses
                    .ground
                    .approach(senses.world.map(), at, enemy.place, closing_range(range));
            Detour::of(approach.map(|approach| approach.distance - (distance - range).max(0.0)))
        };
        let spot = || enemy.place.nearest(at).move_towards(at, range);
        let beyond = !is_near
            || detour.cells().is_none_or(|cells| cells > leash + slack)
            || avoided
                .iter()
                .any(|zone| zone.clearance(enemy.place.centre) < -DangerZone::MARGIN)
            || knows_of_towers && senses.is_deterred(board, &enemy, spot());
        board.memory.set_reachability(index, detour, beyond);
    }
}

impl Senses<'_> {
    /// The danger zones that the unit is going round on its way somewhere. It picks no fight there.
    fn avoided_zones(&self, board: &Blackboard) -> Dangers {
        const NEAR_RADIUS: f32 = 30.0;
        let waypoint = || Some(board.orders.waypoint_on(&self.unit.route)?.centre());
        let destination = match board.order() {
            Some(order) => Some(order.place.centre).filter(|_| !order.forced),
            None => waypoint(),
        };
        destination.map_or_else(Dangers::new, |to| {
            self.world
                .danger_zones_beside(self.unit.team, self.body.at, to, NEAR_RADIUS)
        })
    }

    /// The detour to another enemy who stands near `enemy`, which saves a path search. If
    /// `measured` is given, only the contacts at those indices count.
    fn neighbours_detour(
        &self,
        board: &Blackboard,
        enemy: &Contact,
        measured: Option<&[usize]>,
    ) -> Option<Detour> {
        let is_fresh = |index: &usize| measured.is_none_or(|measured| measured.contains(index));
        let mut others = board.contacts().iter().enumerate();
        let (_, other) =
            others.find(|(index, other)| is_fresh(index) && self.shares_path(enemy, other))?;
        self.can_reach(enemy.place).then_some(other.detour)
    }

    /// Whether the path that was measured to `other` also leads to `enemy`.
    fn shares_path(&self, enemy: &Contact, other: &Contact) -> bool {
        other.detour != Detour::UNMEASURED
            && other.detour.cells().is_some()
            // An enemy may be in range from a river bank from which its neighbour is not.
            && other.place.distance(self.body.at) > self.range()
            && other.place.distance(enemy.place.centre) < SHARED_PATH_RADIUS
            && self.ground.can_walk(other.place.centre, enemy.place.centre, 0.1)
    }

    /// How far the unit pursues an enemy or a noise, which is also the longest detour that it
    /// takes.
    pub(super) fn leash(&self) -> f32 {
        let has_something_to_guard = || {
            !self.unit.route.is_empty() || self.world.spatial_index.has_buildings(self.unit.team)
        };
        self.kind.leash.unwrap_or_else(|| {
            if has_something_to_guard() {
                GUARD_LEASH
            } else {
                f32::MAX
            }
        })
    }

    /// A unit with no post of its own guards all that its team has.
    pub(super) fn is_within_leash(&self, board: &Blackboard, place: Footprint, slack: f32) -> bool {
        let guards_all = self.kind.leash.is_none() && self.unit.route.is_empty();
        place.distance(board.memory.anchor) <= self.leash() + slack
            || guards_all && place.half == 0.0 && self.is_home_ground(place.centre)
    }

    fn is_home_ground(&self, place: Vec2) -> bool {
        let world = self.world;
        let mut buildings = world
            .static_index
            .buildings_near(place, HOME_RADIUS)
            .map(|id| &world.buildings[id]);
        buildings.any(|own| {
            own.team == self.unit.team
                && own.stands()
                && own.footprint.distance(place) < HOME_RADIUS
        }) || world
            .spatial_index
            .friends(self.unit.team, place, HOME_RADIUS)
            .any(|(_, friend)| friend.worker)
    }

    /// Whether the unit should keep away from `spot`, from which it would fight `enemy`: towers
    /// that are too strong for it cover that spot, and neither an order nor its post sends it
    /// there.
    fn is_deterred(&self, board: &Blackboard, enemy: &Contact, spot: Vec2) -> bool {
        let world = self.world;
        let towers = board
            .memory
            .armed()
            .filter(|tower| tower.thing.unit().is_none());
        let covers = |tower: &&Contact| {
            tower.place.centre.distance(spot) <= world.reach_of(tower.thing) + 1.0
                // A unit that can fire on a tower is also in its line of sight.
                && (tower.thing == enemy.thing || world.map().has_line_of_sight(tower.place.centre, spot))
        };
        let guards: Vec<&Contact> = towers.filter(covers).collect();
        if guards.is_empty() || board.order().is_some() {
            return false;
        }
        let is_sent_there = match *self.unit.route {
            [post] => {
                let post = post.centre();
                post.distance(board.memory.anchor) > EN_ROUTE_DISTANCE
                    || guards.iter().any(|tower| {
                        world.field_of_fire(tower).clearance(post) < FIELD_OF_FIRE_MARGIN
                    })
            }
            _ => false,
        };
        let theirs: f32 = guards.iter().map(|tower| tower.strength()).sum();
        let friends = world
            .spatial_index
            .allies(self.unit.team, self.body.at, SUPPORT_RADIUS);
        // Friends who stand well behind would not come.
        let furthest = enemy.place.distance(self.body.at) + RETALIATION_SLACK;
        let ours: f32 = friends
            .filter(|(_, friend)| enemy.place.distance(friend.at) < furthest)
            .map(|(_, friend)| friend.strength())
            .sum();
        // Units that are already attacking go on for as long as they match the towers' strength.
        let has_begun = enemy.detour != Detour::UNMEASURED
            && !enemy.off_limits
            && spot.distance(self.body.at) < 1.0;
        !is_sent_there && ours < theirs * if has_begun { 1.0 } else { ODDS_AGAINST_TOWERS }
    }
}
