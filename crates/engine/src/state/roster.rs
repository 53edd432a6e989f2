//! The roster: which units there are. Whatever runs in every tick goes by its list of the living
//! or by its counts, so the dead cost a long game nothing.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use ironwill_rules::{KindId, TeamId, UnitId};

use crate::state::{Body, Brain, Unit};

/// A living unit.
#[derive(Clone, Copy)]
pub(crate) struct Living {
    pub id: UnitId,
    pub team: TeamId,
    pub entity: Entity,
}

/// How many units of one kind a team has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Headcount {
    pub living: usize,
    pub dead: usize,
}

/// It is derived from the components, so it is never stored.
#[derive(Resource)]
pub(crate) struct UnitEntities {
    /// A unit of a later wave has no entity yet.
    by_id: Vec<Option<Entity>>,
    /// Sorted by id.
    living: Vec<Living>,
    /// Every unit, in the order in which it came.
    arrivals: Vec<UnitId>,
    /// Those who have died in this tick, and in the one before.
    fallen: [Vec<Entity>; 2],
    headcounts: BTreeMap<(TeamId, KindId), Headcount>,
    /// For each kind that has been spawned, the highest number in a name such as `attacker-7`.
    pub highest_numbers: BTreeMap<KindId, u64>,
}

impl UnitEntities {
    /// A roster in which the first `listed` ids are kept for the level's own units.
    pub fn new(listed: usize) -> Self {
        Self {
            by_id: vec![None; listed],
            living: Vec::new(),
            arrivals: Vec::new(),
            fallen: Default::default(),
            headcounts: BTreeMap::new(),
            highest_numbers: BTreeMap::new(),
        }
    }

    /// How many ids have been given out or kept.
    pub fn id_count(&self) -> usize {
        self.by_id.len()
    }

    /// The entities of the living and the dead, lowest id first.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.by_id.iter().flatten().copied()
    }

    #[inline]
    pub fn entity(&self, id: UnitId) -> Option<Entity> {
        self.by_id.get(id.index()).copied().flatten()
    }

    /// The living units, lowest id first.
    pub fn living(&self) -> &[Living] {
        &self.living
    }

    /// The entities of the living units of `team`, lowest id first.
    pub fn living_in(&self, team: TeamId) -> impl Iterator<Item = Entity> {
        let own = self.living.iter().filter(move |unit| unit.team == team);
        own.map(|unit| unit.entity)
    }

    /// The entities of those who have died in this tick or the one before.
    pub fn fallen(&self) -> impl Iterator<Item = Entity> {
        self.fallen.iter().flatten().copied()
    }

    /// Whether a unit's events are still collected, which they are until the tick after its death.
    pub fn is_heard(&self, id: UnitId) -> bool {
        self.living
            .binary_search_by_key(&id, |unit| unit.id)
            .is_ok()
            || self.fallen().any(|entity| Some(entity) == self.entity(id))
    }

    pub fn arrivals(&self) -> &[UnitId] {
        &self.arrivals
    }

    /// Counts all the dead as just fallen, so that what is derived from them is derived again.
    pub fn revisit_dead(&mut self) {
        let is_dead = |id: &&UnitId| {
            self.living
                .binary_search_by_key(*id, |unit| unit.id)
                .is_err()
        };
        let dead = self
            .arrivals
            .iter()
            .filter(is_dead)
            .filter_map(|&id| self.entity(id));
        self.fallen = [dead.collect(), Vec::new()];
    }

    pub fn headcount(&self, team: TeamId, kind: KindId) -> Headcount {
        self.headcounts
            .get(&(team, kind))
            .copied()
            .unwrap_or_default()
    }

    /// How many living units `team` has.
    pub fn count_in(&self, team: TeamId) -> usize {
        let own = self
            .headcounts
            .iter()
            .filter(|((other, _), _)| *other == team);
        own.map(|(_, count)| count.living).sum()
    }

    /// Adds units that have just been spawned, each with its kind and whether it is alive.
    pub(super) fn enrol(&mut self, units: impl Iterator<Item = (Living, KindId, bool)>) {
        for (unit, kind, is_alive) in units {
            self.by_id
                .resize(self.by_id.len().max(unit.id.index() + 1), None);
            self.by_id[unit.id.index()] = Some(unit.entity);
            self.arrivals.push(unit.id);
            let count = self.headcounts.entry((unit.team, kind)).or_default();
            if is_alive {
                count.living += 1;
                self.living.push(unit);
            } else {
                count.dead += 1;
                self.fallen[0].push(unit.entity);
            }
        }
        self.living.sort_by_key(|unit| unit.id);
    }

    pub(super) fn record_death(&mut self, id: UnitId, kind: KindId) {
        if let Ok(at) = self.living.binary_search_by_key(&id, |unit| unit.id) {
            let unit = self.living.remove(at);
            self.fallen[0].push(unit.entity);
            let count = self.headcounts.entry((unit.team, kind)).or_default();
            count.living -= 1;
            count.dead += 1;
        }
    }

    /// Notes that a unit of the `old` kind is now of this `kind` and `team`.
    pub fn record_change(&mut self, id: UnitId, old: KindId, kind: KindId, team: TeamId) {
        if let Ok(at) = self.living.binary_search_by_key(&id, |unit| unit.id) {
            let before = std::mem::replace(&mut self.living[at].team, team);
            self.headcounts.entry((before, old)).or_default().living -= 1;
            self.headcounts.entry((team, kind)).or_default().living += 1;
        }
    }

    pub fn end_tick(&mut self) {
        self.fallen.swap(0, 1);
        self.fallen[0].clear();
    }
}

/// The living units, lowest id first.
pub(crate) fn living_units(world: &World) -> impl Iterator<Item = (&Unit, &Body, &Brain)> {
    let living = world.resource::<UnitEntities>().living().iter();
    living.filter_map(|unit| {
        world
            .entity(unit.entity)
            .get_components::<(&Unit, &Body, &Brain)>()
            .ok()
    })
}
