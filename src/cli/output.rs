//! The files that a command writes. None takes the place of an older one until all are whole.

use std::io::Write;
use std::path::Path;

use ironwill_engine::Stored;
use ironwill_text::WholeFile;

use super::{Failure, inputs, interrupt};

pub(super) struct Output<'a> {
    pub(super) path: &'a Path,
    pub(super) file: WholeFile,
}

impl<'a> Output<'a> {
    pub(super) fn begin(path: &'a Path) -> Result<Self, Failure> {
        inputs::reserve(path)?;
        let file = WholeFile::create(path).map_err(Failure::writing(path))?;
        if let Some(temporary) = file.temporary() {
            interrupt::discard_on_exit(temporary);
        }
        Ok(Self { path, file })
    }

    pub(super) fn holding(mut self, stored: &Stored) -> Result<Self, Failure> {
        stored
            .to_bytes()
            .and_then(|bytes| self.file.write_all(&bytes))
            .map_err(Failure::writing(self.path))?;
        Ok(self)
    }
}

pub(super) fn finish_all(mut outputs: Vec<Output>) -> Result<(), Failure> {
    for Output { path, file } in &mut outputs {
        file.sync().map_err(Failure::writing(path))?;
    }
    for Output { path, file } in outputs {
        file.finish().map_err(Failure::writing(path))?;
    }
    Ok(())
}
