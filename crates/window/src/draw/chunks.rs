//! A chunk of terrain is meshed when it comes into view, and dropped when it is far out of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_level::Level;
use ironwill_map::Cell;

use super::render::SharedMaterial;
use super::{Canvas, terrain};
use crate::frame::Draw;
use crate::look::landscape::LandscapePalette;
use crate::session::Session;
use crate::view::View;

/// Cells along one side of a chunk.
const SIDE: i32 = 32;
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
        let keep = same_map && was_low_detail == is_low_detail && is_near(corner, SIDE);
        if !keep {
            commands.entity(*entity).despawn();
        }
        keep
    });
    let starts = |length: i32| (0..length).step_by(SIDE as usize);
    let corners =
        starts(map.height()).flat_map(|y| starts(map.width()).map(move |x| Cell::new(x, y)));
    for corner in corners.filter(|&corner| is_near(corner, 4)) {
        chunks
            .meshed
            .entry((corner, is_low_detail))
            .or_insert_with(|| {
                commands
                    .spawn((
                        Mesh2d(meshes.add(mesh_chunk(level, corner, is_low_detail))),
                        shared.material(),
                    ))
                    .id()
            });
    }
}

fn mesh_chunk(level: &Level, corner: Cell, is_low_detail: bool) -> Mesh {
    let mut canvas = Canvas::new(ZOOM);
    let cells = (0..SIDE * SIDE).map(|index| corner.offset(index % SIDE, index / SIDE));
    for cell in cells.filter(|&cell| level.map.contains(cell)) {
        terrain::draw_cell(
            &mut canvas,
            &level.map,
            LandscapePalette::of(level.landscape),
            cell,
            is_low_detail,
        );
    }
    canvas.into_mesh()
}
