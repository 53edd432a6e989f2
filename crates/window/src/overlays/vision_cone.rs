//! A vision cone: the ground that can be seen from a point.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_map::{Cell, Map, Terrain};

use crate::draw::Canvas;

/// Cells between two samples along a ray.
const RAY_STEP: f32 = 0.15;

pub(super) struct VisionCone {
    pub eye: Vec2,
    pub facing: Vec2,
    pub half_angle: f32,
    pub range: f32,
}

impl VisionCone {
    pub(super) fn full_circle(eye: Vec2, range: f32) -> Self {
        Self {
            eye,
            facing: Vec2::X,
            half_angle: PI,
            range,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, map: &Map, colour: Color32) {
        self.fill(canvas, map, colour, 0.05);
    }

    pub(super) fn fill(&self, canvas: &mut Canvas, map: &Map, colour: Color32, opacity: f32) {
        let rays = (self.half_angle * 28.0) as usize + 2;
        let angle = |ray: usize| self.half_angle * (2.0 * ray as f32 / rays as f32 - 1.0);
        let rim: Vec<Vec2> = (0..=rays)
            .map(|ray| self.end_of_ray(map, angle(ray)))
            .collect();
        canvas.fan(
            [self.eye].into_iter().chain(rim.iter().copied()),
            colour.gamma_multiply(opacity),
        );
        let eye = Some(self.eye).filter(|_| self.half_angle < PI);
        let outline = Vec::from_iter(eye.into_iter().chain(rim).chain(eye));
        for pair in outline.windows(2) {
            canvas.line(
                pair[0],
                pair[1],
                canvas.points(1.5),
                colour.gamma_multiply((opacity * 6.0).min(0.9)),
            );
        }
    }

    fn end_of_ray(&self, map: &Map, angle: f32) -> Vec2 {
        let direction = Vec2::from_angle(angle).rotate(self.facing);
        let mut points = (1..(self.range / RAY_STEP) as usize)
            .map(|step| self.eye + direction * (step as f32 * RAY_STEP));
        let wall = points.find(|&point| map.terrain(Cell::of(point)) == Terrain::Wall);
        wall.unwrap_or(self.eye + direction * self.range)
    }
}
