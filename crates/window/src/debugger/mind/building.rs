//! A building's mind: what its weapon aims at and, if it has goals, its ranking and plan.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_engine::Game;
use ironwill_rules::{BuildingId, Thing};

use super::sections::Sections;
use crate::debugger::DebuggerState;
use crate::look::widgets::title;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    id: BuildingId,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
    let Some(mind) = Sections::of(game, id.into()) else {
        return;
    };
    ui.heading(title(&game.describe(Thing::Building(id))));
    if mind.has_goals() {
        mind.ranking(ui, debugger);
        mind.plan(ui);
    }
    mind.blackboard(ui, debugger, commands);
}
