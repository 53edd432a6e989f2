//! Which of the enemies that a fighter knows of it would go for: those that it can get at by a short and sane way.

use bevy_math::Vec2;
use smallvec::SmallVec;

use super::Senses;
use crate::map::Footprint;
use crate::rules::Tag;
use crate::state::closing_range;
use crate::state::{Blackboard, Contact, Detour, HEEDED_WITHIN};

/// The leash of a unit that has a route or buildings to guard, unless its kind has one of its own.
const GUARDS_LEASH: f32 = 17.0;
/// Cells by which a chase that has begun may overstep the leash, so that it is not on and off at the edge.
const SLACK: f32 = 2.0;
/// Cells by which it oversteps the leash for an armed enemy who is all but in range.
const TO_HIT_BACK: f32 = 4.0;
/// Cells from a building or a worker within which an enemy is an intruder.
const HOME_GROUND: f32 = 14.0;
/// Cells beyond which an enemy that can be walked to is worth no search for how long the walk is.
const MEASURED_WITHIN: f32 = 25.0;
/// Cells within which two enemies are got at by the same way, if nothing stands between them.
const SAME_WAY: f32 = 4.0;
/// Cells from its post beyond which a unit is still on its way there.
const ON_THE_WAY: f32 = 8.0;
/// Cells within which friends would join in, and how many times the strength of towers they need to take them on.
const COMPANY: f32 = 12.0;
const ODDS_AGAINST_TOWERS: f32 = 2.0;

pub(super) fn judge_ways(senses: &Senses, board: &mut Blackboard, afresh: bool) {
    if board.contacts().is_empty() || !senses.rules.any_tagged(board.goals(), Tag::Fights) {
        return;
    }
    let at = senses.body.at;
    let range = senses.range();
    let leash = senses.leash();
    let is_busy = board.memory.armed().any(|enemy| enemy.visible && enemy.place.distance(at) <= range);
    let knows_of_towers = board.memory.armed().any(|enemy| enemy.thing.unit().is_none());
    let mut measured = SmallVec::<[usize; 8]>::new();
    for position in 0..board.contacts().len() {
        let enemy = board.contacts()[position];
        let distance = enemy.place.distance(at);
        let slack = if enemy.detour != Detour::UNMEASURED && !enemy.beyond { SLACK } else { 0.0 };
        let is_upon_it = enemy.is_armed() && distance < range + SLACK;
        let is_near = senses.is_within_leash(board, enemy.place, slack + if is_upon_it { TO_HIT_BACK } else { 0.0 });
        let matters = || is_near || senses.world.field_of_fire(&enemy).clearance(at) < HEEDED_WITHIN;
        let detour = if enemy.visible && distance <= range {
            Detour::of(Some(0.0))
        } else if enemy.detour != Detour::UNMEASURED && !afresh || !matters() {
            enemy.detour
        } else if (is_busy || distance > MEASURED_WITHIN) && senses.can_reach(enemy.place) {
            Detour::of(enemy.detour.cells().or(Some(0.0)))
        } else if let Some(shared) = senses.way_to_a_neighbour(board, &enemy, afresh.then_some(&measured[..])) {
            shared
        } else {
            measured.push(position);
            let approach = senses.ground.approach(senses.world.map(), at, enemy.place, closing_range(range));
            Detour::of(approach.map(|approach| approach.walk - (distance - range).max(0.0)))
        };
        let spot = || enemy.place.nearest(at).move_towards(at, range);
        let beyond = !is_near
            || detour.cells().is_none_or(|cells| cells > leash + slack)
            || knows_of_towers && senses.is_deterred(board, &enemy, spot());
        board.memory.judge_way(position, detour, beyond);
    }
}

impl Senses<'_> {
    /// The detour to another enemy who stands by `enemy`, which spares a search. It may be asked to be one that has
    /// just been `measured`.
    fn way_to_a_neighbour(&self, board: &Blackboard, enemy: &Contact, measured: Option<&[usize]>) -> Option<Detour> {
        let is_good = |(position, other): &(usize, &Contact)| {
            measured.is_none_or(|measured| measured.contains(position))
                && other.detour != Detour::UNMEASURED
                && other.detour.cells().is_some()
                // One that is in range may be so from a bank, from which the next is not.
                && other.place.distance(self.body.at) > self.range()
                && other.place.distance(enemy.place.centre) < SAME_WAY
                && self.ground.can_walk(other.place.centre, enemy.place.centre, 0.1)
        };
        let (_, other) = board.contacts().iter().enumerate().find(is_good)?;
        self.can_reach(enemy.place).then_some(other.detour)
    }

    /// How far it goes after an enemy or a noise, and how far out of the straight line.
    pub(super) fn leash(&self) -> f32 {
        let owns_buildings = || self.world.buildings.iter().any(|(_, own)| own.team == self.unit.team && own.stands());
        let has_charge = || !self.unit.route.is_empty() || owns_buildings();
        self.kind.leash.unwrap_or_else(|| if has_charge() { GUARDS_LEASH } else { f32::MAX })
    }

    /// A unit with no post of its own guards all that its team has.
    pub(super) fn is_within_leash(&self, board: &Blackboard, place: Footprint, slack: f32) -> bool {
        let guards_all = self.kind.leash.is_none() && self.unit.route.is_empty();
        place.distance(board.memory.anchor) <= self.leash() + slack
            || guards_all && place.half == 0.0 && self.is_home_ground(place.centre)
    }

    fn is_home_ground(&self, place: Vec2) -> bool {
        let world = self.world;
        let mut buildings = world.fixtures.buildings_near(place, HOME_GROUND).map(|id| &world.buildings[id]);
        buildings.any(|own| own.team == self.unit.team && own.stands() && own.footprint.distance(place) < HOME_GROUND)
            || world.spatial_index.friends(self.unit.team, place, HOME_GROUND).any(|(_, friend)| friend.worker)
    }

    /// Whether towers that it is too weak for cover the `spot` from which it would fight `enemy`, and it has no
    /// business under them.
    fn is_deterred(&self, board: &Blackboard, enemy: &Contact, spot: Vec2) -> bool {
        let world = self.world;
        let towers = board.memory.armed().filter(|tower| tower.thing.unit().is_none());
        let covers = |tower: &&Contact| {
            tower.place.centre.distance(spot) <= world.reach_of(tower.thing) + 1.0
                // To fire on a tower is to be in its sight.
&& (tower.thing == enemy.thing || world.map().has_line_of_sight(tower.place.centre, spot))
        };
        let guards: Vec<&Contact> = towers.filter(covers).collect();
        if guards.is_empty() || board.order().is_some() {
            return false;
        }
        let is_sent_there = match *self.unit.route {
            [post] => {
                let post = post.centre();
                post.distance(board.memory.anchor) > ON_THE_WAY
                    || guards.iter().any(|tower| world.field_of_fire(tower).clearance(post) < HEEDED_WITHIN)
            }
            _ => false,
        };
        let theirs: f32 = guards.iter().map(|tower| tower.threat * tower.health).sum();
        let friends = world.spatial_index.allies(self.unit.team, self.body.at, COMPANY);
        let ours: f32 = friends.map(|(_, friend)| friend.threat * friend.health).sum();
        // Those who have begun go on while they are a match for them.
        let has_begun = enemy.detour != Detour::UNMEASURED && !enemy.beyond && spot.distance(self.body.at) < 1.0;
        !is_sent_there && ours < theirs * if has_begun { 1.0 } else { ODDS_AGAINST_TOWERS }
    }
}
