//! A squad's mind: its ranking and plan, and each member's role and suggestion.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_engine::{Game, Squad, UnitView};
use ironwill_rules::{Holder, Rulebook};

use super::sections::Sections;
use super::tasks;
use crate::debugger::DebuggerState;
use crate::look::theme;
use crate::look::widgets::{faint, heading};
use crate::view::Selection;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    squad: &Squad,
    selection: &mut Selection,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
    heading(ui, "Members, roles and suggestions");
    egui::Grid::new("members")
        .spacing([10.0, 0.0])
        .show(ui, |ui| {
            for member in squad.members.iter().filter_map(|&id| game.unit(id)) {
                if ui.link(&*member.unit.name).clicked() {
                    selection.select([member.unit.id]);
                }
                role_and_goal(ui, member.rules(), squad, &member);
                ui.end_row();
            }
        });
    if ui.small_button("Select them all").clicked() {
        selection.select(squad.members.iter().copied());
    }
    if let Some(task) = squad
        .members
        .iter()
        .find_map(|&id| game.teams()[squad.team].task_of(id))
    {
        tasks::show(ui, game, squad.team, task, selection, debugger);
    }
    if squad.mind.ranking().is_empty() {
        ui.label(faint(
            "It is not planning: its members are alone, under orders, or of a team without squads.",
        ));
    }
    if let Some(mind) = Sections::of(game, Holder::Squad(squad.id)) {
        mind.ranking(ui, debugger);
        mind.plan(ui);
        mind.blackboard(ui, debugger, commands);
    }
}

fn role_and_goal(ui: &mut Ui, rules: &Rulebook, squad: &Squad, member: &UnitView) {
    let assignment = squad
        .roles
        .iter()
        .find(|assignment| assignment.unit == member.unit.id);
    let role = assignment
        .and_then(|assignment| rules.tactic(squad.mind.step()?).roles.get(assignment.role));
    ui.label(match role {
        Some(role) => faint(&*role.name),
        None if member.board.order().is_some() => faint("under orders"),
        None => faint("no role"),
    });
    let doing = member.goal().unwrap_or("idle");
    let suggested = assignment.map(|assignment| &rules.mind.goals()[assignment.suggestion.goal]);
    ui.label(match suggested {
        Some(goal) if goal == doing => RichText::new(goal).color(theme::SQUAD),
        Some(goal) => RichText::new(format!("{doing}, not {goal}")).color(theme::BAD),
        None => RichText::new(doing).color(theme::goal(doing)),
    });
}
