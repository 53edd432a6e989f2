//! Ticking goals on and off, for a unit, its group or its kind.

use bevy_egui::egui::{self, Ui};
use ironwill_sim::{Command, Game, Owner, Tweak, UnitView};

use super::Request;
use crate::window::player::optional_goals;
use crate::window::ui::widgets::faint;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Scope {
    #[default]
    Unit,
    Group,
    Kind,
}

pub fn show(ui: &mut Ui, game: &Game, view: &UnitView, scope: &mut Scope) -> Option<Request> {
    let (level, name) = (game.level(), &*view.unit.name);
    let (kind, group) = (&level.rules.names.kinds[view.unit.kind], level.entry_of(name).len());
    ui.horizontal(|ui| {
        ui.selectable_value(scope, Scope::Unit, "This unit");
        if group > 1 {
            ui.selectable_value(scope, Scope::Group, format!("Its group of {group}"));
        }
        ui.selectable_value(scope, Scope::Kind, format!("Every {kind}"));
    });
    let owner = match *scope {
        Scope::Kind => Some(Owner::Kind(kind.to_owned())),
        Scope::Group if group > 1 => Some(Owner::Entry(name.to_owned())),
        _ => (group == 1).then(|| Owner::Entry(name.to_owned())),
    };
    if owner.is_none() {
        ui.label(faint("For this game only: the file has no entry for this unit alone.").small());
    }
    let goals = owner.as_ref().and_then(|owner| level.goals_of(owner)).unwrap_or(view.board.goals());
    let mut request = None;
    egui::Grid::new("goal set").spacing([4.0, 0.0]).show(ui, |ui| {
        for (index, (goal, name)) in optional_goals(level).enumerate() {
            let mut on = goals.contains(goal);
            if ui.checkbox(&mut on, name).on_hover_text(&level.rules.mind.goal(goal).about).changed() {
                request = Some(match owner.clone() {
                    Some(owner) => Request::Tweak(Tweak::Goal { owner, goal: name.to_owned(), on }),
                    None => Request::Command(Command::SetGoal { units: vec![view.unit.id], goal, on }),
                });
            }
            if index % 3 == 2 {
                ui.end_row();
            }
        }
    });
    request
}
