//! The share stage: the findings of units and buildings reach their team, and the team updates its
//! `security`.

mod danger_zones;
mod hits;
mod last_known_states;
mod security;

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, TeamId, Thing, Tick};

pub(super) use self::hits::{any_hit, reveal_shooters};
use crate::state::{
    Buildings, Contact, Dead, Deposits, GameConfig, Knowledge, Observation, Observations, Pickups,
    SpatialIndex, StaticIndex, Teams, Unit, update_nav_grids,
};
use crate::tick::sense::Spotter;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Share, system(share_observations))
        .run_in(
            Stage::Share,
            when(has_buildings, system(watch_from_buildings)),
        )
        .run_if(
            Stage::Share,
            |needed| needed.last_known_states,
            system(last_known_states::update_last_known_states),
        )
        .run_in(Stage::Share, update_nav_grids)
        .add_plugins((security::plugin, danger_zones::plugin));
}

fn has_buildings(world: &World) -> bool {
    world.resource::<Buildings>().iter().next().is_some()
}

/// Ticks between two sight updates of a building.
const BUILDING_SIGHT_TICKS: u32 = 6;
/// Seconds for which what a building has seen is remembered.
const BUILDING_MEMORY_SECONDS: f32 = 10.0;

/// Gives every unit's findings to its team and their allies. The order of the units does not affect
/// the result.
fn share_observations(
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    mut teams: ResMut<Teams>,
    mut units: Query<(&Unit, &mut Observations), Without<Dead>>,
) {
    // Reports that a thing is gone are applied last, so that a sighting in the same tick wins with
    // nothing lost. New enemies wait too, since inserting one moves the other contacts in the list.
    let mut new_enemies = Vec::new();
    let mut gone = Vec::new();
    for (unit, mut observations) in units
        .iter_mut()
        .filter(|(_, observations)| !observations.0.is_empty())
    {
        for_each_ally(
            unit.team,
            &observations.0,
            &mut teams,
            &spatial_index,
            |team, knowledge, observation| match observation {
                Observation::Gone(..) => gone.push((team, observation)),
                Observation::Sighting(seen) if knowledge.contact(seen.thing).is_none() => {
                    new_enemies.push((team, observation))
                }
                _ => knowledge.learn(observation, *now),
            },
        );
        observations.0.clear();
        // A unit's first turn finds far more than any later one.
        observations.0.shrink_to(16);
    }
    for (team, observation) in new_enemies.into_iter().chain(gone) {
        teams[team].knowledge.learn(observation, *now);
    }
    for (_, team) in teams.iter_mut() {
        team.knowledge
            .contacts
            .retain(|contact| *now < contact.until);
    }
}

/// Adds `findings` to the knowledge of `finder` and its allies at once.
fn tell_allies(
    finder: TeamId,
    observations: &[Observation],
    teams: &mut Teams,
    spatial_index: &SpatialIndex,
    now: Tick,
) {
    for_each_ally(
        finder,
        observations,
        teams,
        spatial_index,
        |_, knowledge, observation| knowledge.learn(observation, now),
    );
}

/// Hands each of `findings` to `deliver`, once for `finder` and once for each of its allies.
fn for_each_ally(
    finder: TeamId,
    observations: &[Observation],
    teams: &mut Teams,
    spatial_index: &SpatialIndex,
    mut deliver: impl FnMut(TeamId, &mut Knowledge, Observation),
) {
    for (id, team) in teams
        .iter_mut()
        .filter(|(id, _)| spatial_index.are_allies(*id, finder))
    {
        for &observation in observations {
            deliver(id, &mut team.knowledge, observation);
        }
    }
}

/// A building sees in all directions: enemies, ground and static objects.
fn watch_from_buildings(
    config: Res<GameConfig>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    static_index: Res<StaticIndex>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    pickups: Res<Pickups>,
    mut teams: ResMut<Teams>,
) {
    let mut observations = Vec::new();
    let mut outdated = BTreeMap::new();
    for (_, building) in buildings
        .iter()
        .filter(|(id, _)| config.is_due(*now, id.index(), BUILDING_SIGHT_TICKS))
    {
        let centre = building.footprint.centre;
        let sight = config.sight_of(building);
        if sight == 0.0 || !building.is_working() {
            continue;
        }
        let sees = |point: Vec2| {
            point.distance(centre) <= sight && config.map.has_line_of_sight(centre, point)
        };
        let knowledge = &teams[building.team].knowledge;

        let spotter = Spotter {
            knowledge,
            spatial_index: &spatial_index,
            buildings: &buildings,
            level: &config,
            now: *now,
            memory: BUILDING_MEMORY_SECONDS,
        };
        let in_view = spatial_index
            .enemies(building.team, centre, sight)
            .filter(|(_, enemy)| {
                enemy.is_plain_to(building.attributes.detection) && sees(enemy.at)
            });
        let is_hidden = |id: BuildingId| {
            let other = &buildings[id];
            !building.attributes.detects(&other.attributes)
                && other.stands()
                && spatial_index.are_enemies(other.team, building.team)
        };
        observations.clear();
        observations.extend(
            in_view
                .filter_map(|(id, _)| spotter.sighting(Thing::Unit(id)))
                .map(Observation::Sighting),
        );
        for (_, thing) in static_index
            .all
            .near(centre, sight)
            .filter(|&(at, _)| sees(at))
        {
            match thing {
                Thing::Deposit(id) => {
                    observations.push(Observation::Deposit(id, deposits[id].amount))
                }
                Thing::Pickup(id) => observations.push(Observation::Pickup(id, !pickups[id].taken)),
                Thing::Building(id)
                    if spatial_index.are_enemies(buildings[id].team, building.team)
                        && !is_hidden(id) =>
                {
                    observations.push(
                        spotter
                            .sighting(thing)
                            .map_or(Observation::Gone(thing, *now), Observation::Sighting),
                    );
                }
                _ => {}
            }
        }
        if config.optional_systems.last_known_states {
            let is_foreign =
                |id: &BuildingId| !spatial_index.are_allies(buildings[*id].team, building.team);
            let seen = static_index.buildings_near(centre, sight).filter(|id| {
                is_foreign(id) && !is_hidden(*id) && sees(buildings[*id].footprint.centre)
            });
            observations.extend(seen.map(Observation::Building));
        }
        let outdated = outdated.entry(building.team).or_insert_with(|| {
            let contacts = knowledge.contacts().iter();
            let old = contacts.filter(|contact| is_outdated(contact, &spatial_index, *now));
            Vec::from_iter(
                old.map(|gone| (gone.place.centre, Observation::Gone(gone.thing, gone.seen))),
            )
        });
        observations.extend(
            outdated
                .iter()
                .filter(|(at, _)| sees(*at))
                .map(|&(_, gone)| gone),
        );
        knowledge.for_each_unseen([centre - sight, centre + sight].map(Cell::of), |cell| {
            if sees(cell.centre()) {
                observations.push(Observation::Ground(cell));
            }
        });
        tell_allies(
            building.team,
            &observations,
            &mut teams,
            &spatial_index,
            *now,
        );
    }
}

/// Whether `contact` is an old one, of a unit that has since died or moved away.
fn is_outdated(contact: &Contact, spatial_index: &SpatialIndex, now: Tick) -> bool {
    let has_left = |id| {
        !spatial_index.unit(id).is_alive()
            || spatial_index.unit(id).at.distance(contact.place.centre) > 1.0
    };
    now.since(contact.seen) > BUILDING_MEMORY_SECONDS && contact.thing.unit().is_some_and(has_left)
}
