//! The whole simulation at 100, 1,000 and 10,000 units: time, memory, threads and spikes.
//!
//! With `-- --level` it prints `levels/big_battle.ron` instead, and with `-- --huge` it sets
//! 100,000 units against 10,000.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;

use ironwill_mind::Planner;
use ironwill_sim::{Game, Level, Source, Stage};

use self::ticks::{TICKS, Times, play};

#[path = "../../mind/benches/support/baseline.rs"]
mod baseline;
#[path = "support/battle.rs"]
mod battle;
#[path = "support/counting.rs"]
mod counting;
#[path = "../../mind/benches/support/shared.rs"]
mod shared;
#[path = "support/ticks.rs"]
mod ticks;
#[path = "../../mind/benches/support/timing.rs"]
mod timing;

/// Patches across and down.
const SIZES: [(usize, usize); 3] = [(1, 1), (2, 5), (10, 10)];
const HUGE: (usize, usize) = (25, 40);
const ROUNDS: usize = 3;
/// This many plain A* plans for `combat` stand for 4 ms, which makes the budget alike on every
/// machine.
const PLANS_IN_BUDGET: usize = 2200;

fn load((across, down): (usize, usize)) -> Result<Arc<Level>, Box<dyn Error>> {
    Ok(Arc::new(Game::builder().parse(Source::new(
        "battle",
        &battle::level(across, down),
    ))?))
}

fn run(level: &Arc<Level>, threads: usize) -> (Times, u64) {
    ironwill_sim::use_threads(threads);
    ticks::army(level)
}

/// Times each level on one thread and on two. The runs alternate, and the game is the same every
/// time, so the minimum time of each tick filters out the machine's noise.
fn measure(levels: &[Arc<Level>]) -> [Vec<(Times, u64)>; 2] {
    let round = || {
        [1, 2].map(|threads| {
            levels
                .iter()
                .map(|level| run(level, threads))
                .collect::<Vec<_>>()
        })
    };
    let mut best = round();
    for _ in 1..ROUNDS {
        let again = round();
        let ticks = best
            .iter_mut()
            .flatten()
            .flat_map(|run| &mut run.0)
            .zip(again.iter().flatten().flat_map(|run| &run.0));
        ticks
            .filter(|(best, again)| total(again) < total(best))
            .for_each(|(best, again)| *best = *again);
    }
    best
}

fn total(tick: &[f64; Stage::ALL.len()]) -> f64 {
    tick.iter().sum()
}

fn mean(times: &Times, counts: fn(Stage) -> bool) -> f64 {
    times
        .iter()
        .flat_map(|tick| {
            Stage::ALL
                .into_iter()
                .filter(|&stage| counts(stage))
                .map(|stage| tick[stage as usize])
        })
        .sum::<f64>()
        / times.len() as f64
}

/// Bytes for the whole game and for one mind in the thick of the fight, and the allocations of
/// planning once warm.
fn memory(level: &Arc<Level>) -> (f64, f64, usize) {
    let played = || {
        let mut game = Game::new(level.clone(), 1);
        play(&mut game, TICKS / 2);
        game
    };
    let (game, whole, _) = counting::count(played);
    let of_mind = |view: ironwill_sim::UnitView| {
        counting::count(|| Box::new((view.mind.clone(), view.board.clone()))).1
    };
    let mut planner = Planner::default();
    let mut allocations = 0;
    for view in game.units().filter(|view| view.is_alive()) {
        let mut mind = view.mind.clone();
        let mut think = || {
            mind.goal()
                .into_iter()
                .for_each(|goal| mind.reconsider(goal));
            mind.think(
                &level.rules.mind,
                &view.beliefs_view(),
                game.tick().seconds(),
                &mut planner,
                1000,
                drop,
            );
        };
        think();
        allocations += counting::count(think).2;
    }
    (
        whole,
        game.units().map(of_mind).fold(0.0, f64::max),
        allocations,
    )
}

