//! Compiles the rules of one kind of mind. Units, squads, commanders and buildings all go through
//! here.

use ironwill_mind::{
    ActionSpec, Checker, GoalId, Id, IdSet, Key, Layered, MemorySpec, Mistake, Names, Rules,
    RulesSpec, TargetId, Vocabulary,
};
use ironwill_text::Call;

use crate::effect::{EffectSpec, HasTarget};
use crate::infer::Inference;
use crate::measure::LocalNames;
use crate::query::QuerySpec;
use crate::registry::Registrations;
use crate::rule_file::entry_names;
use crate::section::{choice_name, each};
use crate::spec::TargetSpec;
use crate::{
    CallTraits, Choice, CompiledCall, Equipment, Measure, MeasureFamily, Memory, MindKind,
    MindRegistry, MindRules, Query, RuleFile, Section, SymbolTable, Tables, Tuning,
};

/// What all kinds of mind share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub file: &'a RuleFile,
    pub names: &'a Tables,
    pub tuning: &'a Tuning,
    pub unit_goals: &'a Names<GoalId>,
    /// The queries at the top of the file, which every kind of mind can name.
    pub queries: &'a [QuerySpec],
}

/// A mind's rules once their names have ids. Variables are compiled between that and the rest.
pub(super) struct MindCompiler<'a> {
    kind: MindKind,
    context: Context<'a>,
    registry: &'a MindRegistry,
    pub section: Section<Call>,
    vocabulary: Vocabulary,
    measures: Vec<Measure>,
    sensors: Vec<CompiledCall>,
    query_specs: Vec<Option<QuerySpec>>,
}

impl<'a> MindCompiler<'a> {
    /// `section` has every `like` resolved.
    pub fn new(
        kind: MindKind,
        section: Section<Call>,
        context: Context<'a>,
        registry: &'a MindRegistry,
        checker: &mut Checker,
    ) -> Self {
        let scopes = context
            .file
            .vars
            .iter()
            .map(|var| var.of.unwrap_or_default());
        let own = LocalNames {
            targets: entry_names(&section.targets),
            goals: entry_names(&section.goals),
            actions: entry_names(&section.actions),
            derived: entry_names(&section.measures),
            vars: scopes.map(|scope| kind.scopes().contains(&scope)).collect(),
        };
        let (vocabulary, measures) = registry.measures.expand(context.names, &own);
        let mut compiler = Self {
            kind,
            context,
            registry,
            section,
            vocabulary,
            measures,
            sensors: Vec::new(),
            query_specs: Vec::new(),
        };
        checker.within(kind.key(), |checker| {
            let found = compiler.each_target(checker, |target, _, checker| {
                compiler.sensor(target, checker)
            });
            (compiler.sensors, compiler.query_specs) = found.into_iter().unzip();
            compiler.derive(checker);
        });
        compiler
    }

