//! Pincers: the crews of two tasks at one place gather on two sides of it, and go in when both are
//! ready.

use bevy_math::{FloatOrd, Vec2, ops};
use ironwill_map::{Cell, Footprint};
use ironwill_rules::TaskKind;

use super::TaskOutput;
use super::party::{Army, NEAR_RADIUS};
use crate::state::{Task, TaskEvent, TaskStage};

/// The angles between the two arms that are tried, best first.
const ANGLES_IN_DEGREES: [f32; 4] = [90.0, 70.0, 115.0, 50.0];
/// The minimum distance from a gathering place to the target, as a share of the distance that the
/// task asks for.
const MIN_DISTANCE_FACTOR: f32 = 0.8;
/// The maximum walk from a gathering place to the target, as a multiple of that distance.
const MAX_WALK_FACTOR: f32 = 1.7;

pub(super) fn coordinate_pincers(tasks: &mut [Task], army: &Army, output: &mut TaskOutput) {
    let mut is_paired = vec![false; tasks.len()];
    for flanking in 0..tasks.len() {
        let kind = army.rules.task(tasks[flanking].kind);
        let can_wait = |at: usize| {
            !is_paired[at] && tasks[at].stage != TaskStage::Committed && tasks[at].has > 0.0
        };
        let is_partner = |&at: &usize| {
            at != flanking
                && Some(tasks[at].kind) == kind.pairs_with
                && tasks[at].at.centre().distance(tasks[flanking].at.centre()) < NEAR_RADIUS
        };
        let frontal = (0..tasks.len())
            .filter(is_partner)
            .find(|&frontal| can_wait(frontal) && can_wait(flanking));
        if let Some(frontal) = frontal
            && let Ok(arms) = tasks.get_disjoint_mut([flanking, frontal])
        {
            advance(arms, kind, army, output);
            is_paired[flanking] = true;
            is_paired[frontal] = true;
        }
    }
    // A task that has lost its partner goes on alone, and a task whose crew has nearly arrived
    // takes no partner.
    for (task, _) in tasks
        .iter_mut()
        .zip(is_paired)
        .filter(|(_, is_paired)| !is_paired)
    {
        let is_near = army
            .crew(task)
            .origin()
            .is_some_and(|origin| origin.distance(task.at.centre()) < NEAR_RADIUS);
        if is_near || task.stage != TaskStage::Committed {
            task.stage = if is_near {
                TaskStage::Committed
            } else {
                TaskStage::Approaching
            };
        }
    }
}

fn advance(
    [flanking, frontal]: [&mut Task; 2],
    kind: &TaskKind,
    army: &Army,
    output: &mut TaskOutput,
) {
    let crews = [army.crew(flanking), army.crew(frontal)];
    let goes_in = match (flanking.stage, frontal.stage) {
        (TaskStage::Gathering(side, since), TaskStage::Gathering(front, _)) => {
            crews[0].is_at(side) && crews[1].is_at(front)
                || crews
                    .iter()
                    .any(|crew| crew.enemy_strength() > crew.strength() / 3.0)
                || army.now.since(since) >= kind.waits_for
        }
        _ => {
            let origins = crews[0].origin().zip(crews[1].origin());
            let target = flanking.at.centre();
            let places = origins.and_then(|(side, front)| {
                gathering_places(target, side, front, kind.waits_at, army)
            });
            if let Some([side, front]) = places {
                flanking.stage = TaskStage::Gathering(side, army.now);
                frontal.stage = TaskStage::Gathering(front, army.now);
            }
            places.is_none()
        }
    };
    for task in [flanking, frontal].into_iter().filter(|_| goes_in) {
        task.stage = TaskStage::Committed;
        output.news.extend(
            task.crew()
                .next()
                .map(|leader| (leader, task.kind, TaskEvent::WentIn)),
        );
    }
}

/// Where the flanking crew and the frontal crew gather, given where each of them is.
fn gathering_places(
    target: Vec2,
    flanking: Vec2,
    frontal: Vec2,
    distance: f32,
    army: &Army,
) -> Option<[Cell; 2]> {
    let toward_front = (frontal - target).try_normalize()?;
    let place =
        |direction: Vec2, origin: Vec2| gathering_place(target, direction, distance, origin, army);
    let front = place(toward_front, frontal)?;
    for degrees in ANGLES_IN_DEGREES {
        let (sine, cosine) = ops::sin_cos(degrees.to_radians());
        let rotations = [1.0, -1.0]
            .map(|sign| Vec2::new(cosine, sine * sign * army.ground.tie_break.handedness()));
        let cells = rotations
            .into_iter()
            .filter_map(|rotation| place(rotation.rotate(toward_front), flanking));
        let apart = cells.filter(|cell| cell.centre().distance(front.centre()) > distance / 2.0);
        if let Some(side) = apart.min_by_key(|cell| FloatOrd(cell.centre().distance(flanking))) {
            return Some([side, front]);
        }
    }
    None
}

/// The cell about `distance` from `target` in `direction`, if a crew at `origin` can gather there.
fn gathering_place(
    target: Vec2,
    direction: Vec2,
    distance: f32,
    origin: Vec2,
    army: &Army,
) -> Option<Cell> {
    let map = &army.config.map;
    let cell = army.nearest_open_cell(target + direction * distance, origin);
    let walk = map
        .bare_ground()
        .path_length(map, cell.centre(), Footprint::point(target))?;
    (cell.centre().distance(target) > MIN_DISTANCE_FACTOR * distance
        && walk < MAX_WALK_FACTOR * distance)
        .then_some(cell)
}
