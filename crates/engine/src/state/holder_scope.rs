//! A building or a team as its rates, routines and conditions read it. Neither has a mind, so
//! neither has beliefs.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_level::{Building, Level};
use ironwill_mind::{Id, MeasureId};
use ironwill_rules::{Holder, MeasureFamily, MeasureReaders, Registry, Subject, Thing};

use super::{Buildings, GameConfig, HolderContext, Team, Teams};

#[derive(Clone, Copy)]
pub(crate) struct HolderScope<'a> {
    pub world: &'a World,
    pub holder_context: HolderContext,
}

impl<'a> HolderScope<'a> {
    pub fn measure(&self, id: MeasureId) -> f32 {
        let measure = self.level().rules.holder_scope_measures[id.index()];
        self.world.resource::<HolderScopeMeasures>().0.of(measure)(self, measure.subject.into())
    }

    pub fn level(&self) -> &'a Level {
        self.world.resource::<GameConfig>()
    }

    pub fn team(&self) -> &'a Team {
        &self.world.resource::<Teams>()[self.holder_context.team]
    }

    pub fn building(&self) -> Option<&'a Building> {
        let Holder::Thing(Thing::Building(id)) = self.holder_context.holder else {
            return None;
        };
        self.world.resource::<Buildings>().get(id)
    }
}

#[derive(Resource, Default)]
struct HolderScopeMeasures(MeasureReaders<dyn Fn(&HolderScope, usize) -> f32 + Send + Sync>);

pub(crate) trait AddHolderScopeMeasure {
    fn add_holder_scope_measure(
        &mut self,
        name: &'static str,
        read: fn(&HolderScope) -> f32,
    ) -> &mut Self;

    fn add_holder_scope_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&HolderScope, S) -> f32,
    ) -> &mut Self;
}

impl AddHolderScopeMeasure for App {
    fn add_holder_scope_measure(
        &mut self,
        name: &'static str,
        read: fn(&HolderScope) -> f32,
    ) -> &mut Self {
        let position = Registry::of(self)
            .holder_scope_measures
            .add(name, MeasureFamily::Single);
        self.world_mut()
            .get_resource_or_init::<HolderScopeMeasures>()
            .0
            .put(
                position,
                Box::new(move |holder_scope, _| read(holder_scope)),
            );
        self
    }

    fn add_holder_scope_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&HolderScope, S) -> f32,
    ) -> &mut Self {
        let position = Registry::of(self)
            .holder_scope_measures
            .add(name, S::FAMILY);
        let mut readers = self
            .world_mut()
            .get_resource_or_init::<HolderScopeMeasures>();
        readers.0.put(
            position,
            Box::new(move |holder_scope, subject| read(holder_scope, S::from_index(subject))),
        );
        self
    }
}
