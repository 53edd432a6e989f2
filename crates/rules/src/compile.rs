//! Compiles merged rule files into a [`Rulebook`], and collects every mistake on the way.

use std::sync::Arc;

use ironwill_mind::{Checker, GoalId, Id, Key, Layered, Mistake, Names};
use ironwill_text::Call;

use crate::infer::Inference;
use crate::measure::MeasureFamily;
use crate::query::Feature;
use crate::registry::Registrations;
use crate::section::table;
use crate::spec::{ActionEntry, QuerySpec, TargetSpec};
use crate::symbols::{MeasureSymbols, SymbolTable};
use crate::tags::GoalTags;
use crate::{
    CallTraits, CompiledCall, Dependencies, Kind, KindId, Query, Registry, RuleFile, Rulebook,
    Tables, Tuning, UnitRules, VarScope, Variable, Weapon,
};

/// The maximum number of entries in one list of a set of rules.
const MAX_ENTRIES: usize = 1024;

impl Rulebook {
    /// Reports mistakes to `checker`. There is still a result if enough is left to check a level
    /// against.
    pub fn compile(
        file: &Arc<RuleFile>,
        registry: &Arc<Registry>,
        checker: &mut Checker,
    ) -> Option<Self> {
        if let Some((path, _)) = file
            .lists()
            .into_iter()
            .find(|(_, names)| names.len() > MAX_ENTRIES)
        {
            let cause =
                format!("with the standard ones, there are more than {MAX_ENTRIES} of these");
            checker.report(
                Mistake::new(cause, "use fewer").within(path.iter().map(|field| Key::Field(field))),
            );
            return None;
        }
        let names = tables(file, registry);
        let tuning = checker.within([Key::Field("tuning")], |checker| {
            file.tuning.compile(checker)
        });
        let mut of_units = file.of_units().inherited(checker);
        let of_squads = checker.within([Key::Field("squads")], |checker| {
            file.squads.inherited(checker)
        });
        let of_command = checker.within([Key::Field("command")], |checker| {
            file.command.inherited(checker)
        });
        let reaches = each("actions", &of_units.actions, checker, |action, checker| {
            reach(action, &registry.verbs, &tuning, checker)
        });
        for (action, _) in of_units
            .actions
            .iter_mut()
            .zip(&reaches)
            .filter(|(_, reach)| reach.is_some())
        {
            action.cost_per_distance.get_or_insert(tuning.walk_cost);
        }

        let found = each("targets", &file.targets, checker, |target, checker| {
            sensor(target, file, registry, &names, checker)
        });
        let traits: Vec<CallTraits> = found.iter().map(|(sensor, _)| sensor.traits).collect();
        let measure_symbols = MeasureSymbols::all(file, registry, &names);
        let [units, squads, commanders, holders] = [
            measure_symbols[0].symbols(&names, &of_units.facts, &traits),
            measure_symbols[1].symbols(&names, &of_squads.facts, &[]),
            measure_symbols[2].symbols(&names, &of_command.facts, &[]),
            measure_symbols[3].symbols(&names, &[], &[]),
        ];
        let variables = variables(file, [&units, &squads, &commanders, &holders], checker);
        let goals: Names<GoalId> = table("goal", &file.goals);
        let queries = queries(file, &found, &units, &goals, checker);

        let posts = table("post", &file.posts);
        let has_carry_limits = file.kinds.iter().any(|kind| kind.carries.is_some());
        let inference = |vocabulary| Inference {
            vocabulary,
            vars: &file.vars,
            has_carry_limits,
        };
        let verbs = compile_verbs(&of_units.actions, &registry.verbs, &names, checker);
        let (mind, extras) =
            of_units.compile(&units, &inference(units.vocabulary), checker, |call| {
                Ok(call.canonical())
            })?;
        let (squad_rules, squad_extras) = checker.within([Key::Field("squads")], |checker| {
            of_squads.compile(&squads, &inference(squads.vocabulary), checker, |tactic| {
                tactic.compile(&goals, &posts)
            })
        })?;
        let (commander_verbs, (command, commander_extras)) =
            checker.within([Key::Field("command")], |checker| {
                let commander_verbs = compile_verbs(
                    &of_command.actions,
                    &registry.commander_verbs,
                    &names,
                    checker,
                );
                let describe = |call: &Call| Ok(call.canonical());
                Some((
                    commander_verbs,
                    of_command.compile(
                        &commanders,
                        &inference(commanders.vocabulary),
                        checker,
                        describe,
                    )?,
                ))
            })?;

        each(
            "resources",
            &file.resources,
            checker,
            |resource, checker| {
                checker.bounded("regrows", resource.regrows.unwrap_or(0.0), 0.0..=1e6)
            },
        );
        let weapons = each("weapons", &file.weapons, checker, |weapon, checker| {
            weapon.compile(&names, checker)
        });
        let pickups = each("pickups", &file.pickups, checker, |pickup, checker| {
            pickup.compile(&units, checker)
        });
        let buildings = each(
            "buildings",
            &file.buildings,
            checker,
            |building, checker| building.compile(&holders, checker),
        );
        let kinds = kinds(file, &units, &mind, &variables, &weapons, checker);
        let [units, squads, commanders, holders] = measure_symbols;
        let mut rules = Self {
            commanders: each("commanders", &file.commanders, checker, |kind, checker| {
                kind.compile(&command, checker)
            }),
            posts: each("posts", &file.posts, checker, |post, checker| {
                post.compile(checker)
            }),
            tasks: each("tasks", &file.tasks, checker, |task, checker| {
                task.compile(&names, checker)
            }),
            upgrades: each("upgrades", &file.upgrades, checker, |upgrade, checker| {
                upgrade.compile(&names, &goals, checker)
            }),
            signals: each("signals", &file.signals, checker, |signal, checker| {
                signal.compile(checker)
            }),
            goals: GoalTags::compile(&of_units.goals, &mind, &tuning, checker),
            sensors: found.into_iter().map(|(sensor, _)| sensor).collect(),
            spec: file.clone(),
            registry: registry.clone(),
            dependencies: Dependencies::default(),
            measures: units.measures,
            squad_measures: squads.measures,
            commander_measures: commanders.measures,
            holder_scope_measures: holders.measures,
            holder_scope_vocabulary: holders.vocabulary,
            squads: squad_rules,
            names,
            mind,
            command,
            extras,
            squad_extras,
            commander_extras,
            tuning,
            variables,
            queries,
            reaches,
            verbs,
            commander_verbs,
            kinds,
            buildings,
            pickups,
            weapons,
        };
        rules.dependencies = Dependencies::of(&rules);
        Some(rules)
    }
}

