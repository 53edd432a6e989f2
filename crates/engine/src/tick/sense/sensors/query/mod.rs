//! The game's side of queries: the generators of candidates and their measures, each registered by
//! name. The mind crate's scorer does the rest, for every kind of mind.

mod explain;
mod features;
mod generators;
mod results;
mod run;
mod surroundings;

use std::sync::Arc;

use bevy_app::App;
use ironwill_mind::query::{Column, Gives};
use ironwill_rules::{
    Feature, GeneratorTraits, MeasureFamily, MeasureOf, Minds, PerMind, Query, Registry,
    TargetTypes, Thing,
};

pub use self::generators::Candidate;
pub(in crate::tick::sense) use self::results::ForEffect;
pub use self::run::QueryRun;
use self::run::Update;
pub(in crate::tick) use self::run::{PostStep, best_first};
pub(super) use self::surroundings::Surroundings;
use super::Search;
use crate::state::{AddMeasure, Aim, QueryStats, put_reader};

/// How a query scores its candidates at present.
pub type QueryExplanation = ironwill_mind::query::QueryExplanation<Thing>;
/// One candidate of a query, with all that it scores.
pub type ExplainedCandidate = ironwill_mind::query::ExplainedCandidate<Thing>;
pub use ironwill_mind::query::ExplainedTerm;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((generators::plugin, results::plugin, features::plugin));
}

type Generate = fn(&QueryRun, &mut Vec<Candidate>);

/// The functions behind a generator.
#[derive(Clone, Copy)]
pub(in crate::tick) struct Generator {
    pub generate: Generate,
    /// Makes the target of the best candidate.
    pub finish: fn(&QueryRun, &Candidate) -> Aim,
    /// For a unit, when to look and what to do besides. It calls the scorer itself.
    pub policy: Option<fn(&mut Search, &Query) -> Option<Aim>>,
    /// For explanations: those that the generator may leave out, and why it does.
    pub excluded: Option<(Generate, &'static str)>,
}

impl Generator {
    pub fn of(generate: Generate) -> Self {
        Self {
            generate,
            finish: |run, candidate| run.sighting(candidate),
            policy: None,
            excluded: None,
        }
    }
}

/// The functions behind a candidate's measure.
#[derive(Clone)]
struct FeatureReader {
    read: Arc<dyn Fn(&QueryRun, Feature, Column<Candidate>) + Send + Sync>,
    /// The least that a costly measure can be.
    least: Option<fn(&QueryRun, Feature, &Candidate) -> f32>,
}

#[derive(Default)]
struct QueryReaders {
    generators: PerMind<Vec<Generator>>,
    features: PerMind<Vec<FeatureReader>>,
}

/// Registers the parts that queries are built from.
pub trait AddQueryPart {
    /// Adds a generator of candidates, which a query names in `of`. It lists only what the mind
    /// knows of, and the query then keeps those of its `kinds` and `within` its radius. `about` says
    /// what they are, in a sentence.
    fn add_generator(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        generate: fn(&QueryRun, &mut Vec<Candidate>),
    ) -> &mut Self;

    /// Adds a measure of a candidate, which a query reads as `it.NAME`.
    fn add_candidate_measure<F>(&mut self, minds: Minds, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&QueryRun, &Candidate) -> f32 + Send + Sync + 'static;
}

impl AddQueryPart for App {
    fn add_generator(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        generate: fn(&QueryRun, &mut Vec<Candidate>),
    ) -> &mut Self {
        let traits = GeneratorTraits {
            name,
            about,
            finds: TargetTypes::default(),
            ..GeneratorTraits::default()
        };
        add_generator(self, minds, traits, Generator::of(generate));
        self
    }

