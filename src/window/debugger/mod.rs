//! The panels that lay minds open: what they think, why, and when.

mod breakpoints;
mod candidates;
mod console;
mod lanes;
mod mind;
mod reach;
mod subject;
mod timeline;
mod why;

use bevy::prelude::*;

pub use self::mind::{MIND, brief};
pub use self::subject::Subject;
pub use self::timeline::TIMELINE;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(breakpoints::plugin);
    app.add_plugins(candidates::plugin);
    app.add_plugins(console::plugin);
    app.add_plugins(mind::plugin);
    app.add_plugins(subject::plugin);
    app.add_plugins(timeline::plugin);
    app.add_plugins(why::plugin);
}
