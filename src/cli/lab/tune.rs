//! `ironwill tune`.

use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_engine::GameBuilder;
use ironwill_lab::{
    Error, Journal, Lab, ParameterRange, RuleChange, Setup, TuningPlan, TuningResult, words,
};
use ironwill_rules::TeamId;
use ironwill_text::print::{print_error, print_json, print_line};
use ironwill_text::{Diagnostic, Source, WholeFile};
use serde_json::{Value, json};

use super::journal::JournalFile;
use super::progress::LabProgress;
use super::{LabFlags, SideFlags, compare, describe};
use crate::cli::Failure;
use crate::cli::changes::parse_number;
use crate::cli::inputs::reserve;
use crate::report;

const DEFAULT_GAMES: u64 = 10_000;
const DEFAULT_CHECK_GAMES: u64 = 1000;
const MAX_SPANS: usize = 100;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A number of side A's to search, as in goals.attack.weight=0.5..1.5
    #[arg(long, required = true, num_args = 1.., value_name = "PATH=LOW..HIGH", value_parser = parse_span)]
    vary: Vec<ParameterRange>,
    #[command(flatten)]
    sides: SideFlags,
    /// Come near this score, such as 0.3 or 30%, in place of winning as often as can be
    #[arg(long, value_name = "SCORE", value_parser = parse_share)]
    target: Option<f64>,
    /// Search for about so many games [default: 10000]
    #[arg(long, value_name = "N", value_parser = super::parse_games)]
    games: Option<u64>,
    /// Check the start and the result in so many games each, on seeds that the search never saw
    /// [default: 1000, or half of --seeds]
    #[arg(long, value_name = "N", value_parser = super::parse_games)]
    check_games: Option<u64>,
    /// Check them at this level, and not where it searched
    #[arg(long, value_name = "LEVEL")]
    check_at: Vec<PathBuf>,
    /// The rule file to write. The search is kept beside it, so the same command goes on where it
    /// stopped
    #[arg(long, value_name = "FILE", default_value = "tuned.ron")]
    out: PathBuf,
    #[command(flatten)]
    shared: LabFlags,
}

fn parse_span(text: &str) -> Result<ParameterRange, String> {
    let form = "write PATH=LOW..HIGH, as in goals.attack.weight=0.5..1.5";
    let (path, range) = text.rsplit_once('=').ok_or(form)?;
    let (low, high) = range.split_once("..").ok_or(form)?;
    let (low, high) = (parse_number(low)?, parse_number(high)?);
    (low < high)
        .then(|| ParameterRange::new(path.trim(), low, high))
        .ok_or_else(|| "give the lower end first".to_owned())
}

fn parse_share(text: &str) -> Result<f64, String> {
    let share = text.strip_suffix('%').map_or_else(
        || parse_number(text),
        |percent| Ok(parse_number(percent)? / 100.0),
    )?;
    (0.0..=1.0)
        .contains(&share)
        .then_some(share)
        .ok_or_else(|| "give a score from 0 to 1, or from 0% to 100%".to_owned())
}

pub(in crate::cli) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let Arguments {
        sides,
        shared,
        out: file,
        ..
    } = &arguments;
    let (setup, [start, opponent]) = shared.setup(builder, Some(sides))?;
    let mut plan = TuningPlan::new(
        arguments.vary.clone(),
        arguments.games.unwrap_or(DEFAULT_GAMES),
    );
    (plan.start, plan.opponent, plan.target) = (start, opponent, arguments.target);
    plan.check_at = LabFlags::scenarios(builder, &arguments.check_at)?;
    let scenarios = if plan.check_at.is_empty() {
        &setup.scenarios
    } else {
        &plan.check_at
    };
    let half_the_seeds = setup.seeds.map_or(u64::MAX, |seeds| {
        2 * (seeds.get() / 2).max(1) * scenarios.len() as u64
    });
    plan.check_games = arguments
        .check_games
        .unwrap_or(DEFAULT_CHECK_GAMES.min(half_the_seeds));
    let journal_file = JournalFile::beside(file, &setup, &plan)?;
    reserve(file).and(reserve(&journal_file.path))?;
    check(&plan, file)?;
    let title = format!(
        "From {}, against {}.",
        describe(&plan.start),
        describe(&plan.opponent)
    );
    let start = sides
        .a
        .as_deref()
        .map(|start| relative_path(start, file))
        .transpose()?;
    let work = |lab: &Lab| {
        let (tuning, journal) = search(lab, &setup, &plan, &journal_file)?;
        Ok((rule_file(&plan, &tuning, start.as_deref()), tuning, journal))
    };
    let page = |(rules, tuning, journal): &(String, TuningResult, Journal)| {
        report::of_tuning(&title, rules, &plan, tuning, journal, scenarios)
    };
    let (rules, tuning, _) = shared
        .run
        .experiment(builder, &LabProgress::new(), work, page)
        .map_err(|failure| match failure {
            Failure::Interrupted => {
                Failure::Stopped("the same command goes on from here".to_owned())
            }
            other => other,
        })?;
    WholeFile::write_to(file, rules.as_bytes()).map_err(Failure::writing(file))?;
    let command = replay_command(builder, &setup, &plan, &tuning, file)?;
    if shared.run.json {
        return Ok(print_json(out, &as_json(&plan, &tuning, file, &command))?);
    }
    let team = &scenarios[0].level.team_names[TeamId::PLAYER];
    let steps = [
        format!("wrote {}", file.display()),
        format!("To play the game that was tuned: {command}"),
        format!(
            "To keep it, add the file to the include of the rules of {team:?}, or to that of the level's rules for every team."
        ),
    ];
    let numbers = words::tuned_numbers(&plan, &tuning)
        .into_iter()
        .map(|line| format!("  {line}"));
    for line in [title]
        .into_iter()
        .chain(numbers)
        .chain(words::tuning(&plan, &tuning))
        .chain(steps)
    {
        print_line(out, &line)?;
    }
    Ok(())
}

