//! Taking over edited rules and goal sets in a running game.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_mind::{Id, IdSet, Mind, Names, Repertoire};

use crate::act::Activity;
use crate::commander::Commanders;
use crate::squad::Squads;
use crate::state::{Brain, Dead, Setting, Teams};
use crate::{Arms, Blackboard, Files, Level, Unit};

impl Level {
    /// What in `edited` a game of this level cannot take over without a restart, if anything.
    pub fn needs_restart_for(&self, edited: &Level) -> Option<&'static str> {
        let (old, new) = (&self.rules.names, &edited.rules.names);
        let same_cast = self.starters == edited.starters
            && self.units.len() == edited.units.len()
            && self.units.iter().zip(&edited.units).all(|(a, b)| {
                (&a.name, a.kind, a.team, a.at, a.entry, &a.squad) == (&b.name, b.kind, b.team, b.at, b.entry, &b.squad)
            })
            && self.waves.iter().map(|wave| wave.at).eq(edited.waves.iter().map(|wave| wave.at));
        let scenery = |level: &Level| postcard::to_stdvec(&(&level.buildings, &level.deposits, &level.pickups)).ok();
        let same_tables = extends(&old.resources, &new.resources)
            && extends(&old.kinds, &new.kinds)
            && extends(&old.buildings, &new.buildings)
            && extends(&old.pickups, &new.pickups)
            && extends(&old.weapons, &new.weapons);
        let changes = [
            (self.map.same_terrain(&edited.map), "the map"),
            (is_same(&self.team_names, &edited.team_names), "the list of teams"),
            (self.teams.iter().map(|team| team.side).eq(edited.teams.iter().map(|team| team.side)), "an alliance"),
            (
                self.triggers
                    .iter()
                    .map(|trigger| &trigger.units)
                    .eq(edited.triggers.iter().map(|trigger| &trigger.units)),
                "the list of triggers",
            ),
            (same_tables, "the list of kinds, weapons or resources"),
            (scenery(self) == scenery(edited), "a building, deposit or pickup"),
            (same_cast, "the list of units"),
        ];
        changes.into_iter().find(|(same, _)| !same).map(|(_, what)| what)
    }
}

/// Whether every old name keeps its id.
fn extends<I: Id + PartialEq>(old: &Names<I>, new: &Names<I>) -> bool {
    old.iter().all(|(id, name)| new.get(name) == Some(id))
}

fn is_same<I: Id + PartialEq>(old: &Names<I>, new: &Names<I>) -> bool {
    old.len() == new.len() && extends(old, new)
}

pub(crate) fn take_over(world: &mut World, files: &Files) -> Result<(), String> {
    let old = world.resource::<Setting>().level.clone();
    let new = Arc::new(Level::from_files(files).map_err(|errors| errors.to_string())?);
    if let Some(what) = old.needs_restart_for(&new) {
        return Err(format!("A change to {what} needs a restart"));
    }
    let (before, after) = (&old.rules.mind, &new.rules.mind);
    let same_ids = is_same(before.goals(), after.goals())
        && is_same(before.actions(), after.actions())
        && is_same(&before.vocabulary().measures, &after.vocabulary().measures);
    let new_plans = !before.plans_like(after);
    let mut units =
        world.query_filtered::<(&mut Unit, &mut Arms, &mut Blackboard, &mut Brain, &mut Activity), Without<Dead>>();
    for (mut unit, mut arms, mut board, mut mind, mut activity) in units.iter_mut(world) {
        let index = unit.id.index();
        let [was, is] = [&old, &new].map(|level| {
            level.units.get(index).map_or(&level.rules.kind(unit.kind).repertoire, |setup| &setup.repertoire)
        });
        let repertoire = Repertoire {
            goals: merge((&was.goals, &board.goals, before.goals()), &is.goals, after.goals()),
            actions: is.actions.clone(),
        };
        if let Some((was, is)) = old.units.get(index).zip(new.units.get(index)) {
            unit.ai = is.ai;
            if was.route != is.route {
                unit.route = is.route.clone();
            }
        }
        let armament = |level: &Level| postcard::to_stdvec(&Arms::of(level.rules.kind(unit.kind), &level.rules)).ok();
        if armament(&old) != armament(&new) {
            *arms = Arms::of(new.rules.kind(unit.kind), &new.rules);
        }
        if !same_ids {
            (mind.0, *activity) = (Mind::default(), Activity::default());
            (board.suggestion, board.forced_goal, board.changed_goal, board.step_end) = (None, None, None, None);
            board.slots.clear();
            board.agency.iter_mut().for_each(|agency| agency.suggestion = None);
            board.overrides.clear();
        }
        board.learn(&mut mind.0, repertoire, unit.ai, &new.rules);
        // A plan that was made under other costs and conditions is searched for again.
        board.changed_goal = mind.0.goal().filter(|_| new_plans).or(board.changed_goal);
        board.suggestion = board.suggestion.filter(|_| new.teams[unit.team.index()].squads);
    }
    for (id, team) in world
        .resource_mut::<Teams>()
        .iter_mut()
        .filter(|(id, _)| old.teams[id.index()].wants != new.teams[id.index()].wants)
    {
        team.wants = new.teams[id.index()].wants.clone();
    }
    world.resource_mut::<Squads>().list.iter_mut().for_each(|squad| squad.relearn(&new));
    world.resource_mut::<Commanders>().relearn(&new);
    world.resource_mut::<Setting>().level = new;
    Ok(())
}

/// The set as it is now written, with what has been switched on or off in the game kept so.
fn merge<I: Id>(
    (written, current, old_names): (&IdSet<I>, &IdSet<I>, &Names<I>),
    now_written: &IdSet<I>,
    names: &Names<I>,
) -> IdSet<I> {
    let mut merged = now_written.clone();
    for (id, name) in old_names.iter().filter(|(id, _)| written.contains(*id) != current.contains(*id)) {
        names.get(name).into_iter().for_each(|new_id| merged.set(new_id, current.contains(id)));
    }
    merged
}
