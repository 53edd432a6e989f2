//! The text of a level and of all that it rests on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ironwill_mind::Mistake;
use ironwill_text::{Diagnostic, Source, fix_for_foreign_name, storage};
use serde::{Deserialize, Serialize};

use crate::builtin;

/// The most files that one level can include.
const MAX_FILES: usize = 64;
/// The most that they can hold together.
const MAX_BYTES: usize = 32 << 20;

/// Every file of a level. A saved game holds these, so it opens whatever has become of the
/// originals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Files {
    /// The standard rules, layer by layer.
    pub standard: Vec<Source>,
    /// The level itself.
    pub level: Source,
    /// Included rules and maps, by their path from the level's folder.
    pub others: BTreeMap<String, Source>,
    /// Rules that lie over all of the level's own, in order.
    #[serde(default)]
    pub overrides: Vec<Override>,
}

/// A file of rules that is laid over a level from outside, as `--rules` does. Its `include` is not
/// followed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// The name of the only team that it is for.
    pub team: Option<String>,
    /// The rules.
    pub source: Source,
}

/// Where the files that a level names come from.
#[derive(Clone, Debug)]
pub(super) enum FileSource {
    Folder(PathBuf),
    BuiltIn,
    Stored(BTreeMap<String, Source>),
    /// One that cannot be read matters only if the level names it.
    Archived(BTreeMap<String, Result<Source, Diagnostic>>),
}

impl FileSource {
    pub fn beside(file: &Path) -> Self {
        Self::Folder(file.parent().unwrap_or(Path::new("")).to_owned())
    }

    /// Whether the file lies outside the level's folder once links are followed, and so may be
    /// private.
    pub fn is_outside(&self, path: &str) -> bool {
        let Self::Folder(folder) = self else {
            return false;
        };
        let real = |path: &str| storage().real_path(&Path::new(".").join(folder).join(path));
        real(path)
            .zip(real(""))
            .is_none_or(|(file, folder)| !file.starts_with(folder))
    }
}

impl Files {
    pub(super) fn of(level: Source) -> Self {
        Self {
            standard: builtin::standard_rules(),
            level,
            others: BTreeMap::new(),
            overrides: Vec::new(),
        }
    }

    /// Takes the standard rules out, if they are this release's.
    pub fn leave_out_standard(&mut self) {
        if self.standard == builtin::standard_rules() {
            self.standard.clear();
        }
    }

    /// Gives it this release's standard rules, if it has none.
    pub fn fill_in_standard(&mut self) {
        if self.standard.is_empty() {
            self.standard = builtin::standard_rules();
        }
    }

    /// Adds the file that the one at `beside` calls `name`, and returns its path and text.
    ///
    /// Only one ending is allowed, so that a level from a stranger cannot have any file quoted in
    /// an error.
    pub(super) fn fetch(
        &mut self,
        file_source: &FileSource,
        beside: &str,
        name: &str,
        ending: &str,
    ) -> Result<(String, Source), Mistake> {
        let mistake = |cause: String, fix: &str| Mistake::new(cause, fix).word(name);
        if !name.to_lowercase().ends_with(ending) {
            let fix = fix_for_foreign_name(name, ending)
                .unwrap_or("name such a file, or rename this one".to_owned());
            return Err(mistake(format!("{name:?} does not end in {ending}"), &fix));
        }
        let path = join(beside, name);
        if let Some(source) = self.others.get(&path) {
            return Ok((path, source.clone()));
        }
        if self.others.len() >= MAX_FILES {
            return Err(mistake(
                format!("the level uses more than {MAX_FILES} files"),
                "merge some",
            ));
        }
        let missing = || {
            mistake(
                format!("there is no file {name:?}"),
                "give its path from the folder of this file",
            )
        };
        let unusable = |error: Diagnostic| {
            mistake(
                format!("{name:?} cannot be used: {}", error.cause),
                &error.fix,
            )
        };
        let source = match file_source {
            FileSource::Folder(folder) if !storage().is_file(&folder.join(&path)) => {
                return Err(missing());
            }
            FileSource::Folder(folder) => Source::read(&folder.join(&path)).map_err(unusable)?,
            FileSource::Archived(files) => {
                // Files that were picked one by one have lost their folders. Each stands for one
                // path only.
                let is_free = |file: &&Result<Source, _>| {
                    self.others.values().all(|used| Ok(used) != file.as_ref())
                };
                let found = files
                    .get(&path)
                    .or_else(|| files.get(path.rsplit('/').next()?).filter(is_free));
                found.cloned().ok_or_else(missing)?.map_err(unusable)?
            }
            FileSource::BuiltIn => builtin::file(&path).ok_or_else(missing)?,
            FileSource::Stored(files) => files
                .get(&path)
                .cloned()
                .or_else(|| builtin::file(&path))
                .ok_or_else(missing)?,
        };
        if self
            .others
            .values()
            .chain([&source])
            .map(|file| file.text().len())
            .sum::<usize>()
            > MAX_BYTES
        {
            return Err(mistake(
                format!(
                    "the files that the level uses hold more than {} MB",
                    MAX_BYTES >> 20
                ),
                "make them smaller",
            ));
        }
        self.others.insert(path.clone(), source.clone());
        Ok((path, source))
    }
}

/// The path of `name`, which is given from the folder of the file at `beside`.
fn join(beside: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    if Path::new(&name).is_absolute() {
        return name;
    }
    let mut parts: Vec<&str> = beside.split('/').collect();
    parts.pop();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." && parts.last().is_some_and(|last| !["..", ""].contains(last)) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}
