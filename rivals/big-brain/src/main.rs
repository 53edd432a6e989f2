//! The cost of a thought, beside big-brain's, on one thread. In this folder: `cargo run --release`.

mod ours;

use std::time::Instant;

use task::Side;

const ROUNDS: usize = 8;
const FRAMES: usize = 60;

fn main() {
    println!(
        "| Minds | big-brain, ns a mind a frame | Ironwill | Times as fast | Needs met, Ironwill ÷ big-brain |\n|---|---|---|---|---|"
    );
    for count in [1000, 10_000, 100_000] {
        let mut sides: [Box<dyn Side>; 2] = [
            Box::new(theirs::Theirs::with(count)),
            Box::new(ours::Ours::with(count)),
        ];
        let mut least = [f64::MAX; 2];
        // The sides take turns. The first rounds, in which few have begun to act, do not count.
        for round in 0..ROUNDS {
            for (side, least) in sides.iter_mut().zip(&mut least) {
                let began = Instant::now();
                (0..FRAMES).for_each(|_| side.frame());
                if round >= 2 {
                    *least =
                        least.min(began.elapsed().as_secs_f64() * 1e9 / (FRAMES * count) as f64);
                }
            }
        }
        let [theirs, ours] = least;
        let [met_by_them, met_by_us] = sides.map(|mut side| side.needs_met() as f64);
        println!(
            "| {count} | {theirs:.0} | {ours:.0} | {:.1} | {:.2} |",
            theirs / ours,
            met_by_us / met_by_them
        );
    }
}
