//! One game, and a pair of them.

use ironwill_sim::{Game, Limit, Outcome, TeamId, Tick, UnitEvent};
use serde::{Deserialize, Serialize};

use crate::Figure;
use crate::figure::Reader;
use crate::habits::{Habits, Observer};

/// The two games of one seed at one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// The table's position in its trial.
    pub table: usize,
    /// The seed of both.
    pub seed: u64,
    /// With A on the first side, and then with B there.
    pub games: [Played; 2],
    /// What A's minds did, if that was asked for.
    pub habits: Habits,
    /// What B's did.
    pub habits_of_b: Habits,
}

impl Pair {
    /// A's score, from 0 to 1.
    pub fn score(&self) -> f64 {
        (self.games[0].score + self.games[1].score) / 2.0
    }
}

/// How one game came out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// 1 if A won, 0 if B did, and else one half. With a figure, both games of a pair have that of the pair.
    pub score: f64,
    /// A finer measure of how well it went for A: half the score, and half the health that each side has left. With a
    /// figure, it is how well it went for whoever played.
    pub merit: f64,
    /// How long it lasted.
    pub seconds: f64,
    /// The figure, if the trial has one, and unless it is a variable that nobody has had.
    pub figure: Option<f64>,
    /// How many were left who have the figure, if it is a variable of units, squads or buildings.
    pub left: Option<usize>,
    /// The hard limits that it reached.
    pub limits: Vec<Limit>,
    /// Who died where, if that was asked for.
    pub deaths: Vec<Death>,
    /// The longest time in which nothing happened.
    pub stall: Stall,
}

/// Where a unit died.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Death {
    /// Its cell.
    pub at: [f32; 2],
    /// Whether it played by A.
    pub is_a: bool,
}

/// A time without a hit, a delivery or an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stall {
    /// When it began.
    pub from: f64,
    /// How long it lasted.
    pub seconds: f64,
}

pub(crate) struct Terms<'a> {
    pub a_is_first: bool,
    pub seconds: f64,
    pub figure: Option<&'a Figure>,
    pub observes: bool,
}

/// With the habits of A and of B. `None` if it is stopped.
pub(crate) fn play(mut game: Game, terms: &Terms, should_stop: impl Fn() -> bool) -> Option<(Played, [Habits; 2])> {
    let level = game.level().clone();
    let is_first = |team| level.are_allies(team, TeamId::PLAYER);
    let is_second = |team| terms.figure.is_none() && level.are_enemies(team, TeamId::PLAYER);
    let plays_a = |team| if terms.a_is_first { is_first(team) } else { is_second(team) };
    let plays_b = |team| if terms.a_is_first { is_second(team) } else { is_first(team) };
    let mut played = Played::default();
    let mut observers = <[Observer; 2]>::default();
    let mut reader = terms.figure.map(|figure| Reader::new(figure, &game));
    let mut quiet_since = 0.0;
    while game.tick() < Tick::at(terms.seconds) && game.outcome() == Outcome::Undecided {
        if should_stop() {
            return None;
        }
        game.step();
        let now = game.tick().seconds();
        if now - quiet_since > played.stall.seconds {
            played.stall = Stall { from: quiet_since, seconds: now - quiet_since };
        }
        for record in game.records() {
            match record.what {
                UnitEvent::Hit(_) | UnitEvent::Delivered(..) | UnitEvent::Caused(_) => quiet_since = now,
                UnitEvent::Died(_) if terms.observes => {
                    let team = game.unit(record.unit)?.unit.team;
                    if terms.figure.is_none() || is_first(team) {
                        played.deaths.push(Death { at: record.at.into(), is_a: plays_a(team) });
                    }
                }
                _ => {}
            }
        }
        if terms.observes {
            observers[0].note(&game, plays_a);
            observers[1].note(&game, plays_b);
        }
        if let Some(reader) = &mut reader {
            reader.note(&game);
        }
    }
    played.seconds = game.tick().seconds();
    played.limits = game.limits_reached().iter().map(|(limit, _)| *limit).collect();
    if let Some(reader) = reader {
        let reading = reader.finish(&game, terms.seconds);
        (played.figure, played.merit, played.left) = (reading.value, reading.merit, reading.left);
    } else {
        let for_a = |of_the_first: f64| if terms.a_is_first { of_the_first } else { 1.0 - of_the_first };
        played.score = for_a(score(&game));
        played.merit = (played.score + for_a(upper_hand(&game))) / 2.0;
    }
    Some((played, observers.map(|observer| observer.habits)))
}

/// The first side's. A level names a winner even when the last of all fall together.
fn score(game: &Game) -> f64 {
    let is_anything_left =
        game.units().any(|view| view.is_alive()) || game.buildings().iter().any(|(_, building)| building.stands());
    match game.outcome() {
        Outcome::Won if is_anything_left => 1.0,
        Outcome::Lost if is_anything_left => 0.0,
        _ => 0.5,
    }
}

/// 1 if the first side is unhurt and its enemies are all dead, and 0 the other way round.
fn upper_hand(game: &Game) -> f64 {
    let health = |is_meant: &dyn Fn(TeamId) -> bool| {
        let all = Vec::from_iter(
            game.units().filter(|view| is_meant(view.unit.team)).map(|view| f64::from(view.body.health.max(0.0))),
        );
        all.iter().sum::<f64>() / all.len().max(1) as f64
    };
    let level = game.level();
    (1.0 + health(&|team| level.are_allies(team, TeamId::PLAYER))
        - health(&|team| level.are_enemies(team, TeamId::PLAYER)))
        / 2.0
}
