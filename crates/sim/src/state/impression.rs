//! What a team last saw of something that is not its own: whose it was, its variables, and what it held.

use ironwill_mind::Id;
use serde::{Deserialize, Serialize};

use crate::ids::{BuildingId, DepositId, TeamId, Thing, VarId};
use crate::level::Level;
use crate::rules::Amounts;
use crate::time::Tick;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Impression {
    pub seen: Tick,
    /// A deposit has none.
    pub team: Option<TeamId>,
    pub health: f32,
    /// Only those that had changed.
    pub values: Vec<(VarId, f64)>,
    pub goods: Amounts,
}

impl Impression {
    /// To be filled in before the tick ends.
    pub fn blank(seen: Tick) -> Self {
        Self { seen, team: None, health: 0.0, values: Vec::new(), goods: Vec::new() }
    }

    pub fn is_blank(&self) -> bool {
        self.health == 0.0
    }

    /// What every team knows from the start: landmarks, buildings of no team, and the deposits that are not hidden.
    pub fn at_the_start(level: &Level) -> impl Iterator<Item = (Thing, Self)> {
        let buildings =
            level.buildings.iter().zip(&level.contents).enumerate().filter_map(|(index, (building, (holds, _)))| {
                let is_known = level.rules_of(building.team).building(building.kind).landmark
                    || Some(building.team) == level.nobody();
                let impression = Self {
                    team: Some(building.team),
                    health: building.health,
                    goods: holds.clone(),
                    ..Self::blank(Tick(0))
                };
                is_known.then_some((Thing::Building(BuildingId::from_index(index)), impression))
            });
        let deposits =
            level.deposits.iter().enumerate().filter(|(_, deposit)| !deposit.hidden).map(|(index, deposit)| {
                let impression =
                    Self { health: 1.0, goods: vec![(deposit.resource, deposit.amount)], ..Self::blank(Tick(0)) };
                (Thing::Deposit(DepositId::from_index(index)), impression)
            });
        buildings.chain(deposits).filter(|_| level.upkeep.impressions)
    }
}
