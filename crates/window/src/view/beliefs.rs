//! The beliefs layer: whose knowledge the world is drawn from.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_engine::UnitView;
use ironwill_rules::Thing;

use super::{FogOfWar, Selection};
use crate::layers::{AddLayer, Layer, Layers};
use crate::session::Session;

const BELIEFS: Layer = Layer {
    name: "Beliefs",
    key: Key::F8,
    about: "The world as the selected unit knows it",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(BELIEFS);
}

#[derive(SystemParam)]
pub struct Viewpoint<'w> {
    session: Res<'w, Session>,
    selection: Res<'w, Selection>,
    layers: Res<'w, Layers>,
    fog: FogOfWar<'w>,
}

impl Viewpoint<'_> {
    /// The unit through whose beliefs the world is drawn, if that layer is on.
    pub fn viewer(&self) -> Option<UnitView<'_>> {
        if !self.layers.shows(BELIEFS) {
            return None;
        }
        self.selection
            .focus(self.session.game())
            .filter(UnitView::is_alive)
    }

    /// Whether `thing` is drawn where it really is. With no viewer, the fog decides.
    pub fn shows(&self, thing: Thing) -> bool {
        let Some(viewer) = self.viewer() else {
            return self.fog.reveals(thing);
        };
        let game = self.session.game();
        let team = viewer.unit.team;
        let knowledge = &game.teams()[team].knowledge;
        match thing {
            Thing::Unit(id) => {
                let is_teammate = game.unit(id).is_some_and(|unit| unit.unit.team == team);
                is_teammate
                    || viewer
                        .board
                        .contacts()
                        .iter()
                        .any(|contact| contact.thing == thing && contact.visible)
            }
            Thing::Building(id) => {
                game.buildings()[id].team == team
                    || knowledge.contact(thing).is_some()
                    || knowledge.owner(id).is_some()
            }
            Thing::Deposit(id) => knowledge.deposit(id).is_some(),
            Thing::Pickup(id) => knowledge.pickup(id).is_some(),
            _ => true,
        }
    }
}
