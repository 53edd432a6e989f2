//! The lab's games on other machines: `--delegate` hands out batches, and `ironwill batch` plays
//! one.

use std::io::{self, BufRead, Write};

use ironwill_engine::GameBuilder;
use ironwill_lab::{Batch, Error, Lab, Pair};
use ironwill_text::print::print_json;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cli::{Failure, interrupt};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// A batch with the version of the program that made it, since another release may play
/// differently.
#[derive(Serialize, Deserialize)]
struct Job<B> {
    batch: B,
    version: String,
}

pub(in crate::cli) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let job: Job<Batch> = serde_json::from_reader(io::stdin().lock()).map_err(|error| {
        Failure::Other(format!(
            "this is no batch: {error}; give it one line that --delegate has printed"
        ))
    })?;
    if job.version != VERSION {
        return Err(Failure::Other(format!(
            "the batch is from ironwill {:?}, and this is {VERSION}; install one release everywhere",
            job.version
        )));
    }
    let lab = Lab::new(
        builder,
        arguments
            .threads
            .map_or_else(crate::cli::core_count, usize::from),
    );
    Ok(print_json(out, &lab.play(&[job.batch])?.concat())?)
}

/// Prints a line for each batch and then one that asks for the answers, and reads a line for each.
pub(super) fn delegate(batches: &[Batch]) -> Result<Vec<Vec<Pair>>, Error> {
    match exchange(batches) {
        Ok(answers) if answers.len() == batches.len() => Ok(answers),
        _ if interrupt::asked() => Err(Error::Stopped),
        Ok(_) => Err(Error::Request(
            "the answers ended early; give one line of `ironwill batch` for each batch".to_owned(),
        )),
        Err(error) => Err(Error::Request(format!(
            "an answer cannot be read: {error}; pass on what `ironwill batch` prints"
        ))),
    }
}

fn exchange(batches: &[Batch]) -> io::Result<Vec<Vec<Pair>>> {
    let out = &mut io::stdout().lock();
    for batch in batches {
        print_json(
            out,
            &Job {
                batch,
                version: VERSION.to_owned(),
            },
        )?;
    }
    print_json(out, &json!({"waiting_for": batches.len()}))?;
    out.flush()?;
    io::stdin()
        .lock()
        .lines()
        .take(batches.len())
        .map(|line| Ok(serde_json::from_str(&line?)?))
        .collect()
}
