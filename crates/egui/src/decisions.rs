//! A mind's history of decisions, on a timeline.

use egui::{Button, Label, Ui};
use ironwill_mind::{Decision, History};

use crate::look::ThemeColours;
use crate::parts::faint;
use crate::{Lane, Mark, timeline};

/// The decisions of `history` up to `now` on a timeline, and the reasons for one of them.
///
/// Keep `moment` from frame to frame: it is the time of the decision that has been clicked, and
/// `None` for the present. Returns that decision, whose mind and beliefs make a
/// [`MindView`](crate::MindView) of the past.
pub fn decisions<'a>(
    ui: &mut Ui,
    history: &'a History,
    now: f64,
    moment: &mut Option<f64>,
) -> Option<&'a Decision> {
    let Some(first) = history.decisions().next() else {
        ui.label(faint("It has decided nothing yet."));
        return None;
    };
    let lane = lane(history, &ThemeColours::of(ui));
    if let Some(time) = timeline(ui, first.time..=now, moment.unwrap_or(now), &[lane]) {
        *moment = history.at(time).map(|decision| decision.time);
    }
    ui.horizontal(|ui| step_buttons(ui, history, moment));
    // A decision that has been pushed out of the history gives way to the present.
    let clicked = moment.and_then(|time| history.at(time));
    *moment = clicked.map(|decision| decision.time);
    if let Some(decision) = clicked.or(history.decisions().next_back()) {
        let reasons = reasons(decision);
        // Room is kept for the sentences, so that what is below them does not jump about.
        ui.scope(|ui| {
            ui.set_min_height(52.0);
            ui.add(Label::new(reasons).wrap());
        });
    }
    clicked
}

fn lane<'a>(history: &'a History, theme: &ThemeColours) -> Lane<'a> {
    let (mut goals, mut marks) = (Vec::new(), Vec::new());
    for decision in history.decisions() {
        if decision.is_new_goal || goals.is_empty() {
            goals.push((decision.time, decision.goal.as_deref()));
        } else {
            marks.push((decision.time, Mark::Notch, theme.text));
        }
    }
    Lane {
        name: "Decisions",
        colour: theme.faint,
        goals,
        marks,
    }
}

/// Decisions can be too close together to be clicked.
fn step_buttons(ui: &mut Ui, history: &History, moment: &mut Option<f64>) {
    let shown = moment.unwrap_or(f64::INFINITY);
    let times = || history.decisions().map(|decision| decision.time);
    let earlier = times().rfind(|&time| time < shown);
    let later = times().find(|&time| time > shown);
    let buttons = [
        ("Earlier", earlier.is_some(), earlier),
        ("Later", moment.is_some(), later),
        ("Now", moment.is_some(), None),
    ];
    for (name, is_enabled, time) in buttons {
        if ui.add_enabled(is_enabled, Button::new(name)).clicked() {
            *moment = time;
        }
    }
    ui.label(faint(match moment {
        Some(_) => "All below is as it was then.",
        None => "Click a decision to see that moment.",
    }));
}

fn reasons(decision: &Decision) -> String {
    let Decision { time, why, .. } = decision;
    match &decision.dropped {
        Some(dropped) => format!(
            "At {time:.1} s: {why} It dropped {}, since {}.",
            dropped.goal, dropped.why
        ),
        None => format!("At {time:.1} s: {why}"),
    }
}
