//! `ironwill ablate`.

use std::io::Write;

use ironwill_engine::GameBuilder;
use ironwill_lab::{AblationPlan, AblationResult, words};
use ironwill_text::print::{print_json, print_line};
use serde_json::json;

use super::LabFlags;
use super::progress::LabProgress;
use crate::cli::Failure;
use crate::report;

const DEFAULT_GAMES: u64 = 200;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Play so many games for each goal and action [default: 200]
    #[arg(long, value_name = "N", value_parser = super::parse_games)]
    games: Option<u64>,
    /// Only what lies under this path, such as squads.goals or goals.attack
    #[arg(long, value_name = "PATH")]
    only: Vec<String>,
    /// Do not look for numbers near a cliff
    #[arg(long)]
    no_cliffs: bool,
    #[command(flatten)]
    shared: LabFlags,
}

pub(in crate::cli) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let shared = &arguments.shared;
    let (setup, _) = shared.setup(builder, None)?;
    let mut plan = AblationPlan::new(shared.games(arguments.games, DEFAULT_GAMES)?);
    plan.only = arguments.only.clone();
    plan.finds_cliffs = !arguments.no_cliffs;
    let page = |ablation: &AblationResult| report::of_ablation(ablation, &setup.scenarios);
    let ablation = shared.run.experiment(
        builder,
        &LabProgress::new(),
        |lab| lab.ablate(&setup, &plan),
        page,
    )?;
    let AblationResult {
        contributions,
        unused,
        cliffs,
        numbers_tried,
        ..
    } = &ablation;
    if shared.run.json {
        return Ok(print_json(
            out,
            &json!({"games": plan.games, "parts": contributions, "unused": unused, "cliffs": cliffs, "numbers_tried": numbers_tried}),
        )?);
    }
    print_line(out, &words::worth_heading(plan.games))?;
    print_line(
        out,
        &format!(
            "{:>7}  {:<16} {:>11}",
            "worth", "95% interval", "uses a game"
        ),
    )?;
    for contribution in contributions {
        let [low, high] = contribution
            .estimate
            .interval
            .map(|end| words::points(end - 0.5));
        let interval = format!("{low} to {high}");
        print_line(
            out,
            &format!(
                "{:>7}  {interval:<16} {:>11.2}  {}",
                words::points(contribution.estimate.score - 0.5),
                contribution.uses,
                contribution.path
            ),
        )?;
    }
    for line in [String::new()]
        .into_iter()
        .chain(words::findings(&ablation))
    {
        print_line(out, &line)?;
    }
    Ok(())
}
