//! Granting the claims of plans. Minds think at once, so their claims are settled afterwards, one
//! after another, and a mind whose claim is refused chooses again.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use ironwill_mind::{Id, Mind};
use ironwill_rules::{Holder, Thing, UnitId};
use smallvec::SmallVec;

use crate::state::{
    BeliefsView, Buildings, GameConfig, HolderContext, Reservation, Reservations, SpatialIndex,
    Squads, mind_of, with_mind_of,
};
use crate::tick::group::Believer;

/// The units whose plans claim something other than what they hold. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct ChangedClaims(Mutex<Vec<UnitId>>);

impl ChangedClaims {
    #[inline]
    pub fn note(&self, beliefs: &BeliefsView, mind: &Mind) {
        let Some((unit, _)) = beliefs
            .unit()
            .filter(|_| beliefs.level.optional_systems.claims)
        else {
            return;
        };
        let held = beliefs.reservations.of(unit.id.into());
        if !wanted(beliefs, mind)
            .iter()
            .map(|(claim, _)| claim)
            .eq(held)
        {
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(unit.id);
        }
    }
}

/// What the rest of the plan claims, sorted by thing, each with how much there is for everybody.
fn wanted(beliefs: &BeliefsView, mind: &Mind) -> SmallVec<[(Reservation, f32); 2]> {
    let mut all = SmallVec::<[(Reservation, f32); 2]>::new();
    let claims = mind.wanted_claims(beliefs.mind, beliefs);
    for claim in claims
        .iter()
        .filter(|_| beliefs.board.guidance.drive().is_none())
    {
        let HolderContext { holder, team, .. } = beliefs.holder();
        let Some(&crate::state::Aim { thing, .. }) =
            beliefs.for_goal(mind.goal()).aim(claim.target)
        else {
            continue;
        };
        let side = beliefs.level.teams[team.index()].side;
        match all.binary_search_by_key(&thing, |(own, _)| own.thing) {
            Ok(at) => all[at].0.amount += claim.amount,
            Err(at) => all.insert(
                at,
                (
                    Reservation {
                        holder,
                        side,
                        thing,
                        amount: claim.amount,
                    },
                    claim.out_of,
                ),
            ),
        }
    }
    all
}

/// Releases the claims of those who are gone, and settles those that have changed, in the seed's
/// order.
pub(super) fn settle_changed(world: &mut World) {
    let gone = world
        .resource::<Reservations>()
        .holders()
        .filter(|&holder| !keeps_claims(world, holder));
    for holder in Vec::from_iter(gone) {
        world.resource_mut::<Reservations>().request(holder, &[]);
    }
    let changed = world
        .resource_mut::<ChangedClaims>()
        .into_inner()
        .0
        .get_mut();
    let mut changed = std::mem::take(changed.unwrap_or_else(PoisonError::into_inner));
    changed.sort_by_cached_key(|&id| world.resource::<GameConfig>().rank(id));
    for id in changed {
        settle_claims(world, id.into());
    }
}

fn keeps_claims(world: &World, holder: Holder) -> bool {
    match holder {
        Holder::Thing(Thing::Unit(id)) => world.resource::<SpatialIndex>().unit(id).is_alive(),
        Holder::Thing(Thing::Building(id)) => world.resource::<Buildings>()[id].stands(),
        Holder::Squad(id) => world.resource::<Squads>().get(id).is_some(),
        _ => true,
    }
}

/// Gives `holder` what its plan claims, and nothing else. If too little is left, its plan is
/// dropped before its step can begin.
pub(in crate::tick) fn settle_claims(world: &mut World, holder: Holder) -> Option<()> {
    let (mind, board) = mind_of(world, holder)?;
    let wanted = wanted(&Believer::of_mind(world, holder)?.view(board), mind);
    if !world
        .resource_mut::<Reservations>()
        .request(holder, &wanted)
    {
        with_mind_of(world, holder, |mind, board| {
            mind.replan();
            board.interrupts.wake();
        });
    }
    Some(())
}
