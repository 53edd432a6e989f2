//! Each team records the variables and goods of what it has just seen. Its queries use those until it sees the thing
//! again.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use crate::ids::{DepositId, Holder, TeamId, Thing};
use crate::state::{Belongings, Buildings, Deposits, Doings, Impression, Knowledge, Setting, SpatialIndex, Teams};
use crate::time::Tick;

pub(super) fn update_impressions(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    doings: Res<Doings>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    belongings: Res<Belongings>,
    mut teams: ResMut<Teams>,
) {
    if !setting.optional_systems.impressions {
        return;
    }
    let seen = *now;
    let observe = |thing| impression_of(thing, seen, &spatial_index, &doings, &buildings, &deposits, &belongings);
    for (id, team) in teams.iter_mut() {
        let Knowledge { impressions, contacts, deposits, .. } = &mut team.knowledge;
        let units = contacts
            .iter()
            .filter(|contact| contact.seen == seen && contact.thing.unit().is_some())
            .map(|contact| contact.thing);
        let seen_deposits = deposits
            .iter()
            .enumerate()
            .filter(|(_, last)| **last == Some(seen))
            .map(|(index, _)| Thing::Deposit(DepositId::from_index(index)));
        impressions.extend(units.chain(seen_deposits).map(|thing| (thing, Impression::blank(seen))));
        impressions.retain(|&thing, impression| {
            if impression.is_blank() {
                let Some(fresh) = observe(thing) else { return false };
                *impression = fresh;
            }
            !needs_contact(thing, impression, id, &setting, &spatial_index, &buildings)
                || contacts.binary_search_by_key(&thing, |contact| contact.thing).is_ok()
        });
    }
}

/// Whether `team` keeps its impression of `thing` only for as long as it has a contact for it.
fn needs_contact(
    thing: Thing,
    impression: &Impression,
    team: TeamId,
    setting: &Setting,
    spatial_index: &SpatialIndex,
    buildings: &Buildings,
) -> bool {
    match (thing, impression.team) {
        (Thing::Unit(_), _) => true,
        (Thing::Building(id), Some(owner)) if spatial_index.are_enemies(owner, team) => {
            !setting.rules_of(owner).building(buildings[id].kind).landmark
        }
        _ => false,
    }
}

/// The present state of `thing`. `None` if it is dead or destroyed.
fn impression_of(
    thing: Thing,
    seen: Tick,
    spatial_index: &SpatialIndex,
    doings: &Doings,
    buildings: &Buildings,
    deposits: &Deposits,
    belongings: &Belongings,
) -> Option<Impression> {
    let (team, health, goods) = match thing {
        Thing::Unit(id) => {
            let unit = spatial_index.unit(id);
            (Some(unit.team), unit.health, belongings.carried(id, doings.of(id).load).collect())
        }
        Thing::Building(id) => (Some(buildings[id].team), buildings[id].health, belongings.goods(id.into()).to_vec()),
        Thing::Deposit(id) => (None, 1.0, vec![(deposits[id].resource, deposits[id].amount)]),
        _ => return None,
    };
    let values =
        belongings.accounts.get(&Holder::Thing(thing)).map(|account| account.values.clone()).unwrap_or_default();
    (health > 0.0).then_some(Impression { seen, team, health, values, goods })
}
