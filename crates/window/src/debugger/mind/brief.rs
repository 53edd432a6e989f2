//! A unit's mind in brief: one sentence, its best goals and its plan.

use bevy::prelude::Commands;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{FontId, Label, RichText, TextFormat, Ui};
use ironwill_egui::MindView;
use ironwill_engine::UnitView;
use ironwill_level::Level;
use ironwill_mind::GoalId;
use ironwill_rules::{MindKind, Tag};

use crate::debugger::DebuggerState;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{dot, faint, meter, title};
use crate::mind_editor::EditGoal;

const MAX_GOALS: usize = 3;

pub fn header(ui: &mut Ui, level: &Level, view: &UnitView) {
    ui.horizontal(|ui| {
        dot(ui, theme::team(level, view.unit.team));
        ui.add(Label::new(RichText::new(&*view.unit.name).size(15.0)).truncate());
        ui.label(faint(&level.rules.names.kinds[view.unit.kind]));
        meter(ui, 44.0, view.body.health, theme::health(view.body.health));
        ui.label(faint(format!("{:.0}%", view.body.health * 100.0)));
    });
}

pub fn show(ui: &mut Ui, view: &UnitView, debugger: &mut DebuggerState, commands: &mut Commands) {
    if !view.is_alive() {
        ui.label(faint("It is dead."));
        return;
    }
    let colour = view.goal().map_or(theme::FAINT, theme::goal);
    ui.add(
        Label::new(RichText::new(sentence(view)).color(theme::lighter(colour, 0.45))).truncate(),
    );
    if let Some(thoughts) = view.thoughts() {
        ironwill_egui::bars(
            ui,
            &thoughts.ranking[..thoughts.ranking.len().min(MAX_GOALS)],
        );
    } else {
        let rules = &view.rules().mind;
        let beliefs_view = view.beliefs_view();
        // A ranking does not depend on the time.
        let mind = MindView::new(rules, view.mind, &beliefs_view, 0.0).suggested_by("squad");
        if let Some(goal) = mind.best_goals(ui, MAX_GOALS) {
            // A small screen has no room for the debugger.
            if is_compact(ui) {
                commands.trigger(EditGoal(rules.goals()[goal].to_owned()));
            } else {
                debugger.explain_goal(MindKind::Unit, &rules.goals()[goal]);
            }
        }
    }
    let mut plan = LayoutJob::default();
    let mut add = |text: &str, colour| {
        plan.append(
            text,
            0.0,
            TextFormat::simple(FontId::proportional(12.5), colour),
        )
    };
    add("Plan: ", theme::FAINT);
    for (index, step) in view.steps_left().enumerate() {
        let text = format!(
            "{}{}",
            if index == 0 { "" } else { ", " },
            step.replace('_', " ")
        );
        add(&text, if index == 0 { colour } else { theme::TEXT });
    }
    ui.add(Label::new(plan).truncate());
}

/// One sentence on what the unit is doing, and why.
fn sentence(view: &UnitView) -> String {
    let Some(name) = view.goal() else {
        return "It has no goal.".to_owned();
    };
    let Some(goal) = view.mind.goal().filter(|_| view.thoughts().is_none()) else {
        return format!("{}: so its agent says.", title(name));
    };
    let is_suggested = view
        .board
        .suggestion()
        .is_some_and(|suggestion| suggestion.goal == goal);
    let mut about = view.rules().mind.goal(goal).about.chars();
    let reason: String = about
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(about)
        .collect();
    match (view.order(), view.refusal()) {
        (Some(order), None) => format!("{}: it has been ordered to.", title(order)),
        _ if is_suggested => format!("{}: its squad suggests it.", title(name)),
        _ if let Some(resting) = reason_for_resting(view, goal) => {
            format!("{}: {resting}.", title(name))
        }
        _ if reason.is_empty() => format!("{}.", title(name)),
        _ => format!("{}: {}.", title(name), reason.trim_end_matches('.')),
    }
}

/// Why the unit rests although another goal has a score. "Nothing to do" would then be false.
fn reason_for_resting(view: &UnitView, goal: GoalId) -> Option<String> {
    let rules = view.rules();
    let ranking = if rules.tagged(Tag::Rests).contains(&goal) {
        view.mind.ranking()
    } else {
        &[]
    };
    let other = ranking
        .iter()
        .find(|ranked| ranked.goal != goal && ranked.score > 0.0)?;
    let name = &rules.mind.goals()[other.goal];
    Some(if ranking[0].goal == goal {
        format!("that outscores {name}")
    } else {
        format!("it cannot {name} just now")
    })
}
