//! Places of work: deposits and stores, and how one is chosen among many.

use bevy_app::App;
use ironwill_mind::Mistake;
use serde::Deserialize;

use super::{Search, WORTH_OF_STAYING};
use crate::ids::{BuildingId, DepositId, ResourceId, Thing};
use crate::level::Building;
use crate::map::Footprint;
use crate::map::{Hazard, cheapest_with};
use crate::rules::{Arguments, Tables, Tag};
use crate::state::Aim;
use crate::state::HEEDED_WITHIN;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Deposit", |search, arguments| search.deposit(arguments));
    app.add_sensor("Store", |search, arguments| search.store(arguments));
}

/// The only resource that will do, if any.
struct Only(Option<ResourceId>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOnly {
    resource: Option<String>,
}

impl Arguments for Only {
    type Written = WrittenOnly;

    fn compile(written: WrittenOnly, names: &Tables) -> Result<Self, Mistake> {
        written.resource.map(|name| names.resources.find(&name)).transpose().map(Self)
    }
}

/// Cells that a harvester would walk further for a resource that is listed in `wants`, for one that
/// is lacking at all, and for one that is lacking wholly.
const WORTH_OF_LISTED: f32 = 2000.0;
const WORTH_OF_LACKING: f32 = 200.0;
const WORTH_OF_NEED: f32 = 200.0;

/// Cells that are searched first. The rest of the map is searched only if something there could be better.
const NEARBY: f32 = 36.0;
/// Cells that a unit would walk further to spare itself a store that it has failed at, or that is under fire.
const LAST_RESORT: f32 = 1000.0;

impl Search<'_> {
    /// Whether the unit can get to `aim`, has not failed there, and its team knows of no enemy there that it would run from.
    pub(super) fn is_workable(&self, aim: &Aim) -> bool {
        let world = self.senses.world;
        let timid = world.rules().any_tagged(self.board.goals(), Tag::Flees);
        let watched = || {
            let team = self.senses.unit.team;
            let place = aim.place.centre;
            let wariness = self.board.wariness(self.senses.team);
            let furthest =
                (world.rules().longest_range() + HEEDED_WITHIN).max(world.rules().tuning.danger_radius) * wariness;
            let reported =
                world.census.reports(team, place, furthest).map(|index| &self.senses.knowledge().contacts[index]);
            reported.chain(self.board.contacts()).filter(|enemy| enemy.is_armed()).any(|enemy| {
                Hazard { at: enemy.place.centre, radius: world.berth(team, enemy, place) * wariness }
                    .covers(place, world.map())
            })
        };
        !self.board.shuns(aim.thing) && self.senses.can_reach(aim.place) && !(timid && watched())
    }

    pub(super) fn deposit_aim(&self, id: DepositId) -> Aim {
        let deposit = &self.senses.world.deposits[id];
        let thing = Thing::Deposit(id);
        let seen = self.senses.knowledge().deposit(id).unwrap_or(self.senses.now);
        Aim {
            resource: Some(deposit.resource),
            wait: self.board.memory.expected_wait(thing),
            ..Aim::at(thing, deposit.footprint(), seen)
        }
    }

    pub(super) fn building_aim(&self, id: BuildingId) -> Aim {
        let building = &self.senses.world.buildings[id];
        let thing = Thing::Building(id);
        Aim {
            health: building.health,
            wait: self.board.memory.expected_wait(thing),
            ..Aim::at(thing, building.footprint, self.senses.now)
        }
    }

    pub(super) fn is_store(&self, building: &Building) -> bool {
        building.is_store(self.senses.world.rules())
    }

    /// Picks a source afresh for each trip. On the way it changes only for a queue, and only once.
    pub(super) fn source(&mut self, refreshed: Option<Aim>, best: impl Fn(&Self) -> Option<Aim>) -> Option<Aim> {
        let new_trip = self.board.readings.load.is_some() && self.senses.body.load.is_none();
        let firm = self.current.is_some_and(|aim| aim.firm);
        match refreshed.filter(|aim| !new_trip && self.is_workable(aim)) {
            Some(aim) if firm || aim.wait == 0.0 || self.senses.body.load.is_some() => Some(Aim { firm, ..aim }),
            Some(aim) => best(self).map(|other| Aim { firm: other.thing != aim.thing, ..other }),
            None if self.may_search() || self.current.is_some() => best(self),
            None => None,
        }
    }

    /// The current target as it is believed to be now, if it is a deposit that still holds something.
    pub(super) fn current_deposit(&self) -> Option<Aim> {
        let Thing::Deposit(id) = self.current?.thing else { return None };
        self.senses.believes_in_deposit(id).then(|| self.deposit_aim(id))
    }

    /// In cells of walking, if the way were straight.
    fn effort_to(&self, thing: Thing, place: Footprint) -> f32 {
        let staying = if self.is_current(thing) { WORTH_OF_STAYING } else { 0.0 };
        self.senses.distance_to(place) + self.board.memory.expected_wait(thing) * self.senses.kind.speed - staying
    }

    pub(super) fn effort(&self, aim: &Aim) -> f32 {
        self.effort_to(aim.thing, aim.place)
    }

    fn deposit(&mut self, &Only(only): &Only) -> Option<Aim> {
        if let Some(Thing::Deposit(id)) = self.board.order().map(|order| order.thing).filter(|_| only.is_none()) {
            return (!self.senses.has_seen_empty(id)).then(|| self.deposit_aim(id));
        }
        let team = self.senses.team;
        let worth = |resource: ResourceId| match (team.want(resource), team.need(resource)) {
            (None, _) => 0.0,
            (_, 0.0) => WORTH_OF_LISTED,
            (_, need) => WORTH_OF_LISTED + WORTH_OF_LACKING + need * WORTH_OF_NEED,
        };
        self.source(self.current_deposit(), |search| {
            let world = search.senses.world;
            let deposits = &search.senses.world.deposits;
            let best_of = |ids: &mut dyn Iterator<Item = DepositId>| {
                let wanted = ids
                    .map(|id| (id, &deposits[id]))
                    .filter(|(_, deposit)| only.is_none_or(|only| deposit.resource == only));
                let priced = wanted.map(|(id, deposit)| {
                    (search.effort_to(Thing::Deposit(id), deposit.footprint()) - worth(deposit.resource), id)
                });
                let detour = |&id: &DepositId| {
                    let aim = search.deposit_aim(id);
                    (search.senses.believes_in_deposit(id) && search.is_workable(&aim))
                        .then(|| search.senses.detour_to(aim.place))?
                };
                cheapest_with(priced, detour)
            };
            let most_worth = team.wants.iter().map(|want| worth(want.0)).fold(0.0, f32::max);
            let nearby = best_of(&mut world.fixtures.deposits_near(search.at, NEARBY));
            let unbeatable = nearby.filter(|&(cost, _)| cost < NEARBY - 2.0 * WORTH_OF_STAYING - most_worth);
            unbeatable.or_else(|| best_of(&mut deposits.iter().map(|(id, _)| id))).map(|(_, id)| search.deposit_aim(id))
        })
    }

    pub(super) fn nearest_store(&self) -> Option<Aim> {
        let world = self.senses.world;
        let best_of = |ids: &mut dyn Iterator<Item = BuildingId>| {
            let own = ids
                .filter(|&id| world.buildings[id].team == self.senses.unit.team && self.is_store(&world.buildings[id]));
            let priced = own.map(|id| self.building_aim(id)).map(|aim| (self.effort(&aim), aim));
            cheapest_with(priced, |aim| {
                Some(self.senses.detour_to(aim.place)? + if self.is_workable(aim) { 0.0 } else { LAST_RESORT })
            })
        };
        let nearby = best_of(&mut world.fixtures.buildings_near(self.at, NEARBY));
        let unbeatable = nearby.filter(|&(cost, _)| cost < NEARBY - WORTH_OF_STAYING);
        unbeatable.or_else(|| best_of(&mut world.buildings.iter().map(|(id, _)| id))).map(|(_, aim)| aim)
    }

    fn store(&mut self, (): &()) -> Option<Aim> {
        let new_trip = self.board.readings.load != self.senses.body.load;
        let valid = |search: &Self, aim: &Aim| match aim.thing {
            Thing::Building(id) => {
                !new_trip && search.is_store(&search.senses.world.buildings[id]) && search.senses.can_reach(aim.place)
            }
            _ => false,
        };
        // A team always knows how its own buildings stand.
        self.keep_or(valid, |search| search.nearest_store()).map(|aim| Aim { seen: self.senses.now, ..aim })
    }
}
