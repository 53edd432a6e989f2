//! What steps are aimed at, and where that is.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Vec2, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::{GlobalTransform, Transform};
use ironwill_mind::Sighting;

use crate::{Measures, Thinking};

/// Something that a step can be aimed at, in 2D or 3D. Make one with `.into()`.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(no_auto_register)]
pub enum Target {
    /// An entity, wherever its `Transform` has it. Once it is despawned, the target is not known.
    Entity(Entity),
    /// A place.
    Place(Vec3),
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Vec3> for Target {
    fn from(place: Vec3) -> Self {
        Self::Place(place)
    }
}

impl From<Vec2> for Target {
    fn from(place: Vec2) -> Self {
        Self::Place(place.extend(0.0))
    }
}

impl MapEntities for Target {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) = self {
            entity.map_entities(mapper);
        }
    }
}

/// One thing that a target could be: a [`Target`] or an `Entity`, alone or in a pair with measures
/// of its own.
///
/// With `#[target] bush: Vec<(Entity, Bush)>`, where `Bush` derives `Beliefs` and has a field
/// `berries`, a goal with `for_each: "bush"` can be scored by `bush.berries` and `bush.distance`.
pub trait Candidate {
    /// The candidate's own measures.
    type Features: Measures;

    /// Which thing the candidate is, and its measures.
    fn parts(&self) -> (Target, &Self::Features);
}

impl Candidate for Target {
    type Features = ();

    fn parts(&self) -> (Target, &()) {
        (*self, &())
    }
}

impl Candidate for Entity {
    type Features = ();

    fn parts(&self) -> (Target, &()) {
        ((*self).into(), &())
    }
}

impl<T: Copy + Into<Target>, M: Measures> Candidate for (T, M) {
    type Features = M;

    fn parts(&self) -> (Target, &M) {
        (self.0.into(), &self.1)
    }
}

/// The type of a `#[target]` field: an `Option` or a `Vec` of a [`Candidate`].
///
/// Of several, a goal with `for_each` takes the one for which it scores most, and any other goal
/// the nearest.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a #[target]",
    note = "use an Option or a Vec of Target, of Entity, or of a pair of one with a type that derives Beliefs"
)]
pub trait Targets {
    /// The measures that each candidate has.
    type Features: Measures;

    /// Gives each candidate.
    fn each(&self, take: &mut impl FnMut(Target, &Self::Features));
}

impl<C: Candidate> Targets for Option<C> {
    type Features = C::Features;

    fn each(&self, take: &mut impl FnMut(Target, &C::Features)) {
        self.iter()
            .map(C::parts)
            .for_each(|(target, features)| take(target, features));
    }
}

impl<C: Candidate> Targets for Vec<C> {
    type Features = C::Features;

    fn each(&self, take: &mut impl FnMut(Target, &C::Features)) {
        self.iter()
            .map(C::parts)
            .for_each(|(target, features)| take(target, features));
    }
}

type TransformData = (
    Option<&'static Transform>,
    Option<&'static GlobalTransform>,
    Has<ChildOf>,
);

/// Looks up the positions and names of entities and targets.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    entities: Query<'w, 's, TransformData>,
    names: Query<'w, 's, &'static Name>,
    thinking: Res<'w, Thinking>,
}

impl Places<'_, '_> {
    /// The position of `entity`, or `None` if it is despawned. An entity without a transform is at
    /// `fallback`.
    pub fn of(&self, entity: Entity, fallback: [f32; 3]) -> Option<[f32; 3]> {
        Some(match self.entities.get(entity).ok()? {
            (_, Some(global), true) => self.coordinates(global.translation()),
            // The local transform is a frame fresher than the global one, and needs no plugin.
            (Some(own), ..) => self.coordinates(own.translation),
            _ => fallback,
        })
    }

    pub fn sight(&self, target: Target, from: [f32; 3]) -> Option<Sighting> {
        Some(match target {
            Target::Entity(entity) => Sighting {
                key: entity.to_bits(),
                at: self.of(entity, from)?,
            },
            Target::Place(place) => Sighting {
                key: 0,
                at: self.coordinates(place),
            },
        })
    }

    /// The name of the thing with the key of a [`Sighting`].
    pub fn name(&self, key: u64) -> Option<&Name> {
        self.names.get(Entity::try_from_bits(key)?).ok()
    }

    fn coordinates(&self, place: Vec3) -> [f32; 3] {
        if self.thinking.ignores_z {
            place.with_z(0.0)
        } else {
            place
        }
        .into()
    }
}
