//! Sensors for workers: choosing among deposits and stores.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_level::Building;
use ironwill_map::{Hazard, min_by_lazy_cost};
use ironwill_mind::formula::range::ANY;
use ironwill_rules::{BuildingId, DepositId, Query, Tag, TargetTypes, Term, Thing};

use super::{SWITCH_COST, Search};
use crate::state::{Aim, FIELD_OF_FIRE_MARGIN, Trip, is_scarce};
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddSensor, Senses};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Store", |search, arguments| search.store(arguments))
        .about("The team's nearest building that takes loads.")
        .targets(TargetTypes::BUILDINGS);
}

use super::NEARBY_RADIUS;
/// Extra cells that a unit would walk to avoid a store that is blacklisted or under fire.
const UNWORKABLE_PENALTY: f32 = 1000.0;

impl Search<'_> {
    /// Whether `aim` is reachable, not blacklisted, and clear of known enemies that the unit would
    /// flee from.
    pub(super) fn is_workable(&self, aim: &Aim) -> bool {
        let flees = self.senses.rules.any_tagged(self.board.goals(), Tag::Flees);
        !self.board.is_blacklisted(aim.thing)
            && self.senses.can_reach(aim.place)
            && !(flees && self.is_threatened(aim.place.centre))
    }

    /// Whether friends who are nearer will take all that is left in a deposit or a store. A unit
    /// under an order goes all the same.
    pub(super) fn is_spoken_for(&self, source: &Aim) -> bool {
        let Senses {
            world, unit, team, ..
        } = *self.senses;
        let left = match (source.thing, source.resource) {
            (Thing::Deposit(id), _) => team.knowledge.amount_in(id, &world.deposits[id]),
            (_, resource) => resource.map_or(0, |resource| team.stock(resource)),
        };
        let distance = source.place.distance(self.at);
        let trip = Trip {
            to: source.thing,
            resource: source.resource,
            unit: unit.id,
            distance,
        };
        is_scarce(left)
            && self.senses.body.load.is_none()
            && self.board.order().is_none()
            && world.amount_ahead_of(trip, unit.team) >= left
    }

    /// Whether an armed enemy that the unit or its team knows of is too near `place`, with a line
    /// of sight to it.
    fn is_threatened(&self, place: Vec2) -> bool {
        let senses = self.senses;
        let world = senses.world;
        let team = senses.unit.team;
        let wariness = self.board.wariness(senses.team);
        let furthest = (world.config.longest_range + FIELD_OF_FIRE_MARGIN)
            .max(senses.rules.tuning.danger_radius)
            * wariness;
        let reported = world
            .spatial_index
            .contacts_near(team, place, furthest)
            .map(|(index, _)| &senses.knowledge().contacts[index]);
        reported
            .chain(self.board.contacts())
            .filter(|enemy| enemy.is_armed())
            .any(|enemy| {
                Hazard {
                    at: enemy.place.centre,
                    radius: world.safe_distance(team, enemy, place) * wariness,
                }
                .covers(place, world.map())
            })
    }

    pub(super) fn deposit_aim(&self, id: DepositId) -> Aim {
        self.senses
            .world
            .deposit_aim(self.senses.unit.team, self.board, id)
    }

    pub(super) fn building_aim(&self, id: BuildingId) -> Aim {
        self.senses.world.building_aim(self.board, id)
    }

    pub(super) fn is_store(&self, building: &Building) -> bool {
        building.is_store(self.senses.rules)
    }

    /// Whether the unit has put its load down since its last thought.
    pub(super) fn is_new_trip(&self) -> bool {
        self.board.readings.load.is_some() && self.senses.body.load.is_none()
    }

    /// Picks a new source for each trip. On the way the unit switches only to avoid a queue, and
    /// only once.
    pub(super) fn choose_source(
        &mut self,
        refreshed: Option<Aim>,
        best: impl Fn(&Self) -> Option<Aim>,
    ) -> Option<Aim> {
        let new_trip = self.is_new_trip();
        let committed = self.current.is_some_and(|aim| aim.committed);
        match refreshed.filter(|aim| !new_trip && self.is_workable(aim) && !self.is_spoken_for(aim))
        {
            Some(aim) if committed || aim.wait == 0.0 || self.senses.body.load.is_some() => {
                Some(Aim { committed, ..aim })
            }
            Some(aim) => best(self).map(|other| Aim {
                committed: other.thing != aim.thing,
                ..other
            }),
            None if self.may_search() || self.current.is_some() => best(self),
            None => None,
        }
    }

    /// The current target as it is believed to be now, if it is a deposit that still holds
    /// something.
    pub(super) fn current_deposit(&self) -> Option<Aim> {
        let Thing::Deposit(id) = self.current?.thing else {
            return None;
        };
        self.senses
            .believes_in_deposit(id)
            .then(|| self.deposit_aim(id))
    }

    /// The cost of going to `aim` in cells: the straight line and the expected wait, less a bonus
    /// for the current target.
    pub(super) fn travel_cost(&self, aim: &Aim) -> f32 {
        let bonus = if self.is_current(aim.thing) {
            SWITCH_COST
        } else {
            0.0
        };
        self.senses.distance_to(aim.place)
            + self.board.memory.expected_wait(aim.thing) * self.senses.body.speed(self.senses.kind)
            - bonus
    }

    pub(super) fn deposit(&mut self, query: &Query) -> Option<Aim> {
        if let Some(Thing::Deposit(id)) = self
            .board
            .order()
            .map(|order| order.thing)
            .filter(|_| query.kinds.is_empty())
        {
            return (!self.senses.has_seen_empty(id)).then(|| self.deposit_aim(id));
        }
        self.choose_source(self.current_deposit(), |search| search.best_deposit(query))
    }

    /// Scores the deposits nearby first, and all of them only if one further off could win.
    fn best_deposit(&self, query: &Query) -> Option<Aim> {
        let world = self.senses.world;
        let surroundings = Surroundings::of(self);
        let run = surroundings.run(query);
        let near = |all: &mut Vec<_>| {
            all.extend(
                world
                    .static_index
                    .deposits_near(self.at, NEARBY_RADIUS)
                    .filter_map(|id| run.deposit(id)),
            )
        };
        let mut nearby = run;
        nearby.given = Some(&near);
        let unbeatable = nearby.best().filter(|(score, _)| {
            query.factors().is_empty() && score.cost < self.least_cost_far_off(query)
        });
        unbeatable.or_else(|| run.best()).map(|(_, best)| best.aim)
    }

    /// The least that `query` can make of the cost of a deposit that is not nearby.
    fn least_cost_far_off(&self, query: &Query) -> f32 {
        let team = self.senses.team;
        let least = |wanted, need| {
            query.least_cost(&|term| match term {
                Term::It(feature) => match feature.measure.pattern {
                    "distance" | "walk" => (NEARBY_RADIUS - 1.0, ANY.1),
                    "detour" | "queue" | "wait" => (0.0, ANY.1),
                    "current" => (0.0, 1.0),
                    "wanted" => (wanted, wanted),
                    "need" => (need, need),
                    _ => ANY,
                },
                _ => ANY,
            })
        };
        team.wants
            .iter()
            .map(|&(resource, _)| least(1.0, team.need(resource)))
            .fold(least(0.0, 0.0), f32::min)
    }

    pub(super) fn nearest_store(&self) -> Option<Aim> {
        let world = self.senses.world;
        if !world.spatial_index.has_buildings(self.senses.unit.team) {
            return None;
        }
        self.nearest_first(SWITCH_COST, |radius| {
            self.best_store_among(world.static_index.buildings_near(self.at, radius))
        })
    }

    /// The cheapest of the team's stores among `ids`, with its cost.
    fn best_store_among(&self, ids: impl Iterator<Item = BuildingId>) -> Option<(f32, Aim)> {
        let world = self.senses.world;
        let own = ids.filter(|&id| {
            world.buildings[id].team == self.senses.unit.team && self.is_store(&world.buildings[id])
        });
        let priced = own
            .map(|id| self.building_aim(id))
            .map(|aim| (self.travel_cost(&aim), aim));
        min_by_lazy_cost(priced, |aim| {
            Some(
                self.senses.detour_to(aim.place)?
                    + if self.is_workable(aim) {
                        0.0
                    } else {
                        UNWORKABLE_PENALTY
                    },
            )
        })
    }

    fn store(&mut self, (): &()) -> Option<Aim> {
        let new_trip = self.board.readings.load != self.senses.body.load;
        let valid = |search: &Self, aim: &Aim| match aim.thing {
            Thing::Building(id) => {
                !new_trip
                    && search.is_store(&search.senses.world.buildings[id])
                    && search.senses.can_reach(aim.place)
            }
            _ => false,
        };
        // A team always knows the state of its own buildings.
        self.keep_or(valid, |search| search.nearest_store())
            .map(|aim| Aim {
                seen: self.senses.now,
                ..aim
            })
    }
}
