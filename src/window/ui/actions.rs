//! The bar along the bottom: the minimap, intent, and goals, orders, training and building.

use bevy_egui::egui::{self, RichText, ScrollArea, Ui, vec2};
use ironwill_sim::{Amounts, BuildingId, Command, Game, Level, TICKS_PER_SECOND, TeamId};

use super::orders::{ORDERS, Tool};
use super::widgets::{bar_frame, faint, keyed_button, meter, title};
use super::{intent, minimap};
use crate::window::bindings::Control;
use crate::window::player::{is_own, own_buildings, own_trainers};
use crate::window::{Screen, theme};

const HEIGHT: f32 = 122.0;
const INTENT_WIDTH: f32 = 204.0;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::bottom("actions").frame(bar_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            minimap::show(ui, screen, vec2(150.0, HEIGHT));
            column(ui, "intent", INTENT_WIDTH, |ui| intent::sliders(ui, screen));
            column(ui, "rows", ui.available_width(), |ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                ui.spacing_mut().button_padding.x = 5.0;
                // The rows are always there, so that nothing jumps as the selection changes.
                let rows = [
                    ("Goals", intent::goal_switches as fn(&mut Ui, &mut Screen)),
                    ("Order", orders),
                    ("Build", sites),
                    ("Train", training),
                    ("", queue),
                ];
                for (name, row) in rows {
                    ui.horizontal_wrapped(|ui| {
                        ui.add_sized([36.0, 20.0], egui::Label::new(faint(name).size(12.0)));
                        row(ui, screen);
                    });
                }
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

/// The selected building if it trains, or else the player's that does with the shortest queue.
fn barracks(screen: &Screen) -> Option<BuildingId> {
    let able = own_trainers(screen.session.game()).filter(|(_, building)| building.is_built());
    able.min_by_key(|(id, building)| (Some(*id) != screen.selection.building, building.queue.len())).map(|(id, _)| id)
}

fn price(level: &Level, cost: &Amounts) -> String {
    cost.iter()
        .map(|&(resource, amount)| format!("{amount} {}", &level.rules.names.resources[resource]))
        .collect::<Vec<_>>()
        .join(", ")
}

fn has_builders(game: &Game) -> bool {
    let build = game.level().rules.mind.goals().get("build");
    build.is_some_and(|build| game.units().any(|view| is_own(&view) && view.board.goals().contains(build)))
}

/// A button that its key presses too. Its tooltip has the key, the cost and what it is for.
fn button(ui: &mut Ui, screen: &Screen, name: &str, control: Control, lit: bool, (cost, about): (&str, &str)) -> bool {
    let keys = &screen.settings.keys;
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| (ui.label(RichText::new(name).strong()), ui.label(faint(keys.label(control)))));
        if !cost.is_empty() {
            ui.label(RichText::new(cost).color(theme::ACCENT));
        }
        ui.label(about);
    };
    let response = keyed_button(ui, name, keys.label(control), lit).on_hover_ui(tooltip).on_disabled_hover_ui(tooltip);
    response.clicked() || ui.is_enabled() && keys.pressed(ui, control)
}

fn orders(ui: &mut Ui, screen: &mut Screen) {
    if screen.selection.commanded(screen.session.game()).is_empty() {
        ui.disable();
    }
    for (tool, control, about) in ORDERS {
        if button(ui, screen, tool.name(), control, screen.interface.tool == Some(tool), ("", about)) {
            tool.pick_up(screen, ui.input(|input| input.modifiers));
        }
    }
}

fn sites(ui: &mut Ui, screen: &mut Screen) {
    let level = screen.session.game().level().clone();
    let placeable =
        level.rules.names.buildings.iter().filter(|(kind, _)| !level.rules.building(*kind).needs.is_empty());
    if has_builders(screen.session.game()) {
        for (index, (kind, name)) in placeable.enumerate() {
            let (stats, tool) = (level.rules.building(kind), Some(Tool::Place(kind)));
            let cost = format!("Builders bring {}", price(&level, &stats.needs));
            if button(
                ui,
                screen,
                &title(name),
                Control::Build(index),
                screen.interface.tool == tool,
                (&cost, &stats.about),
            ) {
                screen.interface.tool = tool;
            }
        }
    } else {
        ui.label(faint("It takes a builder.").size(12.0));
    }
    if let Some(building) =
        screen.selection.building.filter(|&id| own_buildings(screen.session.game()).any(|(own, _)| own == id))
        && button(
            ui,
            screen,
            "Pull down",
            Control::Demolish,
            false,
            ("", "Pulls the selected building down. Nothing is paid back."),
        )
    {
        screen.session.submit_now(Command::Demolish { building });
    }
}

fn training(ui: &mut Ui, screen: &mut Screen) {
    let Some(building) = barracks(screen) else { return drop(ui.label(faint("It takes a base.").size(12.0))) };
    let level = screen.session.game().level().clone();
    for (index, &kind) in
        level.rules.building(screen.session.game().buildings()[building].kind).trains.iter().enumerate()
    {
        let stats = level.rules.kind(kind);
        let cost = format!("{}; {} s", price(&level, &stats.cost), stats.train_seconds);
        let affordable = screen.session.game().teams()[TeamId::PLAYER].can_afford(&stats.cost);
        ui.visuals_mut().override_text_color = Some(if affordable { theme::GOOD } else { theme::FAINT });
        if button(
            ui,
            screen,
            &title(&level.rules.names.kinds[kind]),
            Control::Train(index),
            false,
            (&cost, &stats.about),
        ) {
            screen.session.submit_now(Command::Train { building, kind });
        }
    }
    ui.visuals_mut().override_text_color = None;
    let tool = Some(Tool::Rally);
    if button(
        ui,
        screen,
        "Rally",
        Control::Rally,
        screen.interface.tool == tool,
        ("", "Click where new units should go."),
    ) {
        screen.interface.tool = tool;
    }
}

/// What each of the player's buildings is training.
fn queue(ui: &mut Ui, screen: &mut Screen) {
    let (game, mut command) = (screen.session.game(), None);
    let level = game.level();
    for (id, building) in own_buildings(game) {
        for (position, &kind) in building.queue.iter().enumerate() {
            let name = title(&level.rules.names.kinds[kind]);
            if position == 0 {
                meter(
                    ui,
                    44.0,
                    building.trained as f32 / TICKS_PER_SECOND as f32 / level.rules.kind(kind).train_seconds,
                    theme::ACCENT,
                );
            }
            let short: String = name.chars().take(if position == 0 { 12 } else { 3 }).collect();
            if ui.small_button(RichText::new(short).small()).on_hover_text(format!("{name}: click to cancel")).clicked()
            {
                command = Some(Command::CancelTraining { building: id, position });
            }
        }
    }
    command.into_iter().for_each(|command| screen.session.submit_now(command));
}
