//! Timing rivals in one run.

/// The shortest time in seconds of each of `rivals`. They take turns, so a busy spell on the
/// machine falls on all alike.
#[expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]
pub fn best_of<const N: usize>(rounds: usize, mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (rival, best) in rivals.iter_mut().zip(&mut best) {
            let started = std::time::Instant::now();
            rival();
            *best = best.min(started.elapsed().as_secs_f64());
        }
    }
    best
}
