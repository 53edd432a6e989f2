//! A small picture of a map.

use bevy_egui::egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2};
use ironwill_sim::{Cell, Level};

use super::land::Land;
use super::theme;

/// The most pixels along a side.
const MOST_PIXELS: i32 = 160;

/// The terrain, darkened by `shade`.
pub fn load(ui: &Ui, level: &Level, shade: impl Fn(Cell) -> f32) -> TextureHandle {
    ui.ctx().load_texture("thumbnail", picture(level, shade), TextureOptions::NEAREST)
}

/// Draws `level` again in its own texture. A new one would be blank for a frame.
pub fn redraw(texture: &mut TextureHandle, level: &Level, shade: impl Fn(Cell) -> f32) {
    texture.set_partial([0, 0], picture(level, shade), TextureOptions::NEAREST);
}

fn picture(level: &Level, shade: impl Fn(Cell) -> f32) -> ColorImage {
    let map = &level.map;
    let land = Land::of(level.landscape);
    let stride = (map.width().max(map.height()) + MOST_PIXELS - 1) / MOST_PIXELS;
    let [columns, rows] = [map.width(), map.height()].map(|side| (0..side).step_by(stride as usize));
    let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| Cell::new(x, y)));
    let pixels = cells.map(|cell| theme::darker(land.colour(map.terrain(cell)), shade(cell) * 0.75)).collect();
    ColorImage::new([columns.len(), rows.len()], pixels)
}

/// Paints `texture` as large as fits in `frame`, and returns where.
pub fn paint(ui: &Ui, frame: Rect, texture: &TextureHandle) -> Rect {
    let scale = (frame.size() / texture.size_vec2()).min_elem();
    let area = Rect::from_center_size(frame.center(), texture.size_vec2() * scale);
    ui.painter().rect_filled(frame, 3, theme::WELL);
    ui.painter().image(texture.id(), area, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    area
}
