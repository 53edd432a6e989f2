//! One thought: rank the goals, keep the plan if it still serves, and otherwise search for another.

use std::collections::BTreeSet;

use crate::beliefs::ForGoal;
use crate::planner::{Limits, Price, Request, SearchStatus};
use crate::search::PendingSearch;
use crate::{ActionId, Beliefs, Ending, Event, GoalId, Id, MeasureId, Mind, NoPlan, Planner, Rules, Standing};

/// A mind gives a goal up after expanding this many states for it, over any number of thoughts.
pub(crate) const MOST_EXPANDED: u32 = 20_000;
/// Or sooner, if its states have very many ways on.
pub(crate) const LIMITS: Limits = Limits { work: 50_000_000, bytes: 16 << 20 };
/// Added to the cost of an action that has just failed.
const DISTRUST_COST: u32 = 1000;

impl Mind {
    /// Ranks the goals, and makes sure that the best one that has a plan is being pursued.
    ///
    /// `now` is in seconds. A search expands at most `budget` states; if that is not enough, the old
    /// plan goes on and the search resumes at the next thought. `tell` hears what changed.
    pub fn think<V>(
        &mut self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        now: f64,
        planner: &mut Planner,
        budget: u32,
        mut tell: impl FnMut(Event),
    ) {
        if beliefs.measure_count() < rules.vocabulary.measures.len() {
            tell(Event::Unsensed(MeasureId::from_index(beliefs.measure_count())));
        }
        self.tell_ending(&mut tell);
        self.rank(rules, beliefs, now);
        let mut paused = self.search.take();
        let mut failed = 0;
        let is_busy = loop {
            let Some(best) = self.ranking.get(failed).filter(|best| best.score > 0.0).map(|best| best.goal) else {
                break false;
            };
            if self.goal == Some(best) && self.carry_on(rules, beliefs, now, &mut tell) {
                break true;
            }
            if self.set_aside_until(best).is_none_or(|until| until <= now) {
                let task = &rules.goal(best).task;
                // A better goal that fails at once must not cost a lesser one its paused search.
                let progress = match paused.take_if(|search| search.goal == best) {
                    Some(search) => search.resume(task, planner, budget),
                    None => {
                        self.searches = self.searches.wrapping_add(1);
                        self.fill_request(rules, best, beliefs, now, &mut planner.request);
                        planner.search(task, budget)
                    }
                };
                match progress {
                    SearchStatus::Found => {
                        self.adopt(rules, best, beliefs, now, planner, &mut tell);
                        break true;
                    }
                    SearchStatus::Paused if planner.expanded() < MOST_EXPANDED => {
                        self.search = Some(PendingSearch::pause(best, planner));
                        self.carry_on(rules, beliefs, now, &mut tell);
                        break true;
                    }
                    failure if self.fail_search(rules, best, now) => {
                        tell(Event::NoPlan(best, self.why_no_plan(rules, best, beliefs, failure, planner)));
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
            self.leave_plan(rules, beliefs, &mut tell);
            self.goal = None;
        }
    }

    #[inline]
    fn tell_ending(&mut self, tell: &mut impl FnMut(Event)) {
        if let Some((action, ending)) = self.ended.take() {
            tell(Event::StepEnded(action, ending));
        }
    }

    /// Drops the plan of a goal that no longer ranks first.
    fn leave_plan<V>(&mut self, rules: &Rules<V>, beliefs: &impl Beliefs, tell: &mut impl FnMut(Event)) {
        if let Some((goal, action)) = self.goal.zip(self.step()) {
            let ranked = self.ranking.iter().find(|ranked| ranked.goal == goal);
            let is_met =
                ranked.is_some_and(|ranked| matches!(ranked.standing, Standing::Satisfied | Standing::Resting));
            let came_true = is_met || rules.has_come_about(action, &ForGoal(beliefs, goal));
            self.end_step(if came_true { Ending::CameTrue } else { Ending::Outranked });
        }
        self.drop_plan();
        self.tell_ending(tell);
    }

    /// Why the search that `planner` has just run failed, and what rules out the actions that would have helped.
    pub(crate) fn why_no_plan<V>(
        &self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        failure: SearchStatus,
        planner: &Planner,
    ) -> String {
        const MOST_NAMED: usize = 3;
        let task = &rules.goal(goal).task;
        let beliefs = &ForGoal(beliefs, goal);
        let why = NoPlan::of(failure, planner, task, &rules.facts).to_string();
        let missing = if failure == SearchStatus::Unreachable { planner.blockers(task).1 } else { Vec::new() };
        let helpers: BTreeSet<ActionId> = missing.iter().flat_map(|need| task.helpers(need)).collect();
        let obstacles = helpers.into_iter().filter_map(|action| {
            let name = &rules.actions()[action];
            if !self.repertoire.actions.contains(action) {
                return Some(format!("{name} is not among its actions"));
            }
            let failed = rules.action(action).checks.iter().find(|check| !check.passes(beliefs))?;
            Some(format!("{name} needs {:?}", failed.written(&rules.vocabulary)))
        });
        let obstacles: Vec<String> = obstacles.take(MOST_NAMED).collect();
        if obstacles.is_empty() { why } else { format!("{why}, since {}", obstacles.join(", and ")) }
    }

    fn adopt<V>(
        &mut self,
        rules: &Rules<V>,
        goal: GoalId,
        beliefs: &impl Beliefs,
        now: f64,
        planner: &Planner,
        tell: &mut impl FnMut(Event),
    ) {
        self.leave_plan(rules, beliefs, tell);
        self.plan.extend(planner.steps_backward(&rules.goal(goal).task).map(|(action, _)| action));
        self.plan.reverse();
        self.forget_failed_searches(goal);
        let changed = self.goal.replace(goal) != Some(goal);
        let holds_for = rules.goal(goal).holds_for;
        if changed || self.floor.is_none() {
            let score = || rules.goal(goal).own_score(beliefs.liking(goal), &ForGoal(beliefs, goal));
            self.floor = (holds_for > 0.0).then(|| (score(), now + f64::from(holds_for)));
        }
        if changed {
            tell(Event::Goal(goal));
        }
        if changed || !self.plan.is_empty() {
            tell(Event::Plan(goal, self.plan.clone()));
        }
        self.carry_on(rules, beliefs, now, tell);
    }

    /// Moves past steps whose effects have come about, and checks the next. False if no step is left.
    fn carry_on<V>(
        &mut self,
        rules: &Rules<V>,
        beliefs: &impl Beliefs,
        now: f64,
        tell: &mut impl FnMut(Event),
    ) -> bool {
        let Some(goal) = self.goal else { return false };
        let own = &ForGoal(beliefs, goal);
        while let Some(&action) = self.plan.get(self.next_step) {
            let aimed_at = |target| Some((target, beliefs.sighting_for(goal, target)?.key));
            let aim = rules.action(action).target.and_then(aimed_at);
            if rules.has_come_about(action, own) {
                self.end_step(Ending::CameTrue);
                self.finish_step();
            } else if aim.zip(self.aim).is_some_and(|(aim, before)| aim.0 == before.0 && aim.1 != before.1) {
                // The steps that led up to it were for the other thing, so the whole plan goes.
                self.end_step(Ending::Retargeted);
                self.drop_plan();
            } else if let Some(why) = objection(rules, action, own) {
                tell(Event::StepInvalid(action, why));
                self.give_up_step(rules, now);
            } else {
                self.aim = aim.or(self.aim);
                if !std::mem::replace(&mut self.step_started, true) {
                    tell(Event::Step(action));
                }
                return true;
            }
            self.tell_ending(tell);
        }
        false
    }

    /// The world moving on under a running step is nobody's fault. A step that cannot even start means that the one
    /// before it did not do what it promised, which could go on for ever.
    fn give_up_step<V>(&mut self, rules: &Rules<V>, now: f64) {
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
        request: &mut Request,
    ) {
        let task = &rules.goal(goal).task;
        let own = &ForGoal(beliefs, goal);
        request.start.clear();
        request.start.extend(task.facts.iter().map(|fact| rules.sensing[fact.index()].read(own)));
        request.shares.clear();
        request.prices.clear();
        request.prices.extend(task.actions.iter().map(|&id| {
            let action = rules.action(id);
            let usable = self.repertoire.actions.contains(id) && action.checks.iter().all(|check| check.passes(own));
            usable.then(|| {
                let extra: f32 = action
                    .extra_costs
                    .iter()
                    .map(|(measure, curve, cost)| curve.at(own.measure(*measure)) * cost)
                    .sum();
                let distrust = if self.distrusts(id, now) { DISTRUST_COST } else { 0 };
                let fixed = action.cost.saturating_add(extra.round() as u32).saturating_add(distrust);
                Price { fixed, per_distance: action.cost_per_distance }
            })
        }));
        request.points.clear();
        request.points.push(Some(beliefs.position()));
        request.rises.clear();
        for (index, &target) in task.places.iter().enumerate() {
            let at = beliefs.sighting_for(goal, target).map(|sighting| sighting.at);
            request.points.push(at.map(|[x, y, _]| [x, y]));
            if let Some(rise) = at.map(|[.., z]| z - beliefs.position_z()).filter(|&rise| rise != 0.0) {
                request.rises.resize(task.places.len() + 1, 0.0);
                request.rises[index + 1] = rise;
            }
        }
    }
}

/// Why `action` cannot be carried out now. Facts that exist only in plans are taken on trust.
fn objection<V>(rules: &Rules<V>, action: ActionId, beliefs: &impl Beliefs) -> Option<String> {
    let needs = &rules.operators[action.index()].needs;
    if let Some(need) = needs.iter().find(|need| rules.is_sensed(need.fact) && !rules.holds(need, beliefs)) {
        return Some(format!("{} does not hold", rules.facts.condition(need)));
    }
    let failed = rules.action(action).checks.iter().find(|check| !check.passes(beliefs))?;
    Some(format!("{:?} does not hold", failed.written(&rules.vocabulary)))
}
