//! The mind panel: every unit in a list, and the whole mind of the selected one, of its squad, of
//! a commander or of a building.

mod blackboard;
pub mod brief;
mod building;
mod commander;
mod extensions;
mod goal_set;
mod queries;
mod sections;
mod squad;
mod tasks;
mod unit;
mod unit_list;
mod variables;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Key, RichText, ScrollArea, Ui};
use ironwill_engine::Game;

use super::DebuggerState;
use super::state::thinking_building;
use crate::frame::{Pass, RootUi};
use crate::input::Bindings;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::look::widgets::{bar_frame, faint};
use crate::session::{InitPerGame, Session};
use crate::states::Screen;
use crate::view::{Selection, UnitPositions, View};

pub const MIND: Layer = Layer {
    name: "Mind",
    key: Key::F1,
    about: "The mind panel",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(MIND);
    app.init_per_game::<MindPanelTabs>();
    let show = show_panel
        .run_if(in_state(Screen::Play))
        .run_if(shows(MIND));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Pass::Right));
}

/// Which of the panel's tabs are open.
#[derive(Resource, Default)]
struct MindPanelTabs {
    shows_squad: bool,
    shows_tasks: bool,
    goal_set_owner: goal_set::GoalSetOwner,
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    bindings: Res<Bindings>,
    unit_positions: Res<UnitPositions>,
    mut unit_list: Local<unit_list::ListedUnits>,
    mut tabs: ResMut<MindPanelTabs>,
    mut debugger: ResMut<DebuggerState>,
    mut selection: ResMut<Selection>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    let game = session.game();
    if unit_positions.is_changed() {
        unit_list.update(&unit_positions);
    }
    let panel = egui::Panel::right("mind")
        .frame(bar_frame())
        .default_size(340.0)
        .size_range(300.0..=560.0);
    panel.show(&mut ui, |ui| {
        commander::tabs(ui, game, &mut debugger, &mut tabs.shows_tasks);
        if tabs.shows_tasks {
            let selected = selection.units().to_vec();
            scroll_area(ui, game, "tasks", |ui| {
                tasks::show_all(ui, game, &mut selection, &mut debugger)
            });
            // A click on a bidder switches to its mind.
            tabs.shows_tasks = selection.units() == selected;
            return;
        }
        if let Some(commander) = debugger.commander(game) {
            scroll_area(ui, game, "commander", |ui| {
                commander::show(ui, game, commander, &mut debugger, &mut commands)
            });
            return;
        }
        unit_list::show(ui, game, &unit_list, &mut selection, &mut view);
        ui.separator();
        if let Some(id) = thinking_building(game, &selection) {
            scroll_area(ui, game, "building", |ui| {
                building::show(ui, game, id, &mut debugger, &mut commands)
            });
            return;
        }
        let Some(unit) = selection.focus(game) else {
            ui.label(faint("Select a unit, friend or enemy, to read its mind."));
            return;
        };
        brief::header(ui, game.level(), &unit);
        if let Some(squad) = unit.squad() {
            ui.horizontal(|ui| {
                let name = RichText::new(format!("Squad: {}", squad.name)).color(theme::SQUAD);
                ui.selectable_value(&mut tabs.shows_squad, false, "Its own mind");
                ui.selectable_value(&mut tabs.shows_squad, true, name);
            });
        }
        scroll_area(ui, game, "mind", |ui| match unit.squad() {
            Some(squad) if tabs.shows_squad => squad::show(
                ui,
                game,
                squad,
                &mut selection,
                &mut debugger,
                &mut commands,
            ),
            _ if unit.is_alive() => unit::show(
                ui,
                game,
                &unit,
                &mut tabs.goal_set_owner,
                &mut debugger,
                &mut commands,
            ),
            _ => {
                let text = "It is dead. The timeline ({timeline}) goes back to when it was not.";
                ui.label(faint(bindings.fill_in(text)));
            }
        });
    });
}

/// A scroll area whose position and collapsed sections are remembered for each level.
fn scroll_area(ui: &mut Ui, game: &Game, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.push_id((name, &game.level().name), |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, contents)
    });
}
