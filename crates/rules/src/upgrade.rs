//! Upgrades: what a team can buy once, and what that teaches its units.

use ironwill_mind::{Checker, GoalId, IdSet, Names, layered};

use crate::{Amounts, AmountsSpec, KindId, SECONDS, Tables};

layered! {
    pub struct UpgradeSpec {
        /// A few words that describe it to the player.
        about: String,
        /// How much of each resource it costs, and nothing unless given.
        cost: AmountsSpec,
        /// The time from its purchase until it takes effect, from 0 to 3600 seconds, and 10 unless
        /// given.
        seconds: f32,
        /// The kinds of unit that gain its `goals`, and every kind unless given.
        kinds: Vec<String>,
        /// The goals that it gives to the team's units, present and future, and none unless given.
        goals: Vec<String>,
    }
}

/// Something that a team can buy once, such as `first_aid`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upgrade {
    /// A short description for the player.
    pub about: String,
    /// What it costs.
    pub cost: Amounts,
    /// Seconds from its purchase until it takes effect.
    pub seconds: f32,
    /// The kinds that learn `goals`. `None` means every kind.
    kinds: Option<IdSet<KindId>>,
    goals: Vec<GoalId>,
}

impl Upgrade {
    /// The goals that the upgrade gives to units of `kind`.
    pub fn goals_for(&self, kind: KindId) -> &[GoalId] {
        if self.kinds.as_ref().is_none_or(|kinds| kinds.contains(kind)) {
            &self.goals
        } else {
            &[]
        }
    }
}

impl UpgradeSpec {
    pub(super) fn compile(
        &self,
        names: &Tables,
        goals: &Names<GoalId>,
        checker: &mut Checker,
    ) -> Upgrade {
        if self.kinds.is_some() && self.goals.is_none() {
            checker.add(
                "kinds",
                "there is no goal for these kinds to learn",
                "add goals: […], or leave out kinds",
            );
        }
        let kinds = self.kinds.as_ref().map(|kinds| {
            kinds
                .iter()
                .filter_map(|name| checker.keep("kinds", names.kinds.find(name)))
                .collect()
        });
        Upgrade {
            about: self.about.clone().unwrap_or_default(),
            cost: self
                .cost
                .clone()
                .unwrap_or_default()
                .compile("cost", &names.resources, checker),
            seconds: checker.bounded("seconds", self.seconds.unwrap_or(10.0), SECONDS),
            goals: self
                .goals
                .iter()
                .flatten()
                .filter_map(|name| checker.keep("goals", goals.find(name)))
                .collect(),
            kinds,
        }
    }
}
