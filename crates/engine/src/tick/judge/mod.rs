//! The judge stage: decides whether the level is won or lost, and collects the tick's events.

mod conditions;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_level::{Condition, Outcome};
use ironwill_rules::{TeamId, Tick};

pub(crate) use self::conditions::{compared_values, count_owned, holds};
use super::share::reveal_shooters;
use crate::state::{
    Body, EventLog, GameConfig, Limit, Record, Squads, Unit, UnitEvents, reindex_lists,
    report_limit, update_ground_if_changed, update_nav_grids,
};
use crate::tick::stage::{Stage, StageEnd, Step};

pub(super) fn plugin(app: &mut App) {
    // Deaths and the ground come first, since a plugin's system may have killed a unit or brought a
    // building down.
    let systems = (
        super::effects::handle_deaths,
        update_ground_if_changed,
        reveal_shooters,
        update_nav_grids,
        note_oversized_squads,
        collect_records,
        end_tick,
        reindex_lists,
    );
    app.add_systems(Step, systems.chain().in_set(StageEnd(Stage::Judge)));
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
    let won = all_hold(world, &level.win, TeamId::PLAYER) || an_ally_has_won(world);
    let lost = level
        .lose
        .iter()
        .any(|condition| holds(world, condition, TeamId::PLAYER))
        || an_enemy_has_won(world);
    let is_tie = || {
        an_enemy_has_won(world)
            || holds(world, &Condition::Eliminate(TeamId::PLAYER), TeamId::PLAYER)
    };
    let loses_toss = level
        .seeded_hash(world.resource::<Tick>().0)
        .is_multiple_of(2);
    if won && !(lost && loses_toss && is_tie()) {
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
fn an_ally_has_won(world: &World) -> bool {
    any_team_has_won(world, |team| {
        !world
            .resource::<GameConfig>()
            .are_enemies(team, TeamId::PLAYER)
    })
}

fn an_enemy_has_won(world: &World) -> bool {
    any_team_has_won(world, |team| {
        world
            .resource::<GameConfig>()
            .are_enemies(team, TeamId::PLAYER)
    })
}

fn any_team_has_won(world: &World, is_included: impl Fn(TeamId) -> bool) -> bool {
    let level = world.resource::<GameConfig>();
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
    mut units: Query<(&Unit, &Body, &mut UnitEvents)>,
) {
    log.0.clear();
    for (unit, body, mut unit_events) in &mut units {
        if !unit_events.0.is_empty() {
            log.0.extend(unit_events.0.drain(..).map(|what| Record {
                tick: *now,
                unit: unit.id,
                at: body.at,
                what,
            }));
        }
    }
    log.0.sort_by_key(|record| record.unit);
}
