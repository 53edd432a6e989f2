//! The verdict on two entries: twenty games, with sides swapped.

use ironwill_lab::{Error, Lab, Length, Trial};
use serde::{Deserialize, Serialize};

/// How the first of two entries has done against the second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// How many games it has won.
    pub won: u32,
    /// The mean length of those games.
    pub seconds: f32,
    /// The games that it has lost, with those in which it was blue first.
    pub losses: Vec<Loss>,
}

/// A game to watch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loss {
    /// Its seed.
    pub seed: u64,
    /// Whether the loser was red.
    pub is_red: bool,
}

impl Verdict {
    /// How many games are played.
    pub const GAMES: u32 = 20;
    /// The wins that beat a boss.
    pub const TO_WIN: u32 = 13;

    /// Plays the games of a trial from [`Arena::trial`](crate::Arena::trial).
    pub fn of(lab: &Lab, trial: Trial) -> Result<Self, Error> {
        let result = lab.compare(trial, Length::Exactly(Self::GAMES.into()))?;
        if result.was_stopped {
            return Err(Error::Stopped);
        }
        let games = |side: usize| {
            result
                .pairs
                .iter()
                .map(move |pair| (pair.seed, side, &pair.games[side]))
        };
        let all = || games(0).chain(games(1));
        let wins = Vec::from_iter(
            all()
                .filter(|(.., game)| game.score == 1.0)
                .map(|(.., game)| game.seconds),
        );
        let lost = all().filter(|(.., game)| game.score == 0.0);
        Ok(Self {
            won: wins.len() as u32,
            seconds: (wins.iter().sum::<f64>() / wins.len().max(1) as f64) as f32,
            losses: lost
                .map(|(seed, side, _)| Loss {
                    seed,
                    is_red: side == 1,
                })
                .collect(),
        })
    }

    /// How many games were drawn.
    pub fn drawn(&self) -> u32 {
        Self::GAMES - self.won - self.losses.len() as u32
    }

    /// Whether it has won often enough to beat a boss.
    pub fn is_won(&self) -> bool {
        self.won >= Self::TO_WIN
    }
}
