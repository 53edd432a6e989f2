//! One thought: rank the goals, keep the plan if it is still valid, and otherwise search for
//! another.

use std::collections::BTreeSet;

use crate::beliefs::Reader;
use crate::planner::{Price, SearchLimits, SearchRequest, SearchStatus};
use crate::rules::Check;
use crate::search::PendingSearch;
use crate::{
    ActionId, Beliefs, Ending, Event, GoalId, Id, MeasureId, Mind, NoPlan, Planner, Rules,
    Standing, Test,
};

/// A mind gives a goal up after expanding this many states for it, over any number of thoughts.
pub(crate) const MAX_EXPANDED: u32 = 20_000;
/// A mind gives up sooner than that if its states have very many successors.
pub(crate) const LIMITS: SearchLimits = SearchLimits {
    work: 50_000_000,
    bytes: 16 << 20,
};
/// Added to the cost of an action that has just failed.
const FAILURE_PENALTY: u32 = 1000;

impl Mind {
    /// Ranks the goals, and makes sure that the best one that has a plan is being pursued.
    ///
    /// `now` is in seconds. A search expands at most `budget` states; if that is not enough, the
    /// old plan goes on and the search resumes at the next thought. `on_event` is called for each
    /// change.
    pub fn think<V>(
        &mut self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        now: f64,
        planner: &mut Planner,
        budget: u32,
        mut on_event: impl FnMut(Event),
    ) {
        if rules.vocabulary.is_sensed(beliefs.measure_count()) {
            on_event(Event::Unsensed(MeasureId::from_index(
                beliefs.measure_count(),
            )));
        }
        self.emit_step_ended(&mut on_event);
        self.rank(rules, beliefs, now);
        let mut paused = self.search.take();
        let mut failed = 0;
        let is_busy = loop {
            let Some(best) = self
                .ranking
                .get(failed)
                .filter(|best| best.score > 0.0)
                .map(|best| best.goal)
            else {
                break false;
            };
            if self.goal == Some(best) && self.continue_plan(rules, beliefs, now, &mut on_event) {
                break true;
            }
            if self.set_aside_until(best).is_none_or(|until| until <= now) {
                let task = &rules.goal(best).task;
                // A better goal that fails at once must not discard the paused search of a lesser
                // one.
                let status = match paused.take_if(|search| search.goal == best) {
                    Some(search) => search.resume(task, planner, budget),
                    None => {
                        self.searches = self.searches.wrapping_add(1);
                        self.fill_request(rules, best, beliefs, now, &mut planner.request);
                        planner.search(task, budget)
                    }
                };
                match status {
                    SearchStatus::Found => {
                        self.adopt_plan(rules, best, beliefs, now, planner, &mut on_event);
                        break true;
                    }
                    SearchStatus::Paused if planner.expanded() < MAX_EXPANDED => {
                        self.search = Some(PendingSearch::pause(best, planner));
                        self.continue_plan(rules, beliefs, now, &mut on_event);
                        break true;
                    }
                    failure if self.fail_search(rules, best, now) => {
                        on_event(Event::NoPlan(
                            best,
                            self.why_no_plan(rules, best, beliefs, failure, planner),
                        ));
                    }
                    _ => {}
                }
            }
            self.ranking[failed].score = 0.0;
            self.ranking[failed].standing = Standing::SetAside;
            failed += 1;
        };
        if failed > 0 {
            self.sort_ranking();
        }
        if !is_busy && (self.goal.is_some() || !self.plan.is_empty()) {
            self.leave_plan(rules, None, beliefs, &mut on_event);
            self.goal = None;
        }
    }

    #[inline]
    fn emit_step_ended(&mut self, on_event: &mut impl FnMut(Event)) {
        if let Some((action, ending)) = self.ended.take() {
            on_event(Event::StepEnded(action, ending));
        }
    }

