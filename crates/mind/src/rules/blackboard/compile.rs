//! Compiles rules together with the parts that need a blackboard.

use std::collections::BTreeSet;

use super::built_in::{self, BuiltInMeasure};
use super::found::WholeQueries;
use super::{
    BlackboardDeed, BlackboardRules, CompiledMemory, MeasureSource, NoOwnDeed, Term, VarId,
};
use crate::formula::{Formula, LARGEST, Lookup};
use crate::language::{DeedSymbols, Personality, compile_deeds};
use crate::query::Gives;
use crate::rules::compile::{add_names, names};
use crate::rules::inherit;
use crate::{
    ActionId, Checker, Deed, Description, GoalId, Id, IdSet, Key, Layered, MeasureId, Mistake,
    Mistakes, Names, Rules, RulesSpec, TargetId, Vocabulary,
};

/// The built-in measures that rules use, once that is known.
type Used<'a> = Option<&'a BTreeSet<&'a str>>;

impl<V: Clone> Rules<V> {
    /// As [`Rules::new`], for minds that each have a [`Blackboard`](crate::Blackboard).
    ///
    /// Such rules can have `vars`, `memories`, `personalities`, `queries` and `targets`, a goal can
    /// have `for_each`, and an action `does`. They also know the measures `T.known`, `T.distance`
    /// and `T.claimed` of each target, `M.age` of each memory, and `since.A` of each action. The
    /// distance to what is not known is 10⁹, and so is the time since never.
    pub fn for_blackboards(spec: &RulesSpec<V>, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        // The first pass offers every built-in measure, so that a misspelling finds the nearest.
        // The second offers only those in use, so that a thought computes no others.
        let whole = Self::compile_for_blackboards(spec, &vocabulary, None)?;
        let used: BTreeSet<&str> = whole
            .measures_named()
            .iter()
            .map(|id| &whole.vocabulary.measures[id])
            .collect();
        Self::compile_for_blackboards(spec, &vocabulary, Some(&used))
    }

    fn compile_for_blackboards(
        spec: &RulesSpec<V>,
        given: &Vocabulary,
        used: Used,
    ) -> Result<Self, Mistakes> {
        let mut checker = Checker::default();
        let mut compiler = BlackboardCompiler {
            vocabulary: given.clone(),
            board_rules: BlackboardRules::of(given),
            var_names: Names::of("variable", spec.vars.iter().map(Layered::name)),
            memory_names: Names::of("memory", spec.memories.iter().map(Layered::name)),
        };
        let queries = compiler.declare(spec, used, &mut checker);
        // The later passes rely on the ids, so a clash of names stops compilation.
        if !checker.mistakes.is_empty() {
            return checker.finish(None);
        }
        if used.is_none() {
            compiler.check_queries(&queries.named, &mut checker);
        }
        // A target would repeat the mistakes of the query that it names.
        if checker.mistakes.is_empty() {
            compiler.found_targets(&queries.of_targets, &mut checker);
        }
        compiler.memories(spec, &mut checker);
        compiler.vars(spec, &mut checker);
        compiler
            .vocabulary
            .derive(&spec.measures, usize::MAX, &mut checker);
        compiler.deeds(spec, &mut checker);
        compiler.personalities(spec, &mut checker);
        let BlackboardCompiler {
            vocabulary,
            mut board_rules,
            ..
        } = compiler;
        let rules = Self::compile(spec, vocabulary, &mut checker);
        if let Some(rules) = &rules {
            rules.refuse_for_each_middle(&board_rules, &mut checker);
        }
        let mut rules = checker.finish(rules)?;
        let formulas = rules
            .vocabulary
            .formulas()
            .map(|(measure, _)| (measure, MeasureSource::Formula));
        board_rules.derived_measures.extend(formulas);
        rules.board_rules = board_rules;
        rules.compile_choices();
        Ok(rules)
    }

    fn refuse_for_each_middle(&self, board_rules: &BlackboardRules, checker: &mut Checker) {
        for (goal, name) in self.goals().iter() {
            let target = self.goal(goal).for_each;
            let found = target.and_then(|target| board_rules.found(target));
            if found.is_some_and(|found| found.query.gives == Gives::Middle) {
                let cause = "a middle is one place, and has no candidates";
                let mistake = Mistake::new(cause, "leave it out, or find the target with Best");
                checker.report(mistake.field("for_each").named("goals", name));
            }
        }
    }

    /// Every measure that the rules name, even in parts that no goal uses.
    fn measures_named(&self) -> IdSet<MeasureId> {
        let mut named = IdSet::default();
        for check in self.actions.iter().flat_map(|action| &action.checks) {
            check.collect_reads(&mut named, &mut IdSet::default());
        }
        for sensing in &self.sensing {
            sensing.collect_reads(&mut named, &mut IdSet::default());
        }
        named.extend(
            self.actions
                .iter()
                .flat_map(|action| &action.extra_costs)
                .map(|extra| extra.0),
        );
        named.extend(self.goals.iter().flat_map(|goal| goal.scoring_measures()));
        let BlackboardRules {
            vars,
            does,
            found_targets,
            ..
        } = &self.board_rules;
        for term in found_targets.iter().flat_map(|found| found.query.terms()) {
            if let Term::Own(measure) = term {
                named.insert(measure);
            }
        }
        let rates = vars.iter().flat_map(|(_, variable)| &variable.rate);
        let derived = self.vocabulary.formulas().map(|(_, formula)| formula);
        named.extend(rates.chain(derived).flat_map(Formula::measures));
        named.extend(
            does.iter()
                .flat_map(|list| BlackboardDeed::flatten(list))
                .flat_map(BlackboardDeed::measures),
        );
        named
    }
}

