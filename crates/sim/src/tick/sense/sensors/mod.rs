//! Sensors: each picks one of a unit's targets from what it believes. `docs/rules.md` describes each.

mod enemies;
mod grenades;
mod refuge;
mod shelter;
mod sites;
mod supplies;
mod wander;
mod work;

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_mind::{Beliefs, Id, IdSet, MeasureId, Mind, TargetId};

use super::Senses;
use crate::ids::Thing;
use crate::map::Cell;
use crate::map::cheapest_with;
use crate::state::{Aim, Blackboard, Slot};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        enemies::plugin,
        grenades::plugin,
        shelter::plugin,
        refuge::plugin,
        work::plugin,
        sites::plugin,
        supplies::plugin,
        wander::plugin,
    ));
}

/// Seconds between two costly searches for one target.
const SEARCH_EVERY: f32 = 0.6;
const JUST_HIT_SECONDS: f32 = 3.0;
/// Cells by which another target must be better for a unit to turn away from the one that it has chosen.
const WORTH_OF_STAYING: f32 = 2.0;

pub(super) type Sensor = Box<dyn Fn(&mut Search) -> Option<Aim> + Send + Sync>;

/// One look for one target.
pub struct Search<'a> {
    /// The unit that looks.
    pub senses: &'a Senses<'a>,
    /// What the target was until now.
    pub current: Option<Aim>,
    board: &'a mut Blackboard,
    /// Where the unit is.
    at: Vec2,
    next_search: Tick,
}

impl Search<'_> {
    /// What the unit knows.
    pub fn board(&self) -> &Blackboard {
        self.board
    }

    /// Whether a costly search is allowed now. If so, the next one must wait.
    pub fn may_search(&mut self) -> bool {
        let allowed = self.senses.now >= self.next_search;
        if allowed {
            self.next_search = self.senses.now.after(SEARCH_EVERY);
        }
        allowed
    }

    /// Keeps the current target for as long as it is `valid`. Looks for another at once when it stops being so.
    pub fn keep_or(
        &mut self,
        valid: impl FnOnce(&Self, &Aim) -> bool,
        search: impl FnOnce(&mut Self) -> Option<Aim>,
    ) -> Option<Aim> {
        let kept = self.current.filter(|aim| !self.board.shuns(aim.thing) && valid(self, aim));
        if kept.is_none() && (self.may_search() || self.current.is_some()) { search(self) } else { kept }
    }

    /// A cell as a target.
    pub fn cell(&self, cell: Cell) -> Aim {
        Aim::ground(cell.centre(), self.senses.now)
    }

    /// The candidate of least cost, once the walk to it is counted in place of the straight line that its cost holds.
    fn cheapest_by_walk(&self, candidates: impl Iterator<Item = (f32, Aim)>) -> Option<Aim> {
        cheapest_with(candidates, |aim| self.senses.detour_to(aim.place)).map(|(_, aim)| aim)
    }

    fn was_just_hit(&self) -> bool {
        self.board.wounds.last_hit.is_some_and(|hit| self.senses.now.since(hit) < JUST_HIT_SECONDS)
    }

    fn is_current(&self, thing: Thing) -> bool {
        self.current.is_some_and(|aim| aim.thing == thing)
    }
}

/// The candidate with the least cost. Among equals, the first.
fn cheapest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<T> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
}

/// The sum of the costs whose conditions hold.
fn penalty<const COUNT: usize>(costs: [(bool, f32); COUNT]) -> f32 {
    costs.into_iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum()
}

/// Finds what it takes to score each goal, and for those that are in the running, all that their plans read.
pub(super) fn find_targets(senses: &Senses, mind: &Mind, board: &mut Blackboard, elapsed: u16) {
    let rules = senses.world.rules();
    let mut found = IdSet::default();
    let mut find_once = |board: &mut Blackboard, target: TargetId| {
        if !found.contains(target) {
            found.insert(target);
            find(senses, board, target, elapsed);
        }
    };
    let pressed = [mind.goal(), board.leanings.forced_goal, board.suggestion().map(|suggestion| suggestion.goal)];
    for goal in mind.repertoire().goals.iter() {
        let read = |measure: MeasureId| {
            if let Some(target) = rules.measures[measure.index()].target() {
                find_once(board, target);
            }
            senses.world.mindset(board, senses.unit.team).measure(measure)
        };
        if pressed.contains(&Some(goal)) || rules.mind.goal(goal).may_score(read) {
            for &target in &rules.targets_of[goal.index()] {
                find_once(board, target);
            }
        }
    }
    board.targets.keep_only(&found);
}

fn find(senses: &Senses, board: &mut Blackboard, target: TargetId, elapsed: u16) {
    let Some(sensor) = senses.world.rules().sensors[target.index()].behaviour::<Sensor>() else { return };
    let Slot { aim: current, next_search, lost, .. } = board.targets.slot(target);
    let mut search = Search { senses, current, board, at: senses.body.at, next_search };
    let aim = sensor(&mut search);
    let next_search = search.next_search;
    if aim.is_some() && current.is_none() {
        board.prompts.bring_news();
    }
    let lost = if aim.is_some() { 0 } else { lost.saturating_add(elapsed) };
    board.targets.fill(Slot { target, aim, next_search, lost });
}
