//! The lab, tested through its public interface.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod experiments;
mod maps;
mod numbers;

use ironwill_content as _;
use ironwill_engine::Game;
use ironwill_lab::Scenario;
use ironwill_text::Source;

fn scenario(text: &str) -> Scenario {
    Scenario::of(
        Game::builder()
            .parse(Source::new("test.ron", text))
            .unwrap()
            .into(),
    )
}
