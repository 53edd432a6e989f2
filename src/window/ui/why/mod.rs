//! The why panel: one goal of one mind laid open. Its weight and curves can be dragged.

mod curve;
mod plot;
mod search;

use bevy_egui::egui::{self, Align, Layout, RichText, ScrollArea, Ui};
use ironwill_mind::{Beliefs, Mind, Rules};
use ironwill_sim::{Tweak, Whose};

use super::mind::reading;
use super::widgets::{bar_frame, draft_number, faint, heading, number};
use crate::window::{Screen, theme};

/// The goal that the panel is open on. It goes by name, which an edit of the rules does not change.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub goal: String,
    pub whose: Whose,
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let Some(question) = screen.interface.question.clone() else { return };
    let game = screen.session.game();
    let (rules, view) = (&game.level().rules, screen.selection.focus(game).filter(|view| view.is_alive()));
    let (mut tweak, mut closed) = (None, false);
    egui::Panel::left("why").frame(bar_frame()).default_size(320.0).size_range(300.0..=640.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&question.goal).heading().color(theme::goal(&question.goal)));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| closed = ui.small_button("Close").clicked());
        });
        ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
            tweak =
                match (question.whose, view, view.and_then(|view| view.squad()), screen.interface.mind.commander(game))
                {
                    (Whose::Units, Some(view), ..) => {
                        answer(ui, screen, &question, &rules.mind, view.mind, &view.mindset())
                    }
                    (Whose::Squads, _, Some(squad), _) => {
                        answer(ui, screen, &question, &rules.squads, &squad.mind, &squad.board)
                    }
                    (Whose::Commanders, .., Some(commander)) => {
                        answer(ui, screen, &question, &rules.command, &commander.mind, &commander.board)
                    }
                    (whose, ..) => {
                        let missing = ["a living unit", "a member of a squad", "a commander"][whose as usize];
                        ui.label(faint(format!("Select {missing}.")));
                        None
                    }
                };
        });
    });
    screen.interface.question.take_if(|_| closed);
    tweak.into_iter().for_each(|tweak| screen.session.tweak(tweak));
}

fn answer<V>(
    ui: &mut Ui,
    screen: &Screen,
    question: &Question,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
) -> Option<Tweak> {
    let (goal, now) = (rules.goals().get(&question.goal)?, screen.session.game().tick().seconds());
    // Room is kept for the sentence, so that what can be dragged below it stays under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(64.0);
        ui.label(mind.why_not(rules, goal, beliefs, now).sentence);
    });
    heading(ui, "Its score");
    let (parts, whose, mut tweak) = (mind.score_parts(rules, goal, beliefs), question.whose, None);
    ui.horizontal(|ui| {
        ui.label("weight");
        if let Some(weight) = draft_number(ui, (&question.goal, "weight"), parts.weight, 0.01, 0.0..=1000.0) {
            tweak = Some(Tweak::Weight { whose, goal: question.goal.clone(), weight });
        }
    });
    for (factor, part) in parts.factors.iter().enumerate() {
        let measure = &rules.vocabulary().measures[part.measure];
        ui.horizontal(|ui| {
            let dragged =
                curve::graph(ui, (&question.goal, factor), part.curve, part.value, theme::goal(&question.goal));
            let typed = ui.vertical(|ui| {
                ui.label(format!("× {:.2}", part.factor));
                ui.add(egui::Label::new(faint(format!("{measure} is {}", reading(measure, part.value)))).truncate());
                curve::numbers(ui, (&question.goal, factor), part.curve)
            });
            tweak = dragged
                .or(typed.inner)
                .map(|curve| Tweak::Curve { whose, goal: question.goal.clone(), factor, curve })
                .or(tweak.take());
        });
    }
    ui.label(RichText::new(format!("+ {} suggested", number(parts.suggestion))).color(if parts.suggestion > 0.0 {
        theme::SQUAD
    } else {
        theme::FAINT
    }));
    if parts.floor > parts.own() + parts.suggestion {
        ui.label(format!("held at {} since it was taken up", number(parts.floor)));
    }
    ui.label(
        RichText::new(format!("× {} for commitment", number(1.0 + parts.commitment)))
            .color(if parts.commitment > 0.0 { theme::TEXT } else { theme::FAINT }),
    );
    ui.label(format!("= {:.2} when it is in the running", parts.total()));
    heading(ui, "Scores in the last minute");
    plot::show(ui, screen, question, rules, mind);
    heading(ui, "A search for it now");
    search::show(ui, rules, &mind.study(rules, goal, beliefs, now));
    tweak
}
