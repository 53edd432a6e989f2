//! The fields on the ground that the rules give a colour.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_map::Cell;
use ironwill_rules::{FieldScope, TeamId};

use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::Session;
use crate::view::{FogOfWar, View};

const FIELDS: Layer = Layer {
    name: "Fields",
    key: Key::Semicolon,
    about: "The numbers that the level's rules keep on the ground, each in its colour",
    starts_on: true,
};

const MAX_OPACITY: f32 = 0.85;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(FIELDS);
    app.add_systems(
        PostUpdate,
        draw_fields.run_if(shows(FIELDS)).in_set(Draw::Fields),
    );
}

/// A cell is the more strongly coloured the further it is from the field's start. Of a team's
/// field, the player's own is drawn.
fn draw_fields(mut canvas: ResMut<Canvas>, session: Res<Session>, view: Res<View>, fog: FogOfWar) {
    let game = session.game();
    let rules = &game.level().rules;
    for (id, _) in rules.names.fields.iter() {
        let field = rules.field(id);
        let Some(colour) = field.colour.map(theme::rgb) else {
            continue;
        };
        let is_shown =
            |at| view.shows(at, 1.5) && (field.of == FieldScope::Team || fog.is_in_view(at));
        let span = field.start.max(field.max - field.start);
        let shown = game
            .field(id, TeamId::PLAYER)
            .iter()
            .filter(|(cell, _)| is_shown(cell.centre()));
        // The root keeps faint values visible.
        let opacities = BTreeMap::from_iter(shown.map(|&(cell, value)| {
            (
                cell,
                MAX_OPACITY * ((value - field.start).abs() / span).sqrt(),
            )
        }));
        // The colour is blended between the middles of cells, so that no squares show.
        let around = [(-1, -1), (0, -1), (0, 0), (-1, 0)];
        let mut corners = Vec::from_iter(
            opacities
                .keys()
                .flat_map(|cell| around.map(|(dx, dy)| cell.offset(dx, dy))),
        );
        corners.sort_unstable();
        corners.dedup();
        let shade =
            |cell: Cell| colour.gamma_multiply(opacities.get(&cell).copied().unwrap_or(0.0));
        for corner in corners {
            let colours = around.map(|(dx, dy)| shade(corner.offset(dx + 1, dy + 1)));
            canvas.shaded_rect(corner.centre(), corner.centre() + 1.0, colours);
        }
    }
}
