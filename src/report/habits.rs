//! The part of a report about how the games were played.

use std::collections::BTreeMap;

use ironwill_lab::{Comparison, Venue};
use maud::{Markup, html};

use super::{charts, words};

const MOST_ROWS: usize = 10;

pub(super) fn show(who: &str, comparison: &Comparison, venues: &[Venue]) -> Markup {
    let habits = comparison.habits();
    let games = (comparison.estimate.games / if comparison.trial.figure().is_some() { 2 } else { 1 }).max(1) as f64;
    let undone: u64 = habits.undone.values().sum();
    html! {
        h2 { "Telling games" }
        @for game in words::telling_games(comparison) { p { (game.what) ":" } pre.command { (game.command) } }
        h2 { "Time that " (who) " spent in each goal" }
        div.grid {
            @for (mind, start) in [("Units", "goals."), ("Squads", "squads.goals."), ("Commanders", "command.goals.")] {
                (shares(mind, start, &habits.seconds))
            }
        }
        h2 { "The commonest plans" }
        (counts(&habits.plans, games))
        h2 { "The commonest failures" }
        (counts(&habits.failures, games))
        h2 { "Dithering" }
        p { (words::percent(undone as f64 / habits.switches.max(1) as f64)) " of " (habits.switches) " changes of goal were undone within a second." }
        @if undone > 0 { (counts(&habits.undone, games)) }
        h2 { "Where units died" }
        p.note { "Blue is for A's units and orange for B's; the larger, the more." }
        @for (table, venue) in venues.iter().enumerate() {
            figure {
                figcaption { (venue.name) @if venue.recipe.is_some() { ", without terrain, since each seed has its own" } }
                (charts::deaths(comparison, table, venue))
            }
        }
    }
}

/// The greatest first.
fn foremost<'a>(rows: impl Iterator<Item = (&'a str, f64)>) -> Vec<(&'a str, f64)> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    rows.truncate(MOST_ROWS);
    rows
}

fn shares(mind: &str, start: &str, seconds: &BTreeMap<String, f64>) -> Markup {
    let own = || seconds.iter().filter_map(|(path, seconds)| Some((path.strip_prefix(start)?, *seconds)));
    let total: f64 = own().map(|(_, seconds)| seconds).sum();
    html! {
        @if total > 0.0 {
            table {
                caption { (mind) }
                @for (goal, seconds) in foremost(own()) {
                    @let share = words::percent(seconds / total);
                    tr { td { (goal) } td.number { (share) } td.wide { div.bar style={ "width:" (share) } {} } }
                }
            }
        }
    }
}

fn counts(counts: &BTreeMap<String, u64>, games: f64) -> Markup {
    html! {
        table {
            tr { th.number { "A game" } th.wide {} }
            @for (what, count) in foremost(counts.iter().map(|(what, count)| (what.as_str(), *count as f64))) {
                tr { td.number { (format!("{:.2}", count / games)) } td { (what) } }
            }
        }
    }
}