/// One run of each, on one thread, since the larger takes minutes.
fn huge() -> Result<(), Box<dyn Error>> {
    let cost = |size| {
        let level = load(size)?;
        ironwill_sim::use_threads(1);
        let ((_game, times), bytes, _) = counting::count(|| {
            let mut game = Game::new(level.clone(), 1);
            let times = play(&mut game, TICKS);
            (game, times)
        });
        Ok::<_, Box<dyn Error>>((mean(&times, |_| true), bytes / 1e6))
    };
    let ((time, memory), (huge_time, huge_memory)) = (cost(SIZES[2])?, cost(HUGE)?);
    println!(
        "100,000 units against 10,000: a tick of {huge_time:.0} ms, {:.1} times (≤11)",
        huge_time / time
    );
    println!(
        "and {huge_memory:.0} MB, {:.1} times (≤10)",
        huge_memory / memory
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().any(|argument| argument == "--huge") {
        return huge();
    }
    if std::env::args().any(|argument| argument == "--level") {
        print!("{}", battle::level(4, 5));
        return Ok(());
    }
    let levels = SIZES.map(load).into_iter().collect::<Result<Vec<_>, _>>()?;
    // Allocations are counted on this thread, so this comes before others are started.
    let memories: Vec<_> = levels.iter().map(memory).collect();
    let [one_thread, two_threads] = measure(&levels);

    println!(
        " units  tick, ms  × smaller (≤12)  memory, MB  × smaller (≤10)  2 threads (≥1.5 at 10,000)  p99 ÷ median (≤3)  worst order tick ÷ median"
    );
    for (index, (across, down)) in SIZES.into_iter().enumerate() {
        assert_eq!(
            one_thread[index].1, two_threads[index].1,
            "the hash depends on the number of threads"
        );
        let tick = mean(&one_thread[index].0, |_| true);
        let smaller = index.saturating_sub(1);
        let mut totals: Vec<f64> = two_threads[index].0.iter().map(total).collect();
        let order_tick = totals[TICKS..].iter().copied().fold(0.0, f64::max);
        totals.sort_by(f64::total_cmp);
        let median = totals[totals.len() / 2];
        let p99 = totals[totals.len() * 99 / 100];
        let bytes = memories[index].0;
        let growth = tick / mean(&one_thread[smaller].0, |_| true);
        let speed_up = tick / mean(&two_threads[index].0, |_| true);
        let units = across * down * battle::UNITS_PER_PATCH;
        println!(
            "{units:6} {tick:9.2} {growth:16.1} {:11.2} {:16.1} {speed_up:27.2} {:18.1} {:26.1}",
            bytes / 1e6,
            bytes / memories[smaller].0,
            p99 / median,
            order_tick / median
        );
    }
    let largest = &two_threads[2].0;
    let (_, mind, allocations) = memories[2];
    let shares = Stage::ALL.map(|stage| {
        format!(
            "{stage:?} {:.2}",
            largest.iter().map(|tick| tick[stage as usize]).sum::<f64>() / largest.len() as f64
        )
    });
    println!("stages at 10,000 on 2 threads, ms: {}", shares.join(", "));
    println!(
        "the largest mind, with its blackboard: {mind} bytes (≤ 2048); allocations when every unit ranks and plans again: {allocations}"
    );
    if let Some(problem) =
        baseline::shared_problem("combat").map(|spec| baseline::Packed::of(&spec))
    {
        let [budget] = timing::best_of(
            20,
            [&mut || {
                drop(black_box(
                    (0..PLANS_IN_BUDGET)
                        .map(|_| black_box(&problem).solve())
                        .collect::<Vec<_>>(),
                ))
            }],
        );
        let budget = budget * 1e3;
        let thinking = mean(largest, Stage::is_ai);
        println!(
            "{PLANS_IN_BUDGET} plain plans take {budget:.1} ms, and 10,000 units think for {thinking:.1} ms, so {:.0} fit (aim: 20,000)",
            1e4 * budget / thinking
        );
    }
    Ok(())
}
