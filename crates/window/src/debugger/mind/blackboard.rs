//! What a unit knows: its targets, and the measures and facts that its rules read.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_egui::MindView;
use ironwill_egui::parts::{row, table};
use ironwill_engine::{Command, Game, UnitView};
use ironwill_mind::{Beliefs, MeasureId};

use crate::look::theme;
use crate::look::widgets::{faint, number_field};
use crate::session::Submit;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    view: &UnitView,
    mind: &MindView<impl Sized, impl Beliefs>,
    commands: &mut Commands,
) {
    table(ui, "targets", 84.0, |ui| targets(ui, game, view));
    mind.measures_with(ui, |ui, measure, name, value| {
        belief(ui, view, measure, name, value, commands)
    });
    mind.facts(ui);
}

/// Rows for what the unit carries, holds and aims at.
fn targets(ui: &mut Ui, game: &Game, view: &UnitView) {
    let rules = view.rules();
    for (resource, amount) in view.carried() {
        row(
            ui,
            "carrying",
            format!("{amount} {}", &rules.names.resources[resource]),
        );
    }
    if let Some(gun) = view.arms.gun() {
        let spare = gun
            .spare
            .map(|spare| format!(", {spare} clips"))
            .unwrap_or_default();
        row(
            ui,
            "holding",
            format!(
                "{}: {} rounds{spare}",
                &rules.names.weapons[gun.weapon], gun.rounds
            ),
        );
    }
    for (target, aim) in view.board.aims() {
        let mut text = format!(
            "{}, {:.0} away",
            game.describe(aim.thing),
            aim.place.distance(view.body.at)
        );
        let age = game.tick().since(aim.seen);
        if age >= 1.0 {
            text += &format!(", {age:.0} s ago");
        }
        row(ui, &rules.mind.vocabulary().targets[target], text);
    }
}

/// A row for a measure. A click overrides its value, which can then be dragged; another click
/// clears the override.
fn belief(
    ui: &mut Ui,
    view: &UnitView,
    measure: MeasureId,
    name: &str,
    value: f32,
    commands: &mut Commands,
) {
    let is_overridden = view.board.overridden(measure).is_some();
    let text = if is_overridden {
        RichText::new(name).color(theme::ACCENT)
    } else {
        faint(name)
    };
    let label = ui.add(egui::Label::new(text).sense(egui::Sense::CLICK));
    let clicked = label
        .on_hover_text("Click to override this belief, and again to let it go")
        .clicked();
    let mut believe = |value| {
        commands.trigger(Submit(Command::Believe {
            unit: view.unit.id,
            measure,
            value,
        }))
    };
    if is_overridden {
        let speed = 0.01 * value.abs().clamp(1.0, 10.0);
        if let Some(typed) = number_field(ui, name, value, speed, -1e6..=1e6) {
            believe(Some(typed));
        } else if clicked {
            believe(None);
        }
    } else {
        ui.label(theme::format_measure(name, value));
        if clicked {
            believe(Some(value));
        }
    }
    ui.end_row();
}
