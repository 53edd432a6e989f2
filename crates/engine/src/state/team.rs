//! A team: its stock, what it wants, and how safe it feels.

use ironwill_level::{CONTROL_GROUPS, Level, TeamSetup};
use ironwill_mind::{GoalId, Repertoire};
use ironwill_rules::{
    Amounts, KindId, ResourceId, Rulebook, TeamId, Thing, Tick, UnitId, UpgradeId, amount_of,
};
use serde::{Deserialize, Serialize};

use super::{Knowledge, Table, Task, Tasks};

pub(crate) type Teams = Table<TeamId, Team>;

/// One side of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Team {
    /// What the team has in store. A resource that it has never had is not listed.
    pub stock: Amounts,
    /// How much of each resource the team would like to have.
    pub wants: Amounts,
    /// 1 when the team feels safe, falling toward 0 as it sees enemies near its own and takes
    /// damage.
    pub security: f32,
    /// The team's caution, from 0, reckless, to 1, timid. The default is one half.
    pub caution: f32,
    /// The player's control groups, by number.
    pub groups: [Vec<UnitId>; Self::GROUPS],
    /// What the team believes.
    pub knowledge: Knowledge,
    /// Damage taken lately, in whole units.
    pub(crate) recent_damage: f32,
    /// Whether an outside agent plays the team, in place of any commander.
    pub delegated: bool,
    /// The last of the team's workers or buildings to come under attack, and when.
    pub(crate) call_for_help: Option<(Thing, Tick)>,
    #[serde(default)]
    pub(crate) tasks: Tasks,
    /// The upgrades that have been bought, each with the ticks until it takes effect.
    #[serde(default)]
    pub(crate) upgrades: Vec<(UpgradeId, u32)>,
}

impl Team {
    /// How many control groups a team has.
    pub const GROUPS: usize = CONTROL_GROUPS;

    pub(crate) fn new(setup: &TeamSetup, level: &Level) -> Self {
        Self {
            stock: setup.stock.clone(),
            wants: setup.wants.clone(),
            security: 1.0,
            caution: setup.caution,
            groups: Default::default(),
            knowledge: Knowledge::new(level),
            recent_damage: 0.0,
            delegated: false,
            call_for_help: None,
            tasks: Tasks::default(),
            upgrades: Vec::new(),
        }
    }

    /// The team's open tasks, oldest first.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks.open
    }

    /// The task that `unit` has taken on.
    pub fn task_of(&self, unit: UnitId) -> Option<&Task> {
        self.tasks()
            .iter()
            .find(|task| task.crew().any(|member| member == unit))
    }

    /// Ticks until `upgrade` takes effect, if the team has bought it.
    pub fn ticks_until_upgrade(&self, upgrade: UpgradeId) -> Option<u32> {
        self.upgrades
            .iter()
            .find(|(bought, _)| *bought == upgrade)
            .map(|&(_, ticks)| ticks)
    }

    /// Whether `upgrade` has taken effect.
    pub fn has_upgrade(&self, upgrade: UpgradeId) -> bool {
        self.ticks_until_upgrade(upgrade) == Some(0)
    }

    /// The goals that the team's upgrades give to units of `kind`.
    pub(crate) fn upgrade_goals(
        &self,
        kind: KindId,
        rules: &Rulebook,
    ) -> impl Iterator<Item = GoalId> {
        let in_effect = self.upgrades.iter().filter(|(_, ticks)| *ticks == 0);
        in_effect
            .flat_map(move |&(upgrade, _)| rules.upgrade(upgrade).goals_for(kind))
            .copied()
    }

    /// What a new unit of `kind` can want and do on this team.
    pub(crate) fn repertoire(&self, kind: KindId, rules: &Rulebook) -> Repertoire {
        let mut repertoire = rules.kind(kind).repertoire.clone();
        repertoire.goals.extend(self.upgrade_goals(kind, rules));
        repertoire
    }

    /// How much the team has of `resource`.
    pub fn stock(&self, resource: ResourceId) -> u32 {
        amount_of(&self.stock, resource).unwrap_or(0)
    }

    /// How much the team wants of `resource`, if that is listed.
    pub fn want(&self, resource: ResourceId) -> Option<u32> {
        amount_of(&self.wants, resource)
    }

    /// The share of the wanted amount of `resource` that the team lacks.
    pub fn need(&self, resource: ResourceId) -> f32 {
        self.want(resource).map_or(0.0, |want| {
            want.saturating_sub(self.stock(resource)) as f32 / want.max(1) as f32
        })
    }

    /// Whether the stock covers `cost`.
    pub fn can_afford(&self, cost: &Amounts) -> bool {
        cost.iter()
            .all(|&(resource, amount)| self.stock(resource) >= amount)
    }

    /// The factor by which the team's caution scales the distance that its units keep from danger.
    pub(crate) fn wariness(&self) -> f32 {
        super::danger::wariness_at(self.caution)
    }

    pub(crate) fn greatest_need(&self) -> f32 {
        self.wants
            .iter()
            .map(|&(resource, _)| self.need(resource))
            .fold(0.0, f32::max)
    }

    pub(crate) fn add_stock(&mut self, resource: ResourceId, amount: u32) {
        let held = entry(&mut self.stock, resource);
        *held = held.saturating_add(amount);
    }

    /// Takes up to `amount`, and returns how much that was.
    pub(crate) fn take_stock(&mut self, resource: ResourceId, amount: u32) -> u32 {
        let held = entry(&mut self.stock, resource);
        let taken = amount.min(*held);
        *held -= taken;
        taken
    }

    pub(crate) fn set_want(&mut self, resource: ResourceId, amount: u32) {
        *entry(&mut self.wants, resource) = amount;
    }
}

fn entry(amounts: &mut Amounts, resource: ResourceId) -> &mut u32 {
    let at = amounts
        .iter()
        .position(|entry| entry.0 == resource)
        .unwrap_or_else(|| {
            amounts.push((resource, 0));
            amounts.len() - 1
        });
    &mut amounts[at].1
}
