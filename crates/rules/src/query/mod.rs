//! Queries: sensors that rules build from a generator of candidates, tests, factors and costs.

mod feature;
mod simple_costs;

use ironwill_mind::{
    Checker, Curve, GoalId, Layered, MeasureId, Mistake, Names, TargetId, Test, at_most,
};
use ironwill_text::Call;
use serde::{Deserialize, Serialize};

pub use self::feature::{AnyKind, Feature};
pub(crate) use self::simple_costs::SimpleCosts;
use crate::formula::{Formula, Quantity};
use crate::spec::QuerySpec;
use crate::symbols::SymbolTable;
use crate::{CallTraits, SECONDS, TargetTypes};

/// The maximum length of each of a query's lists.
const MAX_CLAUSES: usize = 64;
/// The default radius of a query over ground, in cells.
const DEFAULT_RADIUS: f32 = 6.0;
const MAX_GROUND_RADIUS: f32 = 15.0;
const SLOW_QUERY_INTERVAL: f32 = 0.6;
/// How many cells nearer another candidate must be to replace the current one, in a query that
/// gives no costs.
const CURRENT_TARGET_BONUS: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Generator {
    Allies,
    Enemies,
    Strangers,
    Buildings,
    Deposits,
    Pickups,
    Signals,
    Cover,
    Cells,
    Foes,
    Workings,
    Refuges,
    Shelters,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gives {
    #[default]
    Best,
    Count,
    Middle,
}

/// A measure in a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Own(MeasureId),
    It(Feature),
}

/// A test, a factor or a cost, with its parameter: a factor's curve or a cost's weight.
#[derive(Clone, Debug)]
pub struct QueryClause<T> {
    pub formula: Formula<Term>,
    pub parameter: T,
    /// Whether evaluation is deferred until it can affect the result. Until then the best value is
    /// assumed.
    pub is_deferred: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub gives: Gives,
    pub of: Generator,
    /// An empty list allows every kind.
    pub kinds: Vec<AnyKind>,
    pub within: Option<f32>,
    pub around: Option<TargetId>,
    pub tests: Vec<QueryClause<()>>,
    pub factors: Vec<QueryClause<Curve>>,
    pub costs: Vec<QueryClause<f32>>,
    /// A faster form of `costs`, if they are simple enough.
    pub simple_costs: Option<SimpleCosts>,
    pub value: Option<Formula<Term>>,
    pub commitment: f32,
    /// Seconds between searches for a better candidate.
    pub every: f32,
    pub keep: bool,
    pub lead: f32,
}

impl Generator {
    pub fn is_ground(self) -> bool {
        matches!(
            self,
            Self::Cover | Self::Cells | Self::Refuges | Self::Shelters
        )
    }

    /// Whether the generator has its own rule for when to search again.
    pub fn is_standard(self) -> bool {
        matches!(
            self,
            Self::Foes | Self::Workings | Self::Refuges | Self::Shelters
        )
    }
}

impl QuerySpec {
    /// The query that `call` names, with the call's arguments layered on top. `None` if it names no
    /// query.
    pub(super) fn called(call: &Call, named: &[Self]) -> Option<Result<Self, Vec<Mistake>>> {
        let word = call.word().ok()?;
        let plain = || {
            ron::from_str(word).ok().map(|gives| Self {
                gives: Some(gives),
                ..Self::default()
            })
        };
        let mut spec = named
            .iter()
            .find(|spec| spec.name == word)
            .cloned()
            .or_else(plain)?;
        Some(call.arguments().map(|given| {
            spec.overlay(given);
            spec
        }))
    }

