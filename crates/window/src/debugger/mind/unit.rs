//! A unit's own mind: its order, ranking, plan and blackboard.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};
use ironwill_egui::MindView;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::MindKind;

use super::goal_set::{self, GoalSetOwner};
use super::{blackboard, extensions, queries, variables};
use crate::debugger::DebuggerState;
use crate::look::theme;
use crate::look::widgets::{faint, heading, section};
use crate::player::may_edit;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    view: &UnitView,
    goal_set_owner: &mut GoalSetOwner,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
    let rules = &view.rules().mind;
    if let Some(order) = describe_order(view) {
        ui.label(order);
    }
    let agent_control = view.board.agent_control();
    if let Some(agent_control) = agent_control {
        ui.label(
            RichText::new(format!("Played from outside by {}", agent_control.agent))
                .color(theme::SQUAD),
        );
    }
    if agent_control.is_some_and(|agent_control| {
        agent_control.thoughts.is_some() || agent_control.drive.is_some()
    }) {
        heading(ui, "Goal ranking");
        show_published(ui, view);
        return;
    }
    let suggester = if agent_control.is_some() {
        "agent"
    } else {
        "squad"
    };
    let sensed = view.sensed();
    let beliefs_view = sensed.beliefs_view();
    let mind = MindView::new(rules, view.mind, &beliefs_view, game.tick().seconds())
        .suggested_by(suggester);
    section(ui, "Goal ranking", |ui| {
        if let Some(goal) = mind.ranking(ui) {
            debugger.explain_goal(MindKind::Unit, &rules.goals()[goal]);
        }
    });
    if may_edit(game.level(), view.unit.team) {
        ui.collapsing("Change its goals", |ui| {
            goal_set::goals(ui, game, view, goal_set_owner, commands)
        });
        ui.collapsing("Change its actions", |ui| {
            goal_set::actions(ui, game, view, commands)
        });
    }
    section(ui, "Plan", |ui| mind.plan(ui, view.progress()));
    section(ui, "Blackboard", |ui| {
        variables::show(ui, game, view);
        for routine in game
            .routines(view.unit.id.into())
            .iter()
            .filter(|routine| routine.fails.is_some())
        {
            ui.label(faint(routine.sentence()));
        }
        queries::show(ui, view, debugger);
        extensions::show(ui, game, view);
        blackboard::show(ui, game, view, &mind, commands);
    });
}

fn describe_order(view: &UnitView) -> Option<RichText> {
    let Some((order, name)) = view.board.order().zip(view.order()) else {
        return (!view.unit.ai).then(|| faint("It does only what it is ordered to."));
    };

    Some(match view.refusal() {
        Some(reason) => {
            RichText::new(format!("Refuses its order to {name}: {reason}.")).color(theme::BAD)
        }
        None if order.forced => format!("Order: {name}, forced").into(),
        None => format!("Order: {name}").into(),
    })
}

/// The ranking and the plan that an outside agent has published.
fn show_published(ui: &mut Ui, view: &UnitView) {
    ironwill_egui::bars(
        ui,
        view.thoughts().map_or(&[], |thoughts| &thoughts.ranking),
    );
    heading(ui, "Plan");
    let steps: Vec<_> = view.steps_left().map(|step| (step, None)).collect();
    ironwill_egui::steps(
        ui,
        view.goal(),
        &steps,
        0,
        view.progress(),
        "The agent has published none.",
    );
}
