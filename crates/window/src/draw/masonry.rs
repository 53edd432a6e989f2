//! The parts that buildings are made of. All are lit from the top left.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::canvas::Canvas;
use crate::look::theme::{self, INK};

pub(super) const SHADOW: Color32 = Color32::from_black_alpha(95);
pub(super) const STONE: Color32 = Color32::from_rgb(206, 200, 186);
pub(super) const TIMBER: Color32 = Color32::from_rgb(150, 106, 62);
const OUTLINE: f32 = 0.05;
/// The height of a course of stones or tiles, in cells.
const COURSE: f32 = 0.22;

/// The shadow of a block of this `height` that stands on the rectangle from `min` to `max`.
pub(super) fn cast_shadow(canvas: &mut Canvas, min: Vec2, max: Vec2, height: f32) {
    let (cast, top_right, bottom_left) = (
        Vec2::new(0.6, 0.22) * height,
        Vec2::new(max.x, min.y),
        Vec2::new(min.x, max.y),
    );
    canvas.fan(
        [
            min,
            top_right,
            top_right + cast,
            max + cast,
            bottom_left + cast,
            bottom_left,
        ],
        SHADOW,
    );
}

/// A wall of laid stone, seen from the front.
pub(super) fn stone_wall(canvas: &mut Canvas, min: Vec2, max: Vec2, colour: Color32) {
    canvas.rect(min - OUTLINE, max + OUTLINE, INK);
    let (lit, shaded) = (theme::darker(colour, 0.08), theme::darker(colour, 0.42));
    canvas.shaded_rect(
        min,
        max,
        [
            lit,
            theme::darker(colour, 0.3),
            shaded,
            theme::darker(colour, 0.22),
        ],
    );
    if canvas.is_distant() {
        return;
    }
    let mortar = Color32::from_black_alpha(70);
    for course in 0..((max.y - min.y) / COURSE) as u32 {
        let y = max.y - COURSE * (course + 1) as f32;
        canvas.line(Vec2::new(min.x, y), Vec2::new(max.x, y), 0.025, mortar);
        let joints = (1..).map(|joint| min.x + COURSE * (2 * joint - course % 2) as f32);
        for x in joints.take_while(|&x| x < max.x) {
            canvas.line(Vec2::new(x, y), Vec2::new(x, y + COURSE), 0.025, mortar);
        }
    }
}

/// Battlements along the top of a wall.
pub(super) fn battlements(canvas: &mut Canvas, left: Vec2, width: f32) {
    let count = (width / 0.36).round().max(2.0);
    let tooth = width / (2.0 * count - 1.0);
    for index in 0..count as u32 {
        let min = left + Vec2::new(2.0 * tooth * index as f32, -0.2);
        let max = min + Vec2::new(tooth, 0.2);
        canvas.rect(min - 0.035, max + Vec2::new(0.035, 0.0), INK);
        canvas.rect(min, max + Vec2::Y * OUTLINE, theme::lighter(STONE, 0.2));
    }
}

/// A tiled roof over the eaves from `left` to `right`, whose ridge is `ridge` times as long.
pub(super) fn roof(
    canvas: &mut Canvas,
    left: Vec2,
    right: Vec2,
    height: f32,
    ridge: f32,
    colour: Color32,
) {
    let (middle, half) = (left.midpoint(right), (right.x - left.x) / 2.0);
    let at = |across: f32, up: f32| {
        middle + Vec2::new(across * half * 1.0.lerp(ridge, up), -up * height)
    };
    let edge =
        |across: f32, up: f32| at(across, up) + Vec2::new(across * 1.5, 1.0 - 2.0 * up) * OUTLINE;
    canvas.fan(
        [
            edge(-1.0, 0.0),
            edge(-1.0, 1.0),
            edge(1.0, 1.0),
            edge(1.0, 0.0),
        ],
        INK,
    );
    for (from, to, colour) in [
        (-1.0, -0.6, theme::lighter(colour, 0.2)),
        (-0.6, 0.6, theme::darker(colour, 0.1)),
        (0.6, 1.0, theme::darker(colour, 0.42)),
    ] {
        canvas.fan(
            [at(from, 0.0), at(from, 1.0), at(to, 1.0), at(to, 0.0)],
            colour,
        );
    }
    for up in
        (1..(height / COURSE) as u32 + 1).map(|course| (course as f32 * COURSE / height).min(1.0))
    {
        canvas.line(
            at(-1.0, up),
            at(1.0, up),
            0.03,
            Color32::from_black_alpha(75),
        );
    }
    canvas.rect(
        left + Vec2::new(0.1, OUTLINE),
        right + Vec2::new(-0.1, 0.16),
        SHADOW,
    );
}

/// An arched door that stands on `foot`.
pub(super) fn door(canvas: &mut Canvas, foot: Vec2, size: Vec2) {
    let (min, max) = (
        foot - Vec2::new(size.x / 2.0, size.y),
        foot + Vec2::X * size.x / 2.0,
    );
    let arch = |radius| [radius, radius, 0.0, 0.0];
    canvas.rounded(
        min - 0.05,
        max + Vec2::X * 0.05,
        arch(size.x / 2.0 + 0.05),
        INK,
    );
    canvas.rounded(min, max, arch(size.x / 2.0), theme::darker(TIMBER, 0.25));
    canvas.line(foot, foot - Vec2::Y * size.y, 0.03, INK);
}

pub(super) fn window(canvas: &mut Canvas, centre: Vec2, half: Vec2) {
    canvas.rect(centre - half - 0.04, centre + half + 0.04, INK);
    canvas.rect(centre - half, centre + half, theme::ACCENT);
}
