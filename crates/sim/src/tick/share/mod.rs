//! The share stage: the findings of units and buildings reach their team, and the team updates its `security`.

mod hits;
mod impressions;
mod security;

pub(super) use self::hits::reveal_shooters;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;

use crate::ids::{BuildingId, TeamId, Thing};
use crate::map::Cell;
use crate::state::{Buildings, Deposits, Finding, Findings, Pickups, Setting, SpatialIndex, StaticIndex, Teams, Unit};
use crate::state::{Contact, Knowledge, update_nav_grids};
use crate::tick::sense::Spotter;
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Share, (share_findings, watch_from_buildings, impressions::update_impressions, update_nav_grids))
        .add_plugins(security::plugin);
}

/// Ticks between two sight updates of a building.
const BUILDING_SIGHT_TICKS: u32 = 6;
/// Seconds for which what a building has seen is remembered.
const BUILDING_MEMORY_SECONDS: f32 = 10.0;

/// Gives every unit's findings to its team and their allies. The order of the units does not affect the result.
fn share_findings(
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    mut teams: ResMut<Teams>,
    mut units: Query<(&Unit, &mut Findings)>,
) {
    // Reports that a thing is gone are applied last, so that a sighting in the same tick wins with nothing lost. New
    // enemies wait too, since inserting one moves the other contacts in the list.
    let mut new_enemies = Vec::new();
    let mut gone = Vec::new();
    for (unit, mut findings) in units.iter_mut().filter(|(_, findings)| !findings.0.is_empty()) {
        for_each_ally(unit.team, &findings.0, &mut teams, &spatial_index, |team, knowledge, finding| match finding {
            Finding::Gone(..) => gone.push((team, finding)),
            Finding::Sighting(seen) if knowledge.contact(seen.thing).is_none() => new_enemies.push((team, finding)),
            _ => knowledge.learn(finding, *now),
        });
        findings.0.clear();
        // A unit's first turn finds far more than any later one.
        findings.0.shrink_to(16);
    }
    for (team, finding) in new_enemies.into_iter().chain(gone) {
        teams[team].knowledge.learn(finding, *now);
    }
    for (_, team) in teams.iter_mut() {
        team.knowledge.contacts.retain(|contact| *now < contact.until);
    }
}

/// Adds `findings` to the knowledge of `finder` and its allies at once.
fn tell_allies(finder: TeamId, findings: &[Finding], teams: &mut Teams, spatial_index: &SpatialIndex, now: Tick) {
    for_each_ally(finder, findings, teams, spatial_index, |_, knowledge, finding| knowledge.learn(finding, now));
}

/// Hands each of `findings` to `deliver`, once for `finder` and once for each of its allies.
fn for_each_ally(
    finder: TeamId,
    findings: &[Finding],
    teams: &mut Teams,
    spatial_index: &SpatialIndex,
    mut deliver: impl FnMut(TeamId, &mut Knowledge, Finding),
) {
    for (id, team) in teams.iter_mut().filter(|(id, _)| spatial_index.are_allies(*id, finder)) {
        for &finding in findings {
            deliver(id, &mut team.knowledge, finding);
        }
    }
}

/// A building sees in all directions: enemies, ground and static objects.
fn watch_from_buildings(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    static_index: Res<StaticIndex>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    pickups: Res<Pickups>,
    mut teams: ResMut<Teams>,
) {
    let mut findings = Vec::new();
    for (_, building) in buildings.iter().filter(|(id, _)| setting.is_due(*now, id.index(), BUILDING_SIGHT_TICKS)) {
        let centre = building.footprint.centre;
        let sight = setting.rules_of(building.team).building(building.kind).sight;
        if sight == 0.0 || !building.is_working() {
            continue;
        }
        let sees = |point: Vec2| point.distance(centre) <= sight && setting.map.has_line_of_sight(centre, point);
        let knowledge = &teams[building.team].knowledge;

        let spotter = Spotter {
            knowledge,
            spatial_index: &spatial_index,
            buildings: &buildings,
            level: &setting,
            now: *now,
            memory: BUILDING_MEMORY_SECONDS,
        };
        let in_view =
            spatial_index.enemies(building.team, centre, sight).filter(|(_, enemy)| !enemy.hidden && sees(enemy.at));
        findings.clear();
        findings.extend(in_view.filter_map(|(id, _)| spotter.sighting(Thing::Unit(id))).map(Finding::Sighting));
        for (_, thing) in static_index.0.near(centre, sight).filter(|&(at, _)| sees(at)) {
            match thing {
                Thing::Deposit(id) => findings.push(Finding::Deposit(id, deposits[id].amount > 0)),
                Thing::Pickup(id) => findings.push(Finding::Pickup(id, !pickups[id].taken)),
                Thing::Building(id) if spatial_index.are_enemies(buildings[id].team, building.team) => {
                    findings.push(spotter.sighting(thing).map_or(Finding::Gone(thing, *now), Finding::Sighting));
                }
                _ => {}
            }
        }
        if setting.optional_systems.impressions {
            let is_foreign = |id: &BuildingId| !spatial_index.are_allies(buildings[*id].team, building.team);
            let seen = static_index
                .buildings_near(centre, sight)
                .filter(|id| is_foreign(id) && sees(buildings[*id].footprint.centre));
            findings.extend(seen.map(Finding::Building));
        }
        let is_gone = |contact: &&Contact| is_outdated(contact, &spatial_index, *now) && sees(contact.place.centre);
        findings.extend(knowledge.contacts().iter().filter(is_gone).map(|gone| Finding::Gone(gone.thing, gone.seen)));
        knowledge.for_each_unseen([centre - sight, centre + sight].map(Cell::of), |cell| {
            if sees(cell.centre()) {
                findings.push(Finding::Ground(cell));
            }
        });
        tell_allies(building.team, &findings, &mut teams, &spatial_index, *now);
    }
}

/// Whether `contact` is an old one, of a unit that has since died or moved away.
fn is_outdated(contact: &Contact, spatial_index: &SpatialIndex, now: Tick) -> bool {
    let has_left =
        |id| !spatial_index.unit(id).is_alive() || spatial_index.unit(id).at.distance(contact.place.centre) > 1.0;
    now.since(contact.seen) > BUILDING_MEMORY_SECONDS && contact.thing.unit().is_some_and(has_left)
}
