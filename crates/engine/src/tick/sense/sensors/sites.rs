//! Sensors for builders: sites, damaged buildings, and where to fetch and return material.

use bevy_app::App;
use ironwill_level::Building;
use ironwill_map::min_by_lazy_cost;
use ironwill_rules::{BuildingId, DepositId, ResourceId, TargetTypes, Thing};

use super::Search;
use crate::state::{Aim, Trip};
use crate::tick::sense::sensors::SWITCH_COST;
use crate::tick::sense::{AddSensor, Senses};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Site", |search, arguments| search.site(arguments))
        .about("The team's nearest unfinished building, preferring one that the unit can supply.")
        .targets(TargetTypes::BUILDINGS)
        .provides = &["load_needed"];
    app.add_sensor("Damaged", |search, arguments| search.damaged(arguments))
        .about(
            "The team's nearest finished building that needs repair, and has too few builders \
             coming to it.",
        )
        .targets(TargetTypes::BUILDINGS);
    app.add_sensor("Material", |search, arguments| search.material(arguments))
        .about(
            "The deposit or store from which it is quickest to fetch something that the \
             unit's building site lacks.",
        )
        .targets(TargetTypes::STOCKS);
    app.add_sensor("Dump", |search, arguments| search.dump(arguments))
        .about(
            "The nearest store, or deposit of the same resource, at which the unit can leave \
             its load.",
        )
        .targets(TargetTypes::STOCKS);
}

/// Extra cells that a builder would walk for a material that is all that the site needs. A smaller
/// share earns less.
const NEEDED_MATERIAL_BONUS: f32 = 8.0;
/// Cells by which another site must be nearer for a builder to leave the one that it is fetching
/// for.
const CURRENT_SITE_BONUS: f32 = 100.0;
/// Cells that a builder would walk further for a site that is all but finished, than for one that
/// is not begun.
const PROGRESS_BONUS: f32 = 20.0;
/// Cells that a builder would walk further for a site that it can bring something to.
const UNSUPPLIED_PENALTY: f32 = 1000.0;
/// How many builders go to a building that has no health left. Less damage draws fewer.
const REPAIRERS_FOR_A_RUIN: f32 = 10.0;

