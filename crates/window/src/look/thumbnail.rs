//! A small picture of a map.

use bevy_egui::egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2};
use ironwill_level::Level;
use ironwill_map::Cell;

use super::landscape::LandscapePalette;
use super::theme;

/// The maximum number of pixels along a side.
const MAX_PIXELS: i32 = 160;

/// Creates a texture of the terrain, darkened by `shade`.
pub fn load(ui: &Ui, level: &Level, shade: impl Fn(Cell) -> f32) -> TextureHandle {
    ui.ctx()
        .load_texture("thumbnail", render(level, shade), TextureOptions::NEAREST)
}

/// Redraws `level` into its existing texture, since a new texture would be blank for a frame.
pub fn redraw(texture: &mut TextureHandle, level: &Level, shade: impl Fn(Cell) -> f32) {
    texture.set_partial([0, 0], render(level, shade), TextureOptions::NEAREST);
}

fn render(level: &Level, shade: impl Fn(Cell) -> f32) -> ColorImage {
    let map = &level.map;
    let palette = LandscapePalette::of(level.landscape);
    let stride = (map.width().max(map.height()) + MAX_PIXELS - 1) / MAX_PIXELS;
    let [columns, rows] =
        [map.width(), map.height()].map(|side| (0..side).step_by(stride as usize));
    let cells = rows
        .clone()
        .flat_map(|y| columns.clone().map(move |x| Cell::new(x, y)));
    let pixels = cells
        .map(|cell| theme::darker(palette.colour(map.terrain(cell)), shade(cell) * 0.75))
        .collect();
    ColorImage::new([columns.len(), rows.len()], pixels)
}

/// Paints `texture` as large as fits in `frame`, and returns the rectangle that it covers.
pub fn paint(ui: &Ui, frame: Rect, texture: &TextureHandle) -> Rect {
    let scale = (frame.size() / texture.size_vec2()).min_elem();
    let area = Rect::from_center_size(frame.center(), texture.size_vec2() * scale);
    ui.painter().rect_filled(frame, 3, theme::WELL);
    ui.painter().image(
        texture.id(),
        area,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    area
}
