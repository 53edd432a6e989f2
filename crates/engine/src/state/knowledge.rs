//! What a whole team knows: all that any of its units or buildings has observed.

use std::collections::BTreeMap;

use bevy_ecs::prelude::Component;
use bevy_math::Vec2;
use ironwill_level::{Deposit, Level};
use ironwill_map::{Cell, Footprint, Terrain, set_bits};
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, DepositId, PickupId, TeamId, Thing, Tick};
use serde::{Deserialize, Serialize};

use super::{ContactList, LastKnownState};
use crate::state::DangerZone;

/// A belief about an enemy unit or building.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// The enemy.
    pub thing: Thing,
    /// Where the enemy was last seen.
    pub place: Footprint,
    /// When the enemy was last seen.
    pub seen: Tick,
    /// Whether the holder of this belief sees the enemy now.
    pub visible: bool,
    /// The enemy's health when last seen, from 0 to 1.
    pub health: f32,
    /// Cells a second.
    pub(crate) velocity: Vec2,
    pub(crate) threat: f32,
    /// Whether the contact is a wall, which is worth attacking only when it bars the way.
    pub(crate) barrier: bool,
    /// Since when the enemy has been seen to stay there.
    pub(crate) still_since: Tick,
    /// When the team forgets the contact.
    pub(crate) until: Tick,
    /// By how much the holder's walk to get the enemy in range exceeds the straight line.
    pub(crate) detour: Detour,
    /// Whether the holder will not go for the enemy: there is no path, the path is too long, or
    /// towers guard it.
    pub(crate) off_limits: bool,
}

/// A detour in whole cells. It takes one byte, so that it does not make a contact larger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Detour(u8);

impl Detour {
    pub const UNMEASURED: Self = Self(0);
    const NO_PATH: Self = Self(u8::MAX);

    pub fn of(cells: Option<f32>) -> Self {
        cells.map_or(Self::NO_PATH, |cells| {
            Self((cells + 1.5).clamp(1.0, 254.0) as u8)
        })
    }

    /// The detour in cells, or `None` if there is no path.
    pub fn cells(self) -> Option<f32> {
        (self != Self::NO_PATH).then(|| self.0.saturating_sub(1).into())
    }
}

impl Contact {
    /// Its threat, less for its wounds.
    pub(crate) fn strength(&self) -> f32 {
        self.threat * self.health
    }

    /// A contact that is harmless, stands still and is forgotten at once.
    pub(crate) fn new(thing: Thing, place: Footprint, health: f32, seen: Tick) -> Self {
        Self {
            thing,
            place,
            seen,
            visible: false,
            health,
            velocity: Vec2::ZERO,
            threat: 0.0,
            barrier: false,
            still_since: seen,
            until: seen,
            detour: Detour::UNMEASURED,
            off_limits: false,
        }
    }

    /// `newer`, keeping what the holder has computed about the path to the enemy.
    pub(crate) fn updated_with(&self, newer: Self) -> Self {
        Self {
            detour: self.detour,
            off_limits: self.off_limits,
            ..newer
        }
    }

    /// Whether the enemy is a threat.
    pub(crate) fn is_armed(&self) -> bool {
        self.threat > 0.0
    }
}

/// Something that a unit has observed, on its way to the team's knowledge.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Observation {
    Sighting(Contact),
    /// The enemy is not where it was seen at this tick.
    Gone(Thing, Tick),
    /// The deposit holds this much.
    Deposit(DepositId, u32),
    Pickup(PickupId, bool),
    Ground(Cell),
    /// The unit has seen a building that is not of its own side, whether standing or destroyed.
    Building(BuildingId),
}

/// A unit's observations in this tick. The list is empty between ticks.
#[derive(Component, Default)]
pub(crate) struct Observations(pub Vec<Observation>);

/// A team's beliefs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Knowledge {
    /// For each deposit that is believed to hold something, when that was last seen.
    pub(crate) deposits: Vec<Option<Tick>>,
    /// How much each deposit held when it was last seen. The list ends with the last that was.
    #[serde(default)]
    pub(crate) deposit_amounts: Vec<Option<u32>>,
    /// The other sides' buildings that let it through when it last saw them, sorted.
    pub(crate) open_buildings: Vec<ironwill_rules::BuildingId>,
    /// Oldest first.
    #[serde(default)]
    pub(crate) danger_zones: Vec<DangerZone>,
    pub(crate) pickups: Vec<Option<Tick>>,
    pub(crate) contacts: ContactList,
    /// A bit for each cell of ground that nobody has seen yet, row by row.
    pub(crate) unseen: Vec<u64>,
    pub(crate) words_per_row: usize,
    /// Kept only in a level whose rules read them.
    #[serde(default)]
    pub(crate) last_known_states: BTreeMap<Thing, LastKnownState>,
}

impl Knowledge {
    pub(crate) fn new(level: &Level) -> Self {
        let words_per_row = (level.map.width() as usize).div_ceil(64);
        let mut unseen = vec![0; words_per_row * level.map.height() as usize];
        for (y, row) in unseen.chunks_mut(words_per_row).enumerate() {
            for x in (0..level.map.width())
                .filter(|&x| level.map.terrain(Cell::new(x, y as i32)) == Terrain::Ground)
            {
                row[x as usize / 64] |= 1 << (x % 64);
            }
        }
        Self {
            deposits: level
                .deposits
                .iter()
                .map(|deposit| (!deposit.hidden && deposit.amount > 0).then_some(Tick(0)))
                .collect(),
            pickups: level
                .pickups
                .iter()
                .map(|pickup| (!pickup.hidden).then_some(Tick(0)))
                .collect(),
            last_known_states: LastKnownState::initial(level).collect(),
            contacts: ContactList::default(),
            deposit_amounts: Vec::new(),
            open_buildings: Vec::new(),
            danger_zones: Vec::new(),
            unseen,
            words_per_row,
        }
    }

