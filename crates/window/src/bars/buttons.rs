//! The buttons for orders and tasks.

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, RichText, Ui};
use ironwill_engine::Game;
use ironwill_map::Vec2;
use ironwill_rules::{Tag, TeamId};

use crate::input::{Bindings, Control};
use crate::look::theme;
use crate::look::widgets::{faint, shortcut_toggle, title};
use crate::orders::{ActiveTool, ORDERS, Tool, UseTool};
use crate::player::is_own;
use crate::view::Selection;

/// A button with a keyboard shortcut. Its tooltip shows the key and a description.
pub(super) struct KeyedButton<'a> {
    name: &'a str,
    control: Control,
    about: &'a str,
    selected: bool,
}

impl<'a> KeyedButton<'a> {
    pub fn new(name: &'a str, control: Control, about: &'a str) -> Self {
        Self {
            name,
            control,
            about,
            selected: false,
        }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Returns whether the button was clicked or its key was pressed.
    pub fn show(self, ui: &mut Ui, bindings: &Bindings) -> bool {
        self.is_clicked(ui, bindings) || bindings.pressed(ui, self.control)
    }

    fn is_clicked(&self, ui: &mut Ui, bindings: &Bindings) -> bool {
        let key = bindings.label(self.control);
        let tooltip = |ui: &mut Ui| tooltip(ui, self.name, key, None, self.about);
        let response = shortcut_toggle(ui, self.name, key, self.selected).on_hover_ui(tooltip);
        response.clicked()
    }
}

pub(super) fn tooltip(ui: &mut Ui, name: &str, key: &str, price: Option<&str>, about: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).strong());
        ui.label(faint(key));
    });
    if let Some(price) = price {
        ui.label(RichText::new(price).color(theme::ACCENT));
    }
    ui.label(about);
}

/// The orders that some of the selected units can carry out.
fn usable_orders(game: &Game, selection: &Selection) -> Vec<(Tool, Control, &'static str)> {
    let own = || selection.living(game).filter(is_own);
    let has_gun = own().any(|view| view.arms.gun().is_some());
    let has_route_goal =
        own().any(|view| view.rules().any_tagged(view.board.goals(), Tag::Patrols));
    let is_usable = |tool| match tool {
        Tool::AttackMove | Tool::TakeCover | Tool::FireAt => has_gun,
        Tool::Guard | Tool::Patrol => has_gun || has_route_goal,
        _ => true,
    };
    ORDERS
        .into_iter()
        .filter(|order| is_usable(order.0))
        .collect()
}

pub(super) fn orders(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
    commands: &mut Commands,
) {
    for (tool, control, about) in usable_orders(game, selection) {
        let button =
            KeyedButton::new(tool.name(), control, about).selected(active_tool.is_active(tool));
        if button.is_clicked(ui, bindings) {
            take_up(tool, ui, active_tool, commands);
        }
    }
}

/// The keys of orders work whether their buttons are shown or not.
pub(super) fn take_order_keys(
    ui: &Ui,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
    commands: &mut Commands,
) {
    for (tool, ..) in ORDERS
        .into_iter()
        .filter(|order| bindings.pressed(ui, order.1))
    {
        take_up(tool, ui, active_tool, commands);
    }
}

fn take_up(tool: Tool, ui: &Ui, active_tool: &mut ActiveTool, commands: &mut Commands) {
    if tool.needs_place() {
        active_tool.select(tool);
    } else {
        active_tool.clear();
        commands.trigger(UseTool {
            tool,
            at: Vec2::ZERO,
            modifiers: ui.input(|input| input.modifiers),
        });
    }
}

/// Task buttons need no selection, since the squads bid to decide who goes.
pub(super) fn tasks(ui: &mut Ui, game: &Game, active_tool: &mut ActiveTool) {
    let rules = game.level().rules_of(TeamId::PLAYER);
    for (kind, name) in rules
        .names
        .tasks
        .iter()
        .filter(|&(kind, _)| !rules.task(kind).about.is_empty())
    {
        let hint = format!(
            "Click a place. {}\nYour squads bid for the job, so there is no need to select any.",
            rules.task(kind).about
        );
        if ui
            .add(Button::new(title(name)).selected(active_tool.is_active(Tool::Task(kind))))
            .on_hover_text(hint)
            .clicked()
        {
            active_tool.select(Tool::Task(kind));
        }
    }
}
