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
use crate::window::look::widgets::number;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(breakpoints::plugin);
    app.add_plugins(candidates::plugin);
    app.add_plugins(console::plugin);
    app.add_plugins(mind::plugin);
    app.add_plugins(subject::plugin);
    app.add_plugins(timeline::plugin);
    app.add_plugins(why::plugin);
}

/// A measure as the panels show it.
///
/// The distance to what is not known, and the time since what has not happened, are 1000 to the rules.
/// Caution can make a distance feel a third less.
fn reading(measure: &str, value: f32) -> String {
    let open_ended = measure.ends_with("distance")
        || measure.ends_with(".age")
        || measure.ends_with("from_post")
        || measure.starts_with("since");
    if open_ended && value >= 1000.0 / 1.5 { "none".to_owned() } else { number(value) }
}
