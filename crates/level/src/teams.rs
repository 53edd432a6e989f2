//! Compiles a level's teams, and groups allies into sides.

use ironwill_mind::{Checker, Id, Names};
use ironwill_rules::{PersonalitySpec, TeamId};

use crate::names::check_name;
use crate::spec::{LevelSpec, TeamSpec};
use crate::{Rulebooks, TeamSetup};

pub(super) const MAX_TEAMS: usize = 16;
/// The team name that a level gives to neutral things.
const NOBODY: &str = "nobody";

pub(super) fn compile(
    spec: &LevelSpec,
    rulebooks: &Rulebooks,
    checker: &mut Checker,
) -> (Names<TeamId>, Vec<TeamSetup>) {
    if spec.teams.is_empty() || spec.teams.len() > MAX_TEAMS {
        checker.add(
            "teams",
            format!("there are {} teams", spec.teams.len()),
            format!("list 1 to {MAX_TEAMS}, such as (name: \"blue\")"),
        );
    }
    let mut names = Names::<TeamId>::new("team");
    let listed_teams = &spec.teams[..spec.teams.len().min(MAX_TEAMS)];
    let mut teams = checker.each("teams", listed_teams, |checker, team| {
        Some(compile_team(team, &mut names, rulebooks, checker))
    });
    // An ally's ally is an ally too.
    for (index, team) in spec.teams.iter().enumerate().take(teams.len()) {
        for ally in &team.allies {
            let Ok(ally) = names
                .find(ally)
                .map_err(|mistake| checker.report(mistake.field("allies").entry("teams", index)))
            else {
                continue;
            };
            let ours = teams[index].side;
            let theirs = teams[ally.index()].side;
            teams
                .iter_mut()
                .filter(|team| team.side == theirs)
                .for_each(|team| team.side = ours);
        }
    }
    (names, teams)
}

/// Compiles one team, and adds its name to `names`. It starts on a side of its own.
fn compile_team(
    team: &TeamSpec,
    names: &mut Names<TeamId>,
    rulebooks: &Rulebooks,
    checker: &mut Checker,
) -> TeamSetup {
    let rules = &rulebooks.common;
    checker.keep("name", check_name(&team.name));
    if names.get(&team.name).is_some() {
        checker.add(
            "name",
            format!("two teams are called {:?}", team.name),
            "rename one",
        );
    }
    names.intern(&team.name);
    TeamSetup {
        stock: team.stock.compile("stock", &rules.names.resources, checker),
        wants: team.wants.compile("wants", &rules.names.resources, checker),
        squads: team.squads.unwrap_or(true),
        caution: checker.bounded("caution", team.caution.unwrap_or(0.5), 0.0..=1.0),
        commander: team
            .commander
            .as_ref()
            .and_then(|name| checker.keep("commander", rules.names.commanders.find(name))),
        personality: PersonalitySpec {
            named: &team.personality,
            weights: &team.weights,
            vars: &team.vars,
            caution: None,
        }
        .compile(
            rules.mind.goals(),
            &rules.names,
            &rulebooks.of(names.get(&team.name)).personalities,
            checker,
        ),
        side: names.len() - 1,
        win: Vec::new(),
    }
}

/// Adds the neutral team, if the level needs one. A team that the level lists under the same name
/// stays an ordinary team.
pub(super) fn add_nobody(
    spec: &LevelSpec,
    releases: bool,
    names: &mut Names<TeamId>,
    teams: &mut Vec<TeamSetup>,
) -> Option<TeamId> {
    let later = spec
        .waves
        .iter()
        .flat_map(|wave| &wave.units)
        .chain(spec.triggers.iter().flat_map(|trigger| &trigger.units));
    let units = spec.units.iter().chain(later).map(|unit| &unit.team);
    let is_named = units
        .chain(spec.buildings.iter().map(|building| &building.team))
        .any(|team| team.eq_ignore_ascii_case(NOBODY));
    let name = match names.get(NOBODY) {
        None if is_named || releases => NOBODY,
        Some(_) if releases => "(nobody)",
        _ => return None,
    };
    let id = names.get(name).is_none().then(|| names.intern(name))?;
    teams.push(TeamSetup {
        stock: Vec::new(),
        wants: Vec::new(),
        squads: false,
        caution: 0.5,
        commander: None,
        personality: Default::default(),
        side: MAX_TEAMS,
        win: Vec::new(),
    });
    Some(id)
}
