//! Buildings. A building's function decides its appearance, so a kind from a rule file needs no art
//! of its own.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::Game;
use ironwill_level::{Building, Level};
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{TeamId, Thing};

use super::canvas::Canvas;
use super::indicators::{draw_pennants, draw_variables};
use super::masonry::{
    SHADOW, STONE, TIMBER, battlements, cast_shadow, door, roof, stone_wall, window,
};
use super::noise::noise;
use super::statuses::{draw_riders, draw_statuses};
use crate::frame::Draw;
use crate::look::theme;
use crate::session::Session;
use crate::view::{FogOfWar, Selection, View, Viewpoint};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_buildings.in_set(Draw::Buildings));
}

fn draw_buildings(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    view: Res<View>,
    selection: Res<Selection>,
    viewpoint: Viewpoint,
    fog: FogOfWar,
) {
    let game = session.game();
    let is_shown = |id, building: &Building| {
        view.shows(building.footprint.centre, 30.0) && viewpoint.shows(Thing::Building(id))
    };
    let mut buildings: Vec<_> = game
        .buildings()
        .iter()
        .filter(|&(id, building)| is_shown(id, building))
        .collect();
    // Ruins lie under the rest, and a tower stands in front of what is behind it.
    buildings.sort_by_key(|(_, building)| (building.stands(), building.at.y));
    let joins = |building: &Building| {
        building.is_working() && game.level().rules.building(building.kind).size == 1
    };
    let wall_cells: BTreeSet<Cell> = buildings
        .iter()
        .filter(|(_, building)| joins(building))
        .map(|(_, building)| building.at)
        .collect();
    for (id, building) in buildings {
        if building.stands() {
            let mut believed = Cow::Borrowed(building);
            if fog.owner(id) != building.team {
                believed.to_mut().team = fog.owner(id);
            }
            draw_standing(
                &mut canvas,
                game,
                &believed,
                &wall_cells,
                selection.building() == Some(id),
            );
            let Footprint { centre, half } = building.footprint;
            if fog.knows_state_of(building) {
                draw_statuses(&mut canvas, game, Thing::Building(id), centre, 2.0 * half);
                draw_riders(
                    &mut canvas,
                    game,
                    Thing::Building(id),
                    centre + Vec2::Y * (half - 0.1),
                );
                draw_pennants(&mut canvas, game, id.into(), centre);
                draw_variables(
                    &mut canvas,
                    game,
                    id.into(),
                    centre + Vec2::Y * (half + 0.25),
                    (half * 1.8).max(1.2),
                );
            }
        } else {
            draw_ruin(&mut canvas, building);
        }
    }
}

/// `wall_cells` holds the cells that a wall joins up with.
fn draw_standing(
    canvas: &mut Canvas,
    game: &Game,
    building: &Building,
    wall_cells: &BTreeSet<Cell>,
    is_selected: bool,
) {
    let level = game.level();
    let kind = level.rules_of(building.team).building(building.kind);
    let Footprint { centre, half } = building.footprint;
    if is_selected {
        let radius = (half + 0.15) * std::f32::consts::SQRT_2;
        canvas.polygon_outline(centre, 4, 0.125, radius, canvas.points(2.5), Color32::WHITE);
    }
    if building.team == TeamId::PLAYER
        && let Some(rally) = building.rally
    {
        if is_selected {
            canvas.dashes(centre, rally.centre(), canvas.points(1.5), theme::TEXT);
        }
        flag(
            canvas,
            rally.centre(),
            0.7,
            theme::team(level, building.team),
        );
    }
    if !building.is_built() {
        draw_site(canvas, level, building);
    } else if kind.barrier
        && !(building.attributes.blocks_allies && building.attributes.blocks_enemies)
    {
        draw_archway(canvas, level, building);
    } else if kind.barrier {
        draw_wall(canvas, level, building, wall_cells);
    } else if kind.landmark && kind.colour.is_none() {
        draw_landmark(canvas, level, building);
    } else if kind.weapon.is_some() {
        draw_tower(canvas, game, building);
    } else {
        draw_hall(canvas, level, building);
    }
    if kind.chimney && building.is_built() {
        draw_chimney(canvas, building, game.tick().seconds());
    }
    if is_selected && let Some(weapon) = kind.weapon {
        canvas.ring(
            centre,
            building
                .attributes
                .range_of(level.rules_of(building.team).range(weapon)),
            canvas.points(1.2),
            theme::TEXT.gamma_multiply(0.5),
        );
    }
    if building.health < 1.0 {
        canvas.bar(
            centre - Vec2::Y * (half * if kind.weapon.is_some() { 2.4 } else { 1.4 } + 0.3),
            half * 1.8,
            building.health,
            theme::health(building.health),
        );
    }
}

