//! Turns merged rule files into a [`Rulebook`], and collects every mistake on the way.

use std::sync::Arc;

use ironwill_mind::{GoalId, Id, Key, Layered, Mistake, Names};

use super::glossary::{Glossary, Spelt};
use super::infer::Inference;
use super::lexicon::Words;
use super::measure::Family;
use super::query::Feature;
use super::section::table;
use super::spec::{ActionEntry, QuerySpec, TargetSpec};
use super::tags::Tagged;
use super::{
    Ability, Directive, Kind, Lexicon, Needs, Query, RuleFile, Rulebook, Tables, Traits, Tuning, UnitRules, VarScope,
    Variable, Verb, Weapon,
};
use crate::ids::KindId;
use crate::text::{Call, Faults};

/// The most entries in one list of a set of rules.
const MOST_ENTRIES: usize = 1024;

impl Rulebook {
    /// Mistakes go to `faults`; there is a result if they leave enough to check a level against.
    pub(crate) fn compile(file: &Arc<RuleFile>, lexicon: &Arc<Lexicon>, faults: &mut Faults) -> Option<Self> {
        if let Some((path, _)) = file.lists().into_iter().find(|(_, names)| names.len() > MOST_ENTRIES) {
            let cause = format!("with the standard ones, there are more than {MOST_ENTRIES} of these");
            faults.report(Mistake::new(cause, "use fewer").within(path.iter().map(|field| Key::Field(field))));
            return None;
        }
        let names = tables(file, lexicon);
        let tuning = faults.within([Key::Field("tuning")], |faults| file.tuning.compile(faults));
        let mut of_units = file.of_units().inherited(faults);
        let of_squads = faults.within([Key::Field("squads")], |faults| file.squads.inherited(faults));
        let of_command = faults.within([Key::Field("command")], |faults| file.command.inherited(faults));
        let reaches = each("actions", &of_units.actions, faults, |action, faults| reach(action, &tuning, faults));
        for (action, _) in of_units.actions.iter_mut().zip(&reaches).filter(|(_, reach)| reach.is_some()) {
            action.cost_per_distance.get_or_insert(tuning.walk_cost);
        }

        let found =
            each("targets", &file.targets, faults, |target, faults| sensor(target, file, lexicon, &names, faults));
        let traits: Vec<Traits> = found.iter().map(|(sensor, _)| sensor.traits).collect();
        let spelt = Spelt::all(file, lexicon, &names);
        let [units, squads, commanders, estates] = [
            spelt[0].glossary(&names, &of_units.facts, &traits),
            spelt[1].glossary(&names, &of_squads.facts, &[]),
            spelt[2].glossary(&names, &of_command.facts, &[]),
            spelt[3].glossary(&names, &[], &[]),
        ];
        let variables = variables(file, [&units, &squads, &commanders, &estates], faults);
        let goals: Names<GoalId> = table("goal", &file.goals);
        let queries = queries(file, &found, &units, &goals, faults);

        let posts = table("post", &file.posts);
        let has_packs = file.kinds.iter().any(|kind| kind.carries.is_some());
        let inference = |vocabulary| Inference { vocabulary, vars: &file.vars, has_packs };
        let verbs = abilities(&of_units.actions, &lexicon.verbs, &names, faults);
        let (mind, extras) =
            of_units.compile(&units, &inference(units.vocabulary), faults, |call| Ok(Verb::described(call, &names)))?;
        let (squad_rules, squad_extras) = faults.within([Key::Field("squads")], |faults| {
            of_squads.compile(&squads, &inference(squads.vocabulary), faults, |tactic| tactic.compile(&goals, &posts))
        })?;
        let (directives, (command, commander_extras)) = faults.within([Key::Field("command")], |faults| {
            let directives = abilities(&of_command.actions, &lexicon.directives, &names, faults);
            let describe = |call: &Call| Ok(Directive::described(call, &names));
            Some((directives, of_command.compile(&commanders, &inference(commanders.vocabulary), faults, describe)?))
        })?;

        each("resources", &file.resources, faults, |resource, faults| {
            faults.bounded("regrows", resource.regrows.unwrap_or(0.0), 0.0..=1e6)
        });
        let weapons = each("weapons", &file.weapons, faults, |weapon, faults| weapon.compile(&names, faults));
        let pickups = each("pickups", &file.pickups, faults, |pickup, faults| pickup.compile(&units, faults));
        let buildings =
            each("buildings", &file.buildings, faults, |building, faults| building.compile(&estates, faults));
        let kinds = kinds(file, &units, &mind, &variables, &weapons, faults);
        let [units, squads, commanders, estates] = spelt;
        let mut rules = Self {
            commanders: each("commanders", &file.commanders, faults, |kind, faults| kind.compile(&command, faults)),
            posts: each("posts", &file.posts, faults, |post, faults| post.compile(faults)),
            tasks: each("tasks", &file.tasks, faults, |task, faults| task.compile(&names, faults)),
            upgrades: each("upgrades", &file.upgrades, faults, |upgrade, faults| {
                upgrade.compile(&names, &goals, faults)
            }),
            signals: each("signals", &file.signals, faults, |signal, faults| signal.compile(faults)),
            goals: Tagged::compile(&of_units.goals, &mind, &tuning, faults),
            sensors: found.into_iter().map(|(sensor, _)| sensor).collect(),
            spec: file.clone(),
            lexicon: lexicon.clone(),
            needs: Needs::default(),
            measures: units.measures,
            squad_measures: squads.measures,
            commander_measures: commanders.measures,
            estate_measures: estates.measures,
            estate_words: estates.vocabulary,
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
            directives,
            kinds,
            buildings,
            pickups,
            weapons,
        };
        rules.needs = Needs::of(&rules);
        Some(rules)
    }
}

