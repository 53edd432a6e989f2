//! Sight of what stays in one place: deposits, pickups, buildings, the queues at them, and new ground.

use super::{Finding, Observer, sight};
use crate::state::{Fixtures, Queue};
use crate::{Blackboard, Cell, DepositId, PickupId, PickupKind, Thing};

/// A unit with this much health passes a pack by.
const WELL: f32 = 0.9;

pub(super) fn see_fixtures(observer: &Observer, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    let (world, at) = (observer.world, observer.body.at);
    board.bargain = None;
    for (position, thing) in world.fixtures.0.near(at, observer.sight + Fixtures::WIDEST) {
        match thing {
            Thing::Deposit(id) => {
                let full = world.deposits[id].amount > 0;
                if (full || observer.knowledge().deposit(id).is_some()) && observer.sees(position) {
                    findings.push(Finding::Deposit(id, full));
                    see_queue(observer, board, thing, observer.kind.gather_seconds);
                }
            }
            Thing::Pickup(id) => {
                let pickup = &world.pickups[id];
                if (!pickup.taken || observer.knowledge().pickup(id).is_some()) && observer.sees(position) {
                    findings.push(Finding::Pickup(id, !pickup.taken));
                    let distance = position.distance(at);
                    let handy = distance <= world.rules().tuning.detour
                        && board.bargain.is_none_or(|(_, other)| distance < other.distance(at));
                    if handy
                        && !pickup.taken
                        && can_use(observer, world.rules().pickup(pickup.kind))
                        && !board.shuns(thing)
                    {
                        board.bargain = world
                            .ground
                            .can_walk(at, position, observer.kind.radius)
                            .then_some((id, position))
                            .or(board.bargain);
                    }
                }
            }
            Thing::Building(id) => {
                let building = &world.buildings[id];
                let foreign = world.census.are_enemies(building.team, observer.unit.team);
                if building.stands() && (foreign || !building.is_built()) && observer.sees_part_of(building.footprint) {
                    if foreign {
                        sight::note(observer, board, findings, thing, true);
                    } else {
                        see_queue(observer, board, thing, world.rules().tuning.build_seconds);
                    }
                }
            }
            Thing::Unit(_) | Thing::Ground(_) => {}
        }
    }
}

fn see_queue(observer: &Observer, board: &mut Blackboard, at: Thing, turn_seconds: f32) {
    let turns = observer.world.census.ahead_at(at, observer.unit.id) / observer.world.places(at);
    board.queues.retain(|queue| queue.at != at);
    board.queues.extend((turns > 0).then_some(Queue { at, seconds: turns as f32 * turn_seconds, seen: observer.now }));
}

fn can_use(observer: &Observer, pickup: &PickupKind) -> bool {
    observer.unit.ai
        && (pickup.health > 0.0 && observer.body.health < WELL
            || pickup.clips > 0 && observer.arms.reserve(observer.world.rules()) < 1.0
            || pickup.grenades > 0 && observer.arms.grenades < observer.kind.grenades)
}

pub(super) fn see_ground(observer: &Observer, findings: &mut Vec<Finding>) {
    observer.knowledge().each_unseen(Cell::of(observer.body.at), observer.sight as i32 + 1, |cell| {
        if observer.sees(cell.centre()) {
            findings.push(Finding::Ground(cell));
        }
    });
}

/// What the unit has just seen counts before what its team last knew.
pub(super) fn believes_in_deposit(observer: &Observer, findings: &[Finding], id: DepositId) -> bool {
    let seen = findings.iter().find_map(|finding| match *finding {
        Finding::Deposit(other, full) if other == id => Some(full),
        _ => None,
    });
    seen.unwrap_or(observer.knowledge().deposit(id).is_some())
}

pub(super) fn believes_in_pickup(observer: &Observer, findings: &[Finding], id: PickupId) -> bool {
    let seen = findings.iter().find_map(|finding| match *finding {
        Finding::Pickup(other, there) if other == id => Some(there),
        _ => None,
    });
    seen.unwrap_or(observer.knowledge().pickup(id).is_some())
}

/// False for a hidden deposit that nobody has found yet.
pub(super) fn is_seen_empty(observer: &Observer, findings: &[Finding], id: DepositId) -> bool {
    let deposit = &observer.world.deposits[id];

    !believes_in_deposit(observer, findings, id)
        && !observer.knowledge().has_yet_to_find(deposit)
        && deposit.amount == 0
}
