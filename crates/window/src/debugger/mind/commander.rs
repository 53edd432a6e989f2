//! A commander's mind: its ranking, plan and blackboard.

use bevy::prelude::Commands;
use bevy_egui::egui::{RichText, Ui};
use ironwill_engine::{Commander, Game};
use ironwill_rules::{Holder, TeamId};

use super::sections::Sections;
use super::tasks;
use crate::debugger::DebuggerState;
use crate::look::theme;
use crate::look::widgets::{faint, title};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Units,
    Commander(TeamId),
    Tasks,
}

pub(super) fn tabs(ui: &mut Ui, game: &Game, debugger: &mut DebuggerState, shows_tasks: &mut bool) {
    let has_tasks = *shows_tasks || tasks::are_any_open(game);
    if game.commanders().is_empty() && !has_tasks {
        return;
    }
    let mut shown = if *shows_tasks {
        Tab::Tasks
    } else {
        debugger.team().map_or(Tab::Units, Tab::Commander)
    };
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut shown, Tab::Units, "Units");
        for team in game.commanders().iter().map(|commander| commander.team) {
            let name = RichText::new(format!(
                "{}'s commander",
                title(&game.level().team_names[team])
            ));
            let colour = theme::lighter(theme::team(game.level(), team), 0.4);
            ui.selectable_value(&mut shown, Tab::Commander(team), name.color(colour));
        }
        ui.selectable_value(&mut shown, Tab::Tasks, "Tasks");
    });
    *shows_tasks = shown == Tab::Tasks;
    debugger.set_team(if let Tab::Commander(team) = shown {
        Some(team)
    } else {
        None
    });
}

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    commander: &Commander,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
    let rules = game.level().rules_of(commander.team);
    ui.heading(title(&rules.names.commanders[commander.kind]));
    ui.label(faint(&rules.commander(commander.kind).about));
    if let Some(mind) = Sections::of(game, Holder::Team(commander.team)) {
        // Its ranking is long, and would push the plan out of view.
        mind.plan(ui);
        mind.ranking(ui, debugger);
        mind.blackboard(ui, debugger, commands);
    }
}