    /// Drops the plan, to make way for one for `next`.
    fn leave_plan<V>(
        &mut self,
        rules: &Rules<V>,
        next: Option<GoalId>,
        beliefs: &impl Beliefs,
        on_event: &mut impl FnMut(Event),
    ) {
        if let Some((goal, action)) = self.goal.zip(self.step()) {
            let ranked = self.ranking.iter().find(|ranked| ranked.goal == goal);
            let is_met = ranked.is_some_and(|ranked| {
                matches!(ranked.standing, Standing::Satisfied | Standing::Resting)
            });
            let came_true = is_met || rules.effects_hold(action, &rules.reader(goal, beliefs));
            self.end_step(if came_true {
                Ending::CameTrue
            } else {
                Ending::Outranked
            });
        }
        self.drop_plan();
        self.emit_step_ended(on_event);
        if let Some(goal) = self.goal.filter(|&goal| next != Some(goal)) {
            on_event(Event::GoalDropped(
                goal,
                self.why_dropped(rules, goal, next, beliefs),
            ));
        }
    }

    /// Why the search that `planner` has just run failed, and what rules out the actions that would
    /// have helped.
    pub(crate) fn why_no_plan<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        failure: SearchStatus,
        planner: &Planner,
    ) -> String {
        const MAX_NAMED: usize = 3;
        let task = &rules.goal(goal).task;
        let beliefs = &rules.reader(goal, beliefs);
        if !rules.goal(goal).steps.is_empty() {
            return self.why_not_followed(rules, goal, beliefs);
        }
        let why = NoPlan::of(failure, planner, task, &rules.facts).to_string();
        let missing = if failure == SearchStatus::Unreachable {
            planner.blockers(task).1
        } else {
            Vec::new()
        };
        let achievers: BTreeSet<ActionId> = missing
            .iter()
            .flat_map(|need| task.achievers(need))
            .collect();
        let obstacles = achievers
            .into_iter()
            .filter_map(|action| self.why_unusable(rules, action, beliefs));
        let obstacles: Vec<String> = obstacles.take(MAX_NAMED).collect();
        if obstacles.is_empty() {
            why
        } else {
            format!("{why}, since {}", obstacles.join(", and "))
        }
    }

    /// Why `action` is left out of this mind's plans, if it is.
    pub(crate) fn why_unusable<V>(
        &self,
        rules: &Rules<V>,
        action: ActionId,
        beliefs: &Reader<impl Beliefs>,
    ) -> Option<String> {
        let name = &rules.actions()[action];
        if !self.repertoire.actions.contains(action) {
            return Some(format!("{name} is not among its actions"));
        }
        let failed = rules
            .action(action)
            .checks
            .iter()
            .find(|check| !check.passes(beliefs))?;
        let written = failed.written(&rules.vocabulary);
        for claim in &rules.action(action).claims {
            let target = &rules.vocabulary.targets[claim.target];
            if *failed == Check::Above(claim.fits, 0.0) {
                return Some(format!(
                    "{name} claims its {target}, and others have left too little of it"
                ));
            }
            if written == Test::Known(target.to_owned()) {
                return Some(format!(
                    "{name} needs a {target} that is not claimed, and it knows of none"
                ));
            }
        }
        Some(format!("{name} needs {written:?}"))
    }

    fn adopt_plan<V>(
        &mut self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
        planner: &Planner,
        on_event: &mut impl FnMut(Event),
    ) {
        self.leave_plan(rules, Some(goal), beliefs, on_event);
        self.plan.extend(
            planner
                .steps_backward(&rules.goal(goal).task)
                .map(|(action, _)| action),
        );
        self.plan.reverse();
        self.forget_failed_searches(goal);
        let changed = self.goal.replace(goal) != Some(goal);
        let holds_for = rules.goal(goal).holds_for;
        if changed || self.floor.is_none() {
            let score = || {
                rules
                    .goal(goal)
                    .base_score(beliefs.liking(goal), &rules.reader(goal, beliefs))
            };
            self.floor = (holds_for > 0.0).then(|| (score(), now + f64::from(holds_for)));
        }
        if changed {
            on_event(Event::Goal(goal));
        }
        if changed || !self.plan.is_empty() {
            on_event(Event::Plan(goal, self.plan.clone()));
        }
        self.continue_plan(rules, beliefs, now, on_event);
    }

    /// Skips the steps whose effects already hold, and validates the next. Returns false if no step
    /// is left.
    fn continue_plan<V>(
        &mut self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        now: f64,
        on_event: &mut impl FnMut(Event),
    ) -> bool {
        let Some(goal) = self.goal else { return false };
        let goal_beliefs = &rules.reader(goal, beliefs);
        while let Some(&action) = self.plan.get(self.next_step) {
            let aimed_at = |target| Some((target, beliefs.target_for(goal, target)?.key));
            let aim = rules.action(action).target.and_then(aimed_at);
            if rules.effects_hold(action, goal_beliefs) {
                self.end_step(Ending::CameTrue);
                self.finish_step();
            } else if aim
                .zip(self.aim)
                .is_some_and(|(aim, before)| aim.0 == before.0 && aim.1 != before.1)
            {
                // The earlier steps were for the old target, so the whole plan is dropped.
                self.end_step(Ending::Retargeted);
                self.drop_plan();
            } else if let Some(why) = why_invalid(rules, action, goal_beliefs) {
                on_event(Event::StepInvalid(action, why));
                self.abort_step(rules, now);
            } else {
                self.aim = aim.or(self.aim);
                if !std::mem::replace(&mut self.step_started, true) {
                    on_event(Event::Step(action));
                }
                return true;
            }
            self.emit_step_ended(on_event);
        }
        false
    }

    /// A running step that becomes invalid is not penalised, since the world has changed under it.
    /// A step that cannot even start means that the previous one did not have its promised effects.
    /// That could repeat for ever, so the previous one counts as failed.
    fn abort_step<V>(&mut self, rules: &Rules<V>, now: f64) {
        if self.step_started {
            self.end_step(Ending::Failed);
            self.drop_plan();
        } else {
            self.next_step = self.next_step.saturating_sub(1);
            self.fail_step(rules, now);
        }
    }

    pub(crate) fn fill_request<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
        request: &mut SearchRequest,
    ) {
        let task = &rules.goal(goal).task;
        let goal_beliefs = &rules.reader(goal, beliefs);
        request.start.clear();
        request.start.extend(
            task.facts
                .iter()
                .map(|fact| rules.sensing[fact.index()].read(goal_beliefs)),
        );
        request.shares.clear();
        request.prices.clear();
        request.prices.extend(
            task.actions
                .iter()
                .map(|&action| self.price_of(rules, action, goal_beliefs, now)),
        );
        request.points.clear();
        let [x, y, own_height] = beliefs.position();
        request.points.push(Some([x, y]));
        request.heights.clear();
        for (index, &target) in task.places.iter().enumerate() {
            let at = beliefs.target_for(goal, target).map(|sighting| sighting.at);
            request.points.push(at.map(|[x, y, _]| [x, y]));
            if let Some(height) = at
                .map(|[.., z]| z - own_height)
                .filter(|&height| height != 0.0)
            {
                request.heights.resize(task.places.len() + 1, 0.0);
                request.heights[index + 1] = height;
            }
        }
    }

    /// What an action costs in a search that starts now, or `None` if the mind cannot use it.
    #[inline]
    fn price_of<V>(
        &self,
        rules: &Rules<V>,
        id: ActionId,
        beliefs: &Reader<impl Beliefs>,
        now: f64,
    ) -> Option<Price> {
        let action = rules.action(id);
        if !self.repertoire.actions.contains(id)
            || !action.checks.iter().all(|check| check.passes(beliefs))
        {
            return None;
        }
        let extra: f32 = action
            .extra_costs
            .iter()
            .map(|(measure, curve, cost)| curve.at(beliefs.measure(*measure)) * cost)
            .sum();
        let penalty = if self.is_penalised(id, now) {
            FAILURE_PENALTY
        } else {
            0
        };
        let fixed = action
            .cost
            .saturating_add(extra.round() as u32)
            .saturating_add(penalty);
        Some(Price {
            fixed,
            per_distance: action.cost_per_distance,
        })
    }
}

/// Why `action` cannot be carried out now. Facts that exist only in plans are assumed to hold.
fn why_invalid<V>(
    rules: &Rules<V>,
    action: ActionId,
    beliefs: &Reader<impl Beliefs>,
) -> Option<String> {
    let needs = &rules.operators[action.index()].needs;
    if let Some(need) = needs
        .iter()
        .find(|need| rules.is_sensed(need.fact) && !rules.holds(need, beliefs))
    {
        return Some(format!("{} does not hold", rules.facts.condition(need)));
    }
    let failed = rules
        .action(action)
        .checks
        .iter()
        .find(|check| !check.passes(beliefs))?;
    Some(format!(
        "{:?} does not hold",
        failed.written(&rules.vocabulary)
    ))
}
