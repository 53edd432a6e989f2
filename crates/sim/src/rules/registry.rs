//! The words that plugins give to rule files: verbs, sensors, measures and orders, each by its name.
//!
//! What a word does is the business of a stage of the tick. Here it is only a name, and a way to read its arguments.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{Mistake, did_you_mean};

use super::{Arguments, MeasureNames, OrderTraits, Tables};
use crate::text::Call;

/// All that the plugins of a game have registered.
#[derive(Resource, Default)]
pub(crate) struct Registry {
    pub verbs: Registrations,
    pub sensors: Registrations,
    pub directives: Registrations,
    pub orders: NamedEntries<OrderTraits>,
    /// The measures that units keep on their blackboards, in the order in which they are kept.
    pub gauges: NamedEntries<()>,
    pub unit_measures: MeasureNames,
    pub squad_measures: MeasureNames,
    pub commander_measures: MeasureNames,
    /// Those of buildings and of teams.
    pub holder_scope_measures: MeasureNames,
    pub squad_targets: NamedEntries<()>,
    pub commander_targets: NamedEntries<()>,
    pub saved: NamedEntries<SavedType>,
    /// Adding these to an `App` makes it ready to play by rules that were compiled with this lexicon.
    pub plugins: Vec<Installer>,
}

pub(crate) type Installer = Arc<AssertUnwindSafe<Box<dyn Fn(&mut App) + Send + Sync>>>;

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

/// How a component or resource of an extension gets into a snapshot and out again, as RON.
pub(crate) struct SavedType {
    pub is_resource: bool,
    /// Each entity that has it, with its value.
    pub gather: fn(&World) -> Vec<(Entity, String)>,
    /// Gives an entity this value, or with `None` takes it away. A resource is then set to its default.
    pub put: fn(&mut World, Entity, Option<&str>),
    pub check: fn(&str) -> Result<(), String>,
}

/// What else there is to know about a verb or a sensor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub(crate) needs_target: bool,
    pub(crate) keeps_watch: bool,
    /// Whether the verb says when it must run again. Any other runs in every tick.
    pub(crate) holds_course: bool,
    pub(crate) follows_suggestion: bool,
    /// Those measures of a target that only some sensors fill in, and that this one does.
    pub(crate) tells: &'static [&'static str],
    pub(crate) finds: Finds,
    /// Whether effects say what it finds.
    pub(crate) remembers: bool,
}

/// The sorts of thing that a sensor can find, a bit for each. Unless it says, it can find any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finds(u8);

impl Finds {
    pub const UNITS: Self = Self(1);
    pub const BUILDINGS: Self = Self(2);
    pub const DEPOSITS: Self = Self(4);
    pub const PICKUPS: Self = Self(8);
    pub const PLACES: Self = Self(16);
    pub const NOTHING: Self = Self(0);
    pub const THINGS: Self = Self(Self::ENEMIES.0 | Self::DEPOSITS.0 | Self::PICKUPS.0);
    pub const ENEMIES: Self = Self(Self::UNITS.0 | Self::BUILDINGS.0);
    pub const STOCKS: Self = Self(Self::DEPOSITS.0 | Self::BUILDINGS.0);

    pub fn any_of(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for Finds {
    fn default() -> Self {
        Self(u8::MAX)
    }
}

impl Traits {
    pub(crate) fn finding(&mut self, finds: Finds) -> &mut Self {
        self.finds = finds;
        self
    }

    pub(crate) fn holding_course(&mut self) -> &mut Self {
        self.holds_course = true;
        self
    }

    /// Marks a verb as one in which a unit stands watch, so that it remembers which way its watch faces.
    pub fn keeps_watch(&mut self) -> &mut Self {
        self.keeps_watch = true;
        self
    }
}

/// A verb or sensor with its arguments, ready to run.
#[derive(Clone)]
pub(crate) struct Ability {
    pub traits: Traits,
    behaviour: Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl Ability {
    /// For a sensor that is a query, which needs no behaviour of its own.
    pub fn with(traits: Traits) -> Self {
        Self { traits, ..Self::default() }
    }

    /// What the stage that owns the word made of it. `None` for a word with a mistake, or that was left out.
    #[inline]
    pub fn behaviour<B: Any>(&self) -> Option<&B> {
        self.behaviour.0.downcast_ref()
    }
}

impl Default for Ability {
    fn default() -> Self {
        Self { traits: Traits::default(), behaviour: Arc::new(AssertUnwindSafe(Box::new(()))) }
    }
}

impl fmt::Debug for Ability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.traits.fmt(formatter)
    }
}

type Compile = dyn Fn(&Call, &Tables) -> Result<Box<dyn Any + Send + Sync>, Vec<Mistake>> + Send + Sync;

struct Registration {
    traits: Traits,
    compile: AssertUnwindSafe<Box<Compile>>,
}

/// The verbs, or the sensors, of one sort of mind.
#[derive(Default)]
pub(crate) struct Registrations(NamedEntries<Registration>);

impl Registrations {
    /// `bind` makes a behaviour of the word's arguments.
    pub fn add<A: Arguments, B: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        bind: impl Fn(A) -> B + Send + Sync + 'static,
    ) -> &mut Traits {
        let compile: Box<Compile> = Box::new(move |call, names| {
            let arguments = A::compile(call.arguments()?, names).map_err(|mistake| vec![mistake])?;
            Ok(Box::new(bind(arguments)))
        });
        &mut self.0.put(name, Registration { traits: Traits::default(), compile: AssertUnwindSafe(compile) }).traits
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.names()
    }

    pub fn has(&self, call: &Call) -> bool {
        call.word().is_ok_and(|name| self.0.get(name).is_some())
    }

    /// `others` are the words that could have stood there too.
    pub fn compile(&self, call: &Call, names: &Tables, others: &[&str]) -> Result<Ability, Vec<Mistake>> {
        let name = call.word().map_err(|mistake| vec![mistake])?;
        let unknown = || {
            vec![Mistake::new(
                format!("unknown word {name:?}"),
                did_you_mean(name, others.iter().copied().chain(self.0.names().map(|name| -> &str { name }))),
            )]
        };
        let word = self.0.get(name).ok_or_else(unknown)?;
        let behaviour = (word.compile.0)(call, names)?;
        Ok(Ability { traits: word.traits, behaviour: Arc::new(AssertUnwindSafe(behaviour)) })
    }

    /// Whether this measure of a target is one that only some sensors fill in.
    pub fn only_some_tell(&self, measure: &str) -> bool {
        self.0.iter().any(|(_, word)| word.traits.tells.contains(&measure))
    }
}
