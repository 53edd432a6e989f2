//! Playing one game, and the results of a game and of a pair.

use ironwill_engine::{Game, Limit, UnitEvent};
use ironwill_level::Outcome;
use ironwill_rules::{TeamId, Tick};
use serde::{Deserialize, Serialize};

use crate::Figure;
use crate::figure::FigureTracker;
use crate::habits::{Habits, HabitsTracker};

/// The two games of one seed in one matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// The matchup's index in its trial.
    #[serde(rename = "table")]
    pub matchup: usize,
    /// The seed of both games.
    pub seed: u64,
    /// The game with A on the first side, and then the game with B there.
    pub games: [GameResult; 2],
    /// What A's minds did, if the lab was observing.
    pub habits: Habits,
    /// What B's minds did, if the lab was observing.
    pub habits_of_b: Habits,
}

impl Pair {
    /// A's score, from 0 to 1.
    pub fn score(&self) -> f64 {
        (self.games[0].score + self.games[1].score) / 2.0
    }
}

/// The result of one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameResult {
    /// 1 if A won, 0 if B won, and one half for a draw. With a figure, both games of a pair have
    /// the pair's score.
    pub score: f64,
    /// A finer measure of how well A did: half from the score, and half from the health that each
    /// side has left. With a figure, it measures how well the rules that played this game did.
    #[serde(rename = "merit")]
    pub fitness: f64,
    /// The length of the game.
    pub seconds: f64,
    /// The figure's value. `None` if the trial has no figure, or if it is a variable that nobody
    /// had.
    pub figure: Option<f64>,
    /// How many holders of the figure were left, if it is a variable of units, squads or buildings.
    pub left: Option<usize>,
    /// The hard limits that the game reached.
    pub limits: Vec<Limit>,
    /// Where units died, if the lab was observing.
    pub deaths: Vec<DeathLocation>,
    /// The longest time in which nothing happened.
    pub stall: Stall,
}

/// Where a unit died.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DeathLocation {
    /// The unit's position.
    pub at: [f32; 2],
    /// Whether the unit played by rules A.
    pub is_a: bool,
}

/// A period without a hit, a delivery or an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stall {
    /// When the stall began, in seconds.
    pub from: f64,
    /// How long the stall lasted.
    pub seconds: f64,
}

pub(crate) struct PlayOptions<'a> {
    pub a_is_first: bool,
    pub seconds: f64,
    pub figure: Option<&'a Figure>,
    pub observes: bool,
}

/// Plays `game` to its end, and returns the result with the habits of A and of B. Returns `None` if
/// it is stopped.
pub(crate) fn play(
    game: &mut Game,
    config: &PlayOptions,
    should_stop: impl Fn() -> bool,
) -> Option<(GameResult, [Habits; 2])> {
    game.stop_timing();
    let level = game.level().clone();
    let is_first = |team| level.are_allies(team, TeamId::PLAYER);
    let is_second = |team| config.figure.is_none() && level.are_enemies(team, TeamId::PLAYER);
    let plays_a = |team| {
        if config.a_is_first {
            is_first(team)
        } else {
            is_second(team)
        }
    };
    let plays_b = |team| {
        if config.a_is_first {
            is_second(team)
        } else {
            is_first(team)
        }
    };
    let mut played = GameResult::default();
    let mut trackers = <[HabitsTracker; 2]>::default();
    let mut tracker = config.figure.map(|figure| FigureTracker::new(figure, game));
    let mut quiet_since = 0.0;
    while game.tick() < Tick::at(config.seconds) && game.outcome() == Outcome::Undecided {
        if should_stop() {
            return None;
        }
        game.step();
        let now = game.tick().seconds();
        if now - quiet_since > played.stall.seconds {
            played.stall = Stall {
                from: quiet_since,
                seconds: now - quiet_since,
            };
        }
        for record in game.records() {
            match record.what {
                UnitEvent::Hit(_) | UnitEvent::Delivered(..) | UnitEvent::Caused(_) => {
                    quiet_since = now
                }
                UnitEvent::Died(_) if config.observes => {
                    let team = game.unit(record.unit)?.unit.team;
                    if config.figure.is_none() || is_first(team) {
                        played.deaths.push(DeathLocation {
                            at: record.at.into(),
                            is_a: plays_a(team),
                        });
                    }
                }
                _ => {}
            }
        }
        if config.observes {
            trackers[0].update(game, plays_a);
            trackers[1].update(game, plays_b);
        }
        if let Some(tracker) = &mut tracker {
            tracker.update(game);
        }
    }
    played.seconds = game.tick().seconds();
    played.limits = game
        .limits_reached()
        .iter()
        .map(|(limit, _)| *limit)
        .collect();
    if let Some(tracker) = tracker {
        let result = tracker.finish(game, config.seconds);
        (played.figure, played.fitness, played.left) = (result.value, result.fitness, result.left);
    } else {
        let for_a = |of_the_first: f64| {
            if config.a_is_first {
                of_the_first
            } else {
                1.0 - of_the_first
            }
        };
        played.score = for_a(score(game));
        played.fitness = (played.score + for_a(health_advantage(game))) / 2.0;
    }
    Some((played, trackers.map(|tracker| tracker.habits)))
}

/// The first side's score. A level names a winner even when the last survivors die together, but
/// that counts as a draw here.
fn score(game: &Game) -> f64 {
    let is_anything_left = game.units().any(|view| view.is_alive())
        || game
            .buildings()
            .iter()
            .any(|(_, building)| building.stands());
    match game.outcome() {
        Outcome::Won if is_anything_left => 1.0,
        Outcome::Lost if is_anything_left => 0.0,
        _ => 0.5,
    }
}

/// 1 if the first side is unhurt and its enemies are all dead, and 0 the other way round.
fn health_advantage(game: &Game) -> f64 {
    let level = game.level();
    let allies = mean_health(game, |team| level.are_allies(team, TeamId::PLAYER));
    let enemies = mean_health(game, |team| level.are_enemies(team, TeamId::PLAYER));
    (1.0 + allies - enemies) / 2.0
}

fn mean_health(game: &Game, includes: impl Fn(TeamId) -> bool) -> f64 {
    let units = game.units().filter(|view| includes(view.unit.team));
    let healths = Vec::from_iter(units.map(|view| f64::from(view.body.health.max(0.0))));
    healths.iter().sum::<f64>() / healths.len().max(1) as f64
}
