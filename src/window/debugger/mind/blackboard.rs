//! What a unit knows: its targets, and the measures and facts that its rules read.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_mind::Beliefs;
use ironwill_sim::{Command, Game, MeasureId, UnitView};

use crate::window::debugger::reading;
use crate::window::look::theme;
use crate::window::look::widgets::{faint, number_field};
use crate::window::session::Submit;

pub(super) fn show(ui: &mut Ui, game: &Game, view: &UnitView, commands: &mut Commands) {
    let rules = &view.rules().mind;
    let mindset = view.mindset();
    let (facts, measures, _) = rules.reads(view.mind.repertoire());
    table(ui, "targets", |ui| targets(ui, game, view));
    let scores = |measure| view.mind.repertoire().goals.iter().any(|goal| rules.goal(goal).is_scored_by(measure));
    let (scoring, others): (Vec<_>, Vec<_>) =
        measures.iter().partition(|&measure| scores(measure) || view.board.overridden(measure).is_some());
    let sections = [("Measures that score its goals", scoring, true), ("Measures that its plans read", others, false)];
    for (title, measures, open) in sections {
        egui::CollapsingHeader::new(title).default_open(open).show(ui, |ui| {
            table(ui, title, |ui| {
                for measure in measures {
                    let name = &rules.vocabulary().measures[measure];
                    belief(ui, view, measure, name, mindset.measure(measure), commands);
                }
            });
        });
    }
    ui.collapsing("Facts", |ui| {
        table(ui, "facts", |ui| {
            for fact in facts.iter() {
                let Some(value) = rules.read_fact(fact, &mindset) else { continue };
                let colour = if value == "true" { theme::GOOD } else { theme::TEXT };
                row(ui, &rules.facts()[fact], RichText::new(value).color(colour));
            }
        });
    });
}

/// What it carries, holds and aims at.
fn targets(ui: &mut Ui, game: &Game, view: &UnitView) {
    let rules = view.rules();
    for (resource, amount) in view.carried() {
        row(ui, "carrying", format!("{amount} {}", &rules.names.resources[resource]));
    }
    if let Some(gun) = view.arms.gun() {
        let spare = gun.spare.map(|spare| format!(", {spare} clips")).unwrap_or_default();
        row(ui, "holding", format!("{}: {} rounds{spare}", &rules.names.weapons[gun.weapon], gun.rounds));
    }
    for (target, aim) in view.board.aims() {
        let mut text = format!("{}, {:.0} away", game.describe(aim.thing), aim.place.distance(view.body.at));
        let age = game.tick().since(aim.seen);
        if age >= 1.0 {
            text += &format!(", {age:.0} s ago");
        }
        row(ui, &rules.mind.vocabulary().targets[target], text);
    }
}

/// A row for a measure. A click overrides it; it can then be dragged, or given back to the senses.
fn belief(ui: &mut Ui, view: &UnitView, measure: MeasureId, name: &str, value: f32, commands: &mut Commands) {
    let is_overridden = view.board.overridden(measure).is_some();
    let text = if is_overridden { RichText::new(name).color(theme::ACCENT) } else { faint(name) };
    let label = ui.add(egui::Label::new(text).sense(egui::Sense::CLICK));
    let clicked = label.on_hover_text("Click to override this belief, and again to let it go").clicked();
    let mut believe = |value| commands.trigger(Submit(Command::Believe { unit: view.unit.id, measure, value }));
    if is_overridden {
        let speed = 0.01 * value.abs().clamp(1.0, 10.0);
        if let Some(typed) = number_field(ui, name, value, speed, -1e6..=1e6) {
            believe(Some(typed));
        } else if clicked {
            believe(None);
        }
    } else {
        ui.label(reading(name, value));
        if clicked {
            believe(Some(value));
        }
    }
    ui.end_row();
}

pub(super) fn table(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        egui::Grid::new(name)
            .num_columns(2)
            .min_col_width(if name == "targets" { 84.0 } else { 140.0 })
            .spacing([6.0, 1.0])
            .show(ui, rows);
    });
}

pub(super) fn row(ui: &mut Ui, name: &str, value: impl Into<RichText>) {
    ui.label(faint(name));
    ui.label(value.into());
    ui.end_row();
}
