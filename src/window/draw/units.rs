//! Units. The body's shape tells the kind; the plate under it and the colour tell the team.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_mind::Id;
use ironwill_sim::{Level, Shape, Thing, UnitView};

use super::beliefs::is_plain_to;
use super::canvas::Canvas;
use crate::window::{Screen, theme};

/// Bodies are drawn this much larger than they collide, to be read from afar.
const SCALE: f32 = 1.15;
/// For each team in turn, the sides of its plate and how far round its first corner is. The first team's is round.
const PLATES: [(usize, f32, f32); 5] =
    [(20, 0.0, 1.3), (4, 0.0, 1.75), (3, 0.75, 2.0), (4, 0.125, 1.7), (6, 0.0, 1.45)];

fn on_screen(screen: &Screen) -> impl Iterator<Item = UnitView<'_>> {
    let believer = screen.believer();
    screen.session.game().units().filter(move |view| {
        screen.view.shows(view.body.at, 1.5) && is_plain_to(screen, believer.as_ref(), Thing::Unit(view.unit.id))
    })
}

pub fn draw_fallen(canvas: &mut Canvas, screen: &Screen) {
    let level = screen.session.game().level();
    for view in on_screen(screen).filter(|view| !view.is_alive()) {
        let (at, colour) = (view.body.at, theme::darker(theme::team(level, view.unit.team), 0.5).gamma_multiply(0.8));
        canvas.oval(at, Vec2::new(0.4, 0.3), Color32::from_black_alpha(70));
        [Vec2::ONE, Vec2::new(1.0, -1.0)]
            .into_iter()
            .for_each(|arm| canvas.line(at - arm * 0.17, at + arm * 0.17, 0.1, colour));
    }
}

pub fn draw_living(canvas: &mut Canvas, screen: &Screen) {
    let level = screen.session.game().level();
    let selected: std::collections::BTreeSet<_> = screen.selection.units.iter().collect();
    let living: Vec<_> = on_screen(screen)
        .filter(UnitView::is_alive)
        .map(|view| (view, screen.session.position(&view), selected.contains(&view.unit.id)))
        .collect();
    for &(view, at, selected) in &living {
        let ((sides, turn, size), radius) = (PLATES[view.unit.team.index() % PLATES.len()], view.kind.radius * SCALE);
        if !canvas.is_distant() {
            canvas.oval(at + Vec2::new(0.06, 0.12), Vec2::new(1.1, 0.95) * radius, Color32::from_black_alpha(100));
            canvas.frame(
                at,
                sides,
                turn,
                radius * size,
                0.07,
                theme::lighter(theme::team(level, view.unit.team), 0.15).gamma_multiply(0.85),
            );
        }
        if selected {
            canvas.ring(at, radius * 1.75, canvas.points(2.0), Color32::WHITE);
        }
    }
    for &(view, at, _) in &living {
        draw_body(canvas, level, &view, at);
    }
    for &(view, at, selected) in &living {
        if view.body.health < 1.0 || selected {
            canvas.bar(at - Vec2::Y * 0.72, 0.85, view.body.health, theme::health(view.body.health));
        }
        if let Some(progress) = view.progress().filter(|_| !canvas.is_distant()) {
            canvas.bar(at + Vec2::Y * 0.66, 0.7, progress, theme::TEXT);
        }
    }
}

/// A shape's convex parts, facing along x, for a radius of 1.
fn parts(shape: Shape) -> &'static [&'static [(f32, f32)]] {
    match shape {
        Shape::Shield => &[&[(1.1, 0.0), (0.35, 1.05), (-0.8, 0.95), (-0.8, -0.95), (0.35, -1.05)]],
        Shape::Dart => &[&[(1.5, 0.0), (-1.05, 1.05), (-0.5, 0.0), (-1.05, -1.05)]],
        Shape::Needle => &[&[(1.3, 0.0), (0.0, 0.95), (-1.3, 0.0), (0.0, -0.95)]],
        Shape::Square => &[&[(0.88, 0.88), (-0.88, 0.88), (-0.88, -0.88), (0.88, -0.88)]],
        Shape::Cross => &[
            &[(1.1, 0.45), (-1.1, 0.45), (-1.1, -0.45), (1.1, -0.45)],
            &[(0.45, 1.1), (-0.45, 1.1), (-0.45, -1.1), (0.45, -1.1)],
        ],
        _ => &[&[
            (1.0, 0.0),
            (0.87, 0.5),
            (0.5, 0.87),
            (0.0, 1.0),
            (-0.5, 0.87),
            (-0.87, 0.5),
            (-1.0, 0.0),
            (-0.87, -0.5),
            (-0.5, -0.87),
            (0.0, -1.0),
            (0.5, -0.87),
            (0.87, -0.5),
        ]],
    }
}

pub fn draw_shape(canvas: &mut Canvas, shape: Shape, at: Vec2, facing: Vec2, radius: f32, colour: Color32) {
    for part in parts(shape) {
        canvas.fan(part.iter().map(|&(x, y)| at + facing.rotate(Vec2::new(x, y)) * radius), colour);
    }
}

fn draw_body(canvas: &mut Canvas, level: &Level, view: &UnitView, at: Vec2) {
    let (facing, radius, strength) =
        (view.body.facing, view.kind.radius * SCALE, if view.body.hidden { 0.5 } else { 1.0 });
    let colour = theme::team(level, view.unit.team);
    if canvas.is_distant() {
        return draw_shape(canvas, view.kind.shape, at, facing, radius * 1.3, colour);
    }
    if view.arms.gun().is_some() {
        let length = 1.0 + view.range() / 7.0;
        canvas.line(at, at + facing * radius * length, 0.12, theme::INK.gamma_multiply(strength));
    }
    draw_shape(canvas, view.kind.shape, at, facing, radius, theme::INK.gamma_multiply(strength));
    draw_shape(canvas, view.kind.shape, at, facing, radius - 0.065, colour.gamma_multiply(strength));
    canvas.disc(at + facing * radius * 0.25, radius * 0.36, theme::lighter(colour, 0.75).gamma_multiply(strength));
    if let Some((resource, _)) = view.body.load {
        let pack = at - facing * radius * 0.75;
        canvas.disc(pack, 0.23, theme::INK);
        canvas.disc(pack, 0.18, theme::resource(level, resource));
    }
}
