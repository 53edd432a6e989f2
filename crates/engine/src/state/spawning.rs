//! Spawning units: those that a level names, and those that are trained or made by effects.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use bevy_ecs::prelude::*;
use ironwill_level::{UnitList, UnitSetup};
use ironwill_map::{Cell, Ground};
use ironwill_mind::Id;
use ironwill_rules::{KindId, TeamId, UnitId};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    Body, Dead, GameConfig, Limit, PendingEffects, Teams, Unit, UnitBundle, UnitEntities, check_id,
};

/// How many units made by effects are spawned in one tick. The rest stay in the queue.
const MAX_SPAWNS_PER_TICK: usize = 128;

/// A unit that an effect has made, and that is not yet on the map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PendingSpawn {
    pub kind: KindId,
    pub team: TeamId,
    pub at: Cell,
}

/// The units that have yet to be spawned, oldest first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SpawnQueue {
    pub waiting: VecDeque<PendingSpawn>,
}

/// Spawns the level's units with these ids.
pub(crate) fn spawn_level_units(world: &mut World, ids: Range<usize>) {
    let level = GameConfig::level_of(world);
    let mut occupied = occupied_cells(world);
    let numbered: Vec<(UnitId, &UnitSetup)> = ids
        .map(|index| (UnitId::from_index(index), &level.units[index]))
        .collect();
    let mut entries: Vec<_> = numbered.chunk_by(|a, b| a.1.entry == b.1.entry).collect();
    // A unit that is listed alone gets the very cell that it was given.
    entries.sort_by_key(|entry| entry.len() > 1);
    let mut bundles = Vec::with_capacity(numbered.len());
    for neighbours in entries.chunk_by(|a, b| a[0].1.at == b[0].1.at) {
        let units = neighbours.concat();
        let cells = free_cells(
            world.resource::<Ground>(),
            units[0].1.at,
            units.len(),
            &mut occupied,
        );
        for (&(id, setup), cell) in units.iter().zip(cells) {
            let mut setup = Cow::Borrowed(setup);
            for goal in world.resource::<Teams>()[setup.team]
                .upgrade_goals(setup.kind, level.rules_of(setup.team))
            {
                setup.to_mut().repertoire.goals.set(goal, true);
            }
            bundles.push(UnitBundle::new(id, &setup, cell, &level));
        }
    }
    UnitBundle::spawn_all(bundles, world);
    super::squad::join_named_squads(world, &numbered);
}

/// Spawns a unit with its kind's defaults, on the free cell nearest to `at`.
pub(crate) fn spawn_unit(
    world: &mut World,
    kind: KindId,
    team: TeamId,
    at: Cell,
) -> Result<UnitId, String> {
    let level = GameConfig::level_of(world);
    check_id(&level.rules.names.kinds, kind).and(check_id(&level.team_names, team))?;
    check_unit_limit(world)?;
    let id = UnitId::from_index(world.resource::<UnitEntities>().id_count());
    spawn(world, &[PendingSpawn { kind, team, at }]);
    Ok(id)
}

/// Spawns as many queued units as this tick's budget allows.
pub(crate) fn spawn_queued_units(world: &mut World) {
    if world.resource::<SpawnQueue>().waiting.is_empty() {
        return;
    }
    let allowed = MAX_SPAWNS_PER_TICK - world.resource::<PendingEffects>().spawned;
    let waiting = &mut world.resource_mut::<SpawnQueue>().into_inner().waiting;
    let due = Vec::from_iter(waiting.drain(..allowed.min(waiting.len())));
    if !due.is_empty() {
        world.resource_mut::<PendingEffects>().spawned += due.len();
        spawn(world, &due);
    }
}

/// Spawns the units as a batch, since finding free cells takes a pass over every unit.
fn spawn(world: &mut World, spawns: &[PendingSpawn]) {
    let level = GameConfig::level_of(world);
    let mut occupied = occupied_cells(world);
    let mut numbers = std::mem::take(&mut world.resource_mut::<UnitEntities>().highest_numbers);
    let mut bundles = Vec::with_capacity(spawns.len());
    for (index, &PendingSpawn { kind, team, at }) in
        (world.resource::<UnitEntities>().id_count()..).zip(spawns)
    {
        let prefix = format!("{}-", &level.rules.names.kinds[kind]);
        let number = numbers
            .entry(kind)
            .or_insert_with(|| highest_number(world, &prefix));
        *number += 1;
        let setup = UnitSetup {
            name: format!("{prefix}{number}").into(),
            kind,
            team,
            at: level.map.clamp(at),
            health: 1.0,
            facing: None,
            route: [].into(),
            squad: None,
            ai: true,
            repertoire: world.resource::<Teams>()[team].repertoire(kind, level.rules_of(team)),
            personality: None,
            entry: (UnitList::Start, 0),
        };
        let cell = free_cells(world.resource::<Ground>(), setup.at, 1, &mut occupied)[0];
        bundles.push(UnitBundle::new(
            UnitId::from_index(index),
            &setup,
            cell,
            &level,
        ));
    }
    world.resource_mut::<UnitEntities>().highest_numbers = numbers;
    UnitBundle::spawn_all(bundles, world);
}

/// The highest number that follows `prefix` in a unit's name, including the units of later waves.
fn highest_number(world: &mut World, prefix: &str) -> u64 {
    let mut query = world.query::<&Unit>();
    let in_level = world
        .resource::<GameConfig>()
        .units
        .iter()
        .map(|unit| &unit.name);
    let names = query.iter(world).map(|unit| &unit.name).chain(in_level);
    names
        .filter_map(|name| name.strip_prefix(prefix)?.parse::<u32>().ok())
        .max()
        .unwrap_or(0)
        .into()
}

/// The number of living units, including those in the spawn queue.
pub(crate) fn count_living(world: &World) -> usize {
    world.resource::<UnitEntities>().living().len() + world.resource::<SpawnQueue>().waiting.len()
}

/// Fails if the game has as many living units as it can.
pub(crate) fn check_unit_limit(world: &World) -> Result<(), String> {
    let most = Limit::Units.max_count();
    (count_living(world) < most)
        .then_some(())
        .ok_or_else(|| format!("A game can have at most {most} living units"))
}

fn occupied_cells(world: &mut World) -> FxHashSet<Cell> {
    world
        .query_filtered::<&Body, Without<Dead>>()
        .iter(world)
        .map(|body| Cell::of(body.at))
        .collect()
}

/// The `count` free cells nearest to `at` on foot. If there are too few, the rest share one.
fn free_cells(
    ground: &Ground,
    at: Cell,
    count: usize,
    occupied: &mut FxHashSet<Cell>,
) -> Vec<Cell> {
    let start = ground.nearest(at, |_| true).unwrap_or(at);
    let free = ground
        .flood_fill(start)
        .map(|(cell, _)| cell)
        .filter(|&cell| occupied.insert(cell));
    free.chain(std::iter::repeat(start)).take(count).collect()
}
