//! The lab's results in sentences, for the terminal, the page and the window.

use crate::{
    AblationResult, ComparisonResult, Contribution, Estimate, Pair, TuningPlan, TuningResult,
    Verdict,
};

/// A game of a comparison that is worth watching.
pub struct NotableGame {
    /// Why it is.
    pub what: String,
    /// The command that opens it.
    pub command: String,
}

/// Formats a share as a percentage.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Formats a difference of scores in percentage points.
pub fn points(difference: f64) -> String {
    format!("{:+.1}", 100.0 * difference)
}

/// Formats a score with its interval.
pub fn estimate(estimate: &Estimate) -> String {
    estimate.to_string()
}

/// The result of a comparison, line by line.
pub fn comparison(comparison: &ComparisonResult) -> Vec<String> {
    let overall = &comparison.estimate;
    let [won, drawn, lost] = comparison.wins_draws_losses();
    let verdict = match overall.verdict() {
        Verdict::A => "A is better.",
        Verdict::B => "B is better.",
        Verdict::Unclear if comparison.pairs.iter().all(|pair| pair.score() == 0.5) => {
            "Unclear: every pair of games came out level."
        }
        Verdict::Unclear => "Unclear.",
    };
    let mut lines = vec![format!(
        "{verdict} A scores {} in {} games, with 95% confidence.",
        estimate(overall),
        overall.games
    )];
    lines.push(match comparison.trial.figure() {
        Some(figure) => {
            let [a, b] = comparison.figures().map(|mean| mean.map_or("nobody had it".to_owned(), |mean| format!("{mean:.2}")));
            let [better, same, worse] = [won, drawn, lost].map(|games| games / 2);
            format!("Mean {}: {a} with A, {b} with B. A did better on {better} seeds, the same on {same} and worse on {worse}.", figure.name())
        }
        None => {
            let [first, second] = comparison.means(|game| game.score).map(percent);
            format!("It won {won}, drew {drawn} and lost {lost}, and scores {first} as the first team and {second} against it.")
        }
    });
    if comparison
        .trial
        .figure()
        .is_some_and(|figure| figure.name() == "time")
    {
        lines.push("A game that is not won counts as all the time that it was allowed.".to_owned());
    }
    if comparison
        .pairs
        .iter()
        .any(|pair| pair.games[0].left.is_some())
    {
        let [a, b] = comparison.means(|game| game.left.unwrap_or_default() as f64);
        lines.push(format!(
            "Of those who had it, {a:.1} are left with A and {b:.1} with B. The dead count as they last were, and a game that leaves none is the worse."
        ));
    }
    lines.extend(limits(comparison));
    let matchups = comparison.trial.matchups();
    let of_matchup = |(index, matchup): (usize, &crate::Matchup)| {
        format!(
            "At {}: {}.",
            matchup.name(),
            estimate(&comparison.estimate_at(index))
        )
    };
    lines.extend(
        matchups
            .iter()
            .enumerate()
            .filter(|_| matchups.len() > 1)
            .map(of_matchup),
    );
    lines
}

fn limits(comparison: &ComparisonResult) -> impl Iterator<Item = String> {
    comparison
        .limits_reached()
        .into_iter()
        .map(|(limit, games)| format!("In {games} of the games, {limit}."))
}

/// The games of a comparison that are worth watching.
pub fn notable_games(comparison: &ComparisonResult) -> Vec<NotableGame> {
    let notable = |what: String, (pair, game): (&Pair, usize)| {
        let words = comparison.trial.command(pair, game);
        NotableGame {
            what,
            command: shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
        }
    };
    let loss = comparison.worst_loss().map(|found| {
        notable(
            format!(
                "A's worst loss, over at {:.0} s",
                found.0.games[found.1].seconds
            ),
            found,
        )
    });
    let stall = comparison.longest_stall().map(|found| {
        let stall = found.0.games[found.1].stall;
        notable(
            format!(
                "The longest stall, {:.0} s from {:.0} s on",
                stall.seconds, stall.from
            ),
            found,
        )
    });
    loss.into_iter().chain(stall).collect()
}

