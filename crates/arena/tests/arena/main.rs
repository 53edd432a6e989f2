//! The arena, through its public interface.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod challenges;
mod entries;
mod ladder;

use std::sync::LazyLock;

use ironwill_arena::{Arena, Entry, MatchKind, Verdict};
use ironwill_lab::Lab;
use ironwill_sim::Game;
use ironwill_text::Source;

static ARENA: LazyLock<Arena> = LazyLock::new(|| Arena::new(&Game::builder()).unwrap());

fn entry(rules: &str) -> Result<Entry, String> {
    let entry = ARENA.entry("mine", &Source::new("mine.ron", rules));
    entry.map_err(|errors| errors.to_string())
}

fn verdict(kind: MatchKind, a: &Entry, b: &Entry) -> Verdict {
    Verdict::of(
        &Lab::new(&Game::builder(), 1),
        ARENA.trial(&[kind], a, b, 1).unwrap(),
    )
    .unwrap()
}
