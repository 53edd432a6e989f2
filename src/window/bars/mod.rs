//! The bars along the top and the bottom in play.

mod bottom;
mod buttons;
mod intent;
mod making;
mod minimap;
mod puzzle;
mod selected;
mod top;
mod upgrades;
mod workforce;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((top::plugin, bottom::plugin, minimap::plugin, workforce::plugin));
}
