//! The stored form of the state that rules keep: variables, goods, signals, recruits, failures and memories.

use std::collections::{BTreeSet, VecDeque};

use bevy_math::Vec2;

use super::convert::{Name, ReadContext, StoredForm, stored};
use crate::ids::{Holder, TeamId, Thing};
use crate::map::{Cell, Footprint};
use crate::state::{
    Account, Attempted, Belongings, Failures, Impression, Limit, NotesFields, QueryTally, Recollection, PendingSpawn,
    Recruits, Signal, Signals,
};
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

stored!(#[derive(Default)] StoredRecruits for Recruits {
    waiting: Vec<StoredRecruit>,
});

stored!(StoredRecruit for PendingSpawn {
    kind: Name,
    team: TeamId,
    at: Cell,
});

impl StoredForm<VecDeque<PendingSpawn>> for Vec<StoredRecruit> {
    fn store(live: &VecDeque<PendingSpawn>) -> Self {
        live.iter().map(StoredForm::store).collect()
    }

    fn restore(self, context: ReadContext) -> Option<VecDeque<PendingSpawn>> {
        self.into_iter().map(|stored| stored.restore(context)).collect()
    }
}

stored!(#[derive(Default)] StoredFailures for Failures {
    limits: Vec<(Limit, Tick)>,
    #[serde(rename = "told")] reported: BTreeSet<(Holder, Attempted, String)>,
});

stored!(StoredNotes for NotesFields {
    memories: Vec<(Name, StoredRecollection)>,
    done: Vec<(Name, Tick)>,
    #[serde(rename = "tallies")] query_stats: Vec<(Name, StoredTally)>,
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
