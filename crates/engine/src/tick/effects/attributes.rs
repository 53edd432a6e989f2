//! Works out the attributes of units and buildings from the rules' modifiers, at the start of each
//! tick. Everything else in the tick goes by the result.

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Level};
use ironwill_mind::{Beliefs, MeasureId};
use ironwill_rules::{Attributes, BuildingId, Holder, KindRef, Rulebook, Thing, Tick};

use super::source::EffectSource;
use crate::state::{
    Blackboard, Body, Buildings, Dead, GameConfig, HolderContext, MoveIntent, SharedState,
    SpatialIndex, Teams, Unit, update_ground, update_nav_grids,
};

/// Seconds for which a sighting of a building counts as seeing it now. Buildings look less often
/// than every tick.
const IN_VIEW_SECONDS: f32 = 0.7;

/// Every value is read before any is set, so their order does not matter.
pub(in crate::tick) fn update(
    world: &mut World,
    units: &mut QueryState<(Entity, &Unit, &Body, &Blackboard), Without<Dead>>,
) {
    let level = GameConfig::level_of(world);
    let shared = SharedState::of(world);
    let time = level.rules.mind.vocabulary().measures.get("time");
    let seconds = shared.now.seconds() as f32;
    let of_units = Vec::from_iter(units.iter(world).filter_map(|(entity, unit, body, board)| {
        let beliefs = shared.beliefs_view(unit, body, board);
        // An idle unit senses seldom, and its clock must not lag.
        let read = |id| {
            if Some(id) == time {
                seconds
            } else {
                beliefs.measure(id)
            }
        };
        let mut attributes = modified(KindRef::Unit(unit.kind), beliefs.rules, &read);
        if body
            .inside
            .is_some_and(|container| !has_open_seats(world, container))
        {
            attributes.range = 0.0;
        }
        (attributes != *body.attributes).then_some((entity, attributes))
    }));
    let of_buildings = Vec::from_iter(shared.buildings.iter().filter_map(|(id, building)| {
        let attributes = of_building(world, &level, id, building);
        (attributes != *building.attributes).then_some((id, attributes))
    }));
    for (entity, attributes) in of_units {
        set_for_unit(world, &level, entity, attributes);
    }
    let mut has_ground_changed = false;
    for (id, attributes) in of_buildings {
        let own = &mut world.resource_mut::<Buildings>().into_inner()[id].attributes;
        has_ground_changed |= (own.blocks_allies, own.blocks_enemies)
            != (attributes.blocks_allies, attributes.blocks_enemies);
        *own = attributes.into();
    }
    let has_news = note_open_buildings(world, &level);
    if has_ground_changed {
        update_ground(world);
    } else if has_news {
        update_nav_grids(world);
    }
}

fn modified(kind_ref: KindRef, rules: &Rulebook, read: &impl Fn(MeasureId) -> f32) -> Attributes {
    let mut attributes = Attributes::PLAIN;
    for modifier in rules.modifiers_for(kind_ref) {
        modifier.apply(&mut attributes, read);
    }
    attributes.clamped()
}

/// A site has no attributes of its own, and a ruin keeps those that it had.
fn of_building(world: &World, level: &Level, id: BuildingId, building: &Building) -> Attributes {
    let (rules, kind_ref) = (
        level.rules_of(building.team),
        KindRef::Building(building.kind),
    );
    if !building.is_built() || rules.modifiers_for(kind_ref).next().is_none() {
        return Attributes::PLAIN;
    }
    EffectSource::of(world, id.into()).map_or(*building.attributes, |source| {
        modified(kind_ref, rules, &|measure| source.measure(measure))
    })
}

fn has_open_seats(world: &World, container: Thing) -> bool {
    HolderContext::seats(world, container).is_some_and(|seats| seats.are_open)
}

fn set_for_unit(
    world: &mut World,
    level: &Level,
    entity: Entity,
    attributes: Attributes,
) -> Option<()> {
    world.resource_scope(|world, mut index: Mut<SpatialIndex>| {
        let mut entity = world.entity_mut(entity);
        let parts = entity.get_components_mut::<(&Unit, &mut Body, &mut MoveIntent)>();
        let (unit, mut body, mut move_intent) = parts.ok()?;
        // Its course was set for the old speed.
        if (attributes.speed, attributes.acts) != (body.attributes.speed, body.attributes.acts) {
            move_intent.expire();
        }
        body.attributes = attributes.into();
        index.update_attributes(unit.id, level.rules_of(unit.team).kind(unit.kind), &body);
        Some(())
    })
}

/// Tells each team whether the other sides' buildings that it sees would let it through. Returns
/// whether any team has learnt something.
fn note_open_buildings(world: &mut World, level: &Level) -> bool {
    let now = *world.resource::<Tick>();
    world.resource_scope(|world, mut teams: Mut<Teams>| {
        let mut has_news = false;
        for (team, own) in teams.iter_mut() {
            let knowledge = &mut own.knowledge;
            for (id, building) in world.resource::<Buildings>().iter() {
                let is_open =
                    !building.attributes.blocks_enemies && !level.are_allies(building.team, team);
                let believed = knowledge.open_buildings.binary_search(&id);
                let is_in_view = || {
                    let thing = Thing::Building(id);
                    let seen = knowledge.contact(thing).map(|contact| contact.seen);
                    let seen = seen.max(
                        knowledge
                            .last_known_states
                            .get(&thing)
                            .map(|state| state.seen),
                    );
                    seen.is_some_and(|seen| now.since(seen) < IN_VIEW_SECONDS)
                };
                if is_open != believed.is_ok() && is_in_view() {
                    has_news = true;
                    match believed {
                        Ok(at) => drop(knowledge.open_buildings.remove(at)),
                        Err(at) => knowledge.open_buildings.insert(at, id),
                    }
                }
            }
        }
        has_news
    })
}

/// Each modifier that is for `holder`, with what it changes now, or `None` if its tests fail.
pub(crate) fn explain_modifiers(world: &World, holder: Holder) -> Vec<(&str, Option<Attributes>)> {
    let Some(source) = EffectSource::of(world, holder) else {
        return Vec::new();
    };
    let rules = world
        .resource::<GameConfig>()
        .rules_of(source.holder_context.team);
    let kind_ref = source.holder_context.kind_ref(world);
    let modifiers = kind_ref
        .into_iter()
        .flat_map(|own| rules.modifiers_for(own));
    modifiers
        .map(|modifier| {
            let mut attributes = Attributes::PLAIN;
            let applies = modifier.apply(&mut attributes, &|measure| source.measure(measure));
            (&*modifier.name, applies.then_some(attributes))
        })
        .collect()
}
