//! Ground, water, rock and sandbags. Shores and cliffs follow a smooth field, which hides the
//! square cells.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Rgba};
use ironwill_map::{Cell, Footprint, Map, Terrain};

use super::canvas::Canvas;
use super::noise::{interpolate, noise, smooth_noise};
use super::scenery::{depth, terrain_at};
use crate::look::landscape::LandscapePalette;
use crate::look::theme::{self, SANDBAG};

/// Into how many parts each side of a cell at a shore or a cliff is cut.
const PARTS: i32 = 4;
/// How far above its foot the top of a rock is drawn, and the offset of its shadow, in cells.
const HEIGHT: f32 = 0.62;
const SHADOW: Vec2 = Vec2::new(0.55, 0.24);
/// The heights at which the ground has a bank.
const BANKS: [f32; 3] = [0.38, 0.54, 0.7];
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Draws only inside the cell, so cells can be drawn in any order. `is_low_detail` leaves out the
/// small details.
pub(super) fn draw_cell(
    canvas: &mut Canvas,
    map: &Map,
    palette: &LandscapePalette,
    cell: Cell,
    is_low_detail: bool,
) {
    let terrain = terrain_at(map, cell);
    let min = cell.centre() - 0.5;
    if is_low_detail {
        let shade = if map.contains(cell) { 0.0 } else { 0.35 };
        return canvas.rect(
            min,
            min + 1.0,
            theme::darker(palette.colour(terrain), shade),
        );
    }
    let around = Vec::from_iter(
        Footprint::point(cell.centre())
            .cells(1)
            .map(|other| terrain_at(map, other)),
    );
    // What covers the whole cell spares the renderer all that would lie under it.
    let is_all = |of: Terrain| around.iter().all(|&other| other == of);
    if is_all(Terrain::Wall) && terrain_at(map, cell.offset(0, 2)) == Terrain::Wall {
        canvas.rect(min, min + 1.0, palette.rock[0]);
    } else if is_all(Terrain::Water) {
        canvas.rect(min, min + 1.0, palette.water[1]);
    } else {
        ground(canvas, palette, min);
        shores_and_cliffs(canvas, map, palette, cell, &around);
    }
    if is_all(Terrain::Ground) {
        ground_details(canvas, palette, cell);
    }
    match terrain {
        Terrain::LowCover => sandbags(canvas, map, cell),
        Terrain::Wall if terrain_at(map, cell.offset(0, 1)) == Terrain::Wall => {
            crag(canvas, map, palette, cell)
        }
        _ => {}
    }
    // The land beyond the edge lies in shade, so that the eye stays on the map.
    let shade = |corner: Vec2| {
        let outside =
            (min + corner).distance((min + corner).clamp(Vec2::splat(-0.5), map.size() - 0.5));
        Color32::from_rgba_unmultiplied(10, 18, 30, (outside.min(2.0) * 60.0) as u8)
    };
    if depth(map, cell) > 0.0 {
        canvas.shaded_rect(min, min + 1.0, CORNERS.map(shade));
    }
}

/// The ground of the cell whose top left corner is `min`. It rises in low banks, each with a
/// shadow on the side away from the sun.
fn ground(canvas: &mut Canvas, palette: &LandscapePalette, min: Vec2) {
    let heights = CORNERS.map(|corner| height(min + corner));
    let shifted = CORNERS.map(|corner| height(min + corner - Vec2::new(0.08, 0.16)));
    let tints = [
        (shifted, Color32::from_black_alpha(40)),
        (heights, palette.ground[2].gamma_multiply(0.25)),
    ];
    let layers = Vec::from_iter(
        BANKS
            .iter()
            .flat_map(|&level| tints.map(|(field, tint)| (level, field, tint))),
    );
    // The layers that cover the whole cell are mixed into its colour.
    let whole = layers
        .iter()
        .take_while(|(level, field, _)| field.iter().all(|height| height > level))
        .count();
    let colour = |corner: Vec2| {
        let tints = layers[..whole].iter().map(|layer| layer.2);
        tints.fold(lit_ground(palette, min + corner), blended)
    };
    canvas.shaded_rect(min, min + 1.0, CORNERS.map(colour));
    for &(level, field, tint) in &layers[whole..] {
        canvas.fill_contour(min, 1.0, field, level, tint);
    }
}

