//! Small pictures for buttons.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Painter, Rect, vec2};
use ironwill_rules::{BuildingKind, Kind};

use super::Canvas;
use super::masonry::STONE;
use super::sprite::{HeldItem, UnitSprite};
use crate::look::theme;

/// An icon is this many cells high, and stands on the origin.
const HEIGHT: f32 = 1.5;

pub struct Icon(Box<dyn Fn(&mut Canvas)>);

impl Icon {
    pub fn of_kind(kind: &Kind, team: Color32) -> Self {
        let held = if kind.worker {
            HeldItem::Nothing
        } else {
            HeldItem::Gun(0.45)
        };
        let sprite = UnitSprite::standing(
            kind.shape,
            kind.colour.map_or(team, theme::rgb),
            held,
            Vec2::ZERO,
        );
        Self(Box::new(move |canvas| sprite.draw(canvas)))
    }

    pub fn of_building(kind: &BuildingKind, team: Color32) -> Self {
        let (half, walls, roof) = match kind {
            _ if kind.barrier => (0.65, 0.6, 0.0),
            _ if kind.weapon.is_some() => (0.28, 0.95, 0.4),
            _ if kind.stores => (0.68, 0.75, 0.55),
            _ => (0.45, 0.55, 0.5),
        };
        Self(Box::new(move |canvas| {
            canvas.rect(Vec2::new(-half, -walls), Vec2::new(half, 0.0), STONE);
            canvas.fan(
                [
                    Vec2::new(-half - 0.1, -walls),
                    Vec2::new(0.0, -walls - roof),
                    Vec2::new(half + 0.1, -walls),
                ],
                team,
            );
        }))
    }

    pub fn paint(&self, painter: &Painter, frame: Rect) {
        let mut canvas = Canvas::new((frame.height() - 3.0) / HEIGHT);
        (self.0)(&mut canvas);
        painter.add(canvas.into_egui(frame.center_bottom() - vec2(0.0, 3.0)));
    }
}
