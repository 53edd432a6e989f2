//! Compiles a level's teams, and sorts them into sides.

use ironwill_mind::{Id, Names};

use super::TeamSetup;
use super::spec::LevelSpec;
use crate::ids::TeamId;
use crate::rules::Rulebook;
use crate::text::{Faults, fit_name};

const MOST_TEAMS: usize = 16;

pub(super) fn compile(spec: &LevelSpec, rules: &Rulebook, faults: &mut Faults) -> (Names<TeamId>, Vec<TeamSetup>) {
    if spec.teams.is_empty() || spec.teams.len() > MOST_TEAMS {
        faults.add(
            "teams",
            format!("there are {} teams", spec.teams.len()),
            format!("list 1 to {MOST_TEAMS}, such as (name: \"blue\")"),
        );
    }
    let mut names = Names::<TeamId>::new("team");
    let mut teams = faults.each("teams", &spec.teams[..spec.teams.len().min(MOST_TEAMS)], |faults, team| {
        faults.keep("name", fit_name(&team.name));
        if names.get(&team.name).is_some() {
            faults.add("name", format!("two teams are called {:?}", team.name), "rename one");
        }
        names.intern(&team.name);
        let stock = team.stock.compile("stock", &rules.names.resources, faults);
        let wants = team.wants.compile("wants", &rules.names.resources, faults);
        Some(TeamSetup {
            stock,
            wants,
            squads: team.squads.unwrap_or(true),
            caution: faults.bounded("caution", team.caution.unwrap_or(0.5), 0.0..=1.0),
            commander: team
                .commander
                .as_ref()
                .and_then(|name| faults.keep("commander", rules.names.commanders.find(name))),
            side: names.len() - 1,
            win: Vec::new(),
        })
    });
    // An ally's ally is an ally too.
    for (index, team) in spec.teams.iter().enumerate().take(teams.len()) {
        for ally in &team.allies {
            let Ok(ally) =
                names.find(ally).map_err(|mistake| faults.report(mistake.field("allies").entry("teams", index)))
            else {
                continue;
            };
            let ours = teams[index].side;
            let theirs = teams[ally.index()].side;
            teams.iter_mut().filter(|team| team.side == theirs).for_each(|team| team.side = ours);
        }
    }
    (names, teams)
}
