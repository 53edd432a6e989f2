//! A thought with a blackboard: what is brought up to date before the mind ranks its goals.

use super::{Bare, Blackboard, Measures, Running, distance, look_up, put, read};
use crate::formula::LARGEST;
use crate::rules::{Doing, Source, Upkeep};
use crate::{ActionId, Beliefs, Ending, Event, GoalId, Id, Mind, Planner, Rules, Sighting, TargetId};

/// Seconds for which a candidate is passed over after a step has failed on it.
const SHUNNED_SECONDS: f64 = 5.0;

impl Blackboard {
    /// Brings itself up to date, and has `mind` [think](Mind::think).
    ///
    /// A step that has been finished since the last thought first does what its action `does`. After one that has failed,
    /// its target is passed over for five seconds, if there are other candidates.
    #[inline]
    pub fn think<V>(
        &mut self,
        mind: &mut Mind,
        rules: &Rules<V>,
        now: f64,
        planner: &mut Planner,
        budget: u32,
        mut tell: impl FnMut(Event),
    ) {
        let upkeep = &rules.upkeep;
        if upkeep.has_nothing_to_do() && self.unset.is_empty() && self.likings.is_empty() && self.suggestions.is_empty()
        {
            // The thought that is compiled for bare measures is quicker.
            return mind.think(rules, &Bare(&self.measures), now, planner, budget, tell);
        }
        self.bring_up_to_date(mind, rules, now);
        let mut came_true = None;
        mind.think(rules, self, now, planner, budget, |event| {
            if let Event::StepEnded(action, Ending::CameTrue) = event {
                came_true = Some(action);
            }
            tell(event);
        });
        if let Some(action) = came_true {
            self.note_done(action, upkeep, now);
        }
        let aim = self.aim(mind, rules);
        self.running = mind.step().map(|action| Running { action, steps_before: mind.steps_done(), aim });
        self.pursued = mind.goal();
    }

    /// Reports that the step which the last thought left running has succeeded. Unlike with [`Mind::finish_step`], its
    /// action's `does` happens even if `mind` has lost its plan since that thought.
    pub fn finish_step(&mut self, mind: &mut Mind) {
        self.is_finished = self.running.is_some();
        if mind.step().is_some() {
            mind.finish_step();
        }
    }

    #[inline(never)]
    fn bring_up_to_date<V>(&mut self, mind: &mut Mind, rules: &Rules<V>, now: f64) {
        let upkeep = &rules.upkeep;
        self.measures.resize(rules.vocabulary.measures.len(), 0.0);
        self.targets.resize(rules.vocabulary.targets.len(), None);
        let aims = self.aims_so_far(mind, rules);
        if let Some(step) = self.running.take().filter(|_| mind.step().is_none()) {
            self.close(step, mind, upkeep, now);
        }
        self.is_finished = false;
        self.take_the_nearest(&aims, upkeep, now);
        self.remember(upkeep, now);
        self.note_keys();
        self.let_time_pass(mind.goal(), upkeep, now);
        let mut measures = std::mem::take(&mut self.measures);
        self.work_out(&mut measures, None, upkeep, now);
        self.measures = measures;
        self.choose(mind, rules, now);
        self.check_aims(&aims, mind, rules);
    }

    /// What the running step of `mind` is aimed at.
    #[inline]
    pub fn aim<V>(&self, mind: &Mind, rules: &Rules<V>) -> Option<Sighting> {
        self.sighting_for(mind.goal()?, rules.action(mind.step()?).target?)
    }

