//! The minimap. A click or a drag moves the view; a right click, or a click with an order in hand, gives the order.

use bevy_egui::egui::{
    self, Color32, ColorImage, PointerButton, Pos2, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    pos2, vec2,
};
use ironwill_sim::{Cell, Map, Thing, Vec2};

use super::orders::right_click;
use crate::window::draw::colour_of;
use crate::window::{Screen, theme};

/// The most pixels along a side of its picture.
const MOST_PIXELS: i32 = 160;
/// Seconds between two new pictures, and for which an alert pulses.
const REDRAW_EVERY: f64 = 0.3;
const ALERT_SECONDS: f32 = 6.0;

#[derive(Default)]
pub struct Minimap(Option<(TextureHandle, f64)>);

/// The terrain, darkened by `shade`.
pub fn picture(map: &Map, shade: impl Fn(Cell) -> f32) -> ColorImage {
    let stride = (map.width().max(map.height()) + MOST_PIXELS - 1) / MOST_PIXELS;
    let [columns, rows] = [map.width(), map.height()].map(|side| (0..side).step_by(stride as usize));
    let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| Cell::new(x, y)));
    let pixels = cells.map(|cell| theme::darker(colour_of(map.terrain(cell)), shade(cell) * 0.75)).collect();
    ColorImage::new([columns.len(), rows.len()], pixels)
}

/// Paints `texture` as large as fits in `frame`, and returns where.
pub fn paint(ui: &Ui, frame: Rect, texture: &TextureHandle) -> Rect {
    let area =
        Rect::from_center_size(frame.center(), texture.size_vec2() * (frame.size() / texture.size_vec2()).min_elem());
    ui.painter().rect_filled(frame, 3, theme::WELL);
    ui.painter().image(texture.id(), area, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    area
}

pub fn show(ui: &mut Ui, screen: &mut Screen, size: egui::Vec2) {
    let (frame, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let (game, (now, modifiers)) = (screen.session.game(), ui.input(|input| (input.time, input.modifiers)));
    let (map, kept) = (&game.level().map, screen.interface.minimap.0.take());
    let (texture, drawn) = kept.filter(|(_, drawn)| now - drawn < REDRAW_EVERY).unwrap_or_else(|| {
        let image = picture(map, |cell| if screen.is_foggy() { screen.fog.shade(game, cell) } else { 0.0 });
        (ui.ctx().load_texture("minimap", image, TextureOptions::NEAREST), now)
    });
    let area = paint(ui, frame, &texture);
    let scale = area.width() / map.size().x;
    draw_things(&ui.painter_at(frame), screen, scale, |at| area.min + vec2(at.x + 0.5, at.y + 0.5) * scale, now);
    screen.interface.minimap.0 = Some((texture, drawn));

    let Some(offset) = response.interact_pointer_pos().map(|pointer| (area.clamp(pointer) - area.min) / scale) else {
        return;
    };
    let position = Vec2::new(offset.x, offset.y) - 0.5;
    if response.secondary_clicked() {
        screen.interface.marker = right_click(screen, position, modifiers).then_some((position, now));
    } else if let Some(tool) = screen.interface.tool {
        if response.clicked() {
            tool.use_at(screen, position, modifiers);
            (screen.interface.tool, screen.interface.marker) = (modifiers.shift.then_some(tool), Some((position, now)));
        }
    } else if response.clicked() || response.dragged_by(PointerButton::Primary) {
        screen.view.look_at(position);
    }
}

fn draw_things(painter: &egui::Painter, screen: &Screen, scale: f32, place: impl Fn(Vec2) -> Pos2, now: f64) {
    let (game, view) = (screen.session.game(), &screen.view);
    let level = game.level();
    let square = |at, side: f32, colour| {
        painter.rect_filled(Rect::from_center_size(place(at), egui::Vec2::splat(side)), 0, colour)
    };
    for (_, deposit) in
        game.deposits().iter().filter(|&(id, deposit)| deposit.amount > 0 && screen.is_known(Thing::Deposit(id)))
    {
        square(deposit.at.centre(), scale.clamp(1.5, 4.0) + 1.0, theme::resource(level, deposit.resource));
    }
    for (_, building) in
        game.buildings().iter().filter(|&(id, building)| building.stands() && screen.is_known(Thing::Building(id)))
    {
        let side = (building.footprint.half * 2.0 * scale).max(2.0) + 1.0;
        square(building.footprint.centre, side + 2.0, theme::INK);
        square(building.footprint.centre, side, theme::team(level, building.team));
    }
    for unit in game.units().filter(|unit| unit.is_alive() && screen.is_known(Thing::Unit(unit.unit.id))) {
        square(unit.body.at, scale.clamp(1.5, 3.0), theme::lighter(theme::team(level, unit.unit.team), 0.2));
    }
    let alerts = screen.session.news.alerts.iter().filter(|alert| game.tick().since(alert.began) < ALERT_SECONDS);
    let marks = alerts
        .map(|alert| (alert.at, theme::BAD))
        .chain(screen.interface.hints.mark(game).map(|mark| (mark, theme::ACCENT)));
    for (at, colour) in marks {
        painter.circle_stroke(place(at), 14.0 - 11.0 * (now * 1.3).fract() as f32, Stroke::new(1.8, colour));
    }
    let shown = Rect::from_two_pos(place(view.to_world(view.area.min)), place(view.to_world(view.area.max)));
    painter.rect_stroke(shown.intersect(painter.clip_rect()), 0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Inside);
}
