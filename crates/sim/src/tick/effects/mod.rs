//! Effects on the world. A list is first drafted against how things are, and is carried out only if all of it can be.

mod capture;
mod commit;
mod draft;
mod making;
mod measures;
mod pickups;
mod source;
mod upkeep;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Id, MeasureId, TargetId};

use self::commit::Changes;
use self::draft::{Refusal, Transaction};
use self::source::{EffectSource, Participant};
pub(crate) use self::upkeep::try_routines;
use crate::ids::{BuildingId, Holder, Thing};
use crate::level::{Building, Trigger, Whom};
use crate::map::Footprint;
use crate::rules::{Effect, Formula};
use crate::state::{
    Attempted, Bearer, Belongings, Blackboard, Buildings, Death, Limit, PendingEffects, Roster, Setting, Signals,
    StepEnd, fail_step, index_fixtures, living_units, reach_limit, send_in_recruits, tell_once,
    update_ground_if_changed,
};
use crate::tick::sense::Lens;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(measures::plugin);
}

/// What a list is drawn up for, so that two of one doer's in one tick do not share their luck.
#[derive(Clone, Copy)]
enum Cause {
    Step,
    Pickup,
    Start,
    Death,
    Routine(usize),
    Trigger(usize),
}

/// Works out what `effects` would change. `other` is the second party.
fn draft(
    source: Option<EffectSource>,
    other: Option<Participant>,
    effects: &[Effect],
    cause: Cause,
) -> Result<Changes, Refusal> {
    let source = source.ok_or("it is gone")?;
    let mut draft = Transaction::new(&source, other, cause);
    draft.add(effects)?;
    draft.finish()
}

/// Brings about all that has been drafted, or says why none of it can be.
fn enact(world: &mut World, drafted: Result<Changes, Refusal>) -> Result<(), &'static str> {
    if let Err(Refusal::TooMany(limit)) = drafted {
        reach_limit(world, limit);
    }
    drafted.map(|changes| changes.commit(world)).map_err(Refusal::words)
}

/// A copy of a unit's blackboard, on which it has also looked for what `read` and `named` need. A level's conditions
/// and triggers go by that, so that asking changes nothing. `None` if the blackboard itself will do.
fn after_a_look(world: &World, bearer: Bearer, read: Vec<MeasureId>, named: Vec<TargetId>) -> Option<Blackboard> {
    let Holder::Thing(Thing::Unit(id)) = bearer.holder else { return None };
    let targets = world.resource::<Setting>().rules_of(bearer.team).targets_behind(read, named);
    Lens::sense(world, world.resource::<Roster>().entity(id)?, &targets)
}

/// What `formula` comes to for a living unit, a standing building or a team.
pub(super) fn read(world: &World, bearer: Bearer, formula: &Formula<MeasureId>) -> Option<f32> {
    let board = after_a_look(world, bearer, formula.measures(), Vec::new());
    Some(EffectSource::believing(world, bearer.holder, board.as_ref())?.work_out(formula))
}

/// What follows from this tick's pickups and steps, and from the passing of time.
pub(super) fn bring_about(world: &mut World) {
    for (taker, pickup) in std::mem::take(&mut world.resource_mut::<PendingEffects>().pickups) {
        pickups::take(world, taker, pickup);
    }
    for (holder, action) in std::mem::take(&mut world.resource_mut::<PendingEffects>().steps) {
        finish_step(world, holder, action);
    }
    send_in_recruits(world);
    upkeep::keep_up(world);
    send_in_recruits(world);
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
    let source = EffectSource::thinking(world, holder);
    let other = source.as_ref().zip(target).and_then(|(source, target)| source.target(target));
    let drafted = draft(source, other, effects, Cause::Step);
    let why = enact(world, drafted).err()?;
    match unit {
        Some(unit) => fail_step(world.entity_mut(unit), why),
        None => tell_once(world, holder, Attempted::Step, why),
    }
    Some(())
}

/// Effects can kill in their turn, but only those who were there before, so this comes to an end.
pub(super) fn after_deaths(world: &mut World) {
    let level = Setting::level_of(world);
    while let deaths @ [_, ..] = &std::mem::take(&mut world.resource_mut::<PendingEffects>().deaths)[..] {
        for Death { of, by, board } in deaths {
            let holder = Holder::Thing(*of);
            let Some(bearer) = Bearer::of(world, holder) else { continue };
            let effects = upkeep::life_of(world, &level, bearer).map_or(&[][..], |life| &life.on_death);
            if !effects.is_empty() {
                let killer = by.and_then(|killer| Participant::living(world, killer));
                let drafted =
                    draft(EffectSource::dying(world, holder, board.as_deref()), killer, effects, Cause::Death);
                if let Err(why) = enact(world, drafted) {
                    tell_once(world, holder, Attempted::Death, why);
                }
            }
            let accounts = &mut world.resource_mut::<Belongings>().into_inner().accounts;
            if accounts.get(&holder).is_some_and(|account| account.goods.is_empty()) {
                accounts.remove(&holder);
            }
        }
    }
    settle(world);
    world.resource_mut::<PendingEffects>().recruited = 0;
}

/// The effects of the trigger at `index` happen to each of those that it is about, or to each that they can.
pub(super) fn fire(world: &mut World, trigger: &Trigger, index: usize) {
    for bearer in bearers(world, &trigger.who) {
        let mark = trigger.mark.map(|mark| Footprint::point(mark.centre()));
        let effects = Effect::flatten(&trigger.does);
        let read = effects.iter().flat_map(|effect| effect.measures()).collect();
        let board = after_a_look(world, bearer, read, effects.iter().filter_map(|effect| effect.target()).collect());
        let source = EffectSource::believing(world, bearer.holder, board.as_ref()).map(|source| source.placed_at(mark));
        let drafted = draft(source, None, &trigger.does, Cause::Trigger(index));
        if let Err(why) = enact(world, drafted) {
            tell_once(world, bearer.holder, Attempted::Trigger(index), why);
        }
    }
    settle(world);
    update_ground_if_changed(world);
}

fn settle(world: &mut World) {
    send_in_recruits(world);
    if std::mem::take(&mut world.resource_mut::<PendingEffects>().has_new_signals)
        && !world.resource_mut::<Signals>().merge()
    {
        reach_limit(world, Limit::Signals);
    }
    if std::mem::take(&mut world.resource_mut::<PendingEffects>().has_new_fixtures) {
        index_fixtures(world);
    }
}

/// Those of `whom` that live or stand, lowest id first.
pub(super) fn bearers(world: &World, whom: &Whom) -> Vec<Bearer> {
    let standing = world.resource::<Buildings>().iter().filter(|(_, building)| building.stands());
    let building = |(id, building): (BuildingId, &Building)| Bearer::other(id.into(), building.team);
    match whom {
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
