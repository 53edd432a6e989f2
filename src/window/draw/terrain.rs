//! Grass, water, walls and sandbags.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Cell, Map, Terrain};

use super::canvas::{Canvas, linear, scatter};
use crate::window::look::theme::{self, GRASS, ROCK, SANDBAG, WATER};

const EARTH: Color32 = Color32::from_rgb(134, 126, 84);
const SAND: Color32 = Color32::from_rgb(160, 150, 108);
/// Cells of a wall's front that show below its top.
const WALL_HEIGHT: f32 = 0.26;

/// It draws only inside the cell, so cells can be drawn in any order. `plain` leaves out the small details.
pub(super) fn draw_cell(canvas: &mut Canvas, map: &Map, cell: Cell, plain: bool) {
    let terrain = map.terrain(cell);
    if plain && terrain != Terrain::Ground {
        canvas.rect(cell.centre() - 0.5, cell.centre() + 0.5, theme::terrain(terrain));
    } else {
        canvas.shaded(cell, [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dy)| linear(turf(cell.offset(dx, dy)))));
    }
    match terrain {
        _ if plain => {}
        Terrain::Water => water(canvas, map, cell),
        Terrain::Wall => wall(canvas, map, cell),
        Terrain::LowCover => sandbags(canvas, map, cell),
        _ => grass(canvas, map, cell, turf(cell)),
    }
}

/// The colour of the ground at a cell's top left corner: lush and dry grass, worn bare here and there.
fn turf(cell: Cell) -> Color32 {
    let wear = (patches(cell.offset(63, 20)) + scatter(cell, 12) * 0.12 - 0.74) * 3.5;
    GRASS[0]
        .lerp_to_gamma(GRASS[1], patches(cell) * 0.85 + scatter(cell, 1) * 0.15)
        .lerp_to_gamma(EARTH, wear.clamp(0.0, 0.8))
}

/// Smooth noise from 0 to 1, in patches about six cells wide.
fn patches(cell: Cell) -> f32 {
    let coarse = Cell::new(cell.x / 6, cell.y / 6);
    let within = Vec2::new((cell.x % 6) as f32, (cell.y % 6) as f32) / 6.0;
    let row = |dy| scatter(coarse.offset(0, dy), 2).lerp(scatter(coarse.offset(1, dy), 2), within.x);
    row(0).lerp(row(1), within.y)
}

/// For each side of a cell, clockwise from the top, whether other terrain lies there.
fn edges(map: &Map, cell: Cell) -> [bool; 4] {
    [(0, -1), (1, 0), (0, 1), (-1, 0)]
        .map(|(dx, dy)| cell.offset(dx, dy))
        .map(|next| map.contains(next) && map.terrain(next) != map.terrain(cell))
}

/// Fills a cell, drawn in by `inset` and rounded wherever its terrain ends, so that neighbours join up.
fn blob(canvas: &mut Canvas, cell: Cell, edges: [bool; 4], inset: [f32; 4], radius: f32, colour: Color32) {
    let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| if edges[side] { 0.5 - inset[side] } else { 0.5 });
    let radii = [0, 1, 2, 3].map(|corner| if edges[corner] && edges[(corner + 3) % 4] { radius } else { 0.0 });
    canvas.rounded(cell.centre() - Vec2::new(left, top), cell.centre() + Vec2::new(right, bottom), radii, colour);
}

