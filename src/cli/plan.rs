//! `ironwill plan`.

use std::hint::black_box;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use ironwill_mind::{Planner, Problem};
use ironwill_text::print::{print_json, print_line};
use ironwill_text::{Diagnostic, Diagnostics, Source};
use serde::Serialize;

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A planning problem
    problem: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Search this many times, and report the mean time
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
}

#[derive(Serialize)]
struct PlanReport<'a> {
    found: bool,
    cost: Option<u64>,
    steps: &'a [&'a str],
    expanded: u32,
    micros: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
}

fn load(source: &Source) -> Result<Problem, Diagnostics> {
    if source.has_any_field(&["map", "teams", "units"]) {
        let cause = "this is a level, and not a planning problem";
        return Err(Diagnostic::of_file(
            source.name(),
            cause,
            "play it with ironwill run, or see a unit's plan with ironwill explain",
        )
        .into());
    }
    ironwill_language::read_problem(source)
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let problem = load(&Source::read(&arguments.problem)?)?;
    let mut planner = Planner::default();
    let started = Instant::now();
    for _ in 1..arguments.repeat {
        black_box(black_box(&problem).solve(&mut planner));
    }
    let solution = problem.solve(&mut planner);
    let micros =
        (started.elapsed().as_secs_f64() * 1e9 / f64::from(arguments.repeat)).round() / 1e3;

    let plan = solution.plan.as_ref();
    let expanded = solution.expanded;
    if arguments.json {
        let report = PlanReport {
            found: plan.is_ok(),
            cost: plan.ok().map(|plan| plan.cost),
            steps: plan.map_or(&[][..], |plan| &plan.steps),
            expanded,
            micros,
            why: plan.err().map(ToString::to_string),
        };
        print_json(out, &report)?;
    } else {
        match plan {
            Ok(plan) => {
                for (index, step) in plan.steps.iter().enumerate() {
                    print_line(out, &format!("{:3}. {step}", index + 1))?;
                }
                writeln!(
                    out,
                    "cost {}, {expanded} states expanded in {micros} µs",
                    plan.cost
                )?;
            }
            Err(why) => print_line(out, &format!("no plan: {why}"))?,
        }
    }
    if plan.is_ok() {
        Ok(())
    } else {
        Err(Failure::No)
    }
}
