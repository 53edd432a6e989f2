//! A goal's score, part by part.

use bevy_egui::egui::{self, RichText, Ui};
use ironwill_mind::{Rules, ScoreParts};
use ironwill_sim::Tweak;

use super::curve;
use crate::window::debugger::reading;
use crate::window::debugger::subject::Question;
use crate::window::look::theme;
use crate::window::look::widgets::{faint, number, number_field};

/// Returns a tweak if the weight or a curve has been changed.
pub(super) fn show<V>(ui: &mut Ui, question: &Question, rules: &Rules<V>, parts: &ScoreParts) -> Option<Tweak> {
    let Question { ref goal, whose } = *question;
    let mut tweak = None;
    ui.horizontal(|ui| {
        ui.label("weight");
        if let Some(weight) = number_field(ui, (goal, "weight"), parts.weight, 0.01, 0.0..=1000.0) {
            tweak = Some(Tweak::Weight { whose, goal: goal.clone(), weight });
        }
    });
    if parts.liking != 1.0 {
        ui.label(format!("× {} for its personality", number(parts.liking)));
    }
    for (factor, part) in parts.factors.iter().enumerate() {
        let measure = &rules.vocabulary().measures[part.measure];
        ui.horizontal(|ui| {
            let dragged = curve::graph(ui, (goal, factor), part.curve, part.value, theme::goal(goal));
            let typed = ui.vertical(|ui| {
                ui.label(format!("× {:.2}", part.factor));
                ui.add(egui::Label::new(faint(format!("{measure} is {}", reading(measure, part.value)))).truncate());
                curve::numbers(ui, (goal, factor), part.curve)
            });
            if let Some(curve) = dragged.or(typed.inner) {
                tweak = Some(Tweak::Curve { whose, goal: goal.clone(), factor, curve });
            }
        });
    }
    if parts.suggestion > 0.0 {
        ui.label(RichText::new(format!("+ {} since it is suggested", number(parts.suggestion))).color(theme::SQUAD));
    }
    if parts.floor > parts.own() + parts.suggestion {
        ui.label(format!("held at {} since it was taken up", number(parts.floor)));
    }
    if parts.commitment > 0.0 {
        ui.label(format!("× {} for commitment to its present goal", number(1.0 + parts.commitment)));
    }
    ui.label(format!("= {:.2} when it is in the running", parts.total()));
    tweak
}
