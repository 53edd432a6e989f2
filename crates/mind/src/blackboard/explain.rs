//! Why a blackboard has chosen one candidate, and not another.

use super::Blackboard;
use super::candidates::is_same_thing;
use super::chooser::{Allowed, CLAIMED, ChoiceMemory, Chooser, NO_PLAN};
use crate::query::{ExplainedCandidate, Gives, Query, QueryExplanation};
use crate::rules::{ForEachGoal, NEAREST, Term};
use crate::{Beliefs, GoalId, Id, MeasureId, Mind, Mistake, Rules, Sighting, TargetId};

/// How many actions are named as the reason why a candidate has no plan.
const MAX_OBSTACLES: usize = 3;

type NameOf<'a> = &'a dyn Fn(Sighting) -> Option<String>;

impl Blackboard {
    /// How the candidates for `target` score, as of the last thought: for the pursued goal if that
    /// has it in `for_each`, or else by its query or their distances.
    ///
    /// `name_of` gives what the game calls a candidate. One without a name is told by its place.
    pub fn explain_query<V>(
        &self,
        mind: &Mind,
        rules: &Rules<V>,
        target: &str,
        name_of: impl Fn(Sighting) -> Option<String>,
    ) -> Result<QueryExplanation<Sighting>, Mistake> {
        let board_rules = &rules.board_rules;
        let id = rules.vocabulary.targets.find(target)?;
        if id.index() >= board_rules.game_target_count && board_rules.found(id).is_none() {
            let cause = format!("{target:?} is a memory, and has no candidates");
            return Err(Mistake::new(cause, "ask about the target that fills it"));
        }
        let mut goals = board_rules.for_each_goals.iter();
        let rule = goals.find(|rule| Some(rule.goal) == mind.goal() && rule.target == id);
        self.explain(mind, rules, id, rule, &name_of)
    }

    /// As [`Blackboard::explain_query`], for any `goal` with `for_each`. The scores are the
    /// products of its factors, without its weight.
    pub fn explain_choice<V>(
        &self,
        mind: &Mind,
        rules: &Rules<V>,
        goal: &str,
        name_of: impl Fn(Sighting) -> Option<String>,
    ) -> Result<QueryExplanation<Sighting>, Mistake> {
        let id = rules.goals().find(goal)?;
        let mut goals = rules.board_rules.for_each_goals.iter();
        let rule = goals.find(|rule| rule.goal == id).ok_or_else(|| {
            let cause = format!("{goal:?} has no `for_each`");
            Mistake::new(cause, "ask about one of its targets")
        })?;
        self.explain(mind, rules, rule.target, Some(rule), &name_of)
    }

    /// These beliefs, with the game's names for things, so that [`Mind::why_not`] and a
    /// [`History`](crate::History) can use those.
    pub fn named(&self, name_of: impl Fn(Sighting) -> Option<String>) -> impl Beliefs {
        Named(self, name_of)
    }

    fn explain<V>(
        &self,
        mind: &Mind,
        rules: &Rules<V>,
        target: TargetId,
        rule: Option<&ForEachGoal>,
        name_of: NameOf,
    ) -> Result<QueryExplanation<Sighting>, Mistake> {
        let board_rules = &rules.board_rules;
        let too_soon = || Mistake::new("nothing has been chosen yet", "let it think first");
        let now = self.last_thought.ok_or_else(too_soon)?;
        let source = board_rules.source_of(target);
        let chosen = rules
            .reader(rule.map(|rule| rule.goal), self)
            .target(target);
        let chosen = chosen.and_then(|chosen| self.track(source, chosen));
        let current = rule.map_or(chosen, |rule| {
            self.committed_choice(rule, mind, board_rules)
        });
        let mut memory = ChoiceMemory::default();
        let shortlist = &mut memory.shortlist;
        let mut chooser = Chooser::new(self, mind, rules, target, current, now, shortlist);
        let found = board_rules.found(target);
        let query: &Query<Term> = found.map_or(&*NEAREST, |found| &found.query);
        let unchosen = chooser.explain_each(query, chosen, name_of);
        let Some(rule) = rule else {
            return Ok(query.explanation(unchosen));
        };
        chooser.choose_for(rule, &mut memory.scorer);
        let mut candidates = chooser.explain_each(&rule.query, chosen, name_of);
        // Those that fail the target's query never come before the goal.
        let is_scored = |thing: Sighting| {
            let mut rows = chooser.rows().iter();
            rows.any(|&row| chooser.sighting(row) == thing)
        };
        candidates.extend(unchosen.into_iter().filter(|other| !is_scored(other.thing)));
        Ok(rule.query.explanation(candidates))
    }
}

