//! Rules: facts, goals and actions, checked once and keyed by ids.

mod blackboard;
mod builder;
mod compile;
#[cfg(feature = "ron")]
mod from_ron;
mod like;
mod sensing;
mod sequence;
mod spec;

use std::sync::{Arc, OnceLock};

#[cfg(feature = "ron")]
pub(crate) use self::blackboard::built_in_measures;
pub(crate) use self::blackboard::{
    BlackboardDeed, BlackboardRules, ForEachGoal, FoundTarget, MeasureSource, NEAREST, Term,
};
pub use self::blackboard::{Find, QuerySpec, TargetName, TargetSpec};
pub use self::like::inherit;
pub(crate) use self::sensing::{Check, Sensing};
pub(crate) use self::sequence::PROGRESS;
pub use self::spec::{
    ActionSpec, Definition, FactSpec, GoalKind, GoalSpec, Layered, RulesSpec, Test,
};
use crate::beliefs::Reader;
use crate::facts::{FactChange, FactType, Facts, Need};
use crate::planner::{Operator, PlanningTask};
use crate::{
    ActionId, Beliefs, Claim, Curve, FactId, GoalId, Id, IdSet, Legend, MeasureId, Mistake, Names,
    Repertoire, TargetId, Vocabulary,
};

/// A compiled [`GoalKind`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Persistence {
    Achieve,
    Maintain {
        measure: MeasureId,
        wake: f32,
        rest: f32,
    },
    Perform,
}

/// Which of a maintain goal's two thresholds applies: `rest` while it is awake, and `wake` while it
/// is resting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MaintainState {
    Awake,
    Resting,
}

/// A compiled [`GoalSpec`].
#[derive(Clone, Debug)]
pub struct Goal {
    /// A short description, for the debugger.
    pub about: String,
    /// The goal's score when every factor is 1.
    pub weight: f32,
    /// The goal that this one serves.
    pub part_of: Option<GoalId>,
    /// Words by which a game knows what the goal is for.
    pub tags: Vec<String>,
    pub(crate) for_each: Option<TargetId>,
    pub(crate) persistence: Persistence,
    pub(crate) factors: Vec<(MeasureId, Curve)>,
    pub(crate) inhibits: Vec<GoalId>,
    pub(crate) commitment: f32,
    pub(crate) holds_for: f32,
    pub(crate) retry_after: f32,
    /// The conditions under which it is achieved.
    pub(crate) wants: Vec<Need>,
    /// The plan that it lists, if it does.
    pub(crate) steps: Vec<ActionId>,
    pub(crate) task: PlanningTask,
}

impl Goal {
    /// Whether `measure` affects the goal's score.
    pub fn is_scored_by(&self, measure: MeasureId) -> bool {
        self.scoring_measures().any(|own| own == measure)
    }

    /// The measures of the goal's factors, and then the one that it maintains.
    pub(crate) fn scoring_measures(&self) -> impl Iterator<Item = MeasureId> + '_ {
        let maintained = if let Persistence::Maintain { measure, .. } = self.persistence {
            Some(measure)
        } else {
            None
        };
        self.factors.iter().map(|factor| factor.0).chain(maintained)
    }

    /// Whether the goal could score without a suggestion. This reads no more measures than it must,
    /// so a game can sense them on demand.
    pub fn may_score(&self, read: impl FnMut(MeasureId) -> f32) -> bool {
        self.may_score_in(MaintainState::Awake, read)
    }

    #[inline]
    pub(crate) fn may_score_in(
        &self,
        state: MaintainState,
        mut read: impl FnMut(MeasureId) -> f32,
    ) -> bool {
        let at_rest = match self.persistence {
            Persistence::Maintain {
                measure,
                wake,
                rest,
            } => {
                (read(measure)
                    - if state == MaintainState::Awake {
                        rest
                    } else {
                        wake
                    })
                    * (rest - wake)
                    >= 0.0
            }
            _ => false,
        };
        self.weight > 0.0
            && !at_rest
            && self
                .factors
                .iter()
                .all(|(measure, curve)| curve.at(read(*measure)) > 0.0)
    }

    /// The weight times `liking` times the factors, before any suggestion or commitment.
    #[inline]
    pub(crate) fn base_score(&self, liking: f32, beliefs: &Reader<impl Beliefs>) -> f32 {
        self.factors
            .iter()
            .fold(self.weight * liking, |score, (measure, curve)| {
                if score > 0.0 {
                    score * curve.at(beliefs.measure(*measure))
                } else {
                    score
                }
            })
    }

    pub(crate) fn can_rest(&self) -> bool {
        matches!(self.persistence, Persistence::Maintain { .. })
    }

    /// Whether the goal is never at rest or achieved, so that only its factors can keep it from
    /// scoring.
    pub fn is_always_open(&self) -> bool {
        self.persistence == Persistence::Perform
    }

    /// The share by which its score rises while it is the current goal.
    pub fn commitment(&self) -> f32 {
        self.commitment
    }

    /// The target for each of whose candidates the goal is scored.
    pub fn for_each(&self) -> Option<TargetId> {
        self.for_each
    }

    /// The plan that the goal lists. It is empty for a goal whose plans are searched for.
    pub fn steps(&self) -> &[ActionId] {
        &self.steps
    }

    /// The goal's measures, each with its curve.
    pub fn factors(&self) -> &[(MeasureId, Curve)] {
        &self.factors
    }
}

