//! Tracers, hits, grenades, blasts and their marks, smoke and deaths.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_engine::Grenade;
use ironwill_map::Cell;

use super::canvas::Canvas;
use super::noise::noise;
use crate::feedback::{DEATH_SECONDS, Feedback};
use crate::frame::Draw;
use crate::look::theme;
use crate::session::{Clock, Session};
use crate::view::{FogOfWar, View};

const TRACER_SECONDS: f32 = 0.22;
const SPARK_SECONDS: f32 = 0.36;
const BLAST_SECONDS: f32 = 0.7;
const SMOKE: Color32 = Color32::from_rgb(214, 218, 224);
const SOOT: Color32 = Color32::from_rgb(62, 58, 60);
const DUST: Color32 = Color32::from_rgb(222, 206, 170);
const FLAME: Color32 = Color32::from_rgb(255, 214, 120);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        draw_scorches.after(Draw::Unseen).before(Draw::Fields),
    );
    app.add_systems(
        PostUpdate,
        (
            draw_shots,
            draw_projectiles,
            draw_grenades,
            draw_deaths,
            draw_blasts,
            draw_smoke,
        )
            .chain()
            .in_set(Draw::Effects),
    );
}

fn draw_scorches(
    mut canvas: ResMut<Canvas>,
    feedback: Res<Feedback>,
    view: Res<View>,
    fog: FogOfWar,
) {
    for blast in feedback
        .blasts()
        .filter(|blast| view.shows(blast.at, blast.radius) && fog.is_in_view(blast.at))
    {
        for (scale, alpha) in [(0.55, 55), (0.3, 85)] {
            let edge = (0..=16).map(|spike| scorch_corner(blast.at, blast.radius, scale, spike));
            canvas.fan(
                [blast.at].into_iter().chain(edge),
                Color32::from_black_alpha(alpha),
            );
        }
    }
}

/// One of the 16 corners of a star-shaped scorch mark.
fn scorch_corner(centre: Vec2, radius: f32, scale: f32, spike: u32) -> Vec2 {
    let length = if spike.is_multiple_of(2) {
        0.6
    } else {
        0.8 + noise(Cell::of(centre), spike) * 0.5
    };
    let direction = Vec2::from_angle(spike as f32 * std::f32::consts::TAU / 16.0);
    centre + direction * Vec2::new(1.0, 0.7) * radius * scale * length
}

fn draw_shots(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let game = session.game();
    let tracer_width = canvas.points(2.2);
    for shot in game.gunfire().shots.iter().filter(|shot| !shot.is_slow) {
        if !view.shows(shot.to, 10.0) || !fog.is_in_view(shot.to) && !fog.is_in_view(shot.from) {
            continue;
        }
        let age = clock.render_time(&session).since(shot.tick);
        let flown = age / TRACER_SECONDS;
        if flown < 1.0 && !shot.melee {
            let muzzle = shot.from.move_towards(shot.to, 0.8) - Vec2::Y * 0.25;
            let tail = muzzle.lerp(shot.to, flown * 0.9);
            let head = muzzle.lerp(shot.to, (flown + 0.45).min(1.0));
            canvas.line(
                tail,
                head,
                tracer_width,
                theme::lighter(theme::team(game.level(), shot.team), 0.6),
            );
            canvas.disc(muzzle, 0.28 * (1.0 - flown * 2.0).max(0.0), FLAME);
        }
        let burst = age / SPARK_SECONDS;
        if (0.3..1.0).contains(&burst) {
            draw_dust(
                &mut canvas,
                shot.to + Vec2::Y * 0.3,
                (shot.to - shot.from).normalize_or_zero(),
                burst,
            );
        }
        if shot.hit && (0.3..1.0).contains(&burst) {
            for spark in 0..5 {
                let direction = Vec2::from_angle(spark as f32 * 1.26 + shot.tick.0 as f32);
                let tail = shot.to + direction * burst * 0.35;
                canvas.line(
                    tail,
                    tail + direction * 0.2,
                    0.06,
                    FLAME.gamma_multiply(1.3 - burst),
                );
            }
        }
    }
}

