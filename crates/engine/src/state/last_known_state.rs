//! What a team last saw of something that is not its own: whose it was, its variables, and what it
//! held.

use ironwill_level::{Building, Deposit, Level};
use ironwill_mind::Id;
use ironwill_rules::{Amounts, BuildingId, DepositId, TeamId, Thing, Tick, VarId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastKnownState {
    pub seen: Tick,
    /// The owner. A deposit has none.
    pub team: Option<TeamId>,
    pub health: f32,
    /// Only the variables that had changed from their initial values.
    pub values: Vec<(VarId, f64)>,
    pub goods: Amounts,
}

impl LastKnownState {
    /// A placeholder, which is filled in before the tick ends.
    pub fn blank(seen: Tick) -> Self {
        Self {
            seen,
            team: None,
            health: 0.0,
            values: Vec::new(),
            goods: Vec::new(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.health == 0.0
    }

    /// What every team knows from the start: landmarks, buildings of no team, and the deposits that
    /// are not hidden.
    pub fn initial(level: &Level) -> impl Iterator<Item = (Thing, Self)> {
        let buildings = level.buildings.iter().zip(&level.contents).enumerate();
        let buildings = buildings.filter(|(_, (building, _))| is_known_from_start(building, level));
        let buildings = buildings.map(|(index, (building, (goods, _)))| {
            (
                Thing::Building(BuildingId::from_index(index)),
                Self::of_building(building, goods),
            )
        });
        let deposits = level
            .deposits
            .iter()
            .enumerate()
            .filter(|(_, deposit)| !deposit.hidden);
        let deposits = deposits.map(|(index, deposit)| {
            (
                Thing::Deposit(DepositId::from_index(index)),
                Self::of_deposit(deposit),
            )
        });
        buildings
            .chain(deposits)
            .filter(|_| level.optional_systems.last_known_states)
    }

    fn of_building(building: &Building, goods: &Amounts) -> Self {
        Self {
            team: Some(building.team),
            health: building.health,
            goods: goods.clone(),
            ..Self::blank(Tick(0))
        }
    }

    fn of_deposit(deposit: &Deposit) -> Self {
        Self {
            health: 1.0,
            goods: vec![(deposit.resource, deposit.amount)],
            ..Self::blank(Tick(0))
        }
    }
}

fn is_known_from_start(building: &Building, level: &Level) -> bool {
    level
        .rules_of(building.team)
        .building(building.kind)
        .landmark
        || Some(building.team) == level.nobody()
}
