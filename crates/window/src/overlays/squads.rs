//! The links between a squad's members, and the post suggested to each.

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::OverlayUnits;
use super::paths::draw_paths;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::{Clock, Session};

pub(super) const SQUADS: Layer = Layer {
    name: "Squads",
    key: Key::F6,
    about: "Squad links, the post suggested to each member, and every team's tasks",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(SQUADS);
    app.add_systems(
        PostUpdate,
        draw_squads
            .run_if(shows(SQUADS))
            .after(draw_paths)
            .in_set(Draw::Lines),
    );
}

pub(super) fn draw_squads(
    canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    units: OverlayUnits,
) {
    let canvas = canvas.into_inner();
    let position = |id| {
        Some(
            clock
                .render_time(&session)
                .position(&session.game().unit(id)?),
        )
    };
    for squad in units.within(40.0).iter().filter_map(|unit| unit.squad()) {
        let members: Vec<Vec2> = squad
            .members
            .iter()
            .filter_map(|&id| position(id))
            .collect();
        let middle = members.iter().sum::<Vec2>() / members.len() as f32;
        for member in members {
            canvas.line(
                middle,
                member,
                canvas.points(1.3),
                theme::SQUAD.gamma_multiply(0.6),
            );
        }
        canvas.polygon_outline(middle, 4, 0.0, 0.16, 0.14, theme::SQUAD);
        for role in squad.roles.iter() {
            let Some(member) = position(role.unit) else {
                continue;
            };
            let post = role.suggestion.place;
            canvas.dashes(
                member,
                post,
                canvas.points(1.0),
                theme::SQUAD.gamma_multiply(0.5),
            );
            canvas.polygon_outline(post, 4, 0.125, 0.4, canvas.points(2.0), theme::SQUAD);
        }
    }
}
