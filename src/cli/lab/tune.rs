//! `ironwill tune`.

use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_lab::{Error, Journal, Setup, Span, Tuning, TuningPlan};
use ironwill_sim::{Diagnostic, GameBuilder, Source, WholeFile};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Shared, Sides, compare, describe};
use crate::cli::Failure;
use crate::cli::changes::number;
use crate::cli::output::distinct;
use crate::print::{complain, print_json, say};
use crate::report::{self, words};

const USUAL_GAMES: u64 = 10_000;
const MOST_SPANS: usize = 100;

const JOURNAL_FORMAT: u32 = 1;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A number of side A's to search, as in goals.attack.weight=0.5..1.5
    #[arg(long, required = true, num_args = 1.., value_name = "PATH=LOW..HIGH", value_parser = span)]
    vary: Vec<Span>,
    #[command(flatten)]
    sides: Sides,
    /// Come near this score, such as 0.3 or 30%, in place of winning as often as can be
    #[arg(long, value_name = "SCORE", value_parser = share)]
    target: Option<f64>,
    /// Search for about so many games [default: 10000]
    #[arg(long, value_name = "N", value_parser = super::games)]
    games: Option<u64>,
    /// Check the start and the result in so many games each, on seeds that the search never saw
    #[arg(long, value_name = "N", default_value = "1000", value_parser = super::games)]
    check_games: u64,
    /// Check them at this level, and not where it searched
    #[arg(long, value_name = "LEVEL")]
    check_at: Vec<PathBuf>,
    /// The rule file to write. The search is kept beside it, so the same command goes on where it stopped
    #[arg(long, value_name = "FILE", default_value = "tuned.ron")]
    out: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

fn span(text: &str) -> Result<Span, String> {
    let form = "write PATH=LOW..HIGH, as in goals.attack.weight=0.5..1.5";
    let (path, range) = text.rsplit_once('=').ok_or(form)?;
    let (low, high) = range.split_once("..").ok_or(form)?;
    let (low, high) = (number(low)?, number(high)?);
    (low < high).then(|| Span::new(path.trim(), low, high)).ok_or_else(|| "give the lower end first".to_owned())
}

fn share(text: &str) -> Result<f64, String> {
    let share = text.strip_suffix('%').map_or_else(|| number(text), |percent| Ok(number(percent)? / 100.0))?;
    (0.0..=1.0)
        .contains(&share)
        .then_some(share)
        .ok_or_else(|| "give a score from 0 to 1, or from 0% to 100%".to_owned())
}

/// The file that lets a search go on.
#[derive(Serialize, Deserialize)]
struct Kept {
    format: u32,
    /// A hash of all that its games depend on.
    search: String,
    #[serde(flatten)]
    journal: Journal,
}

pub(in crate::cli) fn main(builder: &GameBuilder, arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Arguments { sides, shared, out: file, .. } = &arguments;
    let (setup, [start, opponent]) = shared.setup(builder, Some(sides))?;
    let mut plan = TuningPlan::new(arguments.vary.clone(), arguments.games.unwrap_or(USUAL_GAMES));
    (plan.start, plan.opponent, plan.target) = (start, opponent, arguments.target);
    plan.check_games = arguments.check_games;
    plan.check_at = Shared::venues(builder, &arguments.check_at)?;
    let journal_file = file.with_added_extension("journal");
    check(&plan, file, sides)?;
    let search = fingerprint(&setup, &plan)?;
    let mut journal = read_journal(&journal_file, &search)?;
    if !journal.tried.is_empty() {
        complain(format!("going on from the {} points in {}", journal.tried.len(), journal_file.display()));
    }
    let keep = |journal: &Journal| {
        let kept = json!(Kept { format: JOURNAL_FORMAT, search: search.clone(), journal: journal.clone() });
        let failure = |error| Error::Request(Failure::writing(&journal_file)(error).to_string());
        WholeFile::write_to(&journal_file, kept.to_string().as_bytes()).map_err(failure)
    };
    let title = format!("From {}, against {}.", describe(&plan.start), describe(&plan.opponent));
    let venues = if plan.check_at.is_empty() { &setup.venues } else { &plan.check_at };
    let start = sides.a.as_deref().map(|start| way_to(start, file)).transpose()?;
    let work = |lab: &ironwill_lab::Lab| {
        let tuning = lab.tune(&setup, &plan, &mut journal, keep)?;
        Ok((rule_file(&plan, &tuning, start.as_deref()), tuning, journal))
    };
    let page = |(rules, tuning, journal): &(String, Tuning, Journal)| {
        report::of_tuning(&title, rules, &plan, tuning, journal, venues)
    };
    let (rules, tuning, _) = shared.experiment(builder, work, page).map_err(|failure| match failure {
        Failure::Interrupted => Failure::Stopped("the same command goes on from here".to_owned()),
        other => other,
    })?;
    WholeFile::write_to(file, rules.as_bytes()).map_err(Failure::writing(file))?;
    if shared.json {
        return Ok(print_json(out, &as_json(&plan, &tuning, file))?);
    }
    let numbers = words::tuned_numbers(&plan, &tuning).into_iter().map(|line| format!("  {line}"));
    for line in [title]
        .into_iter()
        .chain(numbers)
        .chain(words::tuning(&plan, &tuning))
        .chain([format!("wrote {}", file.display())])
    {
        say(out, &line)?;
    }
    Ok(())
}

