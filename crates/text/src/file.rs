//! Writing a file so that a failure leaves the old one whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that takes the place of its path only when it is finished.
pub struct WholeFile {
    writer: BufWriter<File>,
    /// `None` for a pipe or a device, which can only be written as it is.
    temporary: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts the file that is to stand at `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = path.metadata().ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return Ok(Self {
                writer: BufWriter::new(File::create(path)?),
                temporary: None,
            });
        }
        if let Some(existing) = &existing {
            // Renaming a draft over it would need no leave to write to it.
            if existing.permissions().readonly() {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "the file is read-only",
                ));
            }
            File::options().write(true).open(path)?;
        }
        let path = resolve_links(path)?;
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let create =
            |temporary: &Path| File::options().write(true).create_new(true).open(temporary);
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".ironwill-")
            .make_in(folder, create)?
            .into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            writer: BufWriter::new(file),
            temporary: Some((temporary, path)),
        })
    }

    /// Where it is being written until it is finished, unless that is a pipe or a device.
    pub fn temporary(&self) -> Option<&Path> {
        self.temporary.as_ref().map(|(temporary, _)| &**temporary)
    }

    /// Writes all of a file at once.
    pub fn write_to(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes)?;
        file.finish()
    }

    /// Makes sure that all of it is on the disk. A command that writes several files does this for
    /// each before it finishes any.
    pub fn sync(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if self.temporary.is_some() {
            self.writer.get_ref().sync_all()
        } else {
            Ok(())
        }
    }

    /// Puts the file in place. Dropping it without this leaves nothing behind.
    pub fn finish(mut self) -> io::Result<()> {
        self.sync()?;
        let Some((temporary, path)) = self.temporary else {
            return Ok(());
        };
        drop(self.writer);
        temporary.persist(path).map_err(|error| error.error)
    }
}

/// Through a link, it is the file behind the link that is written, even if there is none yet.
fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
