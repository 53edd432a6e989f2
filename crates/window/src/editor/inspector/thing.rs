//! The fields of a unit, building, deposit or pickup.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, Ui};
use ironwill_engine::{Game, UnitView};
use ironwill_level::{Level, Owner, Revision, Tweak};
use ironwill_rules::Thing;

use super::field::{FieldStyle, TextField};
use super::{count_field, revise};
use crate::editor::{Brush, Editor};
use crate::look::widgets::{faint, heading, title};
use crate::player::optional_goals;
use crate::session::LevelEdit;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    thing: Thing,
    editor: &mut Editor,
    commands: &mut Commands,
) {
    let Some(kind) = kind_of(game, thing) else {
        return;
    };
    ui.heading(title(kind));
    // The removal is deferred, so that a field that loses focus to the button applies its value
    // while the thing still has its id.
    let mut is_removed = false;
    ui.horizontal(|ui| {
        if let Some((label, quantity)) = quantity_of(game, thing) {
            ui.label(faint(label));
            if let Some(quantity) = count_field(ui, label, quantity, 1) {
                revise(commands, Revision::Quantity(thing, quantity));
            }
        }
        is_removed = ui.button("Take away").on_hover_text("Delete").clicked();
        if ui.button("Done").clicked() {
            editor.selected = None;
        }
    });
    if let Some(view) = thing.unit().and_then(|id| game.unit(id)) {
        let squad = TextField {
            name: "Squad",
            value: view.squad().map_or("", |squad| &squad.name),
            style: FieldStyle::Line,
        };
        squad.show(ui, game.level(), commands, |name| {
            Revision::Squad(view.unit.id, name)
        });
        route(ui, &view, &mut editor.brush, commands);
        goals(ui, game.level(), &view, commands);
    }
    if is_removed {
        editor.selected = None;
        revise(commands, Revision::Remove(thing));
    }
}

fn kind_of(game: &Game, thing: Thing) -> Option<&str> {
    let names = &game.level().rules.names;
    match thing {
        Thing::Unit(id) => Some(&names.kinds[game.unit(id)?.unit.kind]),
        Thing::Deposit(id) => Some(&names.resources[game.deposits().get(id)?.resource]),
        Thing::Building(id) => Some(&names.buildings[game.buildings().get(id)?.kind]),
        Thing::Pickup(id) => Some(&names.pickups[game.pickups().get(id)?.kind]),
        _ => None,
    }
}

/// The label and the value of a thing's quantity, if it has one.
fn quantity_of(game: &Game, thing: Thing) -> Option<(&'static str, u32)> {
    match thing {
        Thing::Unit(_) => Some((
            "Count",
            game.level().entry_of(game.name_of(thing)).len() as u32,
        )),
        Thing::Deposit(id) => Some(("Amount", game.deposits()[id].amount)),
        _ => None,
    }
}

fn route(ui: &mut Ui, view: &UnitView, brush: &mut Brush, commands: &mut Commands) {
    heading(ui, "Route");
    ui.horizontal(|ui| {
        let is_drawing = *brush == Brush::Route;
        let draw = ui.add(egui::Button::new("Draw").selected(is_drawing));
        if draw
            .on_hover_text("Click its points, and end with a right click")
            .clicked()
        {
            *brush = if is_drawing {
                Brush::Select
            } else {
                Brush::Route
            };
        }
        if ui.button("Clear").clicked() {
            revise(commands, Revision::Route(view.unit.id, Vec::new()));
        }
        ui.label(faint(match view.unit.route.len() {
            1 => "1 point, to guard".to_owned(),
            count => format!("{count} points"),
        }));
    });
}

fn goals(ui: &mut Ui, level: &Level, view: &UnitView, commands: &mut Commands) {
    heading(ui, "Goals");
    egui::Grid::new("goals")
        .min_col_width(125.0)
        .show(ui, |ui| {
            for (index, (goal, name)) in optional_goals(level).enumerate() {
                let mut on = view.board.goals().contains(goal);
                if ui
                    .checkbox(&mut on, name)
                    .on_hover_text(&level.rules.mind.goal(goal).about)
                    .changed()
                {
                    let owner = Owner::Entry(view.unit.name.to_string());
                    commands.trigger(LevelEdit::Tweak(Tweak::Goal {
                        owner,
                        goal: name.to_owned(),
                        on,
                    }));
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
}
