//! A level that comes together with its rule files and maps, as in a zip.

use std::collections::BTreeMap;

use super::files::Shelf;
use crate::text::{Archive, Diagnostic, Source};

impl Archive {
    /// The paths of the levels in it.
    pub fn levels(&self) -> Vec<&str> {
        let is_level = |(path, bytes): &(&String, &Vec<u8>)| {
            path.to_lowercase().ends_with(".ron") && Source::from_bytes(path, bytes).is_ok_and(|text| text.is_level())
        };
        self.0.iter().filter(is_level).map(|(path, _)| path.as_str()).collect()
    }

    /// The path of its level, if it has just one. Errors call it `name`.
    pub fn only_level(&self, name: &str) -> Result<&str, Diagnostic> {
        match self.levels()[..] {
            [level] => Ok(level),
            [] => Err(Diagnostic::of_file(name, "there is no level in this zip", "put the level's .ron file in it")),
            ref all => {
                let cause = format!("this zip holds {} levels", all.len());
                Err(Diagnostic::of_file(name, cause, "unpack it and name one, or drop it on the game's window"))
            }
        }
    }

    /// The level at `path`, and all that it could name. The name of each starts with `prefix`.
    pub(super) fn shelve(&self, path: &str, prefix: &str) -> Result<(Source, Shelf), Diagnostic> {
        let source = |path: &str, bytes: &[u8]| Source::from_bytes(&format!("{prefix}{path}"), bytes);
        let level = source(path, self.0.get(path).map_or(&[], |bytes| bytes))?;
        let texts =
            self.0.iter().filter(|(path, _)| [".ron", ".map"].iter().any(|end| path.to_lowercase().ends_with(end)));
        let others = texts.map(|(other, bytes)| (relative(path, other), source(other, bytes)));
        Ok((level, Shelf::Archived(BTreeMap::from_iter(others))))
    }
}

/// The path of `file` from the folder of `level`.
fn relative(level: &str, file: &str) -> String {
    let mut folder = Vec::from_iter(level.split('/'));
    folder.pop();
    let shared = folder.iter().zip(file.split('/')).take_while(|(own, other)| *own == other).count();
    let up = std::iter::repeat_n("..", folder.len() - shared);
    Vec::from_iter(up.chain(file.split('/').skip(shared))).join("/")
}
