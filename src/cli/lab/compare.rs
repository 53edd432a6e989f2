//! `ironwill compare`.

use std::io::Write;

use ironwill_engine::GameBuilder;
use ironwill_lab::{ComparisonResult, Length, words};
use ironwill_text::print::{print_error, print_json, print_line};
use serde_json::{Value, json};

use super::progress::LabProgress;
use super::{LabFlags, SideFlags, describe};
use crate::cli::Failure;
use crate::report;

const DEFAULT_MAX_GAMES: u64 = 2048;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    sides: SideFlags,
    /// Play just so many games, and do not stop when the answer is clear
    #[arg(long, value_name = "N", value_parser = super::parse_games)]
    games: Option<u64>,
    /// Give up after so many games [default: 2048]
    #[arg(long, value_name = "N", value_parser = super::parse_games, conflicts_with = "games")]
    most: Option<u64>,
    #[command(flatten)]
    shared: LabFlags,
}

pub(in crate::cli) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let Arguments {
        sides,
        games,
        most,
        shared,
    } = arguments;
    let (setup, [a, b]) = shared.setup(builder, Some(&sides))?;
    let count = shared.games(games.or(most), DEFAULT_MAX_GAMES)?;
    let length = if games.is_some() {
        Length::Exactly(count)
    } else {
        Length::UntilClear(count)
    };
    let trial = setup.trial(&a, &b)?;
    if setup.has_same_rules(&a, &b) {
        print_error(
            "warning: A and B are the same rules; give --a FILE or --set a:PATH=N, and no --set for both that covers it",
        );
    }
    let title = format!("A: {}. B: {}.", describe(&a), describe(&b));
    let page =
        |comparison: &ComparisonResult| report::of_comparison(&title, comparison, &setup.scenarios);
    let comparison = shared.run.experiment(
        builder,
        &LabProgress::new(),
        |lab| lab.compare(trial, length),
        page,
    )?;
    if shared.run.json {
        print_json(out, &as_json(&comparison))?;
    } else {
        let notable = words::notable_games(&comparison)
            .into_iter()
            .map(|game| format!("{}: {}", game.what, game.command));
        for line in [title]
            .into_iter()
            .chain(words::comparison(&comparison))
            .chain(notable)
        {
            print_line(out, &line)?;
        }
    }
    if comparison.was_stopped {
        Err(Failure::Stopped("that is the result so far".to_owned()))
    } else {
        Ok(())
    }
}

pub(super) fn as_json(comparison: &ComparisonResult) -> Value {
    let estimate = comparison.estimate;
    let [won, drawn, lost] = comparison.wins_draws_losses();
    let level = |(index, matchup): (usize, &ironwill_lab::Matchup)| {
        let own = comparison.estimate_at(index);
        json!({"level": matchup.name(), "games": own.games, "score": own.score, "interval": own.interval})
    };
    let figure = comparison.trial.figure().map(|figure| {
        let [a, b] = comparison.figures();
        let has_holders = comparison
            .pairs
            .iter()
            .any(|pair| pair.games[0].left.is_some());
        let left =
            has_holders.then(|| comparison.means(|game| game.left.unwrap_or_default() as f64));
        json!({"name": figure.name(), "a": a, "b": b, "left": left})
    });
    let notable = words::notable_games(comparison)
        .into_iter()
        .map(|game| json!({"what": game.what, "command": game.command}));
    json!({
        "games": estimate.games,
        "score": estimate.score,
        "interval": estimate.interval,
        "verdict": estimate.verdict(),
        "won": won,
        "drawn": drawn,
        "lost": lost,
        "by_side": figure.is_none().then(|| comparison.means(|game| game.score)),
        "figure": figure,
        "levels": Value::from_iter(comparison.trial.matchups().iter().enumerate().map(level)),
        "telling": Value::from_iter(notable),
        "limits": comparison.limits_reached(),
        "stopped": comparison.was_stopped,
    })
}
