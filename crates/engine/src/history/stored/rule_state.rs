//! The stored form of the state that rules keep: variables, goods, signals, events, fields,
//! recruits, failures and memories.

use std::collections::{BTreeSet, VecDeque};

use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{Event, Holder, TeamId, Thing, Tick};

use super::convert::{Name, ReadContext, StoredForm, stored};
use crate::state::{
    Events, FailureSource, Failures, FieldLayer, Fields, HolderState, HolderStates, LastKnownState,
    Limit, PendingEvent, PendingSpawn, QueryStats, RememberedTarget, RuleMemoryFields, Signal,
    Signals, SpawnQueue,
};

stored!(#[derive(Default)] StoredHolderStates for HolderStates {
    #[serde(rename = "accounts")] by_holder: Vec<(Holder, StoredHolderState)>,
    #[serde(default)]
    timers: Vec<(Holder, Vec<(Name, Tick)>)>,
});

stored!(#[derive(Default)] StoredEvents for Events {
    waiting: Vec<StoredPendingEvent>,
    zones: Vec<((Thing, Option<u8>), Vec<Thing>)>,
});

stored!(StoredPendingEvent for PendingEvent {
    doer: Thing,
    event: Event,
    weapon: Option<Name>,
    other: Thing,
    damage: f32,
    unit_kind: Option<Name>,
    building_kind: Option<Name>,
});

stored!(#[derive(Default)] StoredFields for Fields {
    layers: Vec<StoredFieldLayer>,
});

stored!(StoredFieldLayer for FieldLayer {
    field: Name,
    side: Option<usize>,
    cells: Vec<(Cell, f32)>,
});

stored!(StoredHolderState for HolderState {
    values: Vec<(Name, f64)>,
    goods: Vec<(Name, u32)>,
    started: Option<Tick>,
});

stored!(StoredLastKnownState for LastKnownState {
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

stored!(#[derive(Default)] StoredSpawnQueue for SpawnQueue {
    waiting: Vec<StoredPendingSpawn>,
});

stored!(StoredPendingSpawn for PendingSpawn {
    kind: Name,
    team: TeamId,
    at: Cell,
});

impl StoredForm<VecDeque<PendingSpawn>> for Vec<StoredPendingSpawn> {
    fn store(live: &VecDeque<PendingSpawn>) -> Self {
        live.iter().map(StoredForm::store).collect()
    }

    fn restore(self, context: ReadContext) -> Option<VecDeque<PendingSpawn>> {
        self.into_iter()
            .map(|stored| stored.restore(context))
            .collect()
    }
}

stored!(#[derive(Default)] StoredFailures for Failures {
    limits: Vec<(Limit, Tick)>,
    #[serde(rename = "told")] reported: BTreeSet<(Holder, FailureSource, String)>,
});

stored!(StoredRuleMemory for RuleMemoryFields {
    memories: Vec<(Name, StoredRememberedTarget)>,
    done: Vec<(Name, Tick)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    finished: Vec<(Name, Tick)>,
    #[serde(rename = "tallies")] query_stats: Vec<(Name, StoredQueryStats)>,
    caution: Option<f32>,
});

stored!(StoredRememberedTarget for RememberedTarget {
    thing: Thing,
    place: Footprint,
    since: Tick,
});

stored!(StoredQueryStats for QueryStats {
    count: u32,
    value: f32,
});
