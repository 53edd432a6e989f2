//! Sense: each unit in its turn reads the world near it, and writes what it finds on its blackboard.

mod gauges;
mod hearing;
mod lens;
mod measures;
mod memory;
mod nearest;
mod orders;
mod scenery;
mod senses;
mod sensors;
mod sight;
mod sighting;
mod ways;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Id;

use self::gauges::Gauges;
pub(crate) use self::lens::Lens;
pub(super) use self::orders::OrderEnds;
pub use self::senses::Senses;
pub(crate) use self::senses::{is_in_cone, sight_range};
pub use self::sensors::Search;
pub use self::sensors::{Appraisal, Candidate, Remark};
pub(super) use self::sighting::{GRUDGE_SECONDS, Witness};
use crate::rules::{Arguments, Lexicon, Traits};
use crate::state::{
    AddMeasure, Aim, Arms, Blackboard, Body, Brain, Dead, Everything, Finding, Findings, Surroundings, Unit,
};
use crate::tick::stage::{AddToStage, Stage};

/// One thought in so many measures the ways to known enemies afresh.
const THOUGHTS_PER_MEASURING: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((gauges::plugin, measures::plugin, sensors::plugin)).add_to_stage(Stage::Sense, sense);
}

/// Registers what units can sense. Both run for many units at once, so they can only read.
pub trait AddSensor {
    /// Adds a sensor, which picks a target. Rules name it in `find`, with its [`Arguments`].
    fn add_sensor<A: Arguments>(&mut self, name: &'static str, find: fn(&mut Search, &A) -> Option<Aim>)
    -> &mut Traits;

    /// Adds a gauge: a measure that is read whenever the unit senses, and kept on its blackboard.
    fn add_gauge(&mut self, name: &'static str, read: fn(&Senses, &Blackboard) -> f32) -> &mut Self;
}

impl AddSensor for App {
    fn add_sensor<A: Arguments>(
        &mut self,
        name: &'static str,
        find: fn(&mut Search, &A) -> Option<Aim>,
    ) -> &mut Traits {
        let bind = move |arguments: A| -> sensors::Sensor { Box::new(move |search| find(search, &arguments)) };
        Lexicon::of(self).sensors.add(name, bind)
    }

    fn add_gauge(&mut self, name: &'static str, read: fn(&Senses, &Blackboard) -> f32) -> &mut Self {
        self.world_mut().get_resource_or_init::<Gauges>().0.put(name, read);
        let gauges = &mut Lexicon::of(self).gauges;
        gauges.put(name, ());
        let position = gauges.position(name).unwrap_or_default();
        self.add_measure(name, move |mindset| mindset.board.readings.gauge(position))
    }
}

fn sense(
    world: Surroundings,
    everything: Everything,
    gauges: Res<Gauges>,
    order_ends: Res<OrderEnds>,
    mut units: Query<(Entity, &Unit, &Body, &Brain, &mut Blackboard, &mut Findings, &Arms), Without<Dead>>,
) {
    let now = *world.now;
    // In a large game neighbours take their turn together, since they read the same memory.
    let run = (world.setting.units.len() / 200).clamp(1, 50);
    let groups = everything.groups();
    let extensions = everything.view(&groups);
    world.census.for_each(&mut units, |(entity, unit, body, Brain(mind), board, findings, arms)| {
        let kind = world.rules(unit.team).kind(unit.kind);
        let clock = world.setting.clock(now, unit.id.index() / run, kind.think_every);
        let in_turn = clock.is_multiple_of(kind.think_every);
        if !in_turn && !board.prompts.is_awake(now) {
            return;
        }
        let board = board.into_inner();
        let findings = &mut findings.into_inner().0;
        let senses = Senses::new(unit, body, arms, extensions.of(entity), &world);
        if world.setting.upkeep.personalities {
            let mut personalities = world.setting.personalities(unit.id, unit.kind, unit.team);
            board.notes.set_caution(personalities.find_map(|personality| personality.caution));
        }
        board.prompts.answer_waking();
        let elapsed = now.0.saturating_sub(board.readings.sensed.0).try_into().unwrap_or(u16::MAX);
        board.readings.begin(body.at, now);
        // A new order or suggestion calls for new targets, but for no new look around.
        if in_turn || board.prompts.step_end.is_some() || board.wounds.pain.is_some() || mind.goal().is_none() {
            look_around(&senses, board, findings);
        }

        let informed = Senses { just_found: findings, ..senses };
        orders::move_on(&informed, board, &order_ends);
        memory::move_anchor(&informed, board);
        let thought = clock / kind.think_every + unit.id.index() as u32;
        ways::judge_ways(&informed, board, in_turn && thought.is_multiple_of(THOUGHTS_PER_MEASURING));
        board.advice.recall_agents_suggestion();
        gauges.read(&informed, board);
        sensors::find_targets(&informed, mind, board, elapsed);
        board.readings.finish(body.load);

        if in_turn && (clock / kind.think_every).is_multiple_of(2) {
            scenery::see_ground(&senses, findings);
        }
    });
}

fn look_around(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    sight::see_enemies(senses, board, findings);
    hearing::feel_pain(senses, board, findings);
    memory::revise(senses, board, findings);
    memory::listen_to_team(senses, board, findings);
    hearing::hear_shots(senses, board);
    scenery::see_fixtures(senses, board, findings);
}
