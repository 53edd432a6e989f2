//! Warnings about tests, factors and wants that lie outside the range of their measure.

use ironwill_mind::formula::Operation;
use ironwill_mind::formula::range::{ANY, Range};
use ironwill_mind::{
    Condition, Curve, Definition, Description, GoalKind, Id, MeasureId, Mistake, Test, Vocabulary,
};
use ironwill_rules::{
    Effect, Formula, Lifecycle, Measure, MindKind, MindRules, Rulebook, Section, Term, VarScope,
};

use super::effects::routine_keys;
use crate::{Comparison, HolderSelector};

/// Works out the ranges of the measures of one kind of mind.
#[derive(Clone, Copy)]
struct MeasureRanges<'a> {
    rules: &'a Rulebook,
    mind: &'a MindRules,
    vocabulary: &'a Vocabulary,
    /// Whether the holder sees nobody, like a team or a building without `sight`.
    is_blind: bool,
}

impl<'a> MeasureRanges<'a> {
    fn of(rules: &'a Rulebook, kind: MindKind) -> Self {
        Self {
            rules,
            mind: rules.of(kind),
            vocabulary: rules.of(kind).vocabulary(),
            is_blind: false,
        }
    }

    fn of_holders(rules: &'a Rulebook, sight: f32) -> Self {
        Self {
            is_blind: sight == 0.0,
            ..Self::of(rules, MindKind::Building)
        }
    }

    fn range(&self, id: MeasureId) -> Range {
        match (self.vocabulary.formula(id), self.mind.measures[id.index()]) {
            (Some(formula), _) => formula.range(&|id| self.range(id)),
            (
                _,
                Measure {
                    pattern: "allies" | "enemies",
                    ..
                },
            ) if self.is_blind => (0.0, 0.0),
            (_, measure) => self.range_of(measure, self.vocabulary.description(id)),
        }
    }

    fn range_of(&self, measure: Measure, description: Option<&Description>) -> Range {
        match measure.var() {
            Some(var) => self.rules.variable(var).limits(),
            None if description.is_some_and(Description::is_fraction) => (0.0, 1.0),
            None => ANY,
        }
    }

    fn describe_range(&self, id: MeasureId) -> String {
        describe_range(&self.vocabulary.measures[id], self.range(id))
    }

    fn formula(&self, test: &Formula<MeasureId>) -> Option<Mistake> {
        constant_test(test, &|id| self.range(id), &|id| {
            self.vocabulary.measures[id].to_owned()
        })
    }

    fn test(&self, test: &Test) -> Option<Mistake> {
        self.formula(&Formula::of_test(test, &self.vocabulary.measures).ok()?)
    }

    fn effects(&self, effects: &[Effect]) -> Option<Mistake> {
        let tests = Effect::flatten(effects).into_iter().flat_map(|effect| {
            if let Effect::If(tests, _) = effect {
                &tests[..]
            } else {
                &[]
            }
        });
        tests.into_iter().find_map(|test| self.formula(test))
    }

    fn factor(&self, name: &str, curve: &Curve) -> Option<Mistake> {
        let id = self.vocabulary.measures.get(name)?;
        let (low, high) = self.range(id);
        let cause = || format!("this factor is always 0, since {}", self.describe_range(id));
        (low < high && curve.range_between(low, high).1 == 0.0)
            .then(|| Mistake::new(cause(), "move the curve into that range").word(name))
    }

    fn maintain_thresholds(&self, kind: &GoalKind) -> Option<Mistake> {
        let GoalKind::Maintain {
            measure,
            wake,
            rest,
        } = kind
        else {
            return None;
        };
        let id = self.vocabulary.measures.get(measure)?;
        let (low, high) = self.range(id);
        let (wakes, rests) = if wake < rest {
            (low < *wake, high >= *rest)
        } else {
            (high > *wake, low <= *rest)
        };
        let never = if !wakes {
            "wakes"
        } else {
            (!rests).then_some("rests again")?
        };
        Some(Mistake::new(
            format!("the goal never {never}, since {}", self.describe_range(id)),
            "move wake and rest into that range",
        ))
    }

    fn counter(&self, condition: &Condition) -> Option<Mistake> {
        let (Condition::AtLeast(name, bound) | Condition::Below(name, bound)) = condition else {
            return None;
        };
        let id = self.vocabulary.measures.get(name)?;
        let (low, high) = self.range(id);
        let can_hold = if matches!(condition, Condition::AtLeast(..)) {
            high >= *bound as f32
        } else {
            low < *bound as f32
        };
        (!can_hold).then(|| {
            Mistake::new(
                format!("this can never hold, since {}", self.describe_range(id)),
                "use a number in that range",
            )
            .word(name)
        })
    }

