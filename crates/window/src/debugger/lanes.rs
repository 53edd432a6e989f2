//! What the timeline shows of each unit and squad. A large game has many records, so each is read
//! only once.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_engine::{Game, History, Record, UnitEvent};
use ironwill_rules::{Tick, UnitId};

use crate::view::Selection;

const MAX_LANES: usize = 6;

#[derive(Resource, Default)]
pub(super) struct Lanes {
    lanes: Vec<Lane>,
    /// Records before this tick are final and have been read. Later ones may still be played
    /// differently.
    read_until: Tick,
}

pub(super) struct Lane {
    pub name: Arc<str>,
    /// `None` for a squad.
    pub unit: Option<UnitId>,
    pub events: Vec<(Tick, UnitEvent)>,
}

impl Lane {
    fn event_in<'a>(&self, record: &'a Record) -> Option<&'a UnitEvent> {
        match (self.unit, &record.what) {
            (None, UnitEvent::InSquad(squad, what)) if *squad == self.name => Some(what),
            (Some(id), what) if id == record.unit => Some(what),
            _ => None,
        }
    }
}

impl Lanes {
    pub(super) fn update(&mut self, history: &History, selection: &Selection) -> &[Lane] {
        let now = history.game().tick();
        let wanted = empty_lanes(history.game(), selection);
        let key = |lane: &Lane| (lane.unit, lane.name.clone());
        if now < self.read_until || !wanted.iter().map(key).eq(self.lanes.iter().map(key)) {
            *self = Self {
                lanes: wanted,
                read_until: Tick(0),
            };
        }
        let records = history.records();
        let unread =
            records.range(records.partition_point(|record| record.tick < self.read_until)..);
        for lane in &mut self.lanes {
            lane.events
                .retain(|(tick, _)| (history.start()..self.read_until).contains(tick));
            let fresh = unread
                .clone()
                .filter_map(|record| Some((record.tick, lane.event_in(record)?.clone())));
            lane.events.extend(Vec::from_iter(fresh));
        }
        self.read_until = now;
        &self.lanes
    }
}

fn empty_lanes(game: &Game, selection: &Selection) -> Vec<Lane> {
    let units: Vec<_> = selection
        .units()
        .iter()
        .filter_map(|&id| game.unit(id))
        .take(MAX_LANES)
        .collect();
    let squads: BTreeSet<Arc<str>> = units
        .iter()
        .filter_map(|view| Some(game.squad(view.unit.squad?)?.name.clone()))
        .collect();
    let squads = squads.into_iter().map(|name| (name, None));
    let all = squads.chain(
        units
            .iter()
            .map(|view| (view.unit.name.clone(), Some(view.unit.id))),
    );
    all.take(MAX_LANES)
        .map(|(name, unit)| Lane {
            name,
            unit,
            events: Vec::new(),
        })
        .collect()
}
