//! The layers that are drawn in the world: sight, cover and danger under the units, then paths and squad links.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Cell, Map, Purpose, Terrain, Thing, UnitView};

use super::canvas::Canvas;
use crate::window::layers::Layer;
use crate::window::{Mode, Screen, theme};

/// The most units for which a layer draws something large.
const MOST_COVERED: usize = 200;

fn covered(screen: &Screen, margin: f32) -> impl Iterator<Item = UnitView<'_>> {
    screen
        .selection
        .covered(screen.session.game())
        .into_iter()
        .filter(move |view| screen.view.shows(view.body.at, margin))
        .filter(|_| screen.mode != Mode::Backdrop)
        .take(MOST_COVERED)
}

pub fn draw_under(canvas: &mut Canvas, screen: &Screen) {
    let game = screen.session.game();
    let (level, map) = (game.level(), &game.level().map);
    if screen.layers.shows(Layer::Danger) {
        let known = covered(screen, 30.0)
            .flat_map(|view| view.board.contacts())
            .filter_map(|contact| Some((contact.thing.unit()?, contact.place.centre)));
        for (enemy, at) in known
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .filter_map(|(id, at)| Some((game.unit(id)?, at)))
            .filter(|(enemy, _)| enemy.kind.threat > 0.0)
        {
            draw_field(canvas, map, at, Vec2::X, PI, enemy.range(), theme::BAD);
        }
        for grenade in &game.gunfire().grenades {
            draw_field(canvas, map, grenade.to, Vec2::X, PI, grenade.blast, theme::ACCENT);
        }
    }
    if screen.layers.shows(Layer::Sight) {
        for view in covered(screen, 15.0) {
            let colour = theme::lighter(theme::team(level, view.unit.team), 0.6);
            draw_field(
                canvas,
                map,
                screen.session.position(&view),
                view.body.facing,
                view.kind.cone.to_radians() / 2.0,
                view.sight(),
                colour,
            );
        }
    }
    let reach = screen.view.area.size().length() / 2.0 / screen.view.zoom;
    // The spots that a level has placed for a purpose always show, since nothing else marks them.
    for spot in map
        .spots_near(screen.view.centre, reach)
        .filter(|spot| screen.layers.shows(Layer::Cover) || spot.kind != Purpose::Cover)
    {
        let (at, ahead) = (spot.at.centre(), spot.facing.direction());
        let colour = theme::goal(["take_cover", "ambush", "explore"][spot.kind as usize]);
        canvas.disc(at, 0.08, colour);
        [1.0, -1.0].into_iter().for_each(|side| {
            canvas.line(at + ahead * 0.4, at + ahead * 0.15 + ahead.perp() * side * 0.3, canvas.points(1.8), colour)
        });
    }
}

/// The ground within `range` and `half_angle` that no wall hides from `eye`.
fn draw_field(canvas: &mut Canvas, map: &Map, eye: Vec2, facing: Vec2, half_angle: f32, range: f32, colour: Color32) {
    const STRIDE: f32 = 0.15;
    let rays = (half_angle * 28.0) as usize + 2;
    let rim: Vec<Vec2> = (0..=rays)
        .map(|ray| {
            let direction = Vec2::from_angle(half_angle * (2.0 * ray as f32 / rays as f32 - 1.0)).rotate(facing);
            let mut lengths = (1..(range / STRIDE) as usize).map(|step| step as f32 * STRIDE);
            eye + direction
                * lengths
                    .find(|&length| map.terrain(Cell::of(eye + direction * length)) == Terrain::Wall)
                    .unwrap_or(range)
        })
        .collect();
    canvas.fan([eye].into_iter().chain(rim.iter().copied()), colour.gamma_multiply(0.025));
    rim.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], canvas.points(1.0), colour.gamma_multiply(0.35)));
}

pub fn draw_lines(canvas: &mut Canvas, screen: &Screen) {
    let game = screen.session.game();
    for view in covered(screen, 40.0) {
        let at = screen.session.position(&view);
        let places = view.board.order().into_iter().chain(view.board.queued()).map(|order| order.place.centre);
        for (from, to) in places.clone().zip(places.skip(1)) {
            canvas.dashes(from, to, canvas.points(1.2), theme::GOOD.gamma_multiply(0.7));
            canvas.frame(to, 4, 0.0, 0.28, canvas.points(1.8), theme::GOOD);
        }
        if screen.layers.shows(Layer::Paths) {
            draw_path(canvas, &view, at);
        }
        if let Some(squad) = view.squad().filter(|_| screen.layers.shows(Layer::Squads)) {
            let members: Vec<Vec2> = squad
                .members
                .iter()
                .filter_map(|&id| game.unit(id))
                .map(|member| screen.session.position(&member))
                .collect();
            let middle = members.iter().sum::<Vec2>() / members.len() as f32;
            members
                .iter()
                .for_each(|&member| canvas.line(middle, member, canvas.points(1.3), theme::SQUAD.gamma_multiply(0.6)));
            canvas.frame(middle, 4, 0.0, 0.16, 0.14, theme::SQUAD);
            for (member, post) in
                squad.roles.iter().filter_map(|role| Some((game.unit(role.unit)?, role.suggestion.place)))
            {
                canvas.dashes(
                    screen.session.position(&member),
                    post,
                    canvas.points(1.0),
                    theme::SQUAD.gamma_multiply(0.5),
                );
                canvas.frame(post, 4, 0.125, 0.4, canvas.points(2.0), theme::SQUAD);
            }
        }
    }
}

fn draw_path(canvas: &mut Canvas, view: &UnitView, at: Vec2) {
    let route = &view.unit.route;
    for (index, point) in route.iter().enumerate() {
        canvas.ring(point.centre(), 0.18, canvas.points(1.2), theme::goal("patrol").gamma_multiply(0.6));
        canvas.line(
            point.centre(),
            route[(index + 1) % route.len()].centre(),
            canvas.points(1.0),
            theme::goal("patrol").gamma_multiply(0.2),
        );
    }
    let colour = theme::goal(view.goal().unwrap_or("idle"));
    let end = view.path().fold(at, |from, corner| {
        canvas.dashes(from, corner, canvas.points(2.0), colour);
        corner
    });
    if let Some(aim) = view.aim().filter(|aim| aim.place.distance(at) > 0.6) {
        canvas.line(end, aim.place.nearest(end), canvas.points(1.0), colour.gamma_multiply(0.55));
        let radius = if matches!(aim.thing, Thing::Ground(_)) {
            0.25
        } else {
            aim.place.half * 1.3 + 0.4_f32.max(0.7 - aim.place.half)
        };
        canvas.ring(aim.place.centre, radius, canvas.points(1.5), colour.gamma_multiply(0.8));
    }
}
