//! What `LEVEL` can be: a level file, a built-in level, a generated map, a saved game, a replay or
//! a link.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ironwill_engine::{Divergence, Game, GameBuilder, History, Link, Stored};
use ironwill_level::{Level, LevelChanges};
use ironwill_rules::UnitId;
use ironwill_text::{Archive, Diagnostic, Diagnostics, Source, storage};

use crate::MapRecipe;

/// A game that is ready to be watched or played.
pub struct Opened {
    /// The game, with its past if it is a replay.
    pub history: History,
    /// What it was read from.
    pub origin: GameOrigin,
    /// Where a replay first diverges from how this release plays.
    pub divergence: Option<Divergence>,
}

/// What a game was read from.
pub enum GameOrigin {
    /// Nothing that could be written to, such as a built-in level or a zip.
    None,
    /// A level file.
    Level(PathBuf),
    /// A saved game, with how its level differed from that level's file.
    Save(PathBuf, Option<LevelChanges>),
    /// A link, with the unit that it selects.
    Link(Option<UnitId>, Option<LevelChanges>),
    /// A link that holds the text of a level.
    Text,
}

impl Opened {
    /// A game with no past.
    pub fn of(game: Game, origin: GameOrigin) -> Self {
        Self {
            history: History::new(game),
            origin,
            divergence: None,
        }
    }
}

/// Opens a level, a generated map, a link, a saved game or a replay.
pub fn open(builder: &GameBuilder, name: &Path, seed: Option<u64>) -> Result<Opened, Diagnostics> {
    if let Some(link) = link(builder, name, seed)? {
        let origin = match link.is_text {
            true => GameOrigin::Text,
            false => GameOrigin::Link(link.unit, link.snapshot.changes().cloned()),
        };
        return Ok(Opened::of(Game::from_snapshot(&link.snapshot), origin));
    }
    match builder.read_stored(name).transpose()? {
        Some(Stored::Replay(replay)) if seed.is_none() => {
            let (history, divergence) = replay.into_history();
            Ok(Opened {
                history,
                divergence,
                origin: GameOrigin::None,
            })
        }
        stored => {
            let origin = match &stored {
                Some(Stored::Save(snapshot)) => {
                    GameOrigin::Save(name.to_owned(), snapshot.changes().cloned())
                }
                None if storage().is_file(name) && !Archive::is_zip(name) => {
                    GameOrigin::Level(name.to_owned())
                }
                _ => GameOrigin::None,
            };
            Ok(Opened::of(start(builder, name, stored, seed)?, origin))
        }
    }
}

fn link(
    builder: &GameBuilder,
    name: &Path,
    seed: Option<u64>,
) -> Result<Option<Link>, Diagnostics> {
    match builder
        .read_link(&name.to_string_lossy())
        .filter(|_| !storage().has(name))
        .transpose()?
    {
        Some(_) if seed.is_some() => Err(Diagnostic::of_file(
            "the link",
            "its game keeps the seed that it began with",
            "leave out --seed",
        )
        .into()),
        link => Ok(link),
    }
}

/// Opens a game to play or continue. `stored` is the result of reading `name` as a stored file.
pub fn start(
    builder: &GameBuilder,
    name: &Path,
    stored: Option<Stored>,
    seed: Option<u64>,
) -> Result<Game, Diagnostics> {
    let error =
        |cause, fix| Err(Diagnostic::of_file(&name.display().to_string(), cause, fix).into());
    if let Some(link) = link(builder, name, seed)? {
        return Ok(Game::from_snapshot(&link.snapshot));
    }
    match stored {
        None => {
            let is_problem = || {
                Source::read(name).is_ok_and(|source| {
                    source.has_any_field(&["goal"]) && !source.has_any_field(&["map"])
                })
            };
            let level = match level(builder, name, seed) {
                Err(_) if is_problem() => {
                    return error(
                        "this is a planning problem, and not a level",
                        "solve it with ironwill plan",
                    );
                }
                level => level?,
            };
            let seed = seed.unwrap_or(level.seed);
            Ok(Game::new(Arc::new(level), seed))
        }
        Some(_) if seed.is_some() => error(
            "a stored game keeps the seed that it began with",
            "leave out --seed",
        ),
        Some(Stored::Save(snapshot)) => Ok(Game::from_snapshot(&snapshot)),
        Some(_) => error(
            "this is a replay",
            "use ironwill replay to check it, or ironwill play to watch it",
        ),
    }
}

/// A level file, a built-in level, or the generated map of that seed.
pub fn level(builder: &GameBuilder, name: &Path, seed: Option<u64>) -> Result<Level, Diagnostics> {
    match recipe(name)? {
        Some(recipe) => builder.parse(recipe.source(seed.unwrap_or(1))),
        None => builder.open(name),
    }
}

/// The generated map that `name` asks for, if it starts with `random:`.
pub fn recipe(name: &Path) -> Result<Option<MapRecipe>, Diagnostic> {
    let name = name.to_string_lossy();
    let recipe = name
        .strip_prefix(MapRecipe::PREFIX)
        .map(str::parse::<MapRecipe>)
        .transpose();
    recipe.map_err(|mistake| Diagnostic::of_file(&name, mistake.cause, mistake.fix))
}

/// Like [`start`], for a command that does not need the stored file itself.
pub fn game(builder: &GameBuilder, name: &Path, seed: Option<u64>) -> Result<Game, Diagnostics> {
    start(builder, name, builder.read_stored(name).transpose()?, seed)
}
