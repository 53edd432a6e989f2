//! Units. The body's shape tells the kind; the plate under it and the colour tell the team.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_mind::Id;
use ironwill_sim::{Game, Level, Shape, Thing, UnitView};

use super::belongings::{draw_pennants, draw_variables};
use super::canvas::Canvas;
use crate::window::frame::Draw;
use crate::window::look::theme;
use crate::window::session::{Clock, Session};
use crate::window::view::{Muster, Selection, View, Viewpoint};

/// Bodies are drawn this much larger than they collide, to be read from afar.
const SCALE: f32 = 1.15;
const DUCKED_SCALE: f32 = 0.85;
/// For each team in turn, the sides of its plate and how far round its first corner is. The first team's is round.
const PLATES: [(usize, f32, f32); 5] =
    [(20, 0.0, 1.3), (4, 0.0, 1.75), (3, 0.75, 2.0), (4, 0.125, 1.7), (6, 0.0, 1.45)];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (draw_fallen.in_set(Draw::Fallen), draw_living.in_set(Draw::Units)));
}

#[derive(SystemParam)]
struct OnScreen<'w> {
    view: Res<'w, View>,
    muster: Res<'w, Muster>,
    viewpoint: Viewpoint<'w>,
}

impl OnScreen<'_> {
    fn units<'a>(&self, game: &'a Game, alive: bool) -> impl Iterator<Item = UnitView<'a>> {
        self.muster.units(game, move |dot| {
            dot.is_alive == alive && self.view.shows(dot.at, 1.5) && self.viewpoint.shows(Thing::Unit(dot.id))
        })
    }
}

fn draw_fallen(mut canvas: ResMut<Canvas>, session: Res<Session>, on_screen: OnScreen) {
    let game = session.game();
    for unit in on_screen.units(game, false) {
        let at = unit.body.at;
        let colour = theme::darker(theme::team(game.level(), unit.unit.team), 0.5).gamma_multiply(0.8);
        canvas.oval(at, Vec2::new(0.4, 0.3), Color32::from_black_alpha(70));
        for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)] {
            canvas.line(at - arm * 0.17, at + arm * 0.17, 0.1, colour);
        }
    }
}

/// In three rounds, so that no plate covers a body and no body a bar.
fn draw_living(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    selection: Res<Selection>,
    on_screen: OnScreen,
) {
    let level = session.game().level();
    let moment = clock.moment(&session);
    let selected: BTreeSet<_> = selection.units().iter().collect();
    let living: Vec<_> = on_screen.units(session.game(), true).collect();
    for unit in &living {
        draw_plate(&mut canvas, level, unit, moment.position(unit), selected.contains(&unit.unit.id));
    }
    for unit in &living {
        draw_body(&mut canvas, level, unit, moment.position(unit));
    }
    for unit in &living {
        let at = moment.position(unit);
        draw_bars(&mut canvas, unit, at, selected.contains(&unit.unit.id));
        draw_duress(&mut canvas, unit, at);
        if unit.body.load.is_some() {
            draw_pennants(&mut canvas, session.game(), unit.unit.id.into(), at);
        }
        if !canvas.is_distant() {
            draw_variables(&mut canvas, session.game(), unit.unit.id.into(), at + Vec2::Y * 0.86, 0.85);
        }
    }
}

fn draw_plate(canvas: &mut Canvas, level: &Level, unit: &UnitView, at: Vec2, is_selected: bool) {
    let radius = unit.kind.radius * SCALE;
    if !canvas.is_distant() {
        let (sides, turn, size) = PLATES[unit.unit.team.index() % PLATES.len()];
        let colour = theme::lighter(theme::team(level, unit.unit.team), 0.15).gamma_multiply(0.85);
        canvas.oval(at + Vec2::new(0.06, 0.12), Vec2::new(1.1, 0.95) * radius, Color32::from_black_alpha(100));
        canvas.frame(at, sides, turn, radius * size, 0.07, colour);
    }
    if is_selected {
        canvas.ring(at, radius * 1.75, canvas.points(2.0), Color32::WHITE);
    }
}

fn draw_bars(canvas: &mut Canvas, unit: &UnitView, at: Vec2, is_selected: bool) {
    if unit.body.health < 1.0 || is_selected {
        canvas.bar(at - Vec2::Y * 0.72, 0.85, unit.body.health, theme::health(unit.body.health));
    }
    if !canvas.is_distant()
        && let Some(progress) = unit.progress()
    {
        canvas.bar(at + Vec2::Y * 0.66, 0.7, progress, theme::TEXT);
    }
}

/// One that is pinned has chevrons pressing down on it, and one in a crossfire has darts on every side.
fn draw_duress(canvas: &mut Canvas, unit: &UnitView, at: Vec2) {
    if unit.body.is_pinned() {
        for tip in [at - Vec2::Y * 0.05, at + Vec2::Y * 0.22] {
            for wing in [Vec2::new(-0.3, -0.24), Vec2::new(0.3, -0.24)] {
                canvas.line(tip, tip + wing, 0.11, theme::ACCENT);
            }
        }
    }
    if unit.body.is_in_crossfire() {
        for outward in [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
            let base = at + outward * 0.62;
            canvas.fan([at + outward * 0.38, base + outward.perp() * 0.12, base - outward.perp() * 0.12], theme::BAD);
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

pub(super) fn draw_shape(canvas: &mut Canvas, shape: Shape, at: Vec2, facing: Vec2, radius: f32, colour: Color32) {
    for part in parts(shape) {
        canvas.fan(part.iter().map(|&(x, y)| at + facing.rotate(Vec2::new(x, y)) * radius), colour);
    }
}

fn draw_body(canvas: &mut Canvas, level: &Level, unit: &UnitView, at: Vec2) {
    let facing = unit.body.facing;
    let radius = unit.kind.radius * if unit.body.is_pinned() { DUCKED_SCALE } else { SCALE };
    let strength = if unit.body.hidden { 0.5 } else { 1.0 };
    let colour = theme::team(level, unit.unit.team);
    if canvas.is_distant() {
        return draw_shape(canvas, unit.kind.shape, at, facing, radius * 1.3, colour);
    }
    if unit.arms.gun().is_some() {
        let length = 1.0 + unit.range() / 7.0;
        canvas.line(at, at + facing * radius * length, 0.12, theme::INK.gamma_multiply(strength));
    }
    draw_shape(canvas, unit.kind.shape, at, facing, radius, theme::INK.gamma_multiply(strength));
    draw_shape(canvas, unit.kind.shape, at, facing, radius - 0.065, colour.gamma_multiply(strength));
    canvas.disc(at + facing * radius * 0.25, radius * 0.36, theme::lighter(colour, 0.75).gamma_multiply(strength));
    let goods = if unit.body.load.is_some() { unit.carried() } else { Vec::new() };
    let packs = goods.into_iter().filter(|&(resource, _)| !level.rules.is_pennant(resource));
    for ((resource, _), aside) in packs.zip([0.0, 0.3, -0.3, 0.55, -0.55]) {
        let pack = at - facing * radius * 0.75 + facing.perp() * aside;
        canvas.disc(pack, 0.23, theme::INK);
        canvas.disc(pack, 0.18, theme::resource(level, resource));
    }
}
