//! Who works or waits at what, first come first served. The queues are part of the spatial index.

use ironwill_mind::Claims;
use ironwill_rules::{Thing, Tick, UnitId};

use super::GameConfig;

#[derive(Default)]
pub(super) struct Queues {
    /// Each unit with what it has come to, when, and its rank.
    arrivals: Vec<(Thing, Tick, u32, UnitId)>,
    /// Sorted by thing. Each unit claims one place.
    queues: Vec<(Thing, Claims<UnitId>)>,
}

impl Queues {
    /// Adds `unit` to the queue at `thing`, from the next [`Queues::rebuild`] on.
    pub fn join(&mut self, thing: Thing, since: Tick, unit: UnitId, config: &GameConfig) {
        self.arrivals.push((thing, since, config.rank(unit), unit));
    }

    /// Replaces the queues with those who have joined since the last call.
    pub fn rebuild(&mut self) {
        self.arrivals.sort_unstable();
        self.queues.clear();
        for arrivals in self.arrivals.chunk_by(|a, b| a.0 == b.0) {
            let (_, queue) = self.queues.push_mut((arrivals[0].0, Claims::default()));
            arrivals
                .iter()
                .for_each(|&(.., unit)| queue.join(unit, 1.0));
        }
        self.arrivals.clear();
    }

    pub fn ahead_at(&self, thing: Thing, unit: UnitId) -> usize {
        let position = self
            .queues
            .binary_search_by_key(&thing, |(thing, _)| *thing);
        position.map_or(0, |at| self.queues[at].1.ahead_of(unit) as usize)
    }
}
