//! Warnings: parts of a level that load, but will not work as the author intends.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Checker, GoalId, Id, IdSet, Mistake, Repertoire};
use ironwill_rules::{MindRules, OTHER_TEAM_FACT, Rulebook, Tag, TeamId};

use crate::spec::LevelSpec;
use crate::{Files, Level, Loader, UnitList, UnitSetup, lint};

/// Something that `ironwill check` warns of, with its place on the map.
#[derive(Clone, Debug)]
pub struct Warning {
    /// The cell that the warning is about. A warning about the rules has none.
    pub at: Option<Cell>,
    /// The cause and the likely fix.
    pub text: String,
}

impl Level {
    /// Everything that will not work as the author intends. A puzzle has no warnings, since its
    /// faults are deliberate.
    pub fn warnings(&self) -> Vec<Warning> {
        if self.puzzle.is_some() {
            return Vec::new();
        }
        let placed = self
            .files
            .level
            .parse()
            .map(|spec| in_level(self, &spec))
            .unwrap_or_default();
        let of_rules = in_rulebooks(self)
            .into_iter()
            .flat_map(|(_, warnings)| warnings)
            .map(|warning| (None, warning));
        let stacks = Loader::of_files(&self.files, &self.rules.registry).reload_stacks();
        let overridden = stacks
            .into_iter()
            .flat_map(|stacks| stacks.warnings(&self.files.level));
        let overridden = overridden.map(|warning| (None, Mistake::new(warning.cause, warning.fix)));
        overridden
            .chain(of_rules)
            .chain(placed)
            .map(|(at, warning)| Warning {
                at,
                text: warning.to_string(),
            })
            .collect()
    }

    /// The warnings about the rules that `team` plays by, each with the path of its entry.
    pub fn rule_warnings(&self, team: TeamId) -> Vec<Mistake> {
        let applies = |(own, _): &(Option<usize>, _)| own.is_none_or(|own| own == team.index());
        let all = in_rulebooks(self).into_iter().filter(applies);
        all.flat_map(|(_, warnings)| warnings).collect()
    }
}

/// The warnings about the shared rules, then the extra ones for each team that has its own, with
/// that team's index.
pub(super) fn in_rulebooks(level: &Level) -> Vec<(Option<usize>, Vec<Mistake>)> {
    let mut with_squads = level
        .team_names
        .iter()
        .zip(&level.teams)
        .filter(|(_, setup)| setup.squads);
    let has_squads = with_squads.any(|((team, _), _)| !level.has_own_rules(team));
    let mut common = in_rules(&level.rules, suggestion_warnings(&level.rules, has_squads));
    common.extend(lint::unused_variables(level));
    common.extend(lint::unchanged_fields(level));
    common.extend(
        lint::empty_memories(level)
            .into_iter()
            .chain(lint::unheeded_by_buildings(level))
            .collect::<Vec<_>>(),
    );
    common.extend(lint::script::empty_queries(level));
    let own = Vec::from_iter(
        [&level.files.level]
            .into_iter()
            .chain(level.files.overrides.iter().map(|over| &over.source)),
    );
    common.extend(lint::unused::warnings(
        &Vec::from_iter(level.rulebooks()),
        &level.files,
        &own,
    ));
    let mut of_teams = Vec::new();
    for (team, _) in level
        .team_names
        .iter()
        .filter(|&(team, _)| level.has_own_rules(team))
    {
        let rules = level.rules_of(team);
        let mut own = in_rules(
            rules,
            suggestion_warnings(rules, level.teams[team.index()].squads),
        );
        own.retain(|warning| !common.contains(warning));
        of_teams.push((Some(team.index()), own));
    }
    [(None, common)].into_iter().chain(of_teams).collect()
}

/// The warnings about a rule file on its own, which is passed as the `level` of `files`.
pub(super) fn in_rule_file(rules: &Rulebook, files: &Files) -> Vec<Mistake> {
    [
        in_rules(rules, lint::weak_suggestions(rules)),
        lint::unused::warnings(&[rules], files, &[]),
    ]
    .concat()
}

/// Weak suggestions matter only if some squad plays by these rules.
fn suggestion_warnings(rules: &Rulebook, has_squads: bool) -> Vec<Mistake> {
    if has_squads {
        lint::weak_suggestions(rules)
    } else {
        Vec::new()
    }
}

