//! Tracers, hits, grenades, blasts and deaths.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Grenade, Tick};

use super::canvas::Canvas;
use crate::window::news::DEATH_SECONDS;
use crate::window::{Screen, theme};

const TRACER_SECONDS: f32 = 0.22;
const SPARK_SECONDS: f32 = 0.36;
const BLAST_SECONDS: f32 = 0.7;
const FLAME: Color32 = Color32::from_rgb(255, 214, 120);

pub fn draw(canvas: &mut Canvas, screen: &Screen) {
    let (game, view) = (screen.session.game(), &screen.view);
    let age = |tick: Tick| (screen.session.seconds() - Tick(tick.0 + 1).seconds() as f32).max(0.0);
    for shot in game
        .gunfire()
        .shots
        .iter()
        .filter(|shot| view.shows(shot.to, 10.0) && (screen.is_in_view(shot.to) || screen.is_in_view(shot.from)))
    {
        let (flown, muzzle) = (age(shot.tick) / TRACER_SECONDS, shot.from.move_towards(shot.to, 0.8));
        if flown < 1.0 && !shot.melee {
            let colour = theme::lighter(theme::team(game.level(), shot.team), 0.6);
            canvas.line(
                muzzle.lerp(shot.to, flown * 0.9),
                muzzle.lerp(shot.to, (flown + 0.45).min(1.0)),
                canvas.points(1.8),
                colour,
            );
            canvas.disc(muzzle, 0.2 * (1.0 - flown * 2.0).max(0.0), FLAME);
        }
        let burst = age(shot.tick) / SPARK_SECONDS;
        if shot.hit && (0.3..1.0).contains(&burst) {
            for direction in (0..5).map(|spark| Vec2::from_angle(spark as f32 * 1.26 + shot.tick.0 as f32)) {
                canvas.line(
                    shot.to + direction * burst * 0.35,
                    shot.to + direction * (burst * 0.35 + 0.2),
                    0.06,
                    FLAME.gamma_multiply(1.3 - burst),
                );
            }
        }
    }
    for grenade in game.gunfire().grenades.iter().filter(|grenade| screen.is_in_view(grenade.to)) {
        let flown = (age(grenade.thrown) / Grenade::FLIGHT_SECONDS).min(1.0);
        let (ground, height) = (grenade.from.lerp(grenade.to, flown), flown * (1.0 - flown) * 6.0);
        if flown >= 1.0 {
            canvas.ring(
                ground,
                grenade.blast,
                canvas.points(1.5),
                theme::BAD.gamma_multiply(0.55 + 0.4 * (age(grenade.thrown) * 18.0).sin()),
            );
        }
        canvas.disc(ground, 0.13, Color32::from_black_alpha(120));
        canvas.disc(ground - Vec2::Y * height, 0.18, theme::INK);
        canvas.disc(ground - Vec2::Y * height, 0.08, theme::BAD);
    }
    for (fallen, tick) in screen
        .session
        .news
        .deaths
        .iter()
        .filter_map(|&(id, tick)| Some((game.unit(id)?, tick)))
        .filter(|(fallen, _)| screen.is_in_view(fallen.body.at))
    {
        let (spent, colour) = ((age(tick) / DEATH_SECONDS).min(1.0), theme::team(game.level(), fallen.unit.team));
        for direction in (0..7).map(|shard| Vec2::from_angle(shard as f32 * 0.9 + tick.0 as f32)) {
            let at = fallen.body.at + direction * (0.2 + 0.9 * spent.sqrt());
            canvas.fan(
                [direction, direction.perp() * 0.7, -direction.perp() * 0.7]
                    .map(|corner| at + corner * 0.24 * (1.0 - spent)),
                colour,
            );
        }
        canvas.ring(fallen.body.at, 0.3 + 0.7 * spent, 0.08, Color32::WHITE.gamma_multiply(0.7 * (1.0 - spent)));
    }
    for blast in game.gunfire().blasts.iter().filter(|blast| screen.is_in_view(blast.at)) {
        let spent = (age(blast.tick) / BLAST_SECONDS).min(1.0);
        let radius = blast.radius * (0.5 + 0.5 * (spent * 4.0).min(1.0));
        canvas.disc(blast.at, radius, Color32::from_rgb(235, 120, 40).gamma_multiply(0.7 * (1.0 - spent)));
        canvas.disc(blast.at, radius * 0.7 * (1.0 - spent), FLAME.gamma_multiply(1.0 - spent * spent));
        canvas.ring(blast.at, radius * (1.0 + 0.15 * spent), 0.1, Color32::WHITE.gamma_multiply(0.8 * (1.0 - spent)));
    }
}
