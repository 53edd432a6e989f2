//! The files that the playground has a tab for.

use std::path::Path;

use ironwill_documents::{LevelDocument, OWN_FILE};
use ironwill_text::Source;

pub(super) struct FileTab {
    /// The file's path, relative to the level's folder.
    pub path: String,
    /// The text as it is on screen.
    pub source: Source,
    /// The standard rules are read-only. A level changes them in its own `rules`.
    pub is_standard: bool,
}

impl FileTab {
    /// The level's own file comes first.
    pub fn all_of(document: &LevelDocument) -> Vec<Self> {
        let files = &document.level().files;
        let paths = [OWN_FILE]
            .into_iter()
            .chain(files.others.keys().map(String::as_str));
        let own = paths.filter_map(|path| {
            Some(Self {
                path: path.into(),
                source: document.source(path)?,
                is_standard: false,
            })
        });
        let standard = files.standard.iter().map(|source| Self {
            path: source.name().into(),
            source: source.clone(),
            is_standard: true,
        });
        own.chain(standard).collect()
    }

    pub fn title(&self) -> String {
        match Path::new(&self.path).file_stem() {
            Some(stem) => stem.to_string_lossy().into_owned(),
            None => "Level".to_owned(),
        }
    }
}