    pub fn symbols(&self) -> SymbolTable<'_> {
        SymbolTable {
            kind: self.kind,
            names: self.context.names,
            unit_goals: self.context.unit_goals,
            registry: self.registry,
            vocabulary: &self.vocabulary,
            measures: &self.measures,
            facts: &self.section.facts,
            sensors: &self.sensors,
        }
    }

    /// An implied target has no place in the file, and repeats the mistakes of one that has.
    fn each_target<T>(
        &self,
        checker: &mut Checker,
        compile: impl Fn(&TargetSpec, usize, &mut Checker) -> T,
    ) -> Vec<T> {
        let compile = |(index, target): (usize, &TargetSpec)| match target.is_implied {
            Some(()) => compile(target, index, &mut Checker::default()),
            None => checker.named("targets", &target.name, |checker| {
                compile(target, index, checker)
            }),
        };
        self.section
            .targets
            .iter()
            .enumerate()
            .map(compile)
            .collect()
    }

    fn derive(&mut self, checker: &mut Checker) {
        let before = checker.mistakes.len();
        let mut specs = self.section.measures.clone();
        for taken in specs.extract_if(.., |spec| {
            self.vocabulary.measures.get(&spec.name).is_some()
        }) {
            let mistake = Mistake::new(
                format!("{:?} is a measure already", taken.name),
                "use another name",
            );
            checker.report(mistake.field("name").named("measures", &taken.name));
        }
        self.vocabulary
            .derive(&specs, Vocabulary::MAX_READS, checker);
        self.measures
            .resize(self.vocabulary.measures.len(), Measure::DERIVED);
        self.symbols().clarify(&mut checker.mistakes[before..]);
    }

    /// A sensor that a plugin has registered takes priority over a query of the same name.
    fn sensor(
        &self,
        target: &TargetSpec,
        checker: &mut Checker,
    ) -> (CompiledCall, Option<QuerySpec>) {
        let Some(call) = &target.find else {
            checker.add("find", "the target has no sensor", "add find: …");
            return Default::default();
        };
        let sensors = &self.registry.sensors;
        let named = self.section.queries.iter().chain(self.context.queries);
        let query =
            QuerySpec::called(call, named.clone()).filter(|_| sensors.traits_of(call).is_none());
        let found = match query {
            Some(query) => {
                query.map(|query| (CompiledCall::with(query.traits(self.registry)), Some(query)))
            }
            None => {
                let others = ["Best", "Count", "Middle"]
                    .into_iter()
                    .chain(named.map(Layered::name));
                let sensor = sensors.compile(call, self.context.names, &Vec::from_iter(others));
                sensor.map(|sensor| (sensor, None))
            }
        };
        reported("find", found, checker)
    }

    fn queries(&self, checker: &mut Checker) -> Vec<Option<Query>> {
        let symbols = &self.symbols();
        let before = checker.mistakes.len();
        each(
            "queries",
            &self.section.queries,
            checker,
            |query, checker| query.compile(symbols, checker),
        );
        // A mistake in a named query would be reported again for each target that uses it.
        let are_valid = checker.mistakes.len() == before;
        self.each_target(checker, |_, index, checker| {
            let spec = self.query_specs[index]
                .as_ref()
                .filter(|spec| are_valid || spec.name.is_empty())?;
            checker.within([Key::Field("find")], |checker| {
                let is_of_units =
                    |named: &[QuerySpec]| named.iter().all(|own| own.name != spec.name);
                // What units' rules add to a query cannot make a mistake of others' use of it.
                let query = if self.kind != MindKind::Unit
                    && !spec.name.is_empty()
                    && is_of_units(&self.section.queries)
                {
                    spec.compile_what_is_known(symbols, checker)?
                } else {
                    spec.compile(symbols, checker)?
                };
                if query.around == Some(TargetId::from_index(index)) {
                    checker.add(
                        "around",
                        "a query cannot look around itself",
                        "name another target, or leave it out",
                    );
                }
                Some(query)
            })
        })
    }

    fn memory(&self, spec: &MemorySpec, checker: &mut Checker) -> Option<Memory> {
        let targets = &self.vocabulary.targets;
        let target = targets.get(&spec.name)?;
        if self.section.targets[target.index()].is_implied.is_none() {
            checker.add(
                "name",
                format!("{:?} is a target already", spec.name),
                "use another name",
            );
        }
        Some(Memory {
            target,
            of: spec
                .of
                .as_ref()
                .and_then(|name| checker.keep("of", targets.find(name))),
            seconds: checker.bounded("seconds", spec.seconds.unwrap_or(f32::MAX), 0.0..=f32::MAX),
        })
    }

    /// How close a unit must get to its target before the verb starts. Most verbs handle the
    /// approach themselves.
    fn reach(
        &self,
        action: &ActionSpec<Call, EffectSpec>,
        verb: CallTraits,
        checker: &mut Checker,
    ) -> Option<f32> {
        let has_effects = action.does.as_ref().is_some_and(|does| !does.is_empty());
        // The target of getting out only says on which side.
        let exits = action
            .does
            .iter()
            .flatten()
            .any(|effect| *effect == EffectSpec::Exit);
        let walks_first = verb.stands_still && has_effects && action.target.is_some() && !exits;
        let written = action.reach.filter(|_| self.kind == MindKind::Unit);
        written
            .map(|reach| checker.bounded("reach", reach, 0.0..=4096.0))
            .or(walks_first.then_some(self.context.tuning.reach))
    }

    /// The rules as the planner takes them, and the verb of each action.
    fn planner_spec(&self, checker: &mut Checker) -> (RulesSpec<String>, Vec<CompiledCall>) {
        let Context {
            file,
            names,
            tuning,
            ..
        } = self.context;
        let mut spec = RulesSpec::default();
        spec.facts = self.section.facts.clone();
        spec.goals = self.section.goals.clone();
        let verbs = each(
            "actions",
            &self.section.actions,
            checker,
            |action, checker| {
                let verb = match self.kind {
                    MindKind::Squad => CompiledCall::default(),
                    _ => compile_verb(action, &self.registry.verbs, names, checker),
                };
                // An action with no verb still gets an id, so that the rest can be checked.
                let text = |call: Option<Call>| {
                    Some(call.map(|call| call.canonical()).unwrap_or_default())
                };
                if action.verb.is_none() {
                    checker.add(
                        "name",
                        format!("the action {:?} has no verb", action.name),
                        "add verb: …",
                    );
                }
                let mut planned = action.clone().map(text, |_| None);
                planned.reach = self.reach(action, verb.traits, checker);
                if planned.reach.is_some() && planned.target.is_some() {
                    planned.cost_per_distance.get_or_insert(tuning.walk_cost);
                }
                spec.actions.push(planned);
                verb
            },
        );
        let inference = Inference {
            vocabulary: &self.vocabulary,
            vars: &file.vars,
            has_carry_limits: file.kinds.iter().any(|kind| kind.carries.is_some()),
        };
        let does = self
            .section
            .actions
            .iter()
            .map(|action| action.does.as_deref().unwrap_or_default());
        if self.kind == MindKind::Unit && file.has_seats() {
            let walks = |(action, verb): (&ActionSpec<_>, &CompiledCall)| {
                action.reach.is_some()
                    || verb.traits.needs_target && verb.traits.equipment != Some(Equipment::Gun)
            };
            let walks = Vec::from_iter(spec.actions.iter().zip(&verbs).map(walks));
            inference.keep_walks_outside(&mut spec, walks.into_iter());
        }
        inference.complete(&mut spec, &Vec::from_iter(does));
        (spec, verbs)
    }

    /// There is a result if the mistakes leave enough to go on with.
    pub fn compile(
        &self,
        variables: &[crate::Variable],
        checker: &mut Checker,
    ) -> Option<MindRules> {
        checker.within(self.kind.key(), |checker| {
            let symbols = self.symbols();
            let queries = self.queries(checker);
            let memories = each(
                "memories",
                &self.section.memories,
                checker,
                |spec, checker| self.memory(spec, checker),
            );
            let does = each(
                "actions",
                &self.section.actions,
                checker,
                |action, checker| {
                    let written = action.does.as_deref().unwrap_or_default();
                    symbols.effects("does", written, HasTarget::of(&action.target), checker)
                },
            );
            let (spec, verbs) = self.planner_spec(checker);
            let mut vocabulary = self.vocabulary.clone();
            for (id, measure) in (0..).map(Id::from_index).zip(&self.measures) {
                if let Some(var) = measure.var() {
                    vocabulary.describe(id, variables[var.index()].description());
                }
            }
            let before = checker.mistakes.len();
            let rules = Rules::compile(&spec, vocabulary, checker);
            symbols.clarify(&mut checker.mistakes[before..]);
            let rules = rules?;
            let mut measures = self.measures.clone();
            measures.resize(rules.vocabulary().measures.len(), Measure::DERIVED);
            let mut mind = MindRules {
                kind: self.kind,
                sensors: self.sensors.clone(),
                memories: memories.into_iter().flatten().collect(),
                found_after: Vec::new(),
                choices: Vec::new(),
                read: IdSet::default(),
                rules,
                measures,
                verbs,
                does,
                queries,
            };
            mind.link(checker);
            Some(mind)
        })
    }
}