    fn add_candidate_measure<F>(&mut self, minds: Minds, name: &'static str, read: F) -> &mut Self
    where
        F: Fn(&QueryRun, &Candidate) -> f32 + Send + Sync + 'static,
    {
        add_feature(
            self,
            minds,
            name,
            MeasureFamily::Single,
            move |run, _, candidate| read(run, candidate),
        )
    }
}

fn edit_readers(app: &mut App, edit: impl FnOnce(&mut QueryReaders)) {
    let slot = &mut Registry::of(app).query_readers;
    let readers =
        slot.get_or_insert_with(|| std::panic::AssertUnwindSafe(Box::new(QueryReaders::default())));
    readers.0.downcast_mut().into_iter().next().map(edit);
}

pub(in crate::tick) fn add_generator(
    app: &mut App,
    minds: Minds,
    traits: GeneratorTraits,
    generator: Generator,
) {
    let register = |kind| {
        let generators = &mut Registry::of(app).minds[kind].generators;
        generators.put(traits.name, traits);
        (kind, generators.position(traits.name).unwrap_or_default())
    };
    let positions = minds.kinds().map(register).collect();
    edit_readers(app, |readers| {
        put_reader(&mut readers.generators, positions, generator)
    });
}

/// Adds a measure of a candidate, or a family of them.
pub(in crate::tick) fn add_feature<'a>(
    app: &'a mut App,
    minds: Minds,
    pattern: &'static str,
    family: MeasureFamily,
    read: impl Fn(&QueryRun, Feature, &Candidate) -> f32 + Send + Sync + 'static,
) -> &'a mut App {
    let read = move |run: &QueryRun, feature, column: Column<Candidate>| {
        column.fill(|candidate| read(run, feature, candidate))
    };
    add_column(app, minds, pattern, family, read)
}

/// As [`add_feature`], for a measure whose candidates share some work.
pub(in crate::tick) fn add_column<'a>(
    app: &'a mut App,
    minds: Minds,
    pattern: &'static str,
    family: MeasureFamily,
    read: impl Fn(&QueryRun, Feature, Column<Candidate>) + Send + Sync + 'static,
) -> &'a mut App {
    let positions = Registry::of(app).add_measure(minds, MeasureOf::Candidate, pattern, family);
    edit_readers(app, |readers| {
        put_reader(
            &mut readers.features,
            positions,
            FeatureReader {
                read: Arc::new(read),
                least: None,
            },
        )
    });
    app
}

/// Makes the measure that was added last a costly one, which is never below `least`.
pub(in crate::tick) fn costly_from(
    app: &mut App,
    least: fn(&QueryRun, Feature, &Candidate) -> f32,
) -> &mut App {
    let added = Registry::of(app).last_added.clone();
    edit_readers(app, |readers| {
        added
            .into_iter()
            .for_each(|(kind, _, at)| readers.features[kind][at].least = Some(least))
    });
    app.costly()
}

impl Search<'_> {
    pub(super) fn run(&mut self, query: &Query) -> Option<Aim> {
        let rules = self.senses.rules;
        let Some(policy) = QueryReaders::of(rules)
            .and_then(|all| all.generators[rules.mind.kind][query.of].policy)
        else {
            let update = Surroundings::of(self).run(query).update();
            return self.record(query, update);
        };
        let aim = policy(self, query)?;
        if rules.dependencies.valued_targets.contains(self.target) {
            let value = Surroundings::of(self).run(query).value_of(aim);
            self.board
                .rule_memory
                .set_query_stats(self.target, QueryStats { count: 1, value });
        }
        Some(aim)
    }
}

impl QueryReaders {
    #[inline]
    fn of(rules: &ironwill_rules::Rulebook) -> Option<&Self> {
        rules.registry.query_readers.as_ref()?.0.downcast_ref()
    }
}

impl<S> Search<'_, S> {
    /// Stores what a query has found, and starts its cooldown if it has searched.
    pub(super) fn record(&mut self, query: &Query, update: Option<Update>) -> Option<Aim> {
        let Some(Update {
            has_searched,
            found,
        }) = update
        else {
            return self.current;
        };
        if has_searched {
            self.next_search = if query.every > 0.0 {
                self.now.after(query.every)
            } else {
                Default::default()
            };
        }
        let (aim, stats) = found?;
        if query.value.is_some() || query.gives != Gives::Best {
            self.board.rule_memory.set_query_stats(self.target, stats);
        }
        Some(aim)
    }
}