/// The warnings about the rules of squads, of commanders or of buildings.
fn in_section(rules: &MindRules) -> Vec<Mistake> {
    let who = &format!("a {}", rules.kind.noun());
    let goals = rules
        .unreachable_goals(&rules.everything())
        .into_iter()
        .map(|(goal, missing)| {
            let name = &rules.goals()[goal];
            unreachable(who, name, &missing).named("goals", name)
        });
    rules
        .warnings()
        .into_iter()
        .chain(goals)
        .map(|warning| warning.within(rules.kind.key()))
        .collect()
}

/// The warnings about one set of rules. `of_suggestions` are listed after those about squads.
fn in_rules(rules: &Rulebook, of_suggestions: Vec<Mistake>) -> Vec<Mistake> {
    let mut warnings = rules.mind.warnings();
    warnings.extend(in_section(&rules.squads));
    warnings.extend(of_suggestions);
    warnings.extend(lint::in_rules(rules).take(Checker::MAX_MISTAKES));
    warnings.extend(in_section(&rules.command));
    warnings.extend(in_section(&rules.structures));
    for (id, kind) in rules.names.kinds.iter() {
        if warnings.len() > Checker::MAX_MISTAKES {
            break;
        }
        let goals = unreachable_goals(rules, &rules.kind(id).repertoire).into_iter();
        warnings.extend(goals.map(|(goal, missing)| {
            unreachable(
                &format!("the kind {kind:?}"),
                &rules.mind.goals()[goal],
                &missing,
            )
            .named("kinds", kind)
        }));
        let unarmed = lint::unarmed_goals(rules, id, &rules.kind(id).repertoire);
        warnings.extend(
            unarmed
                .into_iter()
                .map(|(_, warning)| warning.named("kinds", kind)),
        );
    }
    warnings.retain(|warning| !warning.cause.contains(OTHER_TEAM_FACT));
    warnings
}

/// The unreachable goals, leaving out those that are part of another unreachable goal.
fn unreachable_goals(rules: &Rulebook, repertoire: &Repertoire) -> Vec<(GoalId, String)> {
    let mut repertoire = repertoire.clone();
    repertoire
        .goals
        .extend([rules.goals.obey, rules.goals.idle]);
    let mut goals = rules.mind.unreachable_goals(&repertoire);
    let all: Vec<GoalId> = goals.iter().map(|(goal, _)| *goal).collect();
    goals.retain(|(goal, _)| {
        rules
            .mind
            .goal(*goal)
            .part_of
            .is_none_or(|whole| !all.contains(&whole))
    });
    goals
}

fn unreachable(who: &str, goal: &str, missing: &str) -> Mistake {
    let cause =
        format!("{who} can never reach the goal {goal:?}: none of its actions supplies {missing}");
    Mistake::new(
        cause,
        "give it an action with that effect, or take the goal away",
    )
}

/// The warnings about the level itself, each with the cell that it is about, if there is one.
pub(super) fn in_level(level: &Level, spec: &LevelSpec) -> Vec<(Option<Cell>, Mistake)> {
    let on_map = on_the_map(level, spec)
        .into_iter()
        .map(|(at, warning)| (Some(at), warning));
    on_map
        .chain(
            lint::script::warnings(level, spec)
                .into_iter()
                .map(|warning| (None, warning)),
        )
        .collect()
}

