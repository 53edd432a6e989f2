//! Labour: loads are gathered and unloaded, pickups taken, and friends treated.

use bevy_ecs::prelude::*;

use super::{Deeds, GroundChanged};
use crate::act::Deed;
use crate::judge::Journal;
use crate::state::{Buildings, Dead, Deposits, Pickups, Roster, Setting, StepEnd, Teams};
use crate::{Arms, Blackboard, Body, Happening, Kind, PickupKind, ResourceId, Rulebook, Team, Thing, Unit};

type Load = Option<(ResourceId, u32)>;

pub(super) fn do_labour(
    setting: Res<Setting>,
    deeds: Res<Deeds>,
    roster: Res<Roster>,
    mut ground_changed: ResMut<GroundChanged>,
    mut teams: ResMut<Teams>,
    mut buildings: ResMut<Buildings>,
    mut deposits: ResMut<Deposits>,
    mut pickups: ResMut<Pickups>,
    mut units: Query<(&Unit, &mut Body, &mut Arms, &mut Blackboard, &mut Journal), Without<Dead>>,
) {
    let rules = &setting.rules;
    for &(_, entity, deed) in &deeds.0 {
        let Ok((unit, mut body, mut arms, mut board, mut journal)) = units.get_mut(entity) else { continue };
        let kind = rules.kind(unit.kind);
        let mut stores = Stores {
            team: &mut teams[unit.team],
            buildings: &mut buildings,
            deposits: &mut deposits,
            ground_changed: &mut ground_changed.0,
        };
        let result = match deed {
            Deed::Gather(source, resource) => {
                stores.gather(source, resource, kind.capacity).map(|load| body.load = load)
            }
            Deed::Unload(destination) => body.load.ok_or("it carries nothing").and_then(|(resource, amount)| {
                let left = stores.unload(destination, resource, amount, rules)?;
                body.load = (left < amount).then_some((resource, amount - left));
                journal.0.push(Happening::Delivered(resource, left));
                Ok(())
            }),
            Deed::Take(id) if pickups[id].taken => Ok(()),
            Deed::Take(id) => {
                pickups[id].taken = true;
                use_pickup(rules.pickup(pickups[id].kind), &mut body, &mut arms, kind, rules);
                board.woken = true;
                Ok(())
            }
            Deed::Restore { patient, health, uses } => {
                body.load = body
                    .load
                    .map(|(resource, amount)| (resource, amount - u32::from(uses.is_some())))
                    .filter(|load| load.1 > 0);
                if let Some((_, mut body, ..)) = roster.entity(patient).and_then(|entity| units.get_mut(entity).ok()) {
                    body.health = (body.health + health).min(1.0);
                }
                continue;
            }
            Deed::Repair(id, _) if !buildings[id].stands() => Err("the building has been destroyed"),
            Deed::Repair(id, points) => {
                let building = &mut buildings[id];
                building.health = (building.health + points / rules.building(building.kind).health).min(1.0);
                Ok(())
            }
            Deed::Strike(_) | Deed::Throw(..) => continue,
        };
        match result {
            Ok(()) => {}
            Err(why) if board.drive().is_some() => {
                journal.0.retain(|what| *what != Happening::VerbDone);
                journal.0.push(Happening::VerbFailed(why.to_owned()));
            }
            Err(why) => board.end_step(StepEnd::Failed(why.into())),
        }
    }
}

/// Everything that holds resources, as one team can use it.
struct Stores<'a> {
    team: &'a mut Team,
    buildings: &'a mut Buildings,
    deposits: &'a mut Deposits,
    ground_changed: &'a mut bool,
}

impl Stores<'_> {
    fn gather(&mut self, source: Thing, resource: ResourceId, capacity: u32) -> Result<Load, &'static str> {
        let amount = match source {
            Thing::Deposit(id) => {
                let deposit = &mut self.deposits[id];
                let amount = capacity.min(deposit.amount);
                deposit.amount -= amount;
                *self.ground_changed |= amount > 0 && deposit.amount == 0;
                amount
            }
            Thing::Building(id) if self.buildings[id].stands() => self.team.take_stock(resource, capacity),
            _ => 0,
        };
        if amount == 0 { Err("there is nothing left") } else { Ok(Some((resource, amount))) }
    }

    /// Returns how much was taken.
    fn unload(
        &mut self,
        destination: Thing,
        resource: ResourceId,
        amount: u32,
        rules: &Rulebook,
    ) -> Result<u32, &'static str> {
        match destination {
            Thing::Deposit(id) if self.deposits[id].resource == resource => {
                *self.ground_changed |= self.deposits[id].amount == 0;
                self.deposits[id].amount = self.deposits[id].amount.saturating_add(amount);
                Ok(amount)
            }
            Thing::Building(id) if !self.buildings[id].stands() => Err("the building has been destroyed"),
            Thing::Building(id) if self.buildings[id].is_store(rules) => {
                self.team.add_stock(resource, amount);
                Ok(amount)
            }
            Thing::Building(id) => {
                let lack = self.buildings[id]
                    .needs
                    .iter_mut()
                    .find(|need| need.0 == resource && need.1 > 0)
                    .ok_or("the site has no use for the load")?;
                let taken = amount.min(lack.1);
                lack.1 -= taken;
                Ok(taken)
            }
            _ => Err("the load cannot be left there"),
        }
    }
}

fn use_pickup(pickup: &PickupKind, body: &mut Body, arms: &mut Arms, kind: &Kind, rules: &Rulebook) {
    body.health = (body.health + pickup.health).min(1.0);
    arms.grenades = arms.grenades.saturating_add(pickup.grenades).min(kind.grenades);
    for gun in &mut arms.guns {
        let most = rules.weapon(gun.weapon).spare_clips;
        gun.spare = gun.spare.zip(most).map(|(spare, most)| spare.saturating_add(pickup.clips).min(most));
    }
}
