//! One unit's turn at sensing: a look round, and if that or anything else calls for it, all that a thought needs.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use ironwill_mind::{Id, Mind};

use super::{Gauges, OrderEnds, Senses, hearing, memory, orders, scenery, sensors, sight, think_rate, ways};
use crate::state::{
    Arms, Blackboard, Body, Brain, Course, Dead, Everything, Finding, Findings, SenseTimer, SharedState, Unit,
};
use crate::time::Tick;

/// About one turn in so many measures the ways to known enemies afresh.
const TURNS_PER_MEASURING: u32 = 5;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SensingUnit {
    entity: Entity,
    unit: &'static Unit,
    body: &'static Body,
    arms: &'static Arms,
    brain: &'static Brain,
    board: &'static mut Blackboard,
    findings: &'static mut Findings,
    turn: &'static mut SenseTimer,
    course: &'static mut Course,
}

pub(super) fn sense(
    world: SharedState,
    everything: Everything,
    gauges: Res<Gauges>,
    order_ends: Res<OrderEnds>,
    mut units: Query<SensingUnit, Without<Dead>>,
) {
    let now = *world.now;
    // In a large game neighbours take their turn together, since they read the same memory.
    let run = (world.setting.units.len() / 200).clamp(1, 50);
    let groups = everything.groups();
    let extensions = everything.view(&groups);
    let take_turn = |own: SensingUnitItem| {
        let SensingUnitItem { entity, unit, body, arms, brain: Brain(mind), board, findings, mut turn, mut course } =
            own;
        let is_awake = board.interrupts.is_awake(now);
        let every = world.rules(unit.team).kind(unit.kind).think_every;
        let clock = world.setting.clock(now, unit.id.index() / run, every);
        turn.next = Tick(now.0.saturating_add(every - clock % every));
        // The number of this turn, if it is one. Units count apart, so that not all have their costly turns at once.
        let count = clock.is_multiple_of(every).then(|| (clock / every).wrapping_add((unit.id.index() / run) as u32));
        if count.is_none() && !is_awake {
            return;
        }
        course.end();
        let board = board.into_inner();
        board.fetch_contacts();
        let findings = &mut findings.into_inner().0;
        let senses = Senses::new(unit, body, arms, extensions.of(entity), &world);
        let patience = think_rate::patience(&senses, board);
        let comes_round = |turns: u32| count.is_some_and(|count| count.is_multiple_of(turns));

        // A new order or suggestion calls for new targets, but for no new look around.
        let looks = count.is_some()
            || board.interrupts.step_end.is_some()
            || board.wounds.pain.is_some()
            || mind.goal().is_none();
        if looks {
            sight::see_enemies(&senses, board, findings);
        }
        if is_awake || comes_round(patience) || think_rate::calls_for_thought(&senses, mind, board, findings) {
            let measures_ways = comes_round(TURNS_PER_MEASURING.next_multiple_of(patience));
            Thought { gauges: &gauges, order_ends: &order_ends, looks, measures_ways }
                .prepare(&senses, mind, board, findings);
            turn.may_decide = true;
        }
        if comes_round(patience.clamp(2, 3)) {
            scenery::see_ground(&senses, findings);
        }
    };
    world.spatial_index.for_each_due(
        &mut units,
        |own| now >= own.turn.next || own.board.interrupts.is_awake(now),
        take_turn,
    );
}

/// What is to be sensed for one thought.
struct Thought<'a> {
    gauges: &'a Gauges,
    order_ends: &'a OrderEnds,
    /// Whether the unit has looked for enemies, and is to take in the rest too.
    looks: bool,
    measures_ways: bool,
}

impl Thought<'_> {
    fn prepare(&self, senses: &Senses, mind: &Mind, board: &mut Blackboard, findings: &mut Vec<Finding>) {
        let Senses { now, unit, body, .. } = *senses;
        board.fetch_targets();
        if senses.level().upkeep.personalities {
            let mut personalities = senses.level().personalities(unit.id, unit.kind, unit.team);
            board.notes.set_caution(personalities.find_map(|personality| personality.caution));
        }
        board.interrupts.answer_waking();
        let elapsed = now.0.saturating_sub(board.readings.sensed.0).try_into().unwrap_or(u16::MAX);
        board.readings.begin(body.at, now);
        if self.looks {
            hearing::feel_pain(senses, board, findings);
            memory::revise(senses, board, findings);
            memory::listen_to_team(senses, board, findings);
            hearing::hear_shots(senses, board);
            scenery::see_fixtures(senses, board, findings);
        } else if board.contacts().is_empty() {
            // Its squad may have woken it to fight an enemy of whom it has yet to hear.
            memory::listen_to_team(senses, board, findings);
        }

        let informed = Senses { just_found: findings, ..*senses };
        orders::move_on(&informed, board, self.order_ends);
        memory::move_anchor(&informed, board);
        ways::judge_ways(&informed, board, self.measures_ways);
        board.advice.recall_agents_suggestion();
        self.gauges.read(&informed, board);
        sensors::find_targets(&informed, mind, board, elapsed);
        board.readings.finish(body.load);
    }
}
