//! The queries that nobody writes: the nearest candidate, and the best for a goal with `for_each`.

use std::sync::LazyLock;

use super::MeasureSource;
use super::terms::Term;
use crate::formula::Formula;
use crate::query::{Query, WrittenQuery};
use crate::rules::Sensing;
use crate::{ActionId, Checker, Curve, GoalId, Id, IdSet, MeasureId, Mistake, Rules, TargetId};

/// The share by which another candidate must be nearer to take the nearest's place.
const NEAREST_HYSTERESIS: f32 = 0.15;

/// The query for a target of the game's, where no goal chooses.
pub(crate) static NEAREST: LazyLock<Query<Term>> = LazyLock::new(|| {
    let costs = [
        ("it.distance".to_owned(), 1.0),
        ("it.current * it.distance".to_owned(), -NEAREST_HYSTERESIS),
    ];
    compile(WrittenQuery {
        costs: [&costs, &[]],
        ..WrittenQuery::default()
    })
});

fn compile(written: WrittenQuery) -> Query<Term> {
    let find = |name: &str| match name {
        "it.distance" => Ok(Term::Distance),
        "it.current" => Ok(Term::Current),
        _ => Err(Mistake::new(name, "")),
    };
    Query::compile(written, &find, |_| false, &mut Checker::default())
}

/// A goal that is scored for each candidate for a target.
#[derive(Clone, Debug)]
pub(crate) struct ForEachGoal {
    pub goal: GoalId,
    pub target: TargetId,
    /// The goal's factors and its commitment.
    pub query: Query<Term>,
    /// For each claim of its actions on the target, the measure of whether it fits.
    pub claims: Vec<MeasureId>,
    /// Whether it can have a plan with one candidate, and none with another.
    pub is_selective: bool,
}

impl<V> Rules<V> {
    /// Compiles what blackboards choose by. It follows from the goals and actions.
    pub(in crate::rules) fn compile_choices(&mut self) {
        let goals = self.goals().iter();
        let for_each_goals = Vec::from_iter(goals.filter_map(|(goal, _)| self.for_each_goal(goal)));
        let actions = Vec::from_iter(self.actions().iter().map(|(action, _)| action));
        let targets = self.vocabulary.targets.iter();
        let claims = Vec::from_iter(targets.map(|(target, _)| self.claims_on(target, &actions)));
        self.board_rules.for_each_goals = for_each_goals;
        self.board_rules.claims = claims;
    }

    fn for_each_goal(&self, goal: GoalId) -> Option<ForEachGoal> {
        let rule = self.goal(goal);
        let target = rule.for_each?;
        let mut query = compile(WrittenQuery {
            commitment: Some(rule.commitment),
            ..WrittenQuery::default()
        });
        for (measure, curve) in &rule.factors {
            let formula = Formula::Measure(Term::Supposed(*measure));
            let name = &self.vocabulary.measures[*measure];
            query.add_factor(formula, curve.clone(), name, |_| false);
        }
        if rule.factors.is_empty() {
            // A query without factors has no commitment.
            query.add_factor(Formula::Number(1.0), Curve::Step(0.0), "1", |_| false);
        }
        let read = self.read_by_plans(goal);
        let mut inputs = read
            .iter()
            .flat_map(|measure| self.vocabulary.inputs(measure));
        let is_selective = inputs.any(|measure| self.varies_with(target, measure));
        Some(ForEachGoal {
            claims: self.claims_on(target, &rule.task.actions),
            goal,
            target,
            query,
            is_selective,
        })
    }

    fn claims_on(&self, target: TargetId, actions: &[ActionId]) -> Vec<MeasureId> {
        let claims = actions
            .iter()
            .flat_map(|&action| &self.action(action).claims);
        claims
            .filter(|claim| claim.target == target)
            .map(|claim| claim.fits)
            .collect()
    }

    /// The measures on which it depends whether `goal` has a plan.
    fn read_by_plans(&self, goal: GoalId) -> IdSet<MeasureId> {
        let task = &self.goal(goal).task;
        let mut read = IdSet::default();
        let actions = task.actions.iter().map(|&action| self.action(action));
        for check in actions.flat_map(|action| &action.checks) {
            check.collect_reads(&mut read, &mut IdSet::default());
        }
        let sensings = task.facts.iter().map(|fact| &self.sensing[fact.index()]);
        sensings
            .for_each(|sensing: &Sensing| sensing.collect_reads(&mut read, &mut IdSet::default()));
        read
    }

    /// Whether `measure`, which has no formula, can differ between the candidates for `target`.
    fn varies_with(&self, target: TargetId, measure: MeasureId) -> bool {
        let board_rules = &self.board_rules;
        let is_its_source = |source: &MeasureSource| match *source {
            MeasureSource::Distance(of) | MeasureSource::Claimed(of) => of == target,
            _ => false,
        };
        let mut derived = board_rules.derived_measures.iter();
        board_rules.features_of(target).contains(&measure)
            || board_rules.found(target).and_then(|found| found.value) == Some(measure)
            || derived.any(|(own, source)| *own == measure && is_its_source(source))
    }
}
