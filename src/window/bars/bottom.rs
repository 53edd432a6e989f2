//! The bar along the bottom: the minimap, intent, the rows of buttons, and what is selected.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ScrollArea, Ui, vec2};

use super::minimap::Minimap;
use super::puzzle::Clues;
use super::workforce::Workforce;
use super::{buttons, intent, making, selected, upgrades};
use crate::window::debugger::Subject;
use crate::window::frame::{Pass, RootUi};
use crate::window::input::Bindings;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::orders::Hand;
use crate::window::session::{LevelOpened, Session};
use crate::window::states::Screen;
use crate::window::view::Selection;

const HEIGHT: f32 = 126.0;
const MINIMAP_WIDTH: f32 = 150.0;
const INTENT_WIDTH: f32 = 204.0;
const SELECTED_WIDTH: f32 = 316.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clues>();
    app.add_observer(|_: On<LevelOpened>, mut clues: ResMut<Clues>| *clues = Clues::default());
    app.add_systems(EguiPrimaryContextPass, show_bar.run_if(in_state(Screen::Play)).in_set(Pass::Bottom));
}

fn show_bar(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    mut selection: ResMut<Selection>,
    mut subject: ResMut<Subject>,
    bindings: Res<Bindings>,
    workforce: Res<Workforce>,
    mut minimap: Minimap,
    mut clues: ResMut<Clues>,
    mut hand: ResMut<Hand>,
    mut commands: Commands,
) {
    let game = session.game();
    egui::Panel::bottom("actions").frame(bar_frame()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal_top(|ui| {
            minimap.show(ui, vec2(MINIMAP_WIDTH, HEIGHT), game, &mut hand, &mut commands);
            let width = ui.available_width() - SELECTED_WIDTH - 18.0;
            if game.level().puzzle.is_some() {
                column(ui, "puzzle", width, |ui| super::puzzle::show(ui, game, &bindings, &mut clues, &mut commands));
            } else {
                column(ui, "intent", INTENT_WIDTH, |ui| intent::sliders(ui, game, &workforce, &mut commands));
                column(ui, "rows", width - INTENT_WIDTH - 6.0, |ui| {
                    ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
                    ui.spacing_mut().button_padding.x = 5.0;
                    // The rows are always there, so that nothing jumps as the selection changes.
                    row(ui, "Goals", |ui| intent::goal_switches(ui, game, &selection, &mut commands));
                    row(ui, "Order", |ui| buttons::orders(ui, game, &selection, &bindings, &mut hand, &mut commands));
                    row(ui, "Task", |ui| {
                        if workforce.has_fighters {
                            buttons::tasks(ui, game, &mut hand);
                        } else {
                            ui.label(faint("You have no fighter.").size(12.0));
                        }
                        upgrades::menu(ui, game, &mut commands);
                    });
                    row(ui, "Build", |ui| making::sites(ui, game, &workforce, &bindings, &mut hand));
                    row(ui, "Train", |ui| making::training(ui, game, &selection, &bindings, &mut hand, &mut commands));
                });
            }
            ui.separator();
            column(ui, "selected", ui.available_width(), |ui| {
                selected::show(ui, game, &bindings, &mut selection, &mut subject, &mut commands);
            });
        });
    });
}

/// It scrolls if a level's own rules give it more than fits.
fn column(ui: &mut Ui, name: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, HEIGHT), egui::Layout::top_down(egui::Align::Min), |ui| {
        ScrollArea::vertical().id_salt(name).max_height(HEIGHT).auto_shrink(false).show(ui, contents);
    });
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.add_sized([36.0, 20.0], egui::Label::new(faint(name).size(12.0)));
        contents(ui);
    });
}
