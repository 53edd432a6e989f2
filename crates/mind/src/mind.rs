//! One character's mind: its ranking, goal and plan, and its memory of what has failed.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::search::PendingSearch;
use crate::{
    ActionId, DropReason, GoalId, Id, IdSet, MeasureId, Ranked, Rules, Standing, TargetId,
};

/// Failed steps in a row after which a goal is set aside.
const MAX_FAILED_STEPS: u8 = 3;
/// A goal that goes on failing waits twice as long each time, up to this many doublings.
const MAX_DOUBLINGS_AFTER_STEPS: u8 = 4;
/// A search is cheap and nobody sees it, so a goal with no plan comes back sooner.
const MAX_DOUBLINGS_AFTER_SEARCH: u8 = 1;
/// Seconds for which a failed action costs extra, so that plans avoid it if they can.
const FAILURE_PENALTY_SECONDS: f64 = 5.0;

/// The goals that a character has and the actions that it can take.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Repertoire {
    /// The goals that the character can pursue.
    pub goals: IdSet<GoalId>,
    /// The actions that the character can plan with.
    pub actions: IdSet<ActionId>,
}

/// Something that happened in a mind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The mind took up a different goal.
    Goal(GoalId),
    /// The mind let go of this goal. This comes before the goal that takes its place.
    GoalDropped(GoalId, DropReason),
    /// The mind has a new plan for this goal.
    Plan(GoalId, SmallVec<[ActionId; 8]>),
    /// The mind started a step.
    Step(ActionId),
    /// A step stopped being valid, for this reason.
    StepInvalid(ActionId, String),
    /// A goal has no plan, for this reason. Reported once until the goal next has one.
    NoPlan(GoalId, String),
    /// The running step ended. This comes before whatever takes its place. An end between two
    /// thoughts is told in the second, unless the mind has been stored and read back in between.
    StepEnded(ActionId, Ending),
    /// The beliefs stop short of this measure, so it and those after it read as 0.
    Unsensed(MeasureId),
}

/// Why a running step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// The game said that the step was done.
    Done,
    /// The game said that the step had failed, or its preconditions stopped holding.
    Failed,
    /// Another goal came first, or the step's own goal stopped scoring.
    Outranked,
    /// The step's effects came true, or what its goal wants did.
    CameTrue,
    /// The step's target became another thing.
    Retargeted,
    /// The game took the plan away, or changed the rules.
    Dropped,
}

/// A goal's recent failures, and the time until which it is set aside.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GoalBackoff {
    pub goal: GoalId,
    failed_steps: u8,
    failed_searches: u8,
    until: f64,
}

/// What one character wants and plans. It can be cloned and stored at any moment.
#[derive(Clone, Debug, Default)]
pub struct Mind {
    pub(crate) repertoire: Repertoire,
    pub(crate) ranking: Vec<Ranked>,
    /// The maintain goals that have woken and not yet let go.
    pub(crate) awake: IdSet<GoalId>,
    pub(crate) goal: Option<GoalId>,
    /// The score below which the goal does not fall, and until when.
    pub(crate) floor: Option<(f32, f64)>,
    pub(crate) plan: SmallVec<[ActionId; 8]>,
    pub(crate) next_step: usize,
    pub(crate) step_started: bool,
    pub(crate) search: Option<Box<PendingSearch>>,
    pub(crate) searches: u32,
    /// The goals that have failed, sorted by goal.
    pub(crate) setbacks: SmallVec<[GoalBackoff; 2]>,
    /// The actions that have failed, each with the time until which it costs extra.
    pub(crate) distrusted: SmallVec<[(ActionId, f64); 1]>,
    /// The end of a step that has not been reported yet.
    pub(crate) ended: Option<(ActionId, Ending)>,
    /// The target of the plan's last step that had one, and the key of what that was.
    pub(crate) aim: Option<(TargetId, u64)>,
}

crate::stored::serde_with_newer_fields!(Mind {
    repertoire, ranking, awake, goal, floor, plan, next_step, step_started, search, searches, setbacks, distrusted
} + { ended, aim });

/// A bit that no position in a plan has set.
const STORED_MARK: usize = 1 << 30;

impl Mind {
    fn mark(&mut self) {
        self.next_step |= STORED_MARK;
    }

    fn unmark(&mut self) -> usize {
        let was_marked = self.next_step & STORED_MARK != 0;
        self.next_step &= !STORED_MARK;
        was_marked.into()
    }

