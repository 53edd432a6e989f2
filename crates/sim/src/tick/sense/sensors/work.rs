//! Places of work: deposits and stores, and how one is chosen among many.

use bevy_app::App;
use ironwill_mind::Mistake;
use serde::Deserialize;

use super::{Search, WORTH_OF_STAYING, cheapest_that};
use crate::ids::{BuildingId, DepositId, ResourceId, Thing};
use crate::level::Building;
use crate::map::{Footprint, Hazards};
use crate::rules::{Arguments, Tables, Tag};
use crate::state::Aim;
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

impl Search<'_> {
    /// Whether the unit can get to `aim`, has not failed there, and knows of no enemy there that it would run from.
    pub(super) fn is_workable(&self, aim: &Aim) -> bool {
        let world = self.senses.world;
        let timid = world.rules().any_tagged(self.board.goals(), Tag::Flees);
        let watched = || {
            let hazards = Hazards {
                map: world.map(),
                sources: &self.board.memory.dangers(),
                radius: world.danger_radius(self.senses.unit.team),
            };
            hazards.exposure(aim.place.centre).is_some()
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

    /// In cells of walking.
    fn effort_to(&self, thing: Thing, place: Footprint) -> f32 {
        let staying = if self.is_current(thing) { WORTH_OF_STAYING } else { 0.0 };
        place.distance(self.at) + self.board.memory.expected_wait(thing) * self.senses.kind.speed - staying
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
                let usable = |&id: &DepositId| {
                    search.senses.believes_in_deposit(id) && search.is_workable(&search.deposit_aim(id))
                };
                cheapest_that(priced, usable).map(|id| search.deposit_aim(id))
            };
            let most_worth = team.wants.iter().map(|want| worth(want.0)).fold(0.0, f32::max);
            let unbeatable = |aim: &Aim| {
                search.effort(aim) - aim.resource.map_or(0.0, worth) < NEARBY - 2.0 * WORTH_OF_STAYING - most_worth
            };
            best_of(&mut world.fixtures.deposits_near(search.at, NEARBY))
                .filter(unbeatable)
                .or_else(|| best_of(&mut deposits.iter().map(|(id, _)| id)))
        })
    }

    pub(super) fn nearest_store(&self) -> Option<Aim> {
        let world = self.senses.world;
        let best_of = |ids: &mut dyn Iterator<Item = BuildingId>| {
            let own =
                ids.map(|id| (id, &world.buildings[id])).filter(|(_, building)| building.team == self.senses.unit.team);
            let priced = own.map(|(id, building)| {
                let shunned = if self.board.shuns(Thing::Building(id)) { 1000.0 } else { 0.0 };
                (self.effort_to(Thing::Building(id), building.footprint) + shunned, (id, building))
            });
            cheapest_that(priced, |(_, building)| self.is_store(building) && self.senses.can_reach(building.footprint))
                .map(|(id, _)| self.building_aim(id))
        };
        let unbeatable = |aim: &Aim| !self.board.shuns(aim.thing) && self.effort(aim) < NEARBY - WORTH_OF_STAYING;
        best_of(&mut world.fixtures.buildings_near(self.at, NEARBY))
            .filter(unbeatable)
            .or_else(|| best_of(&mut world.buildings.iter().map(|(id, _)| id)))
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
