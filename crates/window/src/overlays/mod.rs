//! The layers that are drawn on the map. Each is one file here, and one line in `plugin`.

mod cover;
mod danger;
mod fields;
mod goal_icons;
mod influence;
mod labels;
mod order_queue;
mod paths;
mod sight;
mod squads;
mod tactics;
mod tasks;
mod vision_cone;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ironwill_engine::UnitView;

use crate::session::Session;
use crate::states::Mode;
use crate::view::{Selection, UnitPosition, UnitPositions, View};

/// The maximum number of units for which a layer draws something large.
const MAX_OVERLAY_UNITS: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(cover::plugin);
    app.add_plugins(danger::plugin);
    app.add_plugins(fields::plugin);
    app.add_plugins(influence::plugin);
    app.add_plugins(labels::plugin);
    app.add_plugins(order_queue::plugin);
    app.add_plugins(paths::plugin);
    app.add_plugins(sight::plugin);
    app.add_plugins(squads::plugin);
    app.add_plugins(tactics::plugin);
    app.add_plugins(tasks::plugin);
}

/// The units that a layer draws for.
#[derive(SystemParam)]
struct OverlayUnits<'w> {
    session: Res<'w, Session>,
    selection: Res<'w, Selection>,
    view: Res<'w, View>,
    unit_positions: Res<'w, UnitPositions>,
}

impl OverlayUnits<'_> {
    /// The selected units, or else the player's, that are on screen or within `margin` cells of it.
    fn within(&self, margin: f32) -> Vec<UnitView<'_>> {
        if self.session.mode() == Mode::Backdrop {
            return Vec::new();
        }
        let is_near = |dot: &UnitPosition| self.view.shows(dot.at, margin);
        self.selection
            .overlay_units(self.session.game(), &self.unit_positions, is_near)
            .take(MAX_OVERLAY_UNITS)
            .collect()
    }
}
