//! The registry of what plugins add to rule files: verbs, sensors, measures and orders, each by name.
//!
//! A stage of the tick implements each entry. The registry holds only its name, and a way to parse its arguments.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{Mistake, did_you_mean};

use super::{Arguments, MeasureNames, OrderTraits, Tables};
use crate::text::Call;

/// Everything that the plugins of a game have registered.
#[derive(Resource, Default)]
pub(crate) struct Registry {
    pub verbs: Registrations,
    pub sensors: Registrations,
    pub directives: Registrations,
    pub orders: NamedEntries<OrderTraits>,
    /// The measures that units store on their blackboards, in storage order.
    pub gauges: NamedEntries<()>,
    pub unit_measures: MeasureNames,
    pub squad_measures: MeasureNames,
    pub commander_measures: MeasureNames,
    /// The measures of buildings and teams.
    pub holder_scope_measures: MeasureNames,
    pub squad_targets: NamedEntries<()>,
    pub commander_targets: NamedEntries<()>,
    pub saved: NamedEntries<SavedType>,
    /// Running these on an `App` makes it ready to play by rules that were compiled with this registry.
    pub plugins: Vec<PluginInstaller>,
}

pub(crate) type PluginInstaller = Arc<AssertUnwindSafe<Box<dyn Fn(&mut App) + Send + Sync>>>;

impl Registry {
    pub fn of(app: &mut App) -> &mut Self {
        app.world_mut().get_resource_or_init::<Self>().into_inner()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lexicon").finish_non_exhaustive()
    }
}

/// Entries by name, in the order in which their names were first registered.
pub(crate) struct NamedEntries<T>(Vec<(&'static str, T)>);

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
pub(crate) struct SavedType {
    pub is_resource: bool,
    /// Returns each entity that has the type, with its value.
    pub gather: fn(&World) -> Vec<(Entity, String)>,
    /// Sets the value on an entity, or removes it for `None`. A resource is reset to its default instead.
    pub put: fn(&mut World, Entity, Option<&str>),
    pub check: fn(&str) -> Result<(), String>,
}

/// The properties of a verb or a sensor, apart from its behaviour.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallTraits {
    pub(crate) needs_target: bool,
    pub(crate) keeps_watch: bool,
    /// Whether the verb says when it must next run. Any other verb runs in every tick.
    pub(crate) is_self_scheduled: bool,
    pub(crate) follows_suggestion: bool,
    /// The optional measures of a target that this sensor fills in.
    pub(crate) provides: &'static [&'static str],
    pub(crate) finds: TargetTypes,
    /// Whether the sensor's target is set by effects.
    pub(crate) is_memory: bool,
}

/// A bit set of the types of thing that a sensor can find. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TargetTypes(u8);

impl TargetTypes {
    pub const UNITS: Self = Self(1);
    pub const BUILDINGS: Self = Self(2);
    pub const DEPOSITS: Self = Self(4);
    pub const PICKUPS: Self = Self(8);
    pub const PLACES: Self = Self(16);
    pub const NOTHING: Self = Self(0);
    pub const THINGS: Self = Self(Self::ENEMIES.0 | Self::DEPOSITS.0 | Self::PICKUPS.0);
    pub const ENEMIES: Self = Self(Self::UNITS.0 | Self::BUILDINGS.0);
    pub const STOCKS: Self = Self(Self::DEPOSITS.0 | Self::BUILDINGS.0);

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for TargetTypes {
    fn default() -> Self {
        Self(u8::MAX)
    }
}

impl CallTraits {
    pub(crate) fn finding(&mut self, finds: TargetTypes) -> &mut Self {
        self.finds = finds;
        self
    }

    pub(crate) fn self_scheduled(&mut self) -> &mut Self {
        self.is_self_scheduled = true;
        self
    }

    /// Marks a verb as one in which a unit stands watch, so that the unit remembers which way it is watching.
    pub fn keeps_watch(&mut self) -> &mut Self {
        self.keeps_watch = true;
        self
    }
}

/// A verb or sensor with its arguments, ready to run.
#[derive(Clone)]
pub(crate) struct CompiledCall {
    pub traits: CallTraits,
    behaviour: Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl CompiledCall {
    /// For a sensor that is a query, and so needs no behaviour of its own.
    pub fn with(traits: CallTraits) -> Self {
        Self { traits, ..Self::default() }
    }

    /// The behaviour that the owning stage registered. `None` if the call has a mistake or was left out.
    #[inline]
    pub fn behaviour<B: Any>(&self) -> Option<&B> {
        self.behaviour.0.downcast_ref()
    }
}

impl Default for CompiledCall {
    fn default() -> Self {
        Self { traits: CallTraits::default(), behaviour: Arc::new(AssertUnwindSafe(Box::new(()))) }
    }
}

impl fmt::Debug for CompiledCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.traits.fmt(formatter)
    }
}

type Compile = dyn Fn(&Call, &Tables) -> Result<Box<dyn Any + Send + Sync>, Vec<Mistake>> + Send + Sync;

struct Registration {
    traits: CallTraits,
    compile: AssertUnwindSafe<Box<Compile>>,
}

/// The registered verbs, or sensors, of one kind of mind.
#[derive(Default)]
pub(crate) struct Registrations(NamedEntries<Registration>);

impl Registrations {
    /// `bind` builds the behaviour from the call's arguments.
    pub fn add<A: Arguments, B: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        bind: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> &mut CallTraits {
        let compile: Box<Compile> = Box::new(move |call, names| {
            let arguments = A::compile(call.arguments()?, names).map_err(|mistake| vec![mistake])?;
            Ok(Box::new(bind(arguments)))
        });
        &mut self.0.put(name, Registration { traits: CallTraits::default(), compile: AssertUnwindSafe(compile) }).traits
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.names()
    }

    pub fn has(&self, call: &Call) -> bool {
        call.word().is_ok_and(|name| self.0.get(name).is_some())
    }

    /// `others` are further names that would have been valid here, for suggesting a fix.
    pub fn compile(&self, call: &Call, names: &Tables, others: &[&str]) -> Result<CompiledCall, Vec<Mistake>> {
        let name = call.word().map_err(|mistake| vec![mistake])?;
        let Some(registration) = self.0.get(name) else {
            let known = others.iter().copied().chain(self.0.names().map(|name| -> &str { name }));
            return Err(vec![Mistake::new(format!("unknown word {name:?}"), did_you_mean(name, known))]);
        };
        let behaviour = (registration.compile.0)(call, names)?;
        Ok(CompiledCall { traits: registration.traits, behaviour: Arc::new(AssertUnwindSafe(behaviour)) })
    }

    /// Whether this measure of a target is one that only some sensors fill in.
    pub fn is_optional_measure(&self, measure: &str) -> bool {
        self.0.iter().any(|(_, registration)| registration.traits.provides.contains(&measure))
    }
}
