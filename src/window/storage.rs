//! Where the window keeps its files, and how it writes them.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use ironwill_sim::storage;

#[derive(Resource, Clone, Default)]
pub struct Folders {
    data: PathBuf,
    config: PathBuf,
}

impl Folders {
    pub fn new(data: &Path, config: &Path) -> Self {
        Self { data: data.to_owned(), config: config.to_owned() }
    }

    /// The platform's folders for a program, or else the working folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn of_platform() -> Self {
        match directories::ProjectDirs::from("", "", "Ironwill") {
            Some(folders) => Self::new(folders.data_dir(), folders.config_dir()),
            None => Self::default(),
        }
    }

    /// The page keeps what is in this folder.
    #[cfg(target_arch = "wasm32")]
    pub fn of_platform() -> Self {
        Self::new(Path::new("ironwill"), Path::new("ironwill"))
    }

    /// The folder that holds the levels, saves and replays.
    pub fn data(&self) -> &Path {
        &self.data
    }

    pub fn levels(&self) -> PathBuf {
        self.data.join("levels")
    }

    pub fn saves(&self) -> PathBuf {
        self.data.join("saves")
    }

    pub fn replays(&self) -> PathBuf {
        self.data.join("replays")
    }

    /// Where text that has been typed in the playground is kept.
    pub fn typing(&self) -> PathBuf {
        self.data.join("playground")
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("settings.ron")
    }
}

/// A title as part of a file's name.
pub fn stem(title: &str) -> String {
    title.to_lowercase().chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
}

/// Writes a whole file, and makes its folder first. The error is in words for the player.
pub fn write(path: &Path, contents: io::Result<impl AsRef<[u8]>>) -> Result<(), String> {
    contents
        .and_then(|contents| storage().write(path, contents.as_ref()))
        .map_err(|error| format!("Cannot write {}: {}", path.display(), error.kind()))
}

/// The first of the paths that `numbered` gives for 1, 2 and so on at which there is nothing yet.
pub fn first_free(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !storage().has(path)).unwrap_or_default()
}

/// What the player is told of an attempt to save.
pub fn saved_notice(saved: Result<PathBuf, String>) -> String {
    match saved {
        Ok(path) => format!("Saved {}", path.display()),
        Err(why) => why,
    }
}
