//! Trials: everything needed to play any pair of games of a comparison, here or on another machine.

use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};

use ironwill_engine::{Command, Game, GameBuilder};
use ironwill_level::{Files, Level};
use serde::{Deserialize, Serialize};

use crate::change::playing_teams;
use crate::habits::Habits;
use crate::play::{GameResult, Pair, PlayOptions, play};
use crate::{Error, Estimate, Figure, MapRecipe};

/// Rules A against rules B. Pairs are numbered from 0 and cycle through the matchups, with the next
/// seed in each cycle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    #[serde(rename = "tables")]
    pub(crate) matchups: Vec<Matchup>,
    pub(crate) figure: Option<Figure>,
    pub(crate) solves: bool,
}

/// One level, or one kind of generated map, set up once with A on the first side and once with B
/// there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matchup {
    pub(crate) name: String,
    #[serde(rename = "seatings")]
    pub(crate) sides: [Side; 2],
    pub(crate) recipe: Option<MapRecipe>,
    pub(crate) first_seed: u64,
    /// After this many seeds, they repeat.
    pub(crate) seeds: Option<NonZeroU64>,
    pub(crate) seconds: f64,
}

/// The level for one of the two games of a pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Side {
    files: Files,
    a_is_first: bool,
    /// The command-line flags that turn the scenario's level into this one.
    flags: Vec<String>,
    #[serde(skip)]
    level: OnceLock<Arc<Level>>,
}

impl Side {
    pub fn new(level: Level, a_is_first: bool, flags: Vec<String>) -> Self {
        Self {
            files: level.files.clone(),
            a_is_first,
            flags,
            level: Arc::new(level).into(),
        }
    }

    fn level(&self, builder: &GameBuilder) -> Result<Arc<Level>, Error> {
        let loaded = self
            .level
            .get()
            .cloned()
            .map_or_else(|| builder.load_files(&self.files).map(Arc::new), Ok)?;
        Ok(self.level.get_or_init(|| loaded).clone())
    }
}

impl Matchup {
    /// Two levels that you have set up yourself, each with whether A plays its first team. A game
    /// that is not over after `seconds` is a draw.
    pub fn from_levels(
        name: &str,
        levels: [(Level, bool); 2],
        first_seed: u64,
        seconds: f64,
    ) -> Self {
        let sides = levels.map(|(level, a_is_first)| Side::new(level, a_is_first, Vec::new()));
        Self {
            name: name.to_owned(),
            sides,
            recipe: None,
            first_seed,
            seeds: None,
            seconds,
        }
    }

    /// The name of the matchup's level on the command line.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn level(&self, game: usize, seed: u64, builder: &GameBuilder) -> Result<Arc<Level>, Error> {
        let sample = self.sides[game].level(builder)?;
        let Some(recipe) = self.recipe else {
            return Ok(sample);
        };
        let name = |team| {
            sample
                .commander_of(team)
                .map(|kind| &sample.rules.names.commanders[kind])
        };
        let mut files = sample.files.clone();
        files.level = recipe.source_with_commanders(
            seed,
            &Vec::from_iter(playing_teams(&sample).into_iter().map(name)),
        );
        Ok(Arc::new(sample.with_files(&files)?))
    }
}

impl Trial {
    /// A contest over these matchups, of which there must be at least one.
    /// [`Setup::trial`](crate::Setup::trial) is the usual way to build a trial.
    pub fn new(matchups: Vec<Matchup>) -> Self {
        Self {
            matchups,
            figure: None,
            solves: false,
        }
    }

    /// The matchups, in the order in which they are played.
    pub fn matchups(&self) -> &[Matchup] {
        &self.matchups
    }

    /// The figure that is compared. `None` if wins are compared.
    pub fn figure(&self) -> Option<&Figure> {
        self.figure.as_ref()
    }

    /// How many pairs the trial has before its seeds repeat.
    pub(crate) fn max_pairs(&self) -> u64 {
        let seeds = self
            .matchups
            .iter()
            .filter_map(|matchup| matchup.seeds)
            .min();
        seeds.map_or(u64::MAX, |seeds| {
            seeds.get().saturating_mul(self.matchups.len() as u64)
        })
    }

    /// The command line that opens one of the games of `pair` in the window.
    pub fn command(&self, pair: &Pair, game: usize) -> Vec<String> {
        let matchup = &self.matchups[pair.matchup];
        let start = [
            "ironwill",
            "play",
            &matchup.name,
            "--seed",
            &pair.seed.to_string(),
        ]
        .map(String::from);
        let solution = self.solves.then(|| "--solution".to_owned());
        start
            .into_iter()
            .chain(matchup.sides[game].flags.iter().cloned())
            .chain(solution)
            .collect()
    }

    /// Plays the pair at `index`. `spare` keeps a game from one call to the next, to be restarted.
    pub(crate) fn play(
        &self,
        index: u64,
        observes: bool,
        builder: &GameBuilder,
        spare: &mut Option<Game>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Pair, Error> {
        let count = self.matchups.len() as u64;
        let position = index
            .checked_rem(count)
            .ok_or_else(|| Error::Request("there is no level; name one".into()))?
            as usize;
        let matchup = &self.matchups[position];
        let round = index / count;
        let seed = matchup
            .first_seed
            .wrapping_add(matchup.seeds.map_or(round, |seeds| round % seeds));
        let config = |game: usize| PlayOptions {
            a_is_first: matchup.sides[game].a_is_first,
            seconds: matchup.seconds,
            figure: self.figure.as_ref(),
            observes,
        };
        let mut games = <[GameResult; 2]>::default();
        let mut habits = <[Habits; 2]>::default();
        for (number, result) in games.iter_mut().enumerate() {
            let level = matchup.level(number, seed, builder)?;
            let game = match spare {
                Some(game) => {
                    game.restart(level, seed);
                    game
                }
                None => spare.insert(Game::new(level, seed)),
            };
            if self.solves {
                game.submit(Command::Solve);
            }
            let (played, seen) = play(game, &config(number), should_stop).ok_or(Error::Stopped)?;
            habits
                .iter_mut()
                .zip(&seen)
                .for_each(|(habits, seen)| habits.add(seen));
            *result = played;
        }
        if self.figure.is_some() {
            let score = Estimate::score_of_figures(games[0].fitness, games[1].fitness);
            games.iter_mut().for_each(|game| game.score = score);
        }
        let [habits, habits_of_b] = habits;
        Ok(Pair {
            matchup: position,
            seed,
            games,
            habits,
            habits_of_b,
        })
    }
}
