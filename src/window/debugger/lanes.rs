//! What the timeline shows of each unit and squad. A large game has many records, so each is read only once.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_sim::{Game, History, Record, Tick, UnitEvent, UnitId};

use crate::window::view::Selection;

const MOST_LANES: usize = 6;

#[derive(Resource, Default)]
pub(super) struct Lanes {
    lanes: Vec<Lane>,
    /// The records before this have been read for good. Those from here on may yet be played differently.
    settled: Tick,
}

pub(super) struct Lane {
    pub name: Arc<str>,
    /// `None` for a squad.
    pub unit: Option<UnitId>,
    pub events: Vec<(Tick, UnitEvent)>,
}

impl Lane {
    fn happening<'a>(&self, record: &'a Record) -> Option<&'a UnitEvent> {
        match (self.unit, &record.what) {
            (None, UnitEvent::InSquad(squad, what)) if *squad == self.name => Some(what),
            (Some(id), what) if id == record.unit => Some(what),
            _ => None,
        }
    }
}

impl Lanes {
    pub(super) fn follow(&mut self, history: &History, selection: &Selection) -> &[Lane] {
        let now = history.game().tick();
        let wanted = empty_lanes(history.game(), selection);
        let who = |lane: &Lane| (lane.unit, lane.name.clone());
        if now < self.settled || !wanted.iter().map(who).eq(self.lanes.iter().map(who)) {
            *self = Self { lanes: wanted, settled: Tick(0) };
        }
        let records = history.records();
        let unread = records.range(records.partition_point(|record| record.tick < self.settled)..);
        for lane in &mut self.lanes {
            lane.events.retain(|(tick, _)| (history.start()..self.settled).contains(tick));
            let fresh = unread.clone().filter_map(|record| Some((record.tick, lane.happening(record)?.clone())));
            lane.events.extend(Vec::from_iter(fresh));
        }
        self.settled = now;
        &self.lanes
    }
}

fn empty_lanes(game: &Game, selection: &Selection) -> Vec<Lane> {
    let units: Vec<_> = selection.units().iter().filter_map(|&id| game.unit(id)).take(MOST_LANES).collect();
    let squads: BTreeSet<Arc<str>> =
        units.iter().filter_map(|view| Some(game.squad(view.unit.squad?)?.name.clone())).collect();
    let squads = squads.into_iter().map(|name| (name, None));
    let all = squads.chain(units.iter().map(|view| (view.unit.name.clone(), Some(view.unit.id))));
    all.take(MOST_LANES).map(|(name, unit)| Lane { name, unit, events: Vec::new() }).collect()
}