/// Runs the search, resuming from `file` and writing each step to it.
fn search(
    lab: &Lab,
    setup: &Setup,
    plan: &TuningPlan,
    file: &JournalFile,
) -> Result<(TuningResult, Journal), Error> {
    let mut journal = file.read(lab, setup, plan)?;
    if !journal.tried.is_empty() {
        print_error(format!(
            "going on from the {} points in {}",
            journal.tried.len(),
            file.path.display()
        ));
    }
    let tuning = lab.tune(setup, plan, &mut journal, |journal| file.write(journal))?;
    Ok((tuning, journal))
}

/// The command that opens the first game of the check, with `file` in place of the flags that it
/// includes.
fn replay_command(
    builder: &GameBuilder,
    setup: &Setup,
    plan: &TuningPlan,
    tuning: &TuningResult,
    file: &Path,
) -> Result<String, Failure> {
    let mut side = vec![RuleChange::file(builder, file)?];
    side.extend(
        plan.start
            .iter()
            .filter(|change| !change.is_rules() && change.as_number().is_none())
            .cloned(),
    );
    // A number that is set for all teams overrides every file, so side A's value must be given
    // again.
    let is_set_for_all = |path: &str| {
        setup
            .shared_changes
            .iter()
            .filter_map(RuleChange::as_number)
            .any(|(other, _)| other.to_lowercase() == path.to_lowercase())
    };
    let varied = plan
        .ranges
        .iter()
        .zip(&tuning.to)
        .map(|(span, &value)| (span.path.as_str(), value));
    let numbers = plan
        .start
        .iter()
        .filter_map(RuleChange::as_number)
        .chain(varied);
    side.extend(
        numbers
            .filter(|(path, _)| is_set_for_all(path))
            .map(|(path, value)| RuleChange::number(path, value)),
    );
    let mut setup = setup.clone();
    if !plan.check_at.is_empty() {
        setup.scenarios = plan.check_at.clone();
    }
    let trial = setup.trial(&side, &plan.opponent)?;
    let words = tuning
        .after
        .pairs
        .first()
        .map(|pair| trial.command(pair, 0))
        .unwrap_or_default();
    Ok(shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}

fn check(plan: &TuningPlan, file: &Path) -> Result<(), Failure> {
    let paths = Vec::from_iter(plan.ranges.iter().map(|span| span.path.to_lowercase()));
    if paths.len() > MAX_SPANS {
        return Err(Failure::Usage(format!(
            "more than {MAX_SPANS} numbers are varied; tune some at a time"
        )));
    }
    if let Some((_, path)) = paths
        .iter()
        .enumerate()
        .find(|(index, path)| paths[..*index].contains(path))
    {
        return Err(Failure::Usage(format!(
            "{path:?} is varied twice; give it one range"
        )));
    }

    let is_unedited = |text: &str| {
        text.split_once('\n')
            .is_some_and(|(_, rest)| with_checksum(rest) == text)
    };
    if file.exists() && !is_unedited(Source::read(file)?.text()) {
        return Err(Diagnostic::of_file(
            &file.display().to_string(),
            "there is such a file already, and it is not as tuning left it",
            "move it, or give another --out",
        )
        .into());
    }
    Ok(())
}

/// The path by which `file` can include `start`.
fn relative_path(start: &Path, file: &Path) -> Result<String, Failure> {
    let start = start.canonicalize()?;
    let folder = std::path::absolute(file)?
        .with_file_name("")
        .canonicalize()
        .map_err(Failure::writing(file))?;
    Ok(pathdiff::diff_paths(&start, folder)
        .unwrap_or(start)
        .display()
        .to_string())
}

/// The text of the tuned rule file. It includes the file that the search started from, so that it
/// is all of side A, and it is applied last, as side A was.
fn rule_file(plan: &TuningPlan, tuning: &TuningResult, start: Option<&str>) -> String {
    let include = start
        .map(|start| format!("    include: [{start:?}],\n"))
        .unwrap_or_default();
    let comments: String = words::tuning(plan, tuning)
        .iter()
        .map(|line| format!("// {line}\n"))
        .collect();
    with_checksum(
        &(comments
            + &tuning
                .rules
                .text()
                .replacen('\n', &format!("\n    last: true,\n{include}"), 1)),
    )
}

/// Adds a first line with a checksum, by which a later search knows that the file is unedited and
/// safe to overwrite.
fn with_checksum(text: &str) -> String {
    format!(
        "// Tuned by ironwill ({:016x}).\n{text}",
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    )
}

fn as_json(plan: &TuningPlan, tuning: &TuningResult, file: &Path, command: &str) -> Value {
    let number = |((span, from), to): ((&ParameterRange, _), _)| json!({"path": span.path, "from": from, "to": to});
    json!({
        "numbers": Value::from_iter(plan.ranges.iter().zip(&tuning.from).zip(&tuning.to).map(number)),
        "before": compare::as_json(&tuning.before),
        "after": compare::as_json(&tuning.after),
        "gain": tuning.gain,
        "gain_interval": tuning.gain_interval,
        "succeeded": tuning.has_succeeded,
        "file": file.display().to_string(),
        "command": command,
    })
}
