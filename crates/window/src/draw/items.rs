//! Deposits and pickups.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_level::{Deposit, Level, Pickup};
use ironwill_rules::{TeamId, Thing};

use super::canvas::Canvas;
use super::indicators::draw_pennant;
use super::noise::noise;
use crate::frame::Draw;
use crate::look::theme;
use crate::session::Session;
use crate::view::{View, Viewpoint};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_items.in_set(Draw::Fixtures));
}

fn draw_items(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    view: Res<View>,
    viewpoint: Viewpoint,
) {
    let game = session.game();
    let viewer = viewpoint.viewer();
    let team = viewer.map_or(TeamId::PLAYER, |viewer| viewer.unit.team);
    let knowledge = &game.teams()[team].knowledge;
    let is_shown = |thing, at| view.shows(at, 1.0) && viewpoint.shows(thing);
    // What the team has not found yet is drawn faint.
    let opacity = |known: bool| if known { 1.0 } else { 0.3 };
    for (id, deposit) in game.deposits().iter() {
        if is_shown(Thing::Deposit(id), deposit.at.centre()) {
            draw_deposit(
                &mut canvas,
                game.level(),
                deposit,
                opacity(knowledge.deposit(id).is_some()),
            );
        }
    }
    for (id, pickup) in game.pickups().iter() {
        // When the view shows a unit's beliefs, a taken pickup stays until that unit learns of it.
        let seems_there = !pickup.taken || viewer.is_some();
        if seems_there && is_shown(Thing::Pickup(id), pickup.at.centre()) {
            draw_pickup(
                &mut canvas,
                game.level(),
                pickup,
                opacity(knowledge.pickup(id).is_some()),
            );
        }
    }
}

fn draw_deposit(canvas: &mut Canvas, level: &Level, deposit: &Deposit, opacity: f32) {
    let at = deposit.at.centre();
    let colour = theme::resource(level, deposit.resource);
    if level.rules.is_flat(deposit.resource) {
        return draw_patch(canvas, deposit, colour.gamma_multiply(opacity));
    }
    canvas.oval(
        at + Vec2::Y * 0.12,
        Vec2::new(0.62, 0.46),
        Color32::from_rgb(70, 62, 48).gamma_multiply(0.8 * opacity),
    );
    let lumps: [(f32, f32, f32); 6] = [
        (0.0, -0.08, 0.4),
        (-0.3, 0.14, 0.28),
        (0.3, 0.17, 0.26),
        (0.02, 0.3, 0.2),
        (-0.36, -0.2, 0.17),
        (0.38, -0.16, 0.16),
    ];
    // The pile shrinks with the logarithm of what is left, so that both small and large deposits
    // visibly deplete.
    let fullness = ((deposit.amount as f32 + 1.0).ln() / 6.0).min(1.0);
    let mut shown: Vec<_> = lumps
        .into_iter()
        .take((fullness * lumps.len() as f32).ceil() as usize)
        .collect();
    shown.sort_by(|a, b| a.1.total_cmp(&b.1));
    for (index, (x, y, size)) in shown.into_iter().enumerate() {
        let base = at + Vec2::new(x, y);
        let size = size * (0.7 + 0.4 * fullness);
        let lean = noise(deposit.at, index as u32) * 0.5 - 0.25;
        if level.rules.grows(deposit.resource) {
            draw_tree(canvas, base, size * 1.25, colour, opacity);
            continue;
        }
        if level.rules.is_in_blocks(deposit.resource) {
            draw_block(canvas, base, size * 0.85, colour, opacity);
            continue;
        }
        let corners = [
            (lean, -1.2),
            (0.9, -0.3),
            (0.7, 0.6),
            (-0.1, 0.8),
            (-0.85, 0.5),
            (-0.9, -0.4),
        ]
        .map(|(x, y)| Vec2::new(x, y));
        canvas.fan(
            corners.map(|corner| base + corner * (size + 0.045)),
            theme::darker(colour, 0.75).gamma_multiply(opacity),
        );
        canvas.fan(
            corners.map(|corner| base + corner * size),
            theme::darker(colour, 0.22).gamma_multiply(opacity),
        );
        canvas.fan(
            [corners[0], corners[3], corners[4], corners[5]].map(|corner| base + corner * size),
            theme::lighter(colour, 0.12).gamma_multiply(opacity),
        );
    }
}

fn draw_block(canvas: &mut Canvas, middle: Vec2, half: f32, colour: Color32, opacity: f32) {
    let corner = Vec2::new(half, half * 0.85);
    canvas.rect(
        middle - corner - 0.04,
        middle + corner + 0.04,
        theme::darker(colour, 0.75).gamma_multiply(opacity),
    );
    canvas.rect(
        middle - corner,
        middle + corner,
        theme::darker(colour, 0.3).gamma_multiply(opacity),
    );
    canvas.rect(
        middle - corner,
        middle + Vec2::X * half,
        colour.gamma_multiply(opacity),
    );
}

