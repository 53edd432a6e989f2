//! A team marks a danger zone for each loss, and forgets it in time, or when it sees the place empty.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_rules::{TeamId, Thing, Tick};

use crate::state::{
    Body, Contact, DangerZone, GameConfig, Knowledge, SpatialIndex, Teams, Unit, UnitEntities,
};
use crate::tick::sense::{sight_cone, sight_range};
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Share, when(is_review_due, system(review_zones)));
}

/// Ticks between two reviews of the zones.
const REVIEW_PERIOD: u32 = 30;
/// Cells within which units are asked whether they see a zone.
const WATCH_RADIUS: f32 = 14.0;

/// Marks the ground round a `killer` for `team` and its allies. `reach` gives an enemy's range.
pub(super) fn record_loss(
    team: TeamId,
    killer: &Contact,
    reach: impl Fn(Thing) -> f32,
    teams: &mut Teams,
    spatial_index: &SpatialIndex,
    now: Tick,
) {
    let at = killer.place.centre;
    let near = || enemies_at(at, team, &teams[team].knowledge, spatial_index);
    let strength: f32 = near().map(|enemy| enemy.strength()).sum();
    // Those who are moving will be elsewhere.
    let settled = near().filter(|enemy| enemy.velocity == Vec2::ZERO);
    let reaches = settled.map(|enemy| enemy.place.centre.distance(at) + reach(enemy.thing));
    let zone = DangerZone {
        at,
        radius: reaches.fold(reach(killer.thing), f32::max) + DangerZone::MARGIN,
        strength: strength.max(killer.strength()),
        since: now,
    };
    for (_, ally) in teams
        .iter_mut()
        .filter(|(id, _)| spatial_index.are_allies(*id, team))
    {
        zone.add_to(&mut ally.knowledge.danger_zones);
    }
}

/// The armed enemies that `team` believes to be around `place`.
fn enemies_at<'a>(
    place: Vec2,
    team: TeamId,
    knowledge: &'a Knowledge,
    index: &'a SpatialIndex,
) -> impl Iterator<Item = &'a Contact> {
    let near = index.contacts_near(team, place, DangerZone::GROUP_RADIUS);
    near.filter_map(|(_, thing)| knowledge.contact(thing))
        .filter(|enemy| enemy.is_armed())
}

fn is_review_due(world: &World) -> bool {
    world.resource::<Tick>().0.is_multiple_of(REVIEW_PERIOD)
}

fn review_zones(
    config: Res<GameConfig>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    entities: Res<UnitEntities>,
    units: Query<(&Unit, &Body)>,
    mut teams: ResMut<Teams>,
) {
    // A unit that has only just come into range may not have looked yet.
    let sees_well = |(unit, body): (&Unit, &Body), place: Vec2| {
        let kind = config.rules_of(unit.team).kind(unit.kind);
        sight_cone(body, kind, sight_range(&config, unit, body) - 1.5).contains(place)
            && config.map.has_line_of_sight(body.at, place)
    };
    for (id, team) in teams.iter_mut() {
        let is_seen_empty = |zone: &DangerZone, knowledge: &Knowledge| {
            let friends = spatial_index.allies(id, zone.at, WATCH_RADIUS);
            let mut friends = friends.filter_map(|(id, _)| units.get(entities.entity(id)?).ok());
            enemies_at(zone.at, id, knowledge, &spatial_index)
                .next()
                .is_none()
                && friends.any(|friend| sees_well(friend, zone.at))
        };
        let mut zones = std::mem::take(&mut team.knowledge.danger_zones);
        zones.retain(|zone| {
            now.since(zone.since) < config.rules_of(id).tuning.danger_seconds
                && !is_seen_empty(zone, &team.knowledge)
        });
        team.knowledge.danger_zones = zones;
    }
}
