//! Grass, water, walls and sandbags. A chunk is meshed when it comes into view, and dropped when it is far out of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Cell, Level, Map, Terrain};

use super::Paint;
use super::canvas::{Canvas, linear, scatter};
use crate::window::{Screen, theme};

/// Cells along one side of a chunk.
const CHUNK: i32 = 32;
const GRASS: [Color32; 2] = [Color32::from_rgb(70, 106, 66), Color32::from_rgb(104, 134, 72)];
const EARTH: Color32 = Color32::from_rgb(134, 126, 84);
const SAND: Color32 = Color32::from_rgb(160, 150, 108);
const WATER: Color32 = Color32::from_rgb(46, 98, 134);
const ROCK: Color32 = Color32::from_rgb(118, 118, 128);
const SANDBAG: Color32 = Color32::from_rgb(200, 176, 126);
/// Cells of a wall's front that show below its top.
const WALL_HEIGHT: f32 = 0.26;

#[derive(Default)]
pub struct Chunks {
    level: Option<Arc<Level>>,
    /// By corner, and by whether it is drawn without small details.
    meshed: BTreeMap<(Cell, bool), Entity>,
}

pub fn mesh_chunks_in_view(
    screen: Res<Screen>,
    paint: Res<Paint>,
    mut chunks: Local<Chunks>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let (level, view) = (screen.session.game().level(), &screen.view);
    let same_map = chunks
        .level
        .replace(level.clone())
        .is_some_and(|old| Arc::ptr_eq(&old, level) || old.map.same_terrain(&level.map));
    let plain = Canvas::new(view.zoom).is_distant();
    let is_near = |corner: Cell, margin: i32| {
        view.shows(corner.offset(CHUNK / 2, CHUNK / 2).centre(), (CHUNK / 2 + margin) as f32)
    };
    chunks.meshed.retain(|&(corner, was_plain), entity| {
        let keep = same_map && was_plain == plain && is_near(corner, CHUNK);
        if !keep {
            commands.entity(*entity).despawn();
        }
        keep
    });
    let starts = |length: i32| (0..length).step_by(CHUNK as usize);
    for corner in starts(level.map.height())
        .flat_map(|y| starts(level.map.width()).map(move |x| Cell::new(x, y)))
        .filter(|&corner| is_near(corner, 4))
    {
        chunks.meshed.entry((corner, plain)).or_insert_with(|| {
            let mesh = meshes.add(chunk(&level.map, corner, plain).into_mesh());
            commands.spawn((Mesh2d(mesh), MeshMaterial2d(paint.0.clone()))).id()
        });
    }
}

/// Each cell draws only inside itself, so chunks can be drawn in any order.
fn chunk(map: &Map, corner: Cell, plain: bool) -> Canvas {
    let mut canvas = Canvas::new(40.0);
    for cell in
        (0..CHUNK * CHUNK).map(|index| corner.offset(index % CHUNK, index / CHUNK)).filter(|&cell| map.contains(cell))
    {
        let terrain = map.terrain(cell);
        let flat = turf(cell);
        if plain && terrain != Terrain::Ground {
            canvas.rect(cell.centre() - 0.5, cell.centre() + 0.5, colour_of(terrain));
        } else {
            canvas.shaded(cell, [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dy)| linear(turf(cell.offset(dx, dy)))));
        }
        match terrain {
            _ if plain => {}

            Terrain::Water => water(&mut canvas, map, cell),
            Terrain::Wall => wall(&mut canvas, map, cell),
            Terrain::LowCover => sandbags(&mut canvas, map, cell),
            _ => grass(&mut canvas, map, cell, flat),
        }
    }
    canvas
}

/// The colour of terrain seen from afar.
pub fn colour_of(terrain: Terrain) -> Color32 {
    match terrain {
        Terrain::Wall => ROCK,
        Terrain::Water => WATER,
        Terrain::LowCover => SANDBAG,
        _ => GRASS[0].lerp_to_gamma(GRASS[1], 0.5),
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
    let (coarse, within) =
        (Cell::new(cell.x / 6, cell.y / 6), Vec2::new((cell.x % 6) as f32, (cell.y % 6) as f32) / 6.0);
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
        0..16 => [-0.09, 0.0, 0.09].into_iter().for_each(|lean| {
            let root = at + Vec2::new(lean * 0.6, 0.08);
            canvas.fan(
                [root - Vec2::X * 0.025, root + Vec2::X * 0.025, root + Vec2::new(lean, -0.2)],
                theme::lighter(colour, 0.13),
            );
        }),
        16..19 => canvas.oval(at, Vec2::new(0.09, 0.06), Color32::from_rgb(124, 132, 116)),
        19..22 => (0..3)
            .map(|bloom| at + Vec2::from_angle(bloom as f32 * 2.3) * 0.11)
            .for_each(|bloom| canvas.disc(bloom, 0.04, Color32::from_rgb(214, 212, 170))),
        22..25 => [(-0.1, 0.02, 0.3), (0.1, 0.03, 0.25), (0.0, -0.06, 0.16)]
            .into_iter()
            .for_each(|(x, y, shade)| canvas.disc(at + Vec2::new(x, y), 0.1, theme::darker(colour, shade * 0.7))),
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
            let (outward, tip) =
                (Vec2::new(dx as f32, dy as f32), cell.centre() + Vec2::new(dx as f32, dy as f32) / 2.0);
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
    let (edges, top) = (edges(map, cell), theme::darker(ROCK, 0.1 + patches(cell.offset(40, 9)) * 0.12));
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
    for (index, (forward, aside)) in
        [(-0.25, -0.18), (0.25, -0.18), (-0.25, 0.18), (0.25, 0.18), (0.0, -0.02)].into_iter().enumerate()
    {
        let (at, colour) = (
            cell.centre() + along * forward + along.yx() * aside,
            theme::darker(SANDBAG, if index < 4 { 0.14 } else { 0.0 }),
        );
        canvas.rounded(at - half, at + half, [0.13; 4], theme::darker(SANDBAG, 0.55));
        canvas.rounded(at - half + 0.03, at + half - 0.03, [0.11; 4], colour);
    }
}
