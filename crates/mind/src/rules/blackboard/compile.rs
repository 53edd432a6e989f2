//! Compiles rules together with the parts that need a blackboard.

use std::collections::BTreeSet;

use super::{
    BlackboardRules, CompiledDeed, CompiledMemory, CompiledPersonality, CompiledVar, Deed,
    MeasureSource,
};
use crate::formula::{Formula, LARGEST, Operation};
use crate::rules::compile::names;
use crate::rules::{Sensing, inherit};
use crate::{
    ActionId, GoalId, Id, IdSet, Layered, MeasureId, Mistake, Mistakes, Names, Quantity, Rules,
    RulesSpec, TargetId, Vocabulary, in_range,
};

const MAX_LIKING: f32 = 1000.0;

impl<V: Clone> Rules<V> {
    /// As [`Rules::new`], for minds that each have a [`Blackboard`](crate::Blackboard).
    ///
    /// Such rules can have `vars`, `memories`, `measures` and `personalities`, a goal can have
    /// `for_each`, and an action `does`. They also know the measures `T.known` and `T.distance` of
    /// each target, `M.age` of each memory, and `since.A` of each action. The distance to what is
    /// not known is 10⁹, and so is the time since never.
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
        let mut compiler = BlackboardCompiler {
            vocabulary: given.clone(),
            board_rules: BlackboardRules::of(given),
            mistakes: Vec::new(),
        };
        compiler.declare(spec, offers)?;
        compiler.memories(spec);
        compiler.vars(spec);
        compiler.measures(spec);
        compiler.deeds(spec);
        compiler.personalities(spec);
        let BlackboardCompiler {
            vocabulary,
            mut board_rules,
            mut mistakes,
        } = compiler;
        match Self::compile(spec, vocabulary) {
            Ok(rules) if mistakes.is_empty() => {
                let for_each_goals = rules
                    .goals()
                    .iter()
                    .filter_map(|(id, _)| Some((id, rules.goal(id).for_each?)));
                board_rules.for_each_goals = for_each_goals.collect();
                return Ok(Self {
                    board_rules,
                    ..rules
                });
            }
            other => mistakes.extend(other.err().into_iter().flatten()),
        }
        Err(Mistakes(mistakes))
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
        let BlackboardRules {
            vars,
            derived_measures,
            does,
            ..
        } = &self.board_rules;
        let rates = vars.iter().flat_map(|var| &var.rate);
        let derived = derived_measures.iter().filter_map(|(_, source)| {
            if let MeasureSource::Formula(is) = source {
                Some(is)
            } else {
                None
            }
        });
        let values = does.iter().flatten().filter_map(|deed| {
            if let CompiledDeed::Set(_, to) = deed {
                Some(to)
            } else {
                None
            }
        });
        named.extend(
            rates
                .chain(derived)
                .chain(values)
                .flat_map(Formula::measures),
        );
        named
    }
}

struct BlackboardCompiler {
    vocabulary: Vocabulary,
    board_rules: BlackboardRules,
    mistakes: Vec<Mistake>,
}

/// Where a mistake is: a list, the name of one of its entries, and a field of that entry.
type MistakePlace<'a> = (&'static str, &'a str, &'static str);

impl BlackboardCompiler {
    fn or_report<T>(
        &mut self,
        (list, name, field): MistakePlace,
        result: Result<T, Mistake>,
    ) -> Option<T> {
        result
            .map_err(|mistake| self.mistakes.push(mistake.field(field).named(list, name)))
            .ok()
    }

    fn formula(&mut self, place: MistakePlace, quantity: &Quantity) -> Option<Formula<MeasureId>> {
        self.or_report(
            place,
            quantity.compile(&|name| self.vocabulary.measures.find(name)),
        )
    }

    /// Gives every new name its id. The later passes rely on the ids, so a clash of names stops
    /// compilation.
    fn declare<V>(
        &mut self,
        spec: &RulesSpec<V>,
        offers: impl Fn(&str) -> bool,
    ) -> Result<(), Mistakes> {
        let Self {
            vocabulary,
            board_rules,
            mistakes,
        } = self;
        add_names(
            &mut vocabulary.targets,
            "target",
            "memories",
            &spec.memories,
            mistakes,
        );
        add_names(
            &mut vocabulary.measures,
            "measure",
            "vars",
            &spec.vars,
            mistakes,
        );
        add_names(
            &mut vocabulary.measures,
            "measure",
            "measures",
            &spec.measures,
            mistakes,
        );
        board_rules.personality_names = names(
            "personality",
            "personalities",
            &spec.personalities,
            mistakes,
        );
        let actions: Names<ActionId> = names("action", "actions", &spec.actions, mistakes);
        if !mistakes.is_empty() {
            return Err(Mistakes(std::mem::take(mistakes)));
        }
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
        Ok(())
    }

    fn memories<V>(&mut self, spec: &RulesSpec<V>) {
        for memory in &spec.memories {
            let place = |field| ("memories", memory.name.as_str(), field);
            let of = memory
                .of
                .as_ref()
                .and_then(|of| self.or_report(place("of"), self.vocabulary.targets.find(of)));
            let seconds = memory.seconds.and_then(|seconds| {
                self.or_report(place("seconds"), in_range(seconds, 0.0..=LARGEST))
            });
            let target = self.vocabulary.targets.intern(&memory.name);
            self.board_rules.memories.push(CompiledMemory {
                target,
                of,
                seconds: seconds.map_or(f64::INFINITY, f64::from),
            });
        }
    }