fn grass(canvas: &mut Canvas, map: &Map, cell: Cell, colour: Color32) {
    let at = cell.centre() + Vec2::new(scatter(cell, 3), scatter(cell, 4)) * 0.6 - 0.3;
    match (scatter(cell, 5) * 100.0) as u32 {
        0..16 => {
            for lean in [-0.09, 0.0, 0.09] {
                let root = at + Vec2::new(lean * 0.6, 0.08);
                let blade = [root - Vec2::X * 0.025, root + Vec2::X * 0.025, root + Vec2::new(lean, -0.2)];
                canvas.fan(blade, theme::lighter(colour, 0.13));
            }
        }
        16..19 => canvas.oval(at, Vec2::new(0.09, 0.06), Color32::from_rgb(124, 132, 116)),
        19..22 => {
            for bloom in 0..3 {
                canvas.disc(at + Vec2::from_angle(bloom as f32 * 2.3) * 0.11, 0.04, Color32::from_rgb(214, 212, 170));
            }
        }
        22..25 => {
            for (x, y, shade) in [(-0.1, 0.02, 0.3), (0.1, 0.03, 0.25), (0.0, -0.06, 0.16)] {
                canvas.disc(at + Vec2::new(x, y), 0.1, theme::darker(colour, shade * 0.7));
            }
        }
        _ => {}
    }
    if map.contains(cell.offset(0, -1)) && map.terrain(cell.offset(0, -1)) == Terrain::Wall {
        canvas.rect(cell.centre() - 0.5, cell.centre() + Vec2::new(0.5, -0.3), Color32::from_black_alpha(90));
    }
}

fn water(canvas: &mut Canvas, map: &Map, cell: Cell) {
    let edges = edges(map, cell);
    blob(canvas, cell, edges, [0.0; 4], 0.45, SAND);
    blob(canvas, cell, edges, [0.1; 4], 0.38, theme::lighter(WATER, 0.2));
    blob(canvas, cell, edges, [0.2; 4], 0.3, WATER);
    // Where the shore turns inward, its bands go round the corner of the land.
    for (corner, (dx, dy)) in [(-1, -1), (1, -1), (1, 1), (-1, 1)].into_iter().enumerate() {
        let land = map.contains(cell.offset(dx, dy)) && map.terrain(cell.offset(dx, dy)) != Terrain::Water;
        if land && !edges[corner] && !edges[(corner + 3) % 4] {
            let outward = Vec2::new(dx as f32, dy as f32);
            let tip = cell.centre() + outward / 2.0;
            for (radius, colour) in [(0.2, theme::lighter(WATER, 0.2)), (0.1, SAND)] {
                canvas.fan(
                    [Vec2::ZERO, Vec2::X, Vec2::splat(0.71), Vec2::Y].map(|point| tip - point * outward * radius),
                    colour,
                );
            }
        }
    }
    if scatter(cell, 6) < 0.4 {
        let at = cell.centre() + Vec2::new(scatter(cell, 7) * 0.2 - 0.1, scatter(cell, 8) * 0.3 - 0.15);
        canvas.line(at - Vec2::X * 0.14, at + Vec2::X * 0.14, 0.04, theme::lighter(WATER, 0.28));
    }
}

fn wall(canvas: &mut Canvas, map: &Map, cell: Cell) {
    let edges = edges(map, cell);
    let top = theme::darker(ROCK, 0.1 + patches(cell.offset(40, 9)) * 0.12);
    blob(canvas, cell, edges, [0.0; 4], 0.2, theme::darker(ROCK, 0.6));
    blob(canvas, cell, edges, [0.03, 0.04, WALL_HEIGHT, 0.04], 0.17, theme::lighter(top, 0.16));
    blob(canvas, cell, edges, [0.1, 0.09, WALL_HEIGHT + 0.04, 0.09], 0.13, top);
    if scatter(cell, 9) < 0.5 {
        let at = cell.centre() + Vec2::new(scatter(cell, 10) * 0.3 - 0.15, scatter(cell, 11) * 0.2 - 0.2);
        canvas.line(at - Vec2::new(0.15, 0.03), at + Vec2::new(0.1, 0.05), 0.04, theme::darker(top, 0.2));
    }
}

fn sandbags(canvas: &mut Canvas, map: &Map, cell: Cell) {
    let [top, right, bottom, left] = edges(map, cell);
    let along = if left && right && !(top && bottom) { Vec2::Y } else { Vec2::X };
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
