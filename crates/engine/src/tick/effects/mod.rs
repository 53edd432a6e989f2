//! Effects on the world. A list of effects is prepared as a transaction, and is applied only if all
//! of it can be.

pub(super) mod attributes;
mod capture;
mod change_kind;
mod commit;
pub(super) mod events;
mod fields;
mod goods;
mod pickups;
pub(super) mod riders;
mod source;
mod spawn;
mod transaction;
mod upkeep;
mod variables;
mod zones;

use bevy_ecs::prelude::*;
use ironwill_level::{Building, HolderSelector, Trigger};
use ironwill_map::Footprint;
use ironwill_mind::{ActionId, Id, MeasureId, TargetId};
use ironwill_rules::{BuildingId, Effect, Formula, Holder, MindKind, Thing};

pub(crate) use self::attributes::explain_modifiers;
use self::commit::ChangeSet;
pub(super) use self::source::home_of;
use self::source::{EffectSource, Participant};
use self::transaction::{EffectError, Transaction};
pub(crate) use self::upkeep::try_routines;
use crate::state::{
    Blackboard, Buildings, Death, FailureSource, GameConfig, HolderContext, HolderStates, Limit,
    PendingEffects, Signals, SpatialIndex, SpawnQueue, StepEnd, UnitEntities, fail_step,
    living_units, rebuild_static_index, report_failure_once, report_limit, spawn_queued_units,
    update_ground_if_changed,
};
use crate::tick::sense::SenseProbe;

/// What set off a list of effects. It goes into the seed, so a source's lists in one tick draw
/// different numbers.
#[derive(Clone, Copy)]
enum EffectCause {
    Step,
    Pickup,
    Start,
    Death,
    Routine(usize),
    Trigger(usize),
    /// The list with this number among those that answer the tick's events.
    Event(u32),
}

/// Computes what `effects` would change. `other` is the second participant.
fn prepare(
    source: Option<EffectSource>,
    other: Option<Participant>,
    effects: &[Effect],
    cause: EffectCause,
) -> Result<ChangeSet, EffectError> {
    let source = source.ok_or("it is gone")?;
    let mut transaction = Transaction::new(&source, other, cause);
    transaction.add(effects)?;
    transaction.finish()
}

/// Commits the prepared changes, or returns the reason that none of them can be applied.
fn apply(world: &mut World, prepared: Result<ChangeSet, EffectError>) -> Result<(), &'static str> {
    if let Err(EffectError::TooMany(limit)) = prepared {
        report_limit(world, limit);
    }
    prepared
        .map(|changes| changes.commit(world))
        .map_err(EffectError::message)
}

/// A copy of a unit's or a building's blackboard that also has the targets that `read` and `named` need. A level's
/// conditions and triggers read the copy, so that checking them changes nothing. Returns `None` if
/// the blackboard itself is enough.
fn sensed_board(
    world: &World,
    holder_context: HolderContext,
    read: Vec<MeasureId>,
    named: Vec<TargetId>,
) -> Option<Blackboard> {
    let holder @ Holder::Thing(_) = holder_context.holder else {
        return None;
    };
    let rules = world.resource::<GameConfig>().rules_of(holder_context.team);
    SenseProbe::sense_targets(
        world,
        holder,
        &rules.of(MindKind::of(holder)).required_targets(read, named),
    )
}

/// The value of `formula` for a living unit, a standing building or a team.
pub(super) fn evaluate(
    world: &World,
    holder_context: HolderContext,
    formula: &Formula<MeasureId>,
) -> Option<f32> {
    let board = sensed_board(world, holder_context, formula.measures(), Vec::new());
    Some(EffectSource::with_board(world, holder_context.holder, board.as_ref())?.evaluate(formula))
}

/// Applies the effects of this tick's pickups and finished steps, and of the passing of time.
pub(super) fn apply_pending(world: &mut World) {
    let pending = world.resource_mut::<PendingEffects>().into_inner();
    let steps = std::mem::take(&mut pending.steps);
    for (taker, pickup) in std::mem::take(&mut pending.pickups) {
        pickups::take(world, taker, pickup);
    }
    pickups::land_tossed(world);
    for (holder, action) in steps {
        finish_step(world, holder, action);
    }
    spawn_queued_units(world);
    upkeep::update(world);
    spawn_queued_units(world);
}

fn finish_step(world: &mut World, holder: Holder, action: ActionId) -> Option<()> {
    let level = GameConfig::level_of(world);
    let rules = level
        .rules_of(HolderContext::of(world, holder)?.team)
        .of(MindKind::of(holder));
    let target = rules.action(action).target;
    let effects = Some(&rules.does[action.index()]).filter(|effects| !effects.is_empty())?;
    let unit = if let Holder::Thing(Thing::Unit(id)) = holder {
        world.resource::<UnitEntities>().entity(id)
    } else {
        None
    };
    // The verb's own work may have failed, or the unit have been killed or captured, since the step
    // ended.
    if unit.is_some_and(|unit| {
        world
            .get::<Blackboard>(unit)
            .is_none_or(|board| board.interrupts.step_end != Some(StepEnd::Done))
    }) {
        return None;
    }
    let source = EffectSource::of_mind(world, holder);
    let other = source
        .as_ref()
        .zip(target)
        .and_then(|(source, target)| source.target(target));
    let prepared = prepare(source, other, effects, EffectCause::Step);
    let reason = apply(world, prepared).err()?;
    match unit {
        Some(unit) => fail_step(world.entity_mut(unit), reason),
        None => report_failure_once(world, holder, FailureSource::Step, reason),
    }
    Some(())
}