/// A construction site, whose walls rise behind the scaffold as materials arrive.
fn draw_site(canvas: &mut Canvas, level: &Level, building: &Building) {
    let half = building.footprint.half;
    let at = |x: f32, y: f32| building.footprint.centre + Vec2::new(x, y) * half;
    let top = 0.8 - 1.55 * building.progress();
    canvas.rounded(
        at(-0.95, -0.95),
        at(0.95, 0.95),
        [0.1; 4],
        Color32::from_rgb(104, 86, 62),
    );
    canvas.rect(at(-0.78, top), at(0.78, 0.8), theme::darker(STONE, 0.15));
    for course in (1..6)
        .map(|course| 0.8 - course as f32 * 0.26)
        .filter(|&course| course > top)
    {
        canvas.line(
            at(-0.78, course),
            at(0.78, course),
            0.03,
            theme::darker(STONE, 0.4),
        );
    }
    for along in [-0.82, 0.0, 0.82] {
        canvas.line(at(along, -0.88), at(along, 0.88), 0.08 * half, TIMBER);
        canvas.line(
            at(-0.88, along),
            at(0.88, along),
            0.08 * half,
            theme::lighter(TIMBER, 0.15),
        );
    }
    flag(
        canvas,
        at(0.82, -0.82),
        0.6,
        theme::team(level, building.team),
    );
    canvas.bar(
        at(0.0, 1.15),
        half * 1.8,
        building.progress(),
        theme::ACCENT,
    );
}

fn draw_wall(canvas: &mut Canvas, level: &Level, building: &Building, wall_cells: &BTreeSet<Cell>) {
    let Footprint { centre, half } = building.footprint;
    let reach = |dx, dy, alone: f32| {
        if wall_cells.contains(&building.at.offset(dx, dy)) {
            half
        } else {
            alone * half
        }
    };
    for (inset, foot, colour) in [
        (0.86, 0.98, theme::INK),
        (0.74, 0.88, theme::darker(STONE, 0.4)),
        (0.74, 0.4, STONE),
    ] {
        let min = Vec2::new(reach(-1, 0, inset), reach(0, -1, inset));
        let max = Vec2::new(reach(1, 0, inset), reach(0, 1, foot));
        canvas.rect(centre - min, centre + max, colour);
    }
    let stud = centre - Vec2::Y * 0.17 * half;
    canvas.rounded(
        stud - 0.3 * half,
        stud + 0.3 * half,
        [0.04; 4],
        theme::darker(theme::team(level, building.team), 0.15),
    );
}

/// A barrier that lets somebody through. It has bars while it stops enemies.
fn draw_archway(canvas: &mut Canvas, level: &Level, building: &Building) {
    let Footprint { centre, half } = building.footprint;
    let at = |x: f32, y: f32| centre + Vec2::new(x, y) * half;
    for x in [-0.35, 0.0, 0.35]
        .into_iter()
        .filter(|_| building.attributes.blocks_enemies)
    {
        canvas.line(at(x, -0.8), at(x, 0.9), 0.07, theme::INK);
    }
    for x in [-1.0, 0.6] {
        stone_wall(canvas, at(x, -0.9), at(x + 0.4, 0.95), STONE);
    }
    stone_wall(
        canvas,
        at(-1.0, -1.3),
        at(1.0, -0.75),
        theme::team(level, building.team),
    );
}

fn draw_tower(canvas: &mut Canvas, game: &Game, building: &Building) {
    let Footprint { centre, half } = building.footprint;
    let colour = theme::team(game.level(), building.team);
    let at = |x: f32, y: f32| centre + Vec2::new(x, y) * half;
    cast_shadow(canvas, at(-0.8, -0.2), at(0.8, 0.9), 2.4 * half);
    stone_wall(canvas, at(-0.75, -1.2), at(0.75, 0.9), STONE);
    door(canvas, at(0.0, 0.9), Vec2::new(0.5, 0.75) * half);
    canvas.rect(at(-0.08, -0.7), at(0.08, -0.25), theme::INK);
    stone_wall(
        canvas,
        at(-0.95, -1.5),
        at(0.95, -1.05),
        theme::lighter(STONE, 0.15),
    );
    let top = at(0.0, -1.75);
    let last_shot = game
        .gunfire()
        .shots
        .iter()
        .rfind(|shot| shot.from == centre);
    let aim = last_shot.map_or(Vec2::new(0.6, 0.8), |shot| {
        (shot.to - top).normalize_or_zero()
    });
    canvas.disc(top, 0.58 * half, theme::INK);
    canvas.disc(top, 0.48 * half, colour);
    canvas.line(top, top + aim * 1.4 * half, 0.15, theme::INK);
    battlements(canvas, at(-0.95, -1.5), 1.9 * half);
}

/// A plinth, on ground of its owner's colour.
fn draw_landmark(canvas: &mut Canvas, level: &Level, building: &Building) {
    let Footprint { centre, half } = building.footprint;
    let colour = theme::team(level, building.team);
    canvas.disc(centre, half + 1.0, colour.gamma_multiply(0.18));
    canvas.ring(centre, half + 1.0, 0.07, colour.gamma_multiply(0.8));
    canvas.oval(
        centre + Vec2::new(0.12, 0.2),
        Vec2::splat(half * 1.05),
        SHADOW,
    );
    for (size, colour) in [
        (1.05, theme::INK),
        (0.93, STONE),
        (0.66, theme::INK),
        (0.56, colour),
    ] {
        canvas.disc(centre, half * size, colour);
    }
}