impl Search<'_> {
    fn deposits_within(&self, radius: f32) -> impl Iterator<Item = DepositId> {
        self.senses
            .world
            .static_index
            .deposits_near(self.at, radius + 1.0)
    }

    /// Whether a site would lack a load from `source` even after those that friends are bringing.
    /// Under an order the unit fetches whatever it lacks now.
    fn has_use_for(&self, id: BuildingId, source: &Aim) -> bool {
        let Senses { world, unit, .. } = *self.senses;
        let site = &world.buildings[id];
        let Some(resource) = source.resource.filter(|&resource| site.lacks(resource) > 0) else {
            return false;
        };
        let distance =
            source.place.distance(self.at) + site.footprint.distance(source.place.centre);
        let trip = Trip {
            to: Thing::Building(id),
            resource: Some(resource),
            unit: unit.id,
            distance,
        };
        self.board.order().is_some()
            || world.amount_ahead_of(trip, unit.team) < world.ration(id, resource)
                && !self.is_spoken_for(source)
    }

    /// The places that the unit believes to have something for the site `id`: the nearest store,
    /// and the deposits within `radius`.
    fn sources_for(&self, id: BuildingId, radius: f32) -> impl Iterator<Item = Aim> {
        let in_stock = self.senses.world.buildings[id]
            .needs
            .iter()
            .map(|need| need.0)
            .filter(|&resource| self.senses.team.stock(resource) > 0);
        let stores = in_stock.filter_map(|resource| {
            Some(Aim {
                resource: Some(resource),
                ..self.nearest_store()?
            })
        });
        let known = self
            .deposits_within(radius)
            .filter(|&id| self.senses.believes_in_deposit(id));
        known
            .map(|id| self.deposit_aim(id))
            .chain(stores)
            .filter(move |aim| self.has_use_for(id, aim) && self.is_workable(aim))
    }

    /// The buildings with these `ids`. Under an order, only the one that it names.
    fn jobs(
        &self,
        ids: impl Iterator<Item = BuildingId>,
    ) -> impl Iterator<Item = (Aim, BuildingId)> {
        let ordered = self
            .board
            .order()
            .filter(|order| self.senses.rules.order(order.id).names_its_site)
            .map(|order| order.thing);
        let world = self.senses.world;
        ids.filter(move |&id| ordered.is_none_or(|thing| thing == Thing::Building(id)))
            .filter(|&id| {
                world.buildings[id].team == self.senses.unit.team && world.buildings[id].stands()
            })
            .map(|id| (self.building_aim(id), id))
    }

    /// Whether a damaged building has fewer friends coming to it than the damage is worth.
    fn needs_another_repairer(&self, aim: &Aim) -> bool {
        let Senses { world, unit, .. } = *self.senses;
        let distance = aim.place.distance(self.at);
        let trip = Trip {
            to: aim.thing,
            resource: None,
            unit: unit.id,
            distance,
        };
        self.board.order().is_some()
            || (world.amount_ahead_of(trip, unit.team) as f32)
                < (1.0 - aim.health) * REPAIRERS_FOR_A_RUIN
    }

    fn damaged(&mut self, (): &()) -> Option<Aim> {
        self.nearest_first(SWITCH_COST, |radius| {
            let index = self.senses.world.spatial_index;
            let damaged = self
                .jobs(index.damaged_near(self.senses.unit.team, self.at, radius))
                .filter(|(aim, _)| self.needs_another_repairer(aim) && self.is_workable(aim));
            self.cheapest_by_walk(damaged.map(|(aim, _)| (self.travel_cost(&aim), aim)))
        })
    }

    /// The material that the unit has set out for, until it has delivered that.
    fn fetched(&self) -> Option<ResourceId> {
        self.current.filter(|_| !self.is_new_trip())?.resource
    }

    /// The nearest site that lacks what the unit carries, or that it can fetch something for.
    fn best_site(&self) -> Option<(Aim, BuildingId)> {
        let bonus = if self.fetched().is_some() {
            CURRENT_SITE_BONUS
        } else {
            SWITCH_COST
        };
        self.nearest_first(bonus + PROGRESS_BONUS, |radius| {
            let (index, buildings) = (self.senses.world.spatial_index, self.senses.world.buildings);
            let sites = self
                .jobs(index.sites_near(self.senses.unit.team, self.at, radius))
                .filter(|(aim, id)| !buildings[*id].is_built() && self.is_workable(aim));
            let priced =
                sites.map(|(aim, site)| (self.site_cost(&aim, &buildings[site]), (aim, site)));
            min_by_lazy_cost(priced, |(aim, site)| {
                let penalty = if self.can_supply(*site) {
                    0.0
                } else {
                    UNSUPPLIED_PENALTY
                };
                Some(self.senses.detour_to(aim.place)? + penalty)
            })
        })
    }

    fn can_supply(&self, site: BuildingId) -> bool {
        match self.senses.body.load {
            Some((resource, _)) => self.senses.world.ration(site, resource) > 0,
            None => self
                .nearest_first(0.0, |radius| {
                    Some((0.0, self.sources_for(site, radius).next()?))
                })
                .is_some(),
        }
    }

    fn site_cost(&self, aim: &Aim, site: &Building) -> f32 {
        // Without this bonus a builder could oscillate: the walk to each site's material brings the
        // other site nearer.
        let is_fetching_for_site = self
            .fetched()
            .is_some_and(|resource| site.lacks(resource) > 0);
        let bonus = if is_fetching_for_site {
            CURRENT_SITE_BONUS
        } else {
            0.0
        };
        self.travel_cost(aim) - bonus - PROGRESS_BONUS * site.progress()
    }

    fn site(&mut self, (): &()) -> Option<Aim> {
        let best = self.best_site().map(|(aim, site)| {
            (
                aim,
                self.senses
                    .body
                    .load
                    .is_some_and(|load| self.senses.world.buildings[site].lacks(load.0) > 0),
            )
        });
        self.board
            .targets
            .set_load_needed(best.is_some_and(|(_, needed)| needed));
        best.map(|(aim, _)| aim)
    }

    fn material(&mut self, (): &()) -> Option<Aim> {
        let (_, site) = self.best_site()?;
        let world = self.senses.world;
        let in_store = self.current.filter(|aim| match (aim.thing, aim.resource) {
            (Thing::Building(store), Some(resource)) => {
                self.is_store(&world.buildings[store]) && self.senses.team.stock(resource) > 0
            }
            _ => false,
        });
        let refreshed = self
            .current_deposit()
            .or(in_store)
            .filter(|aim| self.has_use_for(site, aim));
        self.choose_source(refreshed, |search| {
            search.nearest_first(SWITCH_COST + NEEDED_MATERIAL_BONUS, |radius| {
                search.best_source_for(site, radius)
            })
        })
    }

    /// The source of material with the shortest trip, from the unit to the source and on to the site.
    fn best_source_for(&self, id: BuildingId, radius: f32) -> Option<(f32, Aim)> {
        let senses = self.senses;
        let site = &senses.world.buildings[id];
        let priced = self.sources_for(id, radius).map(|aim| {
            let share = aim.resource.map_or(0.0, |resource| {
                site.lacks(resource) as f32 / site.needed as f32
            });
            (
                self.travel_cost(&aim) + site.footprint.distance(aim.place.centre)
                    - share * NEEDED_MATERIAL_BONUS,
                aim,
            )
        });
        let total_detour = |aim: &Aim| {
            let on_to_site =
                senses
                    .ground
                    .detour(senses.world.map(), aim.place.centre, site.footprint);
            Some(senses.detour_to(aim.place)? + on_to_site.unwrap_or(0.0))
        };
        min_by_lazy_cost(priced, total_detour)
    }

    /// Where to leave a load that no site lacks: a store, or a deposit of that resource, even an
    /// emptied one.
    fn dump(&mut self, (): &()) -> Option<Aim> {
        let (resource, _) = self.senses.body.load?;
        let valid = |search: &Self, aim: &Aim| match aim.thing {
            Thing::Building(id) => search.is_store(&search.senses.world.buildings[id]),
            _ => true,
        };
        self.keep_or(valid, |search| {
            search.nearest_first(SWITCH_COST, |radius| search.best_dump(resource, radius))
        })
    }

    fn best_dump(&self, resource: ResourceId, radius: f32) -> Option<(f32, Aim)> {
        let matching = self
            .deposits_within(radius)
            .map(|id| (id, &self.senses.world.deposits[id]))
            .filter(|(_, deposit)| deposit.resource == resource);
        let known =
            matching.filter(|(_, deposit)| !self.senses.knowledge().is_undiscovered(deposit));
        let deposits = known
            .map(|(id, _)| self.deposit_aim(id))
            .filter(|aim| self.is_workable(aim));
        let places = deposits.chain(self.nearest_store());
        self.cheapest_by_walk(places.map(|aim| (self.travel_cost(&aim), aim)))
    }
}
