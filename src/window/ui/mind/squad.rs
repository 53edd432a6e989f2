//! A squad's mind: its ranking and plan, and each member's role and suggestion.

use bevy_egui::egui::{self, RichText, Ui};
use ironwill_mind::Beliefs;
use ironwill_sim::{Squad, Whose};

use super::blackboard::{reading, row, table};
use super::{Question, Request, plan, ranking};
use crate::window::selection::Selection;
use crate::window::ui::widgets::{faint, heading};
use crate::window::{Screen, theme};

pub fn show(ui: &mut Ui, screen: &Screen, squad: &Squad) -> Option<Request> {
    let game = screen.session.game();
    let rules = &game.level().rules;
    let mut selection = None;
    heading(ui, "Members, roles and suggestions");
    egui::Grid::new("members").spacing([10.0, 0.0]).show(ui, |ui| {
        for view in squad.members.iter().filter_map(|&id| game.unit(id)) {
            if ui.link(&*view.unit.name).clicked() {
                selection = Some(Selection::of([view.unit.id]));
            }
            let part = squad.roles.iter().find(|role| role.unit == view.unit.id);
            let role = part
                .zip(squad.mind.step())
                .and_then(|(part, step)| rules.squads.action(step).verb.roles.get(part.role));
            ui.label(faint(
                role.map_or(if view.board.order().is_some() { "under orders" } else { "no role" }, |role| &role.name),
            ));
            let doing = view.goal().unwrap_or("idle");
            match part.map(|part| &rules.mind.goals()[part.suggestion.goal]) {
                Some(goal) if goal == doing => ui.label(RichText::new(goal).color(theme::SQUAD)),
                Some(goal) => ui.label(RichText::new(format!("{doing}, not {goal}")).color(theme::BAD)),
                None => ui.label(RichText::new(doing).color(theme::goal(doing))),
            };
            ui.end_row();
        }
    });
    if ui.small_button("Select them all").clicked() {
        selection = Some(Selection::of(squad.members.iter().copied()));
    }
    heading(ui, "Squad's ranking");
    if squad.mind.ranking().is_empty() {
        ui.label(faint("It is not planning: its members are alone, under orders, or of a team without squads."));
    }
    let asked = ranking::show(ui, &rules.squads, &squad.mind, &squad.board, "")
        .map(|goal| Request::Ask(Question { goal, whose: Whose::Squads }));
    heading(ui, "Squad's plan");
    plan::show(ui, &rules.squads, &squad.mind, None);
    heading(ui, "Squad's blackboard");
    table(ui, "squad", |ui| {
        for measure in rules.squads.reads(squad.mind.repertoire()).1.iter() {
            let name = &rules.squads.vocabulary().measures[measure];
            row(ui, name, reading(name, squad.board.measure(measure)));
        }
    });
    selection.map(Request::Select).or(asked)
}
