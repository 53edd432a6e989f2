//! The panels that explain minds: what they decide, why, and when.

mod breakpoints;
mod candidates;
mod choice;
mod console;
mod edit_scope;
mod holder;
mod lanes;
mod mind;
mod state;
mod timeline;
mod why;

use bevy::prelude::*;

pub use self::mind::{MIND, brief};
pub use self::state::DebuggerState;
pub use self::timeline::TIMELINE;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(breakpoints::plugin);
    app.add_plugins(candidates::plugin);
    app.add_plugins(console::plugin);
    app.add_plugins(mind::plugin);
    app.add_plugins(state::plugin);
    app.add_plugins(timeline::plugin);
    app.add_plugins(why::plugin);
}
