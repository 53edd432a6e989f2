//! Hot reload: applies edited rules and goal sets to a running game.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_level::{Files, Level, are_same_names};
use ironwill_mind::{GoalId, Id, IdSet, Repertoire};
use ironwill_rules::TeamId;

use crate::state::{
    Activity, Arms, Blackboard, Body, Brain, BuildingMinds, Buildings, Commanders, Dead, Events,
    Fields, GameConfig, HolderContext, HolderStates, LastKnownState, Signals, Squads, Teams, Trips,
    Unit, UnitEntities, UnitSummaries, rebuild_nav_grids, update_ground, update_nav_grids,
};

pub(super) fn apply_edit(world: &mut World, files: &Files) -> Result<(), String> {
    let old = GameConfig::level_of(world);
    let new = Arc::new(old.with_files(files).map_err(|errors| errors.to_string())?);
    if let Some(what) = old.needs_restart_for(&new) {
        return Err(format!("A change to {what} needs a restart"));
    }
    reload_units(world, &old, &new);
    rebind_variables_and_signals(world, &old, &new);
    for (id, team) in world.resource_mut::<Teams>().iter_mut() {
        let wants = &new.teams[id.index()].wants;
        if old.teams[id.index()].wants != *wants {
            team.wants = wants.clone();
        }
    }
    world.resource_mut::<UnitEntities>().highest_numbers.clear();
    world.resource_mut::<UnitEntities>().revisit_dead();
    // The new rules may not keep them up to date.
    world.insert_resource(UnitSummaries::default());
    world.insert_resource(Trips::default());
    world.resource_mut::<Squads>().rebind(&old, &new);
    world.resource_mut::<Commanders>().rebind(&old, &new);
    world.resource_scope(|world, mut minds: Mut<BuildingMinds>| {
        minds.rebind(world.resource(), &old, &new)
    });
    world.resource_mut::<Fields>().rebind(&new);
    world.resource_mut::<GameConfig>().level = new.clone();
    let (before, after) = (old.optional_systems, new.optional_systems);
    if before.modifiers && !after.modifiers {
        clear_attributes(world);
    }
    if !after.events {
        world.insert_resource(Events::default());
    }
    if before.modifiers || before.swimmers || after.swimmers {
        rebuild_nav_grids(world);
        update_ground(world);
    }
    update_nav_grids(world);
    Ok(())
}

/// Rules without modifiers never work attributes out again.
fn clear_attributes(world: &mut World) {
    for mut body in world.query::<&mut Body>().iter_mut(world) {
        body.attributes = Default::default();
    }
    for (_, building) in world.resource_mut::<Buildings>().iter_mut() {
        building.attributes = Default::default();
    }
    for (_, team) in world.resource_mut::<Teams>().iter_mut() {
        team.knowledge.open_buildings.clear();
    }
}

