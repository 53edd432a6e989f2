//! Sensors: each picks one of a unit's targets from what it believes. `docs/rules.md` describes each.

mod enemies;
mod grenades;
mod memories;
mod query;
mod refuge;
mod shelter;
mod sites;
mod supplies;
mod wander;
mod work;

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_mind::{Beliefs, Id, IdSet, MeasureId, Mind, TargetId};
use smallvec::SmallVec;

pub(super) use self::enemies::is_in_range;
pub(super) use self::query::appraise;
pub use self::query::{ExplainedCandidate, ExplainedTerm, QueryExplanation};
use super::Senses;
use crate::ids::Thing;
use crate::map::{Cell, cheapest_with};
use crate::state::{Aim, Blackboard, Slot};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        enemies::plugin,
        grenades::plugin,
        memories::plugin,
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
    target: TargetId,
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
        super::sight::was_just_hit(self.senses, self.board)
    }

    fn is_current(&self, thing: Thing) -> bool {
        self.current.is_some_and(|aim| aim.thing == thing)
    }
}

/// The candidate with the least cost. Among equals, the first.
fn cheapest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<T> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
}

/// Finds what it takes to score each goal, and for those that are in the running, all that their plans read.
pub(super) fn find_targets(senses: &Senses, mind: &Mind, board: &mut Blackboard, elapsed: u16) {
    let rules = senses.rules;
    let mut found = IdSet::default();
    let mut find_once =
        |board: &mut Blackboard, target: TargetId| find_with_others(senses, board, target, elapsed, &mut found);
    for &target in &rules.needs.of_kinds[senses.unit.kind.index()] {
        find_once(board, target);
    }
    let had: SmallVec<[TargetId; 8]> =
        later_workplaces(senses, mind).filter(|&target| board.aim(target).is_some()).collect();
    let pressed = [mind.goal(), board.overrides.forced_goal, board.suggestion().map(|suggestion| suggestion.goal)];
    for goal in mind.repertoire().goals.iter() {
        let read = |measure: MeasureId| {
            match rules.measures[measure.index()].target() {
                Some(target) => find_once(board, target),
                None => rules.needs.of_measures[measure.index()].iter().for_each(|&target| find_once(board, target)),
            }
            senses.beliefs_view(board).measure(measure)
        };
        if pressed.contains(&Some(goal)) || mind.may_score(&rules.mind, goal, read) {
            // The debugger can make a unit believe in another order than it has.
            let order = board.order().filter(|_| goal == rules.goals.obey && board.overrides.measures.is_empty());
            let needed =
                order.map_or(&rules.needs.of_goals[goal.index()], |order| &rules.needs.of_orders[order.id.index()]);
            for &target in needed {
                find_once(board, target);
            }
        }
    }
    board.targets.keep_only(&found);
    if had.into_iter().any(|target| board.aim(target).is_none()) && board.interrupts.changed_goal.is_none() {
        board.interrupts.reconsider(mind.goal());
    }
}

/// Finds those of `targets` that the last thought had no use for.
pub(super) fn find_the_rest(senses: &Senses, board: &mut Blackboard, targets: &[TargetId]) {
    let mut found = board.targets.slots.iter().map(|slot| slot.target).collect();
    for &target in targets {
        find_with_others(senses, board, target, 0, &mut found);
    }
}

/// Where the steps after the present one are to bring effects about. A long plan is not followed up to one that is lost.
fn later_workplaces(senses: &Senses, mind: &Mind) -> impl Iterator<Item = TargetId> {
    let rules = senses.rules;
    let later = mind.plan().iter().skip(mind.steps_done() + 1);
    later.filter(|step| !rules.extras.does[step.index()].is_empty()).filter_map(|&step| rules.mind.action(step).target)
}

/// Finds `target` unless it is among those `found`, and first those that its query reads. Where queries read each
/// other, one goes by what the other found last.
#[inline(always)]
fn find_with_others(
    senses: &Senses,
    board: &mut Blackboard,
    target: TargetId,
    elapsed: u16,
    found: &mut IdSet<TargetId>,
) {
    if !found.contains(target) {
        find(senses, board, target, elapsed, found);
    }
}

fn find(senses: &Senses, board: &mut Blackboard, target: TargetId, elapsed: u16, found: &mut IdSet<TargetId>) {
    found.insert(target);
    for &other in &senses.rules.needs.of_targets[target.index()] {
        find_with_others(senses, board, other, elapsed, found);
    }
    let Slot { aim: current, next_search, lost, .. } = board.targets.slot(target);
    let mut search = Search { senses, current, board, at: senses.body.at, target, next_search };
    let aim = match &senses.rules.queries[target.index()] {
        Some(query) => search.run(query),
        None => senses.rules.sensors[target.index()].behaviour::<Sensor>().and_then(|sensor| sensor(&mut search)),
    };
    let next_search = search.next_search;
    if aim.is_some() && current.is_none() {
        board.interrupts.bring_news();
    }
    let lost = if aim.is_some() { 0 } else { lost.saturating_add(elapsed) };
    board.targets.fill(Slot { target, aim, next_search, lost });
}
