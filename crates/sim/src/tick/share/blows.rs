//! A hit tells its victim's team where it came from, even when it kills, or strikes a building.

use bevy_ecs::prelude::*;

use super::{BUILDING_MEMORY, tell_side};
use crate::ids::Thing;
use crate::state::{Blows, Buildings, Contact, Finding, Setting, SpatialIndex, Teams};
use crate::tick::sense::{GRUDGE_SECONDS, Witness};
use crate::time::Tick;

/// Whatever has done harm is feared at least this much.
const LEAST_THREAT: f32 = 0.1;

pub(in crate::tick) fn reveal_shooters(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    buildings: Res<Buildings>,
    mut blows: ResMut<Blows>,
    mut teams: ResMut<Teams>,
) {
    for (victim, shooter) in blows.0.drain(..) {
        let (team, safe_within, memory) = match victim {
            Thing::Unit(id) if spatial_index.figure(id).is_alive() => {
                let figure = spatial_index.figure(id);
                let rules = setting.rules_of(figure.team);
                let kind = rules.kind(figure.kind);
                (figure.team, kind.sight.max(kind.reach), kind.memory)
            }
            Thing::Building(id) => {
                let building = &buildings[id];
                let sight = if building.is_working() {
                    setting.rules_of(building.team).building(building.kind).sight
                } else {
                    0.0
                };
                (building.team, sight, BUILDING_MEMORY)
            }
            _ => continue,
        };
        let (owner, reach) = match shooter {
            Thing::Unit(id) => (spatial_index.figure(id).team, spatial_index.figure(id).reach),
            Thing::Building(id) if let Some(building) = buildings.get(id) => (building.team, 0.0),
            _ => continue,
        };
        let memory = if reach > safe_within { memory.max(GRUDGE_SECONDS) } else { memory };
        let knowledge = &teams[team].knowledge;
        let witness = Witness {
            knowledge,
            spatial_index: &spatial_index,
            buildings: &buildings,
            level: &setting,
            now: *now,
            memory,
        };
        if let Some(contact) = witness.sighting(shooter).filter(|_| spatial_index.are_enemies(owner, team)) {
            let feared = Contact { threat: contact.threat.max(LEAST_THREAT), ..contact };
            tell_side(team, &[Finding::Sighting(feared)], &mut teams, &spatial_index, *now);
        }
    }
}
