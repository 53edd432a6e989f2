//! Random games with random commands, checked after every tick.
//!
//! `cargo bench -p ironwill-sim --bench soak -- HOURS [FIRST_SEED]` plays that many hours of game,
//! in games of five minutes. A twin of each game is restored over and over, and must stay the same.
//! It fails if an invariant breaks, and leaves the level, the trace and the last moment of that game
//! in the folder for temporary files, where `ironwill explain` can ask about it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use ironwill_sim::history::Stored;
use ironwill_sim::report::TraceLine;
use ironwill_sim::{Game, Source, Tick};

#[path = "support/generator.rs"]
mod generator;
#[path = "support/invariants.rs"]
mod invariants;

const GAME_SECONDS: f64 = 300.0;
/// Ticks between two saves, each of which must open again as the same game.
const SAVE_EVERY: u32 = 2999;

/// Ticks between two restores of the twin. It shares no factor with any period in the game.
const RESTORE_EVERY: u32 = 37;

fn play(seed: u64, mut on_tick: impl FnMut(&Game)) -> Result<(), String> {
    let mut generator = generator::RandomGame::new(seed);
    let level = Game::builder()
        .parse(Source::new("random", &generator.level()))
        .map_err(|errors| errors.to_string())?;
    let mut game = Game::new(Arc::new(level), seed);
    let mut checker = invariants::InvariantChecker::default();
    let mut twin = Game::from_snapshot(&game.snapshot());
    while game.tick() < Tick::at(GAME_SECONDS) {
        if game.tick().0.is_multiple_of(RESTORE_EVERY) {
            compare_and_restore(&mut twin, &game)?;
        }
        checker
            .check(&game)
            .map_err(|fault| format!("at {:.1} s, {fault}", game.tick().seconds()))?;
        if game.tick().0 % SAVE_EVERY == SAVE_EVERY - 1 {
            reopen(&game)?;
        }
        if let Some(command) = generator.command(&game) {
            twin.submit(command.clone());
            game.submit(command);
        }
        game.step();
        twin.step();
        on_tick(&game);
    }
    Ok(())
}

fn compare_and_restore(twin: &mut Game, original: &Game) -> Result<(), String> {
    let snapshot = twin.snapshot();
    if snapshot.hash() != original.hash() {
        return Err(format!(
            "by {:.1} s, a restored game had gone another way",
            original.tick().seconds()
        ));
    }
    twin.restore(&snapshot);
    Ok(())
}

fn reopen(game: &Game) -> Result<(), String> {
    let bytes = Stored::Save(game.snapshot().into())
        .to_bytes()
        .map_err(|error| error.to_string())?;
    // A save leaves out what agents have told their units.
    let has_agents = game
        .units()
        .any(|view| view.board.agent_control().is_some());
    match Game::builder()
        .stored_from_bytes("save", &bytes)
        .map_err(|errors| errors.to_string())?
    {
        Stored::Save(snapshot) if has_agents || snapshot.hash() == game.hash() => Ok(()),
        _ => Err("a save opened as another game".to_owned()),
    }
}

/// Plays a game again, and returns where its trace is. Its level and a save are beside that.
fn save_failure(seed: u64) -> PathBuf {
    let path = std::env::temp_dir().join(format!("ironwill-soak-{seed}.jsonl"));
    let mut trace = String::new();
    let json = |line: TraceLine| serde_json::to_string(&line).expect("a line is plain data") + "\n";
    let mut last = None;
    play(seed, |game| {
        trace.extend(game.trace().map(json));
        last = Some(game.snapshot());
    })
    .ok();
    if let Some(Ok(bytes)) = last.map(|snapshot| Stored::Save(snapshot.into()).to_bytes()) {
        std::fs::write(path.with_extension("save"), bytes).expect("the folder can be written to");
    }
    std::fs::write(
        path.with_extension("ron"),
        generator::RandomGame::new(seed).level(),
    )
    .and(std::fs::write(&path, trace))
    .expect("the folder can be written to");
    path
}

/// The process's resident memory, as Linux reports it.
fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))
        .unwrap_or("unknown")
        .trim()
        .to_owned()
}

fn main() -> ExitCode {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<f64>().ok());
    let hours = numbers.next().unwrap_or(1.0);
    let first = numbers.next().unwrap_or(0.0) as u64;
    let games = (hours * 3600.0 / GAME_SECONDS).ceil() as u64;
    let mut broken = Vec::new();
    for (played, seed) in (1..=games).zip(first..) {
        if let Err(fault) = play(seed, |_| {}) {
            println!("seed {seed}: {fault}\nsee {}", save_failure(seed).display());
            broken.push(seed);
        }
        if played.is_multiple_of(games.div_ceil(10)) {
            println!(
                "{:6.1} hours, {} broken, memory {}",
                played as f64 * GAME_SECONDS / 3600.0,
                broken.len(),
                resident_memory()
            );
        }
    }
    if broken.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
