//! Aligns rules that differ between teams. Each team's rules get all the others' names, so an id
//! means the same to all.

use ironwill_mind::{
    ActionSpec, Condition, FactSpec, GoalId, GoalSpec, Layered, MeasureSpec, Names,
};
use ironwill_text::Call;

use crate::formula::Quantity;
use crate::rule_file::RuleFile;
use crate::spec::{TargetSpec, VarSpec};
use crate::{EffectSpec, Rulebook};

/// A fact that always holds. It is the only want of the placeholder for another team's goal.
pub const OTHER_TEAM_FACT: &str = "left to another team";

/// Adds the targets that each of `files` implies, and gives them all the same names in the same
/// order. The entries that a file lacked are inert placeholders there.
pub fn align(files: &mut [&mut RuleFile]) {
    files.iter_mut().for_each(|file| file.add_implied_targets());
    if files.len() < 2 {
        return;
    }
    fill(files, |file| &mut file.personalities, Clone::clone);
    fill(files, |file| &mut file.resources, Clone::clone);
    fill(files, |file| &mut file.weapons, Clone::clone);
    fill(files, |file| &mut file.pickups, Clone::clone);
    fill(files, |file| &mut file.buildings, Clone::clone);
    fill(files, |file| &mut file.kinds, Clone::clone);
    fill(files, |file| &mut file.commanders, Clone::clone);
    fill(files, |file| &mut file.signals, Clone::clone);
    fill(files, |file| &mut file.fields, Clone::clone);
    fill(files, |file| &mut file.tasks, Clone::clone);
    fill(files, |file| &mut file.upgrades, Clone::clone);
    fill(
        files,
        |file| &mut file.vars,
        |var| VarSpec {
            rate: None,
            rates: None,
            show: None,
            ..var.clone()
        },
    );
    fill(files, |file| &mut file.targets, inert_target);
    fill(files, |file| &mut file.squads.targets, inert_target);
    fill(files, |file| &mut file.command.targets, inert_target);
    fill(files, |file| &mut file.structures.targets, inert_target);
    fill(files, |file| &mut file.structures.measures, inert_measure);
    fill(files, |file| &mut file.structures.goals, inert_goal);
    fill(files, |file| &mut file.structures.actions, inert_action);
    fill(files, |file| &mut file.measures, inert_measure);
    fill(files, |file| &mut file.squads.measures, inert_measure);
    fill(files, |file| &mut file.command.measures, inert_measure);
    fill(files, |file| &mut file.goals, inert_goal);
    fill(files, |file| &mut file.squads.goals, inert_goal);
    fill(files, |file| &mut file.command.goals, inert_goal);
    fill(files, |file| &mut file.actions, inert_action);
    fill(files, |file| &mut file.squads.actions, inert_action);
    fill(files, |file| &mut file.command.actions, inert_action);
    for file in files {
        for facts in [
            &mut file.facts,
            &mut file.squads.facts,
            &mut file.command.facts,
            &mut file.structures.facts,
        ] {
            facts.push(FactSpec::when(OTHER_TEAM_FACT, []));
        }
    }
}

fn fill<S: Layered>(
    files: &mut [&mut RuleFile],
    list: fn(&mut RuleFile) -> &mut Vec<S>,
    placeholder: fn(&S) -> S,
) {
    let mut names = Names::<GoalId>::new("entry");
    let mut placeholders = Vec::new();
    for entry in files.iter_mut().flat_map(|file| list(file).iter()) {
        if names.get(entry.name()).is_none() {
            names.intern(entry.name());
            placeholders.push(placeholder(entry));
        }
    }
    for file in files {
        let own = list(file);
        let had: Names<GoalId> = Names::of("entry", own.iter().map(Layered::name));
        own.extend(
            placeholders
                .iter()
                .filter(|entry| had.get(entry.name()).is_none())
                .map(placeholder),
        );
        own.sort_by_cached_key(|entry| names.get(entry.name()));
    }
}

fn inert_measure(measure: &MeasureSpec) -> MeasureSpec {
    MeasureSpec::new(&measure.name, Quantity::Number(0.0))
}

fn inert_target(target: &TargetSpec) -> TargetSpec {
    TargetSpec {
        find: Some(Call::bare_word("Memory")),
        ..target.clone()
    }
}

fn inert_goal(goal: &GoalSpec) -> GoalSpec {
    GoalSpec::new(&goal.name)
        .about("It is in another team's rules")
        .weight(0.0)
        .want(Condition::is(OTHER_TEAM_FACT))
}

fn inert_action<V: Default>(action: &ActionSpec<V, EffectSpec>) -> ActionSpec<V, EffectSpec> {
    ActionSpec::new(&action.name, V::default()).map(|verb| verb, |_| None)
}

impl Rulebook {
    /// Whether two aligned sets of rules agree on the scope of each variable, which the ids of
    /// measures depend on.
    pub fn has_same_variable_scopes(&self, other: &Self) -> bool {
        self.variables
            .iter()
            .map(|var| var.of)
            .eq(other.variables.iter().map(|var| var.of))
    }
}
