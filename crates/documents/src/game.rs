//! Games: the autosave of one that is under way, quick saves, and replays.

use std::path::{Path, PathBuf};

use ironwill_engine::{GameBuilder, History, Snapshot, Stored};
use ironwill_level::{Level, LevelChanges, Outcome};
use ironwill_rules::Tick;
use ironwill_text::storage;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::{
    Autosave, Writer, files_in, first_unused_path, name_of, read, slug, version_at,
};
use crate::{BinReason, Saved, Store};

/// A game shorter than this many game seconds is quick to play again, so it gets no autosave.
const MIN_AUTOSAVE_SECONDS: f64 = 20.0;
pub(crate) const UNFINISHED: &str = "-unfinished.save";
/// This file holds the name of the last game's autosave, or nothing if that game has ended.
pub(crate) const LAST_GAME: &str = ".last";

/// A name for the files that belong to a level.
pub(crate) fn file_stem(level: &Level) -> String {
    if level.built_in_name().is_some() {
        return slug(&level.name);
    }
    // Two files can have one title, as a copy and its original do, so the name has a hash of the
    // path too.
    let file = level.files.level.name();
    let path = std::path::absolute(file).unwrap_or_else(|_| file.into());
    format!(
        "{}-{:08x}",
        slug(&level.name),
        xxh3_64(path.as_os_str().as_encoded_bytes()) as u32
    )
}

fn bytes_of(stored: Stored) -> Result<Vec<u8>, String> {
    stored
        .to_bytes()
        .map_err(|error| format!("the game cannot be saved: {}", error.kind()))
}

/// A game under way. Each has an autosave of its own, so none replaces another.
#[derive(Default)]
pub struct GameDocument {
    autosave: Option<Autosave>,
    /// The tick and the hash of the state in the autosave.
    autosaved: Option<(Tick, u64)>,
    /// Autosaves of ticks that lie in the future after a rewind. They are kept until play passes
    /// them.
    ahead: Vec<(Tick, Autosave)>,
    /// A game from a link is stored nowhere else, so it is autosaved even before it is played.
    is_from_link: bool,
    has_ended: bool,
}

impl GameDocument {
    /// The document of a game that was read from `path`. If that file is an autosave, the game
    /// keeps using it.
    pub fn resumed(store: &Store, path: &Path, tick: Tick) -> Self {
        let real = |path: &Path| storage().real_path(path);
        let is_autosave = name_of(path).ends_with(UNFINISHED)
            && real(path) == real(&store.saves().join(name_of(path)));
        let autosave = read(path)
            .ok()
            .filter(|_| is_autosave)
            .map(|bytes| Autosave::from_existing(path, &bytes));
        Self {
            autosaved: autosave.as_ref().map(|_| (tick, 0)),
            autosave,
            ..Self::default()
        }
    }

    /// The document of a game that came from a link.
    pub fn of_link() -> Self {
        Self {
            is_from_link: true,
            ..Self::default()
        }
    }

    /// Autosaves the latest state of `history`, even if it is rewound. `changes_in` gives a level's
    /// unsaved changes. Returns true if another window had played on from the same autosave, so
    /// that there are now two.
    pub fn update_autosave(
        &mut self,
        store: &Store,
        history: &History,
        changes_in: impl FnOnce(&Level) -> LevelChanges,
    ) -> Result<bool, String> {
        let is_played = history.end() > history.start();
        if history.game().is_solving()
            || !is_played && (!self.is_from_link || self.autosaved.is_some())
        {
            return Ok(false);
        }
        let latest = history.latest();
        if latest.outcome() != Outcome::Undecided {
            return if is_played {
                self.finish(store).map(|()| false)
            } else {
                Ok(false)
            };
        }
        self.has_ended = false;
        let is_too_short = latest.tick().seconds() <= MIN_AUTOSAVE_SECONDS
            && self.autosaved.is_none()
            && !self.is_from_link;
        let moment = (latest.tick(), latest.hash());
        if is_too_short || self.autosaved == Some(moment) {
            return Ok(false);
        }
        if let Some((tick, _)) = self.autosaved.filter(|(tick, _)| *tick > moment.0) {
            self.ahead
                .extend(self.autosave.take().map(|autosave| (tick, autosave)));
        }
        let slug = file_stem(latest.level());
        let changes = changes_in(latest.level());
        let bytes = bytes_of(Stored::Save(latest.with_changes(changes).into()))?;
        let writer = store.lock()?;
        let new_path = || {
            first_unused_path(|number| store.saves().join(format!("{slug}-{number}{UNFINISHED}")))
        };
        let has_forked = Autosave::write(&mut self.autosave, &writer, &bytes, new_path)?;
        self.autosaved = Some(moment);
        for (_, passed) in self.ahead.extract_if(.., |(tick, _)| *tick <= moment.0) {
            passed.move_to_bin_if_intact(&writer, BinReason::Replaced)?;
        }
        let pointer = store.saves().join(LAST_GAME);
        let name = self
            .autosave
            .as_ref()
            .map(|autosave| name_of(&autosave.path))
            .unwrap_or_default();
        if is_played && read(&pointer).as_deref() != Ok(name.as_bytes()) {
            writer.write(&pointer, name.as_bytes())?;
        }
        Ok(has_forked)
    }