pub(super) struct BlackboardCompiler {
    pub vocabulary: Vocabulary,
    pub board_rules: BlackboardRules,
    var_names: Names<VarId>,
    memory_names: Names<TargetId>,
}

impl BlackboardCompiler {
    /// Gives every new name its id.
    fn declare<V>(
        &mut self,
        spec: &RulesSpec<V>,
        used: Used,
        checker: &mut Checker,
    ) -> WholeQueries {
        let Vocabulary {
            measures, targets, ..
        } = &mut self.vocabulary;
        add_names(targets, "target", "memories", &spec.memories, checker);
        add_names(targets, "target", "targets", &spec.targets, checker);
        add_names(measures, "measure", "vars", &spec.vars, checker);
        add_names(measures, "measure", "measures", &spec.measures, checker);
        self.board_rules.personality_names =
            names("personality", "personalities", &spec.personalities, checker);
        let actions: Names<ActionId> = names("action", "actions", &spec.actions, checker);
        if !checker.mistakes.is_empty() {
            return WholeQueries::default();
        }
        let queries = self.declare_found(spec, checker);
        let mut offered = Vec::new();
        for (target, name) in self.vocabulary.targets.iter() {
            offered.extend(built_in::of_target(target, name));
            if self.memory_names.get(name).is_some() {
                offered.push(built_in::of_memory(target, name));
            }
        }
        offered.extend(
            actions
                .iter()
                .map(|(action, name)| built_in::of_action(action, name)),
        );
        for measure in offered {
            let name = measure.0.as_str();
            if used.is_none_or(|used| used.contains(name))
                && self.vocabulary.measures.get(name).is_none()
            {
                self.add_measure(measure);
            }
        }
        queries
    }

    pub(super) fn add_measure(&mut self, (name, source, description): BuiltInMeasure) -> MeasureId {
        let measure = self.vocabulary.measures.intern(&name);
        self.vocabulary.describe(measure, description);
        self.board_rules.derived_measures.push((measure, source));
        measure
    }

    fn memories<V>(&mut self, spec: &RulesSpec<V>, checker: &mut Checker) {
        for memory in &spec.memories {
            let target = self.vocabulary.targets.intern(&memory.name);
            let compiled = checker.named("memories", &memory.name, |checker| CompiledMemory {
                target,
                of: memory
                    .of
                    .as_ref()
                    .and_then(|of| checker.keep("of", self.vocabulary.targets.find(of))),
                seconds: memory.seconds.map_or(f64::INFINITY, |seconds| {
                    checker.bounded("seconds", seconds, 0.0..=LARGEST).into()
                }),
            });
            let sentence = match &memory.of {
                Some(of) => format!("A memory of {of}, as it was last known."),
                None => "A memory that `Remember`, or the game, fills.".to_owned(),
            };
            self.vocabulary
                .describe_target(target, Description::plain(sentence));
            self.board_rules.memories.push(compiled);
        }
    }

    fn vars<V>(&mut self, spec: &RulesSpec<V>, checker: &mut Checker) {
        for var in &spec.vars {
            let variable = checker.named("vars", &var.name, |checker| {
                var.written().compile(self.measures(), checker)
            });
            let measure = self.vocabulary.measures.intern(&var.name);
            let mut description = variable.description();
            if description.sentence.is_empty() {
                description.sentence = "A variable, which outlasts plans.".into();
            }
            self.vocabulary.describe(measure, description);
            self.board_rules.vars.push((measure, variable));
        }
    }

    fn deeds<V: Clone>(&mut self, spec: &RulesSpec<V>, checker: &mut Checker) {
        // The compiler of the actions themselves reports what is wrong with a `like`.
        for action in inherit(
            "actions",
            &spec.actions,
            |action| (&mut action.name, &mut action.like),
            drop,
        ) {
            let written = action.does.as_deref().unwrap_or_default();
            let does = checker.named("actions", &action.name, |checker| {
                compile_deeds(Key::Field("does"), written, self, checker)
            });
            self.board_rules.does.push(does);
        }
    }

    fn personalities<V>(&mut self, spec: &RulesSpec<V>, checker: &mut Checker) {
        let goals: Names<GoalId> = Names::of("goal", spec.goals.iter().map(Layered::name));
        for written in &spec.personalities {
            let lists = [&written.weights, &written.vars].map(|list| list.iter().flatten());
            let variable = |var: VarId| &self.board_rules.vars[var.index()].1;
            let personality = checker.named("personalities", &written.name, |checker| {
                Personality::compile(lists, &goals, &self.var_names, variable, checker)
            });
            self.board_rules.personalities.push(personality);
        }
    }
}

impl DeedSymbols for BlackboardCompiler {
    type Written = Deed;
    type Own = NoOwnDeed;

    fn measures(&self) -> &dyn Lookup<MeasureId> {
        &self.vocabulary.measures
    }

    fn variable(&self, name: &str) -> Result<VarId, Mistake> {
        self.var_names.find(name)
    }

    fn memory(&self, name: &str) -> Result<TargetId, Mistake> {
        self.memory_names
            .find(name)
            .map(|id| self.board_rules.memories[id.index()].target)
    }

    fn own(&self, written: &Deed, _: &mut Checker) -> Result<NoOwnDeed, Mistake> {
        Err(Mistake::new(
            format!("a blackboard cannot do {written:?}"),
            "leave it out",
        ))
    }
}
