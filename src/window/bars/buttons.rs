//! The buttons for orders, building and training.

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, RichText, Ui};
use ironwill_sim::{Amounts, BuildingId, Command, Game, Level, TICKS_PER_SECOND, TeamId, Vec2};

use super::workforce::Workforce;
use crate::window::input::{Bindings, Control};
use crate::window::look::theme;
use crate::window::look::widgets::{faint, keyed_button, meter, title};
use crate::window::orders::{Hand, ORDERS, Tool, UseTool};
use crate::window::player::{own_buildings, own_trainers};
use crate::window::session::Submit;
use crate::window::view::Selection;

/// A button that its key presses too. Its tooltip has the key, the cost and what it is for.
struct KeyedButton<'a> {
    name: &'a str,
    control: Control,
    about: &'a str,
    cost: Option<String>,
    lit: bool,
}

impl<'a> KeyedButton<'a> {
    fn new(name: &'a str, control: Control, about: &'a str) -> Self {
        Self { name, control, about, cost: None, lit: false }
    }

    fn cost(self, cost: String) -> Self {
        Self { cost: Some(cost), ..self }
    }

    fn lit(self, lit: bool) -> Self {
        Self { lit, ..self }
    }

    /// Returns whether it has been pressed.
    fn show(self, ui: &mut Ui, bindings: &Bindings) -> bool {
        let key = bindings.label(self.control);
        let tooltip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.name).strong());
                ui.label(faint(key));
            });
            if let Some(cost) = &self.cost {
                ui.label(RichText::new(cost).color(theme::ACCENT));
            }
            ui.label(self.about);
        };
        let response = keyed_button(ui, self.name, key, self.lit).on_hover_ui(tooltip).on_disabled_hover_ui(tooltip);
        response.clicked() || ui.is_enabled() && bindings.pressed(ui, self.control)
    }
}

pub(super) fn orders(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    hand: &mut Hand,
    commands: &mut Commands,
) {
    if selection.commanded(game).is_empty() {
        ui.disable();
    }
    for (tool, control, about) in ORDERS {
        if !KeyedButton::new(tool.name(), control, about).lit(hand.holds(tool)).show(ui, bindings) {
            continue;
        }
        if tool.needs_place() {
            hand.pick_up(tool);
        } else {
            hand.put_down();
            commands.trigger(UseTool { tool, at: Vec2::ZERO, modifiers: ui.input(|input| input.modifiers) });
        }
    }
}

pub(super) fn sites(ui: &mut Ui, game: &Game, workforce: &Workforce, bindings: &Bindings, hand: &mut Hand) {
    if !workforce.has_builders {
        ui.label(faint("It takes a builder.").size(12.0));
        return;
    }
    let level = game.level();
    let kinds = level.rules.names.buildings.iter();
    let placeable = kinds.filter(|(kind, _)| !level.rules_of(TeamId::PLAYER).building(*kind).needs.is_empty());
    for (index, (kind, name)) in placeable.enumerate() {
        let stats = level.rules_of(TeamId::PLAYER).building(kind);
        let name = title(name);
        let cost = format!("Builders bring {}", price(level, &stats.needs));
        let button = KeyedButton::new(&name, Control::Build(index), &stats.about).cost(cost);
        if button.lit(hand.holds(Tool::Place(kind))).show(ui, bindings) {
            hand.pick_up(Tool::Place(kind));
        }
    }
}

/// They need no selection, since the squads agree among themselves who goes.
pub(super) fn tasks(ui: &mut Ui, game: &Game, hand: &mut Hand) {
    let rules = game.level().rules_of(TeamId::PLAYER);
    for (kind, name) in rules.names.tasks.iter().filter(|&(kind, _)| !rules.task(kind).about.is_empty()) {
        let hint = format!(
            "Click a place. {}\nYour squads bid for the job, so there is no need to select any.",
            rules.task(kind).about
        );
        if ui.add(Button::new(title(name)).selected(hand.holds(Tool::Task(kind)))).on_hover_text(hint).clicked() {
            hand.pick_up(Tool::Task(kind));
        }
    }
}

pub(super) fn demolition(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    commands: &mut Commands,
) {
    let Some((building, _)) = own_buildings(game).find(|&(id, _)| Some(id) == selection.building()) else { return };
    let about = "Pulls the selected building down. Nothing is paid back.";
    if KeyedButton::new("Pull down", Control::Demolish, about).show(ui, bindings) {
        commands.trigger(Submit(Command::Demolish { building }));
    }
}

pub(super) fn training(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    hand: &mut Hand,
    commands: &mut Commands,
) {
    let Some(building) = trainer(game, selection) else {
        ui.label(faint("It takes a base.").size(12.0));
        return;
    };
    let level = game.level();
    let kinds = &level.rules_of(TeamId::PLAYER).building(game.buildings()[building].kind).trains;
    for (index, &kind) in kinds.iter().enumerate() {
        let stats = level.rules_of(TeamId::PLAYER).kind(kind);
        let name = title(&level.rules.names.kinds[kind]);
        let cost = format!("{}; {} s", price(level, &stats.cost), stats.train_seconds);
        let affordable = game.teams()[TeamId::PLAYER].can_afford(&stats.cost);
        ui.visuals_mut().override_text_color = Some(if affordable { theme::GOOD } else { theme::FAINT });
        if KeyedButton::new(&name, Control::Train(index), &stats.about).cost(cost).show(ui, bindings) {
            commands.trigger(Submit(Command::Train { building, kind }));
        }
    }
    ui.visuals_mut().override_text_color = None;
    let rally = KeyedButton::new("Rally", Control::Rally, "Click where new units should go.");
    if rally.lit(hand.holds(Tool::Rally)).show(ui, bindings) {
        hand.pick_up(Tool::Rally);
    }
}

/// The selected building if it trains, or else the player's that does with the shortest queue.
fn trainer(game: &Game, selection: &Selection) -> Option<BuildingId> {
    let able = own_trainers(game).filter(|(_, building)| building.is_built());
    let (id, _) = able.min_by_key(|(id, building)| (Some(*id) != selection.building(), building.queue.len()))?;
    Some(id)
}

fn price(level: &Level, cost: &Amounts) -> String {
    let names = &level.rules.names.resources;
    let parts: Vec<String> = cost.iter().map(|&(resource, amount)| format!("{amount} {}", &names[resource])).collect();
    parts.join(", ")
}

/// What each of the player's buildings is training.
pub(super) fn queues(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let rules = game.level().rules_of(TeamId::PLAYER);
    for (id, building) in own_buildings(game) {
        for (position, &kind) in building.queue.iter().enumerate() {
            let name = title(&rules.names.kinds[kind]);
            if position == 0 {
                let seconds = building.trained as f32 / TICKS_PER_SECOND as f32;
                meter(ui, 44.0, seconds / rules.kind(kind).train_seconds, theme::ACCENT);
            }
            let short: String = name.chars().take(if position == 0 { 12 } else { 3 }).collect();
            let button = ui.small_button(RichText::new(short).small());
            if button.on_hover_text(format!("{name}: click to cancel")).clicked() {
                commands.trigger(Submit(Command::CancelTraining { building: id, position }));
            }
        }
    }
}
