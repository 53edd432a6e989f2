//! What time does by itself: variables change by their rates, routines run, deposits regrow and
//! signals fade.

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Deposit, Level};
use ironwill_mind::Id;
use ironwill_rules::{
    DepositId, Holder, KindRef, Lifecycle, Routine, TICK_SECONDS, TICKS_PER_SECOND, Thing, Tick,
    VarScope,
};

use super::commit::ChangeSet;
use super::transaction::EffectError;
use super::{EffectCause, EffectSource, apply, prepare};
use crate::state::{
    Buildings, Deposits, FailureSource, GameConfig, HolderContext, HolderStates, Signals, Squads,
    living_units, report_failure_once, set_held,
};

/// Ticks between two applications of the variables' rates.
const RATE_PERIOD: u32 = 3;

pub(super) fn update(world: &mut World) {
    let level = GameConfig::level_of(world);
    let now = *world.resource::<Tick>();
    world.resource_mut::<Signals>().remove_expired(now, &level);
    if level.optional_systems.routines {
        for holder_context in units_and_buildings(world) {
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
        regrow(world, &level, now);
    }
}

/// The living units, then the working buildings, each in the seed's order.
fn units_and_buildings(world: &World) -> Vec<HolderContext> {
    let config = world.resource::<GameConfig>();
    let mut units = Vec::from_iter(living_units(world).map(|(unit, ..)| unit));
    units.sort_unstable_by_key(|unit| config.rank(unit.id));
    let mut working = Vec::from_iter(
        world
            .resource::<Buildings>()
            .iter()
            .filter(|(_, building)| building.is_working()),
    );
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
    Some(match holder_context.kind_ref(world)? {
        KindRef::Unit(kind) => &rules.kind(kind).lifecycle,
        KindRef::Building(kind) => &rules.building(kind).lifecycle,
    })
}

/// Runs `on_start` the first time, and the due routines after that. A routine that fails waits
/// until it is next due.
fn run_routines(world: &mut World, level: &Level, holder_context: HolderContext) -> Option<()> {
    let lifecycle = lifecycle_of(world, level, holder_context)?;
    let holder = holder_context.holder;
    if lifecycle.on_start.is_empty() && lifecycle.routines.is_empty() {
        return None;
    }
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
    let age = now.0.saturating_sub(started.0);
    for (index, routine) in lifecycle.routines.iter().enumerate() {
        // Frequent routines are staggered over the ticks.
        let head_start = if routine.ticks() < TICKS_PER_SECOND {
            world
                .resource::<GameConfig>()
                .seeded_hash(holder.seed_key())
        } else {
            0
        };
        if routine.is_due(age + head_start % routine.ticks())
            && let Ok(prepared) = prepare_routine(world, holder, routine, index)
            && let Err(reason) = apply(world, prepared)
        {
            report_failure_once(world, holder, FailureSource::Routine(index), reason);
        }
    }
    Some(())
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
    let mut changes = Vec::new();
    for holder_context in units_and_buildings(world)
        .into_iter()
        .chain(squads)
        .chain(teams)
    {
        let rules = level.rules_of(holder_context.team);
        let kind_ref = holder_context.kind_ref(world);
        let Some(scope) = VarScope::of(holder_context.holder) else {
            continue;
        };
        let own = rules
            .names
            .vars
            .iter()
            .map(|(var, _)| (var, rules.variable(var)))
            .filter(|(_, variable)| variable.is_kept_by(scope, kind_ref));
        let mut with_rates = own
            .filter_map(|(var, variable)| Some((var, variable, variable.rate.as_ref()?)))
            .peekable();
        let Some(source) = with_rates
            .peek()
            .and_then(|_| EffectSource::of(world, holder_context.holder))
        else {
            continue;
        };
        for (var, variable, rate) in with_rates {
            let value = world
                .resource::<HolderStates>()
                .value(holder_context, var, level);
            let next = variable.clamp(value + f64::from(source.evaluate(rate)) * seconds);
            changes.extend((next != value).then_some((holder_context.holder, var, next)));
        }
    }
    let mut holder_states = world.resource_mut::<HolderStates>();
    for (holder, var, value) in changes {
        holder_states.set_value(holder, var, value);
    }
}

fn regrow(world: &mut World, level: &Level, now: Tick) {
    let deposits = world.resource::<Deposits>().iter();
    let grown = deposits.filter_map(|(id, deposit)| {
        Some((
            id,
            deposit.resource,
            regrown_amount(world, level, id, deposit, now)?,
        ))
    });
    for (id, resource, amount) in Vec::from_iter(grown) {
        set_held(world, Holder::Thing(Thing::Deposit(id)), resource, amount);
    }
}

/// The new amount of `deposit`, if it grows in this tick. Nothing grows under a building.
fn regrown_amount(
    world: &World,
    level: &Level,
    id: DepositId,
    deposit: &Deposit,
    now: Tick,
) -> Option<u32> {
    // Each deposit has its own head start, so that they do not all grow in one tick.
    let head_start = f64::from(
        world
            .resource::<GameConfig>()
            .seeded_hash(id.index() as u32)
            >> 8,
    ) / f64::from(1 << 24);
    let grown_by = |tick: u32| {
        (f64::from(tick) * f64::from(level.rules.regrowth(deposit.resource) * TICK_SECONDS)
            + head_start) as u64
    };
    let gain = u32::try_from(grown_by(now.0 + 1) - grown_by(now.0)).unwrap_or(u32::MAX);
    let mut buildings = world.resource::<Buildings>().iter();
    let is_built_over = |building: &Building| {
        building.stands() && building.footprint.distance(deposit.at.centre()) == 0.0
    };
    let grows = gain > 0
        && deposit.amount < deposit.most
        && !buildings.any(|(_, building)| is_built_over(building));
    grows.then(|| deposit.amount.saturating_add(gain).min(deposit.most))
}