fn tables(file: &RuleFile, lexicon: &Lexicon) -> Tables {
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
        orders: Names::of("order", lexicon.orders.names()),
    }
}

fn each<S: Layered, T>(
    list: &'static str,
    entries: &[S],
    faults: &mut Faults,
    mut compile: impl FnMut(&S, &mut Faults) -> T,
) -> Vec<T> {
    entries.iter().map(|entry| faults.named(list, entry.name(), |faults| compile(entry, faults))).collect()
}

fn variables(
    file: &RuleFile,
    [units, squads, commanders, estates]: [&Glossary; 4],
    faults: &mut Faults,
) -> Vec<Variable> {
    each("vars", &file.vars, faults, |var, faults| {
        let readers: &[&Glossary] = match var.of.unwrap_or_default() {
            VarScope::Unit => &[units],
            VarScope::Squad => &[squads, units],
            VarScope::Building => &[estates],
            VarScope::Team => &[estates, units, squads, commanders],
        };
        let is_taken = readers.iter().any(|reader| reader.has_other_than(Family::Vars, &var.name));
        if is_taken {
            faults.add("name", format!("{:?} is a measure already", var.name), "use another name");
        } else if Feature::is_taken(&var.name) {
            let cause = format!("{0:?} is a measure already, of a query's candidate: it.{0}", var.name);
            faults.add("name", cause, "use another name");
        }
        var.compile(readers[0], &file.kinds, faults)
    })
}

/// A word that a plugin has registered comes before a query of that name.
fn sensor(
    target: &TargetSpec,
    file: &RuleFile,
    lexicon: &Lexicon,
    names: &Tables,
    faults: &mut Faults,
) -> (Ability, Option<QuerySpec>) {
    let Some(call) = &target.find else {
        faults.add("find", "the target has no sensor", "add find: …");
        return Default::default();
    };
    let found = match QuerySpec::called(call, &file.queries).filter(|_| !lexicon.sensors.has(call)) {
        Some(query) => query.map(|query| (Ability::with(query.traits()), Some(query))),
        None => {
            let queries =
                Vec::from_iter(["Best", "Count", "Middle"].into_iter().chain(file.queries.iter().map(Layered::name)));
            lexicon.sensors.compile(call, names, &queries).map(|sensor| (sensor, None))
        }
    };
    reported("find", found, faults)
}

