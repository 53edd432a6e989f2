//! The sense stage: on its turn, each unit reads the world near it and writes the results on its
//! blackboard.

mod gauges;
mod hearing;
mod known_enemies;
mod measures;
mod memory;
mod orders;
mod probe;
mod pursuit;
mod senses;
mod sensors;
mod sight;
mod sighting;
mod static_objects;
mod think_rate;
mod update;

use bevy_app::App;
use ironwill_rules::{Arguments, CallTraits, MindKind, Minds, Registry};

use self::gauges::Gauges;
pub(super) use self::orders::OrderEndChecks;
pub(crate) use self::probe::SenseProbe;
pub use self::senses::Senses;
pub(crate) use self::senses::{sight_cone, sight_range};
pub use self::sensors::{
    AddQueryPart, Candidate, ExplainedCandidate, ExplainedTerm, GroupSearch, QueryExplanation,
    QueryRun, Search,
};
pub(super) use self::sensors::{
    ENEMY_MEASURES, Finder, Generator, PostStep, add_column, add_feature, add_generator,
    best_first, costly_from,
};
pub(super) use self::sighting::{OUTRANGED_MEMORY_SECONDS, Spotter};
use crate::state::{AddMeasure, Aim, Blackboard};
use crate::tick::stage::{RunInStage, Stage, system};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((gauges::plugin, measures::plugin, sensors::plugin))
        .run_in(Stage::Sense, system(update::sense));
}

/// Registers what minds can sense. Sensors and gauges run for many units in parallel, so they can
/// only read.
pub trait AddSensor {
    /// Adds a sensor, which picks a target. Rules name it in `find`, with its [`Arguments`].
    fn add_sensor<A: Arguments>(
        &mut self,
        name: &'static str,
        find: fn(&mut Search, &A) -> Option<Aim>,
    ) -> &mut CallTraits;

    /// As [`AddSensor::add_sensor`], for squads, commanders or buildings. `about` says what the sensor
    /// finds, in a sentence.
    fn add_group_sensor<A: Arguments>(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        find: fn(&mut GroupSearch, &A) -> Option<Aim>,
    ) -> &mut Self;

    /// Adds a gauge: a measure that is read whenever the unit senses, and kept on its blackboard.
    fn add_gauge(&mut self, name: &'static str, read: fn(&Senses, &Blackboard) -> f32)
    -> &mut Self;
}

impl AddSensor for App {
    fn add_sensor<A: Arguments>(
        &mut self,
        name: &'static str,
        find: fn(&mut Search, &A) -> Option<Aim>,
    ) -> &mut CallTraits {
        let bind = move |arguments: A| -> sensors::Sensor {
            Box::new(move |search| find(search, &arguments))
        };
        Registry::of(self).minds[MindKind::Unit]
            .sensors
            .add(name, bind)
    }

    fn add_group_sensor<A: Arguments>(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        find: fn(&mut GroupSearch, &A) -> Option<Aim>,
    ) -> &mut Self {
        for kind in minds.kinds().filter(|&kind| kind != MindKind::Unit) {
            add_sensor_of(self, kind, name, find).about(about);
        }
        self
    }

    fn add_gauge(
        &mut self,
        name: &'static str,
        read: fn(&Senses, &Blackboard) -> f32,
    ) -> &mut Self {
        self.world_mut()
            .get_resource_or_init::<Gauges>()
            .0
            .put(name, read);
        let gauges = &mut Registry::of(self).gauges;
        gauges.put(name, ());
        let position = gauges.position(name).unwrap_or_default();
        self.add_measure(name, move |beliefs_view| {
            beliefs_view.board.readings.gauge(position)
        })
    }
}

/// Adds a sensor for one kind of mind that is no unit.
pub(super) fn add_sensor_of<'a, A: Arguments>(
    app: &'a mut App,
    kind: MindKind,
    name: &'static str,
    find: fn(&mut GroupSearch, &A) -> Option<Aim>,
) -> &'a mut CallTraits {
    let bind = move |arguments: A| -> sensors::GroupSensor {
        Box::new(move |search| find(search, &arguments))
    };
    Registry::of(app).minds[kind].sensors.add(name, bind)
}
