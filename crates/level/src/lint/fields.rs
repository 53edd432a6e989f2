//! Warnings about rule fields that are read only together with others, or only by some kinds of
//! mind.

use ironwill_mind::query::default_costs;
use ironwill_mind::{Id, Mistake, Names, did_you_mean};
use ironwill_rules::{
    Gives, KindRef, MindKind, MindRules, Personality, Query, Rulebook, Section, SetEdit, Tactic,
    TargetTypes, Until, VarScope,
};

use super::ignored_fields;

pub(super) fn warnings(rules: &Rulebook) -> Vec<Mistake> {
    let spec = &rules.spec;
    let mut warnings = Vec::new();
    for mind in rules.minds() {
        for (name, query) in mind
            .written_queries()
            .filter(|(_, query)| mind.kind == MindKind::Unit || !query.is_shared)
        {
            let own = of_query(query, name, mind).into_iter();
            warnings.extend(own.map(|warning| {
                warning
                    .field("find")
                    .named("targets", name)
                    .within(mind.kind.key())
            }));
        }
    }
    let mut add = |list: &'static str, name: &str, own: Vec<Mistake>| {
        warnings.extend(own.into_iter().map(|warning| warning.named(list, name)));
    };
    for kind in &spec.buildings {
        add(
            "buildings",
            &kind.name,
            unknown_names(&kind.goal_edits(), rules.structures.goals()),
        );
    }
    for task in &spec.tasks {
        let has_none = |tests: &Option<Vec<_>>| tests.as_ref().is_none_or(Vec::is_empty);
        const ALONE: &str = "only a task with pairs_with waits for another";
        let ignored = [
            (
                "waits_at",
                task.waits_at.is_some() && task.pairs_with.is_none(),
                ALONE,
            ),
            (
                "waits_for",
                task.waits_for.is_some() && task.pairs_with.is_none(),
                ALONE,
            ),
            (
                "calls_for",
                task.calls_for.is_some() && task.calls_if.is_none(),
                "no test in calls_if calls for it",
            ),
            (
                "rests",
                task.rests.is_some() && has_none(&task.hands_back_if),
                "no test in hands_back_if hands it back",
            ),
        ];
        add("tasks", &task.name, ignored_fields(&task.name, &ignored));
    }
    for ((id, name), kind) in rules.names.kinds.iter().zip(&spec.kinds) {
        add(
            "kinds",
            name,
            unknown_names(&kind.goal_edits(), rules.mind.goals()),
        );
        add(
            "kinds",
            name,
            unknown_names(&kind.action_edits(), rules.mind.actions()),
        );
        add("kinds", name, unremovable_goals(&kind.goal_edits(), rules));
        if kind.vars.is_some() {
            add(
                "kinds",
                name,
                foreign_variables(&rules.kind(id).personality, KindRef::Unit(id), rules),
            );
        }
    }
    for kind in &spec.commanders {
        add(
            "commanders",
            &kind.name,
            unknown_names(&kind.goal_edits(), rules.command.goals()),
        );
    }
    let tactics = spec
        .squads
        .actions
        .iter()
        .zip(&rules.squads.does)
        .filter_map(|(action, does)| {
            let own = of_tactic(&action.name, action.verb.as_ref()?, !does.is_empty());
            Some(
                own.into_iter()
                    .map(|warning| warning.field("verb").named("actions", &action.name)),
            )
        });
    warnings.extend(
        tactics
            .flatten()
            .chain(of_leaders(&spec.squads))
            .map(|warning| warning.field("squads")),
    );
    let parts = spec.squads.goals.iter().flat_map(|goal| {
        let own = ignored_fields(
            &goal.name,
            &[(
                "part_of",
                goal.part_of.is_some(),
                "no squad has goals taken from it",
            )],
        );
        own.into_iter()
            .map(|warning| warning.named("goals", &goal.name).field("squads"))
    });
    warnings.extend(parts);
    for (kind, section) in [
        (MindKind::Commander, &spec.command),
        (MindKind::Building, &spec.structures),
    ] {
        let why = format!("a {} has no voice on the map", kind.noun());
        let calls = section.actions.iter().flat_map(|action| {
            let own = ignored_fields(&action.name, &[("says", action.says.is_some(), &why)]);
            own.into_iter()
                .map(|warning| warning.named("actions", &action.name))
        });
        warnings.extend(
            calls
                .chain(of_leaders(section))
                .map(|warning| warning.within(kind.key())),
        );
    }
    warnings
}

fn of_query(query: &Query, name: &str, rules: &MindRules) -> Vec<Mistake> {
    let is_of_deposits = query.generator.finds.intersects(TargetTypes::DEPOSITS);
    let names_only_a_resource = query.kinds.iter().any(|kind| {
        kind.resource.is_some()
            && kind.unit.is_none()
            && kind.building.is_none()
            && kind.pickup.is_none()
            && kind.signal.is_none()
    });
    let has_own_costs = !query
        .costs()
        .iter()
        .map(|cost| (cost.text.clone(), cost.parameter))
        .eq(default_costs().iter().cloned());
    let mut warnings = ignored_fields(
        name,
        &[
            (
                "around",
                query.around.is_some() && query.within.is_none(),
                "it has no within to look around that in",
            ),
            (
                "commitment",
                query.factors().is_empty()
                    && ![0.0, ironwill_mind::query::Query::<()>::DEFAULT_COMMITMENT]
                        .contains(&query.commitment),
                "it has no factors, and so no score to raise; a cost on it.current does the same",
            ),
            (
                "lead",
                query.lead > 0.0 && query.gives != Gives::Middle,
                "only Middle takes candidates where they will be",
            ),
            (
                "keep",
                query.keep && query.gives != Gives::Best,
                "only Best stays with a choice",
            ),
            (
                "costs",
                has_own_costs && query.gives == Gives::Middle,
                "Middle weighs candidates by their factors alone",
            ),
        ],
    );
    if names_only_a_resource && !is_of_deposits {
        let cause = format!("{name:?} never finds anything, since only deposits are of a resource");
        warnings.push(Mistake::new(cause, "test it.carrying.RESOURCE instead").field("resource"));
    }
    let value = rules.vocabulary().measures.get(&format!("{name}.value"));
    if query.value.is_none() && value.is_some_and(|value| rules.read.contains(value)) {
        warnings.push(Mistake::new(
            format!("{name}.value is always 0, since the query has no value"),
            "add value: \"it.…\"",
        ));
    }
    warnings
}

