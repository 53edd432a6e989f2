//! All the shared state that a unit's systems may read.

use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};
use bevy_ecs::system::SystemParam;
use bevy_math::Vec2;
use bevy_tasks::ComputeTaskPool;

use super::{Buildings, Census, Contact, Deposits, Fixtures, Gunfire, Pickups, Setting, Teams};
use crate::map::Ground;
use crate::{Footprint, Grenade, Knowledge, Map, Rulebook, TeamId, Thing, Tick};

/// With fewer units than this, waking other threads costs more than it saves.
const LARGE_GAME: usize = 300;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w> {
    pub setting: Res<'w, Setting>,
    pub now: Res<'w, Tick>,
    pub ground: Res<'w, Ground>,
    pub census: Res<'w, Census>,
    pub teams: Res<'w, Teams>,
    pub buildings: Res<'w, Buildings>,
    pub deposits: Res<'w, Deposits>,
    pub pickups: Res<'w, Pickups>,
    pub fixtures: Res<'w, Fixtures>,
    pub gunfire: Res<'w, Gunfire>,
}

impl Surroundings<'_> {
    #[inline]
    pub fn map(&self) -> &Map {
        &self.setting.level.map
    }

    #[inline]
    pub fn rules(&self) -> &Rulebook {
        &self.setting.level.rules
    }

    /// How many units can work at `thing` at once.
    pub fn places(&self, thing: Thing) -> usize {
        match thing {
            Thing::Deposit(id) => self.deposits[id].places as usize,
            Thing::Building(id) if !self.buildings[id].is_built() => self.buildings[id].places as usize,
            _ => usize::MAX,
        }
    }

    /// The live grenades whose blast will come within `margin` of `position`.
    pub fn grenades_near(&self, position: Vec2, margin: f32) -> impl Iterator<Item = &Grenade> {
        let near = self.census.grenades(position, margin).map(|index| &self.gunfire.grenades[index]);
        near.filter(move |grenade| grenade.to.distance(position) < grenade.blast + margin)
    }

    /// Whether a blast at `mark` would spare all of `team`, even one who takes a step toward it.
    pub fn is_safe_to_bomb(&self, team: TeamId, mark: Vec2, blast: f32) -> bool {
        !self.census.allies(team, mark, blast + 1.0).any(|(_, friend)| self.map().has_line_of_sight(mark, friend.at))
            && !self.fixtures.buildings_near(mark, blast).map(|id| (id, &self.buildings[id])).any(|(_, building)| {
                !self.census.are_enemies(building.team, team)
                    && building.stands()
                    && building.footprint.distance(mark) <= blast
            })
    }

    /// Cells that a wary walker of `team` keeps from an armed enemy.
    pub fn danger_radius(&self, team: TeamId) -> f32 {
        self.rules().tuning.danger_radius * self.teams[team].wariness()
    }

    /// Whether `thing` is a living unit or a standing building.
    pub fn stands(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => self.census.figure(id).is_alive(),
            Thing::Building(id) => self.buildings[id].stands(),
            _ => false,
        }
    }
}

/// What someone with this `knowledge` learns on seeing `thing` now, and keeps for `memory` seconds.
pub(crate) fn sighting(
    thing: Thing,
    knowledge: &Knowledge,
    census: &Census,
    buildings: &Buildings,
    rules: &Rulebook,
    now: Tick,
    memory: f32,
) -> Option<Contact> {
    let (place, health, velocity, threat, barrier, until) = match thing {
        Thing::Unit(id) => {
            let figure = census.figure(id);
            (Footprint::point(figure.at), figure.health, figure.velocity, figure.threat, false, now.after(memory))
        }
        Thing::Building(id) => {
            let building = buildings.get(id)?;
            let kind = rules.building(building.kind);
            let threat = if building.is_built() { kind.threat } else { 0.0 };
            (building.footprint, building.health, Vec2::ZERO, threat, kind.barrier, Tick(u32::MAX))
        }
        _ => return None,
    };
    let settled = knowledge
        .contact(thing)
        .filter(|known| known.place.distance(place.centre) < 0.15)
        .map_or(now, |known| known.settled);
    (health > 0.0).then_some(Contact {
        thing,
        place,
        seen: now,
        visible: false,
        health,
        velocity,
        threat,
        barrier,
        settled,
        until,
    })
}

impl Census {
    /// Runs `work` for each unit, on every thread if that pays. `work` may write only to its own unit.
    pub fn for_each<'s, D: IterQueryData, F: QueryFilter>(
        &self,
        units: &mut Query<'_, 's, D, F>,
        work: impl for<'w> Fn(QueryItem<'w, 's, D>) + Send + Sync + Clone,
    ) {
        match self.threads() {
            // Small batches, since a few units in a fight cost as much as many at peace.
            Some(_) => {
                units.par_iter_mut().batching_strategy(BatchingStrategy::new().batches_per_thread(8)).for_each(work)
            }
            None => units.iter_mut().for_each(work),
        }
    }

    /// The same for a list.
    pub fn for_each_of<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        match self.threads() {
            Some(pool) => drop(pool.scope(|scope| {
                items.chunks_mut(16).for_each(|chunk| scope.spawn(async { chunk.iter_mut().for_each(&work) }))
            })),
            None => items.iter_mut().for_each(work),
        }
    }

    fn threads(&self) -> Option<&'static ComputeTaskPool> {
        crate::schedule::threads().filter(|_| self.living() >= LARGE_GAME)
    }
}
