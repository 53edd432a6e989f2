//! What time does by itself: variables change by their rates, statuses end, routines run, deposits
//! regrow, and signals and fields fade.

use std::cell::LazyCell;

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Deposit, Level};
use ironwill_mind::{Beliefs, Id, MeasureId};
use ironwill_rules::{
    DepositId, Formula, Holder, Lifecycle, MindKind, Routine, TICK_SECONDS, TICKS_PER_SECOND,
    Thing, Tick, VarId, VarScope, Variable,
};

use super::commit::ChangeSet;
use super::transaction::EffectError;
use super::{EffectCause, EffectSource, apply, fields, prepare};
use crate::state::{
    Blackboard, Body, Buildings, Dead, Deposits, FailureSource, GameConfig, HolderContext,
    HolderStates, SharedState, Signals, Squads, StaticIndex, Unit, living_units,
    report_failure_once, set_held, with_mind_of,
};

/// Ticks between two applications of the variables' rates.
const RATE_PERIOD: u32 = 3;

pub(super) fn update(world: &mut World) {
    let level = GameConfig::level_of(world);
    let now = *world.resource::<Tick>();
    world.resource_mut::<Signals>().remove_expired(now, &level);
    for holder in world.resource_mut::<HolderStates>().end_timers(now) {
        with_mind_of(world, holder, |_, board| board.interrupts.flag_new_target());
    }
    if !level.rules.names.fields.is_empty() && (now.0 + 1).is_multiple_of(fields::PERIOD) {
        fields::update(world, &level);
    }
    if level.optional_systems.routines {
        for holder_context in with_due_routines(world, now) {
            run_routines(world, &level, holder_context);
        }
    }
    if (now.0 + 1).is_multiple_of(RATE_PERIOD) {
        remove_disbanded_accounts(world);
        if level.optional_systems.rates {
            apply_rates(world, &level);
        }
    }
    if level.optional_systems.regrowth {
        regrow(world, now);
    }
}

/// The living units and then the working buildings that start or have a routine due, each in the
/// seed's order.
fn with_due_routines(world: &World, now: Tick) -> Vec<HolderContext> {
    let config = world.resource::<GameConfig>();
    let states = &world.resource::<HolderStates>().by_holder;
    let has_any =
        |lifecycle: &Lifecycle| !lifecycle.on_start.is_empty() || !lifecycle.routines.is_empty();
    let has_work = |holder: Holder, lifecycle: &Lifecycle| {
        let started = || states.get(&holder)?.started;
        let any_is_due = |started| {
            lifecycle
                .routines
                .iter()
                .any(|routine| is_due(routine, holder, started, now, config))
        };
        has_any(lifecycle) && started().is_none_or(any_is_due)
    };
    let any_unit_has = config
        .rulebooks()
        .any(|rules| rules.lifecycles_of(MindKind::Unit).any(has_any));
    let units = any_unit_has
        .then(|| living_units(world))
        .into_iter()
        .flatten()
        .map(|(unit, ..)| unit);
    let mut units = Vec::from_iter(units.filter(|unit| {
        has_work(
            unit.id.into(),
            &config.rules_of(unit.team).kind(unit.kind).lifecycle,
        )
    }));
    units.sort_unstable_by_key(|unit| config.rank(unit.id));
    let mut working = Vec::from_iter(world.resource::<Buildings>().iter().filter(|&(id, own)| {
        own.is_working()
            && has_work(
                id.into(),
                &config.rules_of(own.team).building(own.kind).lifecycle,
            )
    }));
    working.sort_by_cached_key(|(id, _)| config.seeded_hash(Holder::from(*id).seed_key()));
    units
        .into_iter()
        .map(HolderContext::unit)
        .chain(
            working
                .into_iter()
                .map(|(id, building)| HolderContext::other(id.into(), building.team)),
        )
        .collect()
}

pub(super) fn lifecycle_of<'a>(
    world: &World,
    level: &'a Level,
    holder_context: HolderContext,
) -> Option<&'a Lifecycle> {
    let rules = level.rules_of(holder_context.team);
    Some(rules.lifecycle(holder_context.kind_ref(world)?))
}

