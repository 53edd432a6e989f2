//! Saved games and replays as files: a line of text, then compressed JSON.
//!
//! Stored state has its own types, so that the live state can change while old files still open.

mod blackboard;
mod contents;
mod convert;
mod format_1;
mod format_2;
mod groups;
mod link;
mod mind;
mod rule_state;
mod tasks;
mod units;
mod validate;
mod world;

use std::io::{self, Read};
use std::path::Path;

use ironwill_text::{Diagnostic, Diagnostics, WholeFile, storage};
use miniz_oxide::inflate::TINFLStatus;
use xxhash_rust::xxh3::xxh3_64;

use self::contents::Contents;
pub use self::link::Link;
use super::Replay;
use crate::game::{GameBuilder, Snapshot};

const MAGIC: &str = "IRONWILL ";
const FORMAT: u32 = 3;
/// The limit on a file's size, both packed and unpacked.
const MAX_BYTES: usize = 400 << 20;

/// The contents of a saved game or a replay file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Stored {
    /// A game to resume.
    Save(Box<Snapshot>),
    /// A game to watch.
    Replay(Replay),
}

impl Stored {
    /// Writes the file atomically, so that a failure leaves any old file intact.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        WholeFile::write_to(path, &self.to_bytes()?)
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let (kind, contents) = match self {
            Self::Save(snapshot) => ("save", Contents::of_save(snapshot)),
            Self::Replay(replay) => ("replay", Contents::of_replay(replay)),
        };
        let json = serde_json::to_vec(&contents)?;
        if json.len() > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let packed = miniz_oxide::deflate::compress_to_vec(&json, 3);
        let mut bytes = format!(
            "{MAGIC}{kind} format {FORMAT} {} {:016x}\n",
            packed.len(),
            xxh3_64(&packed)
        )
        .into_bytes();
        bytes.extend(packed);
        Ok(bytes)
    }
}

impl GameBuilder {
    /// Reads the save or replay at `path`. `None` if it does not start as such a file does, and so
    /// may be a level.
    pub fn read_stored(&self, path: &Path) -> Option<Result<Stored, Diagnostics>> {
        let mut file = storage()
            .is_file(path)
            .then(|| storage().open(path).ok())??
            .take(MAX_BYTES as u64);
        let mut bytes = Vec::new();
        file.by_ref()
            .take(MAGIC.len() as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        if bytes.is_empty() || !MAGIC.as_bytes().starts_with(&bytes) {
            return None;
        }
        let name = path.display().to_string();
        Some(match file.read_to_end(&mut bytes) {
            Ok(_) => self.stored_from_bytes(&name, &bytes),
            Err(error) => Err(Diagnostic::of_file(
                &name,
                format!("cannot read the file: {error}"),
                "try again",
            )
            .into()),
        })
    }

    /// Reads the bytes of a save or a replay. Errors call it `name`.
    pub fn stored_from_bytes(&self, name: &str, bytes: &[u8]) -> Result<Stored, Diagnostics> {
        let broken = |cause: &str| {
            Diagnostic::of_file(name, cause, "use another copy of it, or save it again")
        };
        let cut_off = || broken("the file is cut off");
        let damaged = || broken("the file is damaged");
        let end = bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .ok_or_else(cut_off)?;
        let header = String::from_utf8_lossy(&bytes[..end]);
        let packed = &bytes[end + 1..];
        let words: Vec<&str> = header.split(' ').collect();
        let format = words
            .get(3)
            .and_then(|word| word.parse::<u32>().ok())
            .unwrap_or(0);
        if format > FORMAT {
            let cause =
                format!("format {format} is newer than this program, which reads format {FORMAT}");
            return Err(Diagnostic::of_file(name, cause, "use a newer Ironwill").into());
        }
        let [
            "IRONWILL",
            kind @ ("save" | "replay"),
            "format",
            _,
            length,
            checksum,
        ] = words[..]
        else {
            return Err(damaged().into());
        };
        if length
            .parse()
            .is_ok_and(|length: usize| packed.len() < length)
        {
            return Err(cut_off().into());
        }
        if format == 0
            || u64::from_str_radix(checksum, 16) != Ok(xxh3_64(packed))
            || length.parse() != Ok(packed.len())
        {
            return Err(damaged().into());
        }
        let json = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MAX_BYTES).map_err(
            |error| match error.status {
                TINFLStatus::HasMoreOutput => broken(&format!(
                    "the file unpacks to more than {} MB",
                    MAX_BYTES >> 20
                )),
                _ => damaged(),
            },
        )?;
        // Checking the text once is quicker than checking each string in it.
        let json = String::from_utf8(json).map_err(|_| damaged())?;
        let contents: Contents = serde_json::from_str(&json).map_err(|_| damaged())?;
        drop(json);
        let mut replay = contents
            .into_replay(format, self)
            .map_err(|error| error.into_diagnostics(name))?;
        Ok(if kind == "save" {
            Stored::Save(Box::new(replay.keyframes.remove(0)))
        } else {
            Stored::Replay(replay)
        })
    }
}
