//! Warnings about what rules mean: verbs that cannot work, endless goals, unused variables and weak
//! suggestions.

mod effects;
mod fields;
mod ranges;
pub(super) mod script;
pub(super) mod unused;
mod weapons;

use std::collections::{BTreeMap, BTreeSet};

use ironwill_mind::{
    ActionId, Curve, Goal, GoalId, Id, IdSet, MeasureId, Mistake, Repertoire, TargetId,
};
use ironwill_rules::{
    Effect, KindId, Measure, MindKind, Query, Rulebook, TargetTypes, VarId, WorldEffect,
};

use crate::Level;

/// The caution that is assumed when a suggestion is compared with a member's own goals.
const DEFAULT_CAUTION: f32 = 0.5;
const MAX_LISTED: usize = 6;

pub(super) fn in_rules(rules: &Rulebook) -> impl Iterator<Item = Mistake> {
    let actions = rules.mind.actions().iter().filter_map(|(action, name)| {
        Some(unusable_verb(action, name, rules)?.named("actions", name))
    });
    let endless = rules.mind.restless_goals().into_iter().map(|(goal, wanted)| {
        let name = &rules.mind.goals()[goal];
        let cause = format!("the goal {name:?} can never stay achieved: {wanted} is false again in every plan, and no factor turns it off");
        Mistake::new(cause, "read the fact from a variable, add a factor, or give it kind: Perform").named("goals", name)
    });
    let others = [
        weapons::warnings,
        effects::warnings,
        fields::warnings,
        ranges::warnings,
    ]
    .into_iter()
    .flat_map(|find| find(rules));
    actions
        .chain(endless)
        .chain(others)
        .chain(unprovided_measures(rules))
}

