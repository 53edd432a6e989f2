//! `ironwill serve`.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ironwill_sim::{Game, GameBuilder, Outcome, Recorder, Stored, TICKS_PER_SECOND, Tick};

use super::output::{Output, finish_all};
use super::timing::Timer;
use super::{Failure, interrupt, listen};
use crate::agents::{Agreed, Server};

const USUAL_PORT: u16 = 7878;
/// How often it looks for Ctrl-C and timeouts while nothing happens.
const LOOK_UP_EVERY: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(super) struct Arguments {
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

struct Host {
    game: Game,
    server: Server,
    recorder: Option<Recorder>,
    timer: Timer,
}

pub(super) fn main(builder: &GameBuilder, arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    ironwill_sim::use_threads(super::cores());
    let game = crate::open::game(builder, &arguments.level, arguments.seed)?;
    interrupt::catch();
    let record = arguments.record.as_deref().map(Output::begin).transpose()?;
    let address = arguments.socket.listen.unwrap_or(SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT)));
    let server = arguments.socket.bind(address, game.level(), arguments.lockstep)?;
    let start = game.snapshot();
    let recorder = record.is_some().then(|| Recorder::new(&game));
    let mut host = Host { game, server, recorder, timer: Timer::default() };

    let goes_on = |host: &Host| !(interrupt::asked() || arguments.once && host.server.is_deserted());
    while goes_on(&host) && host.server.players() < arguments.clients {
        host.server.exchange(&host.game, LOOK_UP_EVERY);
    }
    let stop = arguments.seconds.map_or(Tick(u32::MAX), Tick::at);
    let mut due = Instant::now();
    while goes_on(&host) && arguments.lockstep {
        match host.server.agreed() {
            Some(Agreed::Step) => host.step(),
            Some(Agreed::Reset(None)) => host.reset(Game::from_snapshot(&start)),
            Some(Agreed::Reset(Some(seed))) => host.reset(Game::from_snapshot(&start.reseeded(seed))),
            None => host.server.exchange(&host.game, LOOK_UP_EVERY),
        }
    }
    while goes_on(&host) && host.game.outcome() == Outcome::Undecided && host.game.tick() < stop {
        host.server.exchange(&host.game, due.saturating_duration_since(Instant::now()));
        if Instant::now() >= due {
            host.step();
            // A game that cannot keep up slows down, rather than rushing to catch up later.
            due = (due + Duration::from_secs(1) / TICKS_PER_SECOND).max(Instant::now() - LOOK_UP_EVERY);
        }
    }
    host.server.exchange(&host.game, Duration::ZERO);
    if let Some((file, recorder)) = record.zip(host.recorder) {
        let replay = Stored::Replay(recorder.finish(&host.game));
        finish_all(vec![file.holding(&replay)?])?;
    }
    super::summary::report(&host.game, &host.timer, arguments.json, out)
}

impl Host {
    fn step(&mut self) {
        for command in self.server.commands() {
            self.game.submit(command);
        }
        self.game.step();
        self.timer.note(&self.game);
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&self.game);
        }
        self.server.report(&self.game);
    }

    fn reset(&mut self, game: Game) {
        self.recorder = self.recorder.is_some().then(|| Recorder::new(&game));
        self.game = game;
        self.timer = Timer::default();
        self.server.restart(&self.game);
    }
}
