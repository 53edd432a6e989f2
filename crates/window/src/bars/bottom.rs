//! The bar along the bottom: the minimap, intent, the rows of buttons, and what is selected.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ScrollArea, Ui, vec2};

use super::minimap::Minimap;
use super::puzzle::RevealedHints;
use super::summary::PlayerSummary;
use super::{buttons, intent, production, selected, upgrades};
use crate::debugger::DebuggerState;
use crate::frame::{Pass, RootUi};
use crate::input::Bindings;
use crate::look::widgets::{bar_frame, faint};
use crate::orders::ActiveTool;
use crate::session::{LevelOpened, Session};
use crate::states::Screen;
use crate::view::Selection;

const HEIGHT: f32 = 126.0;
const MINIMAP_WIDTH: f32 = 150.0;
const INTENT_WIDTH: f32 = 204.0;
const SELECTED_WIDTH: f32 = 316.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RevealedHints>();
    app.add_observer(
        |_: On<LevelOpened>, mut revealed_hints: ResMut<RevealedHints>| {
            *revealed_hints = RevealedHints::default()
        },
    );
    app.add_systems(
        EguiPrimaryContextPass,
        show_bar.run_if(in_state(Screen::Play)).in_set(Pass::Bottom),
    );
}

fn show_bar(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    mut selection: ResMut<Selection>,
    mut debugger: ResMut<DebuggerState>,
    bindings: Res<Bindings>,
    summary: Res<PlayerSummary>,
    mut minimap: Minimap,
    mut revealed_hints: ResMut<RevealedHints>,
    mut active_tool: ResMut<ActiveTool>,
    mut commands: Commands,
) {
    let game = session.game();
    egui::Panel::bottom("actions")
        .frame(bar_frame())
        .resizable(false)
        .show(&mut ui, |ui| {
            ui.horizontal_top(|ui| {
                minimap.show(
                    ui,
                    vec2(MINIMAP_WIDTH, HEIGHT),
                    game,
                    &mut active_tool,
                    &mut commands,
                );
                let width = ui.available_width() - SELECTED_WIDTH - 18.0;
                if game.level().puzzle.is_some() {
                    column(ui, "puzzle", width, |ui| {
                        super::puzzle::show(ui, game, &bindings, &mut revealed_hints, &mut commands)
                    });
                } else {
                    column(ui, "intent", INTENT_WIDTH, |ui| {
                        intent::sliders(ui, game, &summary, &mut commands)
                    });
                    column(ui, "rows", width - INTENT_WIDTH - 6.0, |ui| {
                        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
                        ui.spacing_mut().button_padding.x = 5.0;
                        // The rows are always there, so that nothing jumps as the selection
                        // changes.
                        row(ui, "Goals", |ui| {
                            intent::goal_switches(ui, game, &selection, &mut commands)
                        });
                        row(ui, "Order", |ui| {
                            buttons::orders(
                                ui,
                                game,
                                &selection,
                                &bindings,
                                &mut active_tool,
                                &mut commands,
                            )
                        });
                        row(ui, "Task", |ui| {
                            if summary.has_fighters {
                                buttons::tasks(ui, game, &mut active_tool);
                            } else {
                                ui.label(faint("You have no fighter.").size(12.0));
                            }
                            upgrades::menu(ui, game, &mut commands);
                        });
                        row(ui, "Build", |ui| {
                            production::build_buttons(
                                ui,
                                game,
                                &summary,
                                &bindings,
                                &mut active_tool,
                            )
                        });
                        row(ui, "Train", |ui| {
                            production::train_buttons(
                                ui,
                                game,
                                &selection,
                                &bindings,
                                &mut active_tool,
                                &mut commands,
                            )
                        });
                    });
                }
                ui.separator();
                column(ui, "selected", ui.available_width(), |ui| {
                    selected::show(
                        ui,
                        game,
                        &bindings,
                        &mut selection,
                        &mut debugger,
                        &mut commands,
                    );
                });
            });
        });
}

/// A column of the bar, which scrolls if a level's own rules give it more than fits.
fn column(ui: &mut Ui, name: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(width, HEIGHT),
        egui::Layout::top_down(egui::Align::Min),
        |ui| {
            ScrollArea::vertical()
                .id_salt(name)
                .max_height(HEIGHT)
                .auto_shrink(false)
                .show(ui, contents);
        },
    );
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.add_sized([36.0, 20.0], egui::Label::new(faint(name).size(12.0)));
        contents(ui);
    });
}
