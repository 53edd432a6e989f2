//! Updates the influence map, and registers the targets and measures that read it.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::Footprint;

use super::senses::{AddCommanderSensor, CommanderSenses, FRESH_SECONDS, NEAR_RADIUS};
use super::targets::KeyPlaces;
use crate::state::{Influence, InfluenceMap, InfluenceSource, SharedState, Team};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_target("prey", prey)
        .add_commander_target("weak_spot", weak_spot)
        .add_commander_target("rich_ground", rich_ground)
        .add_commander_measures("{}.threat", |senses, target| {
            senses
                .board
                .group_beliefs
                .target_position(target)
                .map_or(0.0, |position| senses.influence(position).threat)
        })
        .add_commander_measures("{}.prey", |senses, target| {
            senses
                .board
                .group_beliefs
                .target_position(target)
                .map_or(0.0, |position| senses.influence(position).prey)
        });
}

/// Extra cells that an army would walk to meet one fighter fewer, and to find one more worker.
const THREAT_WEIGHT: f32 = 6.0;
const PREY_WEIGHT: f32 = 4.0;
/// Extra cells that builders would walk for one more deposit.
const DEPOSIT_WEIGHT: f32 = 10.0;

pub(super) fn update(map: &mut InfluenceMap, team: &Team, world: &SharedState) {
    for contact in team
        .knowledge
        .contacts()
        .iter()
        .filter(|contact| contact.is_armed() || contact.thing.unit().is_some())
    {
        let strength = contact.threat * contact.health;
        map.insert(InfluenceSource {
            thing: contact.thing,
            at: contact.place.centre,
            seen: contact.seen,
            strength,
        });
    }
    map.sources.retain(|source| is_current(source, team, world));
}

/// Whether `source` stays on the map: a unit until it is stale or seen to die, and a building while
/// it is a contact.
fn is_current(source: &InfluenceSource, team: &Team, world: &SharedState) -> bool {
    let Some(id) = source.thing.unit() else {
        return team.knowledge.contact(source.thing).is_some();
    };
    let age = world.now.since(source.seen);
    let was_seen_to_die = age < FRESH_SECONDS && !world.spatial_index.unit(id).is_alive();
    age < InfluenceSource::FADE_SECONDS && !was_seen_to_die
}

impl CommanderSenses<'_> {
    fn influence(&self, place: Vec2) -> Influence {
        self.board.influence(place, *self.world.now)
    }

    fn least_defended(&self, places: impl Iterator<Item = Vec2>, prey_weight: f32) -> Option<Vec2> {
        places.min_by_key(|&place| {
            let Influence { threat, prey } = self.influence(place);
            FloatOrd(
                self.ground.tie_break.distance(self.origin(), place) + threat * THREAT_WEIGHT
                    - prey * prey_weight,
            )
        })
    }
}

/// Expects enemy workers at the deposits that are near enemy buildings, or near workers that have
/// been seen.
fn prey(senses: &CommanderSenses, _: &KeyPlaces) -> Option<Vec2> {
    let workers = senses
        .board
        .memory
        .influence
        .sources
        .iter()
        .filter(|source| source.strength == 0.0);
    let is_worked = |&at: &Vec2| {
        senses
            .enemy_buildings()
            .any(|building| building.distance(at) < NEAR_RADIUS / 1.5)
            || workers
                .clone()
                .any(|worker| worker.at.distance(at) < NEAR_RADIUS / 3.0)
    };
    let is_in_reach = |&centre: &Vec2| senses.can_break_through_to(Footprint { centre, half: 0.5 });
    let deposits = senses.wanted_deposits().map(|deposit| deposit.at.centre());
    senses.least_defended(deposits.filter(is_worked).filter(is_in_reach), PREY_WEIGHT)
}

fn weak_spot(senses: &CommanderSenses, _: &KeyPlaces) -> Option<Vec2> {
    senses.least_defended(
        senses
            .enemy_buildings()
            .filter_map(|place| senses.attack_position(place)),
        0.0,
    )
}

/// The best place for a new base: rich in deposits, near home and away from threats.
fn rich_ground(senses: &CommanderSenses, key_places: &KeyPlaces) -> Option<Vec2> {
    let unclaimed = senses.unclaimed_deposits(key_places);
    let cost = |&place: &Vec2| {
        let near = unclaimed
            .iter()
            .filter(|deposit| deposit.at.centre().distance(place) < NEAR_RADIUS / 2.0);
        let richness = near.count() as f32 * DEPOSIT_WEIGHT;
        let remoteness = senses.ground.tie_break.distance(key_places.home, place)
            - place.distance(key_places.danger) / 2.0;
        FloatOrd(remoteness + senses.influence(place).threat * THREAT_WEIGHT - richness)
    };
    let best = unclaimed
        .iter()
        .map(|deposit| deposit.at.centre())
        .min_by_key(cost)?;
    Some(senses.middle_of_cluster(best, &unclaimed))
}
