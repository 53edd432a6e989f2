//! Queries: sensors that rules build from a generator of candidates, tests, factors and costs.

mod feature;

use std::ops::Deref;

use ironwill_mind::formula::{Formula, Lookup};
pub use ironwill_mind::query::Gives;
use ironwill_mind::query::{Query as Scoring, WrittenQuery};
use ironwill_mind::{
    Checker, Layered, MeasureId, Mistake, Rules, TargetId, did_you_mean, query_spec,
};
use ironwill_text::Call;

pub use self::feature::{AnyKind, Feature};
use crate::symbols::SymbolTable;
use crate::{CallTraits, Choice, MindRegistry, SECONDS, TargetTypes};

/// The default radius of a query over ground, in cells.
const DEFAULT_RADIUS: f32 = 6.0;
const MAX_GROUND_RADIUS: f32 = 15.0;
const SLOW_QUERY_INTERVAL: f32 = 0.6;

query_spec! {
    pub struct QuerySpec {
        /// The generator that lists its candidates, such as `Enemies` or `Cells`. A query of
        /// ground, such as `Cells` or `Cover`, looks `within` 6 cells unless given, and 15 at most.
        /// Any other looks at any distance unless given.
        of: Call,
        /// The kinds that a candidate may be of, and any kind unless given.
        kinds: Vec<String>,
        /// The resource that a deposit must be of, and any resource unless given.
        resource: String,
        /// The target from which `within` is measured, and whoever runs the query unless given.
        around: String,
        /// How far ahead `Middle` looks at where each candidate will be, from 0 to 60 seconds, and
        /// 0 unless given.
        lead: f32,
    }
}

/// What a generator of candidates declares about itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct GeneratorTraits {
    pub name: &'static str,
    /// What its candidates are, in a sentence.
    pub about: &'static str,
    pub finds: TargetTypes,
    /// Whether its candidates are cells, which takes a small radius.
    pub is_ground: bool,
    pub has_signals: bool,
    /// Whether a candidate is of no use without a way to it.
    pub needs_way: bool,
    /// Whether its candidates come with their detours, and with what is seen of them.
    pub knows_detours: bool,
    pub are_sighted: bool,
    /// Whether it has its own rule for where and when to look.
    pub has_policy: bool,
    /// The optional measures that it fills in, and the targets that it reads.
    pub provides: &'static [&'static str],
    pub reads: &'static [&'static str],
}

/// A measure in a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Own(MeasureId),
    It(Feature),
    /// A measure of the mind, as it would be with the candidate for a target.
    WithCandidate(MeasureId),
}

/// A compiled query. It dereferences to its tests, factors and costs.
#[derive(Clone, Debug)]
pub struct Query {
    scoring: Scoring<Term>,
    /// The generator, with its position in the registry.
    pub generator: GeneratorTraits,
    pub of: usize,
    /// An empty list allows every kind.
    pub kinds: Vec<AnyKind>,
    pub within: Option<f32>,
    pub around: Option<TargetId>,
    /// Seconds between searches for a better candidate.
    pub every: f32,
    pub lead: f32,
    /// The goal that it chooses for.
    pub choice: Option<Choice>,
    /// For each claim on its target, the measure of whether there is room for that.
    pub claims: Vec<MeasureId>,
    /// Its name in `queries`. One that is written inside a target has none.
    pub name: String,
    /// Whether the rules make its choice depend on the one before.
    pub(crate) remembers: bool,
    /// Whether it is a query of the units', which another kind of mind names.
    pub is_shared: bool,
    /// The parts of a query of the units' that this kind of mind cannot read.
    pub left_out: Vec<String>,
}

impl Deref for Query {
    type Target = Scoring<Term>;

    #[inline]
    fn deref(&self) -> &Scoring<Term> {
        &self.scoring
    }
}

/// The names in a query: a measure of the candidate after `it.`, and else one of the mind's.
struct Terms<'a>(&'a SymbolTable<'a>);

impl Lookup<Term> for Terms<'_> {
    fn find(&self, name: &str) -> Result<Term, Mistake> {
        match of_candidate(name) {
            Some(rest) => Feature::find(rest, self.0).map(Term::It),
            None => self.0.measure(name).map(Term::Own),
        }
    }

    fn get(&self, name: &str) -> Option<Term> {
        match of_candidate(name) {
            Some(rest) => {
                Feature::reader_of(rest, self.0)?;
                self.find(name).ok()
            }
            None => self.0.get(name).map(Term::Own),
        }
    }
}

