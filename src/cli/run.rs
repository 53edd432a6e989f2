//! `ironwill run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_sim::{Command, Game, Level, Outcome, Recorder, Report, Stored, Tick, WholeFile};
use serde::Serialize;

use super::timing::{Timer, Timing};
use super::{Failure, interrupt, print_json, say};

/// The most units that the summary lists one by one.
const MOST_LISTED: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level file, the name of a built-in level, or a saved game
    level: PathBuf,
    /// Stop at this game time, or at the outcome if that comes first
    #[arg(long, value_name = "S", default_value = "600", value_parser = super::seconds)]
    seconds: f64,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play one game for each of these seeds, such as 1..200, and print how they came out
    #[arg(long, value_name = "A..B", value_parser = super::seeds::parse, conflicts_with_all = ["seed", "trace", "record", "save"])]
    seeds: Option<std::ops::RangeInclusive<u64>>,
    /// Have the level's solution play for the first team
    #[arg(long)]
    solution: bool,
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
}

#[derive(Serialize)]
struct TimedReport<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    timing: Timing,
}

pub fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let threads = arguments.threads.map_or_else(super::cores, usize::from);
    let solves = |level: &Level| match arguments.solution && !level.has_solution() {
        true => Err(Failure::Other("the level has no solution; write one, or leave out --solution".to_owned())),
        false => Ok(arguments.solution),
    };
    if let Some(seeds) = arguments.seeds.clone() {
        let level =
            super::open::start(&arguments.level, Stored::read(&arguments.level).transpose()?, Some(0))?.level().clone();
        return super::series::play(
            &level,
            solves(&level)?,
            seeds,
            Tick::at(arguments.seconds),
            threads,
            arguments.json,
            out,
        );
    }
    ironwill_sim::use_threads(threads);
    let stored = Stored::read(&arguments.level).transpose()?;
    // A saved game may be played on and saved in its own place.
    let is_resaved = matches!(stored, Some(Stored::Save(_))) && arguments.save.as_ref() == Some(&arguments.level);
    let input = Some(&arguments.level).filter(|level| level.is_file() && !is_resaved);
    distinct([&arguments.trace, &arguments.record, &arguments.save].into_iter().flatten().chain(input))?;
    let mut game = super::open::start(&arguments.level, stored, arguments.seed)?;
    if solves(game.level())? {
        game.submit(Command::Solve);
    }
    interrupt::catch();
    // They are begun first, so that a path that cannot be written is found before the game is played.
    let [trace, record, save] = [&arguments.trace, &arguments.record, &arguments.save]
        .map(|path| path.as_deref().map(Output::begin).transpose());
    let (mut trace, mut record, save) = (trace?, record?.map(|file| (file, Recorder::new(&game))), save?);
    let (stop, mut timer) = (Tick::at(arguments.seconds), Timer::default());
    while game.tick() < stop && game.outcome() == Outcome::Undecided {
        if interrupt::asked() {
            return Err(Failure::Interrupted);
        }
        game.step();
        timer.note(&game);
        record.iter_mut().for_each(|(_, recorder)| recorder.note(&game));
        if let Some(Output { path, file }) = &mut trace {
            game.records()
                .iter()
                .try_for_each(|record| print_json(file, &game.trace_line(record)))
                .map_err(Failure::writing(path))?;
        }
    }
    trace.map(|trace| trace.finish(None)).transpose()?;
    record.map(|(file, recorder)| file.finish(Some(Stored::Replay(recorder.finish(&game))))).transpose()?;
    save.map(|file| file.finish(Some(Stored::Save(game.snapshot().into())))).transpose()?;
    report(&game, &timer, arguments.json, out)
}

/// Refuses to let one file take the place of another of the same command.
fn distinct<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let mut taken = std::collections::BTreeSet::new();
    for path in paths.filter(|path| path.is_file() || !path.exists()) {
        if !taken.insert(path.canonicalize().or_else(|_| std::path::absolute(path))?) {
            return Err(Failure::Usage(format!(
                "{} is named twice, and would be overwritten; use another name",
                path.display()
            )));
        }
    }
    Ok(())
}

pub struct Output<'a> {
    path: &'a Path,
    file: WholeFile,
}

impl<'a> Output<'a> {
    pub fn begin(path: &'a Path) -> Result<Self, Failure> {
        let file = WholeFile::create(path).map_err(Failure::writing(path))?;
        file.draft().into_iter().for_each(interrupt::discard_on_exit);
        Ok(Self { path, file })
    }

    pub fn finish(mut self, stored: Option<Stored>) -> Result<(), Failure> {
        let written = stored.iter().try_for_each(|stored| self.file.write_all(&stored.to_bytes()?));
        written.and_then(|()| self.file.finish()).map_err(Failure::writing(self.path))
    }
}

pub fn report(game: &Game, timer: &Timer, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    if json {
        return Ok(print_json(out, &TimedReport { report: game.report(), timing: timer.summary() })?);
    }
    let (level, seconds) = (game.level(), game.tick().seconds());
    let score = game.score().map(|score| format!(", score {score:.1} s")).unwrap_or_default();
    say(
        out,
        &format!(
            "{}: {} at {seconds:.1} s{score} (seed {}, hash {:016x})",
            level.name,
            game.outcome(),
            game.seed(),
            game.hash()
        ),
    )?;
    for (id, team) in game.teams().iter() {
        let (alive, dead): (Vec<_>, Vec<_>) =
            game.units().filter(|view| view.unit.team == id).partition(|view| view.is_alive());
        let stock: String = team
            .stock
            .iter()
            .map(|&(resource, amount)| format!(", {amount} {}", &level.rules.names.resources[resource]))
            .collect();
        say(
            out,
            &format!(
                "{}: {} alive, {} dead{stock}, security {:.2}",
                &level.team_names[id],
                alive.len(),
                dead.len(),
                team.security
            ),
        )?;
        let width = alive.iter().map(|view| view.unit.name.chars().count()).max().unwrap_or(0);
        for view in alive.iter().filter(|_| alive.len() <= MOST_LISTED) {
            let (health, plan) = (view.body.health * 100.0, view.steps_left().collect::<Vec<_>>().join(", "));
            say(
                out,
                &format!("  {:width$} {health:4.0}%  {}: {plan}", view.unit.name, view.goal().unwrap_or("nothing")),
            )?;
        }
    }
    if seconds > 0.0 {
        writeln!(out, "{:.0} times faster than real time", timer.speed())?;
    }
    Ok(())
}
