//! Turns merged rule files into a [`Rulebook`], and collects every mistake on the way.

use std::sync::Arc;

use ironwill_mind::{
    ActionSpec, Condition, Curve, FactSpec, GoalId, GoalSpec, Id, Key, Layered, Mistake, Names, Repertoire, Rules,
    RulesSpec, TargetId, Vocabulary,
};

use super::lexicon::Words;
use super::tags::Tagged;
use super::{Ability, Directive, Kind, Lexicon, Measure, RuleFile, Rulebook, Tables, UnitRules, Verb};
use crate::text::{Call, Faults};

/// The most entries in one list of a set of rules.
const MOST_ENTRIES: usize = 1024;

impl Rulebook {
    /// Mistakes go to `faults`; there is a result if they leave enough to check a level against.
    pub(crate) fn compile(file: &RuleFile, lexicon: &Arc<Lexicon>, faults: &mut Faults) -> Option<Self> {
        if let Some((path, _)) = file.lists().into_iter().find(|(_, names)| names.len() > MOST_ENTRIES) {
            let cause = format!("with the standard ones, there are more than {MOST_ENTRIES} of these");
            faults.report(Mistake::new(cause, "use fewer").within(path.iter().map(|field| Key::Field(field))));
            return None;
        }
        let names = Tables {
            resources: table("resource", &file.resources),
            kinds: table("kind", &file.kinds),
            buildings: table("building", &file.buildings),
            pickups: table("pickup", &file.pickups),
            weapons: table("weapon", &file.weapons),
            commanders: table("commander", &file.commanders),
            orders: Names::of("order", lexicon.orders.names()),
        };
        let tuning = faults.within([Key::Field("tuning")], |faults| file.tuning.compile(faults));
        let sensors = each("targets", &file.targets, faults, |target, faults| {
            if target.find.is_none() {
                faults.add("find", "the target has no sensor", "add find: …");
            }
            ability("find", target.find.as_ref(), &lexicon.sensors, &names, faults)
        });
        let weapons = each("weapons", &file.weapons, faults, |weapon, faults| weapon.compile(&names, faults));
        let pickups = each("pickups", &file.pickups, faults, |pickup, faults| pickup.compile(faults));
        let buildings = each("buildings", &file.buildings, faults, |building, faults| building.compile(&names, faults));

        let goals: Names<GoalId> = table("goal", &file.goals);
        let (words, measures) = lexicon.unit_measures.spell_out(&names, &table("target", &file.targets), &goals);
        let verbs = abilities(&file.actions, &lexicon.verbs, &names, faults);
        let mind = mind_rules(&file.of_units(), words, faults, |call| Ok(Verb::described(call, &names)))?;

        let targets = Names::of("target", lexicon.squad_targets.names());
        let (words, squad_measures) =
            lexicon.squad_measures.spell_out(&names, &targets, &table("goal", &file.squads.goals));
        let squads = faults.within([Key::Field("squads")], |faults| {
            mind_rules(&file.squads, words, faults, |tactic| tactic.compile(&goals))
        })?;

        let targets = Names::of("target", lexicon.commander_targets.names());
        let (words, commander_measures) =
            lexicon.commander_measures.spell_out(&names, &targets, &table("goal", &file.command.goals));
        let (directives, command) = faults.within([Key::Field("command")], |faults| {
            let directives = abilities(&file.command.actions, &lexicon.directives, &names, faults);
            let command = mind_rules(&file.command, words, faults, |call| Ok(Directive::described(call, &names)))?;
            Some((directives, command))
        })?;

        Some(Self {
            commanders: each("commanders", &file.commanders, faults, |kind, faults| kind.compile(&command, faults)),
            kinds: kinds(file, &names, &mind, faults),
            goals: Tagged::compile(&file.goals, &mind, &tuning, faults),
            targets_of: goals.iter().map(|(goal, _)| targets_read(goal, &mind, &measures)).collect(),
            squad_measures_read: squads.reads(&squads.everything()).1,
            resources: file.resources.clone(),
            lexicon: lexicon.clone(),
            names,
            mind,
            squads,
            command,
            tuning,
            measures,
            squad_measures,
            commander_measures,
            sensors,
            verbs,
            directives,
            buildings,
            pickups,
            weapons,
        })
    }
}

