//! Who works or waits at what, first come first served. The queues are part of the spatial index.

use std::collections::BTreeMap;

use ironwill_mind::Id;
use ironwill_rules::{Thing, Tick, UnitId};

use super::GameConfig;

#[derive(Default)]
pub(super) struct Queues {
    /// Most queues are at deposits and buildings, and are indexed by id.
    at_deposits: Vec<Queue>,
    at_buildings: Vec<Queue>,
    elsewhere: BTreeMap<Thing, Queue>,
}

/// Each unit with when it arrived, and its rank.
type Queue = Vec<(Tick, u32, UnitId)>;

impl Queues {
    /// Adds `unit` to the queue at `thing`. Its position is right only after [`Queues::sort`].
    pub fn join(&mut self, thing: Thing, since: Tick, unit: UnitId, config: &GameConfig) {
        fn get_or_grow(list: &mut Vec<Queue>, index: usize) -> &mut Queue {
            list.resize_with(list.len().max(index + 1), Queue::default);
            &mut list[index]
        }
        let queue = match thing {
            Thing::Deposit(id) => get_or_grow(&mut self.at_deposits, id.index()),
            Thing::Building(id) => get_or_grow(&mut self.at_buildings, id.index()),
            _ => self.elsewhere.entry(thing).or_default(),
        };
        queue.push((since, config.rank(unit), unit));
    }

    pub fn clear(&mut self) {
        self.elsewhere.clear();
        self.at_deposits
            .iter_mut()
            .chain(&mut self.at_buildings)
            .for_each(Vec::clear);
    }

    pub fn sort(&mut self) {
        for queue in self
            .at_deposits
            .iter_mut()
            .chain(&mut self.at_buildings)
            .chain(self.elsewhere.values_mut())
        {
            queue.sort_unstable();
        }
    }

    pub fn ahead_at(&self, thing: Thing, unit: UnitId) -> usize {
        let queue = match thing {
            Thing::Deposit(id) => self.at_deposits.get(id.index()),
            Thing::Building(id) => self.at_buildings.get(id.index()),
            _ => self.elsewhere.get(&thing),
        };
        queue.map_or(0, |queue| {
            queue
                .iter()
                .take_while(|(.., other)| *other != unit)
                .count()
        })
    }
}