fn tables(file: &RuleFile, registry: &Registry) -> Tables {
    Tables {
        resources: table("resource", &file.resources),
        kinds: table("kind", &file.kinds),
        buildings: table("building", &file.buildings),
        pickups: table("pickup", &file.pickups),
        weapons: table("weapon", &file.weapons),
        commanders: table("commander", &file.commanders),
        vars: table("variable", &file.vars),
        signals: table("signal", &file.signals),
        tasks: table("task", &file.tasks),
        upgrades: table("upgrade", &file.upgrades),
        orders: Names::of("order", registry.orders.names()),
    }
}

fn each<S: Layered, T>(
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

fn variables(
    file: &RuleFile,
    [units, squads, commanders, holders]: [&SymbolTable; 4],
    checker: &mut Checker,
) -> Vec<Variable> {
    each("vars", &file.vars, checker, |var, checker| {
        let readers: &[&SymbolTable] = match var.of.unwrap_or_default() {
            VarScope::Unit => &[units],
            VarScope::Squad => &[squads, units],
            VarScope::Building => &[holders],
            VarScope::Team => &[holders, units, squads, commanders],
        };
        check_variable_name(&var.name, readers, checker);
        var.compile(readers[0], &file.kinds, checker)
    })
}

/// A variable must not shadow a measure of any mind that can read it, or of a query's candidate.
fn check_variable_name(name: &str, readers: &[&SymbolTable], checker: &mut Checker) {
    if readers
        .iter()
        .any(|reader| reader.has_other_than(MeasureFamily::Vars, name))
    {
        checker.add(
            "name",
            format!("{name:?} is a measure already"),
            "use another name",
        );
    } else if Feature::is_taken(name) {
        let cause = format!("{name:?} is a measure already, of a query's candidate: it.{name}");
        checker.add("name", cause, "use another name");
    }
}

/// Compiles a target's `find`. A sensor that a plugin has registered takes priority over a query of
/// the same name.
fn sensor(
    target: &TargetSpec,
    file: &RuleFile,
    registry: &Registry,
    names: &Tables,
    checker: &mut Checker,
) -> (CompiledCall, Option<QuerySpec>) {
    let Some(call) = &target.find else {
        checker.add("find", "the target has no sensor", "add find: …");
        return Default::default();
    };
    let found = match QuerySpec::called(call, &file.queries)
        .filter(|_| registry.sensors.traits_of(call).is_none())
    {
        Some(query) => query.map(|query| (CompiledCall::with(query.traits()), Some(query))),
        None => {
            let queries = Vec::from_iter(
                ["Best", "Count", "Middle"]
                    .into_iter()
                    .chain(file.queries.iter().map(Layered::name)),
            );
            registry
                .sensors
                .compile(call, names, &queries)
                .map(|sensor| (sensor, None))
        }
    };
    reported("find", found, checker)
}

fn queries(
    file: &RuleFile,
    found: &[(CompiledCall, Option<QuerySpec>)],
    symbols: &SymbolTable,
    goals: &Names<GoalId>,
    checker: &mut Checker,
) -> Vec<Option<Query>> {
    let before = checker.mistakes.len();
    each("queries", &file.queries, checker, |query, checker| {
        query.compile(symbols, goals, checker)
    });
    // A mistake in a named query would be reported again for each target that uses it.
    let are_valid = checker.mistakes.len() == before;
    let compile = |(target, (_, spec)): (&TargetSpec, &(CompiledCall, Option<QuerySpec>))| {
        let spec = spec
            .as_ref()
            .filter(|spec| are_valid || spec.name.is_empty())?;
        let keys = [
            Key::Field("targets"),
            Key::Named(target.name.clone()),
            Key::Field("find"),
        ];
        checker.within(keys, |checker| {
            target_query(target, spec, symbols, goals, checker)
        })
    };
    file.targets.iter().zip(found).map(compile).collect()
}

fn target_query(
    target: &TargetSpec,
    spec: &QuerySpec,
    symbols: &SymbolTable,
    goals: &Names<GoalId>,
    checker: &mut Checker,
) -> Option<Query> {
    let query = spec.compile(symbols, goals, checker)?;
    if query.around.is_some() && query.around == symbols.vocabulary.targets.get(&target.name) {
        checker.add(
            "around",
            "a query cannot look around itself",
            "name another target, or leave it out",
        );
    }
    Some(query)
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

/// Compiles the verb of each of `actions`.
fn compile_verbs(
    actions: &[ActionEntry<Call>],
    verbs: &Registrations,
    names: &Tables,
    checker: &mut Checker,
) -> Vec<CompiledCall> {
    each("actions", actions, checker, |action, checker| {
        compile_verb(action, verbs, names, checker)
    })
}

fn compile_verb(
    action: &ActionEntry<Call>,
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

/// How close a unit must get to its target before the verb starts. Most verbs handle the approach
/// themselves.
fn reach(
    action: &ActionEntry<Call>,
    verbs: &Registrations,
    tuning: &Tuning,
    checker: &mut Checker,
) -> Option<f32> {
    if action.target.is_none() && action.reach.is_some() {
        checker.add("reach", "there is no target to reach", "add target: \"…\"");
    }
    action.target.as_ref()?;
    let stands = action.verb.as_ref().is_some_and(|verb| {
        verbs
            .traits_of(verb)
            .is_some_and(|traits| traits.stands_still)
    });
    let has_effects = action.does.as_ref().is_some_and(|does| !does.is_empty());
    action
        .reach
        .map(|reach| checker.bounded("reach", reach, 0.0..=4096.0))
        .or((stands && has_effects).then_some(tuning.reach))
}

fn kinds(
    file: &RuleFile,
    symbols: &SymbolTable,
    mind: &UnitRules,
    variables: &[Variable],
    weapons: &[Weapon],
    checker: &mut Checker,
) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for spec in &file.kinds {
        let compiled = checker.named("kinds", &spec.name, |checker| {
            let parent = spec.like.as_ref().and_then(|like| {
                let later = || {
                    Mistake::new(
                        format!("{like:?} is not defined before this kind"),
                        "define it first",
                    )
                };
                let earlier = |id: KindId| kinds.get(id.index()).ok_or_else(later);
                checker.keep("like", symbols.names.kinds.find(like).and_then(earlier))
            });
            spec.compile(parent, symbols, mind, variables, weapons, checker)
        });
        kinds.push(compiled);
    }
    kinds.into_iter().map(|(_, kind)| kind).collect()
}
