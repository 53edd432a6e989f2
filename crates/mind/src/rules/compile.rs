//! Turns written rules into [`Rules`], and collects every mistake on the way.

use std::sync::OnceLock;

use super::{Action, BlackboardRules, Check, Goal, Persistence, Rules, Sensing, inherit, sequence};
use crate::deliberation::LIMITS;
use crate::facts::{FactType, Facts, Need};
use crate::formula::{Formula, Lookup, Operation};
use crate::planner::{Operator, OperatorIndex, PlanningTask};
use crate::{
    ActionId, ActionSpec, Checker, Claim, ClaimSpec, Condition, Curve, Definition, FactSpec,
    GoalId, GoalKind, GoalSpec, Id, Layered, MeasureId, Mistake, Mistakes, Names, Quantity,
    RulesSpec, Test, Vocabulary, in_range,
};

/// The most facts, goals or actions in one set of rules.
const MAX_ENTRIES: usize = 4096;
pub(super) const MAX_NUMBER: f32 = 1e6;

impl<V: Clone> Rules<V> {
    /// Checks `spec` against the game's `vocabulary`, and reports all the mistakes in it.
    ///
    /// These are rules for any [`Beliefs`](crate::Beliefs). What only a blackboard can keep, such
    /// as memories, takes [`Rules::for_blackboards`].
    pub fn new(spec: &RulesSpec<V>, mut vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        let mut checker = Checker::default();
        super::blackboard::refuse_its_parts(spec, &mut checker);
        let goals = spec.goals.iter().filter(|goal| goal.for_each.is_some());
        goals.for_each(|goal| {
            checker.report(super::blackboard::takes_one("for_each").named("goals", &goal.name))
        });
        if add_names(
            &mut vocabulary.measures,
            "measure",
            "measures",
            &spec.measures,
            &mut checker,
        ) {
            vocabulary.derive(&spec.measures, Vocabulary::MAX_READS, &mut checker);
        }
        let rules = Self::compile(spec, vocabulary, &mut checker);
        checker.finish(rules)
    }

    /// Compiles only the facts, goals and actions of `spec`, for a game that keeps the rest of the
    /// [language](crate::language) itself. Despite mistakes, there is a result with all their names
    /// unless those clash, so that the game can go on checking.
    pub fn compile(
        spec: &RulesSpec<V>,
        vocabulary: Vocabulary,
        checker: &mut Checker,
    ) -> Option<Self> {
        let before = checker.mistakes.len();
        let mut fact_names = names("fact", "facts", &spec.facts, checker);
        let goal_names = names("goal", "goals", &spec.goals, checker);
        let action_names = names("action", "actions", &spec.actions, checker);
        if checker.mistakes.len() > before {
            return None;
        }
        let goal_specs = inherit(
            "goals",
            &spec.goals,
            |goal| (&mut goal.name, &mut goal.like),
            |mistake| checker.report(mistake),
        );
        let action_specs = inherit(
            "actions",
            &spec.actions,
            |action| (&mut action.name, &mut action.like),
            |mistake| checker.report(mistake),
        );
        if goal_specs.iter().any(|goal| goal.plan.is_some()) {
            fact_names.intern(sequence::PROGRESS);
        }
        let mut compiler = RulesCompiler {
            vocabulary,
            facts: Facts::declared(fact_names),
            goal_names: &goal_names,
            action_names: &action_names,
        };
        let mut sensing = Vec::from_iter(spec.facts.iter().map(|fact| {
            checker.named("facts", &fact.name, |checker| compiler.fact(fact, checker))
        }));
        sensing.resize(compiler.facts.names.len(), Sensing::None);
        let compile_action = |action: &ActionSpec<V>| {
            checker.named("actions", &action.name, |checker| {
                compiler.action(action, &sensing, checker)
            })
        };
        let (actions, operators): (Vec<_>, Vec<_>) =
            action_specs.iter().map(compile_action).unzip();
        // A task's layout depends on every value of a one-of fact, so those in goals are collected
        // first.
        for goal in &goal_specs {
            compiler
                .facts
                .needs(goal.wants.as_deref().unwrap_or_default(), drop);
        }
        let mut operator_index = OperatorIndex::of(&operators);
        let compile_goal = |goal: &GoalSpec| {
            checker.named("goals", &goal.name, |checker| {
                compiler.goal(goal, &operators, &mut operator_index, checker)
            })
        };
        let goals = goal_specs.iter().map(compile_goal).collect::<Option<_>>()?;
        let RulesCompiler {
            facts, vocabulary, ..
        } = compiler;
        Some(Self {
            board_rules: BlackboardRules::of(&vocabulary),
            actions: actions.into_iter().collect::<Option<_>>()?,
            verb_descriptions: Vec::new(),
            legend: OnceLock::new(),
            vocabulary,
            facts,
            sensing,
            operators,
            goal_names,
            action_names,
            goals,
        })
    }
}

