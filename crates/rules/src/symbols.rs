//! Symbol tables: the names that the formulas and effects of one kind of holder can use.

use ironwill_mind::formula::Lookup;
use ironwill_mind::{FactSpec, GoalId, Id, MeasureId, Mistake, Names, TargetId, Test, Vocabulary};

use crate::formula::{Formula, Quantity};
use crate::measure::{Measure, MeasureFamily};
use crate::{CompiledCall, MindKind, MindRegistry, Tables};

#[derive(Clone, Copy)]
pub struct SymbolTable<'a> {
    pub kind: MindKind,
    pub names: &'a Tables,
    pub unit_goals: &'a Names<GoalId>,
    pub registry: &'a MindRegistry,
    pub vocabulary: &'a Vocabulary,
    pub measures: &'a [Measure],
    /// Used only to explain that an unknown measure is the name of a fact.
    pub facts: &'a [FactSpec],
    /// The sensor of each target.
    pub sensors: &'a [CompiledCall],
}

impl Lookup<MeasureId> for SymbolTable<'_> {
    fn find(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.measure(name)
    }

    fn get(&self, name: &str) -> Option<MeasureId> {
        // A formula that stands in place of a measure has an id only in one team's rules.
        let found = self.vocabulary.measures.get(name);
        found.filter(|id| id.index() < self.vocabulary.named_count())
    }
}

impl SymbolTable<'_> {
    pub fn measure(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.get(name).ok_or_else(|| {
            let (cause, fix) = if self.names.vars.get(name).is_some() {
                (
                    "is a variable of another sort of holder",
                    "give it another `of`, or read it as it.NAME in a query",
                )
            } else if self
                .facts
                .iter()
                .any(|fact| fact.name.eq_ignore_ascii_case(name))
            {
                (
                    "is a fact, and facts are not measures",
                    "use the measure that the fact is read from",
                )
            } else if name.to_lowercase().starts_with("it.") {
                (
                    "is a measure of a query's candidate",
                    "give it as the query's value, and read TARGET.value here",
                )
            } else {
                let unknown = || Mistake::new(format!("unknown measure {name:?}"), "");
                return self
                    .vocabulary
                    .measures
                    .find(name)
                    .err()
                    .unwrap_or_else(unknown);
            };
            Mistake::new(format!("{name:?} {cause}"), fix).word(name)
        })
    }

    pub fn target(&self, name: &str) -> Result<TargetId, Mistake> {
        self.vocabulary.targets.find(name)
    }

    /// A target that can list all its results. A memory can, and so another team's placeholder.
    pub(crate) fn query_target(&self, name: &str) -> Result<TargetId, Mistake> {
        let target = self.target(name)?;
        let single = || {
            let cause = format!("the target {name:?} has no list of results");
            Mistake::new(
                cause,
                "give it a query, such as find: Count(of: Units, within: 3)",
            )
            .word(name)
        };
        let traits = &self.sensors[target.index()].traits;
        (traits.has_results || traits.is_memory)
            .then_some(target)
            .ok_or_else(single)
    }

    /// Improves the fix for each unknown measure whose name looks like something else.
    pub fn clarify(&self, mistakes: &mut [Mistake]) {
        for mistake in mistakes {
            let unknown = mistake.cause.strip_prefix("unknown measure \"");
            let Some(name) = unknown.and_then(|rest| rest.strip_suffix('"')) else {
                continue;
            };
            let is_of_a_target = |&(target, var): &(&str, &str)| {
                self.vocabulary
                    .targets
                    .get(target)
                    .and(self.names.vars.get(var))
                    .is_some()
            };
            if let Some((target, var)) = name.split_once('.').filter(is_of_a_target) {
                mistake.fix =
                    format!("give its query value: \"it.{var}\", and read {target}.value");
            } else if let Err(better) = self.measure(name) {
                (mistake.cause, mistake.fix) = (better.cause, better.fix);
            }
        }
    }

    pub fn formula(&self, text: &str) -> Result<Formula<MeasureId>, Mistake> {
        Formula::compile(text, self)
    }

    pub fn quantity(&self, quantity: &Quantity) -> Result<Formula<MeasureId>, Mistake> {
        quantity.compile(self)
    }

    pub fn test(&self, test: &Test) -> Result<Formula<MeasureId>, Mistake> {
        Formula::of_test(test, self)
    }

    /// Whether `name` is a measure, but not of that `family`.
    pub fn has_other_than(&self, family: MeasureFamily, name: &str) -> bool {
        self.vocabulary
            .measures
            .get(name)
            .is_some_and(|id| self.measures[id.index()].family != family)
    }
}
