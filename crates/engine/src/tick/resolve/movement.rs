//! Movement: units turn and step, slide around each other, push each other aside, and never enter a
//! wall.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::Ground;
use ironwill_rules::{TICK_SECONDS, Tick};

use super::PendingAttempts;
use crate::state::{
    Blackboard, Body, Dead, GameConfig, MoveIntent, SpatialIndex, TrueGrounds, Unit, UnitEvent,
    UnitEvents,
};
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    let any_reports = |world: &World| !world.resource::<PendingAttempts>().reporting.is_empty();
    app.run_in(Stage::Resolve, system(move_units))
        .run_in(Stage::Resolve, when(any_reports, system(note_collisions)));
}

const MAX_RADIUS: f32 = 0.45;
/// Cells in one tick. This is less than the smallest radius, so that no step passes through a wall.
const MAX_STEP: f32 = 0.29;
const MAX_PUSH: f32 = 0.08;
/// Cells by which a walking unit may overlap a standing friend, which then gives way.
const FRIEND_OVERLAP: f32 = 0.05;
/// Ticks between two checks of whether a body at rest is being pushed.
const REST_CHECK_PERIOD: u32 = 3;
const SQUEEZE_TICKS: u8 = 9;
/// The share of full suppression that wears off in a second.
const SUPPRESSION_DECAY: f32 = 0.3;

fn move_units(
    config: Res<GameConfig>,
    now: Res<Tick>,
    ground: Res<Ground>,
    grounds: Res<TrueGrounds>,
    spatial_index: Res<SpatialIndex>,
    mut units: Query<(&Unit, &MoveIntent, &mut Body), Without<Dead>>,
) {
    spatial_index.for_each(
        &mut units,
        #[inline(always)]
        |(unit, move_intent, body)| {
            move_unit(
                unit,
                move_intent,
                body.into_inner(),
                &config,
                *now,
                (&grounds, &ground),
                &spatial_index,
            )
        },
    );
}

#[inline(always)]
fn move_unit(
    unit: &Unit,
    move_intent: &MoveIntent,
    body: &mut Body,
    config: &GameConfig,
    now: Tick,
    (grounds, ground): (&TrueGrounds, &Ground),
    spatial_index: &SpatialIndex,
) {
    let kind = config.rules_of(unit.team).kind(unit.kind);
    spatial_index.prefetch_after(unit.id);
    let is_at_rest = move_intent.step == Vec2::ZERO && body.previous == body.at;
    if (!is_at_rest || now.0.is_multiple_of(REST_CHECK_PERIOD)) && body.inside.is_none() {
        let ground = grounds.of(unit.team, kind.swims, ground);
        let step = step_with_avoidance(unit, body, move_intent, kind.radius, spatial_index);
        let at = ground.push_out(body.at + step.clamp_length_max(MAX_STEP), kind.radius);
        body.walked += at.distance(body.at);
        body.previous = std::mem::replace(&mut body.at, at);
    }
    if let Some(wanted) = move_intent.face.filter(|&wanted| wanted != body.facing) {
        let turn = Vec2::new(
            kind.turn.x,
            kind.turn
                .y
                .copysign(body.facing.perp_dot(wanted) + 1e-6 * ground.tie_break.handedness()),
        );
        body.facing = if wanted.dot(body.facing) >= kind.turn.x {
            wanted
        } else {
            turn.rotate(body.facing).normalize()
        };
    }
    // A place is held only while the course claims it, so a unit can never leave without releasing
    // it.
    body.claim = move_intent.claim.map(|thing| {
        body.claim
            .filter(|claim| claim.0 == thing)
            .unwrap_or((thing, now))
    });
    body.squeezing = if move_intent.squeeze {
        SQUEEZE_TICKS
    } else {
        body.squeezing.saturating_sub(1)
    };
    body.suppression = (body.suppression - SUPPRESSION_DECAY * TICK_SECONDS).max(0.0);
    body.suppression_timers.count_down();
    body.anchored = move_intent.anchored;
    body.hidden = move_intent.hidden;
    body.heading = move_intent.step.normalize_or_zero();
}

/// The step that a unit can take among other units. Every unit reads the old positions, so their
/// order does not matter.
fn step_with_avoidance(
    unit: &Unit,
    body: &Body,
    move_intent: &MoveIntent,
    radius: f32,
    spatial_index: &SpatialIndex,
) -> Vec2 {
    let mut step = move_intent.step;
    let mut push = Vec2::ZERO;
    let walking = step != Vec2::ZERO;
    for (id, other) in spatial_index.units_near(body.at, radius + MAX_RADIUS + 2.0 * step.length())
    {
        if id == unit.id {
            continue;
        }
        let friend = !spatial_index.are_enemies(other.team, unit.team);
        let offset = other.at - body.at;
        // Of two units going the same way, the one behind waits its turn, so that a queue keeps its
        // shape.
        let follows =
            body.heading.dot(other.heading) > 0.5 && offset.dot(body.heading + other.heading) > 0.0;
        if friend && (body.squeezing > 0 || other.squeezing) && !follows {
            continue;
        }
        let (toward, distance) = offset.normalize_and_length();
        let toward = if distance > 0.0 {
            toward
        } else {
            Vec2::new(0.8, 0.6) * if id < unit.id { 1.0 } else { -1.0 }
        };
        let gap = distance - radius - other.radius;
        let gives_way = friend && !other.anchored && other.heading == Vec2::ZERO;
        let leaving = other.velocity.dot(toward) * TICK_SECONDS;
        let room = if leaving < 0.0 {
            gap / 2.0
        } else {
            gap + leaving / 2.0
        } + if gives_way { FRIEND_OVERLAP } else { 0.0 };
        step -= toward * (step.dot(toward) - room.max(0.0)).max(0.0);
        if gap < -0.01 && (!move_intent.anchored || other.anchored) {
            push += toward * gap * if walking { 0.3 } else { 0.7 };
        }
    }
    step + push.clamp_length_max(MAX_PUSH)
}

/// Tells an outside agent when its unit is first stopped by something.
fn note_collisions(
    spatial_index: Res<SpatialIndex>,
    mut attempts: ResMut<PendingAttempts>,
    mut units: Query<(&Unit, &MoveIntent, &Body, &mut Blackboard, &mut UnitEvents)>,
) {
    let mut reporting = units.iter_many_mut(attempts.reporting.drain(..));
    while let Some((unit, move_intent, body, mut board, mut unit_events)) = reporting.fetch_next() {
        let blocked = (body.at - body.previous).dot(move_intent.step)
            < 0.5 * move_intent.step.length_squared();
        if board.guidance.update_blocked(blocked) {
            let mut near = spatial_index.units_near(body.at, 2.0 * MAX_RADIUS + 0.1);
            let ahead = near.find(|(id, other)| {
                *id != unit.id && (other.at - body.at).dot(move_intent.step) > 0.0
            });
            unit_events
                .0
                .push(UnitEvent::Collided(ahead.map(|(id, _)| id)));
        }
    }
}