/// The heading of the table of an ablation.
pub fn worth_heading(games: u64) -> String {
    format!(
        "Worth is the points over 50% that the whole rules score against the rules without it, in {games} games."
    )
}

fn possible_harm(contribution: &Contribution) -> String {
    let first = points(contribution.estimate.score - 0.5);
    let why = match contribution.again {
        Some(again) => format!("but {} on other seeds", points(again.score - 0.5)),
        None => "which more games must confirm".to_owned(),
    };
    format!(
        "May do harm: {} is worth {first}, {why}.",
        contribution.path
    )
}

/// What an ablation has found, line by line.
pub fn findings(ablation: &AblationResult) -> Vec<String> {
    let listed = |paths: Vec<&str>| {
        if paths.is_empty() {
            "nothing".to_owned()
        } else {
            paths.join(", ")
        }
    };
    let harmful = ablation
        .contributions
        .iter()
        .filter(|contribution| contribution.does_harm)
        .map(|contribution| contribution.path.as_str());
    let harmful = Vec::from_iter(harmful);
    let doubtful = Vec::from_iter(
        ablation
            .contributions
            .iter()
            .filter(|contribution| contribution.may_do_harm())
            .map(possible_harm),
    );
    let lists_harmful = !harmful.is_empty() || doubtful.is_empty();
    let mut lines =
        Vec::from_iter(lists_harmful.then(|| format!("Does harm: {}.", listed(harmful))));
    lines.extend(doubtful);
    lines.extend(limits(&ablation.baseline));
    lines.extend(ablation.cliffs.iter().map(|cliff| {
        format!(
            "Near a cliff: {} at {} in place of {} scores {}.",
            cliff.path,
            cliff.to,
            cliff.from,
            estimate(&cliff.estimate)
        )
    }));
    if ablation.cliffs.is_empty() && ablation.numbers_tried > 0 {
        let (numbers, games) = (ablation.numbers_tried, ablation.baseline.estimate.games);
        lines.push(format!(
            "No cliff is shown. Numbers tried: {numbers}, in at most {games} games each; more games show lesser cliffs."
        ));
    }
    lines.push(format!(
        "Never used: {}.",
        listed(ablation.unused.iter().map(String::as_str).collect())
    ));
    lines
}

/// Each tuned number, before and after.
pub fn tuned_numbers(plan: &TuningPlan, tuning: &TuningResult) -> Vec<String> {
    let numbers = plan.ranges.iter().zip(&tuning.from).zip(&tuning.to);
    numbers
        .map(|((span, from), to)| {
            format!(
                "{}: {to}, from {}",
                span.path,
                from.map_or("its default".to_owned(), |from| from.to_string())
            )
        })
        .collect()
}

/// The result of a search. These lines hold no name from a file.
pub fn tuning(plan: &TuningPlan, tuning: &TuningResult) -> Vec<String> {
    let (before, after) = (&tuning.before.estimate, &tuning.after.estimate);
    let [low, high] = tuning.gain_interval.map(points);
    let gain = format!("{} points ({low} to {high})", points(tuning.gain));
    let verdict = match (plan.target.map(percent), tuning.has_succeeded) {
        (Some(target), true) => format!("The target of {target} is reached."),
        (Some(target), false)
            if plan.target.is_some_and(|target| {
                (after.interval[0]..=after.interval[1]).contains(&target)
            }) =>
        {
            format!(
                "The check has too few games to tell whether the target of {target} is reached."
            )
        }
        (Some(target), false) => format!("The target of {target} is missed."),
        (None, true) => format!("It gains {gain}."),
        (None, false) => format!("No gain is shown: {gain}. Keep the numbers that you had."),
    };
    let scores = format!(
        "In {} games that the search never saw, it scores {}, and the start {}.",
        after.games,
        estimate(after),
        estimate(before)
    );
    [verdict, scores]
        .into_iter()
        .chain(limits(&tuning.after))
        .collect()
}
