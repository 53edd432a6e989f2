//! Targets that queries find among the candidates for the game's targets.

use super::compile::BlackboardCompiler;
use super::terms::{CandidateTerms, Term};
use super::{MeasureSource, QuerySpec, TargetSpec, built_in};
use crate::formula::LARGEST;
use crate::query::{Gives, Query};
use crate::rules::compile::names;
use crate::rules::inherit;
use crate::{
    Checker, Description, Id, Key, Layered, MeasureId, Mistake, Names, RulesSpec, TargetId,
};

crate::id_type! {
    /// A position in the `queries`.
    QueryId(u16)
}

/// A compiled [`TargetSpec`].
#[derive(Clone, Debug)]
pub(crate) struct FoundTarget {
    pub target: TargetId,
    /// The game's target whose candidates it looks at.
    pub of: TargetId,
    pub within: f32,
    pub around: Option<TargetId>,
    pub every: f64,
    pub query: Query<Term>,
    /// The measures `T.count` and `T.value`, if it has them.
    pub count: Option<MeasureId>,
    pub value: Option<MeasureId>,
}

/// Queries, each laid over the one that it is like.
#[derive(Default)]
pub(super) struct WholeQueries {
    pub named: Vec<QuerySpec>,
    /// Each has the name of its target.
    pub of_targets: Vec<QuerySpec>,
}

impl BlackboardCompiler {
    /// Gives the measures of each found target their ids.
    pub(super) fn declare_found<V>(
        &mut self,
        spec: &RulesSpec<V>,
        checker: &mut Checker,
    ) -> WholeQueries {
        let query_names: Names<QueryId> = names("query", "queries", &spec.queries, checker);
        let named = inherit(
            "queries",
            &spec.queries,
            |query| (&mut query.name, &mut query.like),
            |mistake| checker.report(mistake),
        );
        let mut of_targets = Vec::new();
        let target_count = self.vocabulary.targets.len();
        self.board_rules.features.resize(target_count, Vec::new());
        for written in &spec.targets {
            let declared = whole_query(written, &query_names, &named)
                .and_then(|query| self.declare_target(written, &query).map(|()| query));
            of_targets.extend(checker.named("targets", &written.name, |checker| {
                checker.keep("find", declared)
            }));
        }
        WholeQueries { named, of_targets }
    }

    fn declare_target(&mut self, written: &TargetSpec, query: &QuerySpec) -> Result<(), Mistake> {
        let (name, source) = (&written.name, self.source_of(query)?);
        let target = self.vocabulary.targets.intern(name);
        let gives = query.gives.unwrap_or_default();
        let sentence = written.about.clone().unwrap_or_else(|| {
            let part = if gives == Gives::Middle {
                "middle"
            } else {
                "best"
            };
            let source = &self.vocabulary.targets[source];
            format!("The {part} of the candidates for {source} that pass its query.")
        });
        self.vocabulary
            .describe_target(target, Description::plain(sentence));
        if gives != Gives::Middle {
            let features = self.board_rules.feature_words(source, &self.vocabulary);
            for (word, description) in features {
                let feature = self.declare_measure(name, &word, description)?;
                self.board_rules.features[target.index()].push(feature);
            }
        }
        if gives != Gives::Best {
            self.declare_measure(name, "count", built_in::count(name))?;
        }
        if let Some(value) = &query.value {
            self.declare_measure(name, "value", built_in::value(name, &value.to_string()))?;
        }
        Ok(())
    }

    fn declare_measure(
        &mut self,
        target: &str,
        word: &str,
        description: Description,
    ) -> Result<MeasureId, Mistake> {
        let name = format!("{target}.{word}");
        if self.vocabulary.measures.get(&name).is_some() {
            let cause = format!("the query gives {name:?}, which is a measure already");
            return Err(Mistake::new(cause, "rename the target, or that measure"));
        }
        Ok(self.add_measure((name, MeasureSource::Found, description)))
    }

    fn source_of(&self, query: &QuerySpec) -> Result<TargetId, Mistake> {
        let missing = || Mistake::new("the query has no candidates", "add of: \"…\"");
        let name = &query.of.as_ref().ok_or_else(missing)?.0;
        let source = self.vocabulary.targets.find(name).and_then(|source| {
            if source.index() < self.board_rules.game_target_count {
                return Ok(source);
            }
            let cause = format!("the game offers no candidates for {name:?}");
            Err(Mistake::new(cause, "name one of the game's targets"))
        });
        source.map_err(|mistake| mistake.field("of"))
    }

    /// Reports the mistakes of named queries where they are written, even if no target uses them.
    pub(super) fn check_queries(&self, named: &[QuerySpec], checker: &mut Checker) {
        for query in named.iter().filter(|query| query.of.is_some()) {
            checker.named("queries", &query.name, |checker| {
                self.found_target(query, checker)
            });
        }
    }

    pub(super) fn found_targets(&mut self, queries: &[QuerySpec], checker: &mut Checker) {
        for query in queries {
            let found = checker.named("targets", &query.name, |checker| {
                checker.within([Key::Field("find")], |checker| {
                    self.found_target(query, checker)
                })
            });
            self.board_rules.found_targets.extend(found);
        }
    }

    /// Checks all of `spec`, though there is a result only if a target has its name.
    fn found_target(&self, spec: &QuerySpec, checker: &mut Checker) -> Option<FoundTarget> {
        let vocabulary = &self.vocabulary;
        let of = checker.ok(self.source_of(spec))?;
        let terms = CandidateTerms::of(of, vocabulary, &self.board_rules);
        let find = |name: &str| terms.find(name, vocabulary);
        let query = Query::compile(spec.written(), &find, |_| false, checker);
        if spec.around.is_some() && spec.within.is_none() {
            let cause = "`around` says from where `within` is measured, and there is none";
            checker.add("around", cause, "add within: …");
        }
        let own = |word: &str| vocabulary.measures.get(&format!("{}.{word}", spec.name));
        Some(FoundTarget {
            within: spec.within.map_or(f32::INFINITY, |within| {
                checker.bounded("within", within, 0.0..=LARGEST)
            }),
            around: spec
                .around
                .as_ref()
                .and_then(|name| checker.keep("around", vocabulary.targets.find(name))),
            every: checker
                .bounded("every", spec.every.unwrap_or(0.0), 0.0..=LARGEST)
                .into(),
            count: own("count").filter(|_| query.gives != Gives::Best),
            value: own("value").filter(|_| query.value.is_some()),
            target: vocabulary.targets.get(&spec.name)?,
            of,
            query,
        })
    }
}

fn whole_query(
    target: &TargetSpec,
    query_names: &Names<QueryId>,
    named: &[QuerySpec],
) -> Result<QuerySpec, Mistake> {
    let missing = || Mistake::new("nothing finds the target", "add find: Best(of: \"…\")");
    let own = &target.find.as_ref().ok_or_else(missing)?.0;
    let mut whole = match &own.like {
        Some(like) => named[query_names.find(like)?.index()].clone(),
        None => QuerySpec::default(),
    };
    whole.overlay(own.clone());
    whole.name.clone_from(&target.name);
    Ok(whole)
}
