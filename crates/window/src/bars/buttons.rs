//! The buttons for orders and tasks.

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, RichText, Ui};
use ironwill_engine::Game;
use ironwill_map::Vec2;
use ironwill_rules::TeamId;

use crate::input::{Bindings, Control};
use crate::look::theme;
use crate::look::widgets::{faint, shortcut_toggle, title};
use crate::orders::{ActiveTool, ORDERS, Tool, UseTool};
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
        let key = bindings.label(self.control);
        let tooltip = |ui: &mut Ui| tooltip(ui, self.name, key, None, self.about);
        let response = shortcut_toggle(ui, self.name, key, self.selected)
            .on_hover_ui(tooltip)
            .on_disabled_hover_ui(tooltip);
        response.clicked() || ui.is_enabled() && bindings.pressed(ui, self.control)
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

pub(super) fn orders(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
    commands: &mut Commands,
) {
    if selection.commanded(game).is_empty() {
        ui.disable();
    }
    for (tool, control, about) in ORDERS {
        if !KeyedButton::new(tool.name(), control, about)
            .selected(active_tool.is_active(tool))
            .show(ui, bindings)
        {
            continue;
        }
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
