//! Sensors: each picks one of a unit's targets from what it believes. `docs/rules.md` describes
//! each.

mod destinations;
mod enemies;
mod grenades;
mod memories;
mod query;
mod refuge;
mod shelter;
mod sites;
mod supplies;
mod work;

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, min_by_lazy_cost};
use ironwill_mind::{Beliefs, Id, IdSet, MeasureId, Mind, TargetId};
use ironwill_rules::{Thing, Tick};
use smallvec::SmallVec;

pub(super) use self::enemies::{has_entered_range, is_in_range};
pub(super) use self::query::explain_query;
pub use self::query::{ExplainedCandidate, ExplainedTerm, QueryExplanation};
use super::Senses;
use crate::state::{Aim, Blackboard, Slot};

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
        destinations::plugin,
    ));
}

/// Seconds between two costly searches for one target.
const SEARCH_COOLDOWN_SECONDS: f32 = 0.6;
/// Cells by which another target must be better for a unit to switch to it.
const SWITCH_COST: f32 = 2.0;

pub(super) type Sensor = Box<dyn Fn(&mut Search) -> Option<Aim> + Send + Sync>;

/// One run of a sensor, for one target.
pub struct Search<'a> {
    /// The unit that is sensing.
    pub senses: &'a Senses<'a>,
    /// The target's previous value.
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

    /// Whether a costly search is allowed now. If so, this starts the cooldown until the next one.
    pub fn may_search(&mut self) -> bool {
        let allowed = self.senses.now >= self.next_search;
        if allowed {
            self.next_search = self.senses.now.after(SEARCH_COOLDOWN_SECONDS);
        }
        allowed
    }

    /// Keeps the current target for as long as it is `valid`, and searches for another as soon as
    /// it is not.
    pub fn keep_or(
        &mut self,
        valid: impl FnOnce(&Self, &Aim) -> bool,
        search: impl FnOnce(&mut Self) -> Option<Aim>,
    ) -> Option<Aim> {
        let kept = self
            .current
            .filter(|aim| !self.board.is_blacklisted(aim.thing) && valid(self, aim));
        if kept.is_none() && (self.may_search() || self.current.is_some()) {
            search(self)
        } else {
            kept
        }
    }

    /// A cell as a target.
    pub fn cell(&self, cell: Cell) -> Aim {
        Aim::ground(cell.centre(), self.senses.now)
    }

    /// The cheapest candidate. Each cost comes with a straight-line distance in it, and this adds
    /// the detour of the path.
    fn cheapest_by_walk(&self, candidates: impl Iterator<Item = (f32, Aim)>) -> Option<Aim> {
        min_by_lazy_cost(candidates, |aim| self.senses.detour_to(aim.place)).map(|(_, aim)| aim)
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
    candidates
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, best)| best)
}

/// Finds the targets that are needed to score each goal. For a goal that can win, it also finds
/// those that its plans read.
pub(super) fn find_targets(senses: &Senses, mind: &Mind, board: &mut Blackboard, elapsed: u16) {
    let rules = senses.rules;
    let mut found = IdSet::default();
    for &target in &rules.dependencies.kind_targets[senses.unit.kind.index()] {
        find_once(senses, board, target, elapsed, &mut found);
    }
    let later_targets: SmallVec<[TargetId; 8]> = later_step_targets(senses, mind)
        .filter(|&target| board.aim(target).is_some())
        .collect();
    let required_goals = [
        mind.goal(),
        board.overrides.forced_goal,
        board.suggestion().map(|suggestion| suggestion.goal),
    ];
    for goal in mind.repertoire().goals.iter() {
        let read = |measure: MeasureId| read_measure(senses, board, measure, elapsed, &mut found);
        if required_goals.contains(&Some(goal)) || mind.may_score(&rules.mind, goal, read) {
            // The debugger can override measures, so the order that the unit believes in may not be
            // the one that it has.
            let order = board
                .order()
                .filter(|_| goal == rules.goals.obey && board.overrides.measures.is_empty());
            let needed = order.map_or(&rules.dependencies.goal_targets[goal.index()], |order| {
                &rules.dependencies.order_targets[order.id.index()]
            });
            for &target in needed {
                find_once(senses, board, target, elapsed, &mut found);
            }
        }
    }
    board.targets.retain(&found);
    if later_targets
        .into_iter()
        .any(|target| board.aim(target).is_none())
        && board.interrupts.changed_goal.is_none()
    {
        board.interrupts.reconsider(mind.goal());
    }
}

/// Reads a measure, after finding the targets that it depends on.
#[inline]
fn read_measure(
    senses: &Senses,
    board: &mut Blackboard,
    measure: MeasureId,
    elapsed: u16,
    found: &mut IdSet<TargetId>,
) -> f32 {
    let rules = senses.rules;
    match rules.measures[measure.index()].target() {
        Some(target) => find_once(senses, board, target, elapsed, found),
        None => {
            for &target in &rules.dependencies.measure_targets[measure.index()] {
                find_once(senses, board, target, elapsed, found);
            }
        }
    }
    senses.beliefs_view(board).measure(measure)
}

/// Finds those of `targets` that the last thought did not need.
pub(super) fn find_missing_targets(senses: &Senses, board: &mut Blackboard, targets: &[TargetId]) {
    let mut found = board.targets.slots.iter().map(|slot| slot.target).collect();
    for &target in targets {
        find_once(senses, board, target, 0, &mut found);
    }
}

/// The targets of the plan's later steps that have effects. If one is lost the goal is
/// reconsidered, so that the unit does not follow a long plan to a dead end.
fn later_step_targets(senses: &Senses, mind: &Mind) -> impl Iterator<Item = TargetId> {
    let rules = senses.rules;
    let later = mind.plan().iter().skip(mind.steps_done() + 1);
    later
        .filter(|step| !rules.extras.does[step.index()].is_empty())
        .filter_map(|&step| rules.mind.action(step).target)
}

/// Finds `target` unless it is already `found`, after the targets that its query reads. Where
/// queries read each other, one of them uses the other's previous result.
#[inline(always)]
fn find_once(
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

fn find(
    senses: &Senses,
    board: &mut Blackboard,
    target: TargetId,
    elapsed: u16,
    found: &mut IdSet<TargetId>,
) {
    found.insert(target);
    for &other in &senses.rules.dependencies.query_targets[target.index()] {
        find_once(senses, board, other, elapsed, found);
    }
    let Slot {
        aim: current,
        next_search,
        lost,
        ..
    } = board.targets.slot(target);
    let mut search = Search {
        senses,
        current,
        board,
        at: senses.body.at,
        target,
        next_search,
    };
    let aim = match &senses.rules.queries[target.index()] {
        Some(query) => search.run(query),
        None => senses.rules.sensors[target.index()]
            .behaviour::<Sensor>()
            .and_then(|sensor| sensor(&mut search)),
    };
    let next_search = search.next_search;
    if aim.is_some() && current.is_none() {
        board.interrupts.flag_new_target();
    }
    let lost = if aim.is_some() {
        0
    } else {
        lost.saturating_add(elapsed)
    };
    board.targets.set_slot(Slot {
        target,
        aim,
        next_search,
        lost,
    });
}
