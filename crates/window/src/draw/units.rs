//! Units, as sprites or, from afar, as simple shapes. The shape and colour of the plate under a
//! unit show its team.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::{Game, UnitView};
use ironwill_level::Level;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{Animation, Shape, Thing};

use super::canvas::Canvas;
use super::indicators::{draw_pennants, draw_variables};
use super::sprite::{HeldItem, UnitSprite};
use super::statuses::{draw_riders, draw_statuses};
use crate::feedback::Feedback;
use crate::frame::Draw;
use crate::look::theme;
use crate::session::{Clock, Session};
use crate::view::{Selection, UnitPosition, UnitPositions, View, Viewpoint};

/// The radius of a kind whose sprite has its usual size, and the offset of a sprite's feet from its
/// position.
const USUAL_RADIUS: f32 = 0.31;
const FEET: Vec2 = Vec2::new(0.0, 0.35);
/// With more units than this on screen, all are drawn as simple shapes.
const MAX_SPRITES: usize = 400;
const FLINCH_SECONDS: f32 = 0.3;
const RECOIL_SECONDS: f32 = 0.16;
/// Each team's plate: its number of sides, its rotation in turns, and its size. The first team's is
/// round.
const PLATES: [(usize, f32, f32); 5] = [
    (20, 0.0, 1.3),
    (4, 0.0, 1.75),
    (3, 0.75, 2.0),
    (4, 0.125, 1.7),
    (6, 0.0, 1.45),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (
            draw_fallen.in_set(Draw::Fallen),
            draw_living.in_set(Draw::Units),
        ),
    );
}

#[derive(SystemParam)]
struct OnScreen<'w> {
    view: Res<'w, View>,
    unit_positions: Res<'w, UnitPositions>,
    viewpoint: Viewpoint<'w>,
}

impl OnScreen<'_> {
    fn living<'a>(&self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.unit_positions
            .units(game, move |dot| dot.is_alive && self.shows(dot))
            .filter(|unit| unit.body.inside.is_none())
    }

    fn dead<'a>(&self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.unit_positions
            .units(game, move |dot| !dot.is_alive && self.shows(dot))
    }

    fn shows(&self, dot: &UnitPosition) -> bool {
        self.view.shows(dot.at, 1.5) && self.viewpoint.shows(Thing::Unit(dot.id))
    }
}

fn draw_fallen(mut canvas: ResMut<Canvas>, session: Res<Session>, on_screen: OnScreen) {
    let game = session.game();
    for unit in on_screen.dead(game) {
        sprite_of(game.level(), &unit, unit.body.at - FEET / 2.0).draw_fallen(&mut canvas);
    }
}

/// Draws in three passes, so that no plate covers a body and no body covers a bar.
fn draw_living(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    selection: Res<Selection>,
    feedback: Res<Feedback>,
    on_screen: OnScreen,
) {
    let level = session.game().level();
    let moment = clock.render_time(&session);
    let selected: BTreeSet<_> = selection.units().iter().collect();
    let mut living: Vec<_> = on_screen.living(session.game()).collect();
    for unit in &living {
        draw_plate(
            &mut canvas,
            level,
            unit,
            moment.position(unit),
            selected.contains(&unit.unit.id),
        );
    }
    if canvas.is_distant() || living.len() > MAX_SPRITES {
        for unit in &living {
            let colour = theme::team(level, unit.unit.team);
            draw_shape(
                &mut canvas,
                unit.kind.shape,
                moment.position(unit),
                unit.body.facing,
                unit.kind.radius * 1.4,
                colour,
            );
        }
    } else {
        living.sort_by(|a, b| a.body.at.y.total_cmp(&b.body.at.y));
        let shots = session.game().gunfire().shots.iter();
        let fired: BTreeMap<_, _> = shots
            .map(|shot| (Cell::of(shot.from), moment.since(shot.tick)))
            .collect();
        for unit in &living {
            sprite_of(level, unit, moment.position(unit)).draw_shadow(&mut canvas);
        }
        for unit in &living {
            let hit = feedback.hit_on(unit.unit.id).map_or(Vec2::ZERO, |hit| {
                hit.direction * (1.0 - moment.since(hit.tick) / FLINCH_SECONDS).clamp(0.0, 1.0)
            });
            let recoil = fired
                .get(&Cell::of(unit.body.at))
                .map_or(0.0, |age| (1.0 - age / RECOIL_SECONDS).max(0.0));
            draw_body(
                &mut canvas,
                session.game(),
                unit,
                moment.position(unit),
                recoil,
                hit,
            );
        }
    }
    for unit in &living {
        let at = moment.position(unit);
        draw_bars(&mut canvas, unit, at, selected.contains(&unit.unit.id));
        draw_suppression(&mut canvas, unit, at);
        if unit.body.load.is_some() {
            draw_pennants(&mut canvas, session.game(), unit.unit.id.into(), at);
        }
        if !canvas.is_distant() {
            let thing = Thing::Unit(unit.unit.id);
            draw_statuses(
                &mut canvas,
                session.game(),
                thing,
                at,
                unit.kind.radius / USUAL_RADIUS,
            );
            draw_riders(&mut canvas, session.game(), thing, at + Vec2::Y * 0.6);
            draw_variables(
                &mut canvas,
                session.game(),
                unit.unit.id.into(),
                at + Vec2::Y * 0.86,
                0.85,
            );
        }
    }
}

