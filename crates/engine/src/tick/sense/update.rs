//! The sensor update of one unit. A unit has a turn at a fixed interval, on which it looks for
//! enemies. If it is also going to think (rank goals and plan), it refreshes the rest of its
//! blackboard.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use ironwill_mind::{Id, Mind};
use ironwill_rules::Tick;

use super::{
    Gauges, OrderEndChecks, Senses, hearing, memory, orders, pursuit, sensors, sight,
    static_objects, think_rate,
};
use crate::state::{
    Arms, Blackboard, Body, Brain, Dead, ExtensionQuery, Extensions, MoveIntent, Observation,
    Observations, Prefetch, SenseTimer, SharedResources, SharedState, Unit, prefetch,
};
use crate::tick::sight_cone;

/// The detours to known enemies are measured again about once in this many turns.
const TURNS_PER_DETOUR_UPDATE: u32 = 5;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SensingUnit {
    entity: Entity,
    unit: &'static Unit,
    body: &'static Body,
    arms: &'static Arms,
    brain: &'static Brain,
    board: &'static mut Blackboard,
    observations: &'static mut Observations,
    timer: &'static mut SenseTimer,
    move_intent: &'static mut MoveIntent,
}

impl SensingUnitItem<'_, '_> {
    /// The blackboard of a unit between turns is read only if something has touched it.
    #[inline]
    fn is_due(&self, now: Tick) -> bool {
        now >= self.timer.next || self.board.is_changed() && self.board.interrupts.is_pending()
    }
}

impl Prefetch for SensingUnitItem<'_, '_> {
    #[inline]
    fn prefetch(&self) {
        prefetch(self.unit);
        prefetch(self.body);
        prefetch(self.arms);
        prefetch(self.brain);
        prefetch(&*self.board);
    }

    #[inline]
    fn prefetch_lists(&self) {
        self.board.prefetch_lists();
        prefetch(self.observations.0.as_slice());
    }
}

pub(super) fn sense(
    shared: SharedResources,
    everything: ExtensionQuery,
    gauges: Res<Gauges>,
    order_ends: Res<OrderEndChecks>,
    mut units: Query<SensingUnit, Without<Dead>>,
) {
    let world = shared.get();
    let now = *world.now;
    // In a large game, units with neighbouring ids take their turn as a batch, which suits the
    // CPU's cache.
    let batch_size = (world.config.units.len() / 200).clamp(1, 50);
    let groups = everything.groups(world.config);
    let extensions = everything.view(&groups);
    world
        .spatial_index
        .for_each_due(units.iter_mut().filter(|own| own.is_due(now)), |own| {
            update_unit(
                extensions.of(own.entity),
                own,
                batch_size,
                &world,
                &gauges,
                &order_ends,
            )
        });
}

/// Senses for one unit whose turn has come, or that has been woken between two turns.
#[inline]
fn update_unit(
    extensions: Extensions,
    own: SensingUnitItem,
    batch_size: usize,
    world: &SharedState,
    gauges: &Gauges,
    order_ends: &OrderEndChecks,
) {
    let now = *world.now;
    let SensingUnitItem {
        unit,
        body,
        arms,
        brain: Brain(mind),
        board,
        observations,
        mut timer,
        mut move_intent,
        ..
    } = own;
    let is_awake = board.interrupts.is_awake(now);
    let interval = world.rules(unit.team).kind(unit.kind).think_every;
    let batch = unit.id.index() / batch_size;
    let clock = world.config.staggered_clock(now, batch, interval);
    let next_turn = Tick(now.0.saturating_add(interval - clock % interval));
    let alarm = board.interrupts.wake_tick.filter(|&alarm| alarm > now);
    timer.next = alarm.map_or(next_turn, |alarm| alarm.min(next_turn));
    // `None` between turns. Each batch has its own offset, so that costly turns are spread over
    // time.
    let turn_number = clock
        .is_multiple_of(interval)
        .then(|| (clock / interval).wrapping_add(batch as u32));
    if turn_number.is_none() && !is_awake {
        return;
    }
    move_intent.expire();
    let board = board.into_inner();
    let observations = &mut observations.into_inner().0;
    let senses = Senses::new(unit, body, arms, extensions, world);
    let think_interval = think_rate::max_interval(&senses, board);
    let is_due_every = |turns: u32| turn_number.is_some_and(|number| number.is_multiple_of(turns));

    // A new order or suggestion needs new targets, but no new perception.
    let perceives = turn_number.is_some()
        || board.interrupts.step_end.is_some()
        || board.wounds.attacker.is_some()
        || mind.goal().is_none();
    if perceives {
        sight::see_enemies(&senses, board, observations);
    }
    if is_awake
        || is_due_every(think_interval)
        || think_rate::needs_to_think(&senses, mind, board, observations)
    {
        let remeasures_detours =
            is_due_every(TURNS_PER_DETOUR_UPDATE.next_multiple_of(think_interval));
        BlackboardUpdate {
            gauges,
            order_ends,
            perceives,
            remeasures_detours,
        }
        .run(&senses, mind, board, observations);
        timer.may_decide = true;
    }
    // From where it has looked before, there is no new ground to see.
    let view = Some((unit.team, sight_cone(body, senses.kind, senses.sight)));
    if is_due_every(think_interval.clamp(2, 3))
        && std::mem::replace(&mut timer.last_view, view) != view
    {
        static_objects::see_ground(&senses, observations);
    }
}

/// Refreshes the whole blackboard, for a unit that is about to think.
struct BlackboardUpdate<'a> {
    gauges: &'a Gauges,
    order_ends: &'a OrderEndChecks,
    /// Whether the unit has looked for enemies in this tick, and should update its other senses
    /// too.
    perceives: bool,
    remeasures_detours: bool,
}

impl BlackboardUpdate<'_> {
    fn run(
        &self,
        senses: &Senses,
        mind: &Mind,
        board: &mut Blackboard,
        observations: &mut Vec<Observation>,
    ) {
        let Senses {
            now, unit, body, ..
        } = *senses;
        if senses.level().optional_systems.personalities {
            let mut personalities = senses.level().personalities(unit.id, unit.kind, unit.team);
            board
                .rule_memory
                .set_caution(personalities.find_map(|personality| personality.caution));
        }
        board.interrupts.clear_wake();
        let elapsed = now
            .0
            .saturating_sub(board.readings.sensed.0)
            .try_into()
            .unwrap_or(u16::MAX);
        board.readings.begin(body.at, now);
        if self.perceives {
            hearing::locate_attacker(senses, board, observations);
            memory::update_memory(senses, board, observations);
            memory::read_team_contacts(senses, board, observations);
            hearing::hear_shots(senses, board);
            static_objects::see_static_objects(senses, board, observations);
        } else if board.contacts().is_empty() {
            // The unit's squad may have woken it to fight an enemy that it has not heard of yet.
            memory::read_team_contacts(senses, board, observations);
        }

        let with_observations = Senses {
            new_observations: observations,
            ..*senses
        };
        orders::advance_orders(&with_observations, board, self.order_ends);
        memory::move_anchor(&with_observations, board);
        pursuit::update_detours(&with_observations, board, self.remeasures_detours);
        board.guidance.restore_agent_suggestion();
        self.gauges.read(&with_observations, board);
        sensors::find_targets(&with_observations, mind, board, elapsed);
        board.readings.finish(body.load);
    }
}
