//! A thought with a blackboard: the updates that come before the mind ranks its goals.

use super::{Blackboard, ChoiceMemory, MeasuresOnly, RunningStep, distance, look_up, put, read};
use crate::formula::LARGEST;
use crate::rules::{BlackboardRules, MeasureSource};
use crate::{
    ActionId, Beliefs, Ending, Event, GoalId, Id, Mind, Planner, Rules, Sighting, TargetId,
};

/// Seconds for which a candidate is blacklisted after a step has failed on it.
const BLACKLIST_SECONDS: f64 = 5.0;

impl Blackboard {
    /// Updates the blackboard, and has `mind` [think](Mind::think).
    ///
    /// A step that has been finished since the last thought first does what its action `does`, and
    /// fails after all if that cannot be done. After one that has failed, its target is blacklisted
    /// for five seconds, if there are other candidates.
    #[inline]
    pub fn think<V>(
        &mut self,
        mind: &mut Mind,
        rules: &Rules<V>,
        now: f64,
        planner: &mut Planner,
        budget: u32,
        mut on_event: impl FnMut(Event),
    ) {
        let board_rules = &rules.board_rules;
        if board_rules.is_inert()
            && self.unset.is_empty()
            && self.likings.is_empty()
            && self.suggestions.is_empty()
        {
            // `Mind::think` is quicker when it is monomorphised for measures alone.
            return mind.think(
                rules,
                &MeasuresOnly(&self.measures),
                now,
                planner,
                budget,
                // Copying a closure that the caller has only just written stalls the processor.
                &mut on_event,
            );
        }
        self.update(mind, rules, now, &mut planner.choice_memory, &mut on_event);
        let mut came_true = None;
        mind.think(rules, self, now, planner, budget, |event| {
            if let Event::StepEnded(action, Ending::CameTrue) = event {
                came_true = Some(action);
            }
            on_event(event);
        });
        if let Some(action) = came_true {
            self.record_done(action, board_rules, now);
        }
        let aim = self.aim(mind, rules);
        self.running = mind.step().map(|action| RunningStep {
            action,
            steps_before: mind.steps_done(),
            aim,
        });
        self.pursued = mind.goal();
        self.failed_steps = mind.failed_steps();
    }

    /// Reports that the step which the last thought left running has succeeded. Unlike with
    /// [`Mind::finish_step`], its action's `does` happens even if `mind` has lost its plan since
    /// that thought.
    pub fn finish_step(&mut self, mind: &mut Mind) {
        self.is_finished = self.running.is_some();
        if mind.step().is_some() {
            mind.finish_step();
        }
    }

    #[inline(never)]
    fn update<V>(
        &mut self,
        mind: &mut Mind,
        rules: &Rules<V>,
        now: f64,
        choice_memory: &mut ChoiceMemory,
        on_event: &mut impl FnMut(Event),
    ) {
        let board_rules = &rules.board_rules;
        self.measures.resize(rules.vocabulary.measures.len(), 0.0);
        self.targets.resize(rules.vocabulary.targets.len(), None);
        let earlier_targets = self.targets_so_far(mind, rules);
        if let Some(step) = self.running.take().filter(|_| mind.step().is_none()) {
            self.apply_outcome(step, mind, rules, now, on_event);
        }
        self.is_finished = false;
        self.pick_nearest(&earlier_targets, mind, rules, now, choice_memory);
        self.update_memories(None, board_rules, now);
        self.update_variables(mind.goal(), board_rules, now);
        self.update_derived(rules, now);
        for found in &board_rules.found_targets {
            self.find(found, mind, rules, now, choice_memory);
            self.update_memories(Some(found.target), board_rules, now);
            self.update_derived(rules, now);
        }
        self.record_keys();
        for rule in &board_rules.for_each_goals {
            self.choose(rule, mind, rules, now, choice_memory);
        }
        self.check_retargeting(&earlier_targets, mind, rules);
    }

    /// What the running step of `mind` is aimed at.
    #[inline]
    pub fn aim<V>(&self, mind: &Mind, rules: &Rules<V>) -> Option<Sighting> {
        self.target_for(mind.goal()?, rules.action(mind.step()?).target?)
    }