impl<V> Chooser<'_, V> {
    fn explain_each(
        &mut self,
        query: &Query<Term>,
        chosen: Option<Sighting>,
        name_of: NameOf,
    ) -> Vec<ExplainedCandidate<Sighting>> {
        let is_chosen = |thing: Sighting| {
            query.gives != Gives::Middle && chosen.is_some_and(|own| is_same_thing(own, thing))
        };
        let is_last_resort =
            |&row: &usize| is_chosen(self.sighting(row)) && self.is_blacklisted(row);
        let allowed = if self.rows().iter().any(is_last_resort) {
            Allowed::Usable
        } else {
            Allowed::Trusted
        };
        self.allowed = allowed;
        let chooser = &*self;
        let explain = |&row: &usize| {
            let thing = chooser.sighting(row);
            let name = name_of(thing).unwrap_or_else(|| thing.told_by_place());
            let mut explained = query.explain_candidate(chooser, &row, thing, name);
            explained.is_chosen = is_chosen(thing);
            if explained.ruled_out.as_deref() == Some(NO_PLAN) {
                explained.ruled_out = Some(chooser.why_no_plan(row));
            } else if explained.ruled_out.is_none() && chooser.is_uncounted(row) {
                explained.ruled_out = Some(CLAIMED.to_owned());
            }
            explained
        };
        chooser.rows().iter().map(explain).collect()
    }

    fn why_no_plan(&self, row: usize) -> String {
        let supposing = self.supposing(row);
        let reader = self.rules.reader(None, &supposing);
        let goal = self.goal.into_iter();
        let actions = goal.flat_map(|rule| self.rules.actions_for(rule.goal));
        let obstacles =
            actions.filter_map(|&action| self.mind.why_unusable(self.rules, action, &reader));
        let obstacles = Vec::from_iter(obstacles.take(MAX_OBSTACLES));
        if obstacles.is_empty() {
            NO_PLAN.to_owned()
        } else {
            format!("{NO_PLAN}, since {}", obstacles.join(", and "))
        }
    }
}

/// A blackboard, and what the game calls things.
struct Named<'a, F>(&'a Blackboard, F);

impl<F: Fn(Sighting) -> Option<String>> Beliefs for Named<'_, F> {
    fn name_of_target(&self, goal: GoalId, target: TargetId) -> Option<String> {
        self.0.target_for(goal, target).and_then(&self.1)
    }

    fn measure(&self, measure: MeasureId) -> f32 {
        self.0.measure(measure)
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.0.target(target)
    }

    fn position(&self) -> [f32; 3] {
        self.0.position
    }

    fn suggestion(&self, goal: GoalId) -> f32 {
        self.0.suggestion(goal)
    }

    fn liking(&self, goal: GoalId) -> f32 {
        self.0.liking(goal)
    }

    fn measure_for(&self, goal: GoalId, measure: MeasureId) -> f32 {
        self.0.measure_for(goal, measure)
    }

    fn derived_measure(&self, goal: Option<GoalId>, measure: MeasureId) -> Option<f32> {
        self.0.derived_measure(goal, measure)
    }

    fn target_for(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        self.0.target_for(goal, target)
    }

    fn measure_count(&self) -> usize {
        self.0.measure_count()
    }
}
