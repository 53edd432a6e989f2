//! The rules of one kind of mind, as they are written.

use documented::DocumentedFields;
use ironwill_mind::{
    ActionSpec, Checker, FactSpec, GoalSpec, Id, Layered, MeasureSpec, MemorySpec, Names, inherit,
};
use ironwill_text::Call;
use serde::Deserialize;

use crate::effect::EffectSpec;
use crate::query::QuerySpec;
use crate::rule_file::entry_names;
use crate::spec::TargetSpec;

#[derive(Clone, Debug, Deserialize, DocumentedFields)]
#[serde(
    deny_unknown_fields,
    default,
    bound(deserialize = "V: Deserialize<'de>")
)]
pub struct Section<V> {
    /// The queries that this kind of mind's targets can use by name.
    pub queries: Vec<QuerySpec>,
    /// The things and places that it looks for, each with the sensor or the query that finds it.
    pub targets: Vec<TargetSpec>,
    /// The targets that it remembers.
    pub memories: Vec<MemorySpec>,
    /// Formulas with names, which it reads like any other measure. Each can use those before it.
    pub measures: Vec<MeasureSpec>,
    /// The facts that it plans with.
    pub facts: Vec<FactSpec>,
    /// The goals that it ranks by their scores. Among equal scores, the earlier goal wins.
    pub goals: Vec<GoalSpec>,
    /// The actions that its plans are made of.
    pub actions: Vec<ActionSpec<V, EffectSpec>>,
}

impl<V> Default for Section<V> {
    fn default() -> Self {
        Self {
            queries: Vec::new(),
            targets: Vec::new(),
            memories: Vec::new(),
            measures: Vec::new(),
            facts: Vec::new(),
            goals: Vec::new(),
            actions: Vec::new(),
        }
    }
}

impl<V: Clone> Section<V> {
    pub fn overlay(&mut self, later: Self) {
        Layered::layer(&mut self.queries, later.queries);
        Layered::layer(&mut self.targets, later.targets);
        Layered::layer(&mut self.memories, later.memories);
        Layered::layer(&mut self.measures, later.measures);
        Layered::layer(&mut self.facts, later.facts);
        Layered::layer(&mut self.goals, later.goals);
        Layered::layer(&mut self.actions, later.actions);
    }

    /// The section with every `like` resolved.
    pub(super) fn inherited(mut self, checker: &mut Checker) -> Self {
        let mut report = |mistake| checker.report(mistake);
        self.queries = inherit(
            "queries",
            &self.queries,
            |own| (&mut own.name, &mut own.like),
            &mut report,
        );
        self.goals = inherit(
            "goals",
            &self.goals,
            |own| (&mut own.name, &mut own.like),
            &mut report,
        );
        self.actions = inherit(
            "actions",
            &self.actions,
            |own| (&mut own.name, &mut own.like),
            report,
        );
        self
    }

    /// The same rules with other verbs.
    pub(super) fn map_verbs<W>(self, convert: impl Fn(V) -> W) -> Section<W> {
        Section {
            actions: self
                .actions
                .into_iter()
                .map(|action| action.map_verb(&convert))
                .collect(),
            queries: self.queries,
            targets: self.targets,
            memories: self.memories,
            measures: self.measures,
            facts: self.facts,
            goals: self.goals,
        }
    }

    /// Each list with the names that are written in it.
    pub(super) fn lists(&self) -> [(&'static str, Vec<&str>); 7] {
        [
            ("queries", entry_names(&self.queries)),
            ("targets", written_names(&self.targets)),
            ("memories", entry_names(&self.memories)),
            ("measures", entry_names(&self.measures)),
            ("facts", entry_names(&self.facts)),
            ("goals", entry_names(&self.goals)),
            ("actions", entry_names(&self.actions)),
        ]
    }
}

pub(super) fn written_names(targets: &[TargetSpec]) -> Vec<&str> {
    let written = targets.iter().filter(|target| target.is_implied.is_none());
    written.map(Layered::name).collect()
}

/// The name of the target in which `goal` keeps its own choice for `target`.
pub(super) fn choice_name(target: &str, goal: &str) -> String {
    format!("{target} for {goal}")
}

/// Adds a target for each of `memories`, and one for the choice of each goal with `for_each`.
pub(super) fn add_implied_targets(
    targets: &mut Vec<TargetSpec>,
    memories: &[MemorySpec],
    goals: &[GoalSpec],
) {
    let mut implied = Vec::from_iter(
        memories
            .iter()
            .map(|memory| (memory.name.clone(), Some(Call::bare_word("Memory")))),
    );
    let find = |targets: &[TargetSpec], name: &str| {
        targets
            .iter()
            .position(|target| target.name.to_lowercase() == name.to_lowercase())
    };
    if goals.iter().any(|goal| goal.for_each.is_some()) {
        for goal in inherit(
            "goals",
            goals,
            |goal| (&mut goal.name, &mut goal.like),
            drop,
        ) {
            if let Some(at) = goal.for_each.and_then(|name| find(targets, &name)) {
                implied.push((
                    choice_name(&targets[at].name, &goal.name),
                    targets[at].find.clone(),
                ));
            }
        }
    }
    for (name, call) in implied {
        if find(targets, &name).is_none() {
            targets.push(TargetSpec {
                name,
                find: call,
                is_implied: Some(()),
            });
        }
    }
}

pub(super) fn table<I: Id>(noun: &'static str, entries: &[impl Layered]) -> Names<I> {
    Names::of(noun, entries.iter().map(Layered::name))
}

/// Compiles each of `entries`, with its mistakes placed by its name.
pub(super) fn each<S: Layered, T>(
    list: &'static str,
    entries: &[S],
    checker: &mut Checker,
    mut compile: impl FnMut(&S, &mut Checker) -> T,
) -> Vec<T> {
    entries
        .iter()
        .map(|entry| checker.named(list, entry.name(), |checker| compile(entry, checker)))
        .collect()
}