fn draw_hall(canvas: &mut Canvas, level: &Level, building: &Building) {
    let Footprint { centre, half } = building.footprint;
    let own_colour = level.rules_of(building.team).building(building.kind).colour;
    let colour = own_colour.map_or(theme::team(level, building.team), theme::rgb);
    let at = |x: f32, y: f32| centre + Vec2::new(x, y) * half;
    cast_shadow(canvas, at(-0.9, -0.4), at(0.9, 0.92), 1.3 * half);
    if level.rules_of(building.team).building(building.kind).stores {
        stone_wall(canvas, at(-0.5, -0.7), at(0.5, 0.2), STONE);
        roof(
            canvas,
            at(-0.64, -0.7),
            at(0.64, -0.7),
            0.65 * half,
            0.12,
            colour,
        );
        window(canvas, at(0.0, -0.35), Vec2::new(0.07, 0.12) * half);
        flag(canvas, at(0.0, -1.35), 0.6, theme::lighter(colour, 0.3));
        stone_wall(canvas, at(-0.7, 0.15), at(0.7, 0.88), STONE);
        battlements(canvas, at(-0.5, 0.15), half);
        door(canvas, at(0.0, 0.88), Vec2::new(0.42, 0.52) * half);
        for x in [-0.74, 0.74] {
            stone_wall(canvas, at(x - 0.21, -0.1), at(x + 0.21, 0.95), STONE);
            roof(
                canvas,
                at(x - 0.3, -0.1),
                at(x + 0.3, -0.1),
                0.5 * half,
                0.05,
                colour,
            );
            canvas.rect(at(x - 0.04, 0.25), at(x + 0.04, 0.5), theme::INK);
        }
    } else {
        stone_wall(
            canvas,
            at(0.38, -1.1),
            at(0.62, -0.5),
            theme::darker(STONE, 0.2),
        );
        stone_wall(canvas, at(-0.82, 0.05), at(0.82, 0.9), STONE);
        roof(
            canvas,
            at(-0.98, 0.08),
            at(0.98, 0.08),
            0.95 * half,
            0.68,
            colour,
        );
        door(canvas, at(0.0, 0.9), Vec2::new(0.34, 0.52) * half);
        for x in [-0.52, 0.52] {
            window(canvas, at(x, 0.5), Vec2::splat(0.1 * half));
        }
    }
    if own_colour.is_some() && Some(building.team) != level.nobody() {
        flag(
            canvas,
            at(-0.75, -0.6),
            0.7,
            theme::team(level, building.team),
        );
    }
    if let Some(&kind) = building.queue.first() {
        let seconds = building.trained as f32 / ironwill_rules::TICKS_PER_SECOND as f32;
        canvas.bar(
            at(0.0, 1.2),
            half * 1.8,
            seconds / level.rules_of(building.team).kind(kind).train_seconds,
            theme::ACCENT,
        );
    }
}

/// A smoking chimney, and the glow of the fire in the door.
fn draw_chimney(canvas: &mut Canvas, building: &Building, seconds: f64) {
    let at = |x: f32, y: f32| building.footprint.centre + Vec2::new(x, y) * building.footprint.half;
    let flicker = (seconds * 9.0).sin() as f32 * 0.15 + 0.15;
    canvas.rounded(
        at(-0.26, 0.48),
        at(0.26, 0.92),
        [0.2, 0.2, 0.0, 0.0],
        theme::lighter(Color32::from_rgb(255, 120, 30), flicker),
    );
    canvas.rect(at(0.3, -1.3), at(0.74, -0.4), theme::INK);
    canvas.rect(at(0.36, -1.24), at(0.68, -0.44), theme::darker(STONE, 0.3));
    for puff in 0..4 {
        let age = (seconds * 0.35 + f64::from(puff) / 4.0).fract() as f32;
        let colour = Color32::from_gray(205).gamma_multiply(0.55 * (1.0 - age));
        canvas.disc(
            at(0.52, -1.35) + Vec2::new(age * age * 0.7, -age * 1.3),
            0.16 + age * 0.3,
            colour,
        );
    }
}

fn draw_ruin(canvas: &mut Canvas, building: &Building) {
    let Footprint { centre, half } = building.footprint;
    canvas.disc(centre, half * 1.1, Color32::from_black_alpha(150));
    for piece in 0..14 {
        let at = centre
            + (Vec2::new(noise(building.at, piece), noise(building.at, piece + 20)) - 0.5)
                * half
                * 1.6;
        canvas.line(
            at,
            at + Vec2::from_angle(piece as f32) * 0.3,
            0.2,
            theme::darker(STONE, 0.35 + noise(building.at, piece + 40) * 0.3),
        );
    }
}

fn flag(canvas: &mut Canvas, foot: Vec2, height: f32, colour: Color32) {
    let top = foot - Vec2::Y * height;
    canvas.line(foot, top, 0.06, theme::INK);
    canvas.fan(
        [top, top + Vec2::new(0.45, 0.15), top + Vec2::Y * 0.32],
        colour,
    );
}