fn on_the_map(level: &Level, spec: &LevelSpec) -> Vec<(Cell, Mistake)> {
    // Deposits run out and buildings fall, so only terrain makes a place permanently unreachable.
    // Where some kind swims, it may also carry others across.
    let swimming = (level.optional_systems.swimmers).then(|| {
        ironwill_map::Ground::for_unit(&level.map, true, [], level.map.bare_ground().tie_break)
    });
    let ground = swimming.as_ref().unwrap_or(level.map.bare_ground());
    let mut warnings = Vec::new();
    let full = level
        .deposits
        .iter()
        .filter(|deposit| deposit.amount > 0 && deposit.blocks)
        .map(|deposit| deposit.at);
    let taken: BTreeSet<Cell> = level
        .buildings
        .iter()
        .flat_map(|building| building.footprint.cells(0))
        .chain(full)
        .collect();
    let entries: Vec<&UnitSetup> = level
        .units
        .chunk_by(|a, b| a.entry == b.entry)
        .map(|group| &group[0])
        .collect();
    let mut of_kinds = BTreeMap::new();
    for unit in &entries {
        if warnings.len() > Checker::MAX_MISTAKES {
            break;
        }
        let rules = level.rules_of(unit.team);
        let (unit_list, index) = unit.entry;
        let written = match unit_list {
            UnitList::Start => &spec.units[index],
            UnitList::Wave(wave) => &spec.waves[wave].units[index],
            UnitList::Trigger(trigger) => &spec.triggers[trigger].units[index],
        };
        let mut warn =
            |at: Cell, warning: Mistake| warnings.push((at, warning.within(unit_list.keys(index))));
        lint::script::of_unit(unit, written, rules)
            .into_iter()
            .for_each(|warning| warn(unit.at, warning));
        for (field, name) in [("name", &written.name), ("squad", &written.squad)] {
            if let Some(name) = name
                .as_ref()
                .filter(|name| level.team_names.get(name).is_some())
            {
                let cause = format!(
                    "a team is called {name:?} too, so orders and conditions cannot name that team"
                );
                warn(unit.at, Mistake::new(cause, "rename one").field(field));
            }
        }
        if unit_list == UnitList::Start
            && written.count.unwrap_or(1) == 1
            && taken.contains(&unit.at)
        {
            let cause = format!(
                "{} is taken by a building or a deposit, so the unit starts beside it",
                unit.at
            );
            warn(
                unit.at,
                Mistake::new(cause, "move it to a free cell").field("at"),
            );
        }
        for (list, names) in [("goals", &written.goals), ("add_goals", &written.add_goals)] {
            let patrols = |goal| rules.tagged(Tag::Patrols).contains(&goal);
            let patrol = names
                .iter()
                .flatten()
                .find(|name| rules.mind.goals().get(name).is_some_and(patrols));
            if let Some(name) = patrol.filter(|_| unit.route.is_empty()) {
                warn(
                    unit.at,
                    Mistake::new(
                        format!("the unit is given {name}, but has no route"),
                        "add route: [(x, y), …]",
                    )
                    .word(name)
                    .field(list),
                );
            }
        }
        if [
            &written.goals,
            &written.add_goals,
            &written.actions,
            &written.remove_actions,
        ]
        .iter()
        .any(|list| list.is_some())
        {
            let of_kind: &IdSet<GoalId> =
                of_kinds.entry((unit.kind, unit.team)).or_insert_with(|| {
                    let kind_repertoire = &rules.kind(unit.kind).repertoire;
                    let unarmed = lint::unarmed_goals(rules, unit.kind, kind_repertoire)
                        .into_iter()
                        .map(|(goal, _)| goal);
                    unreachable_goals(rules, kind_repertoire)
                        .into_iter()
                        .map(|(goal, _)| goal)
                        .chain(unarmed)
                        .collect()
                });
            for (goal, missing) in unreachable_goals(rules, &unit.repertoire)
                .into_iter()
                .filter(|(goal, _)| !of_kind.contains(*goal))
            {
                let goal = &rules.mind.goals()[goal];
                let warning = if missing.contains(OTHER_TEAM_FACT) {
                    Mistake::new(
                        format!("the goal {goal:?} is only in another team's rules"),
                        "move it to the level's rules",
                    )
                } else {
                    unreachable(&format!("{:?}", unit.name), goal, &missing)
                };
                warn(unit.at, warning.word(goal));
            }
            for (goal, warning) in lint::unarmed_goals(rules, unit.kind, &unit.repertoire) {
                if !of_kind.contains(goal) {
                    warn(unit.at, warning.word(&rules.mind.goals()[goal]));
                }
            }
        }
        for (at, point) in unit
            .route
            .iter()
            .enumerate()
            .filter(|(_, point)| !ground.connects(unit.at, **point))
        {
            let cause = format!("the waypoint {point} cannot be reached from {}", unit.at);
            warn(
                *point,
                Mistake::new(cause, "move it to open ground, or open a way").entry("route", at),
            );
        }
    }
    let doors = level.buildings.iter().map(|building| building.at);
    let starts = ground.one_from_each_region(entries.iter().map(|unit| unit.at).chain(doors));
    for (index, deposit) in level.deposits.iter().enumerate() {
        if !starts.is_empty()
            && !starts
                .iter()
                .any(|start| ground.can_reach(start.centre(), Footprint::square(deposit.at, 1)))
        {
            let cause = format!(
                "the deposit at {} cannot be reached by any unit",
                deposit.at
            );
            warnings.push((
                deposit.at,
                Mistake::new(cause, "move it, or open a way")
                    .field("at")
                    .entry("deposits", index),
            ));
        }
    }
    warnings
}
