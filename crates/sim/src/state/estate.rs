//! A building or a team as its rates, routines and conditions read it. Neither has a mind, so neither has beliefs.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{Id, MeasureId};

use super::{Bearer, Buildings, Setting, Team, Teams};
use crate::ids::{Holder, Thing};
use crate::level::{Building, Level};
use crate::rules::{Family, Lexicon, Readers, Subject};

#[derive(Clone, Copy)]
pub(crate) struct Estate<'a> {
    pub world: &'a World,
    pub bearer: Bearer,
}

impl<'a> Estate<'a> {
    pub fn measure(&self, id: MeasureId) -> f32 {
        let measure = self.level().rules.estate_measures[id.index()];
        self.world.resource::<EstateMeasures>().0.of(measure)(self, measure.subject.into())
    }

    pub fn level(&self) -> &'a Level {
        self.world.resource::<Setting>()
    }

    pub fn team(&self) -> &'a Team {
        &self.world.resource::<Teams>()[self.bearer.team]
    }

    pub fn building(&self) -> Option<&'a Building> {
        let Holder::Thing(Thing::Building(id)) = self.bearer.holder else { return None };
        self.world.resource::<Buildings>().get(id)
    }
}

#[derive(Resource, Default)]
struct EstateMeasures(Readers<dyn Fn(&Estate, usize) -> f32 + Send + Sync>);

pub(crate) trait AddEstateMeasure {
    fn add_estate_measure(&mut self, name: &'static str, read: fn(&Estate) -> f32) -> &mut Self;

    fn add_estate_measures<S: Subject>(&mut self, name: &'static str, read: fn(&Estate, S) -> f32) -> &mut Self;
}

impl AddEstateMeasure for App {
    fn add_estate_measure(&mut self, name: &'static str, read: fn(&Estate) -> f32) -> &mut Self {
        let position = Lexicon::of(self).estate_measures.add(name, Family::Single);
        self.world_mut()
            .get_resource_or_init::<EstateMeasures>()
            .0
            .put(position, Box::new(move |estate, _| read(estate)));
        self
    }

    fn add_estate_measures<S: Subject>(&mut self, name: &'static str, read: fn(&Estate, S) -> f32) -> &mut Self {
        let position = Lexicon::of(self).estate_measures.add(name, S::FAMILY);
        let mut readers = self.world_mut().get_resource_or_init::<EstateMeasures>();
        readers.0.put(position, Box::new(move |estate, subject| read(estate, S::from_index(subject))));
        self
    }
}
