//! Each team notes the variables and goods of what it has just seen, for its queries to go by until it looks again.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use crate::ids::{DepositId, Holder, Thing};
use crate::state::{Belongings, Buildings, Deposits, Doings, Impression, Knowledge, Setting, SpatialIndex, Teams};
use crate::time::Tick;

pub(super) fn form(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    doings: Res<Doings>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    belongings: Res<Belongings>,
    mut teams: ResMut<Teams>,
) {
    if !setting.upkeep.impressions {
        return;
    }
    let seen = *now;
    // `None` for what is gone.
    let look_at = |thing: Thing| {
        let (team, health, goods) = match thing {
            Thing::Unit(id) => {
                let figure = spatial_index.figure(id);
                (Some(figure.team), figure.health, belongings.carried(id, doings.of(id).load).collect())
            }
            Thing::Building(id) => {
                (Some(buildings[id].team), buildings[id].health, belongings.goods(id.into()).to_vec())
            }
            Thing::Deposit(id) => (None, 1.0, vec![(deposits[id].resource, deposits[id].amount)]),
            _ => return None,
        };
        let values =
            belongings.accounts.get(&Holder::Thing(thing)).map(|account| account.values.clone()).unwrap_or_default();
        (health > 0.0).then_some(Impression { seen, team, health, values, goods })
    };
    for (id, team) in teams.iter_mut() {
        let Knowledge { impressions, contacts, deposits, .. } = &mut team.knowledge;
        let units = contacts
            .iter()
            .filter(|contact| contact.seen == seen && contact.thing.unit().is_some())
            .map(|contact| contact.thing);
        let heaps = deposits
            .iter()
            .enumerate()
            .filter(|(_, last)| **last == Some(seen))
            .map(|(index, _)| Thing::Deposit(DepositId::from_index(index)));
        impressions.extend(units.chain(heaps).map(|thing| (thing, Impression::blank(seen))));
        impressions.retain(|&thing, impression| {
            if impression.is_blank() {
                let Some(fresh) = look_at(thing) else { return false };
                *impression = fresh;
            }
            let is_contact = || contacts.binary_search_by_key(&thing, |contact| contact.thing).is_ok();
            match (thing, impression.team) {
                (Thing::Unit(_), _) => is_contact(),
                (Thing::Building(building), Some(owner)) if spatial_index.are_enemies(owner, id) => {
                    setting.rules_of(owner).building(buildings[building].kind).landmark || is_contact()
                }
                _ => true,
            }
        });
    }
}
