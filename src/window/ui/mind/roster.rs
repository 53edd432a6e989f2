//! The list of every living unit, with its goal and step. Only the rows in view are laid out.

use bevy_egui::egui::{Rect, ScrollArea, Sense, Ui, vec2};
use ironwill_sim::{Thing, UnitView};

use crate::window::selection::Selection;
use crate::window::ui::widgets::text_in;
use crate::window::{Screen, theme};

const ROW: f32 = 16.0;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let game = screen.session.game();
    let mut units: Vec<UnitView> =
        game.units().filter(|view| view.is_alive() && screen.is_known(Thing::Unit(view.unit.id))).collect();
    units.sort_by_key(|view| view.unit.team);
    let height = (ui.available_height() * 0.22 / ROW).floor() * ROW;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("roster").max_height(height).auto_shrink(false).show_rows(
            ui,
            ROW,
            units.len(),
            |ui, rows| {
                for view in &units[rows] {
                    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
                    let selected = screen.selection.units.contains(&view.unit.id);
                    if selected || response.hovered() {
                        ui.painter().rect_filled(
                            rect,
                            3,
                            if selected { ui.visuals().selection.bg_fill } else { theme::RAISED },
                        );
                    }
                    let column = |from: f32, to: f32| {
                        Rect::from_x_y_ranges(
                            rect.lerp_inside(vec2(from, 0.0)).x..=rect.lerp_inside(vec2(to, 0.0)).x - 4.0,
                            rect.y_range(),
                        )
                    };
                    let goal = view.goal().unwrap_or("idle");
                    ui.painter().circle_filled(
                        rect.left_center() + vec2(7.0, 0.0),
                        3.5,
                        theme::team(game.level(), view.unit.team),
                    );
                    text_in(ui.painter(), column(0.05, 0.36), &view.unit.name, theme::TEXT);
                    text_in(ui.painter(), column(0.36, 0.61), goal, theme::goal(goal));
                    text_in(
                        ui.painter(),
                        column(0.61, 1.0),
                        view.steps_left().next().unwrap_or_default(),
                        theme::FAINT,
                    );
                    if response.clicked() && ui.input(|input| input.modifiers.shift) {
                        screen.selection.toggle(view.unit.id);
                    } else if response.clicked() {
                        screen.selection = Selection::of([view.unit.id]);
                    }
                    if response.double_clicked() || response.clicked() && !screen.view.shows(view.body.at, 0.0) {
                        screen.view.look_at(view.body.at);
                    }
                }
            },
        );
    });
}
