//! Effects on the world. A list is first drafted against how things are, and is carried out only if all of it can be.

mod capture;
mod commit;
mod doer;
mod draft;
mod making;
mod measures;
mod pickups;
mod upkeep;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Id};

pub(super) use self::doer::Doer;
use self::doer::Party;
use self::draft::Draft;
use crate::ids::{BuildingId, Holder, Thing};
use crate::level::{Building, Trigger, Whom};
use crate::map::Footprint;
use crate::rules::Effect;
use crate::state::{
    Bearer, Belongings, Blackboard, Buildings, Death, Occasions, Roster, Setting, StepEnd, fail_step, index_fixtures,
    living_units, update_ground_if_changed,
};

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

/// Brings `effects` about, all or none. `cast` gives the doer and the other party.
fn enact(
    world: &mut World,
    effects: &[Effect],
    cause: Cause,
    cast: impl FnOnce(&World) -> Option<(Doer, Option<Party>)>,
) -> Result<(), &'static str> {
    let (doer, other) = cast(world).ok_or("it is gone")?;
    let mut draft = Draft::new(&doer, other, cause);
    draft.add(effects)?;
    let changes = draft.finish()?;
    changes.commit(world);
    Ok(())
}

/// What follows from this tick's pickups and steps, and from the passing of time.
pub(super) fn bring_about(world: &mut World) {
    for (taker, pickup) in std::mem::take(&mut world.resource_mut::<Occasions>().pickups) {
        pickups::take(world, taker, pickup);
    }
    for (holder, action) in std::mem::take(&mut world.resource_mut::<Occasions>().steps) {
        finish_step(world, holder, action);
    }
    upkeep::keep_up(world);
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
        world.get::<Blackboard>(unit).is_none_or(|board| board.prompts.step_end != Some(StepEnd::Done))
    }) {
        return None;
    }
    let outcome = enact(world, effects, Cause::Step, |world| {
        let doer = Doer::thinking(world, holder)?;
        let other = target.and_then(|target| doer.target(target));
        Some((doer, other))
    });
    fail_step(world.entity_mut(unit?), outcome.err()?);
    Some(())
}

/// Effects can kill in their turn, but only those who were there before, so this comes to an end.
pub(super) fn after_deaths(world: &mut World) {
    let level = Setting::level_of(world);
    while let deaths @ [_, ..] = &std::mem::take(&mut world.resource_mut::<Occasions>().deaths)[..] {
        for Death { of, by, board } in deaths {
            let holder = Holder::Thing(*of);
            let Some(bearer) = Bearer::of(world, holder) else { continue };
            let effects = upkeep::life_of(world, &level, bearer).map_or(&[][..], |life| &life.on_death);
            if !effects.is_empty() {
                let draft = Doer::dying(world, holder, board.as_deref()).map(|doer| {
                    let mut draft = Draft::new(&doer, by.and_then(|killer| Party::living(world, killer)), Cause::Death);
                    draft.add(effects).and_then(|()| draft.finish())
                });
                match draft {
                    Some(Ok(changes)) => changes.commit(world),
                    Some(Err(why)) => commit::note_refusal(world, holder, "on_death", why),
                    None => {}
                }
            }
            let accounts = &mut world.resource_mut::<Belongings>().into_inner().accounts;
            if accounts.get(&holder).is_some_and(|account| account.goods.is_empty()) {
                accounts.remove(&holder);
            }
        }
    }
    world.resource_mut::<Occasions>().spawned = 0;
    settle(world);
}

/// The effects of the trigger at `index` happen to each of those that it is about, or to each that they can.
pub(super) fn fire(world: &mut World, trigger: &Trigger, index: usize) {
    for bearer in bearers(world, &trigger.who) {
        let mark = trigger.mark.map(|mark| Footprint::point(mark.centre()));
        let outcome = enact(world, &trigger.does, Cause::Trigger(index), |world| {
            Some((Doer::of(world, bearer.holder)?.placed_at(mark), None))
        });
        if let Err(why) = outcome {
            commit::note_refusal(world, bearer.holder, "the trigger's", why);
        }
    }
    settle(world);
    update_ground_if_changed(world);
}

fn settle(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<Occasions>().has_new_fixtures) {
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
