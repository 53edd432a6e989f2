//! Places of work: deposits and stores, and how one is chosen among many.

use super::{Search, WORTH_OF_STAYING, cheapest_that};
use crate::map::Hazards;
use crate::sense::scenery::{believes_in_deposit, is_seen_empty};
use crate::{Aim, Building, BuildingId, DepositId, Footprint, OrderKind, ResourceId, Thing};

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
        let world = self.observer.world;
        let timid = self.board.goals.contains(world.rules().goals.flee);
        let watched = || {
            let hazards = Hazards {
                map: world.map(),
                sources: &self.board.dangers(),
                radius: world.danger_radius(self.observer.unit.team),
            };
            hazards.exposure(aim.place.centre).is_some()
        };
        !self.board.shuns(aim.thing) && self.observer.can_reach(aim.place) && !(timid && watched())
    }

    fn expected_wait(&self, thing: Thing) -> f32 {
        self.board.queues.iter().find(|queue| queue.at == thing).map_or(0.0, |queue| queue.seconds)
    }

    pub(super) fn deposit_aim(&self, id: DepositId) -> Aim {
        let (deposit, thing) = (&self.observer.world.deposits[id], Thing::Deposit(id));
        let seen = self.observer.knowledge().deposit(id).unwrap_or(self.observer.now);
        Aim {
            resource: Some(deposit.resource),
            wait: self.expected_wait(thing),
            ..Aim::at(thing, deposit.footprint(), seen)
        }
    }

    pub(super) fn building_aim(&self, id: BuildingId) -> Aim {
        let (building, thing) = (&self.observer.world.buildings[id], Thing::Building(id));
        Aim {
            health: building.health,
            wait: self.expected_wait(thing),
            ..Aim::at(thing, building.footprint, self.observer.now)
        }
    }

    pub(super) fn is_store(&self, building: &Building) -> bool {
        building.is_store(self.observer.world.rules())
    }

    /// Picks a source afresh for each trip. On the way it changes only for a queue, and only once.
    pub(super) fn source(&mut self, refreshed: Option<Aim>, best: impl Fn(&Self) -> Option<Aim>) -> Option<Aim> {
        let new_trip = self.board.load.is_some() && self.observer.body.load.is_none();
        let firm = self.current.is_some_and(|aim| aim.firm);
        match refreshed.filter(|aim| !new_trip && self.is_workable(aim)) {
            Some(aim) if firm || aim.wait == 0.0 || self.observer.body.load.is_some() => Some(Aim { firm, ..aim }),
            Some(aim) => best(self).map(|other| Aim { firm: other.thing != aim.thing, ..other }),
            None if self.may_search() || self.current.is_some() => best(self),
            None => None,
        }
    }

    /// The current target as it is believed to be now, if it is a deposit that still holds something.
    pub(super) fn current_deposit(&self) -> Option<Aim> {
        let Thing::Deposit(id) = self.current?.thing else { return None };
        believes_in_deposit(self.observer, self.findings, id).then(|| self.deposit_aim(id))
    }

    /// In cells of walking.
    fn effort_to(&self, thing: Thing, place: Footprint) -> f32 {
        let staying = if self.is_current(thing) { WORTH_OF_STAYING } else { 0.0 };
        place.distance(self.board.at) + self.expected_wait(thing) * self.observer.kind.speed - staying
    }

    pub(super) fn effort(&self, aim: &Aim) -> f32 {
        self.effort_to(aim.thing, aim.place)
    }

    pub(super) fn deposit(&mut self, only: Option<ResourceId>) -> Option<Aim> {
        if let Some(Thing::Deposit(id)) =
            self.board.order.filter(|order| order.kind == OrderKind::Harvest && only.is_none()).map(|order| order.thing)
        {
            return (!is_seen_empty(self.observer, self.findings, id)).then(|| self.deposit_aim(id));
        }
        let team = self.observer.team;
        let worth = |resource: ResourceId| match (team.want(resource), team.need(resource)) {
            (None, _) => 0.0,
            (_, 0.0) => WORTH_OF_LISTED,
            (_, need) => WORTH_OF_LISTED + WORTH_OF_LACKING + need * WORTH_OF_NEED,
        };
        self.source(self.current_deposit(), |search| {
            let (world, deposits) = (search.observer.world, &search.observer.world.deposits);
            let best_of = |ids: &mut dyn Iterator<Item = DepositId>| {
                let wanted = ids
                    .map(|id| (id, &deposits[id]))
                    .filter(|(_, deposit)| only.is_none_or(|only| deposit.resource == only));
                let priced = wanted.map(|(id, deposit)| {
                    (search.effort_to(Thing::Deposit(id), deposit.footprint()) - worth(deposit.resource), id)
                });
                let usable = |&id: &DepositId| {
                    believes_in_deposit(search.observer, search.findings, id)
                        && search.is_workable(&search.deposit_aim(id))
                };
                cheapest_that(priced, usable).map(|id| search.deposit_aim(id))
            };
            let most_worth = team.wants.iter().map(|want| worth(want.0)).fold(0.0, f32::max);
            let unbeatable = |aim: &Aim| {
                search.effort(aim) - aim.resource.map_or(0.0, worth) < NEARBY - 2.0 * WORTH_OF_STAYING - most_worth
            };
            let nearby = world
                .fixtures
                .0
                .near(search.board.at, NEARBY)
                .filter_map(|(_, thing)| if let Thing::Deposit(id) = thing { Some(id) } else { None });
            best_of(&mut { nearby }).filter(unbeatable).or_else(|| best_of(&mut deposits.iter().map(|(id, _)| id)))
        })
    }

    pub(super) fn nearest_store(&self) -> Option<Aim> {
        let world = self.observer.world;
        let best_of = |ids: &mut dyn Iterator<Item = BuildingId>| {
            let own = ids
                .map(|id| (id, &world.buildings[id]))
                .filter(|(_, building)| building.team == self.observer.unit.team);
            let priced = own.map(|(id, building)| {
                let shunned = if self.board.shuns(Thing::Building(id)) { 1000.0 } else { 0.0 };
                (self.effort_to(Thing::Building(id), building.footprint) + shunned, (id, building))
            });
            cheapest_that(priced, |(_, building)| {
                self.is_store(building) && self.observer.can_reach(building.footprint)
            })
            .map(|(id, _)| self.building_aim(id))
        };
        let unbeatable = |aim: &Aim| !self.board.shuns(aim.thing) && self.effort(aim) < NEARBY - WORTH_OF_STAYING;
        best_of(&mut world.fixtures.buildings_near(self.board.at, NEARBY))
            .filter(unbeatable)
            .or_else(|| best_of(&mut world.buildings.iter().map(|(id, _)| id)))
    }

    pub(super) fn store(&mut self) -> Option<Aim> {
        let new_trip = self.board.load != self.observer.body.load;
        let valid = |search: &Self, aim: &Aim| match aim.thing {
            Thing::Building(id) => {
                !new_trip
                    && search.is_store(&search.observer.world.buildings[id])
                    && search.observer.can_reach(aim.place)
            }
            _ => false,
        };
        // A team always knows how its own buildings stand.
        self.keep_or(valid, |search| search.nearest_store()).map(|aim| Aim { seen: self.observer.now, ..aim })
    }
}
