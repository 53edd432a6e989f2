//! Ground, water, rock and sandbags. Shores and cliffs follow a smooth field, so that no square cell shows.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Cell, Footprint, Map, Terrain};

use super::canvas::{Canvas, scatter};
use crate::window::look::land::Land;
use crate::window::look::theme::{self, SANDBAG};

/// Into how many parts each side of a cell at a shore or a cliff is cut.
const PARTS: i32 = 4;
/// Cells by which the top of a rock lies above its foot, and where its shadow falls.
const HEIGHT: f32 = 0.42;
const SHADOW: Vec2 = Vec2::new(0.22, 0.16);
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// It draws only inside the cell, so cells can be drawn in any order. `plain` leaves out the small details.
pub(super) fn draw_cell(canvas: &mut Canvas, map: &Map, land: &Land, cell: Cell, plain: bool) {
    let terrain = map.terrain(cell);
    let least = cell.centre() - 0.5;
    if plain {
        return canvas.rect(least, least + 1.0, land.colour(terrain));
    }
    canvas.rect(least, least + 1.0, land.ground[0]);
    for (colour, offset, level) in [(land.ground[1], 0.0, 0.5), (land.ground[2], 40.0, 0.7)] {
        canvas.above(least, 1.0, CORNERS.map(|corner| patches(least + corner + offset)), level, colour);
    }
    let around = || Footprint::point(cell.centre()).cells(1).map(|other| map.terrain(map.clamp(other)));
    let parts = |of: Terrain| match around().filter(|&other| other == of).count() {
        0 => 0,
        9 => 1,
        _ => PARTS,
    };
    if around().all(|other| other == Terrain::Ground) {
        growth(canvas, land, cell);
    }
    for (least, side) in squares(cell, parts(Terrain::Water)) {
        let depths = CORNERS.map(|corner| field(map, Terrain::Water, least + corner * side));
        let foam = theme::lighter(land.water[0], 0.45);
        for (level, colour) in [(0.16, land.shore), (0.4, foam), (0.47, land.water[0]), (0.8, land.water[1])] {
            canvas.above(least, side, depths, level, colour);
        }
    }
    for (least, side) in squares(cell, parts(Terrain::Wall)) {
        rock(canvas, map, land, least, side);
    }
    match terrain {
        Terrain::LowCover => sandbags(canvas, map, cell),
        Terrain::Wall if map.terrain(map.clamp(cell.offset(0, 1))) == Terrain::Wall => crag(canvas, map, land, cell),
        _ => {}
    }
}

/// The top left corner and the side of each part of a cell.
fn squares(cell: Cell, parts: i32) -> impl Iterator<Item = (Vec2, f32)> {
    let side = 1.0 / parts as f32;
    (0..parts * parts)
        .map(move |part| (cell.centre() - 0.5 + IVec2::new(part % parts, part / parts).as_vec2() * side, side))
}

/// Between the values at the four nearest cells.
fn blend(point: Vec2, value: impl Fn(Cell) -> f32) -> f32 {
    let cell = Cell::new(point.x.floor() as i32, point.y.floor() as i32);
    let within = point - point.floor();
    let eased = within.lerp(within * within * (3.0 - 2.0 * within), 0.5);
    let row = |dy| value(cell.offset(0, dy)).lerp(value(cell.offset(1, dy)), eased.x);
    row(0).lerp(row(1), eased.y)
}

/// 1 in the midst of `terrain` and 0 away from it, with a ragged edge at one half.
fn field(map: &Map, terrain: Terrain, point: Vec2) -> f32 {
    let share = blend(point, |cell| f32::from(map.terrain(map.clamp(cell)) == terrain));
    share + share * (1.0 - share) * (blend(point * 1.7, |cell| scatter(cell, 7)) - 0.5) * 0.9
}

/// Smooth noise from 0 to 1, in patches about six cells wide.
fn patches(point: Vec2) -> f32 {
    blend(point / 6.0, |cell| scatter(cell, 2)) * 0.8 + blend(point / 1.5, |cell| scatter(cell, 1)) * 0.2
}