    fn section<V>(&self, section: &Section<V>) -> Vec<Mistake> {
        let mut warnings = Vec::new();
        for fact in &section.facts {
            let tests = match &fact.is {
                Some(Definition::When(tests)) => tests.iter().collect(),
                Some(Definition::OneOf(cases)) => {
                    cases.iter().flat_map(|(_, tests)| tests).collect()
                }
                _ => Vec::new(),
            };
            warnings.extend(
                tests.into_iter().filter_map(|test| {
                    Some(self.test(test)?.field("is").named("facts", &fact.name))
                }),
            );
        }
        // A fact with the same name as the measure would shadow it.
        let is_a_measure = |condition: &&Condition| match condition {
            Condition::AtLeast(name, _) | Condition::Below(name, _) => section
                .facts
                .iter()
                .all(|fact| !fact.name.eq_ignore_ascii_case(name)),
            _ => false,
        };
        for goal in &section.goals {
            let factors = goal
                .factors
                .iter()
                .chain(&goal.add_factors)
                .flatten()
                .filter_map(|(name, curve)| self.factor(name, curve));
            let wants = goal
                .wants
                .iter()
                .flatten()
                .filter(is_a_measure)
                .filter_map(|wanted| Some(self.counter(wanted)?.field("wants")));
            let maintain_thresholds = goal
                .kind
                .as_ref()
                .and_then(|kind| Some(self.maintain_thresholds(kind)?.field("kind")));
            warnings.extend(
                factors
                    .chain(wants)
                    .chain(maintain_thresholds)
                    .map(|warning| warning.named("goals", &goal.name)),
            );
        }
        for (action, does) in section.actions.iter().zip(&self.mind.does) {
            let checks = action
                .checks
                .iter()
                .flatten()
                .filter_map(|test| Some(self.test(test)?.field("checks")));
            let needs = action
                .needs
                .iter()
                .flatten()
                .filter(is_a_measure)
                .filter_map(|need| Some(self.counter(need)?.field("needs")));
            let does = self.effects(does).map(|warning| warning.field("does"));
            warnings.extend(
                checks
                    .chain(needs)
                    .chain(does)
                    .map(|warning| warning.named("actions", &action.name)),
            );
        }
        warnings
    }

    fn lifecycle(&self, lifecycle: &Lifecycle, written: usize) -> Vec<Mistake> {
        let routines = lifecycle
            .routines
            .iter()
            .enumerate()
            .filter_map(|(index, routine)| {
                let warning = routine
                    .when
                    .iter()
                    .find_map(|test| self.formula(test))
                    .or(self.effects(&routine.does))?;
                Some(warning.within(routine_keys(index, written)))
            });
        let ends = [
            ("on_start", &lifecycle.on_start),
            ("on_death", &lifecycle.on_death),
        ];
        routines
            .chain(
                ends.into_iter()
                    .filter_map(|(field, effects)| Some(self.effects(effects)?.field(field))),
            )
            .collect()
    }
}

fn describe_range(name: &str, (low, high): Range) -> String {
    match (low > ANY.0, high < ANY.1) {
        _ if low == high => format!("{name} is always {low}"),
        (true, false) => format!("{name} is at least {low}"),
        (false, true) => format!("{name} is at most {high}"),
        _ => format!("{name} runs from {low} to {high}"),
    }
}

/// Warns if `test`, or one of its alternatives, always has the same result because of the range of
/// its measure.
fn constant_test<M: Copy>(
    test: &Formula<M>,
    range: &impl Fn(M) -> Range,
    name: &impl Fn(M) -> String,
) -> Option<Mistake> {
    let (operation, measured, bound) = match test {
        Formula::Sum(choices) => {
            return choices
                .iter()
                .find_map(|choice| constant_test(choice, range, name));
        }
        Formula::Apply(operation @ (Operation::Above | Operation::Below), sides)
            if let Formula::Number(bound) = sides[1] =>
        {
            (*operation, &sides[0], bound)
        }
        _ => return None,
    };
    let (low, high) = measured.range(range);
    let (never, always) = if operation == Operation::Above {
        (high <= bound, low > bound)
    } else {
        (low >= bound, high < bound)
    };
    let outcome = if never {
        "never"
    } else {
        always.then_some("always")?
    };
    let what = if let Formula::Measure(measure) = *measured {
        name(measure)
    } else {
        "its formula".to_owned()
    };
    let cause = format!(
        "the test against {bound} {outcome} passes, since {}",
        describe_range(&what, (low, high))
    );
    Some(Mistake::new(
        cause,
        "use a number in that range, or widen the range",
    ))
}