fn check(plan: &TuningPlan, file: &PathBuf, sides: &Sides) -> Result<(), Failure> {
    let paths = Vec::from_iter(plan.spans.iter().map(|span| span.path.to_lowercase()));
    if paths.len() > MOST_SPANS {
        return Err(Failure::Usage(format!("more than {MOST_SPANS} numbers are varied; tune some at a time")));
    }
    if let Some((_, path)) = paths.iter().enumerate().find(|(index, path)| paths[..*index].contains(path)) {
        return Err(Failure::Usage(format!("{path:?} is varied twice; give it one range")));
    }
    sides.a.iter().chain(&sides.b).try_for_each(|input| distinct([input, file].into_iter()))?;
    let is_as_written = |text: &str| text.split_once('\n').is_some_and(|(_, rest)| sealed(rest) == text);
    if file.exists() && !is_as_written(Source::read(file)?.text()) {
        return Err(Diagnostic::of_file(
            &file.display().to_string(),
            "there is such a file already, and it is not as tuning left it",
            "move it, or give another --out",
        )
        .into());
    }
    Ok(())
}

fn fingerprint(setup: &Setup, plan: &TuningPlan) -> Result<String, Failure> {
    let search = json!([setup.trial(&plan.start, &plan.opponent)?, plan.spans, plan.target]);
    Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(search.to_string().as_bytes())))
}

fn read_journal(path: &Path, search: &str) -> Result<Journal, Failure> {
    if !path.exists() {
        return Ok(Journal::default());
    }
    let cause = match serde_json::from_str::<Kept>(Source::read(path)?.text()) {
        Ok(kept) if kept.format == JOURNAL_FORMAT && kept.search == search => return Ok(kept.journal),
        Ok(_) => "this is the journal of another search".to_owned(),
        Err(error) => format!("this journal cannot be read: {error}"),
    };
    Err(Diagnostic::of_file(&path.display().to_string(), cause, "remove it to start afresh, or give another --out")
        .into())
}

/// What `file` must write to include `start`.
fn way_to(start: &Path, file: &Path) -> Result<String, Failure> {
    let start = start.canonicalize()?;
    let folder = std::path::absolute(file)?.with_file_name("").canonicalize().map_err(Failure::writing(file))?;
    Ok(pathdiff::diff_paths(&start, folder).unwrap_or(start).display().to_string())
}

/// It includes the file that the search started from, so that it is all of side A.
fn rule_file(plan: &TuningPlan, tuning: &Tuning, start: Option<&str>) -> String {
    let include = start.map(|start| format!("    include: [{start:?}],\n")).unwrap_or_default();
    let remarks: String = words::tuning(plan, tuning).iter().map(|line| format!("// {line}\n")).collect();
    sealed(&(remarks + &tuning.rules.text().replacen('\n', &format!("\n{include}"), 1)))
}

/// With a first line by which a later search knows that nobody has edited the file, and may write over it.
fn sealed(text: &str) -> String {
    format!("// Tuned by ironwill ({:016x}).\n{text}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

fn as_json(plan: &TuningPlan, tuning: &Tuning, file: &Path) -> Value {
    let number = |((span, from), to): ((&Span, _), _)| json!({"path": span.path, "from": from, "to": to});
    json!({
        "numbers": Value::from_iter(plan.spans.iter().zip(&tuning.from).zip(&tuning.to).map(number)),
        "before": compare::as_json(&tuning.before),
        "after": compare::as_json(&tuning.after),
        "gain": tuning.gain,
        "gain_interval": tuning.gain_interval,
        "succeeded": tuning.has_succeeded,
        "file": file.display().to_string(),
    })
}