/// A compiled [`ActionSpec`].
#[derive(Clone, Debug, PartialEq)]
pub struct Action<V> {
    /// What the game does to carry the action out.
    pub verb: V,
    /// What the verb is aimed at.
    pub target: Option<TargetId>,
    /// What a character calls out when the action starts.
    pub says: Option<String>,
    /// How near its target the character must be.
    pub reach: Option<f32>,
    /// What a plan reserves until this step has ended.
    pub claims: Vec<Claim>,
    pub(crate) runs_to_end: bool,
    pub(crate) cost: u32,
    pub(crate) extra_costs: Vec<(MeasureId, Curve, f32)>,
    pub(crate) cost_per_distance: f32,
    /// Includes a check that the target is known, unless a precondition says so, in which case a
    /// plan may find the target first.
    pub(crate) checks: Vec<Check>,
}

/// What characters can want and do. Any number of minds share one set of rules.
#[derive(Clone, Debug)]
pub struct Rules<V> {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) facts: Facts,
    pub(crate) sensing: Vec<Sensing>,
    pub(crate) operators: Vec<Operator>,
    pub(crate) board_rules: BlackboardRules,
    /// By action. Empty until the game describes its verbs.
    pub(crate) verb_descriptions: Vec<crate::Description>,
    /// Built on first use.
    pub(crate) legend: OnceLock<Arc<Legend>>,
    goal_names: Names<GoalId>,
    action_names: Names<ActionId>,
    goals: Vec<Goal>,
    actions: Vec<Action<V>>,
}

impl<V> Rules<V> {
    /// The measures and targets that these rules were compiled against, and after them any that
    /// they add.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The goals' names.
    pub fn goals(&self) -> &Names<GoalId> {
        &self.goal_names
    }

    /// The actions' names.
    pub fn actions(&self) -> &Names<ActionId> {
        &self.action_names
    }

    /// The facts' names.
    pub fn facts(&self) -> &Names<FactId> {
        &self.facts.names
    }

    /// The goal with this id.
    pub fn goal(&self, id: GoalId) -> &Goal {
        &self.goals[id.index()]
    }

    /// The action with this id.
    pub fn action(&self, id: ActionId) -> &Action<V> {
        &self.actions[id.index()]
    }

    /// Changes the weight of `goal`. Minds go on with their plans.
    pub fn set_weight(&mut self, goal: GoalId, weight: f32) -> Result<(), Mistake> {
        self.goals[goal.index()].weight = crate::in_range(weight, 0.0..=compile::MAX_NUMBER)?;
        Ok(())
    }

    /// Changes the curve of one of the [factors](Goal::factors) of `goal`. Minds go on with their
    /// plans.
    pub fn set_curve(&mut self, goal: GoalId, factor: usize, curve: Curve) -> Result<(), Mistake> {
        curve.check()?;
        let unknown = || {
            Mistake::new(
                format!("the goal has no factor {factor}"),
                "count its factors from 0",
            )
        };
        self.goals[goal.index()]
            .factors
            .get_mut(factor)
            .ok_or_else(unknown)?
            .1 = curve;
        if !self.board_rules.for_each_goals.is_empty() {
            self.compile_choices();
        }
        Ok(())
    }

