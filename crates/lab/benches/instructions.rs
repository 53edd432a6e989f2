//! Keeps the speed that there is. Valgrind counts the instructions of four games, which unlike
//! their time do not depend on what else the machine does.
//!
//! `cargo test --config .ci/profile.toml --workspace --bench instructions` fails if a count is more
//! than 3% over its pin in `instructions.txt`. With `-- --update`, it pins today's counts.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};

use ironwill_content as _;
use ironwill_engine::Game;
use ironwill_lab::{Lab, Length, Scenario, Setup, in_parallel};
use ironwill_rules::Tick;

const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/instructions.txt");
const GAMES: [&str; 4] = ["battle", "fight", "skirmish", "colony"];
const TOLERANCE: f64 = 0.03;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

fn play(game: &str) -> Outcome<()> {
    let builder = Game::builder();
    let open = |name| Scenario::open(&builder, Path::new(name), 1);
    let run = |name, seconds| -> Outcome<()> {
        Game::new(open(name)?.level, 1).run_until(Tick::at(seconds));
        Ok(())
    };
    let compare = |name, games, seconds| -> Outcome<()> {
        let mut setup = Setup::new(vec![open(name)?]);
        setup.seconds = Some(seconds);
        Lab::new(&builder, 1).compare(setup.trial(&[], &[])?, Length::Exactly(games))?;
        Ok(())
    };
    match game {
        "battle" => run("big_battle", 7.0),
        "fight" => compare("random:fight", 24, 180.0),
        "skirmish" => compare("random:skirmish", 2, 240.0),
        _ => run("colony", 120.0),
    }
}

/// Millions of instructions.
fn count(game: &str) -> Outcome<u64> {
    let output = Command::new("valgrind")
        .args([
            "--tool=cachegrind",
            "--cache-sim=no",
            "--cachegrind-out-file=/dev/null",
        ])
        .arg(std::env::current_exe()?)
        .args(["--play", game])
        .output()
        .map_err(|error| format!("valgrind cannot be run: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    let total = log
        .lines()
        .find_map(|line| line.split_once("refs:"))
        .filter(|_| output.status.success());
    let (_, total) = total.ok_or_else(|| format!("{game} was not counted:\n{log}"))?;
    Ok(total.trim().replace(',', "").parse::<u64>()? / 1_000_000)
}

/// The compiler and the platform, since counts hold only for those.
fn toolchain() -> Outcome<String> {
    let version = String::from_utf8(Command::new("rustc").arg("-V").output()?.stdout)?;
    let version = version.split(' ').nth(1).unwrap_or_default();
    Ok(format!(
        "Rust {version} on {} {}",
        std::env::consts::ARCH,
        std::env::consts::OS
    ))
}

fn main() -> Outcome<ExitCode> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let updates = match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--play", game] => return play(game).map(|()| ExitCode::SUCCESS),
        others => others.contains(&"--update"),
    };
    let (toolchain, pins) = (toolchain()?, std::fs::read_to_string(PINS)?);
    let pinned_for = pins.lines().next().unwrap_or_default();
    if !cfg!(debug_assertions) || !updates && pinned_for != toolchain {
        println!("skipped: the counts are pinned for {pinned_for}, with the profile of .ci/run");
        return Ok(ExitCode::SUCCESS);
    }
    let counts = in_parallel(GAMES.len(), 2, |index| count(GAMES[index]));
    let (mut text, mut holds) = (format!("{toolchain}\n"), true);
    println!("game      millions of instructions  pinned");
    for (game, count) in GAMES.into_iter().zip(counts) {
        let count = count?;
        let pin = pins
            .lines()
            .find_map(|line| line.strip_prefix(game)?.trim().parse::<u64>().ok());
        let pin = pin.unwrap_or(0);
        println!("{game:9} {count:24} {pin:7}");
        holds &= count as f64 <= pin as f64 * (1.0 + TOLERANCE);
        text += &format!("{game} {count}\n");
    }
    if updates {
        std::fs::write(PINS, text)?;
    } else if !holds {
        println!(
            "A count is too high. Win the speed back, or run this with --update and commit that alone, saying what was bought."
        );
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
