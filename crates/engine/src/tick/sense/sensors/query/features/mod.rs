//! Reads the measures of a candidate.

mod of_errand;
mod of_place;
mod of_rules;
mod of_thing;
mod of_units;

use bevy_app::App;
use ironwill_rules::Minds;

use crate::tick::sense::{AddQueryPart, Candidate, QueryRun};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        of_errand::plugin,
        of_place::plugin,
        of_thing::plugin,
        of_units::plugin,
        of_rules::plugin,
    ));
}

fn add<'a>(
    app: &'a mut App,
    name: &'static str,
    read: impl Fn(&QueryRun, &Candidate) -> f32 + Send + Sync + 'static,
) -> &'a mut App {
    app.add_candidate_measure(Minds::ALL, name, read)
}