    /// Moves the game's autosaves to the bin, when the player goes back to an earlier save or to
    /// the start.
    pub fn abandon(self, store: &Store) -> Result<(), String> {
        if self.autosaved.is_some() {
            self.move_to_bin_if_intact(&store.lock()?, BinReason::Replaced)
        } else {
            Ok(())
        }
    }

    fn move_to_bin_if_intact(&self, writer: &Writer, bin_reason: BinReason) -> Result<(), String> {
        let mut all = self
            .ahead
            .iter()
            .map(|(_, autosave)| autosave)
            .chain(&self.autosave);
        all.try_for_each(|autosave| autosave.move_to_bin_if_intact(writer, bin_reason))
    }

    fn finish(&mut self, store: &Store) -> Result<(), String> {
        if self.has_ended {
            return Ok(());
        }
        let writer = store.lock()?;
        self.move_to_bin_if_intact(&writer, BinReason::Finished)?;
        writer.write(&store.saves().join(LAST_GAME), &[])?;
        *self = Self {
            has_ended: true,
            ..Self::default()
        };
        Ok(())
    }
}

/// The quick save of a level. Each level has one, so that saving one never loses another.
pub struct QuickSave {
    slug: String,
    path: PathBuf,
    /// The file's version when this window last looked, if the file existed.
    version: Option<u64>,
}

impl QuickSave {
    /// The quick save of `level`, in its current version.
    pub fn of(store: &Store, level: &Level) -> Self {
        let slug = file_stem(level);
        let path = store.saves().join(format!("{slug}.save"));
        Self {
            version: version_at(&path),
            slug,
            path,
        }
    }

    /// The path of the file, which need not exist.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Saves `snapshot`, and moves the previous quick save to the bin. A game that is over is saved
    /// as a copy instead.
    pub fn save(&mut self, store: &Store, snapshot: Snapshot) -> Result<Saved, String> {
        let is_over = snapshot.outcome() != Outcome::Undecided;
        let bytes = bytes_of(Stored::Save(snapshot.into()))?;
        let writer = store.lock()?;
        let copy_reason = match storage().has(&self.path) {
            _ if is_over => Some("the game is over"),
            true if version_at(&self.path) != self.version => {
                Some("another window has made a quick save of this level")
            }
            true => writer
                .copy_to_bin(&self.path, BinReason::Replaced)
                .map(|()| None)?,
            false => None,
        };
        let copy = |_| {
            first_unused_path(|number| store.saves().join(format!("{}-{number}.save", self.slug)))
        };
        let path = copy_reason.map_or_else(|| self.path.clone(), copy);
        writer.write(&path, &bytes)?;
        if !is_over {
            self.path = path.clone();
            self.version = Some(xxh3_64(&bytes));
        }
        Ok(Saved { path, copy_reason })
    }

    /// Loads the quick save.
    pub fn load(&mut self, builder: &GameBuilder) -> Result<Snapshot, String> {
        let none = || "There is no quick save of this level".to_owned();
        let bytes = read(&self.path).map_err(|reason| {
            if storage().has(&self.path) {
                reason
            } else {
                none()
            }
        })?;
        match builder
            .stored_from_bytes("the quick save", &bytes)
            .map_err(crate::first_line)?
        {
            Stored::Save(snapshot) => {
                self.version = Some(xxh3_64(&bytes));
                Ok(*snapshot)
            }
            _ => Err(none()),
        }
    }
}

impl Store {
    /// The autosave of the game that was last played, unless that has ended.
    pub fn last_game(&self) -> Option<PathBuf> {
        let autosaves = files_in(&self.saves())
            .into_iter()
            .filter(|path| name_of(path).ends_with(UNFINISHED));
        let last = read(&self.saves().join(LAST_GAME)).ok();
        let is_last = |path: &PathBuf| {
            last.as_ref()
                .is_none_or(|last| *last == name_of(path).as_bytes())
        };
        autosaves
            .filter(is_last)
            .min_by_key(|path| storage().age(path))
    }

    /// Writes a replay of `history` under a new name.
    pub fn save_replay(&self, history: &History) -> Result<Saved, String> {
        let title = slug(&history.game().level().name);
        let bytes = bytes_of(Stored::Replay(history.replay()))?;
        let writer = self.lock()?;
        let path =
            first_unused_path(|number| self.replays().join(format!("{title}-{number}.replay")));
        writer.write(&path, &bytes).map(|()| Saved {
            path,
            copy_reason: None,
        })
    }
}
