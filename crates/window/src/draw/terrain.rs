//! Ground, water, rock and sandbags. Shores and cliffs follow a smooth field, which hides the
//! square cells.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_map::{Cell, Footprint, Map, Terrain};

use super::canvas::{Canvas, noise};
use crate::look::landscape::LandscapePalette;
use crate::look::theme::{self, SANDBAG};

/// Into how many parts each side of a cell at a shore or a cliff is cut.
const PARTS: i32 = 4;
/// How far above its foot the top of a rock is drawn, and the offset of its shadow, in cells.
const HEIGHT: f32 = 0.42;
const SHADOW: Vec2 = Vec2::new(0.22, 0.16);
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
    let terrain = map.terrain(cell);
    let min = cell.centre() - 0.5;
    if is_low_detail {
        return canvas.rect(min, min + 1.0, palette.colour(terrain));
    }
    canvas.rect(min, min + 1.0, palette.ground[0]);
    for (colour, offset, threshold) in [
        (palette.ground[1], 0.0, 0.5),
        (palette.ground[2], 40.0, 0.7),
    ] {
        canvas.fill_contour(
            min,
            1.0,
            CORNERS.map(|corner| patches(min + corner + offset)),
            threshold,
            colour,
        );
    }
    let around = || {
        Footprint::point(cell.centre())
            .cells(1)
            .map(|other| map.terrain(map.clamp(other)))
    };
    let parts = |of: Terrain| match around().filter(|&other| other == of).count() {
        0 => 0,
        9 => 1,
        _ => PARTS,
    };
    if around().all(|other| other == Terrain::Ground) {
        ground_details(canvas, palette, cell);
    }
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
    match terrain {
        Terrain::LowCover => sandbags(canvas, map, cell),
        Terrain::Wall if map.terrain(map.clamp(cell.offset(0, 1))) == Terrain::Wall => {
            crag(canvas, map, palette, cell)
        }
        _ => {}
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

/// Interpolates between the values at the four nearest cells.
fn interpolate(point: Vec2, value: impl Fn(Cell) -> f32) -> f32 {
    let cell = Cell::new(point.x.floor() as i32, point.y.floor() as i32);
    let within = point - point.floor();
    let eased = within.lerp(within * within * (3.0 - 2.0 * within), 0.5);
    let row = |dy| value(cell.offset(0, dy)).lerp(value(cell.offset(1, dy)), eased.x);
    row(0).lerp(row(1), eased.y)
}

/// A field that is 1 inside `terrain` and 0 away from it, with a ragged edge at one half.
fn field(map: &Map, terrain: Terrain, point: Vec2) -> f32 {
    let fraction = interpolate(point, |cell| {
        f32::from(map.terrain(map.clamp(cell)) == terrain)
    });
    fraction
        + fraction
            * (1.0 - fraction)
            * (interpolate(point * 1.7, |cell| noise(cell, 7)) - 0.5)
            * 0.9
}

/// Smooth noise from 0 to 1, in patches about six cells wide.
fn patches(point: Vec2) -> f32 {
    interpolate(point / 6.0, |cell| noise(cell, 2)) * 0.8
        + interpolate(point / 1.5, |cell| noise(cell, 1)) * 0.2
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
    let heights = shifted(Vec2::Y * HEIGHT);
    canvas.fill_contour(min, side, heights, 0.42, theme::lighter(top, 0.22));
    canvas.fill_contour(min, side, heights, 0.56, top);
}

/// A peak on top of a rock, lit from the left.
fn crag(canvas: &mut Canvas, map: &Map, palette: &LandscapePalette, cell: Cell) {
    let is_wide = [-1, 1]
        .iter()
        .all(|&dx| map.terrain(map.clamp(cell.offset(dx, 0))) == Terrain::Wall);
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
        cell.centre() + along * 0.5 + along.yx() * 0.46,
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
