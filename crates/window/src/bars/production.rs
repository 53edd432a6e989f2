//! The buttons for building and training, each with its picture and its cost.

use bevy::prelude::Commands;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, TextFormat, Ui, vec2};
use ironwill_engine::{Command, Game};
use ironwill_level::Level;
use ironwill_rules::{Amounts, BuildingId, TICKS_PER_SECOND, TeamId};

use super::buttons::{KeyedButton, tooltip};
use super::summary::PlayerSummary;
use crate::draw::Icon;
use crate::input::{Bindings, Control};
use crate::look::theme;
use crate::look::widgets::{faint, title};
use crate::orders::{ActiveTool, Tool};
use crate::player::{own_buildings, own_trainers, training_keys};
use crate::session::Submit;
use crate::view::Selection;

/// The button for one kind of building or unit.
struct ProductionButton<'a> {
    name: String,
    icon: Icon,
    control: Control,
    cost: &'a Amounts,
    /// The cost as text, for the tooltip.
    price: String,
    about: &'a str,
    is_selected: bool,
    is_affordable: bool,
    /// How many are queued, and the progress of the first, from 0 to 1.
    queue: Option<(usize, f32)>,
}

/// Where a button shows its key and its cost.
#[derive(Clone, Copy, PartialEq)]
enum CostPosition {
    BesideName,
    BelowName,
}

impl ProductionButton<'_> {
    /// Returns how many times the button was clicked or its key was pressed in this frame.
    fn show(
        self,
        ui: &mut Ui,
        level: &Level,
        bindings: &Bindings,
        cost_position: CostPosition,
    ) -> usize {
        let is_tall = cost_position == CostPosition::BelowName;
        let key = bindings.label(self.control);
        let text_colour = if self.is_affordable {
            theme::TEXT
        } else {
            theme::FAINT
        };
        let name =
            ui.painter()
                .layout_no_wrap(self.name.clone(), FontId::proportional(13.0), text_colour);
        let mut details = LayoutJob::default();
        let mut add = |text: &str, colour| {
            let gap = if details.is_empty() { 0.0 } else { 5.0 };
            details.append(
                text,
                gap,
                TextFormat::simple(FontId::proportional(11.0), colour),
            );
        };
        add(key, theme::FAINT);
        self.cost.iter().for_each(|&(resource, amount)| {
            add(&amount.to_string(), theme::resource(level, resource))
        });
        let details = ui.painter().layout_job(details);
        let (icon_width, height) = if is_tall { (22.0, 32.0) } else { (21.0, 20.0) };
        let offset = if is_tall {
            vec2(0.0, 16.0)
        } else {
            vec2(name.size().x + 5.0, 1.5)
        };
        let width = icon_width + name.size().x.max(offset.x + details.size().x) + 7.0;
        let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::CLICK);
        let fill = if response.hovered() {
            theme::lighter(theme::RAISED, 0.12)
        } else {
            theme::RAISED
        };
        let edge = if self.is_selected {
            Stroke::new(1.0, theme::TEXT)
        } else {
            Stroke::NONE
        };
        let painter = ui.painter();
        painter.rect(
            rect,
            3,
            if self.is_selected {
                theme::SELECTED
            } else {
                fill
            },
            edge,
            StrokeKind::Inside,
        );
        self.icon.paint(
            painter,
            Rect::from_min_size(rect.min, vec2(icon_width, height)),
        );
        let corner = rect.min + vec2(icon_width + 1.0, 2.0);
        painter.galley(corner, name, text_colour);
        painter.galley(corner + offset, details, text_colour);
        if let Some((count, fraction)) = self.queue {
            let done = rect.left()..=rect.left() + rect.width() * fraction.min(1.0);
            painter.hline(done, rect.bottom() - 1.0, Stroke::new(2.0, theme::ACCENT));
            let badge = rect.left_top() + vec2(6.0, 6.0);
            painter.circle_filled(badge, 6.0, theme::ACCENT);
            painter.text(
                badge,
                Align2::CENTER_CENTER,
                count,
                FontId::proportional(10.5),
                theme::INK,
            );
        }
        let response =
            response.on_hover_ui(|ui| tooltip(ui, &self.name, key, Some(&self.price), self.about));
        usize::from(response.clicked()) + bindings.presses(ui, self.control)
    }
}

