//! The trips that workers are on: to building sites, to repairs, and to what is running out. With
//! these, no more workers set out than a job needs, and scarce material goes to one site at a time.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_math::FloatOrd;
use ironwill_level::Building;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, ResourceId, Rulebook, Tag, TeamId, Thing, UnitId};

use super::{
    Blackboard, Body, Brain, Buildings, Dead, Deposits, GameConfig, SharedState, Team, Teams, Unit,
};

/// A deposit with no more than this many pieces may not have a load for everybody.
const SCARCE_PIECES: u32 = 64;
/// Cells by which a worker must be nearer than another to take a trip over from it.
const TAKEOVER_MARGIN: f32 = 3.0;

/// A worker's way to one thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trip {
    pub to: Thing,
    /// What it will take from there or leave there. A repair has none.
    pub resource: Option<ResourceId>,
    pub unit: UnitId,
    /// Cells to go, in straight lines by way of its earlier stops.
    pub distance: f32,
}

/// A trip that is in a worker's plan.
#[derive(Clone, Copy)]
struct Planned {
    trip: Trip,
    /// How much it moves.
    amount: u32,
    /// Whether it delivers a load that the worker already has.
    is_in_hand: bool,
}

/// The trips follow from the workers' plans at the start of a tick, so they are never stored.
#[derive(Resource, Default)]
pub(crate) struct Trips {
    /// Sorted by where they go.
    trips: Vec<Planned>,
    /// How much a site may have of a material, where that is less than it lacks. Sorted.
    rations: Vec<((BuildingId, ResourceId), u32)>,
}

impl Trips {
    fn to(&self, thing: Thing) -> impl Iterator<Item = &Planned> + Clone {
        let first = self.trips.partition_point(|other| other.trip.to < thing);
        let rest = self.trips[first..].iter();
        rest.take_while(move |other| other.trip.to == thing)
    }

    /// Adds the trips of the steps that are left of a unit's plan.
    fn add_plan(
        &mut self,
        (unit, body, Brain(mind), board): (&Unit, &Body, &Brain, &Blackboard),
        config: &GameConfig,
        buildings: &Buildings,
    ) {
        let rules = config.rules_of(unit.team);
        let steps = mind.steps_left().iter();
        let mut cargo = body.load;
        let (mut at, mut distance, mut last) = (body.at, 0.0, None);
        for aim in steps.filter_map(|&step| board.aim_of_step(mind, step, &rules.mind)) {
            if last.replace(aim.thing) == Some(aim.thing) {
                continue;
            }
            distance += aim.place.distance(at);
            at = aim.place.centre;
            let mut add = |resource, amount, is_in_hand| {
                let trip = Trip {
                    to: aim.thing,
                    resource,
                    unit: unit.id,
                    distance,
                };
                self.trips.push(Planned {
                    trip,
                    amount,
                    is_in_hand,
                });
            };
            match (aim.thing, aim.resource, cargo) {
                (_, Some(resource), None) => {
                    let amount = rules.kind(unit.kind).capacity;
                    cargo = Some((resource, amount));
                    add(Some(resource), amount, false);
                }
                (Thing::Building(id), _, Some((resource, amount))) if !buildings[id].is_built() => {
                    add(Some(resource), amount, body.load.is_some());
                }
                (Thing::Building(id), _, None) if needs_repair(&buildings[id]) => {
                    add(None, 1, false)
                }
                _ => {}
            }
        }
    }

    /// Shares a team's `supply` out among its `sites`. Those that can be finished come first, and
    /// of them those with least to go. One that nobody is bringing anything to holds nothing back
    /// from another that can be finished, since it may be out of reach.
    fn ration(
        &mut self,
        mut sites: Vec<(BuildingId, &Building)>,
        mut supply: Vec<(ResourceId, u32)>,
    ) {
        let is_served = |id| self.to(Thing::Building(id)).next().is_some();
        let fits = |site: &Building, supply: &[(ResourceId, u32)]| {
            supply
                .iter()
                .all(|&(resource, left)| site.lacks(resource) <= left)
        };
        let take = |site: &Building, supply: &mut [(ResourceId, u32)]| {
            for (resource, left) in supply {
                *left = left.saturating_sub(site.lacks(*resource));
            }
        };
        sites.sort_by_cached_key(|&(id, site)| {
            let lacks: u64 = site.needs.iter().map(|need| u64::from(need.1)).sum();
            (lacks, id)
        });
        sites.retain(|&(id, site)| {
            let is_provided = is_served(id) && fits(site, &supply);
            if is_provided {
                take(site, &mut supply);
            }
            !is_provided
        });
        let (finishable, others): (Vec<_>, Vec<_>) =
            sites.into_iter().partition(|(_, site)| fits(site, &supply));
        finishable
            .iter()
            .for_each(|(_, site)| take(site, &mut supply));
        let mut rations = Vec::new();
        for (id, site) in others {
            let short = supply
                .iter()
                .filter(|&&(resource, left)| left < site.lacks(resource));
            rations.extend(short.map(|&(resource, left)| ((id, resource), left)));
            if is_served(id) {
                take(site, &mut supply);
            }
        }
        self.rations.append(&mut rations);
    }

