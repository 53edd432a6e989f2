//! The stored form of what rules keep: variables, goods, signals and memories.

use bevy_math::Vec2;

use super::convert::{Name, Reading, Stores, stored};
use crate::ids::{Holder, TeamId, Thing};
use crate::map::Footprint;
use crate::state::{Account, Belongings, Impression, NotesFields, QueryTally, Recollection, Signal, Signals};
use crate::time::Tick;

stored!(#[derive(Default)] StoredBelongings for Belongings {
    accounts: Vec<(Holder, StoredAccount)>,
});

stored!(StoredAccount for Account {
    values: Vec<(Name, f64)>,
    goods: Vec<(Name, u32)>,
    started: Option<Tick>,
});

stored!(StoredImpression for Impression {
    seen: Tick,
    team: Option<TeamId>,
    health: f32,
    values: Vec<(Name, f64)>,
    goods: Vec<(Name, u32)>,
});

stored!(#[derive(Default)] StoredSignals for Signals {
    live: Vec<StoredSignal>,
});

stored!(StoredSignal for Signal {
    kind: Name,
    team: TeamId,
    from: Vec2,
    about: Vec2,
    sent: Tick,
});

stored!(StoredNotes for NotesFields {
    memories: Vec<(Name, StoredRecollection)>,
    done: Vec<(Name, Tick)>,
    tallies: Vec<(Name, StoredTally)>,
    caution: Option<f32>,
});

stored!(StoredRecollection for Recollection {
    thing: Thing,
    place: Footprint,
    since: Tick,
});

stored!(StoredTally for QueryTally {
    count: u32,
    value: f32,
});
