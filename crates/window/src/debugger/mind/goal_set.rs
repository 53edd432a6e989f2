//! Checkboxes that switch goals for a unit, its group or its kind, and actions for its kind.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, Ui};
use ironwill_engine::{Command, Game, UnitView};
use ironwill_level::{Owner, Tweak};
use ironwill_mind::{ActionId, IdSet};

use crate::look::widgets::faint;
use crate::player::optional_goals;
use crate::session::{LevelEdit, Submit};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum GoalSetOwner {
    #[default]
    Unit,
    Group,
    Kind,
}

pub(super) fn goals(
    ui: &mut Ui,
    game: &Game,
    view: &UnitView,
    goal_set_owner: &mut GoalSetOwner,
    commands: &mut Commands,
) {
    let level = game.level();
    let name = &*view.unit.name;
    let kind = &level.rules.names.kinds[view.unit.kind];
    let group = level.entry_of(name).len();
    // A puzzle is judged from its start, so a change for this game only would be lost.
    let is_puzzle = level.puzzle.is_some();
    if is_puzzle {
        *goal_set_owner = GoalSetOwner::Kind;
    }
    ui.horizontal(|ui| {
        if !is_puzzle {
            ui.selectable_value(goal_set_owner, GoalSetOwner::Unit, "This unit");
        }
        if group > 1 && !is_puzzle {
            ui.selectable_value(
                goal_set_owner,
                GoalSetOwner::Group,
                format!("Its group of {group}"),
            );
        }
        ui.selectable_value(goal_set_owner, GoalSetOwner::Kind, format!("Every {kind}"));
    });
    let owner = match *goal_set_owner {
        GoalSetOwner::Kind => Some(Owner::Kind(kind.to_owned())),
        GoalSetOwner::Group if group > 1 => Some(Owner::Entry(name.to_owned())),
        _ => (group == 1).then(|| Owner::Entry(name.to_owned())),
    };
    if owner.is_none() {
        ui.label(faint("For this game only: the file has no entry for this unit alone.").small());
    }
    let goals = owner
        .as_ref()
        .and_then(|owner| level.goals_of(owner))
        .unwrap_or(view.board.goals());
    egui::Grid::new("goal set")
        .spacing([4.0, 0.0])
        .show(ui, |ui| {
            for (index, (goal, name)) in optional_goals(level).enumerate() {
                let mut on = goals.contains(goal);
                if ui
                    .checkbox(&mut on, name)
                    .on_hover_text(&view.rules().mind.goal(goal).about)
                    .changed()
                {
                    match owner.clone() {
                        Some(owner) => commands.trigger(LevelEdit::Tweak(Tweak::Goal {
                            owner,
                            goal: name.to_owned(),
                            on,
                        })),
                        None => commands.trigger(Submit(Command::SetGoal {
                            units: vec![view.unit.id],
                            goal,
                            on,
                        })),
                    }
                }
                if index % 3 == 2 {
                    ui.end_row();
                }
            }
        });
}

/// A checkbox for each action that could serve one of the unit's goals.
pub(super) fn actions(ui: &mut Ui, game: &Game, view: &UnitView, commands: &mut Commands) {
    let level = game.level();
    let rules = &view.rules().mind;
    let kind = &level.rules.names.kinds[view.unit.kind];
    let owner = Owner::Kind(kind.to_owned());
    let Some(known) = level.actions_of(&owner) else {
        return;
    };
    let goals = optional_goals(level).filter(|&(goal, _)| view.board.goals().contains(goal));
    let mut useful = IdSet::<ActionId>::default();
    goals.for_each(|(goal, _)| useful.extend(rules.actions_given(goal, |_| None).iter()));
    ui.label(faint(format!("For every {kind}.")).small());
    egui::Grid::new("action set")
        .spacing([4.0, 0.0])
        .show(ui, |ui| {
            for (index, action) in useful.iter().enumerate() {
                let name = &rules.actions()[action];
                let mut on = known.contains(action);
                if ui.checkbox(&mut on, name).changed() {
                    commands.trigger(LevelEdit::Tweak(Tweak::Action {
                        owner: owner.clone(),
                        action: name.to_owned(),
                        on,
                    }));
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
}
