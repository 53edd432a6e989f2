//! The registry of what plugins add to rule files: verbs, sensors, measures and orders, each by
//! name.
//!
//! A stage of the tick implements each entry. The registry holds only its name, and a way to parse
//! its arguments.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{Mistake, did_you_mean};
use ironwill_syntax::Shape;
use ironwill_text::Call;

use crate::{
    Arguments, CallTraits, GeneratorTraits, MeasureEntry, MeasureFamily, MeasureNames, MindKind,
    Minds, OrderTraits, PerMind, Tables,
};

/// Everything that the plugins of a game have registered.
#[derive(Resource, Default)]
pub struct Registry {
    pub minds: PerMind<MindRegistry>,
    pub orders: NamedEntries<OrderTraits>,
    /// The measures that units store on their blackboards, in storage order.
    pub gauges: NamedEntries<()>,
    /// The functions behind generators and candidates' measures, in a type of the engine's.
    pub query_readers: Option<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
    /// The measures that the last registration added.
    pub last_added: Vec<(MindKind, MeasureOf, usize)>,
    pub saved: NamedEntries<SavedType>,
    /// Running these on an `App` makes it ready to play by rules that were compiled with this
    /// registry.
    pub plugins: Vec<PluginInstaller>,
}

/// What is registered for one kind of mind.
#[derive(Default)]
pub struct MindRegistry {
    pub verbs: Registrations,
    pub sensors: Registrations,
    pub measures: MeasureNames,
    pub generators: NamedEntries<GeneratorTraits>,
    /// The measures of a query's candidate.
    pub features: MeasureNames,
}

/// Whose a measure is.
#[derive(Clone, Copy)]
pub enum MeasureOf {
    Mind,
    Candidate,
}

impl MindRegistry {
    fn names_mut(&mut self, of: MeasureOf) -> &mut MeasureNames {
        match of {
            MeasureOf::Mind => &mut self.measures,
            MeasureOf::Candidate => &mut self.features,
        }
    }
}

pub type PluginInstaller = Arc<AssertUnwindSafe<Box<dyn Fn(&mut App) + Send + Sync>>>;

impl Registry {
    /// Adds a measure's name for each of `minds`, and returns its position for each.
    pub fn add_measure(
        &mut self,
        minds: Minds,
        of: MeasureOf,
        pattern: &'static str,
        family: MeasureFamily,
    ) -> Vec<(MindKind, usize)> {
        let add = |kind| (kind, self.minds[kind].names_mut(of).add(pattern, family));
        let added = Vec::from_iter(minds.kinds().map(add));
        self.last_added = added.iter().map(|&(kind, at)| (kind, of, at)).collect();
        added
    }

    /// Changes the measure that was added last.
    pub fn edit_last(&mut self, edit: impl Fn(&mut MeasureEntry)) {
        for &(kind, of, position) in &self.last_added {
            edit(&mut self.minds[kind].names_mut(of).0[position]);
        }
    }

    pub fn of(app: &mut App) -> &mut Self {
        app.world_mut().get_resource_or_init::<Self>().into_inner()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Registry").finish_non_exhaustive()
    }
}

