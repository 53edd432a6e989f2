//! What loads, but will not work as its author hopes.

use std::collections::BTreeSet;

use ironwill_mind::{Key, Mistake, Repertoire};

use super::spec::LevelSpec;
use super::{Level, UnitSetup};
use crate::map::Ground;
use crate::{Footprint, GoalId, Rulebook};

pub(super) fn in_rules(rules: &Rulebook) -> Vec<Mistake> {
    let mut warnings = rules.mind.warnings();
    let of_squads = rules.squads.unreachable_goals(&rules.squads.everything()).into_iter().map(|(goal, missing)| {
        let name = &rules.squads.goals()[goal];
        unreachable("a squad", name, &missing).named("goals", name)
    });
    warnings.extend(rules.squads.warnings().into_iter().chain(of_squads).map(|warning| warning.field("squads")));
    for (id, kind) in rules.names.kinds.iter() {
        let goals = unreachable_goals(rules, &rules.kind(id).repertoire).into_iter();
        warnings.extend(goals.map(|(goal, missing)| {
            unreachable(&format!("the kind {kind:?}"), &rules.mind.goals()[goal], &missing).named("kinds", kind)
        }));
    }
    warnings
}

/// The goals that are out of reach, leaving out those that only serve another which is out of reach too.
fn unreachable_goals(rules: &Rulebook, repertoire: &Repertoire) -> Vec<(GoalId, String)> {
    let mut repertoire = repertoire.clone();
    repertoire.goals.extend([rules.goals.obey, rules.goals.idle]);
    let mut goals = rules.mind.unreachable_goals(&repertoire);
    let all: Vec<GoalId> = goals.iter().map(|(goal, _)| *goal).collect();
    goals.retain(|(goal, _)| rules.mind.goal(*goal).part_of.is_none_or(|whole| !all.contains(&whole)));
    goals
}

fn unreachable(who: &str, goal: &str, missing: &str) -> Mistake {
    let cause = format!("{who} can never reach the goal {goal:?}: none of its actions supplies {missing}");
    Mistake::new(cause, "give it an action with that effect, or take the goal away")
}

pub(super) fn in_level(level: &Level, spec: &LevelSpec) -> Vec<Mistake> {
    let rules = &level.rules;
    // Deposits run out and buildings fall, so only terrain makes a place unreachable for good.
    let ground = Ground::new(&level.map, []);
    let mut warnings = Vec::new();
    let entries: Vec<&UnitSetup> = level.units.chunk_by(|a, b| a.entry == b.entry).map(|group| &group[0]).collect();
    for unit in &entries {
        let (wave, index) = unit.entry;
        let written = &wave.map_or(&spec.units, |wave| &spec.waves[wave].units)[index];
        let mut warn = |warning: Mistake| {
            let wave = wave.into_iter().flat_map(|wave| [Key::Field("waves"), Key::Index(wave)]);
            warnings.push(warning.entry("units", index).within(wave));
        };
        for (list, names) in [("goals", &written.goals), ("add_goals", &written.add_goals)] {
            let patrol = names.iter().flatten().find(|name| rules.mind.goals().get(name) == Some(rules.goals.patrol));
            if let Some(name) = patrol.filter(|_| unit.route.is_empty()) {
                warn(
                    Mistake::new("the unit is given patrol, but has no route", "add route: [(x, y), …]")
                        .word(name)
                        .field(list),
                );
            }
        }
        if [&written.goals, &written.add_goals, &written.actions, &written.remove_actions]
            .iter()
            .any(|list| list.is_some())
        {
            let of_kind: BTreeSet<GoalId> =
                unreachable_goals(rules, &rules.kind(unit.kind).repertoire).into_iter().map(|(goal, _)| goal).collect();
            for (goal, missing) in
                unreachable_goals(rules, &unit.repertoire).into_iter().filter(|(goal, _)| !of_kind.contains(goal))
            {
                let goal = &rules.mind.goals()[goal];
                warn(unreachable(&format!("{:?}", unit.name), goal, &missing).word(goal));
            }
        }
        for (at, point) in unit.route.iter().enumerate().filter(|(_, point)| !ground.connects(unit.at, **point)) {
            let cause = format!("the waypoint {point} cannot be reached from {}", unit.at);
            warn(Mistake::new(cause, "move it to open ground, or open a way").entry("route", at));
        }
    }
    let doors = level.buildings.iter().map(|building| building.at);
    let starts = ground.one_from_each_region(entries.iter().map(|unit| unit.at).chain(doors));
    for (index, deposit) in level.deposits.iter().enumerate() {
        if !starts.is_empty()
            && !starts.iter().any(|start| ground.can_reach(start.centre(), Footprint::square(deposit.at, 1)))
        {
            let cause = format!("the deposit at {} cannot be reached by any unit", deposit.at);
            warnings.push(Mistake::new(cause, "move it, or open a way").field("at").entry("deposits", index));
        }
    }
    warnings
}