    pub(crate) fn fits(&self, level: &Level, deposits: usize, pickups: usize) -> bool {
        let words_per_row = (level.map.width() as usize).div_ceil(64);
        (
            self.deposits.len(),
            self.pickups.len(),
            self.words_per_row,
            self.unseen.len(),
        ) == (
            deposits,
            pickups,
            words_per_row,
            words_per_row * level.map.height() as usize,
        ) && (self.danger_zones.iter()).all(|zone| level.map.contains(Cell::of(zone.at)))
    }

    /// When the deposit was last seen to hold something, if it is believed to still.
    pub fn deposit(&self, id: DepositId) -> Option<Tick> {
        self.deposits[id.index()]
    }

    /// How much the team believes the `deposit` with this `id` to hold. One that it has not looked
    /// at is taken to be full.
    #[inline]
    pub(crate) fn amount_in(&self, id: DepositId, deposit: &Deposit) -> u32 {
        let seen = self.deposit_amounts.get(id.index()).copied().flatten();
        self.deposit(id)
            .map_or(0, |_| seen.unwrap_or(deposit.most).max(1))
    }

    /// When the pickup was last seen, if it is believed to be there still.
    pub fn pickup(&self, id: PickupId) -> Option<Tick> {
        self.pickups[id.index()]
    }

    /// The enemies that the team knows of.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// What the team believes of one enemy.
    #[inline]
    pub fn contact(&self, thing: Thing) -> Option<&Contact> {
        self.contacts.find(thing)
    }

    /// Whose a building was when the team last saw it, if it is a landmark or the level keeps track
    /// of owners.
    pub fn owner(&self, id: BuildingId) -> Option<TeamId> {
        self.last_known_states.get(&Thing::Building(id))?.team
    }

    /// Whether `cell` is ground that the team has never seen.
    pub fn is_unseen(&self, cell: Cell) -> bool {
        self.word(cell)
            .is_some_and(|word| self.unseen[word] >> (cell.x % 64) & 1 == 1)
    }

    /// Whether `deposit` is hidden on ground that the team has never seen.
    pub(crate) fn is_undiscovered(&self, deposit: &Deposit) -> bool {
        deposit.hidden && self.is_unseen(deposit.at)
    }

    /// Applies an observation by the team or one of its allies. The order of observations makes no
    /// difference.
    pub(crate) fn learn(&mut self, observation: Observation, now: Tick) {
        match observation {
            Observation::Sighting(contact) => self.merge_contact(contact),
            Observation::Gone(thing, seen) => {
                if let Some(known) = self
                    .contacts
                    .find_mut(thing)
                    .filter(|known| known.seen <= seen)
                {
                    known.until = Tick(0);
                }
            }
            Observation::Deposit(id, amount) => {
                self.deposits[id.index()] = (amount > 0).then_some(now);
                if self.deposit_amounts.len() <= id.index() {
                    self.deposit_amounts.resize(id.index() + 1, None);
                }
                self.deposit_amounts[id.index()] = Some(amount);
            }
            Observation::Pickup(id, there) => self.pickups[id.index()] = there.then_some(now),
            Observation::Ground(cell) => self.mark_seen(cell),
            Observation::Building(id) => {
                self.last_known_states
                    .insert(Thing::Building(id), LastKnownState::blank(now));
            }
        }
    }

    fn merge_contact(&mut self, contact: Contact) {
        match self.contacts.find_mut(contact.thing) {
            Some(known) if known.seen == contact.seen => {
                known.until = known.until.max(contact.until);
                known.threat = known.threat.max(contact.threat);
            }
            // An enemy that has not moved is remembered for at least as long as before.
            Some(known) if known.still_since == contact.still_since => {
                *known = Contact {
                    until: contact.until.max(known.until),
                    ..contact
                };
            }
            Some(known) => *known = contact,
            None => self.contacts.add(contact),
        }
    }

    fn mark_seen(&mut self, cell: Cell) {
        if let Some(word) = self.word(cell) {
            self.unseen[word] &= !(1 << (cell.x % 64));
        }
    }

    /// Calls `visit` for each unseen cell from `first` to `last`.
    #[inline]
    pub(crate) fn for_each_unseen(&self, [first, last]: [Cell; 2], mut visit: impl FnMut(Cell)) {
        let rows = self.unseen.len() / self.words_per_row;
        let left = first.x.max(0);
        let right = last.x.min(self.words_per_row as i32 * 64 - 1);
        for word in left / 64..right / 64 + 1 {
            let mask = u64::MAX << (left - word * 64).max(0)
                & u64::MAX >> (63 - (right - word * 64).min(63));
            for y in first.y.max(0)..(last.y + 1).min(rows as i32) {
                for bit in
                    set_bits(self.unseen[y as usize * self.words_per_row + word as usize] & mask)
                {
                    visit(Cell::new(word * 64 + bit as i32, y));
                }
            }
        }
    }

    fn word(&self, cell: Cell) -> Option<usize> {
        let column = usize::try_from(cell.x).ok()? / 64;
        let row = usize::try_from(cell.y).ok()?;
        Some(row * self.words_per_row + column)
            .filter(|&word| column < self.words_per_row && word < self.unseen.len())
    }
}
