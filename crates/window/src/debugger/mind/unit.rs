//! A unit's own mind: its order, ranking, plan and blackboard.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};
use ironwill_engine::{Game, UnitView};

use super::goal_set::{self, GoalSetOwner};
use super::sections::Sections;
use crate::debugger::DebuggerState;
use crate::look::theme;
use crate::look::widgets::{faint, heading};
use crate::player::may_edit;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    view: &UnitView,
    goal_set_owner: &mut GoalSetOwner,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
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
    let Some(mind) = Sections::of(game, view.unit.id.into()) else {
        return;
    };
    mind.ranking(ui, debugger);
    if may_edit(game.level(), view.unit.team) {
        ui.collapsing("Change its goals", |ui| {
            goal_set::goals(ui, game, view, goal_set_owner, commands)
        });
        ui.collapsing("Change its actions", |ui| {
            goal_set::actions(ui, game, view, commands)
        });
    }
    mind.plan(ui);
    mind.blackboard(ui, debugger, commands);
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
