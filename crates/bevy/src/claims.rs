//! What the plans of all brains have reserved.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use ironwill_mind::{Blackboard, ClaimTable, Sighting};

use crate::{Brain, Target, Verbs};

/// An entity, and the type of verbs that tells its brains apart.
type Claimant = (Entity, TypeId);

/// Who has claimed how much of what, through the `claims` of actions.
///
/// All brains share this, whatever their beliefs, verbs and rules. It follows from their plans, so
/// a saved game need not have it.
#[derive(Resource, Debug, Default)]
pub struct Claims(ClaimTable<Claimant>);

impl Claims {
    /// Each entity that has a claim on `target`, with its amount, the earliest first. With
    /// [`Thinking::ignores_z`](crate::Thinking::ignores_z), a place has 0 for its z.
    pub fn on(&self, target: impl Into<Target>) -> impl Iterator<Item = (Entity, f32)> {
        let (key, at): (u64, [f32; 3]) = match target.into() {
            Target::Entity(entity) => (entity.to_bits(), [0.0; 3]),
            Target::Place(place) => (0, place.into()),
        };
        self.0
            .claims_on(Sighting { key, at })
            .into_iter()
            .flat_map(|claims| claims.iter())
            .map(|((entity, _), amount)| (entity, amount))
    }

    /// How much of `target` is claimed in all.
    pub fn amount_of(&self, target: impl Into<Target>) -> f32 {
        self.on(target).fold(0.0, |sum, (_, amount)| sum + amount)
    }

    /// Whether nobody has a claim.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Tells `board` what others have claimed.
    pub(crate) fn show_to<V: Verbs>(&self, entity: Entity, board: &mut Blackboard) {
        board.see_claims(&self.0, claimant::<V>(entity));
    }

    /// Grants what the plan of `brain` claims, and releases all else. Returns false if it is
    /// refused, and so has lost its plan.
    pub(crate) fn settle<V: Verbs>(&mut self, entity: Entity, brain: &mut Brain<V>) -> bool {
        let Some(compiled) = brain.rules.as_ref().filter(|rules| rules.has_claims) else {
            self.release::<V>(entity);
            return true;
        };
        let (who, rules) = (claimant::<V>(entity), &compiled.rules);
        self.0
            .settle(who, &mut brain.mind, rules, &brain.board, brain.seconds)
    }

    pub(crate) fn release<V: Verbs>(&mut self, entity: Entity) {
        self.0.release(claimant::<V>(entity));
    }
}

fn claimant<V: Verbs>(entity: Entity) -> Claimant {
    (entity, TypeId::of::<V>())
}

/// Settles a brain that has just been put on `entity`, in place of any that was there.
pub(crate) fn settle_installed<V: Verbs>(world: &mut World, entity: Entity) -> Option<()> {
    let mut claims = std::mem::take(&mut *world.get_resource_mut::<Claims>()?);
    if let Some(brain) = world.get_mut::<Brain<V>>(entity) {
        claims.settle(entity, brain.into_inner());
    }
    *world.get_resource_mut::<Claims>()? = claims;
    Some(())
}
