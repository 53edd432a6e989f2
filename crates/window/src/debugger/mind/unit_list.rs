//! The list of every living unit, with its goal and step. Only the rows in view are laid out.

use bevy_egui::egui::{Rect, Response, ScrollArea, Sense, Ui, vec2};
use ironwill_engine::{Game, UnitView};
use ironwill_level::Level;
use ironwill_rules::UnitId;

use crate::look::theme;
use crate::look::widgets::text_in;
use crate::view::{Selection, UnitPositions, View};

const ROW: f32 = 16.0;

/// The visible living units, sorted by team.
#[derive(Default)]
pub(super) struct ListedUnits(Vec<UnitId>);

impl ListedUnits {
    pub(super) fn update(&mut self, unit_positions: &UnitPositions) {
        let mut dots = Vec::from_iter(unit_positions.revealed());
        dots.sort_by_key(|dot| dot.team);
        self.0 = dots.into_iter().map(|dot| dot.id).collect();
    }
}

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    ListedUnits(units): &ListedUnits,
    selection: &mut Selection,
    view: &mut View,
) {
    let height = (ui.available_height() * 0.22 / ROW).floor() * ROW;
    let list = ScrollArea::vertical()
        .id_salt("roster")
        .max_height(height)
        .auto_shrink(false);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW, units.len(), |ui, rows| {
            for unit in units[rows].iter().filter_map(|&id| game.unit(id)) {
                let id = unit.unit.id;
                let response = row(ui, game.level(), &unit, selection.units().contains(&id));
                if response.clicked() && ui.input(|input| input.modifiers.shift) {
                    selection.toggle(id);
                } else if response.clicked() {
                    selection.select([id]);
                }
                if response.double_clicked() || response.clicked() && !view.shows(unit.body.at, 0.0)
                {
                    view.look_at(unit.body.at);
                }
            }
        });
    });
}

fn row(ui: &mut Ui, level: &Level, unit: &UnitView, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let painter = ui.painter();
    if is_selected {
        painter.rect_filled(rect, 3, ui.visuals().selection.bg_fill);
    } else if response.hovered() {
        painter.rect_filled(rect, 3, theme::RAISED);
    }
    let across = |fraction: f32| rect.lerp_inside(vec2(fraction, 0.0)).x;
    let column = |from, to| Rect::from_x_y_ranges(across(from)..=across(to) - 4.0, rect.y_range());
    let goal = unit.goal().unwrap_or("idle");
    painter.circle_filled(
        rect.left_center() + vec2(7.0, 0.0),
        3.5,
        theme::team(level, unit.unit.team),
    );
    text_in(painter, column(0.05, 0.36), &unit.unit.name, theme::TEXT);
    text_in(painter, column(0.36, 0.61), goal, theme::goal(goal));
    text_in(
        painter,
        column(0.61, 1.0),
        unit.steps_left().next().unwrap_or_default(),
        theme::FAINT,
    );
    response
}
