//! Games: the autosave of one that is under way, quick saves, and replays.

use std::path::{Path, PathBuf};

use ironwill_sim::{GameBuilder, History, Level, LevelChanges, Outcome, Snapshot, Stored, Tick, storage};
use xxhash_rust::xxh3::xxh3_64;

use crate::store::{Autosave, Writer, files_in, first_free, name_of, read, stem, version_at};
use crate::{Fate, Saved, Store};

/// Game seconds before which a game is as quickly played again.
const WORTH_KEEPING_SECONDS: f64 = 20.0;
pub(crate) const UNFINISHED: &str = "-unfinished.save";
/// It holds the name of the last game's autosave, or nothing if that game has ended.
pub(crate) const LAST_GAME: &str = ".last";

/// A name for the files that belong to a level.
pub(crate) fn file_stem(level: &Level) -> String {
    if level.built_in_name().is_some() {
        return stem(&level.name);
    }
    // Two files can have one title, as a copy and its original do, so the name has a hash of the path too.
    let file = level.files.level.name();
    let path = std::path::absolute(file).unwrap_or_else(|_| file.into());
    format!("{}-{:08x}", stem(&level.name), xxh3_64(path.as_os_str().as_encoded_bytes()) as u32)
}

fn bytes_of(stored: Stored) -> Result<Vec<u8>, String> {
    stored.to_bytes().map_err(|error| format!("the game cannot be saved: {}", error.kind()))
}

/// A game under way. Each has an autosave of its own, so none replaces another.
#[derive(Default)]
pub struct GameDocument {
    autosave: Option<Autosave>,
    /// The moment that the autosave holds, and its hash.
    kept: Option<(Tick, u64)>,
    /// Autosaves of moments that a rewind has left ahead. They stay until play has passed them.
    ahead: Vec<(Tick, Autosave)>,
    /// Whether it is stored nowhere else, so that it is worth keeping as it came.
    is_from_link: bool,
    has_ended: bool,
}

impl GameDocument {
    /// For the game that has been read from `path`. If that is an autosave, it goes on being this game's.
    pub fn resumed(store: &Store, path: &Path, tick: Tick) -> Self {
        let real = |path: &Path| storage().real_path(path);
        let is_autosave = name_of(path).ends_with(UNFINISHED) && real(path) == real(&store.saves().join(name_of(path)));
        let autosave = read(path).ok().filter(|_| is_autosave).map(|bytes| Autosave::read_as(path, &bytes));
        Self { kept: autosave.as_ref().map(|_| (tick, 0)), autosave, ..Self::default() }
    }

    /// For a game that came in a link.
    pub fn of_link() -> Self {
        Self { is_from_link: true, ..Self::default() }
    }

    /// Brings the autosave up to the end of `history`, wherever that is wound to. `changes_in` tells a level's unsaved changes.
    /// True if another window had played on from the autosave, so that there are now two.
    pub fn keep(
        &mut self,
        store: &Store,
        history: &History,
        changes_in: impl FnOnce(&Level) -> LevelChanges,
    ) -> Result<bool, String> {
        let is_played = history.end() > history.start();
        if history.game().is_solving() || !is_played && (!self.is_from_link || self.kept.is_some()) {
            return Ok(false);
        }
        let latest = history.latest();
        if latest.outcome() != Outcome::Undecided {
            return if is_played { self.finish(store).map(|()| false) } else { Ok(false) };
        }
        self.has_ended = false;
        let is_young = latest.tick().seconds() <= WORTH_KEEPING_SECONDS && self.kept.is_none() && !self.is_from_link;
        let moment = (latest.tick(), latest.hash());
        if is_young || self.kept == Some(moment) {
            return Ok(false);
        }
        if let Some((tick, _)) = self.kept.filter(|(tick, _)| *tick > moment.0) {
            self.ahead.extend(self.autosave.take().map(|autosave| (tick, autosave)));
        }
        let stem = file_stem(latest.level());
        let changes = changes_in(latest.level());
        let bytes = bytes_of(Stored::Save(latest.with_changes(changes).into()))?;
        let writer = store.lock()?;
        let fresh = || first_free(|number| store.saves().join(format!("{stem}-{number}{UNFINISHED}")));
        let is_second = Autosave::write(&mut self.autosave, &writer, &bytes, fresh)?;
        self.kept = Some(moment);
        for (_, passed) in self.ahead.extract_if(.., |(tick, _)| *tick <= moment.0) {
            passed.retire(&writer, Fate::Replaced)?;
        }
        let pointer = store.saves().join(LAST_GAME);
        let name = self.autosave.as_ref().map(|autosave| name_of(&autosave.path)).unwrap_or_default();
        if is_played && read(&pointer).as_deref() != Ok(name.as_bytes()) {
            writer.write(&pointer, name.as_bytes())?;
        }
        Ok(is_second)
    }

