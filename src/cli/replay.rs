//! `ironwill replay`.

use std::io::Write;
use std::path::PathBuf;

use ironwill_sim::{Diagnostic, Stored};

use super::Failure;
use super::timing::Timer;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording, as `--record` makes
    file: PathBuf,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let name = arguments.file.display().to_string();
    let Some(Stored::Replay(replay)) = Stored::read(&arguments.file).transpose()? else {
        let cause = arguments
            .file
            .metadata()
            .map_or_else(|error| format!("cannot read the file: {error}"), |_| "this is not a replay".to_owned());
        return Err(Diagnostic::of_file(&name, cause, "make one with ironwill run LEVEL --record FILE").into());
    };
    ironwill_sim::use_threads(super::cores());
    let mut timer = Timer::default();
    let (game, divergence) = replay.play(|game| timer.note(game));
    super::summary::report(&game, &timer, arguments.json, out)?;
    let differs = |divergence| {
        Diagnostic::of_file(
            &name,
            format!("{divergence}"),
            "it may come from another release; ironwill play still shows it as it was",
        )
    };
    divergence.map_or(Ok(()), |divergence| Err(differs(divergence).into()))
}
