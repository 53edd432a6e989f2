//! The files that a command writes. None takes the place of an older one until all are whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_sim::{Stored, WholeFile};

use super::{Failure, interrupt};

pub struct Output<'a> {
    pub path: &'a Path,
    pub file: WholeFile,
}

impl<'a> Output<'a> {
    pub fn begin(path: &'a Path) -> Result<Self, Failure> {
        let file = WholeFile::create(path).map_err(Failure::writing(path))?;
        file.draft().into_iter().for_each(interrupt::discard_on_exit);
        Ok(Self { path, file })
    }

    pub fn holding(mut self, stored: &Stored) -> Result<Self, Failure> {
        stored.to_bytes().and_then(|bytes| self.file.write_all(&bytes)).map_err(Failure::writing(self.path))?;
        Ok(self)
    }
}

pub fn finish_all(mut outputs: Vec<Output>) -> Result<(), Failure> {
    outputs.iter_mut().try_for_each(|Output { path, file }| file.settle().map_err(Failure::writing(path)))?;
    outputs.into_iter().try_for_each(|Output { path, file }| file.finish().map_err(Failure::writing(path)))
}

/// Refuses to let one file take the place of another of the same command.
pub fn distinct<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let mut taken = std::collections::BTreeSet::new();
    for path in paths.filter(|path| path.is_file() || !path.exists()) {
        if !taken.insert(path.canonicalize().or_else(|_| std::path::absolute(path))?) {
            return Err(Failure::Usage(format!(
                "{} is named twice, and would be overwritten; use another name",
                path.display()
            )));
        }
    }
    Ok(())
}
