//! Turns written rules into [`Rules`], and collects every mistake on the way.

use std::sync::OnceLock;

use super::{Action, BlackboardRules, Check, Goal, Persistence, Rules, Sensing, inherit};
use crate::deliberation::LIMITS;
use crate::facts::{FactType, Facts};
use crate::planner::{Operator, OperatorIndex, PlanningTask};
use crate::{
    ActionSpec, Curve, Definition, FactSpec, GoalId, GoalKind, GoalSpec, Id, Key, Layered,
    MeasureId, Mistake, Mistakes, Names, RulesSpec, Test, Vocabulary,
};

/// The most facts, goals or actions in one set of rules.
const MAX_ENTRIES: usize = 4096;
pub(super) const MAX_NUMBER: f32 = 1e6;

impl<V: Clone> Rules<V> {
    /// Checks `spec` against the game's `vocabulary`, and reports all the mistakes in it.
    ///
    /// These are rules for any [`Beliefs`](crate::Beliefs). What only a blackboard can keep, such
    /// as memories, takes [`Rules::for_blackboards`].
    pub fn new(spec: &RulesSpec<V>, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        let mut mistakes = super::blackboard::unsupported_parts(spec);
        match Self::compile(spec, vocabulary) {
            Ok(rules) if mistakes.is_empty() => return Ok(rules),
            other => mistakes.extend(other.err().into_iter().flatten()),
        }
        Err(Mistakes(mistakes))
    }

    pub(super) fn compile(spec: &RulesSpec<V>, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        let mut mistakes = Vec::new();
        let fact_names = names("fact", "facts", &spec.facts, &mut mistakes);
        let goal_names = names("goal", "goals", &spec.goals, &mut mistakes);
        let action_names = names("action", "actions", &spec.actions, &mut mistakes);
        if !mistakes.is_empty() {
            return Err(Mistakes(mistakes));
        }
        let mut report = |mistake| mistakes.push(mistake);
        let goal_specs = inherit(
            "goals",
            &spec.goals,
            |goal| (&mut goal.name, &mut goal.like),
            &mut report,
        );
        let action_specs = inherit(
            "actions",
            &spec.actions,
            |action| (&mut action.name, &mut action.like),
            report,
        );
        let mut compiler = RulesCompiler {
            vocabulary: &vocabulary,
            facts: Facts::declared(fact_names),
            mistakes,
            entry: Vec::new(),
        };
        let sensing: Vec<Sensing> = spec.facts.iter().map(|fact| compiler.fact(fact)).collect();
        let (actions, operators): (Vec<_>, Vec<_>) = action_specs
            .iter()
            .filter_map(|action| compiler.action(action, &sensing))
            .unzip();
        // A task's layout depends on every value of a one-of fact, so those in goals are collected
        // first.
        for goal in &goal_specs {
            compiler
                .facts
                .needs(goal.wants.as_deref().unwrap_or_default(), drop);
        }
        let mut operator_index = OperatorIndex::of(&operators);
        let goals = goal_specs
            .iter()
            .map_while(|goal| compiler.goal(goal, &goal_names, &mut operator_index))
            .collect();
        let RulesCompiler {
            facts, mistakes, ..
        } = compiler;
        if !mistakes.is_empty() {
            return Err(Mistakes(mistakes));
        }
        let board_rules = BlackboardRules::of(&vocabulary);
        Ok(Self {
            vocabulary,
            facts,
            sensing,
            operators,
            board_rules,
            legend: OnceLock::new(),
            goal_names,
            action_names,
            goals,
            actions,
        })
    }
}

pub(super) fn names<I: Id>(
    noun: &'static str,
    list: &'static str,
    entries: &[impl Layered],
    mistakes: &mut Vec<Mistake>,
) -> Names<I> {
    let mut names = Names::<I>::new(noun);
    if entries.len() > MAX_ENTRIES {
        mistakes.push(
            Mistake::new(
                format!("there are more than {MAX_ENTRIES} {list}"),
                "use fewer",
            )
            .field(list),
        );
        return names;
    }
    for (index, name) in entries.iter().map(Layered::name).enumerate() {
        if names.get(name).is_some() {
            mistakes.push(
                Mistake::new(format!("two {list} are called {name:?}"), "rename one")
                    .entry(list, index),
            );
        }
        names.intern(name);
    }
    names
}

struct RulesCompiler<'a> {
    vocabulary: &'a Vocabulary,
    facts: Facts,
    mistakes: Vec<Mistake>,
    /// The path of the entry being compiled.
    entry: Vec<Key>,
}

