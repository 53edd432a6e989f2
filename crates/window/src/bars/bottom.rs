//! The cards along the bottom: the minimap, the controls that can be used now, and what is
//! selected. Each takes only the room that it needs.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Ui, vec2};
use ironwill_engine::Game;
use ironwill_level::Controls;

use super::minimap::Minimap;
use super::puzzle::RevealedHints;
use super::summary::PlayerSummary;
use super::{buttons, intent, production, selected, upgrades};
use crate::arena::ArenaCard;
use crate::debugger::{DebuggerState, MIND};
use crate::frame::{MapUi, Pass};
use crate::input::Bindings;
use crate::layers::Layers;
use crate::look::layout::is_compact;
use crate::look::widgets::{card_frame, corner_of, faint};
use crate::mind_editor::MIND_EDITOR;
use crate::orders::ActiveTool;
use crate::player::is_own;
use crate::session::{LevelOpened, Session};
use crate::states::Screen;
use crate::view::Selection;

const MINIMAP_SIZE: egui::Vec2 = vec2(132.0, 84.0);
const SELECTED_WIDTH: f32 = 290.0;
const PUZZLE_WIDTH: f32 = 520.0;
/// Points between two cards, and what a card's frame adds to its width.
const GAP: f32 = 6.0;
const FRAME: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RevealedHints>();
    app.add_observer(
        |_: On<LevelOpened>, mut revealed_hints: ResMut<RevealedHints>| {
            *revealed_hints = RevealedHints::default()
        },
    );
    app.add_systems(
        EguiPrimaryContextPass,
        show_cards
            .run_if(in_state(Screen::Play))
            .after(Pass::LayOut)
            .before(Pass::Pointer),
    );
}

fn show_cards(
    ui: Res<MapUi>,
    session: Res<Session>,
    layers: Res<Layers>,
    mut selection: ResMut<Selection>,
    mut debugger: ResMut<DebuggerState>,
    bindings: Res<Bindings>,
    summary: Res<PlayerSummary>,
    mut minimap: Minimap,
    mut revealed_hints: ResMut<RevealedHints>,
    mut active_tool: ResMut<ActiveTool>,
    mut arena: ArenaCard,
    mut commands: Commands,
) {
    let (game, is_compact) = (session.game(), is_compact(&ui));
    let mut room = ui.max_rect();
    let card = |name: &str, corner: Align2, room: egui::Rect, contents: &mut dyn FnMut(&mut Ui)| {
        corner_of(&ui, room, name, corner, |ui| {
            drop(card_frame().show(ui, contents))
        })
    };
    // A panel that shows the selected unit's mind leaves nothing for this card to add.
    let is_in_a_panel = layers.shows(MIND) && selection.units().len() == 1
        || layers.shows(MIND_EDITOR) && selection.living(game).any(|view| is_own(&view));
    if !selection.is_empty() && !is_in_a_panel {
        let width = if is_compact {
            (room.width() - 16.0 - FRAME).min(360.0)
        } else {
            SELECTED_WIDTH
        };
        let taken = card("selected", Align2::RIGHT_BOTTOM, room, &mut |ui| {
            ui.set_width(width);
            selected::show(
                ui,
                game,
                &bindings,
                &mut selection,
                &mut debugger,
                &mut commands,
            );
        });
        if room.width() < 2.0 * taken.width() {
            room.max.y -= taken.height() + GAP
        } else {
            room.max.x -= taken.width() + GAP
        }
    }
    if !is_compact && minimap.is_needed(game) {
        let taken = corner_of(&ui, room, "minimap", Align2::LEFT_BOTTOM, |ui| {
            card_frame().inner_margin(3).show(ui, |ui| {
                minimap.show(ui, MINIMAP_SIZE, game, &mut active_tool, &mut commands)
            });
        });
        room.min.x += taken.width() + GAP;
    }
    let width = room.width() - 16.0 - FRAME;
    if arena.is_shown() {
        card("arena", Align2::LEFT_BOTTOM, room, &mut |ui| {
            ui.set_max_width(width.min(PUZZLE_WIDTH));
            arena.show(ui);
        });
        return;
    }
    if game.level().puzzle.is_some() {
        card("puzzle", Align2::LEFT_BOTTOM, room, &mut |ui| {
            ui.set_max_width(width.min(PUZZLE_WIDTH));
            super::puzzle::show(
                ui,
                game,
                &bindings,
                &mut revealed_hints,
                !layers.shows(MIND_EDITOR),
                &mut commands,
            );
        });
        return;
    }
    if selection.living(game).any(|view| is_own(&view)) {
        buttons::take_order_keys(&ui, &bindings, &mut active_tool, &mut commands);
    }
    let offered = Offered::now(game, &summary, &selection);
    if offered.any() && !(is_compact && layers.shows(MIND_EDITOR)) {
        card("controls", Align2::LEFT_BOTTOM, room, &mut |ui| {
            ui.set_max_width(width);
            ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
            ui.spacing_mut().button_padding.x = 5.0;
            offered.show_for_selection(
                ui,
                game,
                &selection,
                &bindings,
                &mut active_tool,
                &mut commands,
            );
            offered.show_for_team(
                ui,
                game,
                &summary,
                &selection,
                &bindings,
                &mut active_tool,
                &mut commands,
            );
        });
    }
}