    pub(super) fn traits(&self) -> CallTraits {
        use Generator::*;
        let finds = match self.of {
            _ if self.gives == Some(Gives::Middle) => TargetTypes::PLACES,
            Some(Allies | Strangers) => TargetTypes::UNITS,
            Some(Enemies | Foes) => TargetTypes::ENEMIES,
            Some(Buildings) => TargetTypes::BUILDINGS,
            Some(Deposits | Workings) => TargetTypes::DEPOSITS,
            Some(Pickups) => TargetTypes::PICKUPS,
            _ => TargetTypes::PLACES,
        };
        let tells: &[&str] = match self.of {
            _ if self.gives == Some(Gives::Middle) => &[],
            Some(Enemies | Foes) => &["{}.visible", "{}.in_range", "{}.sheltered", "{}.still"],
            Some(Shelters) => &["{}.in_range", "{}.sheltered"],
            Some(Workings | Refuges) => &[],
            _ => &["{}.visible", "{}.in_range", "{}.sheltered"],
        };
        CallTraits {
            targets: finds,
            provides: tells,
            ..CallTraits::default()
        }
    }

    pub(super) fn compile(
        &self,
        symbols: &SymbolTable,
        goals: &Names<GoalId>,
        checker: &mut Checker,
    ) -> Option<Query> {
        let find = |name: &str| match name
            .split_at_checked(3)
            .filter(|(head, _)| head.eq_ignore_ascii_case("it."))
        {
            Some((_, rest)) => Feature::find(rest, symbols, goals).map(Term::It),
            None => symbols.measure(name).map(Term::Own),
        };
        let tests = clauses(
            ["tests", "add_tests"],
            [&self.tests, &self.add_tests],
            checker,
            |test: &Test| {
                let formula = Formula::of_test(test, &find)?;
                Ok(QueryClause {
                    is_deferred: is_slow(&formula),
                    formula,
                    parameter: (),
                    text: format!("{test:?}"),
                })
            },
        );
        let factors = clauses(
            ["factors", "add_factors"],
            [&self.factors, &self.add_factors],
            checker,
            |(text, curve)| {
                curve.check()?;
                let formula = Formula::compile(text, &find)?;
                Ok(QueryClause {
                    is_deferred: is_path_length(&formula),
                    formula,
                    parameter: curve.clone(),
                    text: text.clone(),
                })
            },
        );
        let defaults = Some(default_costs());
        let written = [
            if self.costs.is_some() {
                &self.costs
            } else {
                &defaults
            },
            &self.add_costs,
        ];
        let costs = clauses(
            ["costs", "add_costs"],
            written,
            checker,
            |(text, weight)| {
                let formula = Formula::compile(text, &find)?;
                Ok(QueryClause {
                    is_deferred: is_path_length(&formula) && *weight >= 0.0,
                    formula,
                    parameter: *weight,
                    text: text.clone(),
                })
            },
        );
        let of = checker.keep(
            "of",
            self.of
                .ok_or_else(|| Mistake::new("the query has no candidates", "add of: …")),
        )?;
        let gives = self.gives.unwrap_or_default();
        if of.is_standard()
            && (gives != Gives::Best
                || self.around.is_some()
                || self.keep.is_some()
                || self.every.is_some())
        {
            let cause = format!(
                "{of:?} give only the best, and have their own rule for where and when to look"
            );
            checker.add("of", cause, "use Enemies, Deposits, Cells or Cover");
        }
        let resource = self
            .resource
            .as_ref()
            .and_then(|name| checker.keep("resource", symbols.names.resources.find(name)));
        let kind = |name: &String| {
            checker.keep(
                "kinds",
                AnyKind::find(name, symbols.names).and_then(|kind| check_kind(of, kind, name)),
            )
        };
        let mut kinds: Vec<AnyKind> = self.kinds.iter().flatten().filter_map(kind).collect();
        kinds.extend(resource.map(|resource| AnyKind {
            resource: Some(resource),
            ..AnyKind::default()
        }));
        let max_radius = if of.is_ground() {
            MAX_GROUND_RADIUS
        } else {
            4096.0
        };
        let mut query = Query {
            within: self
                .within
                .map(|within| checker.bounded("within", within, 0.0..=max_radius))
                .or(of.is_ground().then_some(DEFAULT_RADIUS)),
            around: self
                .around
                .as_ref()
                .and_then(|name| checker.keep("around", symbols.vocabulary.targets.find(name))),
            value: self
                .value
                .as_ref()
                .and_then(|value: &Quantity| checker.keep("value", value.compile(&find))),
            commitment: checker.bounded(
                "commitment",
                self.commitment.unwrap_or(Query::DEFAULT_COMMITMENT),
                0.0..=1e6,
            ),
            lead: checker.bounded("lead", self.lead.unwrap_or(0.0), 0.0..=60.0),
            keep: self.keep.unwrap_or(false),
            every: 0.0,
            simple_costs: SimpleCosts::of(&costs).filter(|_| of == Generator::Foes),
            gives,
            of,
            kinds,
            tests,
            factors,
            costs,
        };
        let takes_long = of.is_ground()
            || query
                .features()
                .any(|feature| matches!(feature, Feature::Walk | Feature::Detour));
        query.every = checker.bounded(
            "every",
            self.every
                .unwrap_or(if takes_long { SLOW_QUERY_INTERVAL } else { 0.0 }),
            SECONDS,
        );
        Some(query)
    }
}

