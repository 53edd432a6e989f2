//! Where builders work: sites, damaged buildings, and where material comes from and goes back to.

use bevy_app::App;

use super::Search;
use crate::ids::Thing;
use crate::level::Building;
use crate::map::cheapest_with;
use crate::rules::{Finds, OrderKind};
use crate::state::Aim;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Site", |search, arguments| search.site(arguments)).finding(Finds::BUILDINGS);
    app.add_sensor("Damaged", |search, arguments| search.damaged(arguments)).finding(Finds::BUILDINGS);
    app.add_sensor("Material", |search, arguments| search.material(arguments)).finding(Finds::STOCKS);
    app.add_sensor("Dump", |search, arguments| search.dump(arguments)).finding(Finds::STOCKS);
}

/// Cells that a builder would walk further for the material of which the site lacks all.
const WORTH_OF_SHARE: f32 = 8.0;
/// Cells by which another site must be nearer to win a builder who is fetching for this one.
const WORTH_OF_LOYALTY: f32 = 100.0;

impl Search<'_> {
    fn own_buildings(&self) -> impl Iterator<Item = (Aim, &Building)> {
        let own = self
            .senses
            .world
            .buildings
            .iter()
            .filter(|(_, building)| building.team == self.senses.unit.team && building.stands());
        own.map(|(id, building)| (self.building_aim(id), building))
    }

    fn known_deposits(&self) -> impl Iterator<Item = Aim> {
        let known = self.senses.world.deposits.iter().filter(|(id, _)| self.senses.believes_in_deposit(*id));
        known.map(|(id, _)| self.deposit_aim(id))
    }

    /// Every place that the unit believes to have something that `site` lacks.
    fn sources_for<'a>(&'a self, site: &'a Building) -> impl Iterator<Item = Aim> + 'a {
        let in_stock = site.needs.iter().map(|need| need.0).filter(|&resource| self.senses.team.stock(resource) > 0);
        let stores = in_stock.filter_map(|resource| Some(Aim { resource: Some(resource), ..self.nearest_store()? }));
        self.known_deposits()
            .chain(stores)
            .filter(|aim| aim.resource.is_some_and(|resource| site.lacks(resource) > 0) && self.is_workable(aim))
    }

    /// The building that the unit is ordered to work on, or else all of its team's.
    fn jobs(&self) -> impl Iterator<Item = (Aim, &Building)> {
        let ordered = self.board.order().filter(|order| order.kind == OrderKind::Build).map(|order| order.thing);
        self.own_buildings().filter(move |(aim, _)| ordered.is_none_or(|thing| thing == aim.thing))
    }

    fn damaged(&mut self, (): &()) -> Option<Aim> {
        let hurt =
            self.jobs().filter(|(aim, building)| building.is_built() && building.health < 1.0 && self.is_workable(aim));
        self.cheapest_by_walk(hurt.map(|(aim, _)| (self.effort(&aim), aim)))
    }

    /// The nearest site that lacks what the unit carries, or that it can fetch something for.
    fn best_site(&self) -> Option<(Aim, &Building)> {
        let sites = self.jobs().filter(|(aim, building)| !building.is_built() && self.is_workable(aim));
        let priced = sites.map(|(aim, site)| {
            let helps = match self.senses.body.load {
                Some((resource, _)) => site.lacks(resource) > 0,
                None => self.sources_for(site).next().is_some(),
            };
            // Or the way to one site's material would bring another site nearer, and the way to that one's the first.
            let is_fetching_for_it =
                self.current.and_then(|material| material.resource).is_some_and(|resource| site.lacks(resource) > 0);
            let loyalty = if is_fetching_for_it { WORTH_OF_LOYALTY } else { 0.0 };
            (self.effort(&aim) - loyalty + if helps { 0.0 } else { 1000.0 }, (aim, site))
        });
        cheapest_with(priced, |(aim, _)| self.senses.detour_to(aim.place)).map(|(_, best)| best)
    }

    fn site(&mut self, (): &()) -> Option<Aim> {
        let best =
            self.best_site().map(|(aim, site)| (aim, self.senses.body.load.is_some_and(|load| site.lacks(load.0) > 0)));
        self.board.targets.set_load_needed(best.is_some_and(|(_, needed)| needed));
        best.map(|(aim, _)| aim)
    }

    fn material(&mut self, (): &()) -> Option<Aim> {
        let Thing::Building(id) = self.best_site()?.0.thing else { return None };
        let world = self.senses.world;
        let site = &world.buildings[id];
        let in_store = self.current.filter(|aim| match (aim.thing, aim.resource) {
            (Thing::Building(store), Some(resource)) => {
                self.is_store(&world.buildings[store]) && self.senses.team.stock(resource) > 0
            }
            _ => false,
        });
        let refreshed = self
            .current_deposit()
            .or(in_store)
            .filter(|aim| aim.resource.is_some_and(|resource| site.lacks(resource) > 0));
        self.source(refreshed, |search| {
            let priced = search.sources_for(site).map(|aim| {
                let share = aim.resource.map_or(0.0, |resource| site.lacks(resource) as f32 / site.needed as f32);
                (search.effort(&aim) + site.footprint.distance(aim.place.centre) - share * WORTH_OF_SHARE, aim)
            });
            let both_ways = |aim: &Aim| {
                let on_to_site = search.senses.ground.detour(world.map(), aim.place.centre, site.footprint);
                Some(search.senses.detour_to(aim.place)? + on_to_site.unwrap_or(0.0))
            };
            cheapest_with(priced, both_ways).map(|(_, aim)| aim)
        })
    }

    /// Where to leave a load that no site lacks: a store, or a deposit of that resource, even an emptied one.
    fn dump(&mut self, (): &()) -> Option<Aim> {
        let (resource, _) = self.senses.body.load?;
        let valid = |search: &Self, aim: &Aim| match aim.thing {
            Thing::Building(id) => search.is_store(&search.senses.world.buildings[id]),
            _ => true,
        };
        self.keep_or(valid, |search| {
            let alike = search.senses.world.deposits.iter().filter(|(_, deposit)| deposit.resource == resource);
            let found = alike.filter(|(_, deposit)| !search.senses.knowledge().has_yet_to_find(deposit));
            let places = found
                .map(|(id, _)| search.deposit_aim(id))
                .filter(|aim| search.is_workable(aim))
                .chain(search.nearest_store());
            search.cheapest_by_walk(places.map(|aim| (search.effort(&aim), aim)))
        })
    }
}
