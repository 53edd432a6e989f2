//! What a list of effects does to the resources that units, buildings, deposits and teams hold.

use ironwill_rules::{Holder, ResourceId, Thing};

use super::commit::ChangeSet;
use super::source::Participant;
use super::transaction::{EffectError, Transaction};
use crate::state::{Deposits, HolderContext, amount_held, goods_of, goods_owner, total_amount};

impl Transaction<'_> {
    /// Returns the changes, or an error if they would leave a unit with more than it can carry.
    pub fn finish(self) -> Result<ChangeSet, EffectError> {
        for &(holder, ..) in &self.changes.goods {
            let Some(HolderContext {
                kind: Some(kind),
                team,
                ..
            }) = HolderContext::of(self.world, holder)
            else {
                continue;
            };
            let changed = self
                .changes
                .goods
                .iter()
                .filter(|(other, ..)| *other == holder);
            let gain: i64 = changed
                .map(|&(_, resource, amount)| {
                    i64::from(amount) - i64::from(amount_held(self.world, holder, resource))
                })
                .sum();
            let after = i64::from(total_amount(goods_of(self.world, holder), None)) + gain;
            if gain > 0
                && self
                    .level
                    .rules_of(team)
                    .kind(kind)
                    .carries
                    .is_some_and(|max| after > max.into())
            {
                return Err("that is more than can be carried".into());
            }
        }
        Ok(self.changes)
    }

    pub(super) fn held(&self, holder: Holder, resource: ResourceId) -> u32 {
        let pocket = goods_owner(self.world, holder);
        let pending = self
            .changes
            .goods
            .iter()
            .find(|&&(other, own, _)| (other, own) == (pocket, resource));
        pending.map_or_else(
            || amount_held(self.world, pocket, resource),
            |&(.., amount)| amount,
        )
    }

    pub(super) fn add_goods(
        &mut self,
        holder: Holder,
        resource: ResourceId,
        by: i64,
    ) -> Result<(), EffectError> {
        let can_hold = match holder {
            Holder::Thing(Thing::Deposit(id)) => {
                self.world.resource::<Deposits>()[id].resource == resource
            }
            Holder::Thing(Thing::Pickup(_) | Thing::Ground(_)) | Holder::Squad(_) => false,
            _ => true,
        };
        if !can_hold {
            return Err("that cannot be kept there".into());
        }
        let amount = i64::from(self.held(holder, resource)) + by;
        let amount = u32::try_from(amount).map_err(|_| match holder {
            _ if amount > 0 => "there is too much",
            Holder::Team(_) => "the team's stock has not enough",
            _ if holder == self.source.participant.holder => "it does not carry enough",
            _ => "its target has not enough",
        })?;
        let pocket = goods_owner(self.world, holder);
        self.changes
            .goods
            .retain(|&(other, own, _)| (other, own) != (pocket, resource));
        self.changes.goods.push((pocket, resource, amount));
        Ok(())
    }

    pub(super) fn transfer(
        &mut self,
        from: Participant,
        to: Participant,
        resource: ResourceId,
        amount: i64,
    ) -> Result<(), EffectError> {
        let (from, to) = (self.existing(from)?, self.existing(to)?);
        self.add_goods(from, resource, -amount.max(0))?;
        self.add_goods(to, resource, amount.max(0))
    }
}