impl Query {
    pub const DEFAULT_COMMITMENT: f32 = 0.15;

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let tests = self.tests.iter().map(|clause| &clause.formula);
        let factors = self.factors.iter().map(|clause| &clause.formula);
        let costs = self.costs.iter().map(|clause| &clause.formula);
        tests
            .chain(factors)
            .chain(costs)
            .chain(&self.value)
            .flat_map(Formula::measures)
    }

    /// Whether any test, factor or cost is deferred.
    pub fn has_deferred_clauses(&self) -> bool {
        self.tests.iter().any(|clause| clause.is_deferred)
            || self.factors.iter().any(|clause| clause.is_deferred)
            || self.costs.iter().any(|clause| clause.is_deferred)
    }

    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.terms().filter_map(|term| {
            if let Term::It(feature) = term {
                Some(feature)
            } else {
                None
            }
        })
    }

    /// The measures of the unit itself that the query reads.
    pub fn own_measures(&self) -> impl Iterator<Item = MeasureId> {
        self.terms().filter_map(|term| {
            if let Term::Own(measure) = term {
                Some(measure)
            } else {
                None
            }
        })
    }
}

/// The costs of a query that gives none.
pub fn default_costs() -> Vec<(String, f32)> {
    vec![
        ("it.distance".to_owned(), 1.0),
        ("it.current".to_owned(), -CURRENT_TARGET_BONUS),
    ]
}

/// Compiles a list of clauses, followed by those of its `add_` field.
fn clauses<S, T>(
    fields: [&'static str; 2],
    lists: [&Option<Vec<S>>; 2],
    checker: &mut Checker,
    compile: impl Fn(&S) -> Result<QueryClause<T>, Mistake>,
) -> Vec<QueryClause<T>> {
    let mut all = Vec::new();
    for (field, list) in fields.into_iter().zip(lists) {
        let written = list.as_deref().unwrap_or_default();
        all.extend(checker.each(field, written, |checker, spec| {
            compile(spec)
                .map_err(|mistake| checker.report(mistake))
                .ok()
        }));
    }
    checker.keep(fields[0], at_most(MAX_CLAUSES, all.len(), fields[0]));
    all
}

fn is_slow(formula: &Formula<Term>) -> bool {
    formula
        .measures()
        .into_iter()
        .any(|term| matches!(term, Term::It(feature) if feature.is_slow()))
}

/// Whether `formula` is just a path length, whose lower bound is known without a search.
fn is_path_length(formula: &Formula<Term>) -> bool {
    matches!(
        formula,
        Formula::Measure(Term::It(Feature::Walk | Feature::Detour))
    )
}

fn check_kind(of: Generator, kind: AnyKind, name: &str) -> Result<AnyKind, Mistake> {
    use Generator::*;
    let fits = match of {
        Allies | Strangers => kind.unit.is_some(),
        Enemies | Foes => kind.unit.is_some() || kind.building.is_some(),
        Buildings => kind.building.is_some(),
        Deposits | Workings => kind.resource.is_some(),
        Pickups => kind.pickup.is_some(),
        Signals => kind.signal.is_some(),
        Cover | Cells | Refuges | Shelters => false,
    };
    let misfit = || {
        Mistake::new(
            format!("none of {of:?} can be a {name:?}"),
            "change the kinds, or what it is of",
        )
    };
    fits.then_some(kind).ok_or_else(|| misfit().word(name))
}
