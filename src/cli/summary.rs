//! How a game has ended, in words or as JSON.

use std::collections::BTreeMap;
use std::io::Write;

use ironwill_engine::{Game, Limit, Report};
use ironwill_rules::{TeamId, Tick};
use ironwill_text::print::{print_json, print_line};
use serde::Serialize;

use super::Failure;
use super::timing::{Timer, Timing};

/// The most units that the summary lists one by one.
const MAX_LISTED: usize = 40;

#[derive(Serialize)]
struct TimedReport<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    timing: Timing,
}

pub(super) fn report_as_json(
    game: &Game,
    timer: &Timer,
    out: &mut impl Write,
) -> Result<(), Failure> {
    Ok(print_json(
        out,
        &TimedReport {
            report: game.report(),
            timing: timer.summary(),
        },
    )?)
}

pub(super) fn report(
    game: &Game,
    timer: &Timer,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    if json {
        return report_as_json(game, timer, out);
    }
    let title = &game.level().name;
    let outcome = game.outcome();
    let seconds = game.tick().seconds();
    let score = game
        .score()
        .map(|score| format!(", score {score:.1} s"))
        .unwrap_or_default();
    print_line(
        out,
        &format!(
            "{title}: {outcome} at {seconds:.1} s{score} (seed {}, hash {:016x})",
            game.seed(),
            game.hash()
        ),
    )?;
    for (limit, since) in game.limits_reached() {
        print_line(
            out,
            &format!("warning: at {:.1} s {limit}", since.seconds()),
        )?;
    }
    for (team, _) in game.teams().iter() {
        report_team(game, team, out)?;
    }
    if seconds > 0.0 {
        writeln!(out, "{:.0} times faster than real time", timer.speed())?;
    }
    Ok(())
}

/// A warning for each hard limit that any of the games has reached.
pub(super) fn limit_warnings<'a>(games: impl Iterator<Item = &'a [(Limit, Tick)]>) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for (limit, _) in games.flatten() {
        *counts.entry(limit).or_insert(0) += 1;
    }
    counts
        .iter()
        .map(|(limit, count)| format!("warning: in {count} of the games, {limit}"))
        .collect()
}

fn report_team(game: &Game, id: TeamId, out: &mut impl Write) -> Result<(), Failure> {
    let team = &game.teams()[id];
    let name = &game.level().team_names[id];
    let resources = &game.level().rules.names.resources;
    let members = game.units().filter(|view| view.unit.team == id);
    let (alive, dead): (Vec<_>, Vec<_>) = members.partition(|view| view.is_alive());
    let stock: String = team
        .stock
        .iter()
        .map(|&(resource, amount)| format!(", {amount} {}", &resources[resource]))
        .collect();
    print_line(
        out,
        &format!(
            "{name}: {} alive, {} dead{stock}, security {:.2}",
            alive.len(),
            dead.len(),
            team.security
        ),
    )?;
    if alive.len() > MAX_LISTED {
        return Ok(());
    }
    let width = alive
        .iter()
        .map(|view| view.unit.name.chars().count())
        .max()
        .unwrap_or(0);
    for view in &alive {
        let health = view.body.health * 100.0;
        let goal = view.goal().unwrap_or("nothing");
        let plan = view.steps_left().collect::<Vec<_>>().join(", ");
        print_line(
            out,
            &format!("  {:width$} {health:4.0}%  {goal}: {plan}", view.unit.name),
        )?;
    }
    Ok(())
}
