//! Deposits, pickups and buildings.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Building, Deposit, Level, Pickup, TeamId, Thing};

use super::beliefs::is_plain_to;
use super::canvas::{Canvas, scatter};
use crate::window::{Screen, theme};

const SHADOW: Color32 = Color32::from_black_alpha(95);
const STONE: Color32 = Color32::from_rgb(206, 200, 186);
const TIMBER: Color32 = Color32::from_rgb(150, 106, 62);

pub fn draw(canvas: &mut Canvas, screen: &Screen) {
    let (game, view) = (screen.session.game(), &screen.view);
    let (level, believer) = (game.level(), screen.believer());
    let knowledge = &game.teams()[believer.map_or(TeamId::PLAYER, |believer| believer.unit.team)].knowledge;
    let shown = |thing, at, margin| view.shows(at, margin) && is_plain_to(screen, believer.as_ref(), thing);
    // What the team has not found yet is drawn faint.
    let strength = |known: bool| if known { 1.0 } else { 0.3 };
    for (id, deposit) in
        game.deposits().iter().filter(|&(id, deposit)| shown(Thing::Deposit(id), deposit.at.centre(), 1.0))
    {
        draw_deposit(canvas, level, deposit, strength(knowledge.deposit(id).is_some()));
    }
    for (id, pickup) in game.pickups().iter().filter(|&(id, pickup)| shown(Thing::Pickup(id), pickup.at.centre(), 1.0))
    {
        // A believer is shown one that has been taken, until it knows better.
        if !pickup.taken || believer.is_some() {
            draw_pickup(canvas, level, pickup, strength(knowledge.pickup(id).is_some()));
        }
    }
    for (id, building) in
        game.buildings().iter().filter(|&(id, building)| shown(Thing::Building(id), building.footprint.centre, 30.0))
    {
        let (centre, half) = (building.footprint.centre, building.footprint.half);
        if !building.stands() {
            draw_ruin(canvas, building);
            continue;
        }
        if screen.selection.building == Some(id) {
            canvas.frame(
                centre,
                4,
                0.125,
                (half + 0.15) * std::f32::consts::SQRT_2,
                canvas.points(2.5),
                Color32::WHITE,
            );
        }
        if let Some(rally) = building.rally.filter(|_| building.team == TeamId::PLAYER).map(|rally| rally.centre()) {
            if screen.selection.building == Some(id) {
                canvas.dashes(centre, rally, canvas.points(1.5), theme::TEXT);
            }
            flag(canvas, rally, 0.7, theme::team(level, building.team));
        }
        draw_building(canvas, level, building);
        if building.health < 1.0 {
            canvas.bar(centre - Vec2::Y * (half + 0.45), half * 1.8, building.health, theme::health(building.health));
        }
    }
}

fn draw_deposit(canvas: &mut Canvas, level: &Level, deposit: &Deposit, strength: f32) {
    let (at, colour) = (deposit.at.centre(), theme::resource(level, deposit.resource));
    canvas.oval(
        at + Vec2::Y * 0.12,
        Vec2::new(0.62, 0.46),
        Color32::from_rgb(70, 62, 48).gamma_multiply(0.8 * strength),
    );
    let lumps: [(f32, f32, f32); 6] = [
        (0.0, -0.08, 0.4),
        (-0.3, 0.14, 0.28),
        (0.3, 0.17, 0.26),
        (0.02, 0.3, 0.2),
        (-0.36, -0.2, 0.17),
        (0.38, -0.16, 0.16),
    ];
    // It shrinks with the logarithm of what is left, so a small pile and a great lode both show use.
    let fullness = ((deposit.amount as f32 + 1.0).ln() / 6.0).min(1.0);
    let mut shown: Vec<_> = lumps.into_iter().take((fullness * lumps.len() as f32).ceil() as usize).collect();
    shown.sort_by(|a, b| a.1.total_cmp(&b.1));
    for (index, (x, y, size)) in shown.into_iter().enumerate() {
        let (base, size, lean) =
            (at + Vec2::new(x, y), size * (0.7 + 0.4 * fullness), scatter(deposit.at, index as u32) * 0.5 - 0.25);
        let corners = [(lean, -1.2), (0.9, -0.3), (0.7, 0.6), (-0.1, 0.8), (-0.85, 0.5), (-0.9, -0.4)]
            .map(|(x, y)| Vec2::new(x, y));
        canvas.fan(
            corners.map(|corner| base + corner * (size + 0.045)),
            theme::darker(colour, 0.75).gamma_multiply(strength),
        );
        canvas.fan(corners.map(|corner| base + corner * size), theme::darker(colour, 0.22).gamma_multiply(strength));
        canvas.fan(
            [corners[0], corners[3], corners[4], corners[5]].map(|corner| base + corner * size),
            theme::lighter(colour, 0.12).gamma_multiply(strength),
        );
    }
}

