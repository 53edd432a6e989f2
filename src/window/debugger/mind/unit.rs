//! A unit's own mind: its order, ranking, plan and blackboard.

use bevy::prelude::Commands;
use bevy_egui::egui::{self, RichText, Ui};
use ironwill_sim::{Game, Level, UnitView, Whose};

use super::goal_set::{self, Scope};
use super::{blackboard, extensions, plan, queries, ranking, variables};
use crate::window::debugger::Subject;
use crate::window::look::theme;
use crate::window::look::widgets::{dot, faint, heading, meter};

pub(super) fn header(ui: &mut Ui, level: &Level, view: &UnitView) {
    ui.horizontal(|ui| {
        dot(ui, theme::team(level, view.unit.team));
        ui.add(egui::Label::new(RichText::new(&*view.unit.name).heading()).truncate());
        ui.label(faint(&level.rules.names.kinds[view.unit.kind]));
        meter(ui, 44.0, view.body.health, theme::health(view.body.health));
        ui.label(faint(format!("{:.0}%", view.body.health * 100.0)));
    });
}

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    view: &UnitView,
    scope: &mut Scope,
    subject: &mut Subject,
    commands: &mut Commands,
) {
    let rules = &view.rules().mind;
    if let Some(order) = describe_order(view) {
        ui.label(order);
    }
    let agency = view.board.agency();
    if let Some(agency) = agency {
        ui.label(RichText::new(format!("Played from outside by {}", agency.agent)).color(theme::SQUAD));
    }
    heading(ui, "Goal ranking");
    if agency.is_some_and(|agency| agency.thoughts.is_some() || agency.drive.is_some()) {
        show_published(ui, view);
        return;
    }
    let suggester = if agency.is_some() { "agent" } else { "squad" };
    if let Some(goal) = ranking::show(ui, rules, view.mind, &view.mindset(), suggester) {
        subject.ask(Whose::Units, goal);
    }
    ui.collapsing("Change its goals", |ui| goal_set::show(ui, game, view, scope, commands));
    heading(ui, "Plan");
    plan::show(ui, rules, view.mind, view.progress());
    heading(ui, "Blackboard");
    variables::show(ui, game, view);
    queries::show(ui, view, subject);
    extensions::show(ui, game, view);
    blackboard::show(ui, game, view, commands);
}

fn describe_order(view: &UnitView) -> Option<RichText> {
    let Some((order, name)) = view.board.order().zip(view.order()) else {
        return (!view.unit.ai).then(|| faint("It does only what it is ordered to."));
    };

    Some(match view.refusal() {
        Some(why) => RichText::new(format!("Refuses its order to {name}: {why}.")).color(theme::BAD),
        None if order.forced => format!("Order: {name}, forced").into(),
        None => format!("Order: {name}").into(),
    })
}

/// The ranking and the plan that an outside agent has published.
fn show_published(ui: &mut Ui, view: &UnitView) {
    ranking::show_published(ui, view.thoughts().map_or(&[], |thoughts| &thoughts.ranking));
    heading(ui, "Plan");
    let steps: Vec<_> = view.steps_left().map(|step| (step, None)).collect();
    plan::list(ui, view.goal(), &steps, 0, view.progress(), "The agent has published none.");
}
