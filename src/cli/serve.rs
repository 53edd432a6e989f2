//! `ironwill serve`.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ironwill_sim::{Game, Outcome, Recorder, Stored, TICKS_PER_SECOND, Tick};

use super::run::Output;
use super::timing::Timer;
use super::{Failure, interrupt, listen};
use crate::agents::{Agreed, Server};

const USUAL_PORT: u16 = 7878;
/// How often it looks for Ctrl-C and timeouts while nothing happens.
const LOOK_UP_EVERY: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Arguments {
    /// A level file, the name of a built-in level, or a saved game
    level: PathBuf,
    #[command(flatten)]
    socket: listen::Arguments,
    /// Play a tick only when every client that holds units has asked for it
    #[arg(long)]
    lockstep: bool,
    /// Start once this many clients hold units
    #[arg(long, value_name = "N", default_value = "1")]
    clients: usize,
    /// Stop when the last client has left
    #[arg(long)]
    once: bool,
    /// In real time, stop at this game time if the outcome has not come
    #[arg(long, value_name = "S", value_parser = super::seconds, conflicts_with = "lockstep")]
    seconds: Option<f64>,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a replay of the last game to this file at the stop
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the report at the stop as JSON
    #[arg(long)]
    json: bool,
}

struct Table {
    game: Game,
    server: Server,
    recorder: Option<Recorder>,
    timer: Timer,
}

pub fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    ironwill_sim::use_threads(super::cores());
    let game = super::open::start(&arguments.level, Stored::read(&arguments.level).transpose()?, arguments.seed)?;
    interrupt::catch();
    let record = arguments.record.as_deref().map(Output::begin).transpose()?;
    let address = arguments.socket.listen.unwrap_or(SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT)));
    let server = arguments.socket.bind(address, game.level(), arguments.lockstep)?;
    let (start, recorder) = (game.snapshot(), record.is_some().then(|| Recorder::new(&game)));
    let mut table = Table { game, server, recorder, timer: Timer::default() };

    let goes_on = |table: &Table| !(interrupt::asked() || arguments.once && table.server.is_deserted());
    while goes_on(&table) && table.server.players() < arguments.clients {
        table.server.exchange(&table.game, LOOK_UP_EVERY);
    }
    let (stop, mut due) = (arguments.seconds.map_or(Tick(u32::MAX), Tick::at), Instant::now());
    while goes_on(&table) && arguments.lockstep {
        match table.server.agreed() {
            Some(Agreed::Step) => table.step(),
            Some(Agreed::Reset(seed)) => table.reset(
                seed.map_or_else(|| Game::from_snapshot(&start), |seed| Game::from_snapshot(&start.reseeded(seed))),
            ),
            None => table.server.exchange(&table.game, LOOK_UP_EVERY),
        }
    }
    while goes_on(&table) && table.game.outcome() == Outcome::Undecided && table.game.tick() < stop {
        table.server.exchange(&table.game, due.saturating_duration_since(Instant::now()));
        if Instant::now() >= due {
            table.step();
            // A game that cannot keep up slows down, rather than rushing to catch up later.
            due = (due + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now() - LOOK_UP_EVERY);
        }
    }
    table.server.exchange(&table.game, Duration::ZERO);
    let replay = table.recorder.map(|recorder| Stored::Replay(recorder.finish(&table.game)));
    record.map(|file| file.finish(replay)).transpose()?;
    super::run::report(&table.game, &table.timer, arguments.json, out)
}

impl Table {
    fn step(&mut self) {
        self.server.commands().into_iter().for_each(|command| self.game.submit(command));
        self.game.step();
        self.timer.note(&self.game);
        self.recorder.iter_mut().for_each(|recorder| recorder.note(&self.game));
        self.server.report(&self.game);
    }

    fn reset(&mut self, game: Game) {
        self.recorder = self.recorder.is_some().then(|| Recorder::new(&game));
        (self.game, self.timer) = (game, Timer::default());
        self.server.restart(&self.game);
    }
}
