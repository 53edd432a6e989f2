//! What a mind knows: its targets, and the measures and facts that its rules read.

use bevy::prelude::{Commands, Vec2};
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_egui::MindView;
use ironwill_egui::parts::{described, described_row, row, table};
use ironwill_engine::{Command, Game, SensedMind, UnitView};
use ironwill_mind::{Beliefs, Id, MeasureId};
use ironwill_rules::Holder;

use crate::debugger::holder::unit_of;
use crate::look::theme;
use crate::look::widgets::{faint, number_field};
use crate::session::Submit;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    view: &SensedMind,
    widgets: &MindView<String, impl Beliefs>,
    commands: &mut Commands,
) {
    let (unit, vocabulary) = (unit_of(game, view.holder), view.rules.vocabulary());
    table(ui, "targets", 84.0, |ui| {
        if let Some(unit) = &unit {
            belongings(ui, unit);
        }
        post(ui, game, view.holder);
        targets(ui, game, view);
    });
    widgets.measures_with(ui, |ui, measure, name, value| {
        // A formula that stands in place of a measure cannot be overridden.
        match unit.filter(|_| measure.index() < vocabulary.named_count()) {
            Some(unit) => belief(ui, &unit, measure, name, value, commands),
            None => {
                let reading = theme::format_measure(name, value);
                described_row(ui, name, vocabulary.description(measure), reading);
            }
        }
    });
    widgets.facts(ui);
}

/// Rows for what the unit carries and holds.
fn belongings(ui: &mut Ui, view: &UnitView) {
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
}

/// A row for where a commander has told its army to stand.
fn post(ui: &mut Ui, game: &Game, holder: Holder) {
    let mut commanders = game.commanders().iter();
    if let Some(commander) = commanders.find(|commander| Holder::Team(commander.team) == holder) {
        let post = commander.post().map(|post| post.to_string());
        row(ui, "post", post.as_deref().unwrap_or("none"));
    }
}

fn targets(ui: &mut Ui, game: &Game, view: &SensedMind) {
    let (vocabulary, beliefs) = (view.rules.vocabulary(), view.beliefs_view());
    // The view has sensed the targets of all of a unit's goals, which would be too many to list.
    let board = match unit_of(game, view.holder) {
        Some(unit) => unit.board,
        None => beliefs.board(),
    };
    let here = Vec2::from_slice(&view.position());
    for (target, aim) in board.aims() {
        let mut text = format!(
            "{}, {:.0} away",
            game.describe(aim.thing),
            aim.place.distance(here)
        );
        let age = game.tick().since(aim.seen);
        if age >= 1.0 {
            text += &format!(", {age:.0} s ago");
        }
        let description = vocabulary.target_description(target);
        described_row(ui, &vocabulary.targets[target], description, text);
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
    let description = view.rules().mind.vocabulary().description(measure);
    let clicked = described(label, description)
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