/// Entries by name, in the order in which their names were first registered.
pub struct NamedEntries<T>(Vec<(&'static str, T)>);

impl<T> Default for NamedEntries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> NamedEntries<T> {
    /// Adds an entry, or replaces the one of that name.
    pub fn put(&mut self, name: &'static str, entry: T) -> &mut T {
        match self.position(name) {
            Some(at) => {
                self.0[at].1 = entry;
                &mut self.0[at].1
            }
            None => &mut self.0.push_mut((name, entry)).1,
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        Some(self.at(self.position(name)?))
    }

    #[inline]
    pub fn at(&self, position: usize) -> &T {
        &self.0[position].1
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &T)> {
        self.0.iter().map(|(name, entry)| (*name, entry))
    }
}

/// How an extension's component or resource is saved to a snapshot and restored, as RON.
pub struct SavedType {
    pub is_resource: bool,
    /// Returns each entity that has the type, with its value.
    pub gather: fn(&World) -> Vec<(Entity, String)>,
    /// Sets the value on an entity, or removes it for `None`. A resource is reset to its default
    /// instead.
    pub put: fn(&mut World, Entity, Option<&str>),
    pub check: fn(&str) -> Result<(), String>,
}

/// A verb or sensor with its arguments, ready to run.
#[derive(Clone)]
pub struct CompiledCall {
    pub traits: CallTraits,
    behaviour: Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl CompiledCall {
    /// For a sensor that is a query, and so needs no behaviour of its own.
    pub fn with(traits: CallTraits) -> Self {
        Self {
            traits,
            ..Self::default()
        }
    }

    /// The behaviour that the owning stage registered. `None` if the call has a mistake or was left
    /// out.
    #[inline]
    pub fn behaviour<B: Any>(&self) -> Option<&B> {
        self.behaviour.0.downcast_ref()
    }
}

impl Default for CompiledCall {
    fn default() -> Self {
        Self {
            traits: CallTraits::default(),
            behaviour: Arc::new(AssertUnwindSafe(Box::new(()))),
        }
    }
}

impl fmt::Debug for CompiledCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.traits.fmt(formatter)
    }
}

type Compile = dyn Fn(&Call, &Tables, &mut CallTraits) -> Result<Box<dyn Any + Send + Sync>, Vec<Mistake>>
    + Send
    + Sync;

struct Registration {
    traits: CallTraits,
    shape: fn() -> Shape,
    compile: AssertUnwindSafe<Box<Compile>>,
}

/// The registered verbs, or sensors, of one kind of mind.
#[derive(Default)]
pub struct Registrations(NamedEntries<Registration>);

impl Registrations {
    /// `bind` builds the behaviour from the call's arguments.
    pub fn add<A: Arguments, B: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        bind: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> &mut CallTraits {
        let compile: Box<Compile> = Box::new(move |call, names, traits| {
            let arguments =
                A::compile(call.arguments()?, names).map_err(|mistake| vec![mistake])?;
            arguments.declare(traits);
            Ok(Box::new(bind(arguments)))
        });
        &mut self
            .0
            .put(
                name,
                Registration {
                    traits: CallTraits::default(),
                    shape: Shape::of::<A::Written>,
                    compile: AssertUnwindSafe(compile),
                },
            )
            .traits
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.names()
    }

    /// Each name with its traits.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &CallTraits)> {
        self.0
            .iter()
            .map(|(name, registration)| (name, &registration.traits))
    }

    /// How the arguments of each are written, in the same order.
    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.0
            .iter()
            .map(|(_, registration)| (registration.shape)())
    }

    /// The traits with which the call's word was registered, if it was.
    pub fn traits_of(&self, call: &Call) -> Option<CallTraits> {
        Some(self.0.get(call.word().ok()?)?.traits)
    }

    /// `others` are further names that would have been valid here, for suggesting a fix.
    pub fn compile(
        &self,
        call: &Call,
        names: &Tables,
        others: &[&str],
    ) -> Result<CompiledCall, Vec<Mistake>> {
        let name = call.word().map_err(|mistake| vec![mistake])?;
        let Some(registration) = self.0.get(name) else {
            let known = others
                .iter()
                .copied()
                .chain(self.0.names().map(|name| -> &str { name }));
            return Err(vec![Mistake::new(
                format!("unknown word {name:?}"),
                did_you_mean(name, known),
            )]);
        };
        let mut traits = registration.traits;
        let behaviour = (registration.compile.0)(call, names, &mut traits)?;
        Ok(CompiledCall {
            traits,
            behaviour: Arc::new(AssertUnwindSafe(behaviour)),
        })
    }

    /// Whether this measure of a target is one that only some sensors fill in.
    pub fn is_optional_measure(&self, measure: &str) -> bool {
        self.0
            .iter()
            .any(|(_, registration)| registration.traits.provides.contains(&measure))
    }
}
