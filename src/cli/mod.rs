//! The command line. Results go to stdout; errors, warnings and progress go to stderr.

mod changes;
mod check;
mod entries;
mod explain;
mod explain_query;
mod explain_subject;
mod inputs;
mod interrupt;
mod lab;
mod levels;
mod listen;
mod numbers;
mod output;
mod plan;
mod play;
mod reference;
mod replay;
mod rules;
mod run;
mod seeds;
mod series;
mod serve;
mod summary;
mod test;
mod timing;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use ironwill_engine::GameBuilder;
use ironwill_text::print::{IgnoreBrokenPipe, print_error};
use ironwill_text::{Diagnostic, Diagnostics};

/// A real-time strategy game in which every unit has a mind that you can read.
///
/// Without a command, it opens the game.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open one level in the window
    Play(play::Arguments),
    /// Play a level without a window, as fast as possible, and print a summary
    Run(run::Arguments),
    /// Report every mistake in levels, rule files and planning problems
    Check(check::Arguments),
    /// Solve one planning problem
    Plan(plan::Arguments),
    /// Run levels and check their `expect` lists
    Test(test::Arguments),
    /// Play a recording again without a window, and check its hashes
    Replay(replay::Arguments),
    /// Let other programs drive units over a socket
    Serve(serve::Arguments),
    /// Say why a unit, a squad, a commander or a building does what it does at some moment, and why not something else
    Explain(explain::Arguments),
    /// Play one set of rules against another, and say which is better
    Compare(lab::compare::Arguments),
    /// Take each goal and action away in turn, and say what it is worth
    Ablate(lab::ablate::Arguments),
    /// Search for better numbers, and write them as a rule file
    Tune(lab::tune::Arguments),
    /// Play every pair of some entries for the arena, and rate them
    Tournament(lab::tournament::Arguments),
    /// Print a level's rules after all their layers, with the file and line of each value
    Rules(rules::Arguments),
    /// List the numbers in a level's rules, by the paths that --set and --vary take
    Numbers(numbers::Arguments),
    /// Play one batch of the lab's games, read from the standard input, as a cluster's worker does
    Batch(lab::batch::Arguments),
    /// Write a commented level to start from, or a generated map
    New(levels::New),
    /// List the built-in levels, or copy one out
    Levels(levels::Arguments),
    /// Serve an editor with the Language Server Protocol, on the standard input and output
    Lsp {
        /// Some editors pass this. It changes nothing
        #[arg(long)]
        stdio: bool,
    },
    /// Write the reference of every field and word, with those of any plugins, as Markdown
    Reference {
        /// The folder for its pages
        folder: PathBuf,
    },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Why a command fails. The exit status is 1, unless a variant says otherwise.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The result is negative, such as a failed check, and has already been printed.
    #[error("")]
    No,
    #[error("{0}")]
    Files(#[from] Diagnostics),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("error: {0}")]
    Other(String),
    /// The command line is wrong, which exits with 2.
    #[error("error: {0}")]
    Usage(String),
    #[error("stopped; no file has been written")]
    Interrupted,
    /// Ctrl-C has stopped the command, and the text says what is kept.
    #[error("stopped; {0}")]
    Stopped(String),
    #[cfg(feature = "window")]
    #[error("stopped")]
    WindowInterrupted,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Files(diagnostic.into())
    }
}

impl From<ironwill_lab::Error> for Failure {
    fn from(error: ironwill_lab::Error) -> Self {
        match error {
            ironwill_lab::Error::Files(errors) => Self::Files(errors),
            ironwill_lab::Error::Stopped => Self::Interrupted,
            other => Self::Other(ironwill_text::printable(&other.to_string())),
        }
    }
}

impl Failure {
    fn status(&self) -> u8 {
        match self {
            Self::Usage(_) => 2,
            Self::Interrupted | Self::Stopped(_) => interrupt::STATUS,
            #[cfg(feature = "window")]
            Self::WindowInterrupted => interrupt::STATUS,
            _ => 1,
        }
    }

    fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| {
            // The full error would name the temporary file, which means nothing to the user.
            let cause = format!("cannot write the file: {}", error.kind());
            let fix = match error.kind() {
                io::ErrorKind::PermissionDenied => {
                    "it or its folder is read-only, so name another file"
                }
                io::ErrorKind::BrokenPipe => {
                    "have whatever reads it read to the end, or write to a file"
                }
                _ => "check that its folder exists, can be written to and has room",
            };
            Diagnostic::of_file(&path.display().to_string(), cause, fix).into()
        }
    }
}

pub fn main(builder: &GameBuilder) -> ExitCode {
    let command = Arguments::parse().command;
    let command = command.unwrap_or_else(|| Command::Play(play::Arguments::menu()));
    exit_code(match command {
        // The server writes from a thread of its own, and reads files through the editor.
        Command::Lsp { .. } => {
            ironwill_lsp::serve(builder).map_err(|error| Failure::Other(error.to_string()))
        }
        other => run(builder, other),
    })
}

fn run(builder: &GameBuilder, command: Command) -> Result<(), Failure> {
    inputs::log_reads();
    let out = &mut io::stdout().lock();
    match command {
        Command::Lsp { .. } => Ok(()),
        Command::Reference { folder } => reference::main(builder, &folder),
        Command::Play(arguments) => play::main(builder, arguments),
        Command::Run(arguments) => run::main(builder, arguments, out),
        Command::Check(arguments) => check::main(builder, arguments, &mut IgnoreBrokenPipe(out)),
        Command::Plan(arguments) => plan::main(arguments, &mut IgnoreBrokenPipe(out)),
        Command::Test(arguments) => test::main(builder, arguments, &mut IgnoreBrokenPipe(out)),
        Command::Replay(arguments) => replay::main(builder, arguments, out),
        Command::Serve(arguments) => serve::main(builder, arguments, out),
        Command::Compare(arguments) => lab::compare::main(builder, arguments, out),
        Command::Ablate(arguments) => lab::ablate::main(builder, arguments, out),
        Command::Tune(arguments) => lab::tune::main(builder, arguments, out),
        Command::Tournament(arguments) => lab::tournament::main(builder, arguments, out),
        Command::Rules(arguments) => rules::main(builder, arguments, out),
        Command::Numbers(arguments) => numbers::main(builder, arguments, out),
        Command::Batch(arguments) => lab::batch::main(builder, arguments, out),
        Command::New(arguments) => levels::new(arguments, out),
        Command::Levels(arguments) => levels::main(arguments, out),
        Command::Completions { shell } => completions(shell, out),
        Command::Explain(arguments) => explain::main(builder, arguments, out),
    }
}

fn exit_code(result: Result<(), Failure>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the output has closed the pipe, which is no failure.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(Failure::No) => ExitCode::FAILURE,
        Err(failure) => {
            print_error(&failure);
            ExitCode::from(failure.status())
        }
    }
}

fn completions(shell: clap_complete::Shell, out: &mut impl Write) -> Result<(), Failure> {
    // Through a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ironwill", &mut script);
    Ok(out.write_all(&script)?)
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e8).contains(seconds))
        .ok_or_else(|| "give a number of seconds from 0 to 100000000".to_owned())
}

fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