fn reload_units(world: &mut World, old: &Level, new: &Level) {
    let before = &old.rules.mind;
    let after = &new.rules.mind;
    let has_same_ids = are_same_names(before.goals(), after.goals())
        && are_same_names(before.actions(), after.actions())
        && are_same_names(&before.vocabulary().targets, &after.vocabulary().targets)
        && are_same_names(&before.vocabulary().measures, &after.vocabulary().measures);
    let plans_as_before = |(team, _)| old.rules_of(team).mind.plans_like(&new.rules_of(team).mind);
    let keeps_plans: Vec<bool> = new.team_names.iter().map(plans_as_before).collect();
    let mut units = world.query_filtered::<(
        &mut Unit,
        &mut Arms,
        &mut Blackboard,
        &mut Brain,
        &mut Activity,
    ), Without<Dead>>();
    for (mut unit, mut arms, mut board, mut mind, mut activity) in units.iter_mut(world) {
        let goals = merged_goals(&unit, board.goals(), old, new);
        let repertoire = Repertoire {
            goals,
            actions: configured_repertoire(&unit, new).actions.clone(),
        };
        if let Some((old_setup, new_setup)) = old
            .units
            .get(unit.id.index())
            .zip(new.units.get(unit.id.index()))
        {
            unit.ai = new_setup.ai;
            if old_setup.route != new_setup.route {
                unit.route = new_setup.route.clone();
            }
        }
        let armament = |level: &Level| {
            Arms::of(
                level.rules_of(unit.team).kind(unit.kind),
                level.rules_of(unit.team),
            )
        };
        if postcard::to_stdvec(&armament(old)) != postcard::to_stdvec(&armament(new)) {
            *arms = armament(new);
        }
        if !has_same_ids {
            board.rebind(
                &mut mind.0,
                &old.rules_of(unit.team).mind,
                &new.rules_of(unit.team).mind,
            );
            *activity = Activity::default();
        }
        board.set_repertoire(&mut mind.0, repertoire, unit.ai, new.rules_of(unit.team));
        board.rule_memory.set_caution(
            new.personalities(unit.id, unit.kind, unit.team)
                .find_map(|personality| personality.caution),
        );
        // A plan that was made under other costs and conditions is searched for again.
        if !keeps_plans[unit.team.index()] && mind.0.goal().is_some() {
            board.interrupts.reconsider(mind.0.goal());
        }
        if !new.teams[unit.team.index()].squads {
            board.guidance.suggest(None);
        }
    }
}

/// Matches variables and signals to the new rules by name, and drops those that the new rules lack.
fn rebind_variables_and_signals(world: &mut World, old: &Level, new: &Level) {
    world.resource_scope(|world, mut holder_states: Mut<HolderStates>| {
        for (&holder, holder_state) in &mut holder_states.by_holder {
            let team = HolderContext::of(world, holder)
                .map_or(TeamId::PLAYER, |holder_context| holder_context.team);
            HolderStates::rebind(&mut holder_state.values, old, new, team);
        }
        for timers in holder_states.timers.values_mut() {
            let same = |var| old.rules.names.vars.translate(var, &new.rules.names.vars);
            timers.retain_mut(|timer| same(timer.0).map(|var| timer.0 = var).is_some());
        }
    });
    for (id, team) in world.resource_mut::<Teams>().iter_mut() {
        let last_known_states = &mut team.knowledge.last_known_states;
        for last_known_state in last_known_states.values_mut() {
            HolderStates::rebind(
                &mut last_known_state.values,
                old,
                new,
                last_known_state.team.unwrap_or(id),
            );
        }
        if old.optional_systems.last_known_states != new.optional_systems.last_known_states {
            *last_known_states = LastKnownState::initial(new).collect();
        }
    }
    let same = |kind| {
        old.rules
            .names
            .signals
            .translate(kind, &new.rules.names.signals)
    };
    world
        .resource_mut::<Signals>()
        .live
        .retain_mut(|signal| same(signal.kind).map(|kind| signal.kind = kind).is_some());
}

fn configured_repertoire<'a>(unit: &Unit, level: &'a Level) -> &'a Repertoire {
    level
        .units
        .get(unit.id.index())
        .filter(|setup| (setup.team, setup.kind) == (unit.team, unit.kind))
        .map_or(
            &level.rules_of(unit.team).kind(unit.kind).repertoire,
            |setup| &setup.repertoire,
        )
}

/// The unit's goals in the new level, keeping any that were switched on or off during the game.
fn merged_goals(unit: &Unit, current: &IdSet<GoalId>, old: &Level, new: &Level) -> IdSet<GoalId> {
    let configured = &configured_repertoire(unit, old).goals;
    let mut merged = configured_repertoire(unit, new).goals.clone();
    for (id, _) in old.rules.mind.goals().iter() {
        if configured.contains(id) != current.contains(id)
            && let Some(new_id) = old.rules.mind.goals().translate(id, new.rules.mind.goals())
        {
            merged.set(new_id, current.contains(id));
        }
    }
    merged
}
