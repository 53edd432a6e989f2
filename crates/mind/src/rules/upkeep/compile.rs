//! Compiles rules together with what they have a blackboard keep.

use std::collections::BTreeSet;

use super::{Deed, Doing, Memory, Personality, Source, Upkeep, Variable};
use crate::formula::{Formula, LARGEST, Operation};
use crate::rules::compile::names;
use crate::rules::{Persistence, Sensing, inherit};
use crate::{
    ActionId, GoalId, Id, IdSet, Layered, MeasureId, Mistake, Mistakes, Names, Quantity, Rules, RulesSpec, TargetId,
    Vocabulary, in_range,
};

const LARGEST_LIKING: f32 = 1000.0;

impl<V: Clone> Rules<V> {
    /// As [`Rules::new`], for minds that each have a [`Blackboard`](crate::Blackboard).
    ///
    /// Such rules can have `vars`, `memories`, `measures` and `personalities`, a goal can have `for_each`, and an
    /// action `does`. They also know the measures `T.known` and `T.distance` of each target, `M.age` of each memory,
    /// and `since.A` of each action. The distance to what is not known is 10⁹, and so is the time since never.
    pub fn for_blackboards(spec: &RulesSpec<V>, vocabulary: Vocabulary) -> Result<Self, Mistakes> {
        // With every word on offer, a slip finds the nearest. With only those in use, a thought works out no others.
        let whole = Self::with_upkeep(spec, &vocabulary, |_| true)?;
        let used: BTreeSet<&str> = whole.measures_named().iter().map(|id| &whole.vocabulary.measures[id]).collect();
        Self::with_upkeep(spec, &vocabulary, |name| used.contains(name))
    }

    fn with_upkeep(spec: &RulesSpec<V>, given: &Vocabulary, offers: impl Fn(&str) -> bool) -> Result<Self, Mistakes> {
        let mut compiler = Compiler { words: given.clone(), upkeep: Upkeep::of(given), mistakes: Vec::new() };
        compiler.declare(spec, offers)?;
        compiler.memories(spec);
        compiler.vars(spec);
        compiler.measures(spec);
        compiler.deeds(spec);
        compiler.personalities(spec);
        let Compiler { words, mut upkeep, mut mistakes } = compiler;
        match Self::compile(spec, words) {
            Ok(rules) if mistakes.is_empty() => {
                let choosers = rules.goals().iter().filter_map(|(id, _)| Some((id, rules.goal(id).for_each?)));
                upkeep.choosers = choosers.collect();
                return Ok(Self { upkeep, ..rules });
            }
            other => mistakes.extend(other.err().into_iter().flatten()),
        }
        Err(Mistakes(mistakes))
    }

    /// Also those in parts that no goal has a use for.
    fn measures_named(&self) -> IdSet<MeasureId> {
        let mut named = IdSet::default();
        let action_checks = self.actions.iter().flat_map(|action| &action.checks);
        for check in self.sensing.iter().flat_map(Sensing::checks).chain(action_checks) {
            check.note_reads(&mut named, &mut IdSet::default());
        }
        for sensing in &self.sensing {
            named.extend(if let Sensing::Count(measure) = *sensing { Some(measure) } else { None });
        }
        named.extend(self.actions.iter().flat_map(|action| &action.extra_costs).map(|extra| extra.0));
        for goal in &self.goals {
            named.extend(goal.factors.iter().map(|factor| factor.0));
            named.extend(if let Persistence::Maintain { measure, .. } = goal.persistence {
                Some(measure)
            } else {
                None
            });
        }
        let Upkeep { vars, sources, does, .. } = &self.upkeep;
        let rates = vars.iter().flat_map(|var| &var.rate);
        let derived =
            sources.iter().filter_map(|(_, source)| if let Source::Formula(is) = source { Some(is) } else { None });
        let values =
            does.iter().flatten().filter_map(|doing| if let Doing::Set(_, to) = doing { Some(to) } else { None });
        named.extend(rates.chain(derived).chain(values).flat_map(Formula::measures));
        named
    }
}

struct Compiler {
    words: Vocabulary,
    upkeep: Upkeep,
    mistakes: Vec<Mistake>,
}

/// A list, the name of an entry of it, and a field of that.
type Place<'a> = (&'static str, &'a str, &'static str);

impl Compiler {
    fn keep<T>(&mut self, (list, name, field): Place, result: Result<T, Mistake>) -> Option<T> {
        result.map_err(|mistake| self.mistakes.push(mistake.field(field).named(list, name))).ok()
    }

    fn formula(&mut self, place: Place, quantity: &Quantity) -> Option<Formula<MeasureId>> {
        self.keep(place, quantity.compile(&|name| self.words.measures.find(name)))
    }

    /// Gives every new word its id. The rest relies on those, so a clash of names ends the compiling.
    fn declare<V>(&mut self, spec: &RulesSpec<V>, offers: impl Fn(&str) -> bool) -> Result<(), Mistakes> {
        let Self { words, upkeep, mistakes } = self;
        add_names(&mut words.targets, "target", "memories", &spec.memories, mistakes);
        add_names(&mut words.measures, "measure", "vars", &spec.vars, mistakes);
        add_names(&mut words.measures, "measure", "measures", &spec.measures, mistakes);
        upkeep.personality_names = names("personality", "personalities", &spec.personalities, mistakes);
        let actions: Names<ActionId> = names("action", "actions", &spec.actions, mistakes);
        if !mistakes.is_empty() {
            return Err(Mistakes(std::mem::take(mistakes)));
        }
        let mut offer = |name: String, source| {
            if offers(&name) && words.measures.get(&name).is_none() {
                upkeep.sources.push((words.measures.intern(&name), source));
            }
        };
        for (target, name) in words.targets.iter() {
            offer(format!("{name}.known"), Source::Known(target));
            offer(format!("{name}.distance"), Source::Distance(target));
            if target.index() >= upkeep.given_targets {
                offer(format!("{name}.age"), Source::Age(target));
            }
        }
        for (action, name) in actions.iter() {
            offer(format!("since.{name}"), Source::Since(action));
        }
        Ok(())
    }