impl MindRules {
    /// Tells the queries of the goals that choose among their candidates, and of the claims on
    /// their targets.
    fn link(&mut self, checker: &mut Checker) {
        let rules = &self.rules;
        let targets = &rules.vocabulary().targets;
        for (goal, name) in rules.goals().iter() {
            let Some(target) = rules.goal(goal).for_each() else {
                continue;
            };
            let chosen = targets.get(&choice_name(&targets[target], name));
            let query = chosen.and_then(|chosen| self.queries[chosen.index()].as_mut());
            match chosen.zip(query.filter(|query| query.gives == crate::Gives::Best)) {
                Some((chosen, query)) => {
                    let choice = Choice {
                        goal,
                        target,
                        chosen,
                    };
                    let is_of_target = |id: ironwill_mind::MeasureId| {
                        let measure = self.measures[id.index()];
                        measure.family == MeasureFamily::Targets && measure.target() == Some(target)
                    };
                    query.choose_for(choice, rules, is_of_target);
                    self.choices.push(choice);
                }
                None => {
                    let cause = format!("{:?} has no candidates to choose among", &targets[target]);
                    let mistake = Mistake::new(cause, "give the target a query: find: Best(…)");
                    checker.report(mistake.field("for_each").named("goals", name));
                }
            }
        }
        for claim in rules
            .actions()
            .iter()
            .flat_map(|(id, _)| &rules.action(id).claims)
        {
            if let Some(query) = &mut self.queries[claim.target.index()] {
                query
                    .claims
                    .extend((!query.claims.contains(&claim.fits)).then_some(claim.fits));
            }
        }
        self.found_after = targets
            .iter()
            .map(|(target, _)| self.read_for(target))
            .collect();
    }
}

fn reported<T: Default>(
    field: &'static str,
    result: Result<T, Vec<Mistake>>,
    checker: &mut Checker,
) -> T {
    result.unwrap_or_else(|mistakes| {
        for mistake in mistakes {
            checker.report(mistake.field(field));
        }
        T::default()
    })
}

fn compile_verb(
    action: &ActionSpec<Call, EffectSpec>,
    verbs: &Registrations,
    names: &Tables,
    checker: &mut Checker,
) -> CompiledCall {
    let verb = action
        .verb
        .as_ref()
        .map(|call| reported("verb", verbs.compile(call, names, &[]), checker))
        .unwrap_or_default();
    if verb.traits.needs_target && action.target.is_none() {
        checker.add(
            "verb",
            "this verb needs a target",
            "add target: \"…\" to the action",
        );
    }
    verb
}
