//! What time does by itself: variables drift, routines come round, deposits grow back and signals fade.

use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use super::commit::Changes;
use super::draft::Refusal;
use super::{Cause, EffectSource, draft, enact};
use crate::ids::{DepositId, Holder, Thing};
use crate::level::{Building, Deposit, Level};
use crate::rules::{KindRef, Life, Routine, VarScope};
use crate::state::{
    Attempted, Bearer, Belongings, Buildings, Deposits, Setting, Signals, Squads, living_units, set_held, tell_once,
};
use crate::time::{TICK_SECONDS, TICKS_PER_SECOND, Tick};

/// Ticks between two changes by rates.
const DRIFTS_EVERY: u32 = 3;

pub(super) fn keep_up(world: &mut World) {
    let level = Setting::level_of(world);
    let now = *world.resource::<Tick>();
    world.resource_mut::<Signals>().fade(now, &level);
    if level.upkeep.routines {
        for bearer in units_and_buildings(world) {
            live(world, &level, bearer);
        }
    }
    if (now.0 + 1).is_multiple_of(DRIFTS_EVERY) {
        forget_lost_squads(world);
        if level.upkeep.rates {
            drift(world, &level);
        }
    }
    if level.upkeep.regrowth {
        regrow(world, &level, now);
    }
}

/// The living units, then the working buildings, each in the seed's order.
fn units_and_buildings(world: &World) -> Vec<Bearer> {
    let setting = world.resource::<Setting>();
    let mut units = Vec::from_iter(living_units(world).map(|(unit, ..)| unit));
    units.sort_unstable_by_key(|unit| setting.rank(unit.id));
    let mut working =
        Vec::from_iter(world.resource::<Buildings>().iter().filter(|(_, building)| building.is_working()));
    working.sort_by_cached_key(|(id, _)| setting.draw(Holder::from(*id).number()));
    units
        .into_iter()
        .map(Bearer::unit)
        .chain(working.into_iter().map(|(id, building)| Bearer::other(id.into(), building.team)))
        .collect()
}

pub(super) fn life_of<'a>(world: &World, level: &'a Level, bearer: Bearer) -> Option<&'a Life> {
    let rules = level.rules_of(bearer.team);
    Some(match bearer.sort(world)? {
        KindRef::Unit(kind) => &rules.kind(kind).life,
        KindRef::Building(kind) => &rules.building(kind).life,
    })
}

/// A routine whose effects cannot happen is passed over until its next turn.
fn live(world: &mut World, level: &Level, bearer: Bearer) -> Option<()> {
    let life = life_of(world, level, bearer)?;
    let holder = bearer.holder;
    if life.on_start.is_empty() && life.routines.is_empty() {
        return None;
    }
    let now = *world.resource::<Tick>();
    let account = world.resource_mut::<Belongings>().into_inner().accounts.entry(holder).or_default();
    let Some(started) = account.started.or_else(|| account.started.replace(now)) else {
        let drafted = draft(EffectSource::of(world, holder), None, &life.on_start, Cause::Start);
        let why = enact(world, drafted).err()?;
        tell_once(world, holder, Attempted::Start, why);
        return None;
    };
    let age = now.0.saturating_sub(started.0);
    for (index, routine) in life.routines.iter().enumerate() {
        // Those that come often are shared out over the ticks.
        let head_start =
            if routine.ticks() < TICKS_PER_SECOND { world.resource::<Setting>().draw(holder.number()) } else { 0 };
        if routine.is_due(age + head_start % routine.ticks())
            && let Ok(drafted) = draft_routine(world, holder, routine, index)
            && let Err(why) = enact(world, drafted)
        {
            tell_once(world, holder, Attempted::Routine(index), why);
        }
    }
    Some(())
}

/// The outer error says why it is not tried at all.
fn draft_routine(
    world: &World,
    holder: Holder,
    routine: &Routine,
    index: usize,
) -> Result<Result<Changes, Refusal>, &'static str> {
    let source = EffectSource::of(world, holder).ok_or("it is gone")?;
    if !routine.when.iter().all(|test| source.work_out(test) > 0.0) {
        return Err("a test in its `when` does not pass");
    }
    let other = routine.target.map(|target| source.target(target).ok_or("its target is not known")).transpose()?;
    Ok(draft(Some(source), other, &routine.does, Cause::Routine(index)))
}