    /// A mind that has not yet thought.
    pub fn new(repertoire: Repertoire) -> Self {
        Self {
            repertoire,
            ..Self::default()
        }
    }

    /// The mind's goals and actions.
    #[inline]
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// Changes the mind's goals and actions. The plan is kept if its goal and all its actions
    /// remain.
    pub fn set_repertoire(&mut self, repertoire: Repertoire) {
        self.awake = self
            .awake
            .iter()
            .filter(|&goal| repertoire.goals.contains(goal))
            .collect();
        self.ranking
            .retain(|ranked| repertoire.goals.contains(ranked.goal));
        self.goal = self.goal.filter(|&goal| repertoire.goals.contains(goal));
        if self.goal.is_none()
            || !self
                .plan
                .iter()
                .all(|&action| repertoire.actions.contains(action))
        {
            self.drop_plan();
        }
        self.setbacks.clear();
        self.search = None;
        self.repertoire = repertoire;
    }

    /// The mind's goals as of its last thought, best first.
    pub fn ranking(&self) -> &[Ranked] {
        &self.ranking
    }

    /// The goal that the mind pursues.
    #[inline]
    pub fn goal(&self) -> Option<GoalId> {
        self.goal
    }

    /// The whole plan, finished steps included.
    #[inline]
    pub fn plan(&self) -> &[ActionId] {
        &self.plan
    }

    /// The steps of the plan that are not finished.
    #[inline]
    pub fn steps_left(&self) -> &[ActionId] {
        self.plan.get(self.next_step..).unwrap_or_default()
    }

    /// How many steps of the plan are finished.
    #[inline]
    pub fn steps_done(&self) -> usize {
        self.next_step
    }

    /// The step to carry out now. After a step ends there is none until the next thought.
    #[inline]
    pub fn step(&self) -> Option<ActionId> {
        self.plan
            .get(self.next_step)
            .copied()
            .filter(|_| self.step_started)
    }

    /// How many searches the mind has begun.
    pub fn searches(&self) -> u32 {
        self.searches
    }

    /// Whether every id in the mind is valid under `rules`. Check this for a mind that was read
    /// from a file.
    ///
    /// This cannot detect rules that are in another order. If they may have changed, store their
    /// [`Rules::legend`] with the mind, and use [`Mind::rebind`].
    pub fn fits<V>(&self, rules: &Rules<V>) -> bool {
        let is_goal = |goal: GoalId| goal.index() < rules.goals().len();
        let inhibitors = self.ranking.iter().filter_map(|ranked| {
            if let Standing::Inhibited(by) = ranked.standing {
                Some(by)
            } else {
                None
            }
        });
        let ranked = self
            .ranking
            .iter()
            .map(|ranked| ranked.goal)
            .chain(inhibitors);
        self.repertoire
            .goals
            .iter()
            .chain(self.awake.iter())
            .chain(self.goal)
            .chain(ranked)
            .all(is_goal)
            && self
                .repertoire
                .actions
                .iter()
                .chain(self.plan.iter().copied())
                .all(|action| action.index() < rules.actions().len())
            && self.next_step <= self.plan.len()
            && self.search.as_ref().is_none_or(|search| search.fits(rules))
    }

    /// Whether a search ran out of budget, and waits for the next thought.
    #[inline]
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// When `goal` is next tried, if it has ever been set aside. The time may have passed.
    #[inline]
    pub fn set_aside_until(&self, goal: GoalId) -> Option<f64> {
        self.setbacks
            .binary_search_by_key(&goal, |backoff| backoff.goal)
            .ok()
            .map(|at| self.setbacks[at].until)
    }

