//! What the player looks at: the part of the map on screen, the selection, and what the fog lets
//! through.

mod beliefs;
mod camera;
mod fog;
mod follow;
mod navigation;
mod picking;
mod selection;
mod unit_positions;

use bevy::prelude::*;

pub use self::beliefs::Viewpoint;
pub use self::camera::View;
pub use self::fog::FogOfWar;
pub use self::navigation::{MapResponse, move_view_by_keys};
pub use self::picking::{building_or_deposit_at, thing_at};
pub use self::selection::Selection;
pub use self::unit_positions::{UnitPosition, UnitPositions};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        navigation::plugin,
        follow::plugin,
        selection::plugin,
        fog::plugin,
        beliefs::plugin,
        unit_positions::plugin,
    ));
}
