//! All that it takes to play any pair of games of a comparison, here or on another machine.

use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};

use ironwill_sim::{Command, Files, Game, GameBuilder, Level};
use serde::{Deserialize, Serialize};

use crate::change::playing_teams;
use crate::habits::Habits;
use crate::play::{Pair, Terms, play};
use crate::{Error, Figure, Recipe};

/// Rules A against rules B. Its pairs are numbered from 0, and go round the tables, with the next seed each time round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub(crate) tables: Vec<Matchup>,
    pub(crate) figure: Option<Figure>,
    pub(crate) solves: bool,
}

/// One level, or one sort of generated map, set up both ways round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matchup {
    pub(crate) name: String,
    pub(crate) seatings: [Side; 2],
    pub(crate) recipe: Option<Recipe>,
    pub(crate) first_seed: u64,
    /// After so many, the seeds start over.
    pub(crate) seeds: Option<NonZeroU64>,
    pub(crate) seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Side {
    files: Files,
    a_is_first: bool,
    /// What makes this of the level on the command line.
    flags: Vec<String>,
    #[serde(skip)]
    level: OnceLock<Arc<Level>>,
}

impl Side {
    pub fn new(level: Level, a_is_first: bool, flags: Vec<String>) -> Self {
        Self { files: level.files.clone(), a_is_first, flags, level: Arc::new(level).into() }
    }

    fn level(&self, builder: &GameBuilder) -> Result<Arc<Level>, Error> {
        let loaded = self.level.get().cloned().map_or_else(|| builder.load_files(&self.files).map(Arc::new), Ok)?;
        Ok(self.level.get_or_init(|| loaded).clone())
    }
}

impl Matchup {
    /// Two levels that you have set up yourself, each with whether A plays its first team. A game that is not over
    /// after `seconds` is a draw.
    pub fn seated(name: &str, levels: [(Level, bool); 2], first_seed: u64, seconds: f64) -> Self {
        let seatings = levels.map(|(level, a_is_first)| Side::new(level, a_is_first, Vec::new()));
        Self { name: name.to_owned(), seatings, recipe: None, first_seed, seeds: None, seconds }
    }

    /// What its level is called on the command line.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn level(&self, game: usize, seed: u64, builder: &GameBuilder) -> Result<Arc<Level>, Error> {
        let sample = self.seatings[game].level(builder)?;
        let Some(recipe) = self.recipe else { return Ok(sample) };
        let name = |team| sample.commander_of(team).map(|kind| &sample.rules.names.commanders[kind]);
        let mut files = sample.files.clone();
        files.level = recipe.commanded(seed, &Vec::from_iter(playing_teams(&sample).into_iter().map(name)));
        Ok(Arc::new(sample.with_files(&files)?))
    }
}

impl Trial {
    /// A match at these tables, of which there must be one at least. [`Setup::trial`](crate::Setup::trial) is the usual way to one.
    pub fn new(tables: Vec<Matchup>) -> Self {
        Self { tables, figure: None, solves: false }
    }

    /// In the order in which they are played.
    pub fn tables(&self) -> &[Matchup] {
        &self.tables
    }

    /// What is compared, unless it is who wins.
    pub fn figure(&self) -> Option<&Figure> {
        self.figure.as_ref()
    }

    /// How many pairs it has before its seeds start over.
    pub(crate) fn most_pairs(&self) -> u64 {
        let seeds = self.tables.iter().filter_map(|table| table.seeds).min();
        seeds.map_or(u64::MAX, |seeds| seeds.get().saturating_mul(self.tables.len() as u64))
    }

    /// The words of the command that opens one of the games of `pair` in the window.
    pub fn command(&self, pair: &Pair, game: usize) -> Vec<String> {
        let table = &self.tables[pair.table];
        let start = ["ironwill", "play", &table.name, "--seed", &pair.seed.to_string()].map(String::from);
        let solution = self.solves.then(|| "--solution".to_owned());
        start.into_iter().chain(table.seatings[game].flags.iter().cloned()).chain(solution).collect()
    }

    pub(crate) fn play(
        &self,
        index: u64,
        observes: bool,
        builder: &GameBuilder,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Pair, Error> {
        let count = self.tables.len() as u64;
        let position =
            index.checked_rem(count).ok_or_else(|| Error::Request("there is no level; name one".into()))? as usize;
        let table = &self.tables[position];
        let round = index / count;
        let seed = table.first_seed.wrapping_add(table.seeds.map_or(round, |seeds| round % seeds));
        let mut habits = <[Habits; 2]>::default();
        let mut one = |game: usize| {
            let terms = Terms {
                a_is_first: table.seatings[game].a_is_first,
                seconds: table.seconds,
                figure: self.figure.as_ref(),
                observes,
            };
            let mut game = Game::new(table.level(game, seed, builder)?, seed);
            if self.solves {
                game.submit(Command::Solve);
            }
            let (played, seen) = play(game, &terms, should_stop).ok_or(Error::Stopped)?;
            habits.iter_mut().zip(&seen).for_each(|(habits, seen)| habits.add(seen));
            Ok::<_, Error>(played)
        };
        let mut games = [one(0)?, one(1)?];
        if self.figure.is_some() {
            let score =
                (1.0 + f64::from(games[0].merit.partial_cmp(&games[1].merit).map_or(0, |order| order as i8))) / 2.0;
            games.iter_mut().for_each(|game| game.score = score);
        }
        let [habits, habits_of_b] = habits;
        Ok(Pair { table: position, seed, games, habits, habits_of_b })
    }
}
