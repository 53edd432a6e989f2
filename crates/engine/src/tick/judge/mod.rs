//! The judge stage: decides whether the level is won or lost, and collects the tick's events.

mod conditions;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_level::{Condition, Level, Outcome};
use ironwill_rules::{TeamId, Thing, Tick};

pub(crate) use self::conditions::{compared_values, count_owned, holds, total};
use super::effects::events;
use super::share::reveal_shooters;
use crate::state::{
    Body, Dead, EventLog, GameConfig, Limit, Record, Squads, Unit, UnitEntities, UnitEvent,
    UnitEvents, reindex_lists, report_limit, update_ground_if_changed, update_nav_grids,
};
use crate::tick::share::any_hit;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    // Events, deaths and the ground come first, since a plugin's system may have killed a unit or brought a
    // building down.
    app.run_last_if(Stage::Judge, |needed| needed.events, events::answer_all)
        .run_last_in(Stage::Judge, super::effects::handle_deaths)
        .run_last_in(Stage::Judge, update_ground_if_changed)
        .run_last_in(Stage::Judge, when(any_hit, system(reveal_shooters)))
        .run_last_in(Stage::Judge, update_nav_grids)
        .run_last_in(Stage::Judge, note_oversized_squads)
        .run_last_in(Stage::Judge, system(collect_records))
        .run_last_in(Stage::Judge, system(reindex_lists))
        .run_last_in(Stage::Judge, end_tick);
}

/// Advances the clock, and then decides the outcome. A win in the same tick as a loss is a win,
/// unless the enemy has won too: then the seed decides, and not the order in which the teams are
/// listed.
fn end_tick(world: &mut World) {
    world.resource_mut::<Tick>().0 += 1;
    if *world.resource::<Outcome>() != Outcome::Undecided {
        return;
    }
    let level = world.resource::<GameConfig>();
    let won = all_hold(world, &level.win, TeamId::PLAYER) || an_ally_has_won(world, level);
    let lost = level
        .lose
        .iter()
        .any(|condition| holds(world, condition, TeamId::PLAYER))
        || an_enemy_has_won(world, level);
    let is_tie = || {
        an_enemy_has_won(world, level)
            || holds(world, &Condition::Eliminate(TeamId::PLAYER), TeamId::PLAYER)
    };
    let loses_toss = || {
        level
            .seeded_hash(world.resource::<Tick>().0)
            .is_multiple_of(2)
    };
    if won && !(lost && loses_toss() && is_tie()) {
        *world.resource_mut::<Outcome>() = Outcome::Won;
    } else if lost {
        *world.resource_mut::<Outcome>() = Outcome::Lost;
    }
}

/// Whether there are `conditions`, and all of them hold for `team`.
fn all_hold(world: &World, conditions: &[Condition], team: TeamId) -> bool {
    !conditions.is_empty()
        && conditions
            .iter()
            .all(|condition| holds(world, condition, team))
}

/// The player's own team, and any other that is not its enemy, counts as an ally here.
fn an_ally_has_won(world: &World, level: &Level) -> bool {
    any_team_has_won(world, level, |team| {
        !level.are_enemies(team, TeamId::PLAYER)
    })
}

fn an_enemy_has_won(world: &World, level: &Level) -> bool {
    any_team_has_won(world, level, |team| level.are_enemies(team, TeamId::PLAYER))
}

fn any_team_has_won(world: &World, level: &Level, is_included: impl Fn(TeamId) -> bool) -> bool {
    let mut teams = level.team_names.iter().zip(&level.teams);
    teams.any(|((team, _), setup)| is_included(team) && all_hold(world, &setup.win, team))
}

fn note_oversized_squads(world: &mut World) {
    if world
        .resource::<Squads>()
        .list
        .iter()
        .any(|squad| squad.members.len() > Limit::Roles.max_count() && !squad.roles.is_empty())
    {
        report_limit(world, Limit::Roles);
    }
}

fn collect_records(
    now: Res<Tick>,
    mut log: ResMut<EventLog>,
    mut roster: ResMut<UnitEntities>,
    mut living: Query<(&Unit, &Body, &mut UnitEvents), Without<Dead>>,
    mut dead: Query<(&Unit, &Body, &mut UnitEvents), With<Dead>>,
) {
    log.0.clear();
    let mut collect = |(unit, body, mut events): (&Unit, &Body, Mut<UnitEvents>)| {
        if !events.0.is_empty() {
            log.0.extend(events.0.drain(..).map(|what| Record {
                tick: *now,
                unit: unit.id,
                at: body.at,
                what,
                from: None,
            }));
        }
    };
    living.iter_mut().for_each(&mut collect);
    for entity in roster.fallen() {
        dead.get_mut(entity).into_iter().for_each(&mut collect);
    }
    debug_assert!(
        dead.iter().all(|(.., events)| events.0.is_empty()),
        "nothing happens to the long dead"
    );
    for record in &mut log.0 {
        if let UnitEvent::Hit(Thing::Unit(by)) = record.what {
            let found = roster
                .entity(by)
                .and_then(|by| living.get(by).or_else(|_| dead.get(by)).ok());
            record.from = found.map(|(_, body, _)| body.at);
        }
    }
    roster.end_tick();
    log.0.sort_by_key(|record| record.unit);
}