    /// Every goal and every action.
    pub fn everything(&self) -> Repertoire {
        Repertoire {
            goals: self.goal_names.iter().map(|(id, _)| id).collect(),
            actions: self.action_names.iter().map(|(id, _)| id).collect(),
        }
    }

    /// `beliefs` as `goal` reads them, or as they are for no goal in particular.
    #[inline]
    pub(crate) fn reader<'a, B>(
        &'a self,
        goal: impl Into<Option<GoalId>>,
        beliefs: &'a B,
    ) -> Reader<'a, B> {
        Reader {
            vocabulary: &self.vocabulary,
            beliefs,
            goal: goal.into(),
        }
    }

    /// The value of `measure`, which may be a derived one, as `goal` reads it.
    pub fn read_measure(
        &self,
        measure: MeasureId,
        goal: Option<GoalId>,
        beliefs: &impl Beliefs,
    ) -> f32 {
        self.reader(goal, beliefs).measure(measure)
    }

    /// The value of `fact` in words, or `None` for a fact that exists only in plans.
    pub fn read_fact(&self, fact: FactId, beliefs: &impl Beliefs) -> Option<String> {
        let sensing = &self.sensing[fact.index()];
        let value = sensing
            .is_sensed()
            .then(|| sensing.read(&self.reader(None, beliefs)))?;
        Some(match self.facts.fact_type(fact) {
            FactType::Flag => (value == 1).to_string(),
            FactType::Counter => value.to_string(),
            FactType::OneOf => self
                .facts
                .value_name(fact, value)
                .unwrap_or("none")
                .to_owned(),
        })
    }

    /// The facts, measures and targets that a mind with `repertoire` can ever look at, so that a
    /// game need sense no others.
    pub fn reads(
        &self,
        repertoire: &Repertoire,
    ) -> (IdSet<FactId>, IdSet<MeasureId>, IdSet<TargetId>) {
        let mut facts = IdSet::default();
        let mut measures = IdSet::default();
        let mut targets = IdSet::default();
        for goal in repertoire.goals.iter().map(|id| self.goal(id)) {
            measures.extend(goal.scoring_measures());
            targets.extend(goal.for_each);
            facts.extend(goal.wants.iter().map(|need| need.fact));
            for &id in goal
                .task
                .actions
                .iter()
                .filter(|&&id| repertoire.actions.contains(id))
            {
                let action = self.action(id);
                let operator = &self.operators[id.index()];
                facts.extend(operator.needs.iter().map(|need| need.fact));
                // A step ends when these are sensed to hold.
                facts.extend(
                    operator
                        .changes
                        .iter()
                        .filter(|change| !change.adds)
                        .map(|change| change.fact),
                );
                measures.extend(action.extra_costs.iter().map(|extra| extra.0));
                targets.extend(
                    action
                        .target
                        .into_iter()
                        .chain(action.claims.iter().map(|claim| claim.target)),
                );
                action
                    .checks
                    .iter()
                    .for_each(|check| check.collect_reads(&mut measures, &mut targets));
            }
        }
        for sensing in facts.iter().map(|fact: FactId| &self.sensing[fact.index()]) {
            sensing.collect_reads(&mut measures, &mut targets);
        }
        let inputs = Vec::from_iter(
            measures
                .iter()
                .flat_map(|measure| self.vocabulary.inputs(measure)),
        );
        measures.extend(inputs);
        (facts, measures, targets)
    }

    /// The actions that can be part of a plan for `goal` while some measures have `known` values.
    /// With [`Rules::reads`], a game can tell from it what it need not sense meanwhile.
    pub fn actions_given(
        &self,
        goal: GoalId,
        known: impl Fn(MeasureId) -> Option<f32>,
    ) -> IdSet<ActionId> {
        let task = &self.goal(goal).task;
        let is_allowed = |action: &ActionId| {
            self.action(*action)
                .checks
                .iter()
                .all(|check| check.may_pass(&known))
        };
        let mut unused: Vec<ActionId> = task.actions.iter().copied().filter(is_allowed).collect();
        if !self.goal(goal).steps.is_empty() {
            return unused.into_iter().collect();
        }
        let mut wanted: Vec<Need> = task.wanted().collect();
        let mut useful = IdSet::default();
        while let Some(need) = wanted.pop() {
            let helps = |action: &mut ActionId| {
                self.operators[action.index()]
                    .changes
                    .iter()
                    .any(|change| need.is_helped_by(change))
            };
            for action in unused.extract_if(.., helps) {
                useful.insert(action);
                wanted.extend(&self.operators[action.index()].needs);
            }
        }
        useful
    }

    /// Whether these rules differ from `other` only in how goals are scored, so that a plan made
    /// under one is valid under the other.
    pub fn plans_like(&self, other: &Self) -> bool
    where
        V: PartialEq,
    {
        let same_wants = |(a, b): (&Goal, &Goal)| (&a.wants, &a.steps) == (&b.wants, &b.steps);
        (&self.sensing, &self.operators, &self.actions)
            == (&other.sensing, &other.operators, &other.actions)
            && self.goals.len() == other.goals.len()
            && self.goals.iter().zip(&other.goals).all(same_wants)
    }

    /// Whether measures alone show that `goal` is achieved, so that it needs no plan. This reads no
    /// more of them than it must, so a game can sense them on demand.
    pub fn is_surely_achieved(&self, goal: GoalId, mut read: impl FnMut(MeasureId) -> f32) -> bool {
        let rule = self.goal(goal);
        let holds =
            |need: &Need| need.holds(1) && self.sensing[need.fact.index()].is_surely_set(&mut read);
        rule.persistence == Persistence::Achieve && rule.wants.iter().all(holds)
    }

    /// Whether all the effects of `action` can be sensed and hold, so that a step of it ends
    /// without its verb.
    pub fn has_come_about(&self, action: ActionId, beliefs: &impl Beliefs) -> bool {
        self.effects_hold(action, &self.reader(None, beliefs))
    }

    pub(crate) fn effects_hold(&self, action: ActionId, beliefs: &Reader<impl Beliefs>) -> bool {
        let holds = |change: &FactChange| {
            !change.adds
                && self.is_sensed(change.fact)
                && self.sensing[change.fact.index()].read(beliefs) == change.value
        };
        self.operators[action.index()].changes.iter().all(holds) && !self.action(action).runs_to_end
    }

    /// Whether `goal` could have a plan, if no effect undid another and no counter ran short. That
    /// takes no search, so a game can rule out a candidate for which the actions' checks fail.
    pub fn may_have_plan(
        &self,
        goal: GoalId,
        repertoire: &Repertoire,
        beliefs: &impl Beliefs,
    ) -> bool {
        let (rule, reader) = (self.goal(goal), &self.reader(goal, beliefs));
        let is_usable = |&action: &ActionId| {
            repertoire.actions.contains(action)
                && self
                    .action(action)
                    .checks
                    .iter()
                    .all(|check| check.passes(reader))
        };
        let usable: IdSet<ActionId> = rule
            .task
            .actions
            .iter()
            .copied()
            .filter(is_usable)
            .collect();
        let mut reached = IdSet::<ActionId>::default();
        let can_hold = |need: &Need, reached: &IdSet<ActionId>| {
            self.holds(need, reader)
                || rule
                    .task
                    .achievers(need)
                    .any(|action| reached.contains(action))
        };
        while let Some(next) = usable.iter().find(|&action| {
            !reached.contains(action)
                && self.operators[action.index()]
                    .needs
                    .iter()
                    .all(|need| can_hold(need, &reached))
        }) {
            reached.insert(next);
        }
        rule.steps.iter().all(|&step| reached.contains(step))
            && rule.task.wanted().all(|need| can_hold(&need, &reached))
    }

    pub(crate) fn holds(&self, need: &Need, beliefs: &Reader<impl Beliefs>) -> bool {
        need.holds(self.sensing[need.fact.index()].read(beliefs))
    }

    pub(crate) fn is_sensed(&self, fact: FactId) -> bool {
        self.sensing[fact.index()].is_sensed()
    }
}
