//! The ground that known enemies and grenades threaten.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::Key;

use super::OverlayUnits;
use super::sight::draw_cones;
use super::vision_cone::VisionCone;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, shows};
use crate::look::theme;
use crate::session::Session;

const DANGER: Layer = Layer {
    name: "Danger",
    key: Key::F7,
    about: "Ground that known enemies and grenades threaten",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(DANGER);
    app.add_systems(
        PostUpdate,
        draw_danger
            .run_if(shows(DANGER))
            .before(draw_cones)
            .in_set(Draw::Fields),
    );
}

pub(super) fn draw_danger(mut canvas: ResMut<Canvas>, session: Res<Session>, units: OverlayUnits) {
    let game = session.game();
    let map = &game.level().map;
    let contacts = units
        .within(30.0)
        .into_iter()
        .flat_map(|unit| unit.board.contacts());
    let known: BTreeMap<_, _> = contacts
        .filter_map(|contact| Some((contact.thing.unit()?, contact.place.centre)))
        .collect();
    for (id, at) in known {
        if let Some(enemy) = game
            .unit(id)
            .filter(|enemy| enemy.kind.threat > 0.0 && units.view.shows(at, enemy.range()))
        {
            VisionCone::full_circle(at, enemy.range()).draw(&mut canvas, map, theme::BAD);
        }
    }
    for grenade in game
        .gunfire()
        .grenades
        .iter()
        .filter(|grenade| units.view.shows(grenade.to, grenade.blast))
    {
        VisionCone::full_circle(grenade.to, grenade.blast).draw(&mut canvas, map, theme::ACCENT);
    }
}
