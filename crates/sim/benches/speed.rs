//! This build against another, in turns and on the same levels. `scripts/against.sh COMMIT` builds
//! the other and runs this.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;

use self::ticks::{TICKS, Times};

#[path = "support/battle.rs"]
mod battle;
#[path = "support/lap.rs"]
mod lap;
#[path = "support/layouts.rs"]
mod layouts;
#[path = "support/ticks.rs"]
mod ticks;

const ROUNDS: usize = 3;
const FIGHTS: usize = 200;
const SKIRMISHES: usize = 6;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn run_timed<T: DeserializeOwned>(program: &Path, threads: usize, levels: &[String]) -> Outcome<T> {
    let mut lap = Command::new(program)
        .arg("--lap")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    serde_json::to_writer(
        std::io::BufWriter::new(lap.stdin.take().ok_or("no pipe")?),
        &(threads, levels),
    )?;
    Ok(serde_json::from_slice(&lap.wait_with_output()?.stdout)?)
}

/// The results of each of `programs`, which are run alternately.
fn run_alternately<T: DeserializeOwned>(
    programs: &[PathBuf; 2],
    threads: usize,
    levels: &[String],
) -> Outcome<[Vec<T>; 2]> {
    let mut results = [Vec::new(), Vec::new()];
    for turn in 0..2 * ROUNDS {
        results[turn % 2].push(run_timed(&programs[turn % 2], threads, levels)?);
    }
    Ok(results)
}

/// The mean tick before the order, and the worst after it over the median. Each tick counts with
/// its minimum time over the runs.
fn summary(runs: Vec<Times>) -> (f64, f64) {
    let least = |tick: usize| {
        runs.iter()
            .map(|run| run[tick].iter().sum())
            .fold(f64::MAX, f64::min)
    };
    let mut ticks = Vec::from_iter((0..runs[0].len()).map(least));
    let mean = ticks[..TICKS].iter().sum::<f64>() / TICKS as f64;
    let worst = ticks[TICKS..].iter().copied().fold(0.0, f64::max);
    ticks.sort_by(f64::total_cmp);
    (mean, worst / ticks[ticks.len() / 2])
}

fn main() -> Outcome<()> {
    let other = match std::env::args().nth(1).as_deref() {
        Some("--lap") => return lap::answer(),
        Some(path) if !path.starts_with('-') => PathBuf::from(path),
        _ => {
            println!("skipped: it needs another build, which scripts/against.sh makes");
            return Ok(());
        }
    };
    let programs = [std::env::current_exe()?, other];

    println!(
        "10,000 units  threads  tick, ms  the other's  times as fast  worst order tick ÷ median  the other's"
    );
    for (name, level) in [
        ("battle", battle::level(10, 10)),
        ("blocks", layouts::blocks()),
        ("peace", layouts::peace()),
    ] {
        for threads in [1, 2] {
            let [(own, own_spike), (other, other_spike)] =
                run_alternately(&programs, threads, std::slice::from_ref(&level))?.map(summary);
            println!(
                "{name:12} {threads:8} {own:9.1} {other:12.1} {:14.2} {own_spike:26.1} {other_spike:12.1}",
                other / own
            );
        }
    }

    println!(
        "\nsmall games  a second  the other's  times as fast  first sight to first shot, s  the other's"
    );
    for (name, levels) in [
        ("fight", (0..FIGHTS).map(layouts::fight).collect()),
        ("skirmish", vec![layouts::skirmish(); SKIRMISHES]),
    ] {
        let best = |runs: Vec<(f64, f64)>| {
            (
                levels.len() as f64 / runs.iter().map(|run| run.0).fold(f64::MAX, f64::min),
                runs[0].1,
            )
        };
        let [(own, own_wait), (other, other_wait)] =
            run_alternately(&programs, 1, &levels)?.map(best);
        println!(
            "{name:11} {own:9.1} {other:12.1} {:14.2} {own_wait:29.2} {other_wait:12.2}",
            own / other
        );
    }
    Ok(())
}
