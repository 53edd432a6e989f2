//! How much of a resource anything has, wherever that is kept: in hands and a pack, a building, a
//! deposit or a stock.

use bevy_ecs::prelude::*;
use ironwill_rules::{Amounts, Holder, ResourceId, Thing, UnitId, amount_of, set_amount};

use super::{
    Body, Buildings, Deposits, GameConfig, GroundChanged, HolderStates, Teams, UnitEntities,
};

impl HolderStates {
    /// All that a unit carries, the `load` in its hands first.
    #[inline]
    pub fn carried(
        &self,
        unit: UnitId,
        load: Option<(ResourceId, u32)>,
    ) -> impl Iterator<Item = (ResourceId, u32)> {
        // A pack is used only once the hands are full.
        load.into_iter().chain(
            load.map_or(&[][..], |_| self.goods(unit.into()))
                .iter()
                .copied(),
        )
    }
}

/// The total amount in `goods`, of `resource` or else of everything.
pub(crate) fn total_amount(
    goods: impl IntoIterator<Item = (ResourceId, u32)>,
    resource: Option<ResourceId>,
) -> u32 {
    let matching = goods
        .into_iter()
        .filter(|(own, _)| resource.is_none_or(|resource| resource == *own));
    matching.fold(0, |sum, (_, amount)| sum.saturating_add(amount))
}

/// The holder that really owns the goods of `holder`. What is left at a store belongs to its team.
pub(crate) fn goods_owner(world: &World, holder: Holder) -> Holder {
    let Holder::Thing(Thing::Building(id)) = holder else {
        return holder;
    };
    let building = &world.resource::<Buildings>()[id];
    let is_store = building.is_store(world.resource::<GameConfig>().rules_of(building.team));
    if is_store {
        Holder::Team(building.team)
    } else {
        holder
    }
}

pub(crate) fn goods_of(world: &World, holder: Holder) -> Amounts {
    let holder_states = world.resource::<HolderStates>();
    let mut goods = match goods_owner(world, holder) {
        Holder::Team(team) => world.resource::<Teams>()[team].stock.clone(),
        Holder::Thing(Thing::Unit(id)) => {
            let body = world
                .resource::<UnitEntities>()
                .entity(id)
                .and_then(|entity| world.get::<Body>(entity));
            holder_states
                .carried(id, body.and_then(|body| body.load))
                .collect()
        }
        Holder::Thing(Thing::Deposit(id)) => {
            let deposit = &world.resource::<Deposits>()[id];
            vec![(deposit.resource, deposit.amount)]
        }
        other => holder_states.goods(other).to_vec(),
    };
    goods.retain(|&(_, amount)| amount > 0);
    goods
}

pub(crate) fn amount_held(world: &World, holder: Holder, resource: ResourceId) -> u32 {
    amount_of(&goods_of(world, holder), resource).unwrap_or(0)
}

/// Sets how much of `resource` a holder has. For a deposit, `resource` must be the deposit's own.
pub(crate) fn set_held(world: &mut World, holder: Holder, resource: ResourceId, amount: u32) {
    let owner = goods_owner(world, holder);
    let mut goods = goods_of(world, owner);
    set_amount(&mut goods, resource, (amount > 0).then_some(amount));
    match owner {
        Holder::Team(team) => {
            return set_amount(
                &mut world.resource_mut::<Teams>()[team].stock,
                resource,
                Some(amount),
            );
        }
        Holder::Thing(Thing::Deposit(id)) => {
            let deposit = &mut world.resource_mut::<Deposits>().into_inner()[id];
            let changes_ground = deposit.blocks && (deposit.amount == 0) != (amount == 0);
            deposit.amount = amount;
            world.resource_mut::<GroundChanged>().0 |= changes_ground;
            return;
        }
        Holder::Thing(Thing::Unit(id)) => {
            let entity = world.resource::<UnitEntities>().entity(id);
            let Some(mut body) = entity.and_then(|entity| world.get_mut::<Body>(entity)) else {
                return;
            };
            body.load = (!goods.is_empty()).then(|| goods.remove(0));
        }
        _ => {}
    }
    let mut holder_states = world.resource_mut::<HolderStates>();
    if holder_states.goods(owner) != goods {
        holder_states.by_holder.entry(owner).or_default().goods = goods;
    }
}
