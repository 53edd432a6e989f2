//! The standard rules as files that an editor can open, since they are built into the program.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use ironwill_language::{File, FileKind};
use ironwill_text::{Source, storage};
use xxhash_rust::xxh3::xxh3_64;

/// Each layer, with the path of its copy. The copies are written only when one is to be shown.
pub(crate) struct StandardRules(pub Vec<(PathBuf, Rc<File>)>);

impl StandardRules {
    pub fn new(layers: &[Source]) -> Self {
        // Each release has its own folder, so that two can run side by side.
        let hash = xxh3_64(String::from_iter(layers.iter().map(Source::text)).as_bytes());
        let folders = directories::ProjectDirs::from("", "", "Ironwill");
        let cache = folders.map_or_else(std::env::temp_dir, |own| own.cache_dir().to_owned());
        let folder = cache
            .canonicalize()
            .unwrap_or(cache)
            .join(format!("standard-{hash:016x}"));
        let copy = |source: &Source| {
            (
                folder.join(source.name()),
                Rc::new(File::new(source.clone(), FileKind::Rules)),
            )
        };
        Self(layers.iter().map(copy).collect())
    }

    pub fn get(&self, path: &std::path::Path) -> Option<&Rc<File>> {
        self.0
            .iter()
            .find(|(own, _)| own == path)
            .map(|(_, file)| file)
    }

    /// The copies are read-only, since a change to one would do nothing.
    pub fn write_copies(&self) -> io::Result<()> {
        for (path, file) in self.0.iter().filter(|(path, _)| !path.is_file()) {
            storage().write(path, file.source.text().as_bytes())?;
            let mut permissions = path.metadata()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(path, permissions)?;
        }
        Ok(())
    }
}