/// What follows `it.` in `name`.
fn of_candidate(name: &str) -> Option<&str> {
    let (head, rest) = name.split_at_checked(3)?;
    head.eq_ignore_ascii_case("it.").then_some(rest)
}

impl SymbolTable<'_> {
    /// A query of every candidate that the generator `of` gives.
    pub(crate) fn query(
        &self,
        of: &Call,
        written: WrittenQuery,
        checker: &mut Checker,
    ) -> Option<Query> {
        let of = checker.keep("of", find_generator(of, self.registry));
        let generator = of
            .map(|of| *self.registry.generators.at(of))
            .unwrap_or_default();
        let is_costly = |term| match term {
            Term::It(feature) if generator.knows_detours && feature.measure.pattern == "detour" => {
                false
            }
            Term::It(feature) => feature.entry(self.registry).is_costly,
            _ => false,
        };
        Some(Query {
            scoring: Scoring::compile(written, &Terms(self), is_costly, checker),
            of: of?,
            generator,
            kinds: Vec::new(),
            within: None,
            around: None,
            every: 0.0,
            lead: 0.0,
            choice: None,
            claims: Vec::new(),
            name: String::new(),
            remembers: false,
            is_shared: false,
            left_out: Vec::new(),
        })
    }
}

fn find_generator(of: &Call, registry: &MindRegistry) -> Result<usize, Mistake> {
    let word = of.word()?;
    registry.generators.position(word).ok_or_else(|| {
        let known = registry.generators.names().map(|name| -> &str { name });
        Mistake::new(format!("unknown word {word:?}"), did_you_mean(word, known))
    })
}

impl QuerySpec {
    /// The query that `call` names, with the call's arguments layered on top. `None` if it names no
    /// query.
    pub(super) fn called<'a>(
        call: &Call,
        named: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<Result<Self, Vec<Mistake>>> {
        let word = call.word().ok()?;
        let plain = || {
            ron::from_str(word).ok().map(|gives| Self {
                gives: Some(gives),
                ..Self::default()
            })
        };
        let mut spec = named
            .clone()
            .find(|spec| spec.name == word)
            .cloned()
            .or_else(plain)?;
        Some(call.arguments().and_then(|mut given: Self| {
            if let Some(like) = given.like.take() {
                let is_meant = |other: &&Self| other.name.to_lowercase() == like.to_lowercase();
                let mut parent = named.clone().find(is_meant).cloned().ok_or_else(|| {
                    let fix = did_you_mean(&like, named.map(Layered::name));
                    vec![
                        Mistake::new(format!("none of the queries is called {like:?}"), fix)
                            .field("like"),
                    ]
                })?;
                parent.overlay(spec);
                spec = parent;
            }
            spec.overlay(given);
            Ok(spec)
        }))
    }

    pub(super) fn traits(&self, registry: &MindRegistry) -> CallTraits {
        let of = self
            .of
            .as_ref()
            .and_then(|of| find_generator(of, registry).ok());
        let (targets, provides) = match of.map(|of| registry.generators.at(of)) {
            Some(of) if self.gives != Some(Gives::Middle) => (of.finds, of.provides),
            _ => (TargetTypes::PLACES, &[][..]),
        };
        CallTraits {
            targets,
            provides,
            has_results: of.is_some_and(|of| !registry.generators.at(of).has_policy),
            ..CallTraits::default()
        }
    }