pub(super) fn names<I: Id>(
    noun: &'static str,
    list: &'static str,
    entries: &[impl Layered],
    checker: &mut Checker,
) -> Names<I> {
    let mut names = Names::<I>::new(noun);
    if entries.len() > MAX_ENTRIES {
        checker.add(
            list,
            format!("there are more than {MAX_ENTRIES} {list}"),
            "use fewer",
        );
        return names;
    }
    for (index, name) in entries.iter().map(Layered::name).enumerate() {
        if names.get(name).is_some() {
            checker.report(
                Mistake::new(format!("two {list} are called {name:?}"), "rename one")
                    .entry(list, index),
            );
        }
        names.intern(name);
    }
    names
}

/// Adds the names of `entries` to `table`. Returns whether they were all new.
pub(super) fn add_names<I: Id>(
    table: &mut Names<I>,
    noun: &'static str,
    list: &'static str,
    entries: &[impl Layered],
    checker: &mut Checker,
) -> bool {
    let before = table.len();
    for (_, name) in names::<I>(noun, list, entries, checker).iter() {
        if table.get(name).is_some() {
            let mistake = Mistake::new(format!("{name:?} is a {noun} already"), "use another name");
            checker.report(mistake.field("name").named(list, name));
        }
        table.intern(name);
    }
    table.len() == before + entries.len()
}

fn number(field: &'static str, value: f32, checker: &mut Checker) -> f32 {
    checker
        .keep(field, in_range(value, 0.0..=MAX_NUMBER))
        .unwrap_or(0.0)
}

struct RulesCompiler<'a> {
    vocabulary: Vocabulary,
    facts: Facts,
    goal_names: &'a Names<GoalId>,
    action_names: &'a Names<ActionId>,
}

impl Lookup<MeasureId> for RulesCompiler<'_> {
    fn get(&self, name: &str) -> Option<MeasureId> {
        self.vocabulary.measures.get(name)
    }

    fn find(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.vocabulary.measures.find(name).map_err(|unknown| match self.facts.names.get(name) {
            Some(_) => {
                let cause = format!("{name:?} is a fact, and facts are not measures");
                Mistake::new(cause, "use the measure that the fact is read from, or put the fact in needs or wants").word(name)
            }
            None => unknown,
        })
    }
}

