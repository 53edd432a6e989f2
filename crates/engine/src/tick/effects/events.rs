//! Answers the tick's events. Those that the answers set off wait for the next tick, so a tick
//! always ends, however events feed each other.

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_rules::{Effect, Event, Handler, Holder, MindKind, Rulebook, Thing};

use super::source::{EffectSource, Participant};
use super::{EffectCause, apply, prepare, zones};
use crate::state::{
    Events, FailureSource, GameConfig, HolderContext, Limit, PendingEffects, PendingEvent,
    rebuild_spatial_index, report_failure_once, report_limit,
};

pub(in crate::tick) fn answer_all(world: &mut World) {
    let level = GameConfig::level_of(world);
    if level.optional_systems.zones {
        zones::update(world, &level);
    }
    let mut events = std::mem::take(&mut world.resource_mut::<Events>().waiting);
    if events.len() > Limit::Events.max_count() {
        events.pop();
        report_limit(world, Limit::Events);
    }
    if events.is_empty() {
        return;
    }
    // Queries are to read health and places as the tick has left them.
    world.run_system_cached(rebuild_spatial_index).ok();
    // One answer may change a kind, and the doer's other events are still those of the old one.
    for event in &mut events {
        let own = HolderContext::of(world, Holder::Thing(event.doer));
        if let Some(kind_ref) = own.and_then(|own| own.kind_ref(world)) {
            event.keep_kind(kind_ref);
        }
    }
    let mut lists = 0;
    for event in events {
        answer(world, &level, event, &mut lists);
    }
}

/// The lists that answer an event. A slow shot keeps those of its weapon, even if the shooter has
/// become a kind that lacks it.
fn lists_for(rules: &Rulebook, pending: PendingEvent) -> Option<Vec<&[Effect]>> {
    let own = rules.lifecycle(pending.former_kind()?);
    let mut lists = Vec::from_iter(own.answers(pending.event, pending.weapon));
    let is_of_weapon = |handler: &&Handler| {
        handler.event == pending.event
            && handler.weapon.is_some()
            && handler.weapon == pending.weapon
    };
    if matches!(pending.event, Event::Hit | Event::Land)
        && !own.handlers.iter().any(|handler| is_of_weapon(&handler))
    {
        let mind = MindKind::of(Holder::Thing(pending.doer));
        let mut all = rules.lifecycles_of(mind).flat_map(|other| &other.handlers);
        lists.extend(all.find(is_of_weapon).map(|handler| &handler.does[..]));
    }
    Some(lists)
}

/// `lists` counts those of this tick, so that each draws other numbers.
fn answer(world: &mut World, level: &Level, pending: PendingEvent, lists: &mut u32) -> Option<()> {
    let PendingEvent {
        doer,
        event,
        other,
        damage,
        ..
    } = pending;
    // The dead notice nothing, so a trap that two set off in one tick springs once.
    if matches!(event, Event::Enter(_) | Event::See) && !is_there(world, doer) {
        let zone = if let Event::Enter(zone) = event {
            Some(zone)
        } else {
            None
        };
        let mut events = world.resource_mut::<Events>();
        events
            .zones
            .get_mut(&(doer, zone))?
            .retain(|&thing| thing != other);
        return None;
    }
    let holder = Holder::Thing(doer);
    let rules = level.rules_of(HolderContext::of(world, holder)?.team);
    for effects in lists_for(rules, pending)? {
        *lists += 1;
        // A shell can land, and a blow be answered, after the doer has died.
        let mut deaths = world.resource::<PendingEffects>().deaths.iter();
        let last_known = deaths
            .find(|death| death.of == doer)
            .and_then(|death| death.board.as_deref());
        let source = EffectSource::possibly_dead(world, holder, last_known)
            .map(|source| source.with_damage(damage));
        let prepared = prepare(
            source,
            Participant::possibly_gone(world, other),
            effects,
            EffectCause::Event(*lists),
        );
        if let Err(reason) = apply(world, prepared)
            && is_there(world, doer)
        {
            report_failure_once(world, holder, FailureSource::Event(event), reason);
        }
    }
    Some(())
}

pub(super) fn is_there(world: &World, thing: Thing) -> bool {
    Participant::living(world, thing).is_some()
}
