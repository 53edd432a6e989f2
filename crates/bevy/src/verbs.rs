//! Verbs as components.

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use ironwill_mind::Description;
use serde::de::DeserializeOwned;

/// An enum of all that characters can do. Derive it, with `Clone` and `Deserialize`.
///
/// The derive declares a component for each variant, with the same name and fields. While a step
/// runs, its entity has the component of its verb, with the values that the rules gave. The game
/// may change those, as to count seconds down.
pub trait Verbs: Clone + DeserializeOwned + Send + Sync + 'static {
    /// Gives `entity` the component of this verb.
    fn insert(self, entity: &mut EntityWorldMut);

    /// Removes the component of this verb from `entity`.
    fn remove(&self, entity: &mut EntityWorldMut);

    /// Called when the rules have rewritten the verb of a running step. `before` is the old verb,
    /// of the same variant.
    ///
    /// The derive sets only the fields that differ, and those that have no `PartialEq` to tell by.
    fn update(&self, _before: &Self, entity: &mut EntityWorldMut) {
        self.clone().insert(entity);
    }

    /// The components of all the verbs. A step ends when the game removes its own.
    fn components(_world: &mut World) -> Vec<ComponentId> {
        Vec::new()
    }

    /// Whether `entity` has the component of this verb. It is asked when one of
    /// [`Verbs::components`] has been removed.
    fn is_on(&self, _entity: EntityRef) -> bool {
        true
    }

    /// What the verb does, for the inspector. The derive takes the variant's doc comment.
    fn description(&self) -> Description {
        Description::default()
    }

    /// The same of every verb, by its name, for [`vocabulary`](crate::vocabulary).
    fn descriptions() -> Vec<(&'static str, Description)> {
        Vec::new()
    }
}

/// Two values of a verb's field, for the derive. The inherent `may_differ` is chosen when `T` has
/// `PartialEq`, and the trait's otherwise.
pub struct FieldPair<'a, T>(pub &'a T, pub &'a T);

impl<T: PartialEq> FieldPair<'_, T> {
    /// Whether they differ.
    pub fn may_differ(&self) -> bool {
        self.0 != self.1
    }
}

/// For a field that cannot be compared.
pub trait Incomparable {
    /// Always true.
    fn may_differ(&self) -> bool {
        true
    }
}

impl<T> Incomparable for FieldPair<'_, T> {}
