//! `ironwill test`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use ironwill_engine::{Game, GameBuilder};
use ironwill_text::print::{print_error, print_line};

use super::{Failure, seeds};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Levels, by path or built-in name
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Use this seed in place of each level's
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Play each level with all of these seeds: a range such as 1..20, or a count
    #[arg(long, value_name = "A..B", value_parser = seeds::parse)]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    changes: super::changes::RuleFlags,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let mut held = 0;
    let mut failed = 0;
    let mut broken = false;
    for path in &arguments.files {
        let opened =
            ironwill_lab::open::level(builder, path, arguments.seed).map_err(Failure::from);
        let level = match opened.and_then(|level| arguments.changes.level(builder, &level)) {
            Ok(level) => level,
            Err(errors) => {
                print_error(errors);
                broken = true;
                continue;
            }
        };
        super::check::print_warnings([&*level]);
        let seed = arguments.seed.unwrap_or(level.seed);
        let seeds = arguments.seeds.clone().unwrap_or(seed..=seed);
        let games = seeds::play_all(seeds, super::core_count(), |seed| {
            let mut game = Game::new(level.clone(), seed);
            (game.check_expectations(), game.limits_reached().to_vec())
        });
        let limits =
            super::summary::limit_warnings(games.iter().map(|(_, (_, limits))| &limits[..]));
        let games = Vec::from_iter(
            games
                .into_iter()
                .map(|(seed, (results, _))| (seed, results)),
        );
        print_line(
            out,
            &format!(
                "{}{}",
                path.display(),
                if level.expectations() == 0 {
                    ": no expectations"
                } else {
                    ""
                }
            ),
        )?;
        limits
            .iter()
            .try_for_each(|line| print_line(out, &format!("  {line}")))?;
        for index in 0..level.expectations() {
            let failures: Vec<_> = games
                .iter()
                .filter_map(|(seed, results)| Some((seed, results[index].failure.as_ref()?)))
                .collect();
            let (_, results) = &games[0];
            let expectation = &results[index].expectation;
            let Some((seed, failure)) = failures.first() else {
                held += 1;
                print_line(out, &format!("  ok      {expectation}"))?;
                continue;
            };
            failed += 1;
            let how_often = if games.len() > 1 {
                format!(" ({} of {} seeds)", failures.len(), games.len())
            } else {
                String::new()
            };
            print_line(out, &format!("  FAILED  {expectation}{how_often}"))?;
            for line in format!("seed {seed}: {failure}").lines() {
                print_line(out, &format!("    {line}"))?;
            }
        }
    }
    writeln!(out, "{held} held, {failed} failed")?;
    if failed > 0 || broken {
        Err(Failure::No)
    } else {
        Ok(())
    }
}
