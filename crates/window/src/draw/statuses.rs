//! The looks of statuses, and the marks for the units that are inside something.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::Game;
use ironwill_rules::{Holder, StatusLook, Thing};

use super::Canvas;
use crate::look::theme;

/// More riders than this are not told apart at a glance.
const MAX_RIDER_MARKS: usize = 12;

/// Draws the look of each status that `thing` has. It stands `at` a place, and is `size` cells wide.
pub(super) fn draw_statuses(canvas: &mut Canvas, game: &Game, thing: Thing, at: Vec2, size: f32) {
    let time = (game.tick().seconds() % 1000.0) as f32;
    for var in game.variables(Holder::Thing(thing)) {
        let Some(look) = var.variable.look.filter(|_| var.value > var.variable.min) else {
            continue;
        };
        let colour = theme::rgb(var.variable.colour.unwrap_or(usual_colour(look)));
        let place = |x: f32, y: f32| at + Vec2::new(x, y) * size;
        for (index, x) in [-0.3, 0.28, 0.0].into_iter().enumerate() {
            let phase = (time * 1.4 + index as f32 * 0.37).fract();
            match look {
                StatusLook::Flames => draw_flame(
                    canvas,
                    place(x, 0.25 - 0.7 * phase),
                    size * 0.75 * (1.0 - phase * phase),
                    colour,
                ),
                StatusLook::Frost => {
                    let (foot, tip) = (
                        place(x * 1.2, 0.45),
                        place(x * 1.9, -0.05 + 0.15 * index as f32),
                    );
                    let half = Vec2::X * size * 0.13;
                    canvas.fan([foot - half, tip, foot + half], colour.gamma_multiply(0.9));
                }
                StatusLook::Stars => {
                    let orbit = Vec2::from_angle(time * 4.0 + index as f32 * TAU / 3.0)
                        * Vec2::new(0.4, 0.13);
                    let star = place(orbit.x, orbit.y - 0.85);
                    for ray in [Vec2::X, Vec2::Y].map(|way| way * size * 0.15) {
                        canvas.fan(
                            [ray, ray.perp() * 0.35, -ray, -ray.perp() * 0.35]
                                .map(|corner| star + corner),
                            colour,
                        );
                    }
                }
                StatusLook::Drops => canvas.oval(
                    place(x, 0.9 * phase - 0.4),
                    Vec2::new(0.07, 0.11) * size,
                    colour,
                ),
                _ => canvas.disc(
                    place(0.0, -0.2),
                    size * (0.78 - 0.04 * index as f32),
                    colour.gamma_multiply(0.12),
                ),
            }
        }
    }
}

fn usual_colour(look: StatusLook) -> (u8, u8, u8) {
    match look {
        StatusLook::Flames => (240, 120, 36),
        StatusLook::Stars => (255, 224, 100),
        StatusLook::Drops => (130, 220, 70),
        _ => (176, 226, 255),
    }
}

/// A tongue of flame that rises from `foot`, with a paler heart.
fn draw_flame(canvas: &mut Canvas, foot: Vec2, height: f32, colour: Color32) {
    for (scale, colour) in [(1.0, colour), (0.55, theme::lighter(colour, 0.55))] {
        let outline = [
            (0.0, 0.05),
            (-0.24, -0.1),
            (-0.27, -0.35),
            (0.04, -1.0),
            (0.27, -0.35),
            (0.24, -0.1),
        ];
        canvas.fan(
            outline.map(|(x, y)| foot + Vec2::new(x, y) * height * scale),
            colour,
        );
    }
}

/// Draws a dot in its team's colour for each unit inside `container`, in a row round `middle`.
pub(super) fn draw_riders(canvas: &mut Canvas, game: &Game, container: Thing, middle: Vec2) {
    let riders = Vec::from_iter(game.riders(container).take(MAX_RIDER_MARKS));
    for (index, rider) in riders.iter().enumerate() {
        let at = middle + Vec2::X * 0.26 * (index as f32 - (riders.len() - 1) as f32 / 2.0);
        canvas.disc(at, 0.14, theme::INK);
        canvas.disc(
            at,
            0.1,
            theme::lighter(theme::team(game.level(), rider.unit.team), 0.35),
        );
    }
}