    /// The verb of the step to carry out now.
    pub fn verb<'a, V>(&self, rules: &'a Rules<V>) -> Option<&'a V> {
        Some(&rules.action(self.step()?).verb)
    }

    /// Reports that the current step succeeded.
    pub fn finish_step(&mut self) {
        self.end_step(Ending::Done);
        self.next_step = (self.next_step + 1).min(self.plan.len());
        if self.next_step == self.plan.len() {
            self.setbacks
                .retain(|backoff| Some(backoff.goal) != self.goal);
        }
    }

    /// Reports that the current step failed. The next plan avoids its action if it can, and a goal
    /// whose steps keep failing is set aside.
    pub fn fail_step<V>(&mut self, rules: &Rules<V>, now: f64) {
        let (Some(goal), Some(&action)) = (self.goal, self.plan.get(self.next_step)) else {
            return;
        };
        self.end_step(Ending::Failed);
        self.distrusted
            .retain(|&mut (other, until)| other != action && now < until);
        self.distrusted
            .push((action, now + FAILURE_PENALTY_SECONDS));
        let backoff = self.backoff(goal);
        backoff.failed_steps = backoff.failed_steps.saturating_add(1);
        if let Some(beyond) = backoff.failed_steps.checked_sub(MAX_FAILED_STEPS) {
            backoff.until =
                now + backoff_seconds(rules, goal, (beyond + 1).min(MAX_DOUBLINGS_AFTER_STEPS));
        }
        self.drop_plan();
    }

    /// How many steps of the current goal have failed since it last finished a plan.
    #[inline]
    pub(crate) fn failed_steps(&self) -> u8 {
        let mut setbacks = self.setbacks.iter();
        setbacks
            .find(|backoff| Some(backoff.goal) == self.goal)
            .map_or(0, |backoff| backoff.failed_steps)
    }

    /// Counts the step at `position` as failed, though the game has finished it. That may have
    /// cleared the goal's `failed_steps`, so they are put back.
    pub(crate) fn fail_finished_step<V>(
        &mut self,
        rules: &Rules<V>,
        position: usize,
        failed_steps: u8,
        now: f64,
    ) {
        if let Some((action, Ending::Done)) = self.ended {
            self.ended = Some((action, Ending::Failed));
        }
        if let Some(goal) = self.goal.filter(|_| position < self.next_step) {
            self.backoff(goal).failed_steps = failed_steps;
            self.next_step = position;
            self.fail_step(rules, now);
        }
    }

    /// Makes the next thought consider `goal` afresh: its failures are forgotten, and its plan is
    /// dropped.
    pub fn reconsider(&mut self, goal: GoalId) {
        self.setbacks.retain(|backoff| backoff.goal != goal);
        self.search = None;
        if self.goal == Some(goal) {
            self.drop_plan();
        }
    }

    /// Makes the next thought plan afresh for the current goal.
    pub fn replan(&mut self) {
        if let Some(goal) = self.goal {
            self.reconsider(goal);
        }
    }

    /// Reports that something has been learnt, so goals set aside for lack of a plan are tried at
    /// once.
    pub fn hear_news(&mut self) {
        for backoff in self
            .setbacks
            .iter_mut()
            .filter(|backoff| backoff.failed_steps < MAX_FAILED_STEPS)
        {
            backoff.until = f64::MIN;
        }
    }

    /// Ends the running step, if there is one.
    #[inline]
    pub(crate) fn end_step(&mut self, ending: Ending) {
        if let Some(action) = self.step() {
            self.ended = Some((action, ending));
        }
        self.step_started = false;
    }

    pub(crate) fn drop_plan(&mut self) {
        self.end_step(Ending::Dropped);
        self.plan.clear();
        self.next_step = 0;
        self.aim = None;
    }

    pub(crate) fn is_penalised(&self, action: ActionId, now: f64) -> bool {
        self.distrusted
            .iter()
            .any(|&(other, until)| other == action && now < until)
    }

    /// Sets `goal` aside for lack of a plan. Returns true for the first failure in a row.
    pub(crate) fn fail_search<V>(&mut self, rules: &Rules<V>, goal: GoalId, now: f64) -> bool {
        let backoff = self.backoff(goal);
        backoff.until = now
            + backoff_seconds(
                rules,
                goal,
                backoff.failed_searches.min(MAX_DOUBLINGS_AFTER_SEARCH),
            );
        backoff.failed_searches = backoff.failed_searches.saturating_add(1);
        backoff.failed_searches == 1
    }

    pub(crate) fn forget_failed_searches(&mut self, goal: GoalId) {
        self.setbacks.retain(|backoff| {
            if backoff.goal == goal {
                backoff.failed_searches = 0;
            }
            backoff.failed_searches > 0 || backoff.failed_steps > 0
        });
    }

    fn backoff(&mut self, goal: GoalId) -> &mut GoalBackoff {
        let at = self
            .setbacks
            .binary_search_by_key(&goal, |backoff| backoff.goal)
            .unwrap_or_else(|at| {
                self.setbacks.insert(
                    at,
                    GoalBackoff {
                        goal,
                        failed_steps: 0,
                        failed_searches: 0,
                        until: f64::MIN,
                    },
                );
                at
            });
        &mut self.setbacks[at]
    }
}

fn backoff_seconds<V>(rules: &Rules<V>, goal: GoalId, doublings: u8) -> f64 {
    f64::from(rules.goal(goal).retry_after) * f64::from(1 << doublings)
}
