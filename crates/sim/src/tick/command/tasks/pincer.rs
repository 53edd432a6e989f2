//! Pincers: the crews of two tasks at one place gather on two sides of it, and go in when both are ready.

use bevy_math::{FloatOrd, Vec2, ops};

use super::Dispatches;
use super::party::{Army, NEAR};
use crate::map::{Cell, Footprint};
use crate::rules::TaskKind;
use crate::state::{Task, TaskNews, TaskStage};

/// The angles between the two arms that are tried, best first.
const DEGREES: [f32; 4] = [90.0, 70.0, 115.0, 50.0];
/// A place to gather is no nearer than this share of the distance that is asked for, and no further on foot than this.
const NEAREST: f32 = 0.8;
const LONGEST_WALK: f32 = 1.7;

pub(super) fn time_pincers(tasks: &mut [Task], army: &Army, dispatches: &mut Dispatches) {
    let mut is_paired = vec![false; tasks.len()];
    for hammer in 0..tasks.len() {
        let kind = army.rules.task(tasks[hammer].kind);
        let can_wait = |at: usize| !is_paired[at] && tasks[at].stage != TaskStage::Committed && tasks[at].has > 0.0;
        let is_its_anvil = |&at: &usize| {
            at != hammer
                && Some(tasks[at].kind) == kind.pairs_with
                && tasks[at].at.centre().distance(tasks[hammer].at.centre()) < NEAR
        };
        let anvil = (0..tasks.len()).filter(is_its_anvil).find(|&anvil| can_wait(anvil) && can_wait(hammer));
        if let Some(anvil) = anvil
            && let Ok(arms) = tasks.get_disjoint_mut([hammer, anvil])
        {
            advance(arms, kind, army, dispatches);
            is_paired[hammer] = true;
            is_paired[anvil] = true;
        }
    }
    // One that has lost its partner goes on alone, and one that is nearly there takes none.
    for (task, _) in tasks.iter_mut().zip(is_paired).filter(|(_, is_paired)| !is_paired) {
        let is_near = army.crew(task).foot().is_some_and(|foot| foot.distance(task.at.centre()) < NEAR);
        if is_near || task.stage != TaskStage::Committed {
            task.stage = if is_near { TaskStage::Committed } else { TaskStage::Approaching };
        }
    }
}

fn advance([hammer, anvil]: [&mut Task; 2], kind: &TaskKind, army: &Army, dispatches: &mut Dispatches) {
    let crews = [army.crew(hammer), army.crew(anvil)];
    let goes_in = match (hammer.stage, anvil.stage) {
        (TaskStage::Gathering(side, since), TaskStage::Gathering(front, _)) => {
            crews[0].is_at(side) && crews[1].is_at(front)
                || crews.iter().any(|crew| crew.opposition() > crew.strength() / 3.0)
                || army.now.since(since) >= kind.waits_for
        }
        _ => {
            let feet = crews[0].foot().zip(crews[1].foot());
            let places =
                feet.and_then(|(round, straight)| places(hammer.at.centre(), round, straight, kind.waits_at, army));
            if let Some([side, front]) = places {
                hammer.stage = TaskStage::Gathering(side, army.now);
                anvil.stage = TaskStage::Gathering(front, army.now);
            }
            places.is_none()
        }
    };
    for task in [hammer, anvil].into_iter().filter(|_| goes_in) {
        task.stage = TaskStage::Committed;
        dispatches.news.extend(task.crew().next().map(|leader| (leader, task.kind, TaskNews::WentIn)));
    }
}

/// Where the arm that goes `round` gathers, and where the one that comes `straight` does.
fn places(target: Vec2, round: Vec2, straight: Vec2, distance: f32, army: &Army) -> Option<[Cell; 2]> {
    let map = &army.setting.map;
    let toward_front = (straight - target).try_normalize()?;
    let place = |direction: Vec2, foot: Vec2| {
        let cell = army.open_near(target + direction * distance, foot);
        let walk = map.bare_ground().walk(map, cell.centre(), Footprint::point(target))?;
        (cell.centre().distance(target) > NEAREST * distance && walk < LONGEST_WALK * distance).then_some(cell)
    };
    let front = place(toward_front, straight)?;
    let side = DEGREES.into_iter().find_map(|degrees| {
        let (sine, cosine) = ops::sin_cos(degrees.to_radians());
        let hands = [1.0, -1.0].map(|hand| Vec2::new(cosine, sine * hand * army.ground.lean.hand()));
        let cells = hands.into_iter().filter_map(|turn| place(turn.rotate(toward_front), round));
        let apart = cells.filter(|cell| cell.centre().distance(front.centre()) > distance / 2.0);
        apart.min_by_key(|cell| FloatOrd(cell.centre().distance(round)))
    })?;
    Some([side, front])
}
