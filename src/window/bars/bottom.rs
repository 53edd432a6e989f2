//! The bar along the bottom: the minimap, intent, and the rows of goals, orders, tasks, building and training.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ScrollArea, Ui, vec2};

use super::minimap::Minimap;
use super::workforce::Workforce;
use super::{buttons, intent};
use crate::window::frame::{Pass, RootUi};
use crate::window::input::Bindings;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::orders::Hand;
use crate::window::session::Session;
use crate::window::states::Screen;
use crate::window::view::Selection;

const HEIGHT: f32 = 142.0;
const MINIMAP_WIDTH: f32 = 150.0;
const INTENT_WIDTH: f32 = 204.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_bar.run_if(in_state(Screen::Play)).in_set(Pass::Bottom));
}

fn show_bar(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    bindings: Res<Bindings>,
    workforce: Res<Workforce>,
    mut minimap: Minimap,
    mut hand: ResMut<Hand>,
    mut commands: Commands,
) {
    let game = session.game();
    egui::Panel::bottom("actions").frame(bar_frame()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal_top(|ui| {
            minimap.show(ui, vec2(MINIMAP_WIDTH, HEIGHT), game, &mut hand, &mut commands);
            column(ui, "intent", INTENT_WIDTH, |ui| intent::sliders(ui, game, &workforce, &mut commands));
            column(ui, "rows", ui.available_width(), |ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                ui.spacing_mut().button_padding.x = 5.0;
                // The rows are always there, so that nothing jumps as the selection changes.
                row(ui, "Goals", |ui| intent::goal_switches(ui, game, &selection, &mut commands));
                row(ui, "Order", |ui| buttons::orders(ui, game, &selection, &bindings, &mut hand, &mut commands));
                row(ui, "Task", |ui| buttons::tasks(ui, game, &mut hand));
                row(ui, "Build", |ui| {
                    buttons::sites(ui, game, &workforce, &bindings, &mut hand);
                    buttons::demolition(ui, game, &selection, &bindings, &mut commands);
                });
                row(ui, "Train", |ui| buttons::training(ui, game, &selection, &bindings, &mut hand, &mut commands));
                row(ui, "", |ui| buttons::queues(ui, game, &mut commands));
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