    /// Applies the outcome of a step that the game has ended: its deeds if it is done, or the
    /// blacklist if it failed.
    fn apply_outcome<V>(
        &mut self,
        step: RunningStep,
        mind: &mut Mind,
        rules: &Rules<V>,
        now: f64,
        on_event: &mut impl FnMut(Event),
    ) {
        if self.is_finished
            || mind.ended == Some((step.action, Ending::Done))
            || mind.steps_done() > step.steps_before
        {
            let Err(why) = self.apply_deeds(step, mind.goal(), rules, now) else {
                return self.record_done(step.action, &rules.board_rules, now);
            };
            on_event(Event::StepInvalid(step.action, why));
            mind.fail_finished_step(rules, step.steps_before, self.failed_steps, now);
        }
        if let Some(Sighting { key, at }) = step.aim.filter(|_| mind.is_penalised(step.action, now))
        {
            self.blacklisted.retain(|&(_, until)| now < until);
            self.blacklisted_places.retain(|&(_, until)| now < until);
            match key {
                0 => put(&mut self.blacklisted_places, at, now + BLACKLIST_SECONDS),
                _ => put(&mut self.blacklisted, key, now + BLACKLIST_SECONDS),
            }
        }
    }

    fn record_done(&mut self, action: ActionId, board_rules: &BlackboardRules, now: f64) {
        if board_rules
            .derived_measures
            .iter()
            .any(|(_, source)| matches!(*source, MeasureSource::Since(timed) if timed == action))
        {
            put(&mut self.done, action, now);
        }
    }

    pub(super) fn fill_memory(&mut self, memory: TargetId, sighting: Sighting, now: f64) {
        self.targets[memory.index()] = Some(sighting);
        put(&mut self.filled, memory, now);
    }

    /// Updates the memories of the target that has just been `found`, or with `None` those of no
    /// found target.
    #[inline]
    fn update_memories(
        &mut self,
        found: Option<TargetId>,
        board_rules: &BlackboardRules,
        now: f64,
    ) {
        for memory in &board_rules.memories {
            if memory.of.filter(|&of| board_rules.found(of).is_some()) != found {
                continue;
            }
            let put_by_the_game = || {
                self.sighting(memory.target)
                    .filter(|_| look_up(&self.filled, memory.target).is_none())
            };
            if let Some(sighting) = memory
                .of
                .and_then(|target| self.sighting(target))
                .or_else(put_by_the_game)
            {
                self.fill_memory(memory.target, sighting, now);
            } else if look_up(&self.filled, memory.target)
                .is_some_and(|then| now - then > memory.seconds)
            {
                self.targets[memory.target.index()] = None;
            }
        }
    }

    #[inline]
    fn update_variables(&mut self, goal: Option<GoalId>, board_rules: &BlackboardRules, now: f64) {
        let seconds = self
            .last_thought
            .replace(now)
            .map_or(0.0, |then| (now - then).max(0.0) as f32);
        for (measure, variable) in &board_rules.vars {
            let rate = variable.rate.as_ref().map_or(0.0, |rate| {
                rate.value(&|measure| self.as_chosen(goal, measure, board_rules))
            });
            let value = &mut self.measures[measure.index()];
            *value = variable.clamp((*value + rate * seconds).into()) as f32;
        }
    }

    fn update_derived<V>(&mut self, rules: &Rules<V>, now: f64) {
        let mut measures = std::mem::take(&mut self.measures);
        self.compute_derived(&mut measures, None, rules, now);
        self.measures = measures;
    }

    /// Computes the derived measures. `supposed` overrides the sighting of one target.
    pub(super) fn compute_derived<V>(
        &self,
        measures: &mut [f32],
        supposed: Option<(TargetId, Sighting)>,
        rules: &Rules<V>,
        now: f64,
    ) {
        let sighting = |target| match supposed {
            Some((supposed, sighting)) if supposed == target => Some(sighting),
            _ => self.sighting(target),
        };
        let since = |then: Option<f64>| then.map_or(LARGEST, |then| (now - then) as f32);
        for (measure, source) in &rules.board_rules.derived_measures {
            measures[measure.index()] = match *source {
                MeasureSource::Known(target) => sighting(target).is_some().into(),
                MeasureSource::Distance(target) => {
                    sighting(target).map_or(LARGEST, |sighting| self.distance_to(sighting))
                }
                MeasureSource::Claimed(target) => {
                    sighting(target).map_or(0.0, |sighting| self.claimed_of(sighting))
                }
                MeasureSource::Found => continue,
                MeasureSource::Age(memory) => {
                    since(sighting(memory).and_then(|_| look_up(&self.filled, memory)))
                }
                MeasureSource::Since(action) => since(look_up(&self.done, action)),
                MeasureSource::Formula => {
                    rules.vocabulary.formula(*measure).map_or(0.0, |formula| {
                        formula.value(&|measure| read(measures, measure))
                    })
                }
            };
        }
    }

    pub(super) fn distance_to(&self, sighting: Sighting) -> f32 {
        distance(sighting.at, self.position)
    }
}