fn draw_pickup(canvas: &mut Canvas, level: &Level, pickup: &Pickup, strength: f32) {
    let (at, half, heals) = (pickup.at.centre(), Vec2::new(0.28, 0.23), level.rules.pickup(pickup.kind).health > 0.0);
    canvas.rounded(at - half - 0.04, at + half + Vec2::new(0.04, 0.09), [0.09; 4], theme::INK.gamma_multiply(strength));
    canvas.rounded(
        at - half,
        at + half,
        [0.06; 4],
        if heals { theme::TEXT } else { Color32::from_rgb(104, 92, 58) }.gamma_multiply(strength),
    );
    let strokes: &[(Vec2, Vec2)] = if heals {
        &[(Vec2::ZERO, Vec2::X), (Vec2::ZERO, Vec2::Y)]
    } else {
        &[(Vec2::new(-0.15, 0.0), Vec2::Y), (Vec2::ZERO, Vec2::Y), (Vec2::new(0.15, 0.0), Vec2::Y)]
    };
    for &(offset, along) in strokes {
        let colour = if heals { Color32::from_rgb(30, 150, 90) } else { theme::ACCENT };
        canvas.line(at + offset - along * 0.16, at + offset + along * 0.16, 0.1, colour.gamma_multiply(strength));
    }
}

fn draw_building(canvas: &mut Canvas, level: &Level, building: &Building) {
    let (centre, half, colour) =
        (building.footprint.centre, building.footprint.half, theme::team(level, building.team));
    let at = |x: f32, y: f32| centre + Vec2::new(x, y) * half;
    if !building.is_built() {
        canvas.rounded(at(-0.95, -0.95), at(0.95, 0.95), [0.1; 4], Color32::from_rgb(104, 86, 62));
        canvas.rect(at(-0.78, 0.8 - 1.55 * building.progress()), at(0.78, 0.8), theme::darker(STONE, 0.15));
        for along in [-0.82, 0.0, 0.82] {
            canvas.line(at(along, -0.88), at(along, 0.88), 0.08, TIMBER);
            canvas.line(at(-0.88, along), at(0.88, along), 0.08, theme::lighter(TIMBER, 0.15));
        }
        flag(canvas, at(0.82, -0.82), 0.6, colour);
        return canvas.bar(at(0.0, 1.15), half * 1.8, building.progress(), theme::ACCENT);
    }
    canvas.rounded(at(-0.92, -0.8), at(1.1, 1.12), [0.2; 4], SHADOW);
    canvas.rounded(at(-0.94, -0.9), at(0.94, 0.98), [0.1; 4], theme::INK);
    canvas.rect(at(-0.88, 0.3), at(0.88, 0.92), theme::darker(STONE, 0.25));
    canvas.rounded(at(-0.17, 0.52), at(0.17, 0.92), [0.15, 0.15, 0.0, 0.0], theme::darker(TIMBER, 0.5));
    if level.rules.building(building.kind).stores {
        canvas.rect(at(-0.88, -0.84), at(0.88, 0.42), STONE);
        for (corners, shade) in [
            ([(-1, -1), (1, -1)], 0.0),
            ([(1, -1), (1, 1)], 0.35),
            ([(1, 1), (-1, 1)], 0.22),
            ([(-1, 1), (-1, -1)], 0.08),
        ] {
            let eaves = corners.map(|(x, y)| at(x as f32 * 0.62, y as f32 * 0.48 - 0.22));
            canvas.fan([at(0.0, -0.32), eaves[0], eaves[1]], theme::darker(colour, shade));
        }
        for (x, y) in [(-0.76, -0.76), (0.76, -0.76), (-0.76, 0.42), (0.76, 0.42)] {
            for (radius, colour) in
                [(0.3, theme::INK), (0.25, theme::lighter(STONE, 0.25)), (0.15, theme::darker(colour, 0.15))]
            {
                canvas.disc(at(x, y), radius * half, colour);
            }
        }
        flag(canvas, at(0.0, -0.32), 0.9, theme::lighter(colour, 0.3));
    } else {
        canvas.rect(at(-0.9, -0.86), at(0.9, -0.3), colour);
        canvas.rect(at(-0.9, -0.3), at(0.9, 0.4), theme::darker(colour, 0.28));
        canvas.line(at(-0.9, -0.3), at(0.9, -0.3), 0.06, theme::lighter(colour, 0.4));
        canvas.rect(at(0.4, -0.75), at(0.64, -0.42), theme::darker(STONE, 0.35));
        [-0.55, 0.55].into_iter().for_each(|x| canvas.rect(at(x - 0.13, 0.52), at(x + 0.13, 0.74), theme::ACCENT));
    }
    if let Some(&kind) = building.queue.first() {
        let seconds = building.trained as f32 / ironwill_sim::TICKS_PER_SECOND as f32;
        canvas.bar(at(0.0, 1.2), half * 1.8, seconds / level.rules.kind(kind).train_seconds, theme::ACCENT);
    }
}

fn draw_ruin(canvas: &mut Canvas, building: &Building) {
    let (centre, half) = (building.footprint.centre, building.footprint.half);
    canvas.disc(centre, half * 1.1, Color32::from_black_alpha(150));
    for piece in 0..14 {
        let at = centre + (Vec2::new(scatter(building.at, piece), scatter(building.at, piece + 20)) - 0.5) * half * 1.6;
        canvas.line(
            at,
            at + Vec2::from_angle(piece as f32) * 0.3,
            0.2,
            theme::darker(STONE, 0.35 + scatter(building.at, piece + 40) * 0.3),
        );
    }
}

fn flag(canvas: &mut Canvas, foot: Vec2, height: f32, colour: Color32) {
    let top = foot - Vec2::Y * height;
    canvas.line(foot, top, 0.06, theme::INK);
    canvas.fan([top, top + Vec2::new(0.45, 0.15), top + Vec2::Y * 0.32], colour);
}
