//! New units: those that a level names, and those that are trained.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use super::living_units;
use super::{Body, Dead, Roster, Setting, Teams, Unit, UnitParts, known};
use crate::ids::{KindId, TeamId, UnitId};
use crate::level::{MOST_UNITS, Troop, UnitSetup};
use crate::map::{Cell, Ground};

/// Puts these of the level's units on the map.
pub(crate) fn bring_in(world: &mut World, ids: Range<usize>) {
    let level = Setting::level_of(world);
    let mut occupied = occupied_cells(world);
    let numbered: Vec<(UnitId, &UnitSetup)> =
        ids.map(|index| (UnitId::from_index(index), &level.units[index])).collect();
    let mut entries: Vec<_> = numbered.chunk_by(|a, b| a.1.entry == b.1.entry).collect();
    // A unit that is listed alone gets the very cell that it was given.
    entries.sort_by_key(|entry| entry.len() > 1);
    let mut arrivals = Vec::with_capacity(numbered.len());
    for neighbours in entries.chunk_by(|a, b| a[0].1.at == b[0].1.at) {
        let units = neighbours.concat();
        let cells = free_cells(world.resource::<Ground>(), units[0].1.at, units.len(), &mut occupied);
        for (&(id, setup), cell) in units.iter().zip(cells) {
            let mut setup = Cow::Borrowed(setup);
            for goal in world.resource::<Teams>()[setup.team].taught(setup.kind, level.rules_of(setup.team)) {
                setup.to_mut().repertoire.goals.set(goal, true);
            }
            arrivals.push(UnitParts::new(id, &setup, cell, &level));
        }
    }
    UnitParts::spawn_all(arrivals, world);
    super::squad::enlist(world, &numbered);
}

/// Makes a unit of a kind, as that kind is, on the free cell nearest to `at`.
pub(crate) fn recruit(world: &mut World, kind: KindId, team: TeamId, at: Cell) -> Result<UnitId, String> {
    let level = Setting::level_of(world);
    known(&level.rules.names.kinds, kind).and(known(&level.team_names, team))?;
    has_room_for_one(world)?;
    let index = world.resource::<Roster>().0.len();
    let prefix = format!("{}-", &level.rules.names.kinds[kind]);
    let mut query = world.query::<&Unit>();
    let names = query.iter(world).map(|unit| &unit.name).chain(level.units.iter().map(|unit| &unit.name));
    let highest = names.filter_map(|name| name.strip_prefix(&prefix)?.parse::<u32>().ok()).max().unwrap_or(0);
    let setup = UnitSetup {
        name: format!("{prefix}{}", u64::from(highest) + 1).into(),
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
        entry: (Troop::Start, 0),
    };
    let id = UnitId::from_index(index);
    let mut occupied = occupied_cells(world);
    let cell = free_cells(world.resource::<Ground>(), setup.at, 1, &mut occupied)[0];
    UnitParts::spawn_all(vec![UnitParts::new(id, &setup, cell, &level)], world);
    Ok(id)
}

/// Fails if the game has as many living units as it can.
pub(crate) fn has_room_for_one(world: &World) -> Result<(), String> {
    // Counting the living takes a while, and is seldom needed.
    if world.resource::<Roster>().0.len() >= MOST_UNITS && living_units(world).count() >= MOST_UNITS {
        return Err(format!("A game can have at most {MOST_UNITS} living units"));
    }
    Ok(())
}

fn occupied_cells(world: &mut World) -> BTreeSet<Cell> {
    world.query_filtered::<&Body, Without<Dead>>().iter(world).map(|body| Cell::of(body.at)).collect()
}

/// The `count` free cells nearest to `at` on foot. If there are too few, the rest share one.
fn free_cells(ground: &Ground, at: Cell, count: usize, occupied: &mut BTreeSet<Cell>) -> Vec<Cell> {
    let start = ground.nearest(at, |_| true).unwrap_or(at);
    let free = ground.spread(start).map(|(cell, _)| cell).filter(|&cell| occupied.insert(cell));
    free.chain(std::iter::repeat(start)).take(count).collect()
}
