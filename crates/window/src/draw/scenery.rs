//! The land beyond the map's edge. Rivers and ridges run on, and woods close the rest off.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_map::{Cell, Map, Terrain};

use super::canvas::{Canvas, polygon};
use super::noise::{noise, smooth_noise};
use crate::look::landscape::LandscapePalette;
use crate::look::theme;

/// How many cells `cell` lies outside `map`.
pub(super) fn depth(map: &Map, cell: Cell) -> f32 {
    cell.centre().distance(map.clamp(cell).centre())
}

/// The terrain that is drawn at `cell`, on the map or off it.
pub(super) fn terrain_at(map: &Map, cell: Cell) -> Terrain {
    if map.contains(cell) {
        return map.terrain(cell);
    }
    let (depth, at) = (depth(map, cell), cell.centre());
    let bend = Vec2::new(smooth_noise(at / 9.0, 21), smooth_noise(at / 9.0, 22)) - 0.5;
    let edge = map.clamp(cell).centre();
    let along = bend
        * (depth - 1.0).min(10.0)
        * Vec2::new(f32::from(edge.x == at.x), f32::from(edge.y == at.y));
    match map.terrain(map.clamp(Cell::of(edge + along))) {
        Terrain::Water => Terrain::Water,
        Terrain::Wall if depth < 1.5 + 5.0 * smooth_noise(at / 5.0, 23) => Terrain::Wall,
        _ if depth > 4.0 && smooth_noise(at / 5.0, 24) > 0.8 => Terrain::Wall,
        _ => Terrain::Ground,
    }
}

/// The trees or boulders of a cell off the map. They stand close at its edge, to show where it is.
pub(super) fn draw_growth(canvas: &mut Canvas, map: &Map, palette: &LandscapePalette, cell: Cell) {
    let depth = depth(map, cell);
    let density = if depth < 2.5 {
        0.85
    } else {
        1.3 * smooth_noise(cell.centre() / 6.0, 25) - 0.15
    };
    if depth == 0.0 || noise(cell, 26) > density || terrain_at(map, cell) != Terrain::Ground {
        return;
    }
    let size = (0.5 + 0.3 * noise(cell, 27)) * if depth < 1.5 { 0.75 } else { 1.15 };
    let foot = cell.centre() + Vec2::new(noise(cell, 28) - 0.5, noise(cell, 29) * 0.7) * 0.6;
    let leaves = theme::darker(
        palette
            .plant
            .lerp_to_gamma(palette.ground[2], 0.35 * noise(cell, 30)),
        0.22,
    );
    canvas.oval(
        foot + Vec2::new(0.55, 0.1) * size,
        Vec2::new(1.1, 0.45) * size,
        Color32::from_black_alpha(70),
    );
    canvas.line(
        foot,
        foot - Vec2::Y * size * 0.6,
        size * 0.22,
        theme::darker(theme::SANDBAG, 0.65),
    );
    if palette.has_conifers {
        conifer(canvas, foot, size, leaves, palette.bloom);
    } else {
        broadleaf(canvas, foot, size, leaves);
    }
}

fn conifer(canvas: &mut Canvas, foot: Vec2, size: f32, leaves: Color32, snow: Color32) {
    for (up, half) in [(0.35, 0.85), (0.9, 0.65), (1.4, 0.42)] {
        let at = |x: f32, y: f32| foot + Vec2::new(x * half, -up - y) * size;
        canvas.fan([at(0.0, 0.95), at(-1.0, 0.0), at(0.0, -0.12)], leaves);
        canvas.fan(
            [at(0.0, 0.95), at(0.0, -0.12), at(1.0, 0.0)],
            theme::darker(leaves, 0.3),
        );
        canvas.fan([at(0.0, 0.95), at(-0.5, 0.47), at(0.0, 0.55)], snow);
    }
}

fn broadleaf(canvas: &mut Canvas, foot: Vec2, size: f32, leaves: Color32) {
    let lobes = [
        (0.35, 0.85, 0.62, 0.3),
        (-0.38, 0.9, 0.58, 0.12),
        (0.08, 1.3, 0.62, 0.1),
        (-0.18, 1.38, 0.4, -0.1),
    ];
    for (x, up, radius, shade) in lobes {
        let colour = if shade > 0.0 {
            theme::darker(leaves, shade)
        } else {
            theme::lighter(leaves, -shade)
        };
        canvas.fan(
            polygon(7, x).map(|corner| foot + (Vec2::new(x, -up) + corner * radius) * size),
            colour,
        );
    }
}
