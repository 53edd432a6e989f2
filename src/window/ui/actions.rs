//! The bar along the bottom: training, building, orders for the selection, and the layers.

use bevy_egui::egui::{self, Key, RichText, Ui};
use ironwill_sim::{Amounts, BuildingId, Command, Game, Level, TICKS_PER_SECOND, TeamId};

use super::keys::pressed;
use super::orders::{ORDER_KEYS, Tool};
use super::widgets::{bar_frame, faint, keyed_button, meter, title};
use crate::window::layers::Layer;
use crate::window::{Screen, theme};

const TRAIN_KEYS: [Key; 4] = [Key::Q, Key::W, Key::E, Key::T];
const BUILD_KEYS: [Key; 3] = [Key::B, Key::N, Key::M];

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::bottom("actions").frame(bar_frame()).show(ui, |ui| {
        // The rows are always there, so that the map does not jump as the selection changes.
        for (name, row) in [("Make", make as fn(&mut Ui, &mut Screen)), ("Order", orders), ("Show", layers)] {
            ui.horizontal_wrapped(|ui| {
                ui.add_sized([38.0, 20.0], egui::Label::new(faint(name)));
                row(ui, screen);
            });
        }
    });
}

/// The selected building if it trains, or else the player's first that does.
fn barracks(screen: &Screen) -> Option<BuildingId> {
    let game = screen.session.game();
    let able = game.buildings().iter().filter(|(_, building)| {
        building.team == TeamId::PLAYER
            && building.stands()
            && building.is_built()
            && !game.level().rules.building(building.kind).trains.is_empty()
    });
    able.map(|(id, _)| id).min_by_key(|&id| Some(id) != screen.selection.building)
}

fn price(level: &Level, cost: &Amounts) -> String {
    cost.iter()
        .map(|&(resource, amount)| format!("{amount} {}", &level.rules.names.resources[resource]))
        .collect::<Vec<_>>()
        .join(", ")
}

fn has_builders(game: &Game) -> bool {
    let build = game.level().rules.mind.goals().get("build");
    build.is_some_and(|build| {
        game.units().any(|view| view.unit.team == TeamId::PLAYER && view.board.goals().contains(build))
    })
}

fn make(ui: &mut Ui, screen: &mut Screen) {
    let (barracks, builders) = (barracks(screen), has_builders(screen.session.game()));
    if builders {
        sites(ui, screen);
    }
    match barracks {
        Some(building) => training(ui, screen, building),
        None if !builders => drop(ui.label(faint("Nothing: there is no base and no builder."))),
        None => {}
    }
}

fn sites(ui: &mut Ui, screen: &mut Screen) {
    let level = screen.session.game().level();
    let placeable =
        level.rules.names.buildings.iter().filter(|(kind, _)| !level.rules.building(*kind).needs.is_empty());
    for (index, (kind, name)) in placeable.enumerate() {
        let (key, tool) = (BUILD_KEYS.get(index).copied(), Some(Tool::Place(kind)));
        let hint = format!("Place a site. Builders bring {}.", price(level, &level.rules.building(kind).needs));
        if keyed_button(ui, &title(name), key, screen.interface.tool == tool).on_hover_text(hint).clicked()
            || key.is_some_and(|key| pressed(ui, key))
        {
            screen.interface.tool = tool;
        }
    }
}

fn training(ui: &mut Ui, screen: &mut Screen, id: BuildingId) {
    let game = screen.session.game();
    let (level, building) = (game.level(), &game.buildings()[id]);
    let mut commands = Vec::new();
    for (index, &kind) in level.rules.building(building.kind).trains.iter().enumerate() {
        let (stats, key) = (level.rules.kind(kind), TRAIN_KEYS.get(index).copied());
        let affordable = game.teams()[TeamId::PLAYER].can_afford(&stats.cost);
        let cost =
            RichText::new(price(level, &stats.cost)).small().color(if affordable { theme::GOOD } else { theme::FAINT });
        let label = (title(&level.rules.names.kinds[kind]), faint(key.map_or("", Key::symbol_or_name)).small(), cost);
        let hint = format!("{}\nTakes {} s.", stats.about, stats.train_seconds);
        if ui.button(label).on_hover_text(hint).clicked() || key.is_some_and(|key| pressed(ui, key)) {
            commands.push(Command::Train { building: id, kind });
        }
    }
    let tool = Some(Tool::Rally(id));
    if keyed_button(ui, "Rally", Some(Key::Y), screen.interface.tool == tool)
        .on_hover_text("Click where new units should go")
        .clicked()
        || pressed(ui, Key::Y)
    {
        screen.interface.tool = tool;
    }
    for (position, &kind) in building.queue.iter().enumerate() {
        let name = title(&level.rules.names.kinds[kind]);
        if position == 0 {
            meter(
                ui,
                36.0,
                building.trained as f32 / TICKS_PER_SECOND as f32 / level.rules.kind(kind).train_seconds,
                theme::ACCENT,
            );
        }
        if ui
            .small_button(name.chars().take(1).collect::<String>())
            .on_hover_text(format!("{name}: click to cancel"))
            .clicked()
        {
            commands.push(Command::CancelTraining { building: id, position });
        }
    }
    commands.into_iter().for_each(|command| screen.session.submit_now(command));
}

fn orders(ui: &mut Ui, screen: &mut Screen) {
    let count = screen.selection.commanded(screen.session.game()).len();
    for (tool, key, hint) in ORDER_KEYS {
        let button = ui
            .add_enabled_ui(count > 0, |ui| {
                keyed_button(ui, tool.name(), Some(key), screen.interface.tool == Some(tool))
            })
            .inner;
        if button.on_hover_text(hint).clicked() || count > 0 && pressed(ui, key) {
            tool.pick_up(screen, ui.input(|input| input.modifiers.command));
        }
    }
    ui.label(faint(if count == 0 { "Select units to give orders.".to_owned() } else { format!("{count} selected") }));
}

fn layers(ui: &mut Ui, screen: &mut Screen) {
    for (layer, key, name, about) in Layer::ALL {
        let switch = screen.layers.switch(layer);
        *switch ^= ui.input(|input| input.key_pressed(key));
        ui.checkbox(switch, (name, faint(key.name()).small())).on_hover_text(about);
    }
}
