//! The lab, tested through its public interface.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod experiments;
mod maps;
mod numbers;

use ironwill_lab::Venue;
use ironwill_sim::{Level, Source};

fn venue(text: &str) -> Venue {
    Venue::of(Level::parse(Source::new("test.ron", text)).unwrap().into())
}
