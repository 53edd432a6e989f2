//! `ironwill run`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use ironwill_engine::{Command, Game, GameBuilder, Recorder, Stored};
use ironwill_lab::RuleChange;
use ironwill_level::{Level, Outcome};
use ironwill_rules::Tick;
use ironwill_text::Diagnostic;
use ironwill_text::print::print_json;

use super::output::{Output, finish_all};
use super::summary::report;
use super::timing::Timer;
use super::{Failure, interrupt, print_error};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, the name of a built-in level, a generated map such as random:meeting, or a
    /// saved game
    level: PathBuf,
    /// Stop at this game time, or at the outcome if that comes first
    #[arg(long, value_name = "S", default_value = "600", value_parser = super::parse_seconds)]
    seconds: f64,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play one game for each of these seeds, such as 1..200, and print how they came out
    #[arg(long, value_name = "A..B", value_parser = super::seeds::parse, conflicts_with_all = ["seed", "trace", "record", "save", "entries"])]
    seeds: Option<std::ops::RangeInclusive<u64>>,
    /// Have the level's solution play for the first team
    #[arg(long)]
    solution: bool,
    /// Have the level's lazy way of this name play for the first team
    #[arg(long, value_name = "NAME", conflicts_with = "solution")]
    lazy: Option<String>,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print the whole report as JSON; with --seeds, one line a game
    #[arg(long)]
    json: bool,
    /// Write what each unit decides to this file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a replay of the game to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the game as it is at the stop to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    entries: super::entries::EntryFlags,
    #[command(flatten)]
    changes: super::changes::RuleFlags,
}

impl Arguments {
    fn solves(&self, level: &Level) -> Result<bool, Failure> {
        if self.solution && !level.has_solution() {
            return Err(Failure::Other(
                "the level has no solution; write one, or leave out --solution".to_owned(),
            ));
        }
        Ok(self.solution || self.lazy.is_some() && level.has_solution())
    }

    fn level_for_seed(
        &self,
        builder: &GameBuilder,
        changes: &[RuleChange],
        seed: u64,
    ) -> Result<Arc<Level>, Failure> {
        let game = ironwill_lab::open::game(builder, &self.level, Some(seed))?;
        let level = Arc::new(RuleChange::apply(changes, game.level())?);
        Ok(self.lazy_level(&level)?.unwrap_or(level))
    }

    fn lazy_level(&self, level: &Level) -> Result<Option<Arc<Level>>, Failure> {
        Ok(self
            .lazy
            .as_ref()
            .map(|way| level.with_lazy_way(way))
            .transpose()?
            .map(Arc::new))
    }
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let threads = arguments
        .threads
        .map_or_else(super::core_count, usize::from);
    let stop = Tick::at(arguments.seconds);
    if let Some(seeds) = arguments.seeds.clone() {
        return run_series(builder, &arguments, seeds, threads, out);
    }
    ironwill_engine::use_threads(threads);
    let stored = builder.read_stored(&arguments.level).transpose()?;
    let is_stored = stored.is_some();
    let is_a_save = matches!(stored, Some(Stored::Save(_)));
    if stored.is_some() && arguments.lazy.is_some() {
        return Err(Failure::Other(
            "a lazy way plays a level from its start; name the level, or leave out --lazy"
                .to_owned(),
        ));
    }
    let game = ironwill_lab::open::start(builder, &arguments.level, stored, arguments.seed)?;
    let mut game = arguments
        .changes
        .game(builder, &arguments.level, &game)?
        .unwrap_or(game);
    game = arguments
        .entries
        .game(builder, &game, true)?
        .unwrap_or(game);
    if let Some(level) = arguments.lazy_level(game.level())? {
        game = Game::new(level, game.seed());
    }
    if arguments.solves(game.level())? {
        game.submit(Command::Solve);
    }
    if !is_stored {
        super::check::print_warnings([&**game.level()]);
    }
    let seconds = game.tick().seconds();
    if game.outcome() != Outcome::Undecided {
        print_error(format!(
            "warning: the game was already {} when it was saved, so nothing is played",
            game.outcome()
        ));
    } else if game.tick() >= stop && seconds > 0.0 {
        print_error(format!(
            "warning: the game was saved at {seconds:.1} s and is to stop at {} s, so nothing is played; give a later --seconds",
            arguments.seconds
        ));
    }
    interrupt::catch();
    // The files are created first, so that an unwritable path is found before the game is played.
    let mut trace = arguments.trace.as_deref().map(Output::begin).transpose()?;
    let record = arguments.record.as_deref().map(Output::begin).transpose()?;
    // A saved game may be continued and saved over its own file.
    if let Some(path) = arguments.save.as_ref().filter(|_| is_a_save) {
        super::inputs::allow_in_place(&arguments.level, path);
    }
    let save = arguments.save.as_deref().map(Output::begin).transpose()?;
    let mut record = record.map(|file| (file, Recorder::new(&game)));
    let mut timer = Timer::default();
    while game.tick() < stop && game.outcome() == Outcome::Undecided {
        if interrupt::asked() {
            return Err(Failure::Interrupted);
        }
        game.step();
        timer.record(&game);
        if let Some((_, recorder)) = &mut record {
            recorder.record(&game);
        }
        if let Some(Output { path, file }) = &mut trace {
            for line in game.trace() {
                print_json(file, &line).map_err(Failure::writing(path))?;
            }
        }
    }
    let replay =
        record.map(|(file, recorder)| file.holding(&Stored::Replay(recorder.finish(&game))));
    let save = save.map(|file| file.holding(&Stored::Save(game.snapshot().into())));
    finish_all(
        [trace, replay.transpose()?, save.transpose()?]
            .into_iter()
            .flatten()
            .collect(),
    )?;
    report(&game, &timer, arguments.json, out)?;
    if arguments.entries.is_draw(&game) && !arguments.json {
        ironwill_text::print::print_line(
            out,
            "Neither side is ahead, so in a tournament this is a draw.",
        )?;
    }
    Ok(())
}

/// `--seeds`: plays one game for each seed.
fn run_series(
    builder: &GameBuilder,
    arguments: &Arguments,
    seeds: std::ops::RangeInclusive<u64>,
    threads: usize,
    out: &mut impl Write,
) -> Result<(), Failure> {
    if builder.read_stored(&arguments.level).is_some() {
        let name = arguments.level.display().to_string();
        return Err(Diagnostic::of_file(
            &name,
            "a stored game keeps the seed that it began with",
            "leave out --seeds",
        )
        .into());
    }
    let changes = arguments.changes.for_teams(builder)?;
    let first = arguments.level_for_seed(builder, &changes, *seeds.start())?;
    super::check::print_warnings([&*first]);
    let solves = arguments.solves(&first)?;
    let is_generated = ironwill_lab::open::recipe(&arguments.level)?.is_some();
    let name = if is_generated {
        arguments.level.display().to_string()
    } else {
        first.name.clone()
    };
    let begin = |seed| {
        let level = if is_generated {
            arguments.level_for_seed(builder, &changes, seed)?
        } else {
            first.clone()
        };
        let mut game = Game::new(level, seed);
        if solves {
            game.submit(Command::Solve);
        }
        Ok(game)
    };
    super::series::play(
        &name,
        begin,
        seeds,
        Tick::at(arguments.seconds),
        threads,
        arguments.json,
        out,
    )
}
