//! The window with a plugin in the simulation.

#[path = "../../../sim/examples/sapper/mines.rs"]
mod mines;

use std::path::Path;

use ironwill_engine::Game;

use super::{Mode, Player};
use crate::session::{QuickLoad, QuickSave};

#[test]
fn what_a_plugin_keeps_is_shown_saved_and_loaded() {
    let level = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sim/examples/sapper/level.ron");
    let builder = Game::builder().add_plugins(mines::plugin);
    let mut player =
        Player::with_plugins(builder, tempfile::tempdir().unwrap(), &level, Mode::Playing);
    player.read_briefing_and_pause();
    player.play(7.0);
    player.sees("What plugins keep on it");
    player.sees("What plugins keep in the world");
    let saved = player.game().extensions();
    assert_eq!(saved.iter().filter(|(name, _)| name == "mine").count(), 2);

    player.trigger(QuickSave);
    player.play(5.0);
    assert_ne!(player.game().extensions(), saved);
    player.trigger(QuickLoad);
    player.wait(0.1);
    assert_eq!(player.game().extensions(), saved);
}