    fn vars<V>(&mut self, spec: &RulesSpec<V>) {
        for var in &spec.vars {
            let place = |field| ("vars", var.name.as_str(), field);
            let mut bounded = |field, value: Option<f32>, range| {
                self.or_report(place(field), in_range(value?, range))
            };
            let min = bounded("min", var.min, -LARGEST..=LARGEST).unwrap_or(0.0);
            let max = bounded("max", var.max, min..=LARGEST).unwrap_or(LARGEST);
            let start = bounded("start", var.start, min..=max).unwrap_or(0.0f32.clamp(min, max));
            let rate = var
                .rate
                .as_ref()
                .and_then(|rate| self.formula(place("rate"), rate));
            self.board_rules.vars.push(CompiledVar {
                measure: self.vocabulary.measures.intern(&var.name),
                start,
                min,
                max,
                rate,
            });
        }
    }

    fn measures<V>(&mut self, spec: &RulesSpec<V>) {
        let ids: Vec<MeasureId> = spec
            .measures
            .iter()
            .map(|measure| self.vocabulary.measures.intern(&measure.name))
            .collect();
        for (index, measure) in spec.measures.iter().enumerate() {
            let place = |field| ("measures", measure.name.as_str(), field);
            let written = measure
                .is
                .as_ref()
                .ok_or_else(|| Mistake::new("the measure has no formula", "add is: \"…\""));
            let Some(mut formula) = self
                .or_report(place("name"), written)
                .and_then(|is| self.formula(place("is"), is))
            else {
                continue;
            };
            if let Some(&later) = formula
                .measures()
                .iter()
                .find(|read| ids[index..].binary_search(read).is_ok())
            {
                let cause = format!(
                    "{:?} is not defined before this measure",
                    &self.vocabulary.measures[later]
                );
                self.or_report::<()>(place("is"), Err(Mistake::new(cause, "define it first")));
            }
            if let Some(curve) = &measure.curve {
                self.or_report(place("curve"), curve.check());
                formula = Formula::Curve(curve.clone(), formula.into());
            }
            self.board_rules
                .derived_measures
                .push((ids[index], MeasureSource::Formula(formula)));
        }
    }

    fn deeds<V: Clone>(&mut self, spec: &RulesSpec<V>) {
        let vars: Names<MeasureId> = Names::of("variable", spec.vars.iter().map(Layered::name));
        let memories: Names<TargetId> =
            Names::of("memory", spec.memories.iter().map(Layered::name));
        // The compiler of the actions themselves reports what is wrong with a `like`.
        for action in inherit(
            "actions",
            &spec.actions,
            |action| (&mut action.name, &mut action.like),
            drop,
        ) {
            let mut does = Vec::new();
            for deed in action.does.iter().flatten() {
                let compiled = self.compile_deed(deed, &vars, &memories);
                does.extend(self.or_report(("actions", &action.name, "does"), compiled));
            }
            self.board_rules.does.push(does);
        }
    }

    fn compile_deed(
        &self,
        deed: &Deed,
        vars: &Names<MeasureId>,
        memories: &Names<TargetId>,
    ) -> Result<CompiledDeed, Mistake> {
        let memory = |name: &str| {
            memories
                .find(name)
                .map(|id| self.board_rules.memories[id.index()].target)
        };
        let value =
            |quantity: &Quantity| quantity.compile(&|name| self.vocabulary.measures.find(name));
        match deed {
            Deed::SetTo(name, to) => Ok(CompiledDeed::Set(vars.find(name)?.index(), value(to)?)),
            Deed::Change(name, by) => {
                let var = vars.find(name)?.index();
                let before = Formula::Measure(self.board_rules.vars[var].measure);
                Ok(CompiledDeed::Set(
                    var,
                    Formula::apply(Operation::Add, before, value(by)?),
                ))
            }
            Deed::Remember(name) => memory(name).map(CompiledDeed::Remember),
            Deed::Forget(name) => memory(name).map(CompiledDeed::Forget),
        }
    }

    fn personalities<V>(&mut self, spec: &RulesSpec<V>) {
        let goals: Names<GoalId> = Names::of("goal", spec.goals.iter().map(Layered::name));
        let vars: Names<MeasureId> = Names::of("variable", spec.vars.iter().map(Layered::name));
        for written in &spec.personalities {
            let place = |field| ("personalities", written.name.as_str(), field);
            let mut personality = CompiledPersonality::default();
            for (name, &liking) in written.weights.iter().flatten() {
                let weight = goals
                    .find(name)
                    .and_then(|goal| Ok((goal, in_range(liking, 0.0..=MAX_LIKING)?)));
                personality
                    .weights
                    .extend(self.or_report(place("weights"), weight));
            }
            for (name, &start) in written.vars.iter().flatten() {
                let var = vars
                    .find(name)
                    .map(|var| &self.board_rules.vars[var.index()]);
                let start =
                    var.and_then(|var| Ok((var.measure, in_range(start, var.min..=var.max)?)));
                personality
                    .vars
                    .extend(self.or_report(place("vars"), start));
            }
            self.board_rules.personalities.push(personality);
        }
    }
}

/// Adds the names of `entries` to `table`, which must not have them yet.
fn add_names<I: Id>(
    table: &mut Names<I>,
    noun: &'static str,
    list: &'static str,
    entries: &[impl Layered],
    mistakes: &mut Vec<Mistake>,
) {
    for (_, name) in names::<I>(noun, list, entries, mistakes).iter() {
        if table.get(name).is_some() {
            let mistake = Mistake::new(format!("{name:?} is a {noun} already"), "use another name");
            mistakes.push(mistake.field("name").named(list, name));
        }
        table.intern(name);
    }
}