fn rock(canvas: &mut Canvas, map: &Map, land: &Land, least: Vec2, side: f32) {
    let [top, face] = land.rock;
    let shifted = |offset: Vec2| CORNERS.map(|corner| field(map, Terrain::Wall, least + corner * side + offset));
    canvas.above(least, side, shifted(-SHADOW), 0.42, Color32::from_black_alpha(95));
    let column = Cell::new((least.x * PARTS as f32).round() as i32, (least.y / 2.0) as i32);
    canvas.above(least, side, shifted(Vec2::ZERO), 0.36, theme::darker(face, 0.4));
    canvas.above(least, side, shifted(Vec2::Y * 0.08), 0.42, face.lerp_to_gamma(top, scatter(column, 3) * 0.35));
    let heights = shifted(Vec2::Y * HEIGHT);
    canvas.above(least, side, heights, 0.42, theme::lighter(top, 0.22));
    canvas.above(least, side, heights, 0.56, top);
}

/// A peak on top of a rock, lit from the left.
fn crag(canvas: &mut Canvas, map: &Map, land: &Land, cell: Cell) {
    let is_wide = [-1, 1].iter().all(|&dx| map.terrain(map.clamp(cell.offset(dx, 0))) == Terrain::Wall);
    if scatter(cell, 9) > 0.6 {
        return;
    }
    let size = (0.2 + scatter(cell, 10) * 0.25) * if is_wide { 1.0 } else { 0.55 };
    let foot = cell.centre() + Vec2::new((scatter(cell, 11) - 0.5) * (0.9 - 2.0 * size) * 0.6, scatter(cell, 13) * 0.2);
    let peak = foot + Vec2::new(scatter(cell, 12) - 0.5, -1.1) * size;
    let front = foot + Vec2::new(0.1, 0.4) * size;
    canvas.fan([peak, foot - Vec2::X * size, front], theme::lighter(land.rock[0], 0.2));
    canvas.fan([peak, front, foot + Vec2::X * size], land.rock[0].lerp_to_gamma(land.rock[1], 0.5));
}

fn growth(canvas: &mut Canvas, land: &Land, cell: Cell) {
    let at = cell.centre() + Vec2::new(scatter(cell, 3), scatter(cell, 4)) * 0.5 - 0.25;
    match (scatter(cell, 5) * 100.0) as u32 {
        0..14 => {
            for lean in [-0.1, 0.0, 0.1] {
                let root = at + Vec2::new(lean * 0.6, 0.08);
                canvas.fan([root - Vec2::X * 0.035, root + Vec2::X * 0.035, root + Vec2::new(lean, -0.22)], land.plant);
            }
        }
        14..16 => {
            canvas.oval(at + 0.03, Vec2::new(0.12, 0.07), land.rock[1]);
            canvas.oval(at, Vec2::new(0.1, 0.065), land.rock[0]);
        }
        16..19 => {
            for bloom in 0..3 {
                canvas.disc(at + Vec2::from_angle(bloom as f32 * 2.3) * 0.11, 0.04, land.bloom);
            }
        }
        _ => {}
    }
}

fn sandbags(canvas: &mut Canvas, map: &Map, cell: Cell) {
    let joins = |dx, dy| [1, -1].iter().any(|way| map.terrain(cell.offset(dx * way, dy * way)) == Terrain::LowCover);
    let along = if joins(0, 1) && !joins(1, 0) { Vec2::Y } else { Vec2::X };
    let half = along * 0.245 + along.yx() * 0.17;
    canvas.rounded(
        cell.centre() - along * 0.5 - along.yx() * 0.38,
        cell.centre() + along * 0.5 + along.yx() * 0.46,
        [0.1; 4],
        Color32::from_black_alpha(80),
    );
    let bags = [(-0.25, -0.18, 0.14), (0.25, -0.18, 0.14), (-0.25, 0.18, 0.14), (0.25, 0.18, 0.14), (0.0, -0.02, 0.0)];
    for (forward, aside, shade) in bags {
        let at = cell.centre() + along * forward + along.yx() * aside;
        let colour = theme::darker(SANDBAG, shade);
        canvas.rounded(at - half, at + half, [0.13; 4], theme::darker(SANDBAG, 0.55));
        canvas.rounded(at - half + 0.03, at + half - 0.03, [0.11; 4], colour);
    }
}
