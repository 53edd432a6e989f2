//! The components and resources that plugins add: how they are stored, and how sensors and verbs
//! read them.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::archetype::{ArchetypeEntity, Archetypes};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::EntityRefExcept;
use ironwill_level::Level;
use ironwill_rules::{Registry, SavedType, UnitId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{
    Activity, Arms, Attempt, Blackboard, MoveIntent, Observations, SenseTimer, Unit, UnitEntities,
    UnitEvents,
};
use crate::game::is_standard;

/// Makes a plugin's data part of the game's state: saved, hashed, rewound, and shown in the
/// debugger.
///
/// It is stored as RON under the name that is given here. Give a field that you add later
/// `#[serde(default)]`, so that older files still open. Refer to units by [`UnitId`], never by
/// `Entity`, which a rewind changes.
pub trait AddState {
    /// For a component on units, or on entities of the plugin's own. The order in which a query
    /// finds those changes with a rewind, so sort them if it matters.
    fn save_component<C: Component + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;

    /// For a resource, which starts each game at its default.
    fn save_resource<R>(&mut self, name: &'static str) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Default + Serialize + DeserializeOwned;
}

impl AddState for App {
    fn save_component<C: Component + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.world_mut().register_component::<C>();
        let saved = SavedType {
            is_resource: false,
            gather: gather::<C>,
            put: restore_component::<C>,
            check: check::<C>,
        };
        Registry::of(self).saved.put(name, saved);
        self
    }

    fn save_resource<R>(&mut self, name: &'static str) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Default + Serialize + DeserializeOwned,
    {
        let saved = SavedType {
            is_resource: true,
            gather: gather::<R>,
            put: restore_resource::<R>,
            check: check::<R>,
        };
        Registry::of(self).saved.put(name, saved);
        self.init_resource::<R>()
    }
}

fn restore_component<C: Component + DeserializeOwned>(
    world: &mut World,
    entity: Entity,
    text: Option<&str>,
) {
    match text.and_then(|text| ron::from_str::<C>(text).ok()) {
        Some(component) => world.entity_mut(entity).insert(component),
        None => world.entity_mut(entity).remove::<C>(),
    };
}

fn restore_resource<R>(world: &mut World, _: Entity, text: Option<&str>)
where
    R: Resource<Mutability = Mutable> + Default + DeserializeOwned,
{
    world.insert_resource(
        text.and_then(|text| ron::from_str::<R>(text).ok())
            .unwrap_or_default(),
    );
}

fn gather<C: Component + Serialize>(world: &World) -> Vec<(Entity, String)> {
    let Some(mut query) = world.try_query::<(Entity, &C)>() else {
        return Vec::new();
    };
    query
        .iter(world)
        .filter_map(|(entity, value)| Some((entity, ron::to_string(value).ok()?)))
        .collect()
}

/// Checks that `text` parses as a `T`.
fn check<T: DeserializeOwned>(text: &str) -> Result<(), String> {
    ron::from_str::<T>(text)
        .map(drop)
        .map_err(|error| error.code.to_string())
}

/// Values as RON, by the names under which they are saved.
pub(crate) type SavedValues = BTreeMap<String, String>;

/// All that plugins have added to the state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ExtensionState {
    pub units: BTreeMap<UnitId, SavedValues>,
    /// The plugins' own entities, sorted by what they hold.
    pub entities: Vec<SavedValues>,
    pub resources: SavedValues,
}

impl ExtensionState {
    pub fn of(world: &World, registry: &Registry) -> Self {
        let mut state = Self::default();
        let mut entities: BTreeMap<Entity, SavedValues> = BTreeMap::new();
        for (name, saved) in registry.saved.iter() {
            for (entity, text) in (saved.gather)(world) {
                let values = match world.get::<Unit>(entity) {
                    _ if saved.is_resource => &mut state.resources,
                    Some(unit) => state.units.entry(unit.id).or_default(),
                    None => entities.entry(entity).or_default(),
                };
                values.insert(name.to_owned(), text);
            }
        }
        state.entities = entities.into_values().collect();
        state.entities.sort();
        state
    }

    /// Replaces the plugins' state in `world`. The units must exist already.
    pub fn restore(&self, world: &mut World, registry: &Registry) {
        for (name, saved) in registry.saved.iter() {
            if saved.is_resource {
                (saved.put)(
                    world,
                    Entity::PLACEHOLDER,
                    self.resources.get(name).map(String::as_str),
                );
                continue;
            }
            for (entity, _) in (saved.gather)(world) {
                if world.get::<Unit>(entity).is_none() {
                    world.despawn(entity);
                }
            }
        }
        for (&id, values) in &self.units {
            if let Some(entity) = world.resource::<UnitEntities>().entity(id) {
                restore_values(world, entity, values, registry);
            }
        }
        for values in &self.entities {
            let entity = world.spawn_empty().id();
            restore_values(world, entity, values, registry);
        }
    }

    /// Each value with its name.
    pub fn values(&self) -> impl Iterator<Item = (&String, &String)> {
        self.units
            .values()
            .chain(&self.entities)
            .flatten()
            .chain(&self.resources)
    }
}

fn restore_values(world: &mut World, entity: Entity, values: &SavedValues, registry: &Registry) {
    for (name, saved) in registry
        .saved
        .iter()
        .filter(|(_, saved)| !saved.is_resource)
    {
        (saved.put)(world, entity, values.get(name).map(String::as_str));
    }
}

/// The components that the stages `sense` and `act` write while sensors and verbs run.
type WrittenComponents = (
    Blackboard,
    Observations,
    Arms,
    Activity,
    Attempt,
    MoveIntent,
    SenseTimer,
    UnitEvents,
);

/// Read access to every component but those, from which [`Extensions`] are made.
#[derive(SystemParam)]
pub(crate) struct ExtensionQuery<'w, 's> {
    entities: Query<'w, 's, EntityRefExcept<'static, 'static, WrittenComponents>>,
    archetypes: &'w Archetypes,
}

impl ExtensionQuery<'_, '_> {
    /// The entities, in groups that have the same components. Unlike the archetypes, threads can
    /// share these. Only plugins read them, so a `level` that has none gets none.
    pub fn groups(&self, level: &Level) -> Vec<&[ArchetypeEntity]> {
        if is_standard(&level.rules.registry) {
            return Vec::new();
        }
        self.archetypes
            .iter()
            .map(|archetype| archetype.entities())
            .collect()
    }

    pub fn view<'a>(&'a self, groups: &'a [&'a [ArchetypeEntity]]) -> Extensions<'a> {
        Extensions {
            entities: &self.entities,
            groups,
            unit: Entity::PLACEHOLDER,
        }
    }
}

/// A sensor's or a verb's view of the components and resources that plugins have added.
#[derive(Clone, Copy)]
pub struct Extensions<'a> {
    entities: &'a Query<'a, 'a, EntityRefExcept<'static, 'static, WrittenComponents>>,
    groups: &'a [&'a [ArchetypeEntity]],
    unit: Entity,
}

impl<'a> Extensions<'a> {
    pub(crate) fn of(self, unit: Entity) -> Self {
        Self { unit, ..self }
    }

    /// The unit's own component of this type.
    pub fn own<C: Component>(&self) -> Option<&'a C> {
        self.entities.get(self.unit).ok()?.get()
    }

    /// Every component of this type, in no fixed order. The sensor must leave out what the unit
    /// cannot know.
    pub fn every<C: Component>(&self) -> impl Iterator<Item = &'a C> + use<'a, C> {
        let entities = self.entities;
        // Either all the entities of a group have the component, or none has.
        let read = move |entity: &ArchetypeEntity| entities.get(entity.id()).ok()?.get::<C>();
        self.groups
            .iter()
            .flat_map(move |group| group.iter().map_while(read))
    }

    /// The resource of this type.
    pub fn resource<R: Resource>(&self) -> Option<&'a R> {
        self.every().next()
    }
}