/// Warns of each ignored field of `owner`. An entry is the field, whether it is ignored, and the
/// reason.
fn ignored_fields(owner: &str, fields: &[(&'static str, bool, &str)]) -> Vec<Mistake> {
    let warn = |&(field, _, why): &(&'static str, bool, &str)| {
        Mistake::new(
            format!("{field} does nothing for {owner}: {why}"),
            "take it out, or give it what it needs",
        )
        .field(field)
    };
    fields
        .iter()
        .filter(|(_, is_ignored, _)| *is_ignored)
        .map(warn)
        .collect()
}

/// Whether `id` is a measure of a target whose sensor never sets it, so that it stays 0.
fn is_unprovided(id: MeasureId, rules: &Rulebook) -> bool {
    let measure = rules.mind.measures[id.index()];
    let pattern = measure.pattern;
    let is_provided = |target: TargetId| {
        rules.mind.sensors[target.index()]
            .traits
            .provides
            .contains(&pattern)
    };
    rules.registry.minds[MindKind::Unit]
        .sensors
        .is_optional_measure(pattern)
        && measure.target().is_some_and(|target| !is_provided(target))
}

fn unprovided(id: MeasureId, rules: &Rulebook) -> Mistake {
    let name = &rules.mind.vocabulary().measures[id];
    let cause =
        format!("the measure {name:?} is always 0, since that target's sensor does not tell it");
    Mistake::new(cause, "use the target's distance, or whether it is known")
}

fn unprovided_measures(rules: &Rulebook) -> impl Iterator<Item = Mistake> {
    rules
        .mind
        .read
        .iter()
        .filter(|&id| is_unprovided(id, rules))
        .filter_map(|id| {
            let target =
                &rules.mind.vocabulary().targets[rules.mind.measures[id.index()].target()?];
            Some(
                match rules
                    .mind
                    .goals()
                    .iter()
                    .find(|&(goal, _)| rules.mind.goal(goal).is_scored_by(id))
                {
                    Some((_, goal)) => unprovided(id, rules).named("goals", goal),
                    None => unprovided(id, rules).named("targets", target),
                },
            )
        })
}

/// The effects in every team's rules and in the level's triggers.
fn all_effects(level: &Level) -> impl Iterator<Item = &Effect> {
    let triggered = level
        .triggers
        .iter()
        .flat_map(|trigger| Effect::flatten(&trigger.does));
    level
        .rulebooks()
        .flat_map(Rulebook::effects)
        .chain(triggered)
}

/// Warns if the verb of an action can never do its work.
fn unusable_verb(id: ActionId, name: &str, rules: &Rulebook) -> Option<Mistake> {
    let action = rules.mind.action(id);
    let traits = rules.mind.verbs[id.index()].traits;
    if traits.is_endless && !rules.mind.does[id.index()].is_empty() {
        let cause = format!("the effects of {name:?} never happen, since its verb has no end");
        return Some(Mistake::new(cause, "use Wait(seconds: …) or GoTo").field("verb"));
    }
    let takes = Some(traits.targets).filter(|&targets| targets != TargetTypes::default())?;
    let what = takes.in_words();
    let target = action.target.filter(|target| {
        !rules.mind.sensors[target.index()]
            .traits
            .targets
            .intersects(takes)
    })?;
    let target = &rules.mind.vocabulary().targets[target];
    let cause = format!(
        "the action {name:?} can never work: its verb takes {what}, which {target:?} never is"
    );
    Some(Mistake::new(cause, "give it another target, or another verb").field("target"))
}

/// The goals that are unreachable only because the unit lacks the weapon for an action. A goal that
/// is part of another is left out, since the parent can do without it.
pub(super) fn unarmed_goals(
    rules: &Rulebook,
    kind: KindId,
    repertoire: &Repertoire,
) -> Vec<(GoalId, Mistake)> {
    let mind = &rules.mind;
    let lacks = |action: ActionId| {
        rules.mind.verbs[action.index()]
            .traits
            .equipment?
            .missing_from(rules.kind(kind))
    };
    let able = Repertoire {
        actions: repertoire
            .actions
            .iter()
            .filter(|&action| lacks(action).is_none())
            .collect(),
        ..repertoire.clone()
    };
    let unreachable_anyway: IdSet<GoalId> = mind
        .unreachable_goals(repertoire)
        .into_iter()
        .map(|(goal, _)| goal)
        .collect();
    let warn = |(goal, _): (GoalId, String)| {
        let warning = unarmed_warning(goal, kind, repertoire, rules)?;
        (!unreachable_anyway.contains(goal) && mind.goal(goal).part_of.is_none())
            .then_some((goal, warning))
    };
    mind.unreachable_goals(&able)
        .into_iter()
        .filter_map(warn)
        .collect()
}

/// Names the first action for `goal` that `kind` lacks the equipment for.
fn unarmed_warning(
    goal: GoalId,
    kind: KindId,
    repertoire: &Repertoire,
    rules: &Rulebook,
) -> Option<Mistake> {
    let mind = &rules.mind;
    let lacks = |action: ActionId| {
        rules.mind.verbs[action.index()]
            .traits
            .equipment?
            .missing_from(rules.kind(kind))
    };
    let mut own = mind
        .actions_for(goal)
        .iter()
        .filter(|&&action| repertoire.actions.contains(action));
    let (action, what) = own.find_map(|&action| Some((&mind.actions()[action], lacks(action)?)))?;
    let (goal_name, kind) = (&mind.goals()[goal], &rules.names.kinds[kind]);
    let cause = format!(
        "the action {action:?} can never work for a {kind}, since it takes {what}, so the goal {goal_name:?} is out of reach"
    );
    Some(Mistake::new(cause, "arm it, or take the goal away"))
}

/// The minimum and maximum score of a goal, without any boost.
fn score_range(goal: &Goal, rules: &Rulebook) -> (f32, f32) {
    let range =
        |(measure, curve): &(MeasureId, Curve)| match &rules.mind.vocabulary().measures[*measure] {
            "caution" => (curve.at(DEFAULT_CAUTION), curve.at(DEFAULT_CAUTION)),
            _ => curve.range_from(f32::MIN),
        };
    goal.factors()
        .iter()
        .map(range)
        .fold((goal.weight, goal.weight), |(min, max), (low, high)| {
            (min * low, max * high)
        })
}

/// Warns of suggestions that cannot win. A goal that is part of another is suggested while members
/// pursue the parent goal, and so must outscore it.
pub(super) fn weak_suggestions(rules: &Rulebook) -> Vec<Mistake> {
    let mind = &rules.mind;
    // For each rival goal: the score to beat, and the suggestions that lose to it.
    let mut losers: BTreeMap<GoalId, (f32, BTreeSet<String>)> = BTreeMap::new();
    for role in rules
        .squads
        .actions()
        .iter()
        .flat_map(|(action, _)| &rules.tactic(action).roles)
    {
        let suggested = mind.goal(role.goal);
        let (least, most) = score_range(suggested, rules);
        let whole = suggested
            .part_of
            .map(|whole| (whole, score_range(mind.goal(whole), rules).1, least));
        let kinds = rules
            .names
            .kinds
            .iter()
            .map(|(kind, _)| &rules.kind(kind).repertoire.goals);
        let others: IdSet<GoalId> = kinds
            .filter(|goals| goals.contains(role.goal))
            .flat_map(IdSet::iter)
            .collect();
        let constant = others
            .iter()
            .filter(|&other| other != role.goal && mind.goal(other).is_always_open());
        for (rival, score, own) in whole
            .into_iter()
            .chain(constant.map(|other| (other, score_range(mind.goal(other), rules).0, most)))
        {
            let to_beat = score * (1.0 + mind.goal(rival).commitment());
            if own + role.boost <= to_beat {
                let words = format!("{:?} at {:.2}", &mind.goals()[role.goal], own + role.boost);
                losers
                    .entry(rival)
                    .or_insert((to_beat, BTreeSet::new()))
                    .1
                    .insert(words);
            }
        }
    }
    losers
        .into_iter()
        .map(|(rival, (to_beat, suggestions))| {
            weak_suggestion_warning(&mind.goals()[rival], to_beat, suggestions)
        })
        .collect()
}

fn weak_suggestion_warning(rival: &str, to_beat: f32, suggestions: BTreeSet<String>) -> Mistake {
    let suggestions = Vec::from_iter(suggestions.into_iter().take(MAX_LISTED)).join(", ");
    let cause = format!(
        "a squad's suggestion cannot outscore a member's own {rival:?}, which has {to_beat:.2} with its commitment: {suggestions}"
    );
    Mistake::new(
        cause,
        "lower this weight, or raise the boost of those roles",
    )
    .field("weight")
    .named("goals", rival)
}

/// Warns of variables that nothing reads, or that nothing changes.
pub(super) fn unused_variables(level: &Level) -> Vec<Mistake> {
    let mut read = level.vars_read.clone();
    let mut changed: IdSet<VarId> = level
        .contents
        .iter()
        .flat_map(|(_, vars)| vars)
        .map(|&(var, _)| var)
        .collect();
    let of_units = level
        .units
        .iter()
        .filter_map(|unit| unit.personality.as_deref());
    let of_kinds = level.rulebooks().flat_map(|rules| {
        rules
            .names
            .kinds
            .iter()
            .map(|(kind, _)| &rules.kind(kind).personality)
    });
    let personalities = of_units
        .chain(of_kinds)
        .chain(level.teams.iter().map(|team| &team.personality));
    changed.extend(
        personalities
            .flat_map(|personality| &personality.vars)
            .map(|&(var, _)| var),
    );
    for effect in all_effects(level) {
        if let Effect::Change(var, _)
        | Effect::SetTo(var, _)
        | Effect::Spend(var, _)
        | Effect::Own(WorldEffect::SetFor(var, ..)) = *effect
        {
            changed.insert(var);
            read.extend(matches!(effect, Effect::Spend(..)).then_some(var));
        }
    }
    for rules in level.rulebooks() {
        read.extend(variables_read(rules));
        read.extend(
            rules
                .names
                .vars
                .iter()
                .map(|(var, _)| var)
                .filter(|&var| rules.variable(var).show || rules.variable(var).look.is_some()),
        );
        changed.extend(
            rules
                .names
                .vars
                .iter()
                .map(|(var, _)| var)
                .filter(|&var| rules.variable(var).rate.is_some()),
        );
    }
    let mut warnings = Vec::new();
    for (var, name) in level.rules.names.vars.iter() {
        let (never, fix) = match (read.contains(var), changed.contains(var)) {
            (true, true) => continue,
            (false, _) => (
                "read",
                "use it in a factor, a test or a condition, give it show: true, or take it out",
            ),
            (_, false) => (
                "changed",
                "give it a rate or an effect, or make it a derived measure",
            ),
        };
        warnings.push(
            Mistake::new(format!("the variable {name:?} is never {never}"), fix)
                .named("vars", name),
        );
    }
    warnings
}

/// Warns of fields that stay as they start, and of marks that a field's source wipes out.
pub(super) fn unchanged_fields(level: &Level) -> impl Iterator<Item = Mistake> {
    let has_commander =
        (level.team_names.iter()).any(|(team, _)| level.commander_of(team).is_some());
    level.rules.names.fields.iter().filter_map(move |(id, name)| {
        let field = level.rules.field(id);
        let is_marked = all_effects(level)
            .any(|effect| matches!(*effect, Effect::Own(WorldEffect::Mark(marked, ..)) if marked == id));
        let is_fed = (field.rate.iter()).any(|rate| rate.measures().iter().any(|&input| input != id));
        let (cause, fix) = match field.source {
            Some(_) if is_marked => (
                "has a source, which wipes out what is marked on it",
                "mark another field".to_owned(),
            ),
            Some(_) if !has_commander => (
                "stays at 0, since no team has a commander to keep an influence map",
                r#"give a team commander: "normal""#.to_owned(),
            ),
            None if !is_marked && !is_fed => (
                "is never changed",
                format!("add the effect Mark({name:?}, 1) somewhere, since a rate works only on cells that have been marked"),
            ),
            _ => return None,
        };
        Some(Mistake::new(format!("the field {name:?} {cause}"), fix).named("fields", name))
    })
}

/// Warns of memory targets that no effect fills.
pub(super) fn empty_memories(level: &Level) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    for kind in MindKind::ALL {
        let mind = level.rules.of(kind);
        let of_triggers = level
            .triggers
            .iter()
            .filter(|trigger| trigger.who.mind_kind() == kind);
        let effects = level
            .rulebooks()
            .flat_map(|rules| rules.effects_of(kind))
            .chain(of_triggers.flat_map(|trigger| Effect::flatten(&trigger.does)));
        let by_effects = effects.filter_map(|effect| {
            if let Effect::Remember(target) = *effect {
                Some(target)
            } else {
                None
            }
        });
        let memories = || level.rulebooks().flat_map(|rules| &rules.of(kind).memories);
        let filled: IdSet<TargetId> = by_effects
            .chain(
                memories()
                    .filter(|memory| memory.of.is_some())
                    .map(|memory| memory.target),
            )
            .collect();
        for (target, name) in mind
            .vocabulary()
            .targets
            .iter()
            .filter(|&(target, _)| !filled.contains(target))
        {
            if level
                .rulebooks()
                .all(|rules| rules.of(kind).sensors[target.index()].traits.is_memory)
            {
                let list = if memories().any(|memory| memory.target == target) {
                    "memories"
                } else {
                    "targets"
                };
                let warning = Mistake::new(
                    format!("the memory {name:?} is never filled"),
                    format!("add the effect Remember({name:?}) somewhere"),
                );
                warnings.push(warning.named(list, name).within(kind.key()));
            }
        }
    }
    warnings
}

/// Warns of the parts of the units' query that the level's armed buildings cannot heed.
pub(super) fn unheeded_by_buildings(level: &Level) -> Vec<Mistake> {
    let armed = level
        .buildings
        .iter()
        .filter(|own| level.rules_of(own.team).building(own.kind).weapon.is_some());
    let mut warnings = Vec::new();
    for (name, query) in armed.flat_map(|own| level.rules_of(own.team).structures.written_queries())
    {
        let cause = format!(
            "a building cannot read {}, so its {name:?} goes without that",
            query.left_out.join(" or ")
        );
        let warning = Mistake::new(cause, "give the target a query of its own in structures")
            .named("queries", &query.name);
        warnings.extend(
            (!query.left_out.is_empty() && !warnings.contains(&warning)).then_some(warning),
        );
    }
    warnings
}

fn variables_read(rules: &Rulebook) -> impl Iterator<Item = VarId> {
    let own = rules
        .minds()
        .flat_map(|mind| mind.read.iter().map(|id| mind.measures[id.index()]));
    own.chain(
        rules
            .all_queries()
            .flat_map(Query::features)
            .map(|feature| feature.measure),
    )
    .filter_map(Measure::var)
}