fn draw_plate(canvas: &mut Canvas, level: &Level, unit: &UnitView, at: Vec2, is_selected: bool) {
    let radius = unit.kind.radius * 1.05;
    if !canvas.is_distant() {
        let (sides, rotation, size) = PLATES[unit.unit.team.index() % PLATES.len()];
        let colour = theme::team(level, unit.unit.team);
        canvas.ground_polygon(
            at + FEET,
            sides,
            rotation,
            radius * size,
            theme::darker(colour, 0.55).gamma_multiply(0.55),
        );
        canvas.ground_polygon_outline(
            at + FEET,
            sides,
            rotation,
            radius * size,
            0.06,
            theme::lighter(colour, 0.15),
        );
    }
    if is_selected {
        canvas.ground_polygon_outline(
            at + FEET,
            20,
            0.0,
            radius * 1.85,
            canvas.points(2.5),
            Color32::WHITE,
        );
    }
}

fn draw_bars(canvas: &mut Canvas, unit: &UnitView, at: Vec2, is_selected: bool) {
    if unit.body.health < 1.0 || is_selected {
        canvas.bar(
            at - Vec2::Y * 1.22,
            0.85,
            unit.body.health,
            theme::health(unit.body.health),
        );
    }
    if !canvas.is_distant()
        && let Some(progress) = unit.progress()
    {
        canvas.bar(at + Vec2::Y * 0.66, 0.7, progress, theme::TEXT);
    }
}

/// A pinned unit has chevrons pressing down on it, and a unit in a crossfire has darts on every
/// side.
fn draw_suppression(canvas: &mut Canvas, unit: &UnitView, at: Vec2) {
    if unit.body.is_pinned() {
        for tip in [at - Vec2::Y * 0.8, at - Vec2::Y * 0.56] {
            for wing in [Vec2::new(-0.3, -0.24), Vec2::new(0.3, -0.24)] {
                canvas.line(tip, tip + wing, 0.11, theme::ACCENT);
            }
        }
    }
    if unit.body.is_in_crossfire() {
        for outward in [
            Vec2::ONE,
            -Vec2::ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ] {
            let base = at + outward * 0.62;
            canvas.fan(
                [
                    at + outward * 0.38,
                    base + outward.perp() * 0.12,
                    base - outward.perp() * 0.12,
                ],
                theme::BAD,
            );
        }
    }
}