/// Runs `on_start` the first time, and the due routines after that. A routine that fails waits
/// until it is next due.
fn run_routines(world: &mut World, level: &Level, holder_context: HolderContext) -> Option<()> {
    let lifecycle = lifecycle_of(world, level, holder_context)?;
    let holder = holder_context.holder;
    let now = *world.resource::<Tick>();
    let holder_state = world
        .resource_mut::<HolderStates>()
        .into_inner()
        .by_holder
        .entry(holder)
        .or_default();
    let Some(started) = holder_state
        .started
        .or_else(|| holder_state.started.replace(now))
    else {
        let prepared = prepare(
            EffectSource::of(world, holder),
            None,
            &lifecycle.on_start,
            EffectCause::Start,
        );
        let reason = apply(world, prepared).err()?;
        report_failure_once(world, holder, FailureSource::Start, reason);
        return None;
    };
    for (index, routine) in lifecycle.routines.iter().enumerate() {
        if is_due(routine, holder, started, now, world.resource())
            && let Ok(prepared) = prepare_routine(world, holder, routine, index)
            && let Err(reason) = apply(world, prepared)
        {
            report_failure_once(world, holder, FailureSource::Routine(index), reason);
        }
    }
    Some(())
}

fn is_due(
    routine: &Routine,
    holder: Holder,
    started: Tick,
    now: Tick,
    config: &GameConfig,
) -> bool {
    // Frequent routines are staggered over the ticks.
    let head_start = if routine.ticks() < TICKS_PER_SECOND {
        config.seeded_hash(holder.seed_key())
    } else {
        0
    };
    routine.is_due(now.0.saturating_sub(started.0) + head_start % routine.ticks())
}

/// The outer error says why the routine is not tried at all, and the inner one why its effects
/// fail.
fn prepare_routine(
    world: &World,
    holder: Holder,
    routine: &Routine,
    index: usize,
) -> Result<Result<ChangeSet, EffectError>, &'static str> {
    let source = EffectSource::of(world, holder).ok_or("it is gone")?;
    if !routine.when.iter().all(|test| source.evaluate(test) > 0.0) {
        return Err("a test in its `when` does not pass");
    }
    let other = routine
        .target
        .map(|target| source.target(target).ok_or("its target is not known"))
        .transpose()?;
    Ok(prepare(
        Some(source),
        other,
        &routine.does,
        EffectCause::Routine(index),
    ))
}

/// Dry-runs each routine of `holder`. `Err` says why it would not be tried, and `Ok(Some(_))` why
/// it would fail.
pub(crate) fn try_routines(
    world: &World,
    holder: Holder,
) -> Vec<Result<Option<&'static str>, &'static str>> {
    let lifecycle = HolderContext::of(world, holder).and_then(|holder_context| {
        lifecycle_of(world, world.resource::<GameConfig>(), holder_context)
    });
    let routines = lifecycle
        .into_iter()
        .flat_map(|lifecycle| &lifecycle.routines)
        .enumerate();
    routines
        .map(|(index, routine)| {
            Ok(prepare_routine(world, holder, routine, index)?
                .err()
                .map(EffectError::message))
        })
        .collect()
}

fn remove_disbanded_accounts(world: &mut World) {
    let by_holder = &world.resource::<HolderStates>().by_holder;
    let of_squads = by_holder
        .range(Holder::Squad(Id::from_index(0))..)
        .map(|(holder, _)| *holder);
    let is_disbanded = |holder: &Holder| matches!(*holder, Holder::Squad(id) if world.resource::<Squads>().get(id).is_none());
    for holder in Vec::from_iter(of_squads.filter(is_disbanded)) {
        world
            .resource_mut::<HolderStates>()
            .by_holder
            .remove(&holder);
    }
}