/// For each routine of `holder`: why it would not be tried now, or else why it would fail, if it would.
pub(crate) fn try_routines(world: &World, holder: Holder) -> Vec<Result<Option<&'static str>, &'static str>> {
    let life = Bearer::of(world, holder).and_then(|bearer| life_of(world, world.resource::<Setting>(), bearer));
    let routines = life.into_iter().flat_map(|life| &life.routines).enumerate();
    routines
        .map(|(index, routine)| Ok(draft_routine(world, holder, routine, index)?.err().map(Refusal::words)))
        .collect()
}

fn forget_lost_squads(world: &mut World) {
    let accounts = &world.resource::<Belongings>().accounts;
    let of_squads = accounts.range(Holder::Squad(Id::from_index(0))..).map(|(holder, _)| *holder);
    let is_lost =
        |holder: &Holder| matches!(*holder, Holder::Squad(id) if world.resource::<Squads>().get(id).is_none());
    for holder in Vec::from_iter(of_squads.filter(is_lost)) {
        world.resource_mut::<Belongings>().accounts.remove(&holder);
    }
}

/// Every rate is read before any is applied, so their order does not matter.
fn drift(world: &mut World, level: &Level) {
    let seconds = f64::from(DRIFTS_EVERY) / f64::from(TICKS_PER_SECOND);
    let squads = world.resource::<Squads>().list.iter().map(|squad| Bearer::other(Holder::Squad(squad.id), squad.team));
    let teams = level.team_names.iter().map(|(team, _)| Bearer::other(Holder::Team(team), team));
    let mut changes = Vec::new();
    for bearer in units_and_buildings(world).into_iter().chain(squads).chain(teams) {
        let rules = level.rules_of(bearer.team);
        let sort = bearer.sort(world);
        let Some(scope) = VarScope::of(bearer.holder) else { continue };
        let own = rules
            .names
            .vars
            .iter()
            .map(|(var, _)| (var, rules.variable(var)))
            .filter(|(_, variable)| variable.is_kept_by(scope, sort));
        let mut drifting = own.filter_map(|(var, variable)| Some((var, variable, variable.rate.as_ref()?))).peekable();
        let source = || {
            if scope == VarScope::Squad {
                EffectSource::thinking(world, bearer.holder)
            } else {
                EffectSource::of(world, bearer.holder)
            }
        };
        let Some(source) = drifting.peek().and_then(|_| source()) else { continue };
        for (var, variable, rate) in drifting {
            let value = world.resource::<Belongings>().value(bearer, var, level);
            let next = variable.clamp(value + f64::from(source.work_out(rate)) * seconds);
            changes.extend((next != value).then_some((bearer.holder, var, next)));
        }
    }
    let mut belongings = world.resource_mut::<Belongings>();
    for (holder, var, value) in changes {
        belongings.set_value(holder, var, value);
    }
}

/// Nothing grows under a building.
fn regrow(world: &mut World, level: &Level, now: Tick) {
    let setting = world.resource::<Setting>();
    let grown = |(id, deposit): (DepositId, &Deposit)| {
        // Each has a head start of its own, so that they do not all grow in one tick.
        let head_start = f64::from(setting.draw(id.index() as u32) >> 8) / f64::from(1 << 24);
        let by = |tick: u32| {
            (f64::from(tick) * f64::from(level.rules.regrowth(deposit.resource) * TICK_SECONDS) + head_start) as u64
        };
        let gain = u32::try_from(by(now.0 + 1) - by(now.0)).unwrap_or(u32::MAX);
        let mut buildings = world.resource::<Buildings>().iter();
        let is_built_over =
            |building: &Building| building.stands() && building.footprint.distance(deposit.at.centre()) == 0.0;
        let grows =
            gain > 0 && deposit.amount < deposit.most && !buildings.any(|(_, building)| is_built_over(building));
        grows.then(|| (id, deposit.resource, deposit.amount.saturating_add(gain).min(deposit.most)))
    };
    for (id, resource, amount) in Vec::from_iter(world.resource::<Deposits>().iter().filter_map(grown)) {
        set_held(world, Holder::Thing(Thing::Deposit(id)), resource, amount);
    }
}
