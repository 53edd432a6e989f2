//! Effects on the world. A list of effects is prepared as a transaction, and is applied only if all of it can be.

mod capture;
mod commit;
mod measures;
mod pickups;
mod source;
mod spawn;
mod transaction;
mod upkeep;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Id, MeasureId, TargetId};

use self::commit::ChangeSet;
use self::source::{EffectSource, Participant};
use self::transaction::{EffectError, Transaction};
pub(crate) use self::upkeep::try_routines;
use crate::ids::{BuildingId, Holder, Thing};
use crate::level::{Building, Trigger, Whom};
use crate::map::Footprint;
use crate::rules::{Effect, Formula};
use crate::state::{
    Attempted, Bearer, Belongings, Blackboard, Buildings, Death, Limit, PendingEffects, Roster, Setting, Signals,
    StepEnd, fail_step, rebuild_static_index, living_units, report_limit, spawn_queued_units, report_failure_once,
    update_ground_if_changed,
};
use crate::tick::sense::Lens;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(measures::plugin);
}

/// What set off a list of effects. It goes into the seed, so a source's lists in one tick draw different numbers.
#[derive(Clone, Copy)]
enum EffectCause {
    Step,
    Pickup,
    Start,
    Death,
    Routine(usize),
    Trigger(usize),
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
    prepared.map(|changes| changes.commit(world)).map_err(EffectError::message)
}

/// A copy of a unit's blackboard that also has the targets that `read` and `named` need. A level's conditions and
/// triggers read the copy, so that checking them changes nothing. Returns `None` if the blackboard itself is enough.
fn sensed_board(world: &World, bearer: Bearer, read: Vec<MeasureId>, named: Vec<TargetId>) -> Option<Blackboard> {
    let Holder::Thing(Thing::Unit(id)) = bearer.holder else { return None };
    let targets = world.resource::<Setting>().rules_of(bearer.team).required_targets(read, named);
    Lens::sense_targets(world, world.resource::<Roster>().entity(id)?, &targets)
}

/// The value of `formula` for a living unit, a standing building or a team.
pub(super) fn evaluate(world: &World, bearer: Bearer, formula: &Formula<MeasureId>) -> Option<f32> {
    let board = sensed_board(world, bearer, formula.measures(), Vec::new());
    Some(EffectSource::with_board(world, bearer.holder, board.as_ref())?.evaluate(formula))
}

/// Applies the effects of this tick's pickups and finished steps, and of the passing of time.
pub(super) fn apply_pending(world: &mut World) {
    for (taker, pickup) in std::mem::take(&mut world.resource_mut::<PendingEffects>().pickups) {
        pickups::take(world, taker, pickup);
    }
    for (holder, action) in std::mem::take(&mut world.resource_mut::<PendingEffects>().steps) {
        finish_step(world, holder, action);
    }
    spawn_queued_units(world);
    upkeep::update(world);
    spawn_queued_units(world);
}

fn finish_step(world: &mut World, holder: Holder, action: ActionId) -> Option<()> {
    let level = Setting::level_of(world);
    let rules = level.rules_of(Bearer::of(world, holder)?.team);
    let (extras, target) = match holder {
        Holder::Thing(_) => (&rules.extras, rules.mind.action(action).target),
        Holder::Squad(_) => (&rules.squad_extras, rules.squads.action(action).target),
        Holder::Team(_) => (&rules.commander_extras, rules.command.action(action).target),
    };
    let effects = Some(&extras.does[action.index()]).filter(|effects| !effects.is_empty())?;
    let unit = if let Holder::Thing(Thing::Unit(id)) = holder { world.resource::<Roster>().entity(id) } else { None };
    // The verb's own work may have failed, or the unit have been killed or captured, since the step ended.
    if unit.is_some_and(|unit| {
        world.get::<Blackboard>(unit).is_none_or(|board| board.interrupts.step_end != Some(StepEnd::Done))
    }) {
        return None;
    }
    let source = EffectSource::of_mind(world, holder);
    let other = source.as_ref().zip(target).and_then(|(source, target)| source.target(target));
    let prepared = prepare(source, other, effects, EffectCause::Step);
    let reason = apply(world, prepared).err()?;
    match unit {
        Some(unit) => fail_step(world.entity_mut(unit), reason),
        None => report_failure_once(world, holder, Attempted::Step, reason),
    }
    Some(())
}

/// Applies the effects of deaths. Those can kill in turn, but only things that already existed, so the loop ends.
pub(super) fn handle_deaths(world: &mut World) {
    let level = Setting::level_of(world);
    while let deaths @ [_, ..] = &std::mem::take(&mut world.resource_mut::<PendingEffects>().deaths)[..] {
        for Death { of, by, board } in deaths {
            let holder = Holder::Thing(*of);
            let Some(bearer) = Bearer::of(world, holder) else { continue };
            let effects = upkeep::life_of(world, &level, bearer).map_or(&[][..], |lifecycle| &lifecycle.on_death);
            if !effects.is_empty() {
                let killer = by.and_then(|killer| Participant::living(world, killer));
                let prepared = prepare(
                    EffectSource::possibly_dead(world, holder, board.as_deref()),
                    killer,
                    effects,
                    EffectCause::Death,
                );
                if let Err(reason) = apply(world, prepared) {
                    report_failure_once(world, holder, Attempted::Death, reason);
                }
            }
            let accounts = &mut world.resource_mut::<Belongings>().into_inner().accounts;
            if accounts.get(&holder).is_some_and(|account| account.goods.is_empty()) {
                accounts.remove(&holder);
            }
        }
    }
    flush_pending(world);
    world.resource_mut::<PendingEffects>().spawned = 0;
}

/// Applies the effects of the trigger at `index` to each of its subjects. A failure for one does not stop the others.
pub(super) fn run_trigger(world: &mut World, trigger: &Trigger, index: usize) {
    for bearer in bearers(world, &trigger.who) {
        let position = trigger.mark.map(|position| Footprint::point(position.centre()));
        let effects = Effect::flatten(&trigger.does);
        let read = effects.iter().flat_map(|effect| effect.measures()).collect();
        let board = sensed_board(world, bearer, read, effects.iter().filter_map(|effect| effect.target()).collect());
        let source =
            EffectSource::with_board(world, bearer.holder, board.as_ref()).map(|source| source.placed_at(position));
        let prepared = prepare(source, None, &trigger.does, EffectCause::Trigger(index));
        if let Err(reason) = apply(world, prepared) {
            report_failure_once(world, bearer.holder, Attempted::Trigger(index), reason);
        }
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
    if std::mem::take(&mut world.resource_mut::<PendingEffects>().is_static_index_stale) {
        rebuild_static_index(world);
    }
}

/// The living units, standing buildings or team that `whom` selects, lowest id first.
pub(super) fn bearers(world: &World, holders: &Whom) -> Vec<Bearer> {
    let standing = world.resource::<Buildings>().iter().filter(|(_, building)| building.stands());
    let building = |(id, building): (BuildingId, &Building)| Bearer::other(id.into(), building.team);
    match holders {
        Whom::Units(who) => {
            living_units(world).filter(|(unit, ..)| unit.is_among(who)).map(|(unit, ..)| Bearer::unit(unit)).collect()
        }
        Whom::Buildings(named) => {
            standing.filter(|(id, _)| named.contains(&Thing::Building(*id))).map(building).collect()
        }
        Whom::BuildingsOf(kind) => standing.filter(|(_, building)| building.kind == *kind).map(building).collect(),
        Whom::Team(team) => vec![Bearer::other(Holder::Team(*team), *team)],
    }
}
