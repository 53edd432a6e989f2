//! The measures of what a unit or a squad has been sent to do, and of what friends have in hand.

use bevy_app::App;
use ironwill_map::Footprint;
use ironwill_mind::Description;
use ironwill_rules::{Fights, KindRef, Minds, TaskKindId, Thing};

use super::add;
use crate::state::{AddMeasure, BeliefsView, Grenade, Unit};
use crate::tick::sense::{Candidate, QueryRun};

pub(super) fn plugin(app: &mut App) {
    app.add_measures_for(Minds::ALL, "task.{}", |view, kind: TaskKindId| {
        let task = free_unit(view).and_then(|unit| view.team.task_of(unit.id));
        task.is_some_and(|task| task.kind == kind).into()
    })
    .about(Description::flag(
        "Whether the unit or the squad is on a task of that kind, and under no order.",
    ))
    .yields();
    add(app, "distraction", |run, it| {
        (it.threat == 0.0 && is_distraction(run, it)).into()
    })
    .about(Description::flag(
        "Whether the mind is under no order and the candidate is harmless, and is either a \
         unit that its task does not fight or, while it has one place to guard, a building \
         that its task does not fight or that is over 12 cells from that place.",
    ))
    .yields();
    add(app, "doomed", |run, it| {
        (incoming(run, it) >= it.aim.health).into()
    })
    .about(Description::flag(
        "Whether the shells and grenades that this side has in the air or on the ground are \
             enough to kill the candidate.",
    ))
    .yields();
}

/// Cells from the place that a unit is to guard within which buildings are its business.
const DESTINATION_RADIUS: f32 = 12.0;

/// The unit that thinks, or the leader of the squad that does, unless it is under an order.
fn free_unit<'a>(view: &BeliefsView<'a>) -> Option<&'a Unit> {
    let leader = || {
        let leader = view
            .group()
            .filter(|group| group.squad.is_some())?
            .members()
            .first()?;
        Some((leader.unit, leader.board))
    };
    let (unit, board) = view
        .unit()
        .map(|(unit, _)| (unit, view.board))
        .or_else(leader)?;
    board.order().is_none().then_some(unit)
}

fn is_distraction(run: &QueryRun, harmless: &Candidate) -> bool {
    let Some(unit) = free_unit(&run.beliefs) else {
        return false;
    };
    let task = run.beliefs.team.task_of(unit.id);
    let fights = task.map_or(Fights::Everything, |task| {
        run.beliefs.rules.task(task.kind).fights
    });
    if harmless.aim.thing.unit().is_some() {
        return fights == Fights::Armed;
    }
    // With no way to its place, any building may be what bars it. The place can be a building's own
    // cell, so reaching its side is enough.
    matches!(*unit.route, [post] if run.can_reach(Footprint::square(post, 1))
        && (fights != Fights::Everything || harmless.aim.place.distance(post.centre()) > DESTINATION_RADIUS))
}

/// The share of its full health that the candidate stands to lose to this side's blasts.
fn incoming(run: &QueryRun, candidate: &Candidate) -> f32 {
    let world = run.world;
    let Some(team) = candidate
        .team
        .filter(|_| !world.gunfire.grenades.is_empty())
    else {
        return 0.0;
    };
    let (kind, health) = match (candidate.kind.unit, candidate.kind.building) {
        (Some(kind), _) => (KindRef::Unit(kind), world.rules(team).kind(kind).health),
        (_, Some(kind)) => (
            KindRef::Building(kind),
            world.rules(team).building(kind).health,
        ),
        _ => return 0.0,
    };
    let damage = |grenade: &Grenade| {
        let thrower = match grenade.thrower {
            Thing::Unit(id) => world.spatial_index.unit(id).team,
            Thing::Building(id) => world.buildings[id].team,
            _ => return None,
        };
        let distance = candidate.aim.place.distance(grenade.to);
        let weapon = world.rules(thrower).weapon(grenade.weapon);
        (world.spatial_index.are_allies(thrower, run.team) && distance <= grenade.blast)
            .then(|| weapon.damage_to(kind) * grenade.strength_at(distance))
    };
    let near = world.grenades_near(candidate.aim.place.centre, 2.0 * candidate.aim.place.half);
    near.filter_map(damage).sum::<f32>() / health
}