    /// Moves its autosaves to the bin, as the player goes back to an earlier save or to the start.
    pub fn give_up(self, store: &Store) -> Result<(), String> {
        if self.kept.is_some() { self.retire(&store.lock()?, Fate::Replaced) } else { Ok(()) }
    }

    fn retire(&self, writer: &Writer, fate: Fate) -> Result<(), String> {
        let mut all = self.ahead.iter().map(|(_, autosave)| autosave).chain(&self.autosave);
        all.try_for_each(|autosave| autosave.retire(writer, fate))
    }

    fn finish(&mut self, store: &Store) -> Result<(), String> {
        if self.has_ended {
            return Ok(());
        }
        let writer = store.lock()?;
        self.retire(&writer, Fate::Finished)?;
        writer.write(&store.saves().join(LAST_GAME), &[])?;
        *self = Self { has_ended: true, ..Self::default() };
        Ok(())
    }
}

/// The quick save of a level. Each level has one, so that saving one never loses another.
pub struct QuickSave {
    stem: String,
    path: PathBuf,
    /// As it was when this window last looked, if it was there.
    version: Option<u64>,
}

impl QuickSave {
    /// That of `level`, as it now is.
    pub fn of(store: &Store, level: &Level) -> Self {
        let stem = file_stem(level);
        let path = store.saves().join(format!("{stem}.save"));
        Self { version: version_at(&path), stem, path }
    }

    /// Its file, which need not be there.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The one that it replaces goes to the bin. A game that is over replaces none.
    pub fn save(&mut self, store: &Store, snapshot: Snapshot) -> Result<Saved, String> {
        let is_over = snapshot.outcome() != Outcome::Undecided;
        let bytes = bytes_of(Stored::Save(snapshot.into()))?;
        let writer = store.lock()?;
        let why_a_copy = match storage().has(&self.path) {
            _ if is_over => Some("the game is over"),
            true if version_at(&self.path) != self.version => {
                Some("another window has made a quick save of this level")
            }
            true => writer.copy_to_bin(&self.path, Fate::Replaced).map(|()| None)?,
            false => None,
        };
        let copy = |_| first_free(|number| store.saves().join(format!("{}-{number}.save", self.stem)));
        let path = why_a_copy.map_or_else(|| self.path.clone(), copy);
        writer.write(&path, &bytes)?;
        if !is_over {
            self.path = path.clone();
            self.version = Some(xxh3_64(&bytes));
        }
        Ok(Saved { path, why_a_copy })
    }

    /// Reads it.
    pub fn load(&mut self, builder: &GameBuilder) -> Result<Snapshot, String> {
        let none = || "There is no quick save of this level".to_owned();
        let bytes = read(&self.path).map_err(|why| if storage().has(&self.path) { why } else { none() })?;
        match builder.stored_from_bytes("the quick save", &bytes).map_err(crate::first_line)? {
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
        let autosaves = files_in(&self.saves()).into_iter().filter(|path| name_of(path).ends_with(UNFINISHED));
        let last = read(&self.saves().join(LAST_GAME)).ok();
        let is_last = |path: &PathBuf| last.as_ref().is_none_or(|last| *last == name_of(path).as_bytes());
        autosaves.filter(is_last).min_by_key(|path| storage().age(path))
    }

    /// Writes a replay of `history` under a new name.
    pub fn save_replay(&self, history: &History) -> Result<Saved, String> {
        let title = stem(&history.game().level().name);
        let bytes = bytes_of(Stored::Replay(history.replay()))?;
        let writer = self.lock()?;
        let path = first_free(|number| self.replays().join(format!("{title}-{number}.replay")));
        writer.write(&path, &bytes).map(|()| Saved { path, why_a_copy: None })
    }
}
