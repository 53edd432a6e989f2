//! Hands what has been drawn to Bevy's renderer, and aims its camera.

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;

use super::{Canvas, chunks};
use crate::frame::Draw;
use crate::look::theme;
use crate::view::View;

pub(crate) fn plugin(app: &mut App) {
    let [red, green, blue, _] = theme::BACKDROP.to_array();
    app.insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
    app.add_plugins(chunks::plugin);
    app.add_systems(Startup, setup);
    app.configure_sets(
        PostUpdate,
        Draw::Render
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems),
    );
    app.add_systems(PostUpdate, (aim_camera, mesh_canvas).in_set(Draw::Render));
}

/// The material of every mesh: their vertices carry the colours.
#[derive(Resource)]
pub(super) struct SharedMaterial(Handle<ColorMaterial>);

impl SharedMaterial {
    pub(super) fn material(&self) -> MeshMaterial2d<ColorMaterial> {
        MeshMaterial2d(self.0.clone())
    }
}

#[derive(Resource)]
struct Foreground(Handle<Mesh>);

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let shared = SharedMaterial(materials.add(ColorMaterial {
        alpha_mode: AlphaMode2d::Blend,
        ..default()
    }));
    let foreground = meshes.add(Canvas::new(1.0).into_mesh());
    commands.spawn((Camera2d, Tonemapping::None, DebandDither::Disabled));
    commands.spawn((
        Mesh2d(foreground.clone()),
        shared.material(),
        Transform::from_xyz(0.0, 0.0, 1.0),
        NoFrustumCulling,
    ));
    commands.insert_resource(shared);
    commands.insert_resource(Foreground(foreground));
}

fn aim_camera(
    view: Res<View>,
    window: Single<&Window>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
) {
    let middle = view.to_world(view.window().center());
    let scale = view.window().width() / window.width().max(1.0) / view.zoom();
    **camera =
        Transform::from_xyz(middle.x, -middle.y, 0.0).with_scale(Vec3::new(scale, scale, 1.0));
}

fn mesh_canvas(
    mut canvas: ResMut<Canvas>,
    foreground: Res<Foreground>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let drawn = std::mem::replace(&mut *canvas, Canvas::new(1.0));
    Ok(meshes.insert(&foreground.0, drawn.into_mesh())?)
}