impl RulesCompiler<'_> {
    /// A measure, or a formula in its place.
    fn measure(&mut self, text: &str) -> Result<MeasureId, Mistake> {
        let formula = Formula::compile(text, self)?;
        self.vocabulary.measure_of(text, formula)
    }

    fn factor(
        &mut self,
        text: &str,
        curve: &Curve,
        checker: &mut Checker,
    ) -> Option<(MeasureId, Curve)> {
        checker.ok(curve.check());
        Some((checker.ok(self.measure(text))?, curve.clone()))
    }

    fn checks(&mut self, field: &'static str, tests: &[Test], checker: &mut Checker) -> Vec<Check> {
        let check = |test: &Test| {
            let check = match test {
                Test::Known(target) => self.vocabulary.targets.find(target).map(Check::Known),
                Test::Unknown(target) => self.vocabulary.targets.find(target).map(Check::Unknown),
                Test::Above(text, bound) => self.measure(text).map(|id| Check::Above(id, *bound)),
                Test::Below(text, bound) => self.measure(text).map(|id| Check::Below(id, *bound)),
                Test::Any(tests) => Ok(Check::Any(self.checks(field, tests, checker))),
            };
            checker.keep(field, check)
        };
        tests.iter().filter_map(check).collect()
    }

    fn needs(
        &mut self,
        field: &'static str,
        conditions: &Option<Vec<Condition>>,
        checker: &mut Checker,
    ) -> Vec<Need> {
        self.facts
            .needs(conditions.as_deref().unwrap_or_default(), |mistake| {
                checker.report(mistake.field(field))
            })
    }

    fn fact(&mut self, spec: &FactSpec, checker: &mut Checker) -> Sensing {
        match &spec.is {
            None => Sensing::None,
            Some(Definition::When(tests)) => {
                checker.keep("is", self.facts.use_as(&spec.name, FactType::Flag));
                Sensing::Cases(vec![(1, self.checks("is", tests, checker))])
            }
            Some(Definition::Count(text)) => {
                let measure = self
                    .facts
                    .use_as(&spec.name, FactType::Counter)
                    .and(self.measure(text));
                checker
                    .keep("is", measure)
                    .map_or(Sensing::None, Sensing::Count)
            }
            Some(Definition::OneOf(cases)) => {
                let case = |(value, tests): &(String, Vec<Test>)| {
                    let (_, value) = checker.keep("is", self.facts.one_of(&spec.name, value))?;
                    Some((value, self.checks("is", tests, checker)))
                };
                Sensing::Cases(cases.iter().filter_map(case).collect())
            }
        }
    }

    fn claim(&mut self, spec: &ClaimSpec) -> Result<Claim, Mistake> {
        let target = self.vocabulary.targets.find(&spec.target)?;
        let claimed = format!("{}.claimed", &self.vocabulary.targets[target]);
        let unkept = || {
            Mistake::new(
                format!("a claim takes the measure {claimed:?}"),
                "add it to the vocabulary, or use a blackboard",
            )
        };
        let held = self.vocabulary.measures.get(&claimed).ok_or_else(unkept)?;
        let written = [&spec.amount, &spec.out_of]
            .map(|quantity| quantity.clone().unwrap_or(Quantity::Number(1.0)));
        let [amount, out_of] = written.each_ref().map(|quantity| {
            in_range(quantity.number().unwrap_or(0.0), 0.0..=MAX_NUMBER)?;
            quantity.compile(self)
        });
        let (amount, out_of) = (amount?, out_of?);
        if let [Some(share), Some(whole)] = written.each_ref().map(Quantity::number)
            && share > whole
        {
            let cause = format!("a claim of {share} out of {whole} is never granted");
            return Err(Mistake::new(cause, "say how much there is in `out_of`"));
        }
        let total = Formula::apply(Operation::Add, Formula::Measure(held), amount.clone());
        let [share, whole] = written.map(|quantity| match quantity {
            Quantity::Formula(text) if text.contains(' ') => format!("({text})"),
            other => other.to_string(),
        });
        let text = format!("{claimed} + {share} <= {whole}");
        let fits = self.vocabulary.measure_of(
            &text,
            Formula::apply(Operation::AtMost, total, out_of.clone()),
        )?;
        Ok(Claim {
            target,
            fits,
            claimed: held,
            is_place: spec.amount.is_none(),
            is_optional: spec.optional,
            amount,
            out_of,
        })
    }

    /// The action is `None` if it has no verb.
    fn action<V: Clone>(
        &mut self,
        spec: &ActionSpec<V>,
        sensing: &[Sensing],
        checker: &mut Checker,
    ) -> (Option<Action<V>>, Operator) {
        let needs = self.needs("needs", &spec.needs, checker);
        let effects = spec.effects.as_deref().unwrap_or_default();
        let changes = self
            .facts
            .changes(effects, |mistake| checker.report(mistake.field("effects")));
        let target = spec
            .target
            .as_ref()
            .and_then(|name| checker.keep("target", self.vocabulary.targets.find(name)));
        let mut checks = self.checks(
            "checks",
            spec.checks.as_deref().unwrap_or_default(),
            checker,
        );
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
        let claims = checker.each_ok(
            "claims",
            spec.claims.as_deref().unwrap_or_default(),
            |claim| self.claim(claim),
        );
        let required = claims
            .iter()
            .filter(|claim| !claim.is_optional && Some(claim.target) != target);
        checks.extend(required.map(|claim| Check::Known(claim.target)));
        checks.extend(claims.iter().map(|claim| Check::Above(claim.fits, 0.0)));
        if spec.target.is_none() {
            let aimless = [
                (
                    "cost_per_distance",
                    spec.cost_per_distance,
                    "a walk has no target",
                ),
                ("reach", spec.reach, "there is no target to reach"),
            ];
            for (field, _, cause) in aimless.into_iter().filter(|(_, value, _)| value.is_some()) {
                checker.add(field, cause, "add target: \"…\"");
            }
        }
        let extra_costs = checker.each(
            "extra_costs",
            spec.extra_costs.as_deref().unwrap_or_default(),
            |checker, (text, curve, cost)| {
                let (measure, curve) = self.factor(text, curve, checker)?;
                Some((
                    measure,
                    curve,
                    checker.ok(in_range(*cost, 0.0..=MAX_NUMBER))?,
                ))
            },
        );
        let cost_per_distance = number(
            "cost_per_distance",
            spec.cost_per_distance.unwrap_or(0.0),
            checker,
        );
        let no_verb = || {
            Mistake::new(
                format!("the action {:?} has no verb", spec.name),
                "add verb: …",
            )
        };
        let action = checker
            .keep("name", spec.verb.clone().ok_or_else(no_verb))
            .map(|verb| Action {
                says: spec.says.clone(),
                reach: spec.reach.map(|reach| number("reach", reach, checker)),
                runs_to_end: spec.runs_to_end.unwrap_or(false) || changes.is_empty(),
                cost: spec.cost.unwrap_or(1),
                verb,
                target,
                claims,
                extra_costs,
                cost_per_distance,
                checks,
            });
        let walks_to = target.filter(|_| spec.cost_per_distance.is_some());
        (
            action,
            Operator {
                needs,
                changes,
                walks_to,
            },
        )
    }

    fn persistence(&mut self, kind: &GoalKind, checker: &mut Checker) -> Persistence {
        match *kind {
            GoalKind::Achieve => Persistence::Achieve,
            GoalKind::Perform => Persistence::Perform,
            GoalKind::Maintain {
                ref measure,
                wake,
                rest,
            } => {
                if wake == rest {
                    checker.add(
                        "kind",
                        "wake and rest are equal",
                        "leave a gap between them",
                    );
                }
                let measure = checker.keep("kind", self.measure(measure));
                measure.map_or(Persistence::Achieve, |measure| Persistence::Maintain {
                    measure,
                    wake,
                    rest,
                })
            }
        }
    }

    /// `None` once the goals together are too large.
    fn goal(
        &mut self,
        spec: &GoalSpec,
        operators: &[Operator],
        operator_index: &mut OperatorIndex,
        checker: &mut Checker,
    ) -> Option<Goal> {
        let wants = self.needs("wants", &spec.wants, checker);
        let listed = spec.plan.as_deref().unwrap_or_default();
        let steps = checker.each_ok("plan", listed, |name| self.action_names.find(name));
        let has_wants = spec.wants.as_ref().is_some_and(|wants| !wants.is_empty());
        if !has_wants && listed.is_empty() {
            let fix = "add wants: [Is(\"…\")], or list its actions in plan: […]";
            checker.add(
                "name",
                format!("the goal {:?} wants nothing", spec.name),
                fix,
            );
        }
        let usual_kind = if has_wants {
            GoalKind::Achieve
        } else {
            GoalKind::Perform
        };
        let persistence = self.persistence(spec.kind.as_ref().unwrap_or(&usual_kind), checker);
        let mut factors = Vec::new();
        for (field, written) in [
            ("factors", &spec.factors),
            ("add_factors", &spec.add_factors),
        ] {
            factors.extend(checker.each(
                field,
                written.as_deref().unwrap_or_default(),
                |checker, (text, curve)| self.factor(text, curve, checker),
            ));
        }
        let mut task = if steps.is_empty() {
            checker.keep(
                "wants",
                PlanningTask::new(&wants, operator_index, &self.facts, LIMITS),
            )?
        } else {
            checker.keep("plan", sequence::task(&steps, operators, &mut self.facts))?
        };
        task.near_enough = number("near_enough", spec.near_enough.unwrap_or(0.0), checker);
        let goals = self.goal_names;
        Some(Goal {
            about: spec.about.clone().unwrap_or_default(),
            weight: number("weight", spec.weight.unwrap_or(1.0), checker),
            part_of: spec
                .part_of
                .as_ref()
                .and_then(|name| checker.keep("part_of", goals.find(name))),
            tags: spec.tags.clone().unwrap_or_default(),
            for_each: spec
                .for_each
                .as_ref()
                .and_then(|name| checker.keep("for_each", self.vocabulary.targets.find(name))),
            inhibits: spec
                .inhibits
                .iter()
                .flatten()
                .filter_map(|name| checker.keep("inhibits", goals.find(name)))
                .collect(),
            commitment: number("commitment", spec.commitment.unwrap_or(0.15), checker),
            holds_for: number("holds_for", spec.holds_for.unwrap_or(0.0), checker),
            retry_after: number("retry_after", spec.retry_after.unwrap_or(1.0), checker),
            wants: if has_wants && !steps.is_empty() {
                wants
            } else {
                task.wanted().collect()
            },
            persistence,
            factors,
            steps,
            task,
        })
    }
}
