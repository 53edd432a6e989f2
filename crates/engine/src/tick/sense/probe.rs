//! Runs a mind's sensors outside its turn, on a copy of its blackboard, so that asking changes
//! nothing.

use std::borrow::Cow;
use std::sync::Mutex;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use ironwill_mind::{Mind, TargetId};
use ironwill_rules::{Holder, MindKind, Thing, UnitId};

use super::{QueryExplanation, Senses};
use crate::state::{
    Aim, Arms, Blackboard, Body, ExtensionQuery, Group, SharedResources, Unit, UnitEntities,
    mind_of,
};
use crate::tick::group::Believer;
use crate::tick::sense::Finder;
use crate::tick::sense::sensors::ForEffect;

/// Read-only access to the world, as the sense stage sees it.
#[derive(Resource)]
pub(crate) struct SenseProbe(
    Mutex<SystemState<(SharedResources<'static>, ExtensionQuery<'static, 'static>)>>,
);

impl SenseProbe {
    pub fn new(world: &mut World) -> Self {
        Self(Mutex::new(SystemState::new(world)))
    }

    /// How the query for `target` scores its candidates. `None` if no query finds `target`.
    pub fn explain_query(
        world: &World,
        holder: Holder,
        target: TargetId,
        name: &dyn Fn(Thing) -> String,
    ) -> Option<QueryExplanation> {
        let (mind, mut board) = Self::copy_of(world, holder)?;
        let (mind, board) = (&*mind, &mut board);
        match holder {
            Holder::Thing(Thing::Unit(id)) => Self::with_senses(world, id, |senses| {
                Finder::of_missing(senses, mind, board).explain(target, name)
            })?,
            _ => Finder::of_missing(&Group::of_mind(world, holder)?, mind, board)
                .explain(target, name),
        }
    }

    /// The blackboard of `holder` as it would be with `targets` sensed too. `None` if they are all
    /// sensed already.
    pub fn sense_targets(
        world: &World,
        holder: Holder,
        targets: &[TargetId],
    ) -> Option<Blackboard> {
        let is_sensed = |target| {
            mind_of(world, holder)
                .is_some_and(|(_, board)| board.targets.slots.find(target).is_some())
        };
        targets.iter().find(|&&target| !is_sensed(target))?;
        let (mind, mut board) = Self::copy_of(world, holder)?;
        match holder {
            Holder::Thing(Thing::Unit(id)) => Self::with_senses(world, id, |senses| {
                Finder::of_missing(senses, &mind, &mut board).find_each(targets)
            })?,
            _ => Finder::of_missing(&Group::of_mind(world, holder)?, &mind, &mut board)
                .find_each(targets),
        }
        Some(board)
    }

    /// Every result of the query for `target`, with its `value`, for a list of effects whose own
    /// target is `other`.
    pub(in crate::tick) fn results(
        world: &World,
        believer: &Believer,
        board: &Blackboard,
        target: TargetId,
        other: Option<Thing>,
    ) -> Vec<(Aim, f32)> {
        let (mind, mut board, effect) = (Mind::default(), board.clone(), ForEffect { other });
        match believer {
            Believer::Unit(shared, unit, body) => {
                board.readings.begin(body.at, *shared.now);
                let find = |senses: &Senses| {
                    Finder::of_missing(senses, &mind, &mut board).results(target, effect)
                };
                Self::with_senses(world, unit.id, find).unwrap_or_default()
            }
            Believer::Group(group) => {
                Finder::of_missing(group, &mind, &mut board).results(target, effect)
            }
        }
    }

    /// A building that has no mind yet gets a blank one.
    fn copy_of(world: &World, holder: Holder) -> Option<(Cow<'_, Mind>, Blackboard)> {
        let own = mind_of(world, holder).map(|(mind, board)| (Cow::Borrowed(mind), board.clone()));
        own.or_else(|| (MindKind::of(holder) == MindKind::Building).then(Default::default))
    }

    fn with_senses<T>(world: &World, id: UnitId, read: impl FnOnce(&Senses) -> T) -> Option<T> {
        let unit = world.resource::<UnitEntities>().entity(id)?;
        let (own, body, arms) = world
            .entity(unit)
            .get_components::<(&Unit, &Body, &Arms)>()
            .ok()?;
        let mut state = world.resource::<Self>().0.lock().ok()?;
        let (shared, everything) = state.get(world).ok()?;
        let shared = shared.get();
        let groups = everything.groups(shared.config);
        let senses = Senses::new(own, body, arms, everything.view(&groups).of(unit), &shared);
        Some(read(&senses))
    }
}