/// The groups of controls that the level has introduced, and that can be used now.
struct Offered(Vec<Controls>);

impl Offered {
    fn now(game: &Game, summary: &PlayerSummary, selection: &Selection) -> Self {
        let commands_units = selection.living(game).any(|view| is_own(&view));
        let all = [
            (Controls::Goals, commands_units),
            (Controls::Orders, commands_units),
            // Tasks need no selection, so they take the orders' place when there is none.
            (Controls::Tasks, !commands_units && summary.has_fighters),
            (Controls::Intent, summary.has_units),
            (Controls::Build, production::can_build(game, summary)),
            (Controls::Train, production::can_train(game, selection)),
            (Controls::Upgrades, upgrades::exist(game)),
        ];
        let offered = all
            .into_iter()
            .filter(|&(controls, is_usable)| is_usable && game.has_introduced(controls));
        Self(offered.map(|(controls, _)| controls).collect())
    }

    fn has(&self, controls: Controls) -> bool {
        self.0.contains(&controls)
    }

    fn any(&self) -> bool {
        !self.0.is_empty()
    }

    fn show_for_selection(
        &self,
        ui: &mut Ui,
        game: &Game,
        selection: &Selection,
        bindings: &Bindings,
        active_tool: &mut ActiveTool,
        commands: &mut Commands,
    ) {
        if self.has(Controls::Goals) || self.has(Controls::Orders) {
            ui.horizontal_wrapped(|ui| {
                if self.has(Controls::Goals) {
                    row_name(ui, "Goals");
                    intent::goal_switches(ui, game, selection, commands);
                }
                if self.has(Controls::Orders) {
                    row_name(ui, "Order");
                    buttons::orders(ui, game, selection, bindings, active_tool, commands);
                }
            });
        }
        if self.has(Controls::Tasks) {
            row(ui, "Task", |ui| buttons::tasks(ui, game, active_tool));
        }
    }

    fn show_for_team(
        &self,
        ui: &mut Ui,
        game: &Game,
        summary: &PlayerSummary,
        selection: &Selection,
        bindings: &Bindings,
        active_tool: &mut ActiveTool,
        commands: &mut Commands,
    ) {
        // The upgrades end the first of these rows, which is the shorter.
        let mut has_upgrades = self.has(Controls::Upgrades);
        if self.has(Controls::Build) {
            row(ui, "Build", |ui| {
                production::build_buttons(ui, game, bindings, active_tool);
                if std::mem::take(&mut has_upgrades) {
                    upgrades::menu(ui, game, commands);
                }
            });
        }
        if self.has(Controls::Train) {
            row(ui, "Train", |ui| {
                production::train_buttons(ui, game, selection, bindings, active_tool, commands);
                if has_upgrades {
                    upgrades::menu(ui, game, commands);
                }
            });
        } else if has_upgrades {
            upgrades::menu(ui, game, commands);
        }
        if self.has(Controls::Intent) {
            row(ui, "Intent", |ui| {
                intent::sliders(ui, game, summary, commands)
            });
        }
    }
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        row_name(ui, name);
        contents(ui);
    });
}

fn row_name(ui: &mut Ui, name: &str) {
    ui.add_sized([36.0, 20.0], egui::Label::new(faint(name).size(12.0)));
}
