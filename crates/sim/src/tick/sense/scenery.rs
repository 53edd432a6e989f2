//! Sight of what stays in one place: deposits, pickups, buildings, the queues at them, and new ground.

use super::{Senses, sight};
use crate::ids::{DepositId, PickupId, Thing};

use crate::rules::PickupKind;
use crate::state::{Blackboard, Finding, StaticIndex};

/// A unit with this much health passes a pack by.
const WELL: f32 = 0.9;

pub(super) fn see_fixtures(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    see_those(senses, board, findings, |_| true);
}

/// Leaves out the deposits that its team knows of, which matter only to a thought.
pub(super) fn glimpse_fixtures(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    see_those(senses, board, findings, |id| senses.knowledge().deposit(id).is_none());
}

fn see_those(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>, heeds: impl Fn(DepositId) -> bool) {
    let world = senses.world;
    let at = senses.body.at;
    board.targets.set_bargain(None);
    for (position, thing) in world.fixtures.0.near(at, senses.sight + StaticIndex::WIDEST) {
        match thing {
            Thing::Deposit(id) if heeds(id) => {
                let full = world.deposits[id].amount > 0;
                let is_underfoot = position.distance(at) < 1.1;
                if (full || senses.knowledge().deposit(id).is_some()) && (senses.sees(position) || is_underfoot) {
                    findings.push(Finding::Deposit(id, full));
                    see_queue(senses, board, thing, senses.kind.gather_seconds);
                }
            }
            Thing::Pickup(id) => see_pickup(senses, board, findings, id),
            Thing::Building(id) => {
                let building = &world.buildings[id];
                let foreign = world.spatial_index.are_enemies(building.team, senses.unit.team);
                let is_of_interest = world.setting.upkeep.impressions
                    && !world.spatial_index.are_allies(building.team, senses.unit.team);
                if is_of_interest && senses.notices(building.footprint) {
                    findings.push(Finding::Building(id));
                }
                if foreign && !building.stands() {
                    if senses.knowledge().contact(thing).is_some() && senses.notices(building.footprint) {
                        findings.push(Finding::Gone(thing, senses.now));
                    }
                } else if building.stands() && (foreign || !building.is_built()) && senses.notices(building.footprint) {
                    if foreign {
                        sight::note(senses, board, findings, thing, true);
                    } else {
                        see_queue(senses, board, thing, senses.rules.tuning.build_seconds);
                    }
                }
            }
            _ => {}
        }
    }
}

fn see_pickup(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>, id: PickupId) {
    let world = senses.world;
    let pickup = &world.pickups[id];
    let position = pickup.at.centre();
    if pickup.taken && senses.knowledge().pickup(id).is_none() || !senses.sees(position) {
        return;
    }
    findings.push(Finding::Pickup(id, !pickup.taken));
    let at = senses.body.at;
    let distance = position.distance(at);
    let is_handy = distance <= senses.rules.tuning.detour
        && board.targets.bargain.is_none_or(|(_, other)| distance < other.distance(at));
    if is_handy
        && !pickup.taken
        && can_use(senses, senses.rules.pickup(pickup.kind))
        && !board.shuns(Thing::Pickup(id))
        && senses.ground.can_walk(at, position, senses.kind.radius)
    {
        board.targets.set_bargain(Some((id, position)));
    }
}

fn see_queue(senses: &Senses, board: &mut Blackboard, at: Thing, turn_seconds: f32) {
    let turns = senses.world.spatial_index.ahead_at(at, senses.unit.id) / senses.world.places(at);
    board.memory.note_queue(at, (turns > 0).then_some(turns as f32 * turn_seconds), senses.now);
}

fn can_use(senses: &Senses, pickup: &PickupKind) -> bool {
    senses.unit.ai
        && (pickup.health > 0.0 && senses.body.health < WELL
            || pickup.clips > 0 && senses.arms.reserve(senses.rules) < 1.0
            || pickup.grenades > 0 && senses.arms.grenades < senses.kind.grenades)
}

pub(super) fn see_ground(senses: &Senses, findings: &mut Vec<Finding>) {
    senses.knowledge().each_unseen(senses.box_round_cone(), |cell| {
        if senses.sees(cell.centre()) {
            findings.push(Finding::Ground(cell));
        }
    });
}
