//! One tick of the game: a folder for each stage, and a plugin for each folder.

mod act;
mod building;
mod command;
mod commander;
mod decide;
mod effects;
mod group;
mod judge;
mod resolve;
mod sense;
mod share;
mod squad;
mod stage;
mod stopwatch;

use bevy_app::App;

pub use self::act::{Actor, AddVerb, Progress};
pub use self::command::{AddOrder, OrderRequest, OrderRule};
pub(crate) use self::command::{check_site, explain_bids, room};
pub(crate) use self::effects::{bearers, explain_modifiers, try_routines};
pub(crate) use self::group::Believer;
pub use self::group::{AddGroupVerb, GroupStep};
pub(crate) use self::judge::{compared_values, count_owned, holds, total};
pub use self::sense::{
    AddQueryPart, AddSensor, Candidate, ExplainedCandidate, ExplainedTerm, GroupSearch,
    QueryExplanation, QueryRun, Search, Senses,
};
pub(crate) use self::sense::{SenseProbe, sight_cone, sight_range};
pub(crate) use self::squad::explain_posts;
pub(crate) use self::stage::play;
pub use self::stage::{AddToStage, Stage};
pub(crate) use self::stopwatch::Stopwatch;
#[cfg(target_arch = "wasm32")]
pub use self::stopwatch::use_clock;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        command::plugin,
        sense::plugin,
        share::plugin,
        group::plugin,
        squad::plugin,
        commander::plugin,
        building::plugin,
        decide::plugin,
        act::plugin,
        resolve::plugin,
        judge::plugin,
    ));
}
