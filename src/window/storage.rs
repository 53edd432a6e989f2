//! What the window writes: quick saves, replays, and edited levels.

use std::io;
use std::path::{Path, PathBuf};

use ironwill_sim::{Game, Outcome, Stored, WholeFile};

use super::{Mode, Screen};

pub struct Folders {
    pub data: PathBuf,
    pub config: PathBuf,
}

impl Folders {
    /// The platform's folders for a program, or else the working folder.
    pub fn of_platform() -> Self {
        let folders = directories::ProjectDirs::from("", "", "Ironwill");
        let [data, config] =
            folders.map(|folders| [folders.data_dir(), folders.config_dir()].map(Path::to_owned)).unwrap_or_default();
        Self { data, config }
    }
}

/// A title as part of a file's name.
pub fn stem(title: &str) -> String {
    title.to_lowercase().chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
}

impl Screen {
    /// One for each level, so that saving one never loses another.
    fn quick_save_path(&self) -> PathBuf {
        self.folder.join("saves").join(format!("{}.save", self.save_stem()))
    }

    fn save_stem(&self) -> String {
        let level = self.session.game().level();
        if self.built_in_name().is_some() {
            return stem(&level.name);
        }
        // Two files can have one title, as a copy and its original do, so the name has a hash of the path too.
        let path = std::path::absolute(level.files.level.name()).unwrap_or_default();
        let hash = xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes()) as u32;
        format!("{}-{hash:08x}", stem(&level.name))
    }

    /// Saves a game that is being left unfinished, beside its quick save.
    pub fn keep_game_in_progress(&mut self) {
        const WORTH_KEEPING_SECONDS: f64 = 20.0;
        let game = self.session.game();
        // Watching a replay must not cost the player a game of the same level that was left earlier.
        let is_only_watched = self.replay_end == Some(self.session.history.end());
        if self.mode == Mode::Playing
            && !is_only_watched
            && game.outcome() == Outcome::Undecided
            && game.tick().seconds() > WORTH_KEEPING_SECONDS
        {
            let path = self.folder.join("saves").join(format!("{}-unfinished.save", self.save_stem()));
            self.session.notices.extend(store(&Stored::Save(game.snapshot().into()), &path).err());
        }
    }

    /// Saves a copy of a draft that is being dropped with changes.
    pub fn keep_unsaved_draft(&mut self) {
        if let Some(draft) = self.draft.take().filter(|draft| draft.is_unsaved()) {
            let kept = draft.save_copy(&self.folder.join("levels"));
            let notice = kept.map(|path| format!("The level that was in the editor is kept as {}", path.display()));
            self.session.notices.push(notice.unwrap_or_else(|errors| errors.to_string()));
        }
    }

    pub fn quick_save(&mut self) {
        let saved = store(&Stored::Save(self.session.game().snapshot().into()), &self.quick_save_path());
        self.session.notices.push(saved.unwrap_or_else(|error| error));
    }

    pub fn quick_load(&mut self) {
        let notice = match Stored::read(&self.quick_save_path()) {
            Some(Ok(Stored::Save(snapshot))) => {
                self.replace_game(Game::from_snapshot(&snapshot));
                self.session.paused = true;
                "Loaded the quick save".to_owned()
            }
            Some(Err(errors)) => errors.to_string(),
            _ => "There is no quick save of this level".to_owned(),
        };
        self.session.notices.push(notice);
    }

    pub fn save_replay(&mut self) {
        let title = stem(&self.session.game().level().name);
        let paths = (1..).map(|number| self.folder.join("replays").join(format!("{title}-{number}.replay")));
        let saved = self.write_replay(&paths.into_iter().find(|path| !path.exists()).unwrap_or_default());
        self.session.notices.push(saved.unwrap_or_else(|error| error));
    }

    pub fn write_replay(&self, path: &Path) -> Result<String, String> {
        store(&Stored::Replay(self.session.history.replay()), path)
    }

    pub fn save_level(&mut self) {
        let saved = self.session.workbench.save(&self.folder.join("levels"));
        self.session.take_over_edits();
        self.session.notices.push(match saved {
            Ok(path) => format!("Saved {}", path.display()),
            Err(errors) => format!("Not saved: {}", errors.0.first().map_or("", |error| &error.cause)),
        });
    }
}

fn store(stored: &Stored, path: &Path) -> Result<String, String> {
    write(path, stored.to_bytes()).map(|()| format!("Saved {}", path.display()))
}

/// Writes a whole file, and makes its folder first. The error is in words for the player.
pub fn write(path: &Path, contents: io::Result<impl AsRef<[u8]>>) -> Result<(), String> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| WholeFile::write_to(path, contents?.as_ref()))
        .map_err(|error| format!("Cannot write {}: {}", path.display(), error.kind()))
}

/// As much of an error as a notice has room for.
pub fn first_line(error: impl ToString) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}