pub(super) fn warnings(rules: &Rulebook) -> Vec<Mistake> {
    let (spec, units) = (&rules.spec, MeasureRanges::of(rules, MindKind::Unit));
    let mut warnings = Vec::new();
    for kind in MindKind::ALL {
        let ranges = MeasureRanges::of(rules, kind);
        let own = ranges
            .section(&spec.section(kind))
            .into_iter()
            .chain(of_queries(&ranges));
        warnings.extend(own.map(|warning| warning.within(kind.key())));
    }
    for ((kind, name), spec) in rules.names.kinds.iter().zip(&spec.kinds) {
        let own = units.lifecycle(
            &rules.kind(kind).lifecycle,
            spec.routines.as_ref().map_or(0, Vec::len),
        );
        warnings.extend(own.into_iter().map(|warning| warning.named("kinds", name)));
    }
    for ((kind, name), spec) in rules.names.buildings.iter().zip(&spec.buildings) {
        let kind = rules.building(kind);
        let own = MeasureRanges::of_holders(rules, kind.sight)
            .lifecycle(&kind.lifecycle, spec.routines.as_ref().map_or(0, Vec::len));
        warnings.extend(
            own.into_iter()
                .map(|warning| warning.named("buildings", name)),
        );
    }
    let squads = MeasureRanges::of(rules, MindKind::Squad);
    for (action, name) in rules.squads.actions().iter() {
        let own = rules
            .tactic(action)
            .ends_when
            .iter()
            .filter_map(|test| squads.formula(test));
        warnings.extend(own.map(|warning| {
            warning
                .field("verb")
                .named("actions", name)
                .within(MindKind::Squad.key())
        }));
    }
    for (id, name) in rules.names.vars.iter() {
        let var = rules.variable(id);
        let rates = var
            .rate
            .iter()
            .filter(|_| var.of == VarScope::Team)
            .flat_map(Formula::measures);
        if let Some(&target) = rules.structures.required_targets(rates, []).first() {
            let target = &rules.structures.vocabulary().targets[target];
            let cause = format!("a team finds no targets, so its rate never knows of {target:?}");
            warnings.push(
                Mistake::new(cause, "change the variable in a building's routine")
                    .named("vars", name),
            );
        }
    }
    for (kind, name) in rules.names.pickups.iter() {
        warnings.extend(
            units
                .effects(&rules.pickup(kind).does)
                .map(|warning| warning.field("does").named("pickups", name)),
        );
    }
    warnings
}

fn of_queries(ranges: &MeasureRanges) -> Vec<Mistake> {
    let MeasureRanges {
        rules,
        mind,
        vocabulary,
        ..
    } = *ranges;
    let range = |term| match term {
        Term::Own(measure) | Term::WithCandidate(measure) => ranges.range(measure),
        Term::It(feature) => ranges.range_of(
            feature.measure,
            Some(&feature.entry(&rules.registry.minds[mind.kind]).description),
        ),
    };
    let name = |term| match term {
        Term::Own(measure) | Term::WithCandidate(measure) => {
            vocabulary.measures[measure].to_owned()
        }
        Term::It(feature) => feature
            .measure
            .var()
            .map_or("its measure".to_owned(), |var| {
                format!("it.{}", &rules.names.vars[var])
            }),
    };
    let queries = mind.written_queries().filter(|(_, query)| !query.is_shared);
    let tests = queries.flat_map(|(own, query)| query.tests().iter().map(move |test| (own, test)));
    tests
        .filter_map(|(own, test)| {
            Some(
                constant_test(&test.formula, &range, &name)?
                    .field("find")
                    .named("targets", own),
            )
        })
        .collect()
}

fn measures_of<'a>(holders: &HolderSelector, rules: &'a Rulebook) -> MeasureRanges<'a> {
    match holders {
        HolderSelector::Units(_) => MeasureRanges::of(rules, MindKind::Unit),
        HolderSelector::BuildingsOf(kind) => {
            MeasureRanges::of_holders(rules, rules.building(*kind).sight)
        }
        HolderSelector::Buildings(_) => MeasureRanges::of_holders(rules, f32::MAX),
        HolderSelector::Team(_) => MeasureRanges::of_holders(rules, 0.0),
    }
}

/// Warns of a comparison that has the same result under every team's rules. A bound at the very end
/// of the range is allowed, since an expectation may check that a variable stays within its limits.
pub(super) fn of_comparison<'a>(
    comparison: &Comparison,
    rulebooks: impl Iterator<Item = &'a Rulebook>,
) -> Option<Mistake> {
    let ranges = rulebooks.map(|rules| {
        let measures = measures_of(&comparison.holders, rules);
        comparison.formula.range(&|id| measures.range(id))
    });
    let (low, high) = ranges.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
    let Comparison {
        bound,
        at_least,
        texts: [_, measure],
        ..
    } = comparison;
    let is_at_least = if *bound > high {
        false
    } else {
        (*bound < low).then_some(true)?
    };
    let outcome = if is_at_least == *at_least {
        "always"
    } else {
        "never"
    };
    let cause = format!(
        "the condition against {bound} {outcome} holds, since {}",
        describe_range(measure, (low, high))
    );
    Some(Mistake::new(cause, "use a number in that range").word(measure))
}

pub(super) fn of_trigger(
    who: &HolderSelector,
    does: &[Effect],
    rules: &Rulebook,
) -> Option<Mistake> {
    Some(measures_of(who, rules).effects(does)?.field("does"))
}
