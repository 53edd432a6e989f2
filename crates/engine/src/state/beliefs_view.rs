//! A blackboard as a mind reads it.

use std::panic::RefUnwindSafe;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_map::Ground;
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Sighting, TargetId};
use ironwill_rules::{MeasureFamily, MeasureReaders, Registry, Rulebook, Subject, amount_of};

use super::{
    Blackboard, Body, Buildings, GameConfig, HolderStates, NavGrids, SpatialIndex, Team, Teams,
    Unit,
};

/// A blackboard as a mind reads it: by the measures and targets of the rules.
#[derive(Clone, Copy)]
pub struct BeliefsView<'a> {
    pub(crate) board: &'a Blackboard,
    pub(crate) team: &'a Team,
    pub(crate) unit: &'a Unit,
    pub(crate) body: &'a Body,
    pub(crate) level: &'a Level,
    pub(crate) rules: &'a Rulebook,
    pub(crate) holder_states: &'a HolderStates,
    pub(crate) ground: &'a Ground,
    pub(crate) spatial_index: &'a SpatialIndex,
    pub(crate) buildings: &'a Buildings,
    pub(crate) readers: &'a UnitMeasures,
}

impl<'a> BeliefsView<'a> {
    /// The boost of a goal that the debugger forces.
    pub const FORCED: f32 = 100.0;

    pub(crate) fn of(
        world: &'a World,
        unit: &'a Unit,
        body: &'a Body,
        board: &'a Blackboard,
    ) -> Self {
        let level = world.resource::<GameConfig>();
        Self {
            team: &world.resource::<Teams>()[unit.team],
            rules: level.rules_of(unit.team),
            ground: world.resource::<NavGrids>().of(unit.team),
            holder_states: world.resource(),
            spatial_index: world.resource(),
            buildings: world.resource(),
            readers: world.resource(),
            board,
            unit,
            body,
            level,
        }
    }

    /// What the unit knows.
    pub fn board(&self) -> &'a Blackboard {
        self.board
    }

    /// The unit's team.
    pub fn team(&self) -> &'a Team {
        self.team
    }

    fn supposing(&self, measure: MeasureId, changed: MeasureId, value: f32) -> f32 {
        if measure == changed {
            return value;
        }
        match self.rules.measures[measure.index()]
            .derived()
            .filter(|_| self.board.overridden(measure).is_none())
        {
            Some(derived) => self.rules.extras.derived[derived]
                .formula
                .value(&|id| self.supposing(id, changed, value)),
            None => self
                .felt_measure_supposing(measure, changed, value)
                .unwrap_or_else(|| self.measure(measure)),
        }
    }

    /// What `measure` would be if `changed` were `value`, provided that it is a health or a
    /// distance scaled by caution.
    fn felt_measure_supposing(
        &self,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> Option<f32> {
        let [own, other] = [measure, changed].map(|id| self.rules.measures[id.index()]);
        let pattern = |measure| self.rules.registry.unit_measures.pattern(measure);
        let (raw, is_raw_changed, aim) = match pattern(own) {
            "felt_health" => (self.body.health, pattern(other) == "health", None),
            "{}.felt_distance" | "{}.clearance" => {
                let aim = self.board.aim(own.target()?)?;
                let is_its_distance =
                    pattern(other) == "{}.distance" && other.subject == own.subject;
                (
                    aim.place.distance(self.board.readings.at),
                    is_its_distance,
                    Some(aim),
                )
            }
            _ => return None,
        };
        let (raw, caution) = match pattern(other) {
            "caution" => (raw, value),
            _ if is_raw_changed => (value, self.board.caution(self.team)),
            _ => return None,
        };
        Some(match aim.filter(|_| pattern(own) == "{}.clearance") {
            Some(aim) => raw / self.board.wariness_with(caution) - aim.danger_radius,
            None => raw / super::danger::wariness_at(caution),
        })
    }
}

impl Beliefs for BeliefsView<'_> {
    #[inline]
    fn measure(&self, id: MeasureId) -> f32 {
        self.board.overridden(id).unwrap_or_else(|| {
            let measure = self.rules.measures[id.index()];
            self.readers.0.of(measure)(self, measure.subject.into())
        })
    }

    #[inline]
    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.board
            .aim(target)
            .map(|aim| Sighting::flat(aim.place.centre.into()))
    }

    fn position(&self) -> [f32; 3] {
        self.board.readings.at.extend(0.0).into()
    }

    fn measure_supposing(
        &self,
        _: GoalId,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> f32 {
        self.supposing(measure, changed, value)
    }

    #[inline]
    fn liking(&self, goal: GoalId) -> f32 {
        if !self.level.optional_systems.personalities {
            return 1.0;
        }
        let personalities = self
            .level
            .personalities(self.unit.id, self.unit.kind, self.unit.team);
        personalities
            .filter_map(|personality| amount_of(&personality.weights, goal))
            .product()
    }

    #[inline]
    fn suggestion(&self, goal: GoalId) -> f32 {
        if self.board.overrides.forced_goal == Some(goal) {
            return Self::FORCED;
        }
        self.board
            .suggestion()
            .filter(|suggestion| suggestion.goal == goal)
            .map_or(0.0, |suggestion| suggestion.boost)
    }
}

#[derive(Resource, Default)]
pub(crate) struct UnitMeasures(
    MeasureReaders<dyn Fn(&BeliefsView, usize) -> f32 + Send + Sync + RefUnwindSafe>,
);

/// Registers measures that are computed from a unit's blackboard whenever a rule reads them.
pub trait AddMeasure {
    /// Adds one measure.
    fn add_measure<F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView) -> f32 + Send + Sync + RefUnwindSafe + 'static;

    /// Adds a measure for each resource, target or other [`Subject`]. `{}` in `name` stands for it,
    /// as in `"stock.{}"`.
    fn add_measures<S: Subject, F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView, S) -> f32 + Send + Sync + RefUnwindSafe + 'static;
}

impl AddMeasure for App {
    fn add_measure<F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        let position = Registry::of(self)
            .unit_measures
            .add(name, MeasureFamily::Single);
        let mut readers = self.world_mut().get_resource_or_init::<UnitMeasures>();
        readers.0.put(
            position,
            Box::new(move |beliefs_view, _| read(beliefs_view)),
        );
        self
    }

    fn add_measures<S: Subject, F>(&mut self, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&BeliefsView, S) -> f32 + Send + Sync + RefUnwindSafe + 'static,
    {
        let position = Registry::of(self).unit_measures.add(name, S::FAMILY);
        let mut readers = self.world_mut().get_resource_or_init::<UnitMeasures>();
        readers.0.put(
            position,
            Box::new(move |beliefs_view, subject| read(beliefs_view, S::from_index(subject))),
        );
        self
    }
}