fn of_leaders<V>(section: &Section<V>) -> Vec<Mistake> {
    const ONLY_UNITS: &str = "only those of units have any";
    let goals = section.goals.iter().flat_map(|goal| {
        let own = ignored_fields(
            &goal.name,
            &[(
                "tags",
                goal.tags.as_ref().is_some_and(|tags| !tags.is_empty()),
                ONLY_UNITS,
            )],
        );
        own.into_iter()
            .map(|warning| warning.named("goals", &goal.name))
    });
    let actions = section.actions.iter().flat_map(|action| {
        let own = ignored_fields(
            &action.name,
            &[(
                "reach",
                action.reach.is_some(),
                "only a unit walks to its target",
            )],
        );
        own.into_iter()
            .map(|warning| warning.named("actions", &action.name))
    });
    goals.chain(actions).collect()
}

fn of_tactic(name: &str, tactic: &Tactic<String>, has_effects: bool) -> Vec<Mistake> {
    let first = tactic.roles.first();
    let mut warnings = ignored_fields(
        name,
        &[
            (
                "must_end",
                tactic.must_end && tactic.seconds.is_none(),
                "it has no seconds to end within",
            ),
            (
                "until",
                tactic.until == Until::Smoke && !first.is_some_and(|role| role.smoker),
                "its first role is no smoker",
            ),
            (
                "until",
                tactic.until == Until::Blast && first.is_none_or(|role| role.smoker),
                "its first role throws no grenade",
            ),
        ],
    );
    if has_effects && tactic.until == Until::Time && tactic.seconds.is_none() {
        warnings.push(Mistake::new(
            format!("the effects of {name:?} never happen, since its step has no end"),
            "add seconds: …",
        ));
    }
    for (index, role) in tactic.roles.iter().enumerate() {
        let ignored = [
            (
                "grenadier",
                role.grenadier && role.smoker,
                "a smoker throws smoke",
            ),
            (
                "spreads_fire",
                role.spreads_fire && (role.grenadier || role.smoker),
                "it throws at the squad's foe",
            ),
        ];
        warnings.extend(
            ignored_fields(&role.name, &ignored)
                .into_iter()
                .map(|warning| warning.entry("roles", index)),
        );
        if let Some(greedy) = tactic.roles[..index]
            .iter()
            .find(|earlier| earlier.members.is_none())
        {
            let cause = format!(
                "nobody is left for the role {:?}, since {:?} takes all who are",
                role.name, greedy.name
            );
            warnings.push(
                Mistake::new(cause, "give the earlier role members: …").entry("roles", index),
            );
        }
    }
    warnings
}

/// Warns of unknown names that are not errors, because a later layer has a list of the same field.
fn unknown_names<I: Id>(edits: &SetEdit, names: &Names<I>) -> Vec<Mistake> {
    let unknown = edits
        .names()
        .into_iter()
        .filter(|(_, name)| names.get(name).is_none());
    let warn = |(field, name): (&'static str, &str)| {
        let fix = did_you_mean(name, names.iter().map(|(_, name)| name));
        Mistake::new(format!("{name:?} is not defined, and is passed over"), fix)
            .word(name)
            .field(field)
    };
    unknown.map(warn).collect()
}

pub(super) fn unremovable_goals(edits: &SetEdit, rules: &Rulebook) -> Vec<Mistake> {
    let is_kept = |name: &str| {
        rules
            .mind
            .goals()
            .get(name)
            .is_some_and(|goal| [rules.goals.obey, rules.goals.idle].contains(&goal))
    };
    let removed = edits
        .names()
        .into_iter()
        .filter(|&(field, name)| field == SetEdit::GOALS[2] && is_kept(name));
    let warn = |(field, name): (&'static str, &str)| {
        Mistake::new(
            format!("{name:?} cannot be removed, since every unit has it"),
            "change the goal instead",
        )
        .word(name)
        .field(field)
    };
    removed.map(warn).collect()
}

/// Warns of variables that a unit's `personality` initialises although the unit does not have them.
pub(super) fn foreign_variables(
    personality: &Personality,
    kind_ref: KindRef,
    rules: &Rulebook,
) -> Vec<Mistake> {
    let foreign = personality.vars.iter().filter(|&&(var, _)| {
        rules.variable(var).of != VarScope::Unit
            || !rules
                .variable(var)
                .is_kept_by(VarScope::Unit, Some(kind_ref))
    });
    let warn = |&(var, _): &(_, f32)| {
        let name = &rules.names.vars[var];
        let cause =
            format!("the variable {name:?} is not this unit's to keep, by its `of` and `kinds`");
        Mistake::new(
            cause,
            "give the start where the variable is kept, or change those",
        )
        .word(name)
        .field("vars")
    };
    foreign.map(warn).collect()
}
