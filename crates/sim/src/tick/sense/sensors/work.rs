//! Places of work: deposits and stores, and how one is chosen among many.

use bevy_app::App;

use super::query::Scorer;
use super::{Search, WORTH_OF_STAYING};
use crate::ids::{BuildingId, DepositId, Thing};
use crate::level::Building;
use crate::map::{Hazard, cheapest_with};
use crate::rules::{Finds, Query, Tag};
use crate::state::Aim;
use crate::state::HEEDED_WITHIN;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Store", |search, arguments| search.store(arguments)).finding(Finds::BUILDINGS);
}

/// Cells that are searched first. The rest of the map is searched only if something there could be better.
const NEARBY: f32 = 36.0;
/// Cells that a unit would walk further to spare itself a store that it has failed at, or that is under fire.
const LAST_RESORT: f32 = 1000.0;

impl Search<'_> {
    /// Whether the unit can get to `aim`, has not failed there, and its team knows of no enemy there that it would run from.
    pub(super) fn is_workable(&self, aim: &Aim) -> bool {
        let world = self.senses.world;
        let timid = self.senses.rules.any_tagged(self.board.goals(), Tag::Flees);
        let watched = || {
            let team = self.senses.unit.team;
            let place = aim.place.centre;
            let wariness = self.board.wariness(self.senses.team);
            let furthest =
                (world.setting.longest_range + HEEDED_WITHIN).max(self.senses.rules.tuning.danger_radius) * wariness;
            let reported = world
                .spatial_index
                .reports(team, place, furthest)
                .map(|index| &self.senses.knowledge().contacts[index]);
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
        building.is_store(self.senses.rules)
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
    pub(super) fn effort(&self, aim: &Aim) -> f32 {
        let staying = if self.is_current(aim.thing) { WORTH_OF_STAYING } else { 0.0 };
        self.senses.distance_to(aim.place) + self.board.memory.expected_wait(aim.thing) * self.senses.kind.speed
            - staying
    }

    pub(super) fn deposit(&mut self, query: &Query) -> Option<Aim> {
        if let Some(Thing::Deposit(id)) = self.board.order().map(|order| order.thing).filter(|_| query.kinds.is_empty())
        {
            return (!self.senses.has_seen_empty(id)).then(|| self.deposit_aim(id));
        }
        self.source(self.current_deposit(), |search| {
            let world = search.senses.world;
            let scorer = Scorer::new(search, query);
            let near =
                scorer.deposits(world.fixtures.deposits_near(search.at, NEARBY)).filter(|near| scorer.admits(near));
            let nearby = scorer.best_with_merit(near);
            let unbeatable =
                nearby.filter(|(score, _)| scorer.least_cost_beyond(NEARBY).is_some_and(|least| score.cost < least));
            unbeatable.map(|(_, best)| best).or_else(|| scorer.best(scorer.candidates())).map(|best| best.aim)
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