    /// Takes note of how a step went that the game has ended.
    fn close(&mut self, step: Running, mind: &Mind, upkeep: &Upkeep, now: f64) {
        if self.is_finished || mind.ended == Some((step.action, Ending::Done)) || mind.steps_done() > step.steps_before
        {
            self.note_done(step.action, upkeep, now);
            for doing in upkeep.does.get(step.action.index()).into_iter().flatten() {
                self.carry_out(doing, mind.goal(), step.aim, upkeep, now);
            }
        } else if let Some(Sighting { key, at }) = step.aim.filter(|_| mind.distrusts(step.action, now)) {
            self.shunned.retain(|&(_, until)| now < until);
            self.shunned_places.retain(|&(_, until)| now < until);
            match key {
                0 => put(&mut self.shunned_places, at, now + SHUNNED_SECONDS),
                _ => put(&mut self.shunned, key, now + SHUNNED_SECONDS),
            }
        }
    }

    fn note_done(&mut self, action: ActionId, upkeep: &Upkeep, now: f64) {
        if upkeep.sources.iter().any(|(_, source)| matches!(*source, Source::Since(timed) if timed == action)) {
            put(&mut self.done, action, now);
        }
    }

    fn carry_out(&mut self, doing: &Doing, goal: Option<GoalId>, aim: Option<Sighting>, upkeep: &Upkeep, now: f64) {
        match *doing {
            Doing::Set(var, ref to) => {
                let var = &upkeep.vars[var];
                let value = to.value(&|measure| self.as_chosen(goal, measure, upkeep));
                self.measures[var.measure.index()] = value.clamp(var.min, var.max);
            }
            Doing::Remember(memory) => self.fill(memory, aim.unwrap_or(Sighting { key: 0, at: self.position }), now),
            Doing::Forget(memory) => self.targets[memory.index()] = None,
        }
    }

    fn fill(&mut self, memory: TargetId, sighting: Sighting, now: f64) {
        self.targets[memory.index()] = Some(sighting);
        put(&mut self.filled, memory, now);
    }

    #[inline]
    fn remember(&mut self, upkeep: &Upkeep, now: f64) {
        for memory in &upkeep.memories {
            let put_by_the_game =
                || self.sighting(memory.target).filter(|_| look_up(&self.filled, memory.target).is_none());
            if let Some(sighting) = memory.of.and_then(|target| self.sighting(target)).or_else(put_by_the_game) {
                self.fill(memory.target, sighting, now);
            } else if look_up(&self.filled, memory.target).is_some_and(|then| now - then > memory.seconds) {
                self.targets[memory.target.index()] = None;
            }
        }
    }

    #[inline]
    fn let_time_pass(&mut self, goal: Option<GoalId>, upkeep: &Upkeep, now: f64) {
        let seconds = self.last_thought.replace(now).map_or(0.0, |then| (now - then).max(0.0) as f32);
        for var in &upkeep.vars {
            let rate =
                var.rate.as_ref().map_or(0.0, |rate| rate.value(&|measure| self.as_chosen(goal, measure, upkeep)));
            let value = &mut self.measures[var.measure.index()];
            *value = (*value + rate * seconds).clamp(var.min, var.max);
        }
    }

    /// Fills in the measures that come from others, with one target as `supposed`.
    pub(super) fn work_out(
        &self,
        measures: &mut Measures,
        supposed: Option<(TargetId, Sighting)>,
        upkeep: &Upkeep,
        now: f64,
    ) {
        let sighting = |target| match supposed {
            Some((supposed, sighting)) if supposed == target => Some(sighting),
            _ => self.sighting(target),
        };
        let since = |then: Option<f64>| then.map_or(LARGEST, |then| (now - then) as f32);
        for (measure, source) in &upkeep.sources {
            measures[measure.index()] = match *source {
                Source::Known(target) => sighting(target).is_some().into(),
                Source::Distance(target) => sighting(target).map_or(LARGEST, |sighting| self.distance_to(sighting)),
                Source::Age(memory) => since(sighting(memory).and_then(|_| look_up(&self.filled, memory))),
                Source::Since(action) => since(look_up(&self.done, action)),
                Source::Formula(ref formula) => formula.value(&|measure| read(measures, measure)),
            };
        }
    }

    pub(super) fn distance_to(&self, sighting: Sighting) -> f32 {
        distance(sighting.at, self.position)
    }
}
