//! The minds that a player has made. Each is a rule file, named after the mind.

use std::path::{Path, PathBuf};

use ironwill_text::{Source, storage};

use crate::Store;
use crate::store::{Writer, files_in, name_of, read, slug, unique_path};

/// The subfolder for minds that have been replaced or put away.
const EARLIER: &str = "earlier";

/// One of the player's minds.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedMind {
    /// Its file's name, without the extension.
    pub name: String,
    /// Its file.
    pub path: PathBuf,
    /// Whether it has been replaced or put away.
    pub is_earlier: bool,
}

impl SavedMind {
    /// Its rules.
    pub fn text(&self) -> Result<String, String> {
        let source = Source::read(&self.path).map_err(|error| error.summary())?;
        Ok(source.text().to_owned())
    }
}

impl Store {
    fn minds_folder(&self) -> PathBuf {
        self.data().join("minds")
    }

    /// The player's minds, by name.
    pub fn minds(&self) -> Vec<SavedMind> {
        let mind = |path: PathBuf| {
            path.extension()
                .filter(|ending| ending.eq_ignore_ascii_case("ron"))?;
            Some(SavedMind {
                name: path.file_stem()?.to_string_lossy().into_owned(),
                is_earlier: path
                    .parent()
                    .is_some_and(|folder| name_of(folder) == EARLIER),
                path,
            })
        };
        files_in(&self.minds_folder())
            .into_iter()
            .filter_map(mind)
            .collect()
    }

    /// Where the mind called `name` is kept.
    pub fn mind_path(&self, name: &str) -> PathBuf {
        self.minds_folder()
            .join(format!("{}.ron", slug(name.trim())))
    }

    /// Keeps `text` as the mind called `name`. One that had that name joins the earlier ones.
    pub fn save_mind(&self, name: &str, text: &str) -> Result<PathBuf, String> {
        let (writer, path) = (self.lock()?, self.mind_path(name));
        if storage().has(&path) && read(&path)? != text.as_bytes() {
            self.keep_earlier(&writer, &path)?;
        }
        writer.write(&path, text.as_bytes())?;
        Ok(path)
    }

    /// Moves `mind` to the earlier ones.
    pub fn put_mind_away(&self, mind: &SavedMind) -> Result<(), String> {
        let writer = self.lock()?;
        self.keep_earlier(&writer, &mind.path)?;
        writer.remove(&mind.path)
    }

    fn keep_earlier(&self, writer: &Writer, path: &Path) -> Result<(), String> {
        let copy = unique_path(&self.minds_folder().join(EARLIER).join(name_of(path)));
        writer.write(&copy, &read(path)?)
    }
}
