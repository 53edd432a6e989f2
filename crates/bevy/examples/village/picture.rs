//! Draws the village, and turns the inspector to whoever is clicked.

use bevy::math::FloatPow;
use bevy::prelude::*;
use bevy_ironwill::bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_ironwill::prelude::*;
use bevy_ironwill::widgets::Look;

use crate::life::{Field, Sleep, Spot, Stage, Verb, Villager, darkness};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn(Camera2d)
    });
    app.add_systems(
        Update,
        (dress_buildings, dress_people, paint_fields, paint_grass),
    );
    app.add_systems(EguiPrimaryContextPass, label_all);
}

fn dress_buildings(
    buildings: Query<(Entity, &Spot), Added<Spot>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    for (building, spot) in &buildings {
        let (width, roof) = match spot {
            Spot::Barn => (70.0, Color::srgb(0.55, 0.16, 0.12)),
            Spot::Mill => (40.0, Color::srgb(0.35, 0.38, 0.45)),
            Spot::Market => (96.0, Color::srgb(0.2, 0.42, 0.7)),
            _ => (46.0, Color::srgb(0.62, 0.42, 0.18)),
        };
        let eaves = Vec2::new(width * 0.62, 18.0);
        let gable = Triangle2d::new(Vec2::new(0.0, 44.0), eaves.with_x(-eaves.x), eaves);
        let walls = Sprite::from_color(Color::srgb(0.86, 0.8, 0.66), Vec2::new(width, 36.0));
        commands
            .entity(building)
            .insert(walls)
            .with_child((Mesh2d(meshes.add(gable)), MeshMaterial2d(paints.add(roof))));
    }
}

/// Each has the colour of its goal, as in the inspector, and lies down to sleep.
fn dress_people(people: Query<(Entity, &Brain<Verb>, Has<Sleep>)>, mut commands: Commands) {
    for (villager, brain, is_asleep) in &people {
        let [red, green, blue, _] =
            (Look::default().goal)(brain.goal().unwrap_or_default()).to_array();
        let size = if is_asleep {
            Vec2::new(24.0, 10.0)
        } else {
            Vec2::new(12.0, 24.0)
        };
        commands
            .entity(villager)
            .insert(Sprite::from_color(Color::srgb_u8(red, green, blue), size));
    }
}

fn paint_fields(fields: Query<(Entity, &Field), Changed<Field>>, mut commands: Commands) {
    for (entity, field) in &fields {
        let colour = match field.stage {
            Stage::Bare => Color::srgb(0.36, 0.25, 0.15),
            Stage::Sown => Color::srgb(0.42, 0.56, 0.2),
            Stage::Grown => Color::srgb(0.88, 0.74, 0.26),
        };
        commands
            .entity(entity)
            .insert(Sprite::from_color(colour, Vec2::new(84.0, 110.0)));
    }
}

fn paint_grass(mut grass: ResMut<ClearColor>, time: Res<Time>) {
    grass.0 =
        Color::srgb(0.24, 0.42, 0.24).mix(&Color::srgb(0.04, 0.08, 0.14), darkness(&time).cubed());
}

fn label_all(
    mut contexts: EguiContexts,
    people: Query<(Entity, &Name, &Villager, &Brain<Verb>, &Transform)>,
    buildings: Query<(&Spot, &Transform)>,
    mut inspected: ResMut<Inspected>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let painter = context.layer_painter(egui::LayerId::background());
    let on_screen = |body: &Transform| {
        context.content_rect().center() + egui::vec2(body.translation.x, -body.translation.y)
    };
    let write = |at: egui::Pos2, text: String| {
        painter.text(
            at,
            egui::Align2::CENTER_TOP,
            text,
            egui::FontId::proportional(13.0),
            egui::Color32::WHITE,
        )
    };
    for (spot, place) in buildings.iter().filter(|(spot, _)| **spot != Spot::Home) {
        write(
            on_screen(place) - egui::vec2(0.0, 62.0),
            format!("{spot:?}"),
        );
    }
    let click = context.input(|input| {
        input
            .pointer
            .interact_pos()
            .filter(|_| input.pointer.primary_pressed())
    });
    let click = click.filter(|&at| {
        context
            .layer_id_at(at)
            .is_none_or(|layer| layer.order == egui::Order::Background)
    });
    let mut taken: Vec<egui::Pos2> = Vec::new();
    for (entity, name, villager, brain, body) in &people {
        let at = on_screen(body);
        let crowd = taken
            .iter()
            .filter(|other| other.distance(at) < 75.0)
            .count();
        taken.push(at);
        let words = format!(
            "{name} ({}¢)\n{}",
            villager.coins,
            brain.action().unwrap_or_default()
        );
        write(at + egui::vec2(0.0, 20.0 + 32.0 * crowd as f32), words);
        if click.is_some_and(|click| click.distance(at) < 24.0) {
            inspected.0 = Some(entity);
        }
        if inspected.0 == Some(entity) {
            painter.circle_stroke(at, 19.0, (1.5, egui::Color32::WHITE));
        }
    }
    Ok(())
}
