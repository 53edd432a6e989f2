//! Compiles rules together with the parts that need a blackboard.

use std::collections::BTreeSet;

use super::{BlackboardDeed, BlackboardRules, CompiledMemory, MeasureSource, NoOwnDeed, VarId};
use crate::formula::{Formula, LARGEST};
use crate::language::{DeedSymbols, Personality, compile_deeds};
use crate::rules::compile::{add_names, names};
use crate::rules::{Sensing, inherit};
use crate::{
    ActionId, Checker, Deed, GoalId, Id, IdSet, Key, Layered, MeasureId, Mistake, Mistakes, Names,
    Rules, RulesSpec, TargetId, Vocabulary,
};

impl<V: Clone> Rules<V> {
    /// As [`Rules::new`], for minds that each have a [`Blackboard`](crate::Blackboard).
    ///
    /// Such rules can have `vars`, `memories` and `personalities`, a goal can have `for_each`, and
    /// an action `does`. They also know the measures `T.known` and `T.distance` of each target,
    /// `M.age` of each memory, and `since.A` of each action. The distance to what is not known is
    /// 10⁹, and so is the time since never.
    pub fn for_blackboards(spec: &RulesSpec<V>, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        // The first pass offers every built-in measure, so that a misspelling finds the nearest.
        // The second offers only those in use, so that a thought computes no others.
        let whole = Self::compile_for_blackboards(spec, &vocabulary, |_| true)?;
        let used: BTreeSet<&str> = whole
            .measures_named()
            .iter()
            .map(|id| &whole.vocabulary.measures[id])
            .collect();
        Self::compile_for_blackboards(spec, &vocabulary, |name| used.contains(name))
    }

    fn compile_for_blackboards(
        spec: &RulesSpec<V>,
        given: &Vocabulary,
        offers: impl Fn(&str) -> bool,
    ) -> Result<Self, Mistakes> {
        let mut checker = Checker::default();
        let mut compiler = BlackboardCompiler {
            vocabulary: given.clone(),
            board_rules: BlackboardRules::of(given),
            var_names: Names::of("variable", spec.vars.iter().map(Layered::name)),
            memory_names: Names::of("memory", spec.memories.iter().map(Layered::name)),
        };
        compiler.declare(spec, offers, &mut checker);
        // The later passes rely on the ids, so a clash of names stops compilation.
        if !checker.mistakes.is_empty() {
            return checker.finish(None);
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
        let rules = checker.finish(rules)?;
        let formulas = rules
            .vocabulary
            .formulas()
            .map(|(measure, _)| (measure, MeasureSource::Formula));
        board_rules.derived_measures.extend(formulas);
        let goals = rules.goals().iter();
        board_rules.for_each_goals = goals
            .filter_map(|(id, _)| Some((id, rules.goal(id).for_each?)))
            .collect();
        Ok(Self {
            board_rules,
            ..rules
        })
    }

    /// Every measure that the rules name, even in parts that no goal uses.
    fn measures_named(&self) -> IdSet<MeasureId> {
        let mut named = IdSet::default();
        let action_checks = self.actions.iter().flat_map(|action| &action.checks);
        for check in self
            .sensing
            .iter()
            .flat_map(Sensing::checks)
            .chain(action_checks)
        {
            check.collect_reads(&mut named, &mut IdSet::default());
        }
        for sensing in &self.sensing {
            named.extend(if let Sensing::Count(measure) = *sensing {
                Some(measure)
            } else {
                None
            });
        }
        named.extend(
            self.actions
                .iter()
                .flat_map(|action| &action.extra_costs)
                .map(|extra| extra.0),
        );
        named.extend(self.goals.iter().flat_map(|goal| goal.scoring_measures()));
        let BlackboardRules { vars, does, .. } = &self.board_rules;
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

struct BlackboardCompiler {
    vocabulary: Vocabulary,
    board_rules: BlackboardRules,
    var_names: Names<VarId>,
    memory_names: Names<TargetId>,
}

impl BlackboardCompiler {
    /// Gives every new name its id.
    fn declare<V>(
        &mut self,
        spec: &RulesSpec<V>,
        offers: impl Fn(&str) -> bool,
        checker: &mut Checker,
    ) {
        let Self {
            vocabulary,
            board_rules,
            ..
        } = self;
        add_names(
            &mut vocabulary.targets,
            "target",
            "memories",
            &spec.memories,
            checker,
        );
        add_names(
            &mut vocabulary.measures,
            "measure",
            "vars",
            &spec.vars,
            checker,
        );
        add_names(
            &mut vocabulary.measures,
            "measure",
            "measures",
            &spec.measures,
            checker,
        );
        board_rules.personality_names =
            names("personality", "personalities", &spec.personalities, checker);
        let actions: Names<ActionId> = names("action", "actions", &spec.actions, checker);
        let mut offer = |name: String, source| {
            if offers(&name) && vocabulary.measures.get(&name).is_none() {
                board_rules
                    .derived_measures
                    .push((vocabulary.measures.intern(&name), source));
            }
        };
        for (target, name) in vocabulary.targets.iter() {
            offer(format!("{name}.known"), MeasureSource::Known(target));
            offer(format!("{name}.distance"), MeasureSource::Distance(target));
            if target.index() >= board_rules.game_target_count {
                offer(format!("{name}.age"), MeasureSource::Age(target));
            }
        }
        for (action, name) in actions.iter() {
            offer(format!("since.{name}"), MeasureSource::Since(action));
        }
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
            self.board_rules.memories.push(compiled);
        }
    }

    fn vars<V>(&mut self, spec: &RulesSpec<V>, checker: &mut Checker) {
        for var in &spec.vars {
            let variable = checker.named("vars", &var.name, |checker| {
                var.written().compile(&|name| self.measure(name), checker)
            });
            self.board_rules
                .vars
                .push((self.vocabulary.measures.intern(&var.name), variable));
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

    fn measure(&self, name: &str) -> Result<MeasureId, Mistake> {
        self.vocabulary.measures.find(name)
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
