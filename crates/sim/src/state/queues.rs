//! Who works or waits at what, first come first served. It is part of the census.

use std::collections::BTreeMap;

use ironwill_mind::Id;

use super::Setting;
use crate::ids::{Thing, UnitId};
use crate::time::Tick;

#[derive(Default)]
pub(super) struct Queues {
    /// Most are at deposits and buildings, whose queues are found by id.
    at_deposits: Vec<Queue>,
    at_buildings: Vec<Queue>,
    elsewhere: BTreeMap<Thing, Queue>,
}

/// Each unit with when it came, and its rank.
type Queue = Vec<(Tick, u32, UnitId)>;

impl Queues {
    /// It counts only after [`Queues::settle`].
    pub fn join(&mut self, thing: Thing, since: Tick, unit: UnitId, setting: &Setting) {
        fn grown(list: &mut Vec<Queue>, index: usize) -> &mut Queue {
            list.resize_with(list.len().max(index + 1), Queue::default);
            &mut list[index]
        }
        let queue = match thing {
            Thing::Deposit(id) => grown(&mut self.at_deposits, id.index()),
            Thing::Building(id) => grown(&mut self.at_buildings, id.index()),
            _ => self.elsewhere.entry(thing).or_default(),
        };
        queue.push((since, setting.rank(unit), unit));
    }

    pub fn clear(&mut self) {
        self.elsewhere.clear();
        self.at_deposits.iter_mut().chain(&mut self.at_buildings).for_each(Vec::clear);
    }

    pub fn settle(&mut self) {
        for queue in self.at_deposits.iter_mut().chain(&mut self.at_buildings).chain(self.elsewhere.values_mut()) {
            queue.sort_unstable();
        }
    }

    pub fn ahead_at(&self, thing: Thing, unit: UnitId) -> usize {
        let queue = match thing {
            Thing::Deposit(id) => self.at_deposits.get(id.index()),
            Thing::Building(id) => self.at_buildings.get(id.index()),
            _ => self.elsewhere.get(&thing),
        };
        queue.map_or(0, |queue| queue.iter().take_while(|(.., other)| *other != unit).count())
    }
}
