//! A goal's score, part by part.

use egui::{Label, RichText, Ui};
use ironwill_mind::{Beliefs, Curve, GoalId, Mistake, Rules};

use crate::parts::{described, faint, number, number_field};
use crate::{Look, MindView, curve};

/// A change to how a goal is scored, which somebody has dragged or typed. The game must apply it.
#[derive(Clone, Debug, PartialEq)]
pub enum Tweak {
    /// A new weight.
    Weight(GoalId, f32),
    /// A new curve for the factor at this position.
    Curve(GoalId, usize, Curve),
}

impl Tweak {
    /// Makes the change in `rules`.
    pub fn apply<V>(self, rules: &mut Rules<V>) -> Result<(), Mistake> {
        match self {
            Self::Weight(goal, weight) => rules.set_weight(goal, weight),
            Self::Curve(goal, factor, curve) => rules.set_curve(goal, factor, curve),
        }
    }
}

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// The parts of the score of `goal`. Its weight and its curves can be dragged, which gives a
    /// [`Tweak`] when they are let go.
    pub fn score(&self, ui: &mut Ui, goal: GoalId) -> Option<Tweak> {
        let look = Look::of(ui);
        let name = &self.rules.goals()[goal];
        let parts = self.mind.score_parts(self.rules, goal, self.beliefs);
        let weight = ui.horizontal(|ui| {
            ui.label("weight");
            number_field(ui, (name, "weight"), parts.weight, 0.01, 0.0..=1000.0)
        });
        let mut tweak = weight.inner.map(|weight| Tweak::Weight(goal, weight));
        if parts.liking != 1.0 {
            ui.label(format!("× {} for its personality", number(parts.liking)));
        }
        for (factor, part) in parts.factors.iter().enumerate() {
            let measure = &self.rules.vocabulary().measures[part.measure];
            ui.horizontal(|ui| {
                let dragged = curve::graph(
                    ui,
                    (name, factor),
                    part.curve,
                    Some(part.value),
                    (look.goal)(name),
                );
                let typed = ui.vertical(|ui| {
                    ui.label(format!("× {:.2}", part.factor));
                    let reading = format!("{measure} is {}", (look.reading)(measure, part.value));
                    let label = ui.add(Label::new(faint(reading)).truncate());
                    described(label, self.rules.vocabulary().description(part.measure));
                    curve::numbers(ui, (name, factor), part.curve)
                });
                if let Some(curve) = dragged.or(typed.inner) {
                    tweak = Some(Tweak::Curve(goal, factor, curve));
                }
            });
        }
        if parts.suggestion > 0.0 {
            ui.label(
                RichText::new(format!(
                    "+ {} since it is suggested",
                    number(parts.suggestion)
                ))
                .color(look.suggested),
            );
        }
        if parts.floor > parts.own() + parts.suggestion {
            ui.label(format!(
                "held at {} since it was taken up",
                number(parts.floor)
            ));
        }
        if parts.commitment > 0.0 {
            ui.label(format!(
                "× {} for commitment to its present goal",
                number(1.0 + parts.commitment)
            ));
        }
        ui.label(format!("= {:.2} when it is in the running", parts.total()));
        tweak
    }
}
