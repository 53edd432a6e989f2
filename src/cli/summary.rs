//! How a game has ended, in words or as JSON.

use std::io::Write;

use ironwill_sim::{Game, Report};
use serde::Serialize;

use super::timing::{Timer, Timing};
use super::{Failure, print_json, say};

/// The most units that the summary lists one by one.
const MOST_LISTED: usize = 40;

#[derive(Serialize)]
struct TimedReport<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    timing: Timing,
}

pub fn report(game: &Game, timer: &Timer, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    if json {
        return Ok(print_json(out, &TimedReport { report: game.report(), timing: timer.summary() })?);
    }
    let (level, seconds) = (game.level(), game.tick().seconds());
    let score = game.score().map(|score| format!(", score {score:.1} s")).unwrap_or_default();
    say(
        out,
        &format!(
            "{}: {} at {seconds:.1} s{score} (seed {}, hash {:016x})",
            level.name,
            game.outcome(),
            game.seed(),
            game.hash()
        ),
    )?;
    for (id, team) in game.teams().iter() {
        let (alive, dead): (Vec<_>, Vec<_>) =
            game.units().filter(|view| view.unit.team == id).partition(|view| view.is_alive());
        let stock: String = team
            .stock
            .iter()
            .map(|&(resource, amount)| format!(", {amount} {}", &level.rules.names.resources[resource]))
            .collect();
        say(
            out,
            &format!(
                "{}: {} alive, {} dead{stock}, security {:.2}",
                &level.team_names[id],
                alive.len(),
                dead.len(),
                team.security
            ),
        )?;
        let width = alive.iter().map(|view| view.unit.name.chars().count()).max().unwrap_or(0);
        for view in alive.iter().filter(|_| alive.len() <= MOST_LISTED) {
            let (health, plan) = (view.body.health * 100.0, view.steps_left().collect::<Vec<_>>().join(", "));
            say(
                out,
                &format!("  {:width$} {health:4.0}%  {}: {plan}", view.unit.name, view.goal().unwrap_or("nothing")),
            )?;
        }
    }
    if seconds > 0.0 {
        writeln!(out, "{:.0} times faster than real time", timer.speed())?;
    }
    Ok(())
}