/// `tint` over `colour`, as the renderer would blend them.
fn blended(colour: Color32, tint: Color32) -> Color32 {
    let [red, green, blue, alpha] = tint.to_srgba_unmultiplied();
    let share = f32::from(alpha) / 255.0;
    (Rgba::from(colour) * (1.0 - share) + Rgba::from(Color32::from_rgb(red, green, blue)) * share)
        .into()
}

fn shores_and_cliffs(
    canvas: &mut Canvas,
    map: &Map,
    palette: &LandscapePalette,
    cell: Cell,
    around: &[Terrain],
) {
    let parts = |of: Terrain| match around.iter().filter(|&&other| other == of).count() {
        0 => 0,
        9 => 1,
        _ => PARTS,
    };
    for (min, side) in squares(cell, parts(Terrain::Water)) {
        let depths = CORNERS.map(|corner| field(map, Terrain::Water, min + corner * side));
        let foam = theme::lighter(palette.water[0], 0.45);
        for (threshold, colour) in [
            (0.16, palette.shore),
            (0.4, foam),
            (0.47, palette.water[0]),
            (0.8, palette.water[1]),
        ] {
            canvas.fill_contour(min, side, depths, threshold, colour);
        }
    }
    for (min, side) in squares(cell, parts(Terrain::Wall)) {
        rock(canvas, map, palette, min, side);
    }
}

/// The top left corner and the side of each part of a cell.
fn squares(cell: Cell, parts: i32) -> impl Iterator<Item = (Vec2, f32)> {
    let side = 1.0 / parts as f32;
    (0..parts * parts).map(move |part| {
        (
            cell.centre() - 0.5 + IVec2::new(part % parts, part / parts).as_vec2() * side,
            side,
        )
    })
}

/// A field that is 1 inside `terrain` and 0 away from it, with a ragged edge at one half.
fn field(map: &Map, terrain: Terrain, point: Vec2) -> f32 {
    let fraction = interpolate(point, |cell| f32::from(terrain_at(map, cell) == terrain));
    fraction + fraction * (1.0 - fraction) * (smooth_noise(point * 1.7, 7) - 0.5) * 0.9
}

/// How high the ground looks, from 0 to 1. It changes nothing in the game.
fn height(point: Vec2) -> f32 {
    smooth_noise(point / 9.0, 2) * 0.85 + smooth_noise(point / 2.2, 1) * 0.15
}

/// The colour of the ground, which is lighter where it slopes toward the sun.
fn lit_ground(palette: &LandscapePalette, point: Vec2) -> Color32 {
    let rise = |point| smooth_noise(point / 9.0, 2);
    let slope = (rise(point + Vec2::splat(0.7)) - rise(point - Vec2::splat(0.7))) * 0.9;
    let colour = palette.ground[0].lerp_to_gamma(palette.ground[1], smooth_noise(point / 3.0, 5));
    if slope > 0.0 {
        colour.lerp_to_gamma(palette.bloom, slope)
    } else {
        theme::darker(colour, -slope)
    }
}

fn rock(canvas: &mut Canvas, map: &Map, palette: &LandscapePalette, min: Vec2, side: f32) {
    let [top, face] = palette.rock;
    let shifted = |offset: Vec2| {
        CORNERS.map(|corner| field(map, Terrain::Wall, min + corner * side + offset))
    };
    canvas.fill_contour(
        min,
        side,
        shifted(-SHADOW),
        0.42,
        Color32::from_black_alpha(95),
    );
    let column = Cell::new((min.x * PARTS as f32).round() as i32, (min.y / 2.0) as i32);
    canvas.fill_contour(
        min,
        side,
        shifted(Vec2::ZERO),
        0.36,
        theme::darker(face, 0.4),
    );
    canvas.fill_contour(
        min,
        side,
        shifted(Vec2::Y * 0.08),
        0.42,
        face.lerp_to_gamma(top, noise(column, 3) * 0.35),
    );
    canvas.fill_contour(
        min,
        side,
        shifted(Vec2::Y * HEIGHT * 0.55),
        0.42,
        face.lerp_to_gamma(top, 0.25 + noise(column, 4) * 0.3),
    );
    let heights = shifted(Vec2::Y * HEIGHT);
    canvas.fill_contour(min, side, heights, 0.42, theme::lighter(top, 0.22));
    canvas.fill_contour(min, side, heights, 0.56, top);
}

