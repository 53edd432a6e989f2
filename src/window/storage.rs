//! What the window writes: quick saves, replays, and edited levels.

use std::path::{Path, PathBuf};

use ironwill_sim::{Game, Stored};

use super::Screen;

/// The platform's folder for a program's data, or else the working folder.
pub fn data_folder() -> PathBuf {
    directories::ProjectDirs::from("", "", "Ironwill")
        .map_or_else(PathBuf::new, |folders| folders.data_dir().to_owned())
}

impl Screen {
    /// One for each level, so that saving one never loses another.
    fn quick_save_path(&self) -> PathBuf {
        self.folder.join("saves").join(format!("{}.save", self.stem()))
    }

    fn stem(&self) -> String {
        let name = &self.session.game().level().name;
        name.to_lowercase().chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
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
        let paths = (1..).map(|number| self.folder.join("replays").join(format!("{}-{number}.replay", self.stem())));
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
    let written = std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| stored.write(path));
    written
        .map(|()| format!("Saved {}", path.display()))
        .map_err(|error| format!("Cannot write {}: {}", path.display(), error.kind()))
}
