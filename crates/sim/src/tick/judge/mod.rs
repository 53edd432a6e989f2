//! Judge: is the level won or lost, and what happened in this tick?

mod conditions;

use bevy_app::App;
use bevy_ecs::prelude::*;

pub(crate) use self::conditions::{count, holds, readings};
use super::share::reveal_shooters;
use crate::ids::TeamId;
use crate::level::{Condition, Outcome};
use crate::state::{
    Body, EventLog, Limit, Record, Setting, Squads, Unit, UnitEvents, index_lists_again, reach_limit,
    update_ground_if_changed, update_nav_grids,
};
use crate::tick::stage::{Closing, Stage, Step};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    // Deaths and the ground come first, since a plugin's system may have killed a unit or brought a building down.
    let systems = (
        super::effects::after_deaths,
        update_ground_if_changed,
        reveal_shooters,
        update_nav_grids,
        note_oversized_squads,
        collect_records,
        end_tick,
        index_lists_again,
    );
    app.add_systems(Step, systems.chain().in_set(Closing(Stage::Judge)));
}

/// Moves the clock on, and judges the world as it then is. A win in the same tick as a loss is a win, unless
/// the enemy has as good a claim: then the seed decides, and not which team is listed first.
fn end_tick(world: &mut World) {
    world.resource_mut::<Tick>().0 += 1;
    if *world.resource::<Outcome>() != Outcome::Undecided {
        return;
    }
    let level = world.resource::<Setting>();
    let all_hold =
        |list: &[Condition], team| !list.is_empty() && list.iter().all(|condition| holds(world, condition, team));
    let side_has_won = |enemies: bool| {
        let mut teams = level.team_names.iter().zip(&level.teams);
        teams.any(|((team, _), setup)| level.are_enemies(team, TeamId::PLAYER) == enemies && all_hold(&setup.win, team))
    };
    let won = all_hold(&level.win, TeamId::PLAYER) || side_has_won(false);
    let lost = level.lose.iter().any(|condition| holds(world, condition, TeamId::PLAYER)) || side_has_won(true);
    let is_dead_heat = || side_has_won(true) || holds(world, &Condition::Eliminate(TeamId::PLAYER), TeamId::PLAYER);
    let loses_toss = level.draw(world.resource::<Tick>().0).is_multiple_of(2);
    if won && !(lost && loses_toss && is_dead_heat()) {
        *world.resource_mut::<Outcome>() = Outcome::Won;
    } else if lost {
        *world.resource_mut::<Outcome>() = Outcome::Lost;
    }
}

fn note_oversized_squads(world: &mut World) {
    if world
        .resource::<Squads>()
        .list
        .iter()
        .any(|squad| squad.members.len() > Limit::Roles.most() && !squad.roles.is_empty())
    {
        reach_limit(world, Limit::Roles);
    }
}

fn collect_records(now: Res<Tick>, mut chronicle: ResMut<EventLog>, mut units: Query<(&Unit, &Body, &mut UnitEvents)>) {
    chronicle.0.clear();
    for (unit, body, mut journal) in &mut units {
        if !journal.0.is_empty() {
            chronicle.0.extend(journal.0.drain(..).map(|what| Record { tick: *now, unit: unit.id, at: body.at, what }));
        }
    }
    chronicle.0.sort_by_key(|record| record.unit);
}
