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
mod stirring;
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
    AddMeasure, Aim, Arms, Blackboard, Body, Brain, Course, Dead, Everything, Finding, Findings, Surroundings, Turn,
    Unit,
};
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

/// About one turn in so many measures the ways to known enemies afresh.
const TURNS_PER_MEASURING: u32 = 5;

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
    mut units: Query<
        (Entity, &Unit, &Body, &Brain, &mut Blackboard, &mut Findings, &Arms, &mut Turn, &mut Course),
        Without<Dead>,
    >,
) {
    let now = *world.now;
    // In a large game neighbours take their turn together, since they read the same memory.
    let run = (world.setting.units.len() / 200).clamp(1, 50);
    let groups = everything.groups();
    let extensions = everything.view(&groups);
    world.census.for_each(
        &mut units,
        |(entity, unit, body, Brain(mind), board, findings, arms, mut turn, mut course)| {
            let is_awake = board.prompts.is_awake(now);
            if now < turn.next && !is_awake {
                return;
            }
            let every = world.rules(unit.team).kind(unit.kind).think_every;
            let clock = world.setting.clock(now, unit.id.index() / run, every);
            turn.next = Tick(now.0.saturating_add(every - clock % every));
            let count = clock.is_multiple_of(every).then_some(clock / every);
            if count.is_none() && !is_awake {
                return;
            }
            course.end();
            let board = board.into_inner();
            board.fetch_contacts();
            let findings = &mut findings.into_inner().0;
            let senses = Senses::new(unit, body, arms, extensions.of(entity), &world);
            let patience = stirring::patience(&senses, board);
            let staggered = count.map(|count| count.wrapping_add((unit.id.index() / run) as u32));
            let may_doze = !is_awake && staggered.is_some_and(|count| !count.is_multiple_of(patience));

            // A new order or suggestion calls for new targets, but for no new look around.
            let looks = count.is_some()
                || board.prompts.step_end.is_some()
                || board.wounds.pain.is_some()
                || mind.goal().is_none();
            if looks {
                sight::see_enemies(&senses, board, findings);
            }
            if !may_doze || stirring::calls_for_thought(&senses, mind, board, findings) {
                board.fetch_targets();
                let elapsed = begin_thought(&senses, board);
                if looks {
                    take_stock(&senses, board, findings);
                }
                let informed = Senses { just_found: findings, ..senses };
                orders::move_on(&informed, board, &order_ends);
                memory::move_anchor(&informed, board);
                let measures =
                    staggered.is_some_and(|count| count.is_multiple_of(TURNS_PER_MEASURING.next_multiple_of(patience)));
                ways::judge_ways(&informed, board, measures);
                board.advice.recall_agents_suggestion();
                gauges.read(&informed, board);
                sensors::find_targets(&informed, mind, board, elapsed);
                board.readings.finish(body.load);
                turn.may_decide = true;
            }
            if count.is_some_and(|count| count.is_multiple_of(2)) {
                scenery::see_ground(&senses, findings);
            }
        },
    );
}

/// Returns the ticks since the last one.
fn begin_thought(senses: &Senses, board: &mut Blackboard) -> u16 {
    let Senses { now, unit, body, .. } = *senses;
    let level = senses.level();
    if level.upkeep.personalities {
        let mut personalities = level.personalities(unit.id, unit.kind, unit.team);
        board.notes.set_caution(personalities.find_map(|personality| personality.caution));
    }
    board.prompts.answer_waking();
    let elapsed = now.0.saturating_sub(board.readings.sensed.0);
    board.readings.begin(body.at, now);
    elapsed.try_into().unwrap_or(u16::MAX)
}

/// All of a look around but the sight of enemies.
fn take_stock(senses: &Senses, board: &mut Blackboard, findings: &mut Vec<Finding>) {
    hearing::feel_pain(senses, board, findings);
    memory::revise(senses, board, findings);
    memory::listen_to_team(senses, board, findings);
    hearing::hear_shots(senses, board);
    scenery::see_fixtures(senses, board, findings);
}
