//! Ticking goals on and off, for a unit, its group or its kind.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, Ui};
use ironwill_sim::{Command, Game, Owner, Tweak, UnitView};

use crate::window::look::widgets::faint;
use crate::window::player::optional_goals;
use crate::window::session::{ApplyTweak, Submit};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Scope {
    #[default]
    Unit,
    Group,
    Kind,
}

pub(super) fn show(ui: &mut Ui, game: &Game, view: &UnitView, scope: &mut Scope, commands: &mut Commands) {
    let level = game.level();
    let name = &*view.unit.name;
    let kind = &level.rules.names.kinds[view.unit.kind];
    let group = level.entry_of(name).len();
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
    egui::Grid::new("goal set").spacing([4.0, 0.0]).show(ui, |ui| {
        for (index, (goal, name)) in optional_goals(level).enumerate() {
            let mut on = goals.contains(goal);
            if ui.checkbox(&mut on, name).on_hover_text(&view.rules().mind.goal(goal).about).changed() {
                match owner.clone() {
                    Some(owner) => commands.trigger(ApplyTweak(Tweak::Goal { owner, goal: name.to_owned(), on })),
                    None => commands.trigger(Submit(Command::SetGoal { units: vec![view.unit.id], goal, on })),
                }
            }
            if index % 3 == 2 {
                ui.end_row();
            }
        }
    });
}