fn draw_projectiles(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let (game, moment) = (session.game(), clock.render_time(&session));
    for projectile in &game.gunfire().projectiles {
        // A shot that is going to hit follows its victim.
        let victim = projectile
            .hit
            .and_then(|(victim, _)| game.unit(victim.unit()?));
        let to = victim.map_or(projectile.to, |victim| moment.position(&victim));
        let flown = (moment.since(projectile.sent)
            / projectile.arrives.since(projectile.sent).max(0.01))
        .min(1.0);
        let at = projectile.from.lerp(to, flown);
        if !view.shows(at, 2.0) || !fog.is_in_view(at) {
            continue;
        }
        let team_colour = theme::lighter(theme::team(game.level(), projectile.team), 0.6);
        if let Some(kind) = projectile.pickup {
            let above = at - Vec2::Y * flown * (1.0 - flown) * 5.0;
            canvas.disc(at, 0.15, Color32::from_black_alpha(120));
            canvas.disc(above, 0.24, theme::INK);
            canvas.disc(
                above,
                0.18,
                game.level()
                    .rules
                    .pickup(kind)
                    .colour
                    .map_or(team_colour, theme::rgb),
            );
        } else {
            canvas.line(
                at.move_towards(projectile.from, 0.6),
                at,
                0.07,
                team_colour.gamma_multiply(0.6),
            );
            canvas.disc(at, 0.11, team_colour);
        }
    }
}

/// Dust that is kicked up at `at` and drifts `onward`. `age` is from 0 to 1.
fn draw_dust(canvas: &mut Canvas, at: Vec2, onward: Vec2, age: f32) {
    for (aside, size) in [(-0.5, 0.8), (0.1, 1.1), (0.6, 0.7)] {
        let drift = (onward + onward.perp() * aside) * 0.55 - Vec2::Y * 0.3 * size;
        canvas.disc(
            at + drift * age,
            size * (0.08 + 0.2 * age),
            DUST.gamma_multiply(0.75 * (1.0 - age)),
        );
    }
}

fn draw_grenades(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let ring_width = canvas.points(1.5);
    let is_shown = |grenade: &&Grenade| {
        view.shows(
            grenade.to,
            grenade.from.distance(grenade.to) + grenade.blast,
        ) && fog.is_in_view(grenade.to)
    };
    for grenade in session.game().gunfire().grenades.iter().filter(is_shown) {
        let age = clock.render_time(&session).since(grenade.thrown);
        let flown = (age / grenade.flight.max(0.01)).min(1.0);
        let ground = grenade.from.lerp(grenade.to, flown);
        let height = flown * (1.0 - flown) * 6.0;
        if flown >= 1.0 {
            let pulse = 0.55 + 0.4 * (age * 18.0).sin();
            canvas.ring(
                ground,
                grenade.blast,
                ring_width,
                theme::BAD.gamma_multiply(pulse),
            );
        }
        canvas.disc(ground, 0.13, Color32::from_black_alpha(120));
        canvas.disc(ground - Vec2::Y * height, 0.18, theme::INK);
        canvas.disc(ground - Vec2::Y * height, 0.08, theme::BAD);
    }
}

