//! Can tuning repair broken rules? The ten main weights of a fight are drawn at random, and tuned
//! against the standard ones.
//!
//! `cargo bench -p ironwill-lab --bench tuning` prints how much of the lost score comes back, on
//! maps that the search never saw, and fails if that is under nine tenths. `-- N` does it for N
//! scrambles in place of one.

use std::process::ExitCode;

use ironwill_content as _;
use ironwill_engine::Game;
use ironwill_lab::{Error, Journal, Lab, ParameterRange, RuleChange, Scenario, Setup, TuningPlan};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const GOALS: [&str; 10] = [
    "goals.attack",
    "goals.take_cover",
    "goals.grenade",
    "goals.dodge",
    "goals.fall_back",
    "goals.patrol",
    "squads.goals.attack",
    "squads.goals.scatter",
    "squads.goals.flush",
    "squads.goals.travel",
];
/// All weights share this bound, so that a range gives no hint of the standard value.
const MAX_WEIGHT: f64 = 4.0;
const GAMES: u64 = 10_000;
const TARGET: f64 = 0.9;

fn main() -> Result<ExitCode, Error> {
    let scrambles = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(1);
    let builder = Game::builder();
    let lab = Lab::new(
        &builder,
        std::thread::available_parallelism().map_or(1, usize::from),
    );
    let setup = Setup::new(vec![Scenario::open(&builder, "random:fight".as_ref(), 1)?]);
    let ranges = GOALS.map(|goal| ParameterRange::new(&format!("{goal}.weight"), 0.0, MAX_WEIGHT));
    println!(
        "{:8} {:>9} {:>22} {:>9}",
        "scramble", "scrambled", "tuned", "recovered"
    );
    let mut code = ExitCode::SUCCESS;
    for seed in 1..=scrambles {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut plan = TuningPlan::new(ranges.to_vec(), GAMES);
        plan.start = ranges
            .iter()
            .map(|range| RuleChange::number(&range.path, rng.random_range(0.0..MAX_WEIGHT)))
            .collect();
        let tuning = lab.tune(&setup, &plan, &mut Journal::default(), |_| Ok(()))?;
        let [before, after] =
            [&tuning.before, &tuning.after].map(|comparison| comparison.estimate.score);
        let [low, high] = tuning.after.estimate.interval.map(|end| 100.0 * end);
        let recovered = (after - before) / (0.5 - before);
        println!(
            "{seed:8} {:8.1}% {:6.1}% ({low:.1} to {high:.1}) {:8.0}%  {:?}",
            100.0 * before,
            100.0 * after,
            100.0 * recovered,
            tuning.to
        );
        if recovered < TARGET {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