/// Every rate is read before any is applied, so their order does not matter.
fn apply_rates(world: &mut World, level: &Level) {
    let mut units = world.query_filtered::<(&Unit, &Body, &Blackboard), Without<Dead>>();
    let seconds = f64::from(RATE_PERIOD) / f64::from(TICKS_PER_SECOND);
    let squads = world
        .resource::<Squads>()
        .list
        .iter()
        .map(|squad| HolderContext::other(Holder::Squad(squad.id), squad.team));
    let teams = level
        .team_names
        .iter()
        .map(|(team, _)| HolderContext::other(Holder::Team(team), team));
    let shared = SharedState::of(world);
    let working = shared
        .buildings
        .iter()
        .filter(|(_, building)| building.is_working());
    let buildings = working.map(|(id, building)| HolderContext::other(id.into(), building.team));
    let mut changes = Vec::new();
    let mut step =
        |holder_context: HolderContext, (var, variable): (VarId, &Variable), rate: f32| {
            let value = shared.holder_states.value(holder_context, var, level);
            let next = variable.clamp(value + f64::from(rate) * seconds);
            changes.extend((next != value).then_some((holder_context.holder, var, next)));
        };
    for (unit, body, board) in units.iter(world) {
        let (holder_context, beliefs) = (
            HolderContext::unit(unit),
            shared.beliefs_view(unit, body, board),
        );
        for (own, rate) in rates_of(holder_context, world, level) {
            step(holder_context, own, rate.value(&|id| beliefs.measure(id)));
        }
    }
    for holder_context in buildings.chain(squads).chain(teams) {
        let source = LazyCell::new(|| EffectSource::of(world, holder_context.holder));
        for (own, rate) in rates_of(holder_context, world, level) {
            source
                .iter()
                .for_each(|source| step(holder_context, own, source.evaluate(rate)));
        }
    }
    let mut holder_states = world.resource_mut::<HolderStates>();
    for (holder, var, value) in changes {
        holder_states.set_value(holder, var, value);
    }
}

/// The holder's own variables that have a rate, each with that rate.
fn rates_of<'a>(
    holder_context: HolderContext,
    world: &World,
    level: &'a Level,
) -> impl Iterator<Item = ((VarId, &'a Variable), &'a Formula<MeasureId>)> + use<'a> {
    let (scope, kind_ref) = (
        VarScope::of(holder_context.holder),
        holder_context.kind_ref(world),
    );
    let variables = level
        .rules_of(holder_context.team)
        .variables
        .iter()
        .enumerate();
    variables.filter_map(move |(index, variable)| {
        let rate = variable.rate.as_ref()?;
        variable
            .is_kept_by(scope?, kind_ref)
            .then_some(((VarId::from_index(index), variable), rate))
    })
}

fn regrow(world: &mut World, now: Tick) {
    let config = world.resource::<GameConfig>();
    let deposits = world.resource::<Deposits>().iter();
    let grown = deposits.filter_map(|(id, deposit)| {
        Some((
            id,
            deposit.resource,
            regrown_amount(world, config, id, deposit, now)?,
        ))
    });
    for (id, resource, amount) in Vec::from_iter(grown) {
        set_held(world, Holder::Thing(Thing::Deposit(id)), resource, amount);
    }
}

/// The new amount of `deposit`, if it grows in this tick. Nothing grows under a building.
fn regrown_amount(
    world: &World,
    config: &GameConfig,
    id: DepositId,
    deposit: &Deposit,
    now: Tick,
) -> Option<u32> {
    // Each deposit has its own head start, so that they do not all grow in one tick.
    let head_start = f64::from(config.seeded_hash(id.index() as u32) >> 8) / f64::from(1 << 24);
    let grown_by = |tick: u32| {
        (f64::from(tick) * f64::from(config.rules.regrowth(deposit.resource) * TICK_SECONDS)
            + head_start) as u64
    };
    let gain = u32::try_from(grown_by(now.0 + 1) - grown_by(now.0)).unwrap_or(u32::MAX);
    let near = || {
        world
            .resource::<StaticIndex>()
            .buildings_near(deposit.at.centre(), 0.0)
    };
    let is_built_over = |building: &Building| {
        building.stands() && building.footprint.distance(deposit.at.centre()) == 0.0
    };
    let grows = gain > 0
        && deposit.amount < deposit.most
        && !near().any(|id| is_built_over(&world.resource::<Buildings>()[id]));
    grows.then(|| deposit.amount.saturating_add(gain).min(deposit.most))
}
