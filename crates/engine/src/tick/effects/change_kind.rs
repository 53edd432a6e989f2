//! `Become`: a unit or a building changes its kind, and keeps its name, its share of health, its
//! variables and its goods.

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_map::{Cell, Terrain};
use ironwill_rules::{Holder, KindId, KindRef, Thing, UnitId};

use super::capture::keep_variables;
use super::commit::Mutation;
use super::source::Participant;
use super::transaction::{EffectError, Transaction};
use crate::state::{
    Activity, Arms, Blackboard, Body, Brain, BuildingMinds, Buildings, Events, GroundChanged,
    HolderContext, MoveIntent, Reservations, Teams, Unit, UnitEntities,
};

impl Transaction<'_> {
    pub(super) fn change_kind(
        &mut self,
        thing: Thing,
        kind_ref: KindRef,
    ) -> Result<(), EffectError> {
        let gone = EffectError::DoesNotApply("it is gone");
        let place = Participant::living(self.world, thing).ok_or(gone)?.place;
        let own = HolderContext::of(self.world, Holder::Thing(thing)).ok_or(gone)?;
        let rules = self.level.rules_of(own.team);
        match (own.kind_ref(self.world), kind_ref) {
            (Some(KindRef::Unit(old)), KindRef::Unit(new)) => {
                let is_afloat = rules.kind(old).swims
                    && self.level.map.terrain(Cell::of(place.centre)) == Terrain::Water;
                if is_afloat && !rules.kind(new).swims {
                    return Err("it is on water, and that kind does not swim".into());
                }
            }
            (Some(KindRef::Building(old)), KindRef::Building(new)) => {
                if rules.building(old).size != rules.building(new).size {
                    return Err("a building cannot become one of another size".into());
                }
            }
            _ => {
                return Err(EffectError::DoesNotApply(
                    "a unit cannot become a building, nor a building a unit",
                ));
            }
        }
        if self.level.optional_systems.seats
            && self.count_inside(thing) > rules.seats(kind_ref).count
        {
            return Err("it holds more units than that kind has seats for".into());
        }
        self.changes
            .mutations
            .push(Mutation::ChangeKind(thing, kind_ref));
        Ok(())
    }
}

pub(super) fn apply(
    world: &mut World,
    level: &Level,
    thing: Thing,
    kind_ref: KindRef,
) -> Option<()> {
    let before = HolderContext::of(world, Holder::Thing(thing))
        .filter(|own| own.kind_ref(world) != Some(kind_ref))?;
    let old = before.kind_ref(world)?;
    match (thing, kind_ref) {
        (Thing::Unit(id), KindRef::Unit(kind)) => {
            change_unit(world, level, id, kind)?;
            keep_variables(
                world,
                level,
                before,
                HolderContext {
                    kind: Some(kind),
                    ..before
                },
            );
        }
        (Thing::Building(id), KindRef::Building(kind)) => {
            world.resource_mut::<Buildings>()[id].kind = kind;
            world.resource_mut::<BuildingMinds>().by_id.remove(&id);
            world.resource_mut::<Reservations>().0.release(id.into());
        }
        _ => return None,
    }
    world
        .resource_mut::<Events>()
        .note_change_of_kind(thing, old);
    // A unit may now swim, and a building may now hold a team's loads.
    world.resource_mut::<GroundChanged>().0 |=
        level.optional_systems.swimmers || thing.unit().is_none();
    Some(())
}

/// The unit gets the goals and weapons of its new kind, and keeps its orders and what it knows.
fn change_unit(world: &mut World, level: &Level, id: UnitId, kind: KindId) -> Option<()> {
    let entity = world.resource::<UnitEntities>().entity(id)?;
    let Unit {
        team,
        kind: old,
        ai,
        ..
    } = *world.get::<Unit>(entity)?;
    world.get::<Body>(entity).filter(|body| body.health > 0.0)?;
    let rules = level.rules_of(team);
    let repertoire = world.resource::<Teams>()[team].repertoire(kind, rules);
    world
        .resource_mut::<UnitEntities>()
        .record_change(id, old, kind, team);
    let mut entity = world.entity_mut(entity);
    entity.insert((Activity::default(), MoveIntent::default()));
    let parts = entity.get_components_mut::<(&mut Unit, &mut Arms, &mut Blackboard, &mut Brain)>();
    let (mut unit, mut arms, mut board, mut brain) = parts.ok()?;
    unit.kind = kind;
    *arms = arms.carried_over_to(rules.kind(old), rules.kind(kind), rules);
    board.set_repertoire(&mut brain.0, repertoire, ai, rules);
    Some(())
}
