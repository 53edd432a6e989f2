//! The stationary objects of a level: buildings, deposits and pickups.

use ironwill_map::{Cell, Footprint};
use ironwill_rules::{
    Amounts, BuildingKindId, KindId, PickupKindId, ResourceId, Rulebook, TeamId, Tick, amount_of,
};
use serde::{Deserialize, Serialize};

/// A building, or a site on which one is being built.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Building {
    /// Its kind.
    pub kind: BuildingKindId,
    /// Its team.
    pub team: TeamId,
    /// Its top left cell.
    pub at: Cell,
    /// The ground that it covers.
    pub footprint: Footprint,
    /// Its health, from 0 (destroyed) to 1 (full).
    pub health: f32,
    /// What builders must still bring.
    pub needs: Amounts,
    /// The total amount that builders had to bring.
    pub needed: u32,
    /// The kinds that it will train, in order. They are already paid for.
    pub queue: Vec<KindId>,
    /// Ticks spent training the first in the queue.
    pub trained: u32,
    /// Where its new units go.
    pub rally: Option<Cell>,
    pub places: u32,
    /// When its weapon can next fire.
    pub ready: Tick,
    /// The rounds that it has fired since it last reloaded.
    pub fired: u16,
    /// What modifiers have made of it.
    pub attributes: ironwill_rules::Modified,
}

impl Building {
    /// How many units can work at a building or deposit at once, unless the level gives a number.
    pub const DEFAULT_PLACES: u32 = 4;

    pub fn new(kind: BuildingKindId, team: TeamId, at: Cell, size: u8, needs: Amounts) -> Self {
        let needed = needs
            .iter()
            .fold(0u32, |sum, need| sum.saturating_add(need.1));

        Self {
            kind,
            team,
            at,
            footprint: Footprint::square(at, size),
            health: 1.0,
            needs,
            needed,
            queue: Vec::new(),
            trained: 0,
            rally: None,
            places: Self::DEFAULT_PLACES,
            ready: Tick(0),
            fired: 0,
            attributes: Default::default(),
        }
    }

    /// Whether the building has not been destroyed.
    pub fn stands(&self) -> bool {
        self.health > 0.0
    }

    /// Whether everything that the building needed has been delivered.
    pub fn is_built(&self) -> bool {
        self.needs.iter().all(|need| need.1 == 0)
    }

    /// Whether the building is finished and not destroyed.
    pub fn is_working(&self) -> bool {
        self.stands() && self.is_built()
    }

    /// The delivered fraction of what the building needs.
    pub fn progress(&self) -> f32 {
        1.0 - self.needs.iter().map(|need| need.1 as f32).sum::<f32>() / self.needed.max(1) as f32
    }

    /// Whether loads can currently be delivered to the building.
    pub fn is_store(&self, rules: &Rulebook) -> bool {
        self.is_working() && rules.building(self.kind).stores
    }

    pub fn lacks(&self, resource: ResourceId) -> u32 {
        amount_of(&self.needs, resource).unwrap_or(0)
    }
}

/// A place to gather from. Unless its resource is flat, a deposit blocks its cell until it is
/// empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Deposit {
    /// What it holds.
    pub resource: ResourceId,
    /// Where it is.
    pub at: Cell,
    /// How much is left.
    pub amount: u32,
    /// The amount that it regrows to.
    pub most: u32,
    pub blocks: bool,
    pub places: u32,
    pub hidden: bool,
}

impl Deposit {
    /// The ground that it covers.
    pub fn footprint(&self) -> Footprint {
        Footprint::square(self.at, 1)
    }
}

/// Something to pick up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pickup {
    /// Its kind.
    pub kind: PickupKindId,
    /// Where it is.
    pub at: Cell,
    /// Whether somebody has taken it.
    pub taken: bool,
    pub hidden: bool,
}