/// Tufts of grass, whose number and height show how full the deposit is.
fn draw_patch(canvas: &mut Canvas, deposit: &Deposit, colour: Color32) {
    const TUFTS: u32 = 7;
    let fullness = (deposit.amount as f32 / deposit.most.max(1) as f32).min(1.0);
    let at = deposit.at.centre();
    canvas.oval(
        at,
        Vec2::new(0.75, 0.6),
        colour.gamma_multiply(0.3 * fullness),
    );
    for tuft in 0..(fullness * TUFTS as f32).ceil() as u32 {
        let foot = at
            + (Vec2::new(noise(deposit.at, tuft), noise(deposit.at, tuft + TUFTS))
                - Vec2::new(0.5, 0.35))
                * 1.1;
        for lean in [-0.14, 0.0, 0.14] {
            let tip = foot + Vec2::new(lean, -0.2 - 0.2 * fullness);
            canvas.fan([foot - Vec2::X * 0.05, tip, foot + Vec2::X * 0.05], colour);
        }
    }
}

fn draw_tree(canvas: &mut Canvas, foot: Vec2, size: f32, bark: Color32, opacity: f32) {
    const NEEDLES: Color32 = Color32::from_rgb(52, 124, 78);
    canvas.line(
        foot + Vec2::Y * size * 0.6,
        foot,
        size * 0.4,
        bark.gamma_multiply(opacity),
    );
    for (rise, width) in [(0.0, 1.0), (0.65, 0.72)] {
        let tier = [(0.0, -1.35), (width, 0.15), (-width, 0.15)]
            .map(|(x, y)| Vec2::new(x, y - rise) * size);
        let middle = (tier[0] + tier[1] + tier[2]) / 3.0;
        canvas.fan(
            tier.map(|corner| foot + corner + (corner - middle).normalize() * 0.08),
            theme::INK.gamma_multiply(opacity),
        );
        canvas.fan(
            tier.map(|corner| foot + corner),
            theme::darker(NEEDLES, 0.25).gamma_multiply(opacity),
        );
        canvas.fan(
            [tier[0], tier[2].midpoint(tier[1]), tier[2]].map(|corner| foot + corner),
            theme::lighter(NEEDLES, 0.1).gamma_multiply(opacity),
        );
    }
}

fn draw_pickup(canvas: &mut Canvas, level: &Level, pickup: &Pickup, opacity: f32) {
    let at = pickup.at.centre();
    let half = Vec2::new(0.28, 0.23);
    let kind = level.rules.pickup(pickup.kind);
    let held = kind.holds.first().map(|&(resource, _)| resource);
    if let Some(colour) = kind
        .colour
        .map(theme::rgb)
        .or(held.map(|resource| theme::resource(level, resource)))
    {
        let colour = colour.gamma_multiply(opacity);
        if held.is_some_and(|resource| level.rules.is_pennant(resource)) {
            return draw_pennant(canvas, at, colour);
        }
        canvas.disc(at, 0.3, theme::INK.gamma_multiply(opacity));
        canvas.disc(at, 0.24, colour);
        canvas.disc(
            at - 0.07,
            0.09,
            theme::lighter(colour, 0.5).gamma_multiply(opacity),
        );
        return;
    }
    let heals = kind.health > 0.0;
    canvas.rounded(
        at - half - 0.04,
        at + half + Vec2::new(0.04, 0.09),
        [0.09; 4],
        theme::INK.gamma_multiply(opacity),
    );
    canvas.rounded(
        at - half,
        at + half,
        [0.06; 4],
        if heals {
            theme::TEXT
        } else {
            Color32::from_rgb(104, 92, 58)
        }
        .gamma_multiply(opacity),
    );
    let strokes: &[(Vec2, Vec2)] = if heals {
        &[(Vec2::ZERO, Vec2::X), (Vec2::ZERO, Vec2::Y)]
    } else {
        &[
            (Vec2::new(-0.15, 0.0), Vec2::Y),
            (Vec2::ZERO, Vec2::Y),
            (Vec2::new(0.15, 0.0), Vec2::Y),
        ]
    };
    for &(offset, along) in strokes {
        let colour = if heals {
            Color32::from_rgb(30, 150, 90)
        } else {
            theme::ACCENT
        };
        canvas.line(
            at + offset - along * 0.16,
            at + offset + along * 0.16,
            0.1,
            colour.gamma_multiply(opacity),
        );
    }
}
