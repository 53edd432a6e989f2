//! Granting the claims of plans. Minds think at once, so their claims are settled afterwards, one
//! after another, and a mind whose claim is refused chooses again.

use std::cell::LazyCell;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Id, Mind, WantedClaim};
use ironwill_rules::{Holder, Thing, Tick, UnitId};
use smallvec::SmallVec;

use crate::state::{
    BeliefsView, Buildings, Claimed, GameConfig, Reservations, SpatialIndex, Squads, mind_of,
    with_mind_of,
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
        if !beliefs
            .reservations
            .0
            .holds(unit.id.into(), &wanted(beliefs, mind))
        {
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(unit.id);
        }
    }
}

/// What the rest of the plan claims. A unit that an agent drives claims nothing.
fn wanted(beliefs: &BeliefsView, mind: &Mind) -> SmallVec<[(Claimed, WantedClaim); 2]> {
    mind.wanted_claims(beliefs.mind, beliefs, |target| {
        let thing = beliefs.for_goal(mind.goal()).aim(target)?.thing;
        let side = beliefs.level.teams[beliefs.holder().team.index()].side;
        beliefs
            .board
            .guidance
            .drive()
            .is_none()
            .then_some((side, thing))
    })
}

/// Releases the claims of those who are gone, and settles those that have changed, in the seed's
/// order.
pub(super) fn settle_changed(world: &mut World) {
    let (table, units) = (
        &world.resource::<Reservations>().0,
        LazyCell::new(|| world.resource::<SpatialIndex>()),
    );
    for holder in table.claimants_where(|holder| !keeps_claims(world, &units, holder)) {
        world.resource_mut::<Reservations>().0.release(holder);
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

fn keeps_claims(world: &World, units: &SpatialIndex, holder: Holder) -> bool {
    match holder {
        Holder::Thing(Thing::Unit(id)) => units.unit(id).is_alive(),
        Holder::Thing(Thing::Building(id)) => world.resource::<Buildings>()[id].stands(),
        Holder::Squad(id) => world.resource::<Squads>().get(id).is_some(),
        _ => true,
    }
}

/// Gives `holder` what its plan claims, and nothing else. If too little is left, its plan is
/// dropped, and the result is the step that it must not begin.
pub(in crate::tick) fn settle_claims(world: &mut World, holder: Holder) -> Option<ActionId> {
    let (mind, board) = mind_of(world, holder)?;
    let believer = Believer::of_mind(world, holder)?;
    let beliefs = believer.view(board);
    let (wanted, team, kind) = (
        wanted(&beliefs, mind),
        beliefs.holder().team,
        beliefs.mind.kind,
    );
    drop(believer);
    let refused = world
        .resource_mut::<Reservations>()
        .0
        .request(holder, &wanted)
        .err()?;
    let (level, now) = (
        world.resource::<GameConfig>().level.clone(),
        world.resource::<Tick>().seconds(),
    );
    with_mind_of(world, holder, |mind, board| {
        let step = mind.step();
        mind.refuse_claim(refused, level.rules_of(team).of(kind), now);
        board.interrupts.wake();
        step
    })?
}