fn table<I: Id>(noun: &'static str, entries: &[impl Layered]) -> Names<I> {
    Names::of(noun, entries.iter().map(Layered::name))
}

fn each<S: Layered, T>(
    list: &'static str,
    entries: &[S],
    faults: &mut Faults,
    mut compile: impl FnMut(&S, &mut Faults) -> T,
) -> Vec<T> {
    entries.iter().map(|entry| faults.named(list, entry.name(), |faults| compile(entry, faults))).collect()
}

fn ability(field: &'static str, call: Option<&Call>, words: &Words, names: &Tables, faults: &mut Faults) -> Ability {
    let Some(call) = call else { return Ability::default() };
    words.compile(call, names).unwrap_or_else(|mistakes| {
        for mistake in mistakes {
            faults.report(mistake.field(field));
        }
        Ability::default()
    })
}

/// What carries out each of `actions`.
fn abilities(actions: &[ActionSpec<Call>], verbs: &Words, names: &Tables, faults: &mut Faults) -> Vec<Ability> {
    each("actions", actions, faults, |action, faults| {
        let verb = ability("verb", action.verb.as_ref(), verbs, names, faults);
        if verb.traits.needs_target && action.target.is_none() {
            faults.add("verb", "this verb needs a target", "add target: \"…\" to the action");
        }
        verb
    })
}

/// The rules of one sort of mind, with the names in its verbs turned into ids.
fn mind_rules<V: Clone, W: Clone + Default>(
    written: &RulesSpec<V>,
    vocabulary: Vocabulary,
    faults: &mut Faults,
    compile_verb: impl Fn(&V) -> Result<W, Mistake>,
) -> Option<Rules<W>> {
    let mut spec = RulesSpec::default();
    spec.facts = written.facts.clone();
    spec.goals = written.goals.clone();
    spec.actions = each("actions", &written.actions, faults, |action, faults| {
        action.clone().map_verb(|verb| faults.keep("verb", compile_verb(&verb)).unwrap_or_default())
    });
    match Rules::new(&spec, vocabulary) {
        Ok(rules) => Some(rules),
        Err(mistakes) => {
            for mistake in mistakes {
                faults.report(mistake);
            }
            stand_in(&spec)
        }
    }
}

/// Rules with the names of `spec` and none of its substance, so that what refers to those can still be checked.
fn stand_in<V: Clone + Default>(spec: &RulesSpec<V>) -> Option<Rules<V>> {
    const ANY: &str = "any";
    let goal = |goal: &GoalSpec| {
        let bare = GoalSpec::new(&goal.name).want(Condition::is(ANY));
        goal.factors.iter().flatten().fold(bare, |bare, _| bare.factor(ANY, Curve::Step(0.0)))
    };
    let mut bare = RulesSpec::default().fact(FactSpec::new(ANY));
    bare.goals = spec.goals.iter().map(goal).collect();
    bare.actions = spec.actions.iter().map(|action| ActionSpec::new(&action.name, V::default())).collect();
    Rules::new(&bare, Vocabulary::of_measures([ANY])).ok()
}

fn kinds(file: &RuleFile, names: &Tables, mind: &UnitRules, faults: &mut Faults) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for spec in &file.kinds {
        let compiled = faults.named("kinds", &spec.name, |faults| {
            let parent = spec.like.as_ref().and_then(|like| {
                let later = || Mistake::new(format!("{like:?} is not defined before this kind"), "define it first");
                faults.keep("like", names.kinds.find(like).and_then(|id| kinds.get(id.index()).ok_or_else(later)))
            });
            spec.compile(parent, names, mind, faults)
        });
        kinds.push(compiled);
    }
    kinds.into_iter().map(|(_, kind)| kind).collect()
}

fn targets_read(goal: GoalId, mind: &UnitRules, measures: &[Measure]) -> Vec<TargetId> {
    let (_, read, mut targets) = mind.reads(&Repertoire { goals: [goal].into_iter().collect(), ..mind.everything() });
    targets.extend(read.iter().filter_map(|measure| measures[measure.index()].target()));
    targets.iter().collect()
}
