//! Whether a puzzle is solved: with its current rules, the level must be won from the start on
//! several seeds.

use std::sync::Arc;

use ironwill_level::{Level, Outcome};
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

use crate::game::Game;

/// A game that lasts longer than this is not a win.
const MAX_SECONDS: f64 = 600.0;

/// The result of playing a puzzle on all its seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PuzzleResult {
    /// How many games were played.
    pub games: u32,
    /// How many of them were won.
    pub won: u32,
    /// The length of the longest win.
    pub seconds: f32,
}

impl PuzzleResult {
    /// Plays `level` without commands on each of its puzzle's seeds. Returns `None` if the level is
    /// not a puzzle.
    pub fn of(level: &Arc<Level>) -> Option<Self> {
        let mut result = Self {
            games: level.puzzle.as_ref()?.seeds,
            won: 0,
            seconds: 0.0,
        };
        for number in 0..result.games {
            let mut game = Game::new(level.clone(), level.seed.wrapping_add(number.into()));
            game.run_until(Tick::at(MAX_SECONDS));
            if game.outcome() == Outcome::Won {
                result.won += 1;
                result.seconds = result.seconds.max(game.tick().seconds() as f32);
            }
        }
        Some(result)
    }

    /// Whether every game was won.
    pub fn is_solved(&self) -> bool {
        self.won == self.games
    }
}
