//! Notices what enters and leaves each zone, and which enemies come into view.

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_mind::TargetId;
use ironwill_rules::{Event, Holder, Lifecycle, Thing, Tick};

use super::events::is_there;
use super::source::EffectSource;
use super::upkeep::lifecycle_of;
use crate::state::{Buildings, Events, GameConfig, HolderContext, PendingEvent, UnitEntities};

/// Ticks between two looks. The quickest unit goes less than a cell in that time.
const PERIOD: u32 = 3;

pub(super) fn update(world: &mut World, level: &Level) {
    if !world.resource::<Tick>().0.is_multiple_of(PERIOD) {
        return;
    }
    let mut events = std::mem::take(&mut *world.resource_mut::<Events>());
    let mut before = std::mem::take(&mut events.zones);
    for (thing, lifecycle) in watchers(world, level) {
        let Some(source) = EffectSource::of(world, Holder::Thing(thing)) else {
            continue;
        };
        let zones = (0..)
            .zip(&lifecycle.zones)
            .map(|(index, &target)| Some((index, target)));
        let view = lifecycle.answers(Event::See, None).next().map(|_| None);
        for zone in zones.chain(view) {
            let key = (thing, zone.map(|(index, _)| index));
            let old = before.remove(&key).unwrap_or_default();
            let new = contents(&source, zone.map(|(_, target)| target), &old);
            note_changes(&mut events, key, &old, &new);
            if !new.is_empty() {
                events.zones.insert(key, new);
            }
        }
    }
    // All leave a zone that has gone with its owner, so that what entering began can be undone.
    for (key, old) in before
        .into_iter()
        .filter(|(key, _)| !is_there(world, key.0))
    {
        note_changes(&mut events, key, &old, &[]);
    }
    *world.resource_mut() = events;
}

/// The living units and the working buildings that answer any event, in the seed's order.
fn watchers<'a>(world: &World, level: &'a Level) -> Vec<(Thing, &'a Lifecycle)> {
    let units = world
        .resource::<UnitEntities>()
        .living()
        .iter()
        .map(|unit| Thing::Unit(unit.id));
    let working = world
        .resource::<Buildings>()
        .iter()
        .filter(|(_, own)| own.is_working());
    let things = units.chain(working.map(|(id, _)| Thing::Building(id)));
    let mut watchers = Vec::from_iter(things.filter_map(|thing| {
        let lifecycle = lifecycle_of(
            world,
            level,
            HolderContext::of(world, Holder::Thing(thing))?,
        )?;
        (!lifecycle.handlers.is_empty()).then_some((thing, lifecycle))
    }));
    let config = world.resource::<GameConfig>();
    watchers.sort_by_cached_key(|&(thing, _)| config.seeded_hash(Holder::Thing(thing).seed_key()));
    watchers
}

/// The results of `target`, or without one, the enemies that have been seen, in sorted order. An
/// enemy stays seen for as long as it is remembered, so that turning the head is no event.
fn contents(source: &EffectSource, target: Option<TargetId>, old: &[Thing]) -> Vec<Thing> {
    let mut things: Vec<Thing> = match target {
        Some(target) => source
            .results(target, None)
            .iter()
            .map(|(aim, _)| aim.thing)
            .collect(),
        None => {
            let beliefs = source.beliefs();
            let remembered = old
                .iter()
                .copied()
                .filter(|&enemy| beliefs.team.knowledge.contact(enemy).is_some());
            beliefs
                .enemies_in_view()
                .into_iter()
                .map(Thing::Unit)
                .chain(remembered)
                .collect()
        }
    };
    things.sort_unstable();
    things.dedup();
    things
}

fn note_changes(
    events: &mut Events,
    (doer, zone): (Thing, Option<u8>),
    old: &[Thing],
    new: &[Thing],
) {
    let changes = [
        (zone.map(Event::Leave), old, new),
        (Some(zone.map_or(Event::See, Event::Enter)), new, old),
    ];
    for (event, things, except) in changes {
        let changed = things
            .iter()
            .filter(|thing| except.binary_search(thing).is_err());
        for (event, &other) in changed.filter_map(|thing| Some((event?, thing))) {
            events.push(PendingEvent::new(doer, event, other));
        }
    }
}
