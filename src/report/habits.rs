//! The part of a report about how the games were played.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_lab::{ComparisonResult, Habits, Scenario};
use maud::{Markup, html};

use super::{charts, words};

const MAX_ROWS: usize = 10;

/// The name of a set of rules, with its habits.
type SideHabits<'a> = (&'a str, Habits);

pub(super) fn show(
    sides: &[SideHabits],
    comparison: &ComparisonResult,
    scenarios: &[Scenario],
) -> Markup {
    let games = (comparison.estimate.games
        / if comparison.trial.figure().is_some() {
            2
        } else {
            1
        })
    .max(1) as f64;
    html! {
        h2 { "Telling games" }
        @for game in words::notable_games(comparison) { p { (game.what) ":" } pre.command { (game.command) } }
        h2 { "Time spent in each goal" }
        div.grid {
            @for (mind, start) in [("Units", "goals."), ("Squads", "squads.goals."), ("Commanders", "command.goals.")] {
                (shares(mind, start, sides))
            }
        }
        h2 { "The commonest plans, in a game" }
        (counts(sides, |habits| &habits.plans, games))
        h2 { "The commonest failures, in a game" }
        (counts(sides, |habits| &habits.failures, games))
        h2 { "Dithering" }
        @for (name, habits) in sides {
            @let undone = habits.undone.values().sum::<u64>() as f64 / habits.switches.max(1) as f64;
            p { (name) ": " (words::percent(undone)) " of " (habits.switches) " changes of goal were undone within a second." }
        }
        (counts(sides, |habits| &habits.undone, games))
        h2 { "Where units died" }
        p.note { "Blue is for A's units and orange for B's; the larger, the more." }
        @for (matchup, scenario) in scenarios.iter().enumerate() {
            figure {
                figcaption { (scenario.name) @if scenario.recipe.is_some() { ", without terrain, since each seed has its own" } }
                (charts::deaths(comparison, matchup, scenario))
            }
        }
    }
}

/// The rows with the largest value on any side, largest first, each with its value for every side.
fn top_rows<'a>(columns: &[BTreeMap<&'a str, f64>]) -> Vec<(&'a str, Vec<f64>)> {
    let names = BTreeSet::from_iter(columns.iter().flat_map(BTreeMap::keys).copied());
    let row = |name| {
        (
            name,
            Vec::from_iter(
                columns
                    .iter()
                    .map(|column| column.get(name).copied().unwrap_or(0.0)),
            ),
        )
    };
    let mut rows = Vec::from_iter(names.into_iter().map(row));
    let greatest = |numbers: &[f64]| numbers.iter().copied().fold(0.0, f64::max);
    rows.sort_by(|a, b| greatest(&b.1).total_cmp(&greatest(&a.1)));
    rows.truncate(MAX_ROWS);
    rows
}

fn shares(mind: &str, start: &str, sides: &[SideHabits]) -> Markup {
    let columns = Vec::from_iter(sides.iter().map(|(_, habits)| {
        let own = || {
            habits
                .seconds
                .iter()
                .filter_map(|(path, seconds)| Some((path.strip_prefix(start)?, *seconds)))
        };
        let total: f64 = own().map(|(_, seconds)| seconds).sum();
        own()
            .map(|(goal, seconds)| (goal, seconds / total))
            .collect()
    }));
    let rows = top_rows(&columns);
    html! {
        @if !rows.is_empty() {
            table {
                caption { (mind) }
                tr { th {} @for (name, _) in sides { th.number { (name) } } th {} }
                @for (goal, shares) in rows {
                    tr {
                        td { (goal) }
                        @for &share in &shares { td.number { (words::percent(share)) } }
                        td.wide {
                            @for (index, &share) in shares.iter().enumerate() {
                                div.bar.second[index > 0] style={ "width:" (words::percent(share)) } {}
                            }
                        }
                    }
                }
            }
        }
    }
}

fn counts(sides: &[SideHabits], read: fn(&Habits) -> &BTreeMap<String, u64>, games: f64) -> Markup {
    let columns = Vec::from_iter(sides.iter().map(|(_, habits)| {
        read(habits)
            .iter()
            .map(|(what, count)| (what.as_str(), *count as f64 / games))
            .collect()
    }));
    let rows = top_rows(&columns);
    html! {
        @if !rows.is_empty() {
            table {
                tr { @for (name, _) in sides { th.number { (name) } } th.wide {} }
                @for (what, counts) in rows {
                    tr { @for count in counts { td.number { (format!("{count:.2}")) } } td { (what) } }
                }
            }
        }
    }
}