fn queries(
    file: &RuleFile,
    found: &[(Ability, Option<QuerySpec>)],
    glossary: &Glossary,
    goals: &Names<GoalId>,
    faults: &mut Faults,
) -> Vec<Option<Query>> {
    let before = faults.mistakes.len();
    each("queries", &file.queries, faults, |query, faults| query.compile(glossary, goals, faults));
    // A mistake in a named query would be reported again for each target that uses it.
    let are_sound = faults.mistakes.len() == before;
    let compile = |(target, (_, spec)): (&TargetSpec, &(Ability, Option<QuerySpec>))| {
        let spec = spec.as_ref().filter(|spec| are_sound || spec.name.is_empty())?;
        let keys = [Key::Field("targets"), Key::Named(target.name.clone()), Key::Field("find")];
        faults.within(keys, |faults| {
            let query = spec.compile(glossary, goals, faults)?;
            if query.around.is_some() && query.around == glossary.vocabulary.targets.get(&target.name) {
                faults.add("around", "a query cannot look around itself", "name another target, or leave it out");
            }
            Some(query)
        })
    };
    file.targets.iter().zip(found).map(compile).collect()
}

fn reported<T: Default>(field: &'static str, result: Result<T, Vec<Mistake>>, faults: &mut Faults) -> T {
    result.unwrap_or_else(|mistakes| {
        for mistake in mistakes {
            faults.report(mistake.field(field));
        }
        T::default()
    })
}

/// What carries out each of `actions`.
fn abilities(actions: &[ActionEntry<Call>], verbs: &Words, names: &Tables, faults: &mut Faults) -> Vec<Ability> {
    each("actions", actions, faults, |action, faults| {
        let verb = action
            .verb
            .as_ref()
            .map(|call| reported("verb", verbs.compile(call, names, &[]), faults))
            .unwrap_or_default();
        if verb.traits.needs_target && action.target.is_none() {
            faults.add("verb", "this verb needs a target", "add target: \"…\" to the action");
        }
        verb
    })
}

/// How near its target a unit goes before the verb begins. Most verbs see to that themselves.
fn reach(action: &ActionEntry<Call>, tuning: &Tuning, faults: &mut Faults) -> Option<f32> {
    if action.target.is_none() && action.reach.is_some() {
        faults.add("reach", "there is no target to reach", "add target: \"…\"");
    }
    action.target.as_ref()?;
    let stands = action.verb.as_ref().is_some_and(|verb| matches!(verb.word(), Ok("Wait" | "Nothing")));
    let has_effects = action.does.as_ref().is_some_and(|does| !does.is_empty());
    action
        .reach
        .map(|reach| faults.bounded("reach", reach, 0.0..=4096.0))
        .or((stands && has_effects).then_some(tuning.reach))
}

fn kinds(
    file: &RuleFile,
    glossary: &Glossary,
    mind: &UnitRules,
    variables: &[Variable],
    weapons: &[Weapon],
    faults: &mut Faults,
) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for spec in &file.kinds {
        let compiled = faults.named("kinds", &spec.name, |faults| {
            let parent = spec.like.as_ref().and_then(|like| {
                let later = || Mistake::new(format!("{like:?} is not defined before this kind"), "define it first");
                let earlier = |id: KindId| kinds.get(id.index()).ok_or_else(later);
                faults.keep("like", glossary.names.kinds.find(like).and_then(earlier))
            });
            spec.compile(parent, glossary, mind, variables, weapons, faults)
        });
        kinds.push(compiled);
    }
    kinds.into_iter().map(|(_, kind)| kind).collect()
}
