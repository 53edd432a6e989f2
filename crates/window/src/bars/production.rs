//! The buttons for building and training, each with its picture and its cost.

use bevy::prelude::Commands;
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, TextFormat, Ui, vec2};
use ironwill_engine::{Command, Game};
use ironwill_level::Level;
use ironwill_rules::{Amounts, BuildingId, BuildingKindId, TICKS_PER_SECOND, TeamId};

use super::buttons::{KeyedButton, tooltip};
use super::summary::PlayerSummary;
use crate::draw::Icon;
use crate::input::{Bindings, Control};
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::title;
use crate::orders::{ActiveTool, Tool};
use crate::player::{own_buildings, own_trainers, training_keys};
use crate::session::Submit;
use crate::view::Selection;

/// How many kinds of unit have a button in the row, and a key.
const IN_THE_ROW: usize = 5;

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

impl ProductionButton<'_> {
    /// Returns how many times the button was clicked or its key was pressed in this frame.
    fn show(self, ui: &mut Ui, level: &Level, bindings: &Bindings) -> usize {
        let key = if is_compact(ui) {
            ""
        } else {
            bindings.label(self.control)
        };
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
        let (icon_width, height) = (21.0, ui.spacing().interact_size.y.max(20.0));
        let offset = vec2(name.size().x + 5.0, 1.5);
        let width = icon_width + offset.x + details.size().x + 7.0;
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
        let corner = rect.min + vec2(icon_width + 1.0, height / 2.0 - 8.0);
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

fn placeable(game: &Game) -> impl Iterator<Item = (BuildingKindId, &str)> {
    let rules = game.level().rules_of(TeamId::PLAYER);
    let all = rules.names.buildings.iter();
    all.filter(|(kind, _)| !rules.building(*kind).needs.is_empty())
}

pub(super) fn can_build(game: &Game, summary: &PlayerSummary) -> bool {
    summary.has_builders && placeable(game).next().is_some()
}

pub(super) fn can_train(game: &Game, selection: &Selection) -> bool {
    trainer(game, selection).is_some()
}

pub(super) fn build_buttons(
    ui: &mut Ui,
    game: &Game,
    bindings: &Bindings,
    active_tool: &mut ActiveTool,
) {
    let level = game.level();
    let rules = level.rules_of(TeamId::PLAYER);
    for (index, (kind, name)) in placeable(game).enumerate() {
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
        if button.show(ui, level, bindings) > 0 {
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
        return;
    };
    let level = game.level();
    let rules = level.rules_of(TeamId::PLAYER);
    let mut kinds = training_keys(
        level,
        &rules.building(game.buildings()[building].kind).trains,
    );
    kinds.sort_by_key(|&(_, key)| key);
    let mut show = |ui: &mut Ui, (kind, key)| {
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
        for _ in 0..button.show(ui, level, bindings) {
            commands.trigger(Submit(Command::Train { building, kind }));
        }
    };
    // The kinds that can have no key go in a menu, so that the row stays one line.
    let (keyed, others): (Vec<_>, Vec<_>) =
        (kinds.into_iter()).partition(|&(_, key)| key < IN_THE_ROW);
    keyed.into_iter().for_each(|kind| show(ui, kind));
    if !others.is_empty() {
        ui.menu_button("Others…", |ui| {
            others.into_iter().for_each(|kind| show(ui, kind))
        });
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
