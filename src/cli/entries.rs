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
    /// `game` from its start with the entries, if any are named. Its level is called after red,
    /// as the window expects, unless it `names_both`.
    pub fn game(
        &self,
        builder: &GameBuilder,
        game: &Game,
        names_both: bool,
    ) -> Result<Option<Game>, Failure> {
        let [blue, red] = &self.entries[..] else {
            return Ok(None);
        };
        let kind = MatchKind::of(game.level()).ok_or_else(|| {
            Failure::Usage("entries play only in arena_fight, arena_points and arena_gather; name one of those".to_owned())
        })?;
        let arena = Arena::new(builder)?;
        let (blue, mut red) = (read(&arena, blue)?, read(&arena, red)?);
        if names_both {
            red.name = format!("{} against {}", blue.name, red.name);
        }
        Ok(Some(Game::new(
            arena.level(kind, &blue, &red)?.into(),
            game.seed(),
        )))
    }

    /// A level has no draws, so it counts one as lost.
    pub fn is_draw(&self, game: &Game) -> bool {
        !self.entries.is_empty() && Arena::is_draw(game)
    }
}

/// What an entry in this file is called.
pub(super) fn name_of(path: &Path) -> String {
    let stem = Path::new(path.file_stem().unwrap_or(path.as_os_str()));
    // An editor may have put its own ending after `.ron`.
    let is_doubled = stem
        .extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("ron"));
    let name = stem.file_stem().filter(|_| is_doubled);
    name.unwrap_or(stem.as_os_str())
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
    // Rules may have a link in a comment.
    if Challenge::is_link(source.text()) && !source.tree().root().text().starts_with('(') {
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