/// Applies the effects of deaths. Those can kill in turn, but only things that already existed, so
/// the loop ends.
pub(super) fn handle_deaths(world: &mut World) {
    // Most ticks leave nothing to do, and each look-up of a resource shows in a small game.
    let is_queue_empty = world.resource::<SpawnQueue>().waiting.is_empty();
    let pending = world.resource_mut::<PendingEffects>().into_inner();
    if is_queue_empty
        && pending.deaths.is_empty()
        && !(pending.has_new_signals || pending.is_static_index_stale)
    {
        pending.spawned = 0;
        return;
    }
    while let deaths @ [_, ..] =
        &std::mem::take(&mut world.resource_mut::<PendingEffects>().deaths)[..]
    {
        let level = GameConfig::level_of(world);
        for Death { of, by, board } in deaths {
            let holder = Holder::Thing(*of);
            let Some(holder_context) = HolderContext::of(world, holder) else {
                continue;
            };
            let effects = upkeep::lifecycle_of(world, &level, holder_context)
                .map_or(&[][..], |lifecycle| &lifecycle.on_death);
            if !effects.is_empty() {
                let killer = by.and_then(|killer| Participant::living(world, killer));
                let prepared = prepare(
                    EffectSource::possibly_dead(world, holder, board.as_deref()),
                    killer,
                    effects,
                    EffectCause::Death,
                );
                if let Err(reason) = apply(world, prepared) {
                    report_failure_once(world, holder, FailureSource::Death, reason);
                }
            }
            let HolderStates { by_holder, timers } =
                world.resource_mut::<HolderStates>().into_inner();
            timers.remove(&holder);
            if by_holder
                .get(&holder)
                .is_some_and(|holder_state| holder_state.goods.is_empty())
            {
                by_holder.remove(&holder);
            }
        }
    }
    flush_pending(world);
    world.resource_mut::<PendingEffects>().spawned = 0;
}

/// Applies the effects of the trigger at `index` to each of its subjects. A failure for one does
/// not stop the others.
pub(super) fn run_trigger(world: &mut World, trigger: &Trigger, index: usize) {
    for holder_context in bearers(world, &trigger.who) {
        let position = trigger
            .mark
            .map(|position| Footprint::point(position.centre()));
        let effects = Effect::flatten(&trigger.does);
        let read = effects
            .iter()
            .flat_map(|effect| effect.measures())
            .collect();
        let board = sensed_board(
            world,
            holder_context,
            read,
            effects
                .iter()
                .copied()
                .filter_map(ironwill_rules::target_of)
                .collect(),
        );
        let source = EffectSource::with_board(world, holder_context.holder, board.as_ref())
            .map(|source| source.placed_at(position));
        let prepared = prepare(source, None, &trigger.does, EffectCause::Trigger(index));
        if let Err(reason) = apply(world, prepared) {
            report_failure_once(
                world,
                holder_context.holder,
                FailureSource::Trigger(index),
                reason,
            );
        }
        // The next subject senses what this one has made or damaged.
        refresh_static_index(world);
        world.resource_scope(|world, mut index: Mut<SpatialIndex>| {
            index.index_buildings(world.resource());
        });
    }
    flush_pending(world);
    update_ground_if_changed(world);
}

/// Finishes what effects have left pending: new units, signals, deposits and pickups.
fn flush_pending(world: &mut World) {
    spawn_queued_units(world);
    if std::mem::take(&mut world.resource_mut::<PendingEffects>().has_new_signals)
        && !world.resource_mut::<Signals>().deduplicate()
    {
        report_limit(world, Limit::Signals);
    }
    refresh_static_index(world);
}

fn refresh_static_index(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<PendingEffects>().is_static_index_stale) {
        rebuild_static_index(world);
    }
}

/// The living units, standing buildings or team that `whom` selects, lowest id first.
pub(crate) fn bearers(world: &World, holders: &HolderSelector) -> Vec<HolderContext> {
    let standing = world
        .resource::<Buildings>()
        .iter()
        .filter(|(_, building)| building.stands());
    let building =
        |(id, building): (BuildingId, &Building)| HolderContext::other(id.into(), building.team);
    match holders {
        HolderSelector::Units(who) => living_units(world)
            .filter(|(unit, ..)| unit.is_among(who))
            .map(|(unit, ..)| HolderContext::unit(unit))
            .collect(),
        HolderSelector::Buildings(named) => standing
            .filter(|(id, _)| named.contains(&Thing::Building(*id)))
            .map(building)
            .collect(),
        HolderSelector::BuildingsOf(kind) => standing
            .filter(|(_, building)| building.kind == *kind)
            .map(building)
            .collect(),
        HolderSelector::Team(team) => vec![HolderContext::other(Holder::Team(*team), *team)],
    }
}
