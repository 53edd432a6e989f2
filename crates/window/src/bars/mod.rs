//! The bars along the top and the bottom in play.

mod bottom;
mod buttons;
mod intent;
mod minimap;
mod production;
mod puzzle;
mod selected;
mod summary;
mod top;
mod upgrades;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        top::plugin,
        bottom::plugin,
        minimap::plugin,
        summary::plugin,
    ));
}