/// A shape's convex parts, facing along x, for a radius of 1.
fn parts(shape: Shape) -> &'static [&'static [(f32, f32)]] {
    match shape {
        Shape::Shield => &[&[
            (1.1, 0.0),
            (0.35, 1.05),
            (-0.8, 0.95),
            (-0.8, -0.95),
            (0.35, -1.05),
        ]],
        Shape::Dart => &[&[(1.5, 0.0), (-1.05, 1.05), (-0.5, 0.0), (-1.05, -1.05)]],
        Shape::Needle => &[&[(1.3, 0.0), (0.0, 0.95), (-1.3, 0.0), (0.0, -0.95)]],
        Shape::Square => &[&[(0.88, 0.88), (-0.88, 0.88), (-0.88, -0.88), (0.88, -0.88)]],
        Shape::Cannon => &[
            &[(0.3, 0.95), (-0.9, 0.95), (-0.9, -0.95), (0.3, -0.95)],
            &[(1.4, 0.35), (0.0, 0.35), (0.0, -0.35), (1.4, -0.35)],
        ],
        Shape::Wagon => &[&[
            (1.5, 0.0),
            (0.9, 0.85),
            (-1.3, 0.85),
            (-1.3, -0.85),
            (0.9, -0.85),
        ]],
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

pub(super) fn draw_shape(
    canvas: &mut Canvas,
    shape: Shape,
    at: Vec2,
    facing: Vec2,
    radius: f32,
    colour: Color32,
) {
    for part in parts(shape) {
        canvas.fan(
            part.iter()
                .map(|&(x, y)| at + facing.rotate(Vec2::new(x, y)) * radius),
            colour,
        );
    }
}

fn sprite_of(level: &Level, unit: &UnitView, at: Vec2) -> UnitSprite {
    let colour = unit
        .kind
        .colour
        .map_or(theme::team(level, unit.unit.team), theme::rgb);
    let is_digging = unit.animation() == Some(Animation::Dig);
    let held = match unit.arms.gun() {
        Some(_) if !is_digging => HeldItem::Gun(unit.range() / 11.0),
        _ if unit.range() > 0.0 || is_digging || unit.progress().is_some() => HeldItem::Tool,
        _ => HeldItem::Nothing,
    };
    let standing = UnitSprite::standing(unit.kind.shape, colour, held, at + FEET);
    UnitSprite {
        size: unit.kind.radius / USUAL_RADIUS,
        facing: unit.body.facing,
        grenades: unit.kind.grenades,
        ..standing
    }
}

/// `recoil` is from 0 to 1, and so is the length of `hit`, which points the way that a shot went.
fn draw_body(canvas: &mut Canvas, game: &Game, unit: &UnitView, at: Vec2, recoil: f32, hit: Vec2) {
    let level = game.level();
    let body = unit.body;
    let is_walking = body.at.distance_squared(body.previous) > 0.0004;
    let is_working = unit.progress().is_some() || unit.animation() == Some(Animation::Strike);
    let is_sheltering = || {
        unit.arms.gun().is_some()
            && level
                .map
                .has_cover_from(body.at, body.at + body.facing * 5.0)
    };
    let beat = (game.tick().0 as usize + unit.unit.id.index() * 7) % 18;
    let sprite = UnitSprite {
        stride: if is_walking {
            (body.walked * 6.0).sin()
        } else {
            0.0
        },
        swing: if is_working && !is_walking {
            (beat as f32 / 18.0 * TAU).sin()
        } else {
            0.0
        },
        crouch: if body.is_pinned() || body.hidden {
            1.0
        } else {
            f32::from(!is_walking && is_sheltering()) * 0.6
        },
        opacity: if body.hidden || body.attributes.stealth > 0.0 {
            0.55
        } else {
            1.0
        },
        recoil,
        flash: (hit.length() * 1.6 - 0.7).max(0.0),
        knock: hit * 0.22,
        ..sprite_of(level, unit, at + hit * 0.12)
    };
    let goods = if body.load.is_some() {
        unit.carried()
    } else {
        Vec::new()
    };
    let packs = goods
        .into_iter()
        .filter(|&(resource, _)| !level.rules.is_pennant(resource));
    for ((resource, _), up) in packs.zip([0.66, 0.98, 0.36]) {
        canvas.disc(sprite.at(-0.38, up), 0.26, theme::INK);
        canvas.disc(sprite.at(-0.38, up), 0.21, theme::resource(level, resource));
    }
    sprite.draw(canvas);
}
