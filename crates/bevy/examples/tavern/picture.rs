//! Draws the tavern and its claims, and turns the inspector to whoever is clicked.

use bevy::prelude::*;
use bevy_ironwill::bevy_egui::egui::{self, Color32, Pos2, Rect, vec2};
use bevy_ironwill::bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_ironwill::prelude::*;
use bevy_ironwill::widgets::Look;

use crate::life::{Cask, FULL_CASK, HEARTH, Seat, Verb};

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.2, 0.14, 0.1)));
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn(Camera2d)
    });
    app.add_systems(
        EguiPrimaryContextPass,
        (draw_furniture, draw_people).chain(),
    );
}

const WOOD: Color32 = Color32::from_rgb(120, 82, 48);
const ALE: Color32 = Color32::from_rgb(232, 170, 50);
const CUSHION: Color32 = Color32::from_rgb(170, 50, 56);

/// Paints behind the inspector, in the coordinates of the world.
struct Floor(egui::Painter);

impl Floor {
    fn of(contexts: &mut EguiContexts) -> Result<Self> {
        let context = contexts.ctx_mut()?;
        Ok(Self(context.layer_painter(egui::LayerId::background())))
    }

    fn point(&self, place: Vec2) -> Pos2 {
        self.0.ctx().content_rect().center() + vec2(place.x, -place.y)
    }

    fn write(&self, at: Pos2, text: String) {
        let font = egui::FontId::proportional(13.0);
        self.0
            .text(at, egui::Align2::CENTER_TOP, text, font, Color32::WHITE);
    }

    /// Where the pointer has just been pressed, if not on a window.
    fn click(&self) -> Option<Pos2> {
        let context = self.0.ctx();
        let at = context.input(|input| {
            let pointer = &input.pointer;
            pointer.interact_pos().filter(|_| pointer.primary_pressed())
        })?;
        let layer = context.layer_id_at(at);
        layer
            .is_none_or(|layer| layer.order == egui::Order::Background)
            .then_some(at)
    }
}

/// A line joins each seat and cask to those who have claimed it.
fn draw_furniture(
    mut contexts: EguiContexts,
    furniture: Query<(Entity, &Name, &Transform, AnyOf<(&Seat, &Cask)>)>,
    bodies: Query<&Transform>,
    claims: Res<Claims>,
) -> Result {
    let floor = Floor::of(&mut contexts)?;
    let painter = &floor.0;
    let hearth = Rect::from_center_size(floor.point(HEARTH), vec2(130.0, 40.0));
    painter.rect_filled(hearth, 4, Color32::from_gray(90));
    painter.circle_filled(hearth.center(), 14.0, Color32::from_rgb(255, 120, 30));
    for (entity, name, place, (seat, cask)) in &furniture {
        let at = floor.point(place.translation.xy());
        let outline = Rect::from_center_size(at, vec2(44.0, 44.0));
        let inside = outline.shrink(5.0);
        painter.rect_filled(outline, 8, WOOD);
        if let Some(seat) = seat {
            painter.rect_filled(inside, 6, WOOD.lerp_to_gamma(CUSHION, seat.comfort));
        }
        if let Some(cask) = cask {
            let depth = inside.height() * cask.pints as f32 / FULL_CASK as f32;
            painter.rect_filled(inside.with_min_y(inside.bottom() - depth), 2, ALE);
        }
        floor.write(at - vec2(0.0, 42.0), name.to_string());
        for body in claims.on(entity).flat_map(|(who, _)| bodies.get(who)) {
            let ends = [at, floor.point(body.translation.xy())];
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(70)));
        }
    }
    Ok(())
}

/// Each has the colour of its goal, as in the inspector.
fn draw_people(
    mut contexts: EguiContexts,
    people: Query<(Entity, &Name, &Brain<Verb>, &Transform)>,
    mut inspected: ResMut<Inspected>,
) -> Result {
    let floor = Floor::of(&mut contexts)?;
    let click = floor.click();
    for (entity, name, brain, body) in &people {
        let at = floor.point(body.translation.xy());
        let goal = brain.goal().unwrap_or_default();
        floor
            .0
            .circle_filled(at, 11.0, (Look::default().goal)(goal));
        floor.write(at + vec2(0.0, 24.0), format!("{name}\n{goal}"));
        if click.is_some_and(|click| click.distance(at) < 24.0) {
            inspected.0 = Some(entity);
        }
        if inspected.0 == Some(entity) {
            floor.0.circle_stroke(at, 17.0, (1.5, Color32::WHITE));
        }
    }
    Ok(())
}