impl RulesCompiler<'_> {
    fn enter(&mut self, list: &'static str, name: &str) {
        self.entry = vec![Key::Field(list), Key::Named(name.to_owned())];
    }

    /// Unwraps `result`, or records its mistake at `field` of the current entry.
    fn or_report<T>(&mut self, field: &'static str, result: Result<T, Mistake>) -> Option<T> {
        result
            .map_err(|mistake| {
                self.mistakes
                    .push(mistake.field(field).within(self.entry.clone()))
            })
            .ok()
    }

    fn report_all(&mut self, field: &'static str, mistakes: Vec<Mistake>) {
        for mistake in mistakes {
            self.or_report::<()>(field, Err(mistake));
        }
    }

    fn number(&mut self, field: &'static str, value: f32) -> f32 {
        self.or_report(field, crate::in_range(value, 0.0..=MAX_NUMBER));
        value
    }

    fn measure(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.vocabulary.measures.find(name).map_err(|unknown| match self.facts.names.get(name) {
            Some(_) => {
                let cause = format!("{name:?} is a fact, and facts are not measures");
                Mistake::new(cause, "use the measure that the fact is read from, or put the fact in needs or wants")
                    .word(name)
            }
            None => unknown,
        })
    }

    fn curve(
        &mut self,
        field: &'static str,
        index: usize,
        measure: &str,
        curve: &Curve,
    ) -> Option<(MeasureId, Curve)> {
        self.or_report(
            field,
            curve
                .check()
                .map_err(|mistake| mistake.within([Key::Index(index)])),
        );
        Some((self.or_report(field, self.measure(measure))?, curve.clone()))
    }

    fn checks(&mut self, field: &'static str, tests: &[Test]) -> Vec<Check> {
        tests
            .iter()
            .filter_map(|test| self.check(field, test))
            .collect()
    }

    fn check(&mut self, field: &'static str, test: &Test) -> Option<Check> {
        let check = match test {
            Test::Known(target) => self.vocabulary.targets.find(target).map(Check::Known),
            Test::Unknown(target) => self.vocabulary.targets.find(target).map(Check::Unknown),
            Test::Above(measure, bound) => self.measure(measure).map(|id| Check::Above(id, *bound)),
            Test::Below(measure, bound) => self.measure(measure).map(|id| Check::Below(id, *bound)),
            Test::Any(tests) => Ok(Check::Any(self.checks(field, tests))),
        };
        self.or_report(field, check)
    }

    fn fact(&mut self, spec: &FactSpec) -> Sensing {
        self.enter("facts", &spec.name);
        match &spec.is {
            None => Sensing::None,
            Some(Definition::When(tests)) => {
                let flag = self.facts.use_as(&spec.name, FactType::Flag);
                self.or_report("is", flag);
                Sensing::Cases(vec![(1, self.checks("is", tests))])
            }
            Some(Definition::Count(measure)) => {
                let measure = self
                    .facts
                    .use_as(&spec.name, FactType::Counter)
                    .and(self.vocabulary.measures.find(measure));
                self.or_report("is", measure)
                    .map_or(Sensing::None, Sensing::Count)
            }
            Some(Definition::OneOf(cases)) => {
                let case = |(value, tests): &(String, Vec<Test>)| {
                    let value = self.facts.one_of(&spec.name, value);
                    Some((self.or_report("is", value)?.1, self.checks("is", tests)))
                };
                Sensing::Cases(cases.iter().filter_map(case).collect())
            }
        }
    }

    fn action<V: Clone>(
        &mut self,
        spec: &ActionSpec<V>,
        sensing: &[Sensing],
    ) -> Option<(Action<V>, Operator)> {
        self.enter("actions", &spec.name);
        let mut in_needs = Vec::new();
        let mut in_effects = Vec::new();
        let needs = self
            .facts
            .needs(spec.needs.as_deref().unwrap_or_default(), |mistake| {
                in_needs.push(mistake)
            });
        let changes = self
            .facts
            .changes(spec.effects.as_deref().unwrap_or_default(), |mistake| {
                in_effects.push(mistake)
            });
        self.report_all("needs", in_needs);
        self.report_all("effects", in_effects);

        let target = spec
            .target
            .as_ref()
            .and_then(|name| self.or_report("target", self.vocabulary.targets.find(name)));
        let mut checks = self.checks("checks", spec.checks.as_deref().unwrap_or_default());
        if let Some(known) = target.map(Check::Known) {
            let mut asserted = needs.iter().filter(|need| {
                need.value == 1 && self.facts.fact_type(need.fact) == FactType::Flag
            });
            if !asserted.any(|need| {
                sensing[need.fact.index()]
                    .checks()
                    .any(|check| *check == known)
            }) {
                checks.push(known);
            }
        }
        if spec.cost_per_distance.is_some() && spec.target.is_none() {
            self.or_report::<()>(
                "cost_per_distance",
                Err(Mistake::new("a walk has no target", "add target: \"…\"")),
            );
        }
        let extra_cost = |(index, (measure, curve, cost)): (usize, &(String, Curve, f32))| {
            let (measure, curve) = self.curve("extra_costs", index, measure, curve)?;
            Some((measure, curve, self.number("extra_costs", *cost)))
        };
        let extra_costs = spec
            .extra_costs
            .iter()
            .flatten()
            .enumerate()
            .filter_map(extra_cost)
            .collect();
        let cost_per_distance =
            self.number("cost_per_distance", spec.cost_per_distance.unwrap_or(0.0));
        let no_verb = || {
            Mistake::new(
                format!("the action {:?} has no verb", spec.name),
                "add verb: …",
            )
        };
        let verb = self.or_report("name", spec.verb.clone().ok_or_else(no_verb))?;
        let cost = spec.cost.unwrap_or(1);
        Some((
            Action {
                verb,
                target,
                says: spec.says.clone(),
                runs_to_end: spec.runs_to_end.unwrap_or(false),
                cost,
                extra_costs,
                cost_per_distance,
                checks,
            },
            Operator {
                needs,
                changes,
                walks_to: target.filter(|_| spec.cost_per_distance.is_some()),
            },
        ))
    }

    /// `None` once the goals together are too large.
    fn goal(
        &mut self,
        spec: &GoalSpec,
        goals: &Names<GoalId>,
        operator_index: &mut OperatorIndex,
    ) -> Option<Goal> {
        self.enter("goals", &spec.name);
        let mut in_wants = Vec::new();
        let conditions = spec.wants.as_deref().unwrap_or_default();
        let wants = self
            .facts
            .needs(conditions, |mistake| in_wants.push(mistake));
        self.report_all("wants", in_wants);
        if conditions.is_empty() {
            let mistake = Mistake::new(
                format!("the goal {:?} wants nothing", spec.name),
                "add wants: [Is(\"…\")]",
            );
            self.or_report::<()>("name", Err(mistake));
        }
        let persistence = match spec.kind.clone().unwrap_or_default() {
            GoalKind::Achieve => Persistence::Achieve,
            GoalKind::Perform => Persistence::Perform,
            GoalKind::Maintain {
                measure,
                wake,
                rest,
            } => {
                if wake == rest {
                    self.or_report::<()>(
                        "kind",
                        Err(Mistake::new(
                            "wake and rest are equal",
                            "leave a gap between them",
                        )),
                    );
                }
                let measure = self.or_report("kind", self.measure(&measure));
                measure.map_or(Persistence::Achieve, |measure| Persistence::Maintain {
                    measure,
                    wake,
                    rest,
                })
            }
        };
        let mut factors = Vec::new();
        for (field, written) in [
            ("factors", &spec.factors),
            ("add_factors", &spec.add_factors),
        ] {
            let written = written.iter().flatten().enumerate();
            factors.extend(
                written.filter_map(|(index, (measure, curve))| {
                    self.curve(field, index, measure, curve)
                }),
            );
        }
        let near_enough = self.number("near_enough", spec.near_enough.unwrap_or(0.0));
        let mut task = PlanningTask::new(&wants, operator_index, &self.facts, LIMITS);
        if let Ok(task) = &mut task {
            task.near_enough = near_enough;
        }
        Some(Goal {
            about: spec.about.clone().unwrap_or_default(),
            weight: self.number("weight", spec.weight.unwrap_or(1.0)),
            part_of: spec
                .part_of
                .as_ref()
                .and_then(|name| self.or_report("part_of", goals.find(name))),
            tags: spec.tags.clone().unwrap_or_default(),
            for_each: spec
                .for_each
                .as_ref()
                .and_then(|name| self.or_report("for_each", self.vocabulary.targets.find(name))),
            persistence,
            factors,
            inhibits: spec
                .inhibits
                .iter()
                .flatten()
                .filter_map(|name| self.or_report("inhibits", goals.find(name)))
                .collect(),
            commitment: self.number("commitment", spec.commitment.unwrap_or(0.15)),
            holds_for: self.number("holds_for", spec.holds_for.unwrap_or(0.0)),
            retry_after: self.number("retry_after", spec.retry_after.unwrap_or(1.0)),
            task: self.or_report("wants", task)?,
        })
    }
}
