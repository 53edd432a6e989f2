//! Drawing the world. Terrain is meshed once, in chunks; the rest is meshed each frame, for what is on screen.

mod beliefs;
mod buildings;
mod canvas;
mod effects;
mod fixtures;
mod fog;
mod overlay;
mod terrain;
mod units;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use bevy_egui::EguiPostUpdateSet;

#[cfg(test)]
pub use self::beliefs::is_plain_to;
use self::canvas::Canvas;
pub use self::terrain::colour_of;
use super::{Screen, theme};

/// The material of every mesh: their vertices carry the colours.
#[derive(Resource)]
struct Paint(Handle<ColorMaterial>);

#[derive(Resource)]
struct Foreground(Handle<Mesh>);

pub fn plugin(app: &mut App) {
    let [red, green, blue, _] = theme::BACKDROP.to_array();
    app.insert_resource(ClearColor(Color::srgb_u8(red, green, blue))).add_systems(Startup, set_stage).add_systems(
        PostUpdate,
        // After the interface, which moves the view, so that its labels and the world never slip apart.
        (aim_camera, terrain::mesh_chunks_in_view, draw_foreground)
            .after(EguiPostUpdateSet::EndPass)
            .before(TransformSystems::Propagate)
            .before(bevy::asset::AssetEventSystems),
    );
}

fn set_stage(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let paint = materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() });
    let foreground = meshes.add(Canvas::new(1.0).into_mesh());
    commands.spawn((Camera2d, Tonemapping::None, DebandDither::Disabled));
    commands.spawn((
        Mesh2d(foreground.clone()),
        MeshMaterial2d(paint.clone()),
        Transform::from_xyz(0.0, 0.0, 1.0),
        NoFrustumCulling,
    ));
    commands.insert_resource(Paint(paint));
    commands.insert_resource(Foreground(foreground));
}

fn aim_camera(screen: Res<Screen>, window: Single<&Window>, mut camera: Single<&mut Transform, With<Camera2d>>) {
    let view = &screen.view;
    let (middle, scale) =
        (view.to_world(view.window.center()), view.window.width() / window.width().max(1.0) / view.zoom);
    **camera = Transform::from_xyz(middle.x, -middle.y, 0.0).with_scale(Vec3::new(scale, scale, 1.0));
}

fn draw_foreground(screen: Res<Screen>, foreground: Res<Foreground>, mut meshes: ResMut<Assets<Mesh>>) -> Result {
    let mut whole = Canvas::new(screen.view.zoom);
    let canvas = &mut whole;
    let believer = screen.believer();
    believer.iter().for_each(|believer| beliefs::draw_dark(canvas, &screen, believer));
    overlay::draw_under(canvas, &screen);
    units::draw_fallen(canvas, &screen);
    fixtures::draw(canvas, &screen);
    buildings::draw(canvas, &screen);
    if screen.is_foggy() && believer.is_none() {
        fog::draw(canvas, &screen);
    }
    overlay::draw_lines(canvas, &screen);
    units::draw_living(canvas, &screen);
    believer.iter().for_each(|believer| beliefs::draw_ghosts(canvas, &screen, believer));
    effects::draw(canvas, &screen);
    Ok(meshes.insert(&foreground.0, whole.into_mesh())?)
}