/// A peak on top of a rock, lit from the left.
fn crag(canvas: &mut Canvas, map: &Map, palette: &LandscapePalette, cell: Cell) {
    let is_wide = [-1, 1]
        .iter()
        .all(|&dx| terrain_at(map, cell.offset(dx, 0)) == Terrain::Wall);
    if noise(cell, 9) > 0.6 {
        return;
    }
    let size = (0.2 + noise(cell, 10) * 0.25) * if is_wide { 1.0 } else { 0.55 };
    let foot = cell.centre()
        + Vec2::new(
            (noise(cell, 11) - 0.5) * (0.9 - 2.0 * size) * 0.6,
            noise(cell, 13) * 0.2,
        );
    let peak = foot + Vec2::new(noise(cell, 12) - 0.5, -1.1) * size;
    let front = foot + Vec2::new(0.1, 0.4) * size;
    canvas.fan(
        [peak, foot - Vec2::X * size, front],
        theme::lighter(palette.rock[0], 0.2),
    );
    canvas.fan(
        [peak, front, foot + Vec2::X * size],
        palette.rock[0].lerp_to_gamma(palette.rock[1], 0.5),
    );
}

fn ground_details(canvas: &mut Canvas, palette: &LandscapePalette, cell: Cell) {
    let at = cell.centre() + Vec2::new(noise(cell, 3), noise(cell, 4)) * 0.5 - 0.25;
    match (noise(cell, 5) * 100.0) as u32 {
        0..14 => {
            for lean in [-0.1, 0.0, 0.1] {
                let root = at + Vec2::new(lean * 0.6, 0.08);
                canvas.fan(
                    [
                        root - Vec2::X * 0.035,
                        root + Vec2::X * 0.035,
                        root + Vec2::new(lean, -0.22),
                    ],
                    palette.plant,
                );
            }
        }
        14..16 => {
            canvas.oval(at + 0.03, Vec2::new(0.12, 0.07), palette.rock[1]);
            canvas.oval(at, Vec2::new(0.1, 0.065), palette.rock[0]);
        }
        16..19 => {
            for bloom in 0..3 {
                canvas.disc(
                    at + Vec2::from_angle(bloom as f32 * 2.3) * 0.11,
                    0.04,
                    palette.bloom,
                );
            }
        }
        _ => {}
    }
}

fn sandbags(canvas: &mut Canvas, map: &Map, cell: Cell) {
    let joins = |dx, dy| {
        [1, -1]
            .iter()
            .any(|way| map.terrain(cell.offset(dx * way, dy * way)) == Terrain::LowCover)
    };
    let along = if joins(0, 1) && !joins(1, 0) {
        Vec2::Y
    } else {
        Vec2::X
    };
    let half = along * 0.245 + along.yx() * 0.17;
    canvas.rounded(
        cell.centre() - along * 0.5 - along.yx() * 0.38,
        cell.centre() + along * 0.5 + along.yx() * 0.5,
        [0.1; 4],
        Color32::from_black_alpha(80),
    );
    let bags = [
        (-0.25, -0.18, 0.14),
        (0.25, -0.18, 0.14),
        (-0.25, 0.18, 0.14),
        (0.25, 0.18, 0.14),
        (0.0, -0.02, 0.0),
    ];
    for (forward, aside, shade) in bags {
        let at = cell.centre() + along * forward + along.yx() * aside;
        let colour = theme::darker(SANDBAG, shade);
        canvas.rounded(
            at - half,
            at + half,
            [0.13; 4],
            theme::darker(SANDBAG, 0.55),
        );
        canvas.rounded(at - half + 0.03, at + half - 0.03, [0.11; 4], colour);
    }
}
