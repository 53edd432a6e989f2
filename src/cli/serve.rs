//! `ironwill serve`.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ironwill_agents::{LockstepAction, Server};
use ironwill_engine::{Game, GameBuilder, Recorder, Stored};
use ironwill_level::Outcome;
use ironwill_rules::{TICKS_PER_SECOND, Tick};

use super::output::{Output, finish_all};
use super::timing::Timer;
use super::{Failure, interrupt, listen};

const DEFAULT_PORT: u16 = 7878;
/// How often the server checks for Ctrl-C and timeouts while it is idle.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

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
    #[arg(long, value_name = "S", value_parser = super::parse_seconds, conflicts_with = "lockstep")]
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

struct ServedGame {
    game: Game,
    server: Server,
    recorder: Option<Recorder>,
    timer: Timer,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    ironwill_engine::use_threads(super::core_count());
    let game = ironwill_lab::open::game(builder, &arguments.level, arguments.seed)?;
    interrupt::catch();
    let record = arguments.record.as_deref().map(Output::begin).transpose()?;
    let address = arguments
        .socket
        .listen
        .unwrap_or(SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)));
    let pacing = if arguments.lockstep {
        listen::Pacing::Lockstep
    } else {
        listen::Pacing::RealTime
    };
    let server = arguments.socket.bind(address, game.level(), pacing)?;
    let start = game.snapshot();
    let recorder = record.is_some().then(|| Recorder::new(&game));
    let mut served = ServedGame {
        game,
        server,
        recorder,
        timer: Timer::default(),
    };

    let is_running = |served: &ServedGame| {
        !(interrupt::asked() || arguments.once && served.server.all_clients_left())
    };
    while is_running(&served) && served.server.players() < arguments.clients {
        served.server.exchange(&served.game, POLL_INTERVAL);
    }
    let stop = arguments.seconds.map_or(Tick(u32::MAX), Tick::at);
    let mut due = Instant::now();
    while is_running(&served) && arguments.lockstep {
        match served.server.agreed_action() {
            Some(LockstepAction::Step) => served.step(),
            Some(LockstepAction::Reset(None)) => served.reset(Game::from_snapshot(&start)),
            Some(LockstepAction::Reset(Some(seed))) => {
                served.reset(Game::from_snapshot(&start.reseeded(seed)))
            }
            None => served.server.exchange(&served.game, POLL_INTERVAL),
        }
    }
    while is_running(&served)
        && served.game.outcome() == Outcome::Undecided
        && served.game.tick() < stop
    {
        served
            .server
            .exchange(&served.game, due.saturating_duration_since(Instant::now()));
        if Instant::now() >= due {
            served.step();
            // A game that cannot keep up slows down, rather than rushing to catch up later.
            due = (due + Duration::from_secs(1) / TICKS_PER_SECOND)
                .max(Instant::now() - POLL_INTERVAL);
        }
    }
    served.server.exchange(&served.game, Duration::ZERO);
    if let Some((file, recorder)) = record.zip(served.recorder) {
        let replay = Stored::Replay(recorder.finish(&served.game));
        finish_all(vec![file.holding(&replay)?])?;
    }
    super::summary::report(&served.game, &served.timer, arguments.json, out)
}

impl ServedGame {
    fn step(&mut self) {
        for command in self.server.commands() {
            self.game.submit(command);
        }
        self.game.step();
        self.timer.record(&self.game);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.game);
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
