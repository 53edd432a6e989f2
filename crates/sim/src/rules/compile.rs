//! Turns merged rule files into a [`Rulebook`], and collects every mistake on the way.

use ironwill_mind::{
    ActionSpec, Condition, Curve, FactSpec, GoalId, GoalSpec, Id, Key, Layered, Mistake, Names, Repertoire, Rules,
    RulesSpec, TargetId, Vocabulary,
};

use super::{Directive, Kind, KnownGoals, Measure, RuleFile, Rulebook, Tables, UnitRules, Verb};
use crate::commander::Intel;
use crate::faults::Faults;

/// The most entries in one list of a set of rules.
const MOST_ENTRIES: usize = 1024;

impl Rulebook {
    /// Mistakes go to `faults`; there is a result if they leave enough to check a level against.
    pub(crate) fn compile(file: &RuleFile, faults: &mut Faults) -> Option<Self> {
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
        };
        let (targets, goals): (Names<TargetId>, Names<GoalId>) =
            (table("target", &file.targets), table("goal", &file.goals));
        let (measure_names, measures): (Vec<_>, Vec<_>) =
            Measure::all(&targets, &names.resources, &goals).into_iter().unzip();

        let tuning = faults.within([Key::Field("tuning")], |faults| file.tuning.compile(faults));
        let finders = each("targets", &file.targets, faults, |target, faults| {
            let find = target.find.as_ref().ok_or_else(|| Mistake::new("the target has no sensor", "add find: …"));
            faults.keep("find", find.and_then(|find| find.compile(&names))).unwrap_or_default()
        });
        let weapons = each("weapons", &file.weapons, faults, |weapon, faults| weapon.compile(&names, faults));
        let pickups = each("pickups", &file.pickups, faults, |pickup, faults| pickup.compile(faults));
        let buildings = each("buildings", &file.buildings, faults, |building, faults| building.compile(&names, faults));

        let vocabulary = Vocabulary::new(measure_names, targets.iter().map(|(_, name)| name));
        let mind = mind_rules(&file.of_units(), vocabulary, Verb::needs_target, |verb| verb.compile(&names), faults)?;
        let vocabulary = crate::squad::vocabulary(&table("goal", &file.squads.goals));
        let squads = faults.within([Key::Field("squads")], |faults| {
            mind_rules(&file.squads, vocabulary, |_| false, |tactic| tactic.compile(&goals), faults)
        })?;
        let (vocabulary, intel) = Intel::vocabulary(&names, &table("goal", &file.command.goals));
        let command = faults.within([Key::Field("command")], |faults| {
            mind_rules(
                &file.command,
                vocabulary,
                Directive::needs_target,
                |directive| directive.compile(&names),
                faults,
            )
        })?;

        Some(Self {
            commanders: each("commanders", &file.commanders, faults, |kind, faults| kind.compile(&command, faults)),
            kinds: kinds(file, &names, &mind, faults),
            goals: known_goals(&goals).map_err(|mistake| faults.report(mistake)).ok()?,
            targets_of: goals.iter().map(|(goal, _)| targets_read(goal, &mind, &measures)).collect(),
            resources: file.resources.clone(),
            squads,
            command,
            intel,
            names,
            mind,
            tuning,
            measures,
            finders,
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

/// The rules of one sort of mind, with the names in its verbs turned into ids.
fn mind_rules<V: Clone, W: Clone + Default>(
    written: &RulesSpec<V>,
    vocabulary: Vocabulary,
    needs_target: fn(&V) -> bool,
    compile_verb: impl Fn(&V) -> Result<W, Mistake>,
    faults: &mut Faults,
) -> Option<Rules<W>> {
    let mut spec = RulesSpec::default();
    (spec.facts, spec.goals) = (written.facts.clone(), written.goals.clone());
    spec.actions = each("actions", &written.actions, faults, |action, faults| {
        if action.target.is_none() && action.verb.as_ref().is_some_and(needs_target) {
            faults.add("verb", "this verb needs a target", "add target: \"…\" to the action");
        }
        action.clone().map_verb(|verb| faults.keep("verb", compile_verb(&verb)).unwrap_or_default())
    });
    let compiled = Rules::new(&spec, vocabulary);
    compiled
        .map_err(|mistakes| mistakes.into_iter().for_each(|mistake| faults.report(mistake)))
        .ok()
        .or_else(|| stand_in(&spec))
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

fn known_goals(goals: &Names<GoalId>) -> Result<KnownGoals, Mistake> {
    Ok(KnownGoals {
        obey: goals.find("obey")?,
        idle: goals.find("idle")?,
        attack: goals.find("attack")?,
        patrol: goals.find("patrol")?,
        harvest: goals.find("harvest")?,
        flee: goals.find("flee")?,
        take_cover: goals.find("take_cover")?,
    })
}

fn targets_read(goal: GoalId, mind: &UnitRules, measures: &[Measure]) -> Vec<TargetId> {
    let (_, read, mut targets) = mind.reads(&Repertoire { goals: [goal].into_iter().collect(), ..mind.everything() });
    targets.extend(read.iter().filter_map(|measure| measures[measure.index()].target()));
    targets.iter().collect()
}
