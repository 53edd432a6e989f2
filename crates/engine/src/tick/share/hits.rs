//! A hit tells the victim's team where it came from, even when it kills, or strikes a building.

use bevy_ecs::prelude::*;
use ironwill_rules::{Thing, Tick};

use super::danger_zones::record_loss;
use super::{BUILDING_MEMORY_SECONDS, tell_allies};
use crate::state::{
    Buildings, Contact, GameConfig, Hit, Hits, Observation, SpatialIndex, Teams, reach_of,
};
use crate::tick::sense::{OUTRANGED_MEMORY_SECONDS, Spotter};

/// The least threat that an attacker is given once it has done harm.
const MIN_THREAT: f32 = 0.1;

pub(in crate::tick) fn any_hit(world: &World) -> bool {
    !world.resource::<Hits>().0.is_empty()
}

pub(in crate::tick) fn reveal_shooters(
    config: Res<GameConfig>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    buildings: Res<Buildings>,
    mut hits: ResMut<Hits>,
    mut teams: ResMut<Teams>,
) {
    for Hit {
        victim,
        by: shooter,
        is_fatal,
    } in hits.0.drain(..)
    {
        let (team, safe_within, memory) = match victim {
            Thing::Unit(id) if spatial_index.unit(id).is_alive() => {
                let unit = spatial_index.unit(id);
                let rules = config.rules_of(unit.team);
                let kind = rules.kind(unit.kind);
                (unit.team, kind.sight.max(kind.reach), kind.memory)
            }
            Thing::Building(id) => {
                let building = &buildings[id];
                let sight = if building.is_working() {
                    config.sight_of(building)
                } else {
                    0.0
                };
                (building.team, sight, BUILDING_MEMORY_SECONDS)
            }
            _ => continue,
        };
        let (owner, reach) = match shooter {
            Thing::Unit(id) => (spatial_index.unit(id).team, spatial_index.unit(id).reach),
            Thing::Building(id) if let Some(building) = buildings.get(id) => (building.team, 0.0),
            _ => continue,
        };
        let memory = if reach > safe_within {
            memory.max(OUTRANGED_MEMORY_SECONDS)
        } else {
            memory
        };
        let knowledge = &teams[team].knowledge;
        let spotter = Spotter {
            knowledge,
            spatial_index: &spatial_index,
            buildings: &buildings,
            level: &config,
            now: *now,
            memory,
        };
        if let Some(contact) = spotter
            .sighting(shooter)
            .filter(|_| spatial_index.are_enemies(owner, team))
        {
            let attacker = Contact {
                threat: contact.threat.max(MIN_THREAT),
                ..contact
            };
            tell_allies(
                team,
                &[Observation::Sighting(attacker)],
                &mut teams,
                &spatial_index,
                *now,
            );
            if is_fatal && config.rules_of(team).tuning.danger_seconds > 0.0 {
                let reach = |enemy| reach_of(enemy, &spatial_index, &buildings, &config);
                record_loss(team, &attacker, reach, &mut teams, &spatial_index, *now);
            }
        }
    }
}
