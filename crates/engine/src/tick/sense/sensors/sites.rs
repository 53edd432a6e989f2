//! Sensors for builders: sites, damaged buildings, and where to fetch and return material.

use bevy_app::App;
use ironwill_level::Building;
use ironwill_map::min_by_lazy_cost;
use ironwill_rules::{BuildingId, DepositId, ResourceId, TargetTypes, Thing};

use super::Search;
use crate::state::Aim;
use crate::tick::sense::AddSensor;
use crate::tick::sense::sensors::SWITCH_COST;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Site", |search, arguments| search.site(arguments))
        .about("The team's nearest unfinished building, preferring one that the unit can supply.")
        .targets(TargetTypes::BUILDINGS)
        .provides = &["load_needed"];
    app.add_sensor("Damaged", |search, arguments| search.damaged(arguments))
        .about("The team's nearest finished building that needs repair.")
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
/// Cells that a builder would walk further for a site that it can bring something to.
const UNSUPPLIED_PENALTY: f32 = 1000.0;

impl Search<'_> {
    fn deposits_within(&self, radius: f32) -> impl Iterator<Item = DepositId> {
        self.senses
            .world
            .static_index
            .deposits_near(self.at, radius + 1.0)
    }

    /// The places that the unit believes to have something that `site` lacks: the nearest store,
    /// and the deposits within `radius`.
    fn sources_for<'a>(
        &'a self,
        site: &'a Building,
        radius: f32,
    ) -> impl Iterator<Item = Aim> + 'a {
        let in_stock = site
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
            .filter(|aim| {
                aim.resource
                    .is_some_and(|resource| site.lacks(resource) > 0)
                    && self.is_workable(aim)
            })
    }

    /// The buildings with these `ids`. Under an order, only the one that it names.
    fn jobs(
        &self,
        ids: impl Iterator<Item = BuildingId>,
    ) -> impl Iterator<Item = (Aim, &Building)> {
        let ordered = self
            .board
            .order()
            .filter(|order| self.senses.rules.order(order.id).names_its_site)
            .map(|order| order.thing);
        let world = self.senses.world;
        ids.filter(move |&id| ordered.is_none_or(|thing| thing == Thing::Building(id)))
            .map(|id| (self.building_aim(id), &world.buildings[id]))
            .filter(|(_, building)| building.team == self.senses.unit.team && building.stands())
    }

    fn damaged(&mut self, (): &()) -> Option<Aim> {
        self.nearest_first(SWITCH_COST, |radius| {
            let index = self.senses.world.spatial_index;
            let damaged = self
                .jobs(index.damaged_near(self.senses.unit.team, self.at, radius))
                .filter(|(aim, _)| self.is_workable(aim));
            self.cheapest_by_walk(damaged.map(|(aim, _)| (self.travel_cost(&aim), aim)))
        })
    }

    /// The nearest site that lacks what the unit carries, or that it can fetch something for.
    fn best_site(&self) -> Option<(Aim, &Building)> {
        let is_fetching = self
            .current
            .is_some_and(|material| material.resource.is_some());
        let bonus = if is_fetching {
            CURRENT_SITE_BONUS
        } else {
            SWITCH_COST
        };
        self.nearest_first(bonus, |radius| {
            let index = self.senses.world.spatial_index;
            let sites = self
                .jobs(index.sites_near(self.senses.unit.team, self.at, radius))
                .filter(|(aim, building)| !building.is_built() && self.is_workable(aim));
            let priced = sites.map(|(aim, site)| (self.site_cost(&aim, site), (aim, site)));
            min_by_lazy_cost(priced, |(aim, site)| {
                let penalty = if self.can_supply(site) {
                    0.0
                } else {
                    UNSUPPLIED_PENALTY
                };
                Some(self.senses.detour_to(aim.place)? + penalty)
            })
        })
    }

    fn can_supply(&self, site: &Building) -> bool {
        match self.senses.body.load {
            Some((resource, _)) => site.lacks(resource) > 0,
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
            .current
            .and_then(|material| material.resource)
            .is_some_and(|resource| site.lacks(resource) > 0);
        let bonus = if is_fetching_for_site {
            CURRENT_SITE_BONUS
        } else {
            0.0
        };
        self.travel_cost(aim) - bonus
    }

    fn site(&mut self, (): &()) -> Option<Aim> {
        let best = self.best_site().map(|(aim, site)| {
            (
                aim,
                self.senses
                    .body
                    .load
                    .is_some_and(|load| site.lacks(load.0) > 0),
            )
        });
        self.board
            .targets
            .set_load_needed(best.is_some_and(|(_, needed)| needed));
        best.map(|(aim, _)| aim)
    }

    fn material(&mut self, (): &()) -> Option<Aim> {
        let Thing::Building(id) = self.best_site()?.0.thing else {
            return None;
        };
        let world = self.senses.world;
        let site = &world.buildings[id];
        let in_store = self.current.filter(|aim| match (aim.thing, aim.resource) {
            (Thing::Building(store), Some(resource)) => {
                self.is_store(&world.buildings[store]) && self.senses.team.stock(resource) > 0
            }
            _ => false,
        });
        let refreshed = self.current_deposit().or(in_store).filter(|aim| {
            aim.resource
                .is_some_and(|resource| site.lacks(resource) > 0)
        });
        self.choose_source(refreshed, |search| {
            search.nearest_first(SWITCH_COST + NEEDED_MATERIAL_BONUS, |radius| {
                search.best_source_for(site, radius)
            })
        })
    }

    /// The source of material with the shortest trip, from the unit to the source and on to `site`.
    fn best_source_for(&self, site: &Building, radius: f32) -> Option<(f32, Aim)> {
        let senses = self.senses;
        let priced = self.sources_for(site, radius).map(|aim| {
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