fn draw_deaths(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    feedback: Res<Feedback>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let game = session.game();
    for &(id, tick) in feedback.deaths() {
        let is_shown = |at| view.shows(at, 1.5) && fog.is_in_view(at);
        let Some(fallen) = game.unit(id).filter(|fallen| is_shown(fallen.body.at)) else {
            continue;
        };
        let progress = (clock.render_time(&session).since(tick) / DEATH_SECONDS).min(1.0);
        let colour = theme::team(game.level(), fallen.unit.team);
        for side in [Vec2::X, Vec2::NEG_X] {
            draw_dust(
                &mut canvas,
                fallen.body.at + Vec2::Y * 0.3,
                side * 1.6,
                progress,
            );
        }
        for shard in 0..7 {
            let direction = Vec2::from_angle(shard as f32 * 0.9 + tick.0 as f32);
            let at = fallen.body.at + direction * (0.2 + 0.9 * progress.sqrt());
            let corners = [direction, direction.perp() * 0.7, -direction.perp() * 0.7];
            canvas.fan(
                corners.map(|corner| at + corner * 0.24 * (1.0 - progress)),
                colour,
            );
        }
        canvas.ring(
            fallen.body.at,
            0.3 + 0.7 * progress,
            0.08,
            Color32::WHITE.gamma_multiply(0.7 * (1.0 - progress)),
        );
    }
}

fn draw_blasts(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    fog: FogOfWar,
) {
    let blasts = session.game().gunfire().blasts.iter();
    for blast in
        blasts.filter(|blast| view.shows(blast.at, blast.radius * 1.2) && fog.is_in_view(blast.at))
    {
        let progress = (clock.render_time(&session).since(blast.tick) / BLAST_SECONDS).min(1.0);
        let radius = blast.radius * (0.5 + 0.5 * (progress * 4.0).min(1.0));
        canvas.ring(
            blast.at,
            radius * (1.0 + 0.15 * progress),
            0.1,
            Color32::WHITE.gamma_multiply(0.7 * (1.0 - progress)),
        );
        let random = |salt| noise(Cell::of(blast.at), salt);
        for puff in 0..9 {
            let outward = Vec2::from_angle(puff as f32 * 2.4) * radius * 0.6 * random(puff).sqrt();
            let at = blast.at + outward - Vec2::Y * progress * (0.4 + random(puff + 9));
            let size = radius * (0.25 + 0.2 * random(puff + 18));
            canvas.disc(
                at,
                size * (0.8 + 0.5 * progress),
                SOOT.gamma_multiply(0.75 * (1.0 - progress * progress)),
            );
            let heat = (1.0 - progress * (1.6 + random(puff + 27))).max(0.0);
            canvas.disc(at, size * heat, Color32::from_rgb(240, 120, 36));
            canvas.disc(at, size * heat * heat * 0.7, FLAME);
        }
        for clod in 0..12 {
            let flight = Vec2::from_angle(clod as f32 * 0.53)
                * blast.radius
                * (0.6 + random(clod + 36) * 0.7)
                * progress;
            canvas.disc(
                blast.at + flight - Vec2::Y * progress * (1.0 - progress) * 4.0,
                0.09 * (1.3 - progress),
                theme::INK,
            );
        }
    }
}

fn draw_smoke(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    fog: FogOfWar,
) {
    const PUFFS: usize = 16;
    let clouds = session.game().gunfire().clouds.iter();
    for cloud in
        clouds.filter(|cloud| view.shows(cloud.at, cloud.radius + 8.0) && fog.is_in_view(cloud.at))
    {
        let age = clock.render_time(&session).since(cloud.thrown);
        let flown = age / Grenade::FLIGHT_SECONDS;
        if flown < 1.0 {
            canvas.disc(
                cloud.from.lerp(cloud.at, flown) - Vec2::Y * flown * (1.0 - flown) * 6.0,
                0.16,
                SMOKE,
            );
            continue;
        }
        let spread = cloud.radius * ((flown - 1.0) * 2.0 + 0.3).min(1.0);
        let thickness = (cloud.until.since(cloud.thrown) - age).clamp(0.0, 1.0);
        for puff in 0..PUFFS {
            // The golden angle fills a disc evenly.
            let direction = Vec2::from_angle(puff as f32 * 2.4 + age * 0.15);
            let at = cloud.at + direction * spread * 0.7 * (puff as f32 / PUFFS as f32).sqrt();
            canvas.disc(
                at,
                spread * (0.38 + 0.05 * (age + puff as f32).sin()),
                SMOKE.gamma_multiply(0.16 * thickness),
            );
        }
    }
}
