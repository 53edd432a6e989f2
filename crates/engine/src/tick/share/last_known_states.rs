//! Each team records the variables and goods of what it has just seen. Its queries use those until
//! it sees the thing again.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use ironwill_rules::{DepositId, Holder, TeamId, Thing, Tick};

use crate::state::{
    Buildings, Deposits, GameConfig, HolderStates, Knowledge, LastKnownState, SpatialIndex, Teams,
    UnitSummaries,
};

pub(super) fn update_last_known_states(
    config: Res<GameConfig>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    unit_summaries: Res<UnitSummaries>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    holder_states: Res<HolderStates>,
    mut teams: ResMut<Teams>,
) {
    let seen = *now;
    let observe = |thing| {
        last_known_state_of(
            thing,
            seen,
            &spatial_index,
            &unit_summaries,
            &buildings,
            &deposits,
            &holder_states,
        )
    };
    for (id, team) in teams.iter_mut() {
        let Knowledge {
            last_known_states,
            contacts,
            deposits,
            ..
        } = &mut team.knowledge;
        let units = contacts
            .iter()
            .filter(|contact| contact.seen == seen && contact.thing.unit().is_some())
            .map(|contact| contact.thing);
        let seen_deposits = deposits
            .iter()
            .enumerate()
            .filter(|(_, last)| **last == Some(seen))
            .map(|(index, _)| Thing::Deposit(DepositId::from_index(index)));
        last_known_states.extend(
            units
                .chain(seen_deposits)
                .map(|thing| (thing, LastKnownState::blank(seen))),
        );
        last_known_states.retain(|&thing, last_known_state| {
            if last_known_state.is_blank() {
                let Some(fresh) = observe(thing) else {
                    return false;
                };
                *last_known_state = fresh;
            }
            !needs_contact(
                thing,
                last_known_state,
                id,
                &config,
                &spatial_index,
                &buildings,
            ) || contacts
                .binary_search_by_key(&thing, |contact| contact.thing)
                .is_ok()
        });
    }
}

/// Whether `team` keeps its impression of `thing` only for as long as it has a contact for it.
fn needs_contact(
    thing: Thing,
    last_known_state: &LastKnownState,
    team: TeamId,
    config: &GameConfig,
    spatial_index: &SpatialIndex,
    buildings: &Buildings,
) -> bool {
    match (thing, last_known_state.team) {
        (Thing::Unit(_), _) => true,
        (Thing::Building(id), Some(owner)) if spatial_index.are_enemies(owner, team) => {
            !config.rules_of(owner).building(buildings[id].kind).landmark
        }
        _ => false,
    }
}

/// The present state of `thing`. `None` if it is dead or destroyed.
fn last_known_state_of(
    thing: Thing,
    seen: Tick,
    spatial_index: &SpatialIndex,
    unit_summaries: &UnitSummaries,
    buildings: &Buildings,
    deposits: &Deposits,
    holder_states: &HolderStates,
) -> Option<LastKnownState> {
    let (team, health, goods) = match thing {
        Thing::Unit(id) => {
            let unit = spatial_index.unit(id);
            (
                Some(unit.team),
                unit.health,
                holder_states
                    .carried(id, unit_summaries.of(id).load)
                    .collect(),
            )
        }
        Thing::Building(id) => (
            Some(buildings[id].team),
            buildings[id].health,
            holder_states.goods(id.into()).to_vec(),
        ),
        Thing::Deposit(id) => (
            None,
            1.0,
            vec![(deposits[id].resource, deposits[id].amount)],
        ),
        _ => return None,
    };
    let values = holder_states
        .by_holder
        .get(&Holder::Thing(thing))
        .map(|holder_state| holder_state.values.clone())
        .unwrap_or_default();
    (health > 0.0).then_some(LastKnownState {
        seen,
        team,
        health,
        values,
        goods,
    })
}
