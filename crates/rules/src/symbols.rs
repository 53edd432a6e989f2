//! Symbol tables: the names that the formulas and effects of one kind of holder can use.

use ironwill_mind::{FactSpec, Id, MeasureId, Mistake, TargetId, Test, Vocabulary};

use crate::formula::{Formula, Quantity};
use crate::measure::{LocalNames, Measure, MeasureFamily, MeasureNames};
use crate::section::Section;
use crate::spec::entry_names;
use crate::{CallTraits, Registry, RuleFile, Tables, VarScope};

#[derive(Clone, Copy)]
pub struct SymbolTable<'a> {
    pub names: &'a Tables,
    pub vocabulary: &'a Vocabulary,
    pub measures: &'a [Measure],
    /// Used only to explain that an unknown measure is the name of a fact.
    pub facts: &'a [FactSpec],
    /// The sensor of each target, if the holder is a unit.
    pub sensors: &'a [CallTraits],
}

impl SymbolTable<'_> {
    pub fn measure(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.vocabulary.measures.find(name).map_err(|unknown| {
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
                return unknown;
            };
            Mistake::new(format!("{name:?} {cause}"), fix).word(name)
        })
    }

    pub fn target(&self, name: &str) -> Result<TargetId, Mistake> {
        if self.vocabulary.targets.is_empty() {
            let fix = "give the units a routine whose target is the building";
            return Err(Mistake::new("buildings and teams have no targets", fix).word(name));
        }
        self.vocabulary.targets.find(name)
    }

    /// Improves the fix for an unknown measure in a goal, a fact or an action, when the name looks
    /// like something else.
    pub fn clarify(&self, mut mistake: Mistake) -> Mistake {
        let Some(name) = mistake
            .cause
            .strip_prefix("unknown measure \"")
            .and_then(|rest| rest.strip_suffix('"'))
        else {
            return mistake;
        };
        let is_of_a_target = |(target, var)| {
            self.vocabulary
                .targets
                .get(target)
                .and(self.names.vars.get(var))
                .is_some()
        };
        if self.formula(name).is_ok() {
            mistake.fix = "a formula cannot stand here: give it a name in `measures`, and use that"
                .to_owned();
        } else if let Some((target, var)) =
            name.split_once('.').filter(|&parts| is_of_a_target(parts))
        {
            mistake.fix = format!("give its query value: \"it.{var}\", and read {target}.value");
        } else if let Err(better) = self.measure(name) {
            (mistake.cause, mistake.fix) = (better.cause, better.fix);
        }
        mistake
    }

    pub fn formula(&self, text: &str) -> Result<Formula<MeasureId>, Mistake> {
        Formula::compile(text, &|name| self.measure(name))
    }

    pub fn quantity(&self, quantity: &Quantity) -> Result<Formula<MeasureId>, Mistake> {
        quantity.compile(&|name| self.measure(name))
    }

    pub fn test(&self, test: &Test) -> Result<Formula<MeasureId>, Mistake> {
        Formula::of_test(test, &|name| self.measure(name))
    }

    /// Whether `name` is a measure, but not of that `family`.
    pub fn has_other_than(&self, family: MeasureFamily, name: &str) -> bool {
        self.vocabulary
            .measures
            .get(name)
            .is_some_and(|id| self.measures[id.index()].family != family)
    }
}

/// The measures of one kind of holder.
pub(super) struct MeasureSymbols {
    pub vocabulary: Vocabulary,
    pub measures: Vec<Measure>,
}

impl MeasureSymbols {
    /// The measures of units, of squads, of commanders, and of buildings and teams, in that order.
    pub fn all(file: &RuleFile, registry: &Registry, names: &Tables) -> [Self; 4] {
        let expand = |measures: &MeasureNames, own: LocalNames, scopes: &[VarScope]| {
            let vars = file
                .vars
                .iter()
                .map(|var| scopes.contains(&var.of.unwrap_or_default()))
                .collect();
            let (vocabulary, measures) = measures.expand(names, &LocalNames { vars, ..own });
            Self {
                vocabulary,
                measures,
            }
        };
        let of_units = LocalNames {
            targets: entry_names(&file.targets),
            goals: entry_names(&file.goals),
            actions: entry_names(&file.actions),
            derived: entry_names(&file.measures),
            vars: Vec::new(),
        };
        use VarScope::*;
        [
            expand(&registry.unit_measures, of_units, &[Unit, Squad, Team]),
            expand(
                &registry.squad_measures,
                section_names(&file.squads, registry.squad_targets.names().collect()),
                &[Squad, Team],
            ),
            expand(
                &registry.commander_measures,
                section_names(&file.command, registry.commander_targets.names().collect()),
                &[Team],
            ),
            expand(
                &registry.holder_scope_measures,
                LocalNames::default(),
                &[Building, Team],
            ),
        ]
    }

    pub fn symbols<'a>(
        &'a self,
        names: &'a Tables,
        facts: &'a [FactSpec],
        sensors: &'a [CallTraits],
    ) -> SymbolTable<'a> {
        SymbolTable {
            names,
            vocabulary: &self.vocabulary,
            measures: &self.measures,
            facts,
            sensors,
        }
    }
}

fn section_names<'a, V>(section: &'a Section<V>, targets: Vec<&'a str>) -> LocalNames<'a> {
    LocalNames {
        targets,
        goals: entry_names(&section.goals),
        derived: entry_names(&section.measures),
        ..LocalNames::default()
    }
}
