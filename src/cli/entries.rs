//! The arena's entries on the command line: a file, a challenge's link, or the name of a boss.

use std::path::{Path, PathBuf};

use ironwill_arena::{Arena, Challenge, Entry, MatchKind};
use ironwill_engine::{Game, GameBuilder};
use ironwill_text::{Diagnostic, Diagnostics, Source};

use super::Failure;

#[derive(clap::Args, Default)]
pub(super) struct EntryFlags {
    /// In a match of the arena, have these play: each a file, a challenge's link or a boss
    #[arg(long, num_args = 2, value_names = ["BLUE", "RED"], action = clap::ArgAction::Set, conflicts_with_all = ["rules", "set", "commander"])]
    entries: Vec<PathBuf>,
}

impl EntryFlags {
    /// `game` from its start with the entries, if any are named.
    pub fn game(&self, builder: &GameBuilder, game: &Game) -> Result<Option<Game>, Failure> {
        let [blue, red] = &self.entries[..] else {
            return Ok(None);
        };
        let kind = MatchKind::of(game.level()).ok_or_else(|| {
            Failure::Usage("entries play only in arena_fight, arena_points and arena_gather; name one of those".to_owned())
        })?;
        let arena = Arena::new(builder)?;
        let level = arena.level(kind, &read(&arena, blue)?, &read(&arena, red)?)?;
        Ok(Some(Game::new(level.into(), game.seed())))
    }
}

/// What an entry in this file is called.
pub(super) fn name_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

pub(super) fn read(arena: &Arena, path: &Path) -> Result<Entry, Diagnostics> {
    let text = path.to_string_lossy();
    if !path.is_file() {
        if Challenge::is_link(&text) {
            return Ok(arena.challenge(&text)?.entry);
        }
        if let Some(entry) = arena.ladder().built_in_entry(&text) {
            return Ok(entry);
        }
    }
    let source = Source::read(path)?;
    if !source.text().contains('(') && Challenge::is_link(source.text()) {
        let placed = |errors: Diagnostics| {
            Diagnostics(
                errors
                    .0
                    .into_iter()
                    .map(|error| Diagnostic::of_file(source.name(), error.cause, error.fix))
                    .collect(),
            )
        };
        let mut entry = arena.challenge(source.text()).map_err(placed)?.entry;
        entry.name = name_of(path);
        return Ok(entry);
    }
    arena.entry(&name_of(path), &source)
}

/// If `name` is a challenge's link, its match against the standard mind.
#[cfg(feature = "window")]
pub(super) fn challenge(
    builder: &GameBuilder,
    name: &Path,
    seed: Option<u64>,
) -> Result<Option<Game>, Failure> {
    let link = name.to_string_lossy();
    if !Challenge::is_link(&link) {
        return Ok(None);
    }
    let arena = Arena::new(builder)?;
    let Challenge { kind, entry } = arena.challenge(&link)?;
    let level = arena.level(kind, &Entry::standard(), &entry)?;
    let seed = seed.unwrap_or(level.seed);
    Ok(Some(Game::new(level.into(), seed)))
}