    fn memories<V>(&mut self, spec: &RulesSpec<V>) {
        for memory in &spec.memories {
            let place = |field| ("memories", memory.name.as_str(), field);
            let of = memory.of.as_ref().and_then(|of| self.keep(place("of"), self.words.targets.find(of)));
            let seconds =
                memory.seconds.and_then(|seconds| self.keep(place("seconds"), in_range(seconds, 0.0..=LARGEST)));
            let target = self.words.targets.intern(&memory.name);
            self.upkeep.memories.push(Memory { target, of, seconds: seconds.map_or(f64::INFINITY, f64::from) });
        }
    }

    fn vars<V>(&mut self, spec: &RulesSpec<V>) {
        for var in &spec.vars {
            let place = |field| ("vars", var.name.as_str(), field);
            let mut bounded = |field, value: Option<f32>, range| self.keep(place(field), in_range(value?, range));
            let min = bounded("min", var.min, -LARGEST..=LARGEST).unwrap_or(0.0);
            let max = bounded("max", var.max, min..=LARGEST).unwrap_or(LARGEST);
            let start = bounded("start", var.start, min..=max).unwrap_or(0.0f32.clamp(min, max));
            let rate = var.rate.as_ref().and_then(|rate| self.formula(place("rate"), rate));
            self.upkeep.vars.push(Variable { measure: self.words.measures.intern(&var.name), start, min, max, rate });
        }
    }

    fn measures<V>(&mut self, spec: &RulesSpec<V>) {
        let ids: Vec<MeasureId> =
            spec.measures.iter().map(|measure| self.words.measures.intern(&measure.name)).collect();
        for (index, measure) in spec.measures.iter().enumerate() {
            let place = |field| ("measures", measure.name.as_str(), field);
            let written =
                measure.is.as_ref().ok_or_else(|| Mistake::new("the measure has no formula", "add is: \"…\""));
            let Some(mut formula) = self.keep(place("name"), written).and_then(|is| self.formula(place("is"), is))
            else {
                continue;
            };
            if let Some(&later) = formula.measures().iter().find(|read| ids[index..].binary_search(read).is_ok()) {
                let cause = format!("{:?} is not defined before this measure", &self.words.measures[later]);
                self.keep::<()>(place("is"), Err(Mistake::new(cause, "define it first")));
            }
            if let Some(curve) = &measure.curve {
                self.keep(place("curve"), curve.check());
                formula = Formula::Curve(curve.clone(), formula.into());
            }
            self.upkeep.sources.push((ids[index], Source::Formula(formula)));
        }
    }

    fn deeds<V: Clone>(&mut self, spec: &RulesSpec<V>) {
        let vars: Names<MeasureId> = Names::of("variable", spec.vars.iter().map(Layered::name));
        let memories: Names<TargetId> = Names::of("memory", spec.memories.iter().map(Layered::name));
        // The compiler of the actions themselves reports what is wrong with a `like`.
        for action in inherit("actions", &spec.actions, |action| (&mut action.name, &mut action.like), drop) {
            let compile = |deed: &Deed| {
                let memory = |name| Ok(self.upkeep.memories[memories.find(name)?.index()].target);
                let value = |quantity: &Quantity| quantity.compile(&|name| self.words.measures.find(name));
                let doing = || match deed {
                    Deed::SetTo(name, to) => Ok(Doing::Set(vars.find(name)?.index(), value(to)?)),
                    Deed::Change(name, by) => {
                        let var = vars.find(name)?.index();
                        let before = Formula::Measure(self.upkeep.vars[var].measure);
                        Ok(Doing::Set(var, Formula::apply(Operation::Add, before, value(by)?)))
                    }
                    Deed::Remember(name) => memory(name).map(Doing::Remember),
                    Deed::Forget(name) => memory(name).map(Doing::Forget),
                };
                self.keep(("actions", &action.name, "does"), doing())
            };
            let does = action.does.iter().flatten().filter_map(compile).collect();
            self.upkeep.does.push(does);
        }
    }

    fn personalities<V>(&mut self, spec: &RulesSpec<V>) {
        let goals: Names<GoalId> = Names::of("goal", spec.goals.iter().map(Layered::name));
        let vars: Names<MeasureId> = Names::of("variable", spec.vars.iter().map(Layered::name));
        for written in &spec.personalities {
            let place = |field| ("personalities", written.name.as_str(), field);
            let mut personality = Personality::default();
            for (name, &liking) in written.weights.iter().flatten() {
                let weight = goals.find(name).and_then(|goal| Ok((goal, in_range(liking, 0.0..=LARGEST_LIKING)?)));
                personality.weights.extend(self.keep(place("weights"), weight));
            }
            for (name, &start) in written.vars.iter().flatten() {
                let var = vars.find(name).map(|var| &self.upkeep.vars[var.index()]);
                let start = var.and_then(|var| Ok((var.measure, in_range(start, var.min..=var.max)?)));
                personality.vars.extend(self.keep(place("vars"), start));
            }
            self.upkeep.personalities.push(personality);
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
