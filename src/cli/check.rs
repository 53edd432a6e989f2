//! `ironwill check`.

use std::borrow::Borrow;
use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_arena::Arena;
use ironwill_engine::GameBuilder;
use ironwill_level::Level;
use ironwill_text::print::{print_error, print_json, print_line};
use ironwill_text::{Diagnostic, Diagnostics, Severity};
use serde::Serialize;

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Levels, rule files, planning problems, or another game's NAME.mind.ron files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check each as an entry for the arena
    #[arg(long)]
    entry: bool,
    /// Check each against this vocabulary of another game [default: NAME.vocabulary.ron beside a
    /// NAME.mind.ron, or else the nearest vocabulary.ron]
    #[arg(long, value_name = "FILE", conflicts_with = "entry")]
    vocabulary: Option<PathBuf>,
    /// Print a JSON list of the mistakes and warnings, and nothing else
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    end_column: Option<usize>,
    severity: &'static str,
    cause: &'a str,
    fix: &'a str,
}

impl<'a> Report<'a> {
    fn of(diagnostic: &'a Diagnostic) -> Self {
        let (line, column) = diagnostic.line_and_column().unzip();
        Self {
            file: diagnostic.file(),
            line,
            column,
            end_column: column.map(|column| column + diagnostic.width()),
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            cause: &diagnostic.cause,
            fix: &diagnostic.fix,
        }
    }
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let mut result = Ok(());
    let mut all = Vec::new();
    let arena = arguments.entry.then(|| Arena::new(builder)).transpose()?;
    for path in &arguments.files {
        let checked = match &arena {
            Some(arena) => super::entries::read(arena, path).map(|_| Diagnostics::default()),
            None => check(builder, path, arguments.vocabulary.as_deref()),
        };
        if checked.is_err() {
            result = Err(Failure::No);
        }
        match checked {
            Ok(found) | Err(found) if arguments.json => all.extend(found.0),
            Ok(warnings) => print_passed(path, &warnings, out)?,
            Err(errors) => print_error(errors),
        }
    }
    if arguments.json {
        print_json(out, &Vec::from_iter(all.iter().map(Report::of)))?;
    }
    result
}

fn print_passed(path: &Path, warnings: &Diagnostics, out: &mut impl Write) -> std::io::Result<()> {
    warnings.0.iter().for_each(print_error);
    let summary = match warnings.0.len() {
        0 => "ok".to_owned(),
        1 => "1 warning".to_owned(),
        count => format!("{count} warnings"),
    };
    print_line(out, &format!("{}: {summary}", path.display()))
}

/// Prints the warnings of `levels` that are about to be played, each warning once.
pub(super) fn print_warnings(levels: impl IntoIterator<Item = impl Borrow<Level>>) {
    let mut printed = Vec::new();
    for warning in levels
        .into_iter()
        .flat_map(|level| level.borrow().placed_warnings().0)
    {
        if !printed.contains(&warning) {
            print_error(&warning);
            printed.push(warning);
        }
    }
}

fn check(
    builder: &GameBuilder,
    path: &Path,
    vocabulary: Option<&Path>,
) -> Result<Diagnostics, Diagnostics> {
    match builder.read_stored(path) {
        Some(stored) => stored.map(|_| Diagnostics::default()),
        None => ironwill_language::check(builder, path, vocabulary).map(|checked| checked.warnings),
    }
}
