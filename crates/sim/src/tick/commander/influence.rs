//! Keeping the influence map, and the targets and measures that are read off it.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};

use super::survey::{AddToSurvey, CommanderSenses, FRESH, NEAR};
use super::targets::Bearings;
use crate::map::Footprint;
use crate::state::{Influence, InfluenceMap, InfluenceSource, SharedState, Team};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_target("prey", prey)
        .add_commander_target("weak_spot", weak_spot)
        .add_commander_target("rich_ground", rich_ground)
        .add_commander_measures("{}.threat", |survey, target| {
            survey.board.overview.mark(target).map_or(0.0, |mark| survey.influence(mark).threat)
        })
        .add_commander_measures("{}.prey", |survey, target| {
            survey.board.overview.mark(target).map_or(0.0, |mark| survey.influence(mark).prey)
        });
}

/// Cells that an army would go further to meet one fighter less, and to find one worker more.
const WORTH_OF_THREAT: f32 = 6.0;
const WORTH_OF_PREY: f32 = 4.0;
/// Cells that builders would go further for one more deposit.
const WORTH_OF_DEPOSIT: f32 = 10.0;

pub(super) fn update(map: &mut InfluenceMap, team: &Team, world: &SharedState) {
    let now = *world.now;
    for contact in
        team.knowledge.contacts().iter().filter(|contact| contact.is_armed() || contact.thing.unit().is_some())
    {
        let strength = contact.threat * contact.health;
        map.note(InfluenceSource { thing: contact.thing, at: contact.place.centre, seen: contact.seen, strength });
    }
    map.traces.retain(|trace| match trace.thing.unit() {
        Some(id) => {
            let age = now.since(trace.seen);
            let was_seen_to_fall = age < FRESH && !world.spatial_index.figure(id).is_alive();
            age < InfluenceSource::LASTS && !was_seen_to_fall
        }
        None => team.knowledge.contact(trace.thing).is_some(),
    });
}

impl CommanderSenses<'_> {
    fn influence(&self, place: Vec2) -> Influence {
        self.board.influence(place, *self.world.now)
    }

    fn softest(&self, places: impl Iterator<Item = Vec2>, worth_of_prey: f32) -> Option<Vec2> {
        places.min_by_key(|&place| {
            let Influence { threat, prey } = self.influence(place);
            FloatOrd(self.ground.lean.distance(self.foot(), place) + threat * WORTH_OF_THREAT - prey * worth_of_prey)
        })
    }
}

/// Workers are looked for at the deposits that lie by the enemy's buildings, or where some have been seen.
fn prey(survey: &CommanderSenses, _: &Bearings) -> Option<Vec2> {
    let workers = survey.board.campaign.influence.traces.iter().filter(|trace| trace.strength == 0.0);
    let is_worked = |&at: &Vec2| {
        survey.enemy_buildings().any(|building| building.distance(at) < NEAR / 1.5)
            || workers.clone().any(|worker| worker.at.distance(at) < NEAR / 3.0)
    };
    let is_in_reach = |&centre: &Vec2| survey.can_get_to(Footprint { centre, half: 0.5 });
    let deposits = survey.wanted_deposits().map(|deposit| deposit.at.centre());
    survey.softest(deposits.filter(is_worked).filter(is_in_reach), WORTH_OF_PREY)
}

fn weak_spot(survey: &CommanderSenses, _: &Bearings) -> Option<Vec2> {
    survey.softest(survey.enemy_buildings().filter_map(|place| survey.stand_against(place)), 0.0)
}

/// Where a base would have most to harvest, near home and out of harm's way.
fn rich_ground(survey: &CommanderSenses, bearings: &Bearings) -> Option<Vec2> {
    let unclaimed = survey.unclaimed_deposits(bearings);
    let cost = |&place: &Vec2| {
        let near = unclaimed.iter().filter(|deposit| deposit.at.centre().distance(place) < NEAR / 2.0);
        let riches = near.count() as f32 * WORTH_OF_DEPOSIT;
        let remoteness = survey.ground.lean.distance(bearings.home, place) - place.distance(bearings.danger) / 2.0;
        FloatOrd(remoteness + survey.influence(place).threat * WORTH_OF_THREAT - riches)
    };
    let best = unclaimed.iter().map(|deposit| deposit.at.centre()).min_by_key(cost)?;
    Some(survey.middle_of_cluster(best, &unclaimed))
}