    /// How much of `resource` there is for `team` to build with: in stock, in deposits, and in hand.
    fn supply(
        &self,
        team: &Team,
        sites: &[(BuildingId, &Building)],
        deposits: &Deposits,
        resource: ResourceId,
    ) -> u32 {
        let lying = deposits
            .iter()
            .filter(|(_, deposit)| deposit.resource == resource);
        let lying = lying.map(|(id, deposit)| team.knowledge.amount_in(id, deposit));
        let trips = sites
            .iter()
            .flat_map(|&(id, _)| self.to(Thing::Building(id)));
        let in_hand =
            trips.filter(|other| other.is_in_hand && other.trip.resource == Some(resource));
        lying
            .chain(in_hand.map(|other| other.amount))
            .fold(team.stock(resource), u32::saturating_add)
    }
}

impl SharedState<'_> {
    /// How much the friends who would get there before `own` will move. Of two who want one thing,
    /// only the further gives way.
    pub fn amount_ahead_of(&self, own: Trip, team: TeamId) -> u32 {
        let alike = self
            .trips
            .to(own.to)
            .filter(|other| other.trip.resource == own.resource);
        // A load in hand comes before any that is still to be fetched.
        let precedence = |is_in_hand: bool, distance, unit| {
            (!is_in_hand, FloatOrd(distance), self.config.rank(unit))
        };
        let of =
            |other: &Planned| precedence(other.is_in_hand, other.trip.distance, other.trip.unit);
        let listed = alike.clone().find(|other| other.trip.unit == own.unit);
        let own = listed.map_or(
            precedence(false, own.distance + TAKEOVER_MARGIN, own.unit),
            of,
        );
        let index = &self.spatial_index;
        let ahead = alike.filter(|other| {
            of(other) < own && index.are_allies(index.unit(other.trip.unit).team, team)
        });
        ahead.map(|other| other.amount).fold(0, u32::saturating_add)
    }

    /// How much of `resource` should be brought to the site `id`, loads on the way included.
    pub fn ration(&self, id: BuildingId, resource: ResourceId) -> u32 {
        let rations = &self.trips.rations;
        rations
            .binary_search_by_key(&(id, resource), |ration| ration.0)
            .map_or_else(|_| self.buildings[id].lacks(resource), |at| rations[at].1)
    }
}

/// Whether a source that holds this `amount` may run out.
pub(crate) fn is_scarce(amount: u32) -> bool {
    (1..=SCARCE_PIECES).contains(&amount)
}

/// Whether deposits of `resource` grow back, so that there is enough of it in the end.
pub(crate) fn regrows(rules: &Rulebook, resource: ResourceId) -> bool {
    let spec = &rules.spec.resources[resource.index()];
    spec.regrows.is_some_and(|rate| rate > 0.0)
}

fn needs_repair(building: &Building) -> bool {
    building.is_built() && building.health < 1.0
}

fn is_any_building_work(buildings: &Buildings) -> bool {
    let mut all = buildings.iter();
    all.any(|(_, building)| (building.health < 1.0 || !building.is_built()) && building.stands())
}

/// Whether any team believes that a deposit which it would harvest is running out.
fn is_any_running_out(deposits: &Deposits, teams: &Teams) -> bool {
    teams.iter().any(|(_, team)| {
        deposits.iter().any(|(id, deposit)| {
            is_scarce(team.knowledge.amount_in(id, deposit))
                && (team.wants.is_empty() || team.want(deposit.resource).is_some())
        })
    })
}

pub(crate) fn needs_trips(world: &World) -> bool {
    let trips = world.resource::<Trips>();
    !(trips.trips.is_empty() && trips.rations.is_empty())
        || is_any_building_work(world.resource())
        || is_any_running_out(world.resource(), world.resource())
}

pub(crate) fn update_trips(
    config: Res<GameConfig>,
    buildings: Res<Buildings>,
    deposits: Res<Deposits>,
    teams: Res<Teams>,
    units: Query<(&Unit, &Body, &Brain, &Blackboard), Without<Dead>>,
    trips: ResMut<Trips>,
) {
    let trips = trips.into_inner();
    trips.trips.clear();
    trips.rations.clear();
    let jobs = [
        is_any_building_work(&buildings).then_some(Tag::Builds),
        is_any_running_out(&deposits, &teams).then_some(Tag::Gathers),
    ];
    if jobs == [None, None] {
        return;
    }
    for parts @ (unit, _, _, board) in &units {
        let rules = config.rules_of(unit.team);
        if jobs
            .iter()
            .flatten()
            .any(|&job| rules.any_tagged(board.goals(), job))
        {
            trips.add_plan(parts, &config, &buildings);
        }
    }
    trips
        .trips
        .sort_unstable_by_key(|Planned { trip, .. }| (trip.to, trip.unit, FloatOrd(trip.distance)));
    for (id, team) in teams.iter() {
        let sites = Vec::from_iter(buildings.sites_of(id));
        if sites.len() > 1 {
            let needs = sites.iter().flat_map(|(_, site)| &site.needs);
            let materials = BTreeSet::from_iter(needs.map(|need| need.0));
            let supply = |resource| (resource, trips.supply(team, &sites, &deposits, resource));
            let limited = materials
                .into_iter()
                .filter(|&resource| !regrows(&config.rules, resource));
            let supply = Vec::from_iter(limited.map(supply));
            trips.ration(sites, supply);
        }
    }
    trips.rations.sort_unstable();
}