pub(super) fn build_buttons(
    ui: &mut Ui,
    game: &Game,
    summary: &PlayerSummary,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
) {
    let level = game.level();
    let rules = level.rules_of(TeamId::PLAYER);
    let placeable = Vec::from_iter(
        rules
            .names
            .buildings
            .iter()
            .filter(|(kind, _)| !rules.building(*kind).needs.is_empty()),
    );
    if placeable.is_empty() || !summary.has_builders {
        let reason = if placeable.is_empty() {
            "Nothing can be built in this level."
        } else {
            "You have no builder."
        };
        ui.label(faint(reason).size(12.0));
        return;
    }
    for (index, (kind, name)) in placeable.into_iter().enumerate() {
        let stats = rules.building(kind);
        let button = ProductionButton {
            name: title(name),
            icon: Icon::of_building(stats, theme::team(level, TeamId::PLAYER)),
            control: Control::Build(index),
            cost: &stats.needs,
            price: format!("Builders bring {}", describe_cost(level, &stats.needs)),
            about: &stats.about,
            is_selected: active_tool.is_active(Tool::Place(kind)),
            is_affordable: true,
            queue: None,
        };
        if button.show(ui, level, bindings, CostPosition::BesideName) > 0 {
            active_tool.select(Tool::Place(kind));
        }
    }
}

pub(super) fn train_buttons(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
    commands: &mut Commands,
) {
    let Some(building) = trainer(game, selection) else {
        let is_under_construction = own_trainers(game).next().is_some();
        let reason = if is_under_construction {
            "Not until its building is finished."
        } else {
            "You have nothing that trains units."
        };
        ui.label(faint(reason).size(12.0));
        return;
    };
    let level = game.level();
    let rules = level.rules_of(TeamId::PLAYER);
    let mut kinds = training_keys(
        level,
        &rules.building(game.buildings()[building].kind).trains,
    );
    kinds.sort_by_key(|&(_, key)| key);
    for (kind, key) in kinds {
        let stats = rules.kind(kind);
        let queues = || own_buildings(game).map(|(_, building)| building);
        let queued = queues()
            .flat_map(|building| &building.queue)
            .filter(|&&other| other == kind)
            .count();
        let ticks = queues()
            .filter(|building| building.queue.first() == Some(&kind))
            .map(|building| building.trained);
        let fraction = ticks.max().unwrap_or(0) as f32
            / TICKS_PER_SECOND as f32
            / stats.train_seconds.max(0.1);
        let button = ProductionButton {
            name: title(&rules.names.kinds[kind]),
            icon: Icon::of_kind(stats, theme::team(level, TeamId::PLAYER)),
            control: Control::Train(key),
            cost: &stats.cost,
            price: format!(
                "{}; {} s",
                describe_cost(level, &stats.cost),
                stats.train_seconds
            ),
            about: &stats.about,
            is_selected: false,
            is_affordable: game.teams()[TeamId::PLAYER].can_afford(&stats.cost),
            queue: (queued > 0).then_some((queued, fraction)),
        };
        for _ in 0..button.show(ui, level, bindings, CostPosition::BelowName) {
            commands.trigger(Submit(Command::Train { building, kind }));
        }
    }
    let rally = KeyedButton::new("Rally", Control::Rally, "Click where new units should go.");
    if rally
        .selected(active_tool.is_active(Tool::Rally))
        .show(ui, bindings)
    {
        active_tool.select(Tool::Rally);
    }
}

/// The selected building if it trains units, or else the player's training building with the
/// shortest queue.
fn trainer(game: &Game, selection: &Selection) -> Option<BuildingId> {
    let finished = own_trainers(game).filter(|(_, building)| building.is_built());
    let (id, _) = finished
        .min_by_key(|(id, building)| (Some(*id) != selection.building(), building.queue.len()))?;
    Some(id)
}

pub(super) fn describe_cost(level: &Level, cost: &Amounts) -> String {
    let names = &level.rules.names.resources;
    let parts = cost
        .iter()
        .filter(|part| part.1 > 0)
        .map(|&(resource, amount)| format!("{amount} {}", &names[resource]));
    Vec::from_iter(parts).join(", ")
}
