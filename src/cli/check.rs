//! `ironwill check`.

use std::borrow::Borrow;
use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_arena::Arena;
use ironwill_engine::GameBuilder;
use ironwill_level::Level;
use ironwill_text::print::{print_error, print_line};
use ironwill_text::{Diagnostics, Source};

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Levels, rule files or planning problems
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check each as an entry for the arena
    #[arg(long)]
    entry: bool,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let mut result = Ok(());
    let arena = arguments.entry.then(|| Arena::new(builder)).transpose()?;
    for path in &arguments.files {
        let checked = match &arena {
            Some(arena) => super::entries::read(arena, path).map(|_| Diagnostics::default()),
            None => check(builder, path),
        };
        match checked {
            Ok(warnings) => {
                for warning in &warnings.0 {
                    print_error(warning);
                }
                let summary = match warnings.0.len() {
                    0 => "ok".to_owned(),
                    1 => "1 warning".to_owned(),
                    count => format!("{count} warnings"),
                };
                print_line(out, &format!("{}: {summary}", path.display()))?;
            }
            Err(errors) => {
                print_error(errors);
                result = Err(Failure::No);
            }
        }
    }
    result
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

/// Checks a file as the type that its fields suggest, and as a level when in doubt.
fn check(builder: &GameBuilder, path: &Path) -> Result<Diagnostics, Diagnostics> {
    const LEVEL_FIELDS: [&str; 4] = ["map", "teams", "units", "name"];
    if let Some(stored) = builder.read_stored(path) {
        return stored.map(|_| Diagnostics::default());
    }
    match Source::read(path) {
        Ok(source) if source.has_any_field(&LEVEL_FIELDS) => {}
        Ok(source) if source.has_any_field(&["goal", "start"]) => {
            return super::plan::load(&source).map(|_| Diagnostics::default());
        }
        Ok(source) if source.is_rules() => return builder.check_rules(path),
        _ => {}
    }
    builder.check(path).map(|(_, warnings)| warnings)
}
