//! `ironwill replay`.

use std::io::Write;
use std::path::PathBuf;

use ironwill_engine::{GameBuilder, Stored};
use ironwill_text::Diagnostic;

use super::Failure;
use super::timing::Timer;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recording, as `--record` makes
    file: PathBuf,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let name = arguments.file.display().to_string();
    let stored = builder.read_stored(&arguments.file).transpose()?;
    if let Some(Stored::Save(_)) = stored {
        return Err(Diagnostic::of_file(
            &name,
            "this is not a replay, but a saved game",
            "carry it on with ironwill run",
        )
        .into());
    }
    let Some(Stored::Replay(replay)) = stored else {
        let cause = match arguments.file.metadata() {
            Ok(_) => "this is not a replay".to_owned(),
            Err(error) => format!("cannot read the file: {error}"),
        };
        return Err(Diagnostic::of_file(
            &name,
            cause,
            "make one with ironwill run LEVEL --record FILE",
        )
        .into());
    };
    ironwill_engine::use_threads(super::core_count());
    let mut timer = Timer::default();
    let (game, divergence) = replay.play(|game| timer.record(game));
    super::summary::report(&game, &timer, arguments.json, out)?;
    let Some(divergence) = divergence else {
        return Ok(());
    };
    let fix = "it may come from another release, or other plugins; ironwill play still shows it as it was";
    Err(Diagnostic::of_file(&name, divergence.to_string(), fix).into())
}
