//! Share: what units and buildings have found reaches their team, and the team judges how safe it is.

mod blows;
mod impressions;
mod security;

pub(super) use self::blows::reveal_shooters;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;

use crate::ids::{BuildingId, TeamId, Thing};
use crate::map::Cell;
use crate::state::{Buildings, Deposits, Finding, Findings, Pickups, Setting, SpatialIndex, StaticIndex, Teams, Unit};
use crate::state::{Contact, update_nav_grids};
use crate::tick::sense::Witness;
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Share, (pool_findings, watch_from_buildings, impressions::form, update_nav_grids))
        .add_plugins(security::plugin);
}

/// Ticks between two looks by a building.
const EVERY: u32 = 6;
/// Seconds for which what a building has seen is remembered.
const BUILDING_MEMORY: f32 = 10.0;

/// Allies hear all of each other's findings. The result is the same in whatever order the units are heard.
fn pool_findings(
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    mut teams: ResMut<Teams>,
    mut units: Query<(&Unit, &mut Findings)>,
) {
    // What is gone is told last, since a sighting in the same tick must win without loss. A new enemy waits too, since
    // it moves all the others in the list.
    let mut strangers = Vec::new();
    let mut gone = Vec::new();
    for (unit, mut findings) in units.iter_mut().filter(|(_, findings)| !findings.0.is_empty()) {
        for (id, team) in teams.iter_mut().filter(|(id, _)| spatial_index.are_allies(*id, unit.team)) {
            for &finding in &findings.0 {
                match finding {
                    Finding::Gone(..) => gone.push((id, finding)),
                    Finding::Sighting(seen) if team.knowledge.contact(seen.thing).is_none() => {
                        strangers.push((id, finding))
                    }
                    _ => team.knowledge.learn(finding, *now),
                }
            }
        }
        findings.0.clear();
        // A first look round finds far more than any later one.
        findings.0.shrink_to(16);
    }
    for (team, finding) in strangers.into_iter().chain(gone) {
        teams[team].knowledge.learn(finding, *now);
    }
    for (_, team) in teams.iter_mut() {
        team.knowledge.contacts.retain(|contact| *now < contact.until);
    }
}

fn tell_side(finder: TeamId, findings: &[Finding], teams: &mut Teams, spatial_index: &SpatialIndex, now: Tick) {
    for (_, team) in teams.iter_mut().filter(|(id, _)| spatial_index.are_allies(*id, finder)) {
        for &finding in findings {
            team.knowledge.learn(finding, now);
        }
    }
}

/// A building sees all round: enemies, ground, and what lies on it.
fn watch_from_buildings(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    fixtures: Res<StaticIndex>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    pickups: Res<Pickups>,
    mut teams: ResMut<Teams>,
) {
    let mut findings = Vec::new();
    for (_, building) in buildings.iter().filter(|(id, _)| setting.is_due(*now, id.index(), EVERY)) {
        let centre = building.footprint.centre;
        let sight = setting.rules_of(building.team).building(building.kind).sight;
        if sight == 0.0 || !building.is_working() {
            continue;
        }
        let sees = |point: Vec2| point.distance(centre) <= sight && setting.map.has_line_of_sight(centre, point);
        let knowledge = &teams[building.team].knowledge;

        let witness = Witness {
            knowledge,
            spatial_index: &spatial_index,
            buildings: &buildings,
            level: &setting,
            now: *now,
            memory: BUILDING_MEMORY,
        };
        let in_view =
            spatial_index.enemies(building.team, centre, sight).filter(|(_, enemy)| !enemy.hidden && sees(enemy.at));
        findings.clear();
        findings.extend(in_view.filter_map(|(id, _)| witness.sighting(Thing::Unit(id))).map(Finding::Sighting));
        findings.extend(fixtures.0.near(centre, sight).filter(|&(at, _)| sees(at)).filter_map(
            |(_, thing)| match thing {
                Thing::Deposit(id) => Some(Finding::Deposit(id, deposits[id].amount > 0)),
                Thing::Pickup(id) => Some(Finding::Pickup(id, !pickups[id].taken)),
                Thing::Building(id) if spatial_index.are_enemies(buildings[id].team, building.team) => {
                    Some(witness.sighting(thing).map_or(Finding::Gone(thing, *now), Finding::Sighting))
                }
                _ => None,
            },
        ));
        if setting.upkeep.impressions {
            let is_foreign = |id: &BuildingId| !spatial_index.are_allies(buildings[*id].team, building.team);
            let seen = fixtures
                .buildings_near(centre, sight)
                .filter(|id| is_foreign(id) && sees(buildings[*id].footprint.centre));
            findings.extend(seen.map(Finding::Building));
        }
        let is_gone = |contact: &&Contact| {
            let has_left = |id| {
                !spatial_index.figure(id).is_alive() || spatial_index.figure(id).at.distance(contact.place.centre) > 1.0
            };
            now.since(contact.seen) > BUILDING_MEMORY
                && contact.thing.unit().is_some_and(has_left)
                && sees(contact.place.centre)
        };
        findings.extend(knowledge.contacts().iter().filter(is_gone).map(|gone| Finding::Gone(gone.thing, gone.seen)));
        knowledge.each_unseen([centre - sight, centre + sight].map(Cell::of), |cell| {
            if sees(cell.centre()) {
                findings.push(Finding::Ground(cell));
            }
        });
        tell_side(building.team, &findings, &mut teams, &spatial_index, *now);
    }
}
