//! A chunk of terrain is meshed when it comes into view, and dropped when it is far out of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_level::Level;
use ironwill_map::Cell;

use super::render::SharedMaterial;
use super::{Canvas, scenery, terrain};
use crate::frame::Draw;
use crate::look::landscape::LandscapePalette;
use crate::session::Session;
use crate::view::View;

/// Cells along one side of a chunk.
const SIDE: i32 = 16;
/// The zoom that chunks are drawn for, whatever the view's is.
const ZOOM: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chunks>();
    app.add_systems(PostUpdate, mesh_chunks_in_view.in_set(Draw::Render));
}

#[derive(Resource, Default)]
struct Chunks {
    level: Option<Arc<Level>>,
    /// Each chunk's entity, keyed by its corner and by whether it is drawn without small details.
    meshed: BTreeMap<(Cell, bool), Entity>,
}

fn mesh_chunks_in_view(
    session: Res<Session>,
    view: Res<View>,
    shared: Res<SharedMaterial>,
    mut chunks: ResMut<Chunks>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let level = session.game().level();
    let map = &level.map;
    let before = chunks.level.replace(level.clone());
    let same_map = before.is_some_and(|before| {
        Arc::ptr_eq(&before, level)
            || before.map.same_terrain(map) && before.landscape == level.landscape
    });
    let is_low_detail = Canvas::new(view.zoom()).is_distant();
    let is_near = |corner: Cell, margin: i32| {
        let middle = corner.offset(SIDE / 2, SIDE / 2).centre();
        view.shows(middle, (SIDE / 2 + margin) as f32)
    };
    chunks.meshed.retain(|&(corner, was_low_detail), entity| {
        let keep = same_map && was_low_detail == is_low_detail && is_near(corner, 2 * SIDE);
        if !keep {
            commands.entity(*entity).despawn();
        }
        keep
    });
    let [first, last] = view
        .corners()
        .map(|cell| Cell::new(cell.x.div_euclid(SIDE), cell.y.div_euclid(SIDE)));
    let corners = (first.y - 1..=last.y + 1)
        .flat_map(|y| (first.x - 1..=last.x + 1).map(move |x| Cell::new(x * SIDE, y * SIDE)));
    for corner in corners.filter(|&corner| is_near(corner, 3)) {
        chunks
            .meshed
            .entry((corner, is_low_detail))
            .or_insert_with(|| {
                let [ground, growth] = mesh_chunk(level, corner, is_low_detail)
                    .map(|mesh| (Mesh2d(meshes.add(mesh)), shared.material()));
                // Trees reach over the next chunk's ground, and those in front hide those behind.
                let above = Transform::from_xyz(0.0, 0.0, 0.5 + corner.y as f32 * 1e-5);
                commands.spawn(ground).with_child((growth, above)).id()
            });
    }
}

/// The chunk's ground, and what grows on it.
fn mesh_chunk(level: &Level, corner: Cell, is_low_detail: bool) -> [Mesh; 2] {
    let (mut ground, mut growth) = (Canvas::new(ZOOM), Canvas::new(ZOOM / 4.0));
    let palette = LandscapePalette::of(level.landscape);
    for cell in (0..SIDE * SIDE).map(|index| corner.offset(index % SIDE, index / SIDE)) {
        terrain::draw_cell(&mut ground, &level.map, palette, cell, is_low_detail);
        if !is_low_detail {
            scenery::draw_growth(&mut growth, &level.map, palette, cell);
        }
    }
    [ground, growth].map(Canvas::into_mesh)
}