    pub(super) fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> Option<Query> {
        let missing = || Mistake::new("the query has no candidates", "add of: …");
        let of = checker.keep("of", self.of.as_ref().ok_or_else(missing))?;
        let mut query = symbols.query(of, self.written(), checker)?;
        query.name.clone_from(&self.name);
        let of = query.generator;
        let has_timing = self.around.is_some() || self.keep.is_some() || self.every.is_some();
        if of.has_policy && (query.gives != Gives::Best || has_timing) {
            let cause = format!(
                "{} give only the best, and have their own rule for where and when to look",
                of.name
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
        query.kinds = self.kinds.iter().flatten().filter_map(kind).collect();
        query.kinds.extend(resource.map(|resource| AnyKind {
            resource: Some(resource),
            ..AnyKind::default()
        }));
        let max_radius = if of.is_ground {
            MAX_GROUND_RADIUS
        } else {
            4096.0
        };
        query.within = self
            .within
            .map(|within| checker.bounded("within", within, 0.0..=max_radius))
            .or(of.is_ground.then_some(DEFAULT_RADIUS));
        query.around = self
            .around
            .as_ref()
            .and_then(|name| checker.keep("around", symbols.target(name)));
        query.lead = checker.bounded("lead", self.lead.unwrap_or(0.0), 0.0..=60.0);
        let searches = |feature: Feature| ["walk", "detour"].contains(&feature.measure.pattern);
        let takes_long = of.is_ground || !of.knows_detours && query.features().any(searches);
        let usual = if takes_long { SLOW_QUERY_INTERVAL } else { 0.0 };
        query.every = checker.bounded("every", self.every.unwrap_or(usual), SECONDS);
        let reads_current = query
            .features()
            .any(|feature| feature.measure.pattern == "current");
        let commits = query.commitment > 0.0 && !query.factors().is_empty();
        query.remembers =
            query.keep || commits || reads_current || self.every.is_some_and(|every| every > 0.0);
        Some(query)
    }

    /// Compiles the query without the parts that name something which `symbols` lack.
    pub(super) fn compile_what_is_known(
        &self,
        symbols: &SymbolTable,
        checker: &mut Checker,
    ) -> Option<Query> {
        let find = &Terms(symbols);
        let mut spec = self.clone();
        let mut left_out = Vec::new();
        let is_unknown = |text: &str| Formula::compile(text, find).is_err();
        for tests in [&mut spec.tests, &mut spec.add_tests].into_iter().flatten() {
            let unknown = tests.extract_if(.., |test| Formula::of_test(test, find).is_err());
            left_out.extend(unknown.map(|test| format!("{test:?}")));
        }
        for factors in [&mut spec.factors, &mut spec.add_factors]
            .into_iter()
            .flatten()
        {
            left_out.extend(
                factors
                    .extract_if(.., |factor| is_unknown(&factor.0))
                    .map(|factor| factor.0),
            );
        }
        for costs in [&mut spec.costs, &mut spec.add_costs].into_iter().flatten() {
            left_out.extend(
                costs
                    .extract_if(.., |cost| is_unknown(&cost.0))
                    .map(|cost| cost.0),
            );
        }
        spec.value.take_if(|value| value.compile(find).is_err());
        if let Some(around) = spec.around.take_if(|name| symbols.target(name).is_err()) {
            spec.within = None;
            left_out.push(format!("around: {around:?}"));
        }
        // The units' own use of the query has reported any other mistake in it.
        let mut own = Checker::default();
        let query = spec.compile(symbols, &mut own);
        if query.is_none() {
            own.mistakes
                .into_iter()
                .for_each(|mistake| checker.report(mistake));
        }
        Some(Query {
            left_out,
            is_shared: true,
            ..query?
        })
    }
}

impl Query {
    /// Makes this the query by which a goal chooses: those of the goal's factors that depend on a
    /// measure that `is_of_target` are read for each candidate.
    pub(crate) fn choose_for(
        &mut self,
        choice: Choice,
        rules: &Rules<String>,
        is_of_target: impl Fn(MeasureId) -> bool,
    ) {
        let (goal, vocabulary) = (rules.goal(choice.goal), rules.vocabulary());
        for (measure, curve) in goal.factors() {
            if vocabulary.inputs(*measure).any(&is_of_target) {
                let formula = Formula::Measure(Term::WithCandidate(*measure));
                self.scoring.add_factor(
                    formula,
                    curve.clone(),
                    &vocabulary.measures[*measure],
                    |_| false,
                );
            }
        }
        self.scoring.commitment = goal.commitment();
        self.choice = Some(choice);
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

    /// The measures of the mind itself that the query reads.
    pub fn own_measures(&self) -> impl Iterator<Item = MeasureId> {
        self.terms().filter_map(|term| match term {
            Term::Own(measure) | Term::WithCandidate(measure) => Some(measure),
            Term::It(_) => None,
        })
    }
}

fn check_kind(of: GeneratorTraits, kind: AnyKind, name: &str) -> Result<AnyKind, Mistake> {
    let types = [
        (kind.unit.is_some(), TargetTypes::UNITS),
        (kind.building.is_some(), TargetTypes::BUILDINGS),
        (kind.resource.is_some(), TargetTypes::DEPOSITS),
        (kind.pickup.is_some(), TargetTypes::PICKUPS),
    ];
    let fits = types
        .into_iter()
        .any(|(is_one, types)| is_one && of.finds.intersects(types))
        || of.has_signals && kind.signal.is_some();
    let misfit = || {
        Mistake::new(
            format!("none of {} can be a {name:?}", of.name),
            "change the kinds, or what it is of",
        )
    };
    fits.then_some(kind).ok_or_else(|| misfit().word(name))
}
