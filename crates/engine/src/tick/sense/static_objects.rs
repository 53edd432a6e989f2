//! Seeing static objects: deposits, pickups, buildings, the queues at them, and unexplored ground.

use ironwill_map::Cell;
use ironwill_rules::{BuildingId, DepositId, PickupId, PickupKind, Thing};

use super::{Senses, sight};
use crate::state::{Blackboard, Observation, StaticIndex};

/// A unit with this much health ignores a health pack.
const HEALTHY: f32 = 0.9;

pub(super) fn see_static_objects(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    see_objects(senses, board, observations, |_| true);
}

/// Skips the deposits that the team already knows of, which matter only when the unit thinks.
pub(super) fn see_new_static_objects(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
) {
    see_objects(senses, board, observations, |id| {
        senses.knowledge().deposit(id).is_none()
    });
}

fn see_objects(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
    includes_deposit: impl Fn(DepositId) -> bool,
) {
    let world = senses.world;
    let at = senses.body.at;
    board.targets.set_nearby_pickup(None);
    for (position, thing) in world
        .static_index
        .all
        .near(at, senses.sight + StaticIndex::MAX_BUILDING_RADIUS)
    {
        match thing {
            Thing::Deposit(id) if includes_deposit(id) => {
                let amount = world.deposits[id].amount;
                let is_underfoot = position.distance(at) < 1.1;
                if (amount > 0 || senses.knowledge().deposit(id).is_some())
                    && (senses.sees(position) || is_underfoot)
                {
                    observations.push(Observation::Deposit(id, amount));
                    see_queue(senses, board, thing, senses.kind.gather_seconds);
                }
            }
            Thing::Pickup(id) => see_pickup(senses, board, observations, id),
            Thing::Building(id) => see_building(senses, board, observations, id),
            _ => {}
        }
    }
}

fn see_building(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
    id: BuildingId,
) {
    let world = senses.world;
    let thing = Thing::Building(id);
    let building = &world.buildings[id];
    let is_enemy = world
        .spatial_index
        .are_enemies(building.team, senses.unit.team);
    if is_enemy && building.stands() && !senses.body.attributes.detects(&building.attributes) {
        return;
    }
    let needs_last_known_state = world.config.optional_systems.last_known_states
        && !world
            .spatial_index
            .are_allies(building.team, senses.unit.team);
    if needs_last_known_state && senses.notices(building.footprint) {
        observations.push(Observation::Building(id));
    }
    if is_enemy && !building.stands() {
        if senses.knowledge().contact(thing).is_some() && senses.notices(building.footprint) {
            observations.push(Observation::Gone(thing, senses.now));
        }
    } else if building.stands()
        && (is_enemy || !building.is_built())
        && senses.notices(building.footprint)
    {
        if is_enemy {
            sight::note_visible_enemy(senses, board, observations, thing);
        } else {
            see_queue(senses, board, thing, senses.rules.tuning.build_seconds);
        }
    }
}

fn see_pickup(
    senses: &Senses,
    board: &mut Blackboard,
    observations: &mut Vec<Observation>,
    id: PickupId,
) {
    let world = senses.world;
    let pickup = &world.pickups[id];
    let position = pickup.at.centre();
    if pickup.taken && senses.knowledge().pickup(id).is_none() || !senses.sees(position) {
        return;
    }
    observations.push(Observation::Pickup(id, !pickup.taken));
    let at = senses.body.at;
    let distance = position.distance(at);
    let is_nearest = distance <= senses.rules.tuning.detour
        && board
            .targets
            .nearby_pickup
            .is_none_or(|(_, other)| distance < other.distance(at));
    if is_nearest
        && !pickup.taken
        && can_use(senses, senses.rules.pickup(pickup.kind))
        && !board.is_blacklisted(Thing::Pickup(id))
        && senses.ground.can_walk(at, position, senses.kind.radius)
    {
        board.targets.set_nearby_pickup(Some((id, position)));
    }
}

fn see_queue(senses: &Senses, board: &mut Blackboard, at: Thing, seconds_each: f32) {
    let rounds = senses.world.spatial_index.ahead_at(at, senses.unit.id) / senses.world.places(at);
    board.memory.set_wait_estimate(
        at,
        (rounds > 0).then_some(rounds as f32 * seconds_each),
        senses.now,
    );
}

fn can_use(senses: &Senses, pickup: &PickupKind) -> bool {
    senses.unit.ai
        && (pickup.health > 0.0 && senses.body.health < HEALTHY
            || pickup.clips > 0 && senses.arms.reserve(senses.rules) < 1.0
            || pickup.grenades > 0 && senses.arms.grenades < senses.kind.grenades)
}

/// The same few cells stay hidden behind walls for turn after turn, and the view from the unit's cell
/// rules those out without a ray.
pub(super) fn see_ground(senses: &Senses, observations: &mut Vec<Observation>) {
    let (map, at) = (senses.world.map(), senses.body.at);
    map.with_view(Cell::of(at), |mut view| {
        senses
            .knowledge()
            .for_each_unseen(senses.cone_bounds(), |cell| {
                if view.shows(cell, || senses.has_in_cone(cell.centre()))
                    && map.has_line_of_sight(at, cell.centre())
                {
                    observations.push(Observation::Ground(cell));
                }
            })
    });
}
