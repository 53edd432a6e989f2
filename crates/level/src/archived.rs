//! A level that comes together with its rule files and maps, as in a zip.

use std::collections::BTreeMap;

use ironwill_text::{Archive, Diagnostic, Source};

use crate::files::FileSource;

impl FileSource {
    /// The level at `path`, and all that it could name. The name of each starts with `prefix`.
    pub(super) fn of_archive(
        archive: &Archive,
        path: &str,
        prefix: &str,
    ) -> Result<(Source, FileSource), Diagnostic> {
        let source =
            |path: &str, bytes: &[u8]| Source::from_bytes(&format!("{prefix}{path}"), bytes);
        let level = source(path, archive.0.get(path).map_or(&[], |bytes| bytes))?;
        let texts = archive.0.iter().filter(|(path, _)| {
            [".ron", ".map"]
                .iter()
                .any(|end| path.to_lowercase().ends_with(end))
        });
        let others = texts.map(|(other, bytes)| (relative(path, other), source(other, bytes)));
        Ok((level, FileSource::Archived(BTreeMap::from_iter(others))))
    }
}

/// The path of `file` from the folder of `level`.
fn relative(level: &str, file: &str) -> String {
    let mut folder = Vec::from_iter(level.split('/'));
    folder.pop();
    let shared = folder
        .iter()
        .zip(file.split('/'))
        .take_while(|(own, other)| *own == other)
        .count();
    let up = std::iter::repeat_n("..", folder.len() - shared);
    Vec::from_iter(up.chain(file.split('/').skip(shared))).join("/")
}
