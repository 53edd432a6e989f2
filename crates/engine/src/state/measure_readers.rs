//! The functions that read measures, and how plugins register them.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Description;
use ironwill_rules::{MeasureFamily, MeasureOf, MindKind, Minds, PerMind, Registry, Subject};

use super::BeliefsView;

type Reader = Arc<dyn Fn(&BeliefsView, usize) -> f32 + Send + Sync + RefUnwindSafe>;

/// For each kind of mind, the reader of each measure in the registry.
#[derive(Resource, Default)]
pub(crate) struct MeasureReaders(pub PerMind<Vec<Reader>>);

/// Puts `reader` at each of `positions`. A new position is at the end of its list.
pub(crate) fn put_reader<R: Clone>(
    readers: &mut PerMind<Vec<R>>,
    positions: Vec<(MindKind, usize)>,
    reader: R,
) {
    for (kind, position) in positions {
        match readers[kind].get_mut(position) {
            Some(old) => *old = reader.clone(),
            None => readers[kind].push(reader.clone()),
        }
    }
}

/// Registers measures that are computed from a mind's blackboard whenever a rule reads them.
pub trait AddMeasure {
    /// Adds one measure of units.
    fn add_measure<F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        self.add_measure_for(Minds::UNITS, name, read)
    }

    /// Adds a measure of units for each resource, target or other [`Subject`]. `{}` in `name`
    /// stands for it, as in `"stock.{}"`.
    fn add_measures<S: Subject, F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView, S) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        self.add_measures_for(Minds::UNITS, name, read)
    }

    /// As [`AddMeasure::add_measure`], for any kinds of mind.
    fn add_measure_for<F>(&mut self, minds: Minds, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView) -> f32 + Send + Sync + RefUnwindSafe + 'static;

    /// As [`AddMeasure::add_measures`], for any kinds of mind.
    fn add_measures_for<S: Subject, F>(
        &mut self,
        minds: Minds,
        name: &'static str,
        read: F,
    ) -> &mut Self
    where
        F: Fn(&BeliefsView, S) -> f32 + Send + Sync + RefUnwindSafe + 'static;

    /// Says what the measure or gauge that was added last means. The debugger shows that.
    fn about(&mut self, description: Description) -> &mut Self;

    /// Says that the candidates' measure that was added last is slow, so that a query reads it only
    /// for those that could still win.
    fn costly(&mut self) -> &mut Self;

    /// Lets a variable or a derived measure take the name of the measure that was added last.
    /// Rules that were written before the measure existed then keep their meaning.
    fn yields(&mut self) -> &mut Self;
}

impl AddMeasure for App {
    fn add_measure_for<F>(&mut self, minds: Minds, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        add(
            self,
            minds,
            name,
            MeasureFamily::Single,
            Arc::new(move |view, _| read(view)),
        )
    }

    fn add_measures_for<S: Subject, F>(
        &mut self,
        minds: Minds,
        name: &'static str,
        read: F,
    ) -> &mut Self
    where
        F: Fn(&BeliefsView, S) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        add(
            self,
            minds,
            name,
            S::FAMILY,
            Arc::new(move |view, subject| read(view, S::from_index(subject))),
        )
    }

    fn about(&mut self, description: Description) -> &mut Self {
        Registry::of(self).edit_last(|entry| entry.description = description.clone());
        self
    }

    fn costly(&mut self) -> &mut Self {
        Registry::of(self).edit_last(|entry| entry.is_costly = true);
        self
    }

    fn yields(&mut self) -> &mut Self {
        Registry::of(self).edit_last(|entry| entry.yields = true);
        self
    }
}

fn add<'a>(
    app: &'a mut App,
    minds: Minds,
    name: &'static str,
    family: MeasureFamily,
    reader: Reader,
) -> &'a mut App {
    let positions = Registry::of(app).add_measure(minds, MeasureOf::Mind, name, family);
    put_reader(
        &mut app.world_mut().get_resource_or_init::<MeasureReaders>().0,
        positions,
        reader,
    );
    app
}
