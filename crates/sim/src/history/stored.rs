//! Saved games and replays as files: a line of text, then compressed JSON.
//!
//! JSON names its fields, so a later release can read an older file and fill in what is new.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use miniz_oxide::inflate::TINFLStatus;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Replay, audit};
use crate::snapshot::State;
use crate::{Command, Diagnostic, Diagnostics, Files, Level, Snapshot, Tick, WholeFile};

const MAGIC: &str = "IRONWILL ";
const FORMAT: u32 = 1;
/// The most that a file may hold, before and after unpacking.
const MOST_BYTES: usize = 400 << 20;

/// What a binary file of Ironwill's holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Stored {
    /// A game to carry on with.
    Save(Box<Snapshot>),
    /// A game to watch.
    Replay(Replay),
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// Each version of the level that the game went through.
    levels: Vec<Files>,
    /// Each with its position in `levels`.
    keyframes: Vec<(usize, State)>,
    #[serde(default)]
    commands: Vec<(Tick, Command)>,
    #[serde(default)]
    hashes: Vec<(Tick, u64)>,
}

impl Stored {
    /// Writes it so that a failure leaves any old file whole.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        WholeFile::write_to(path, &self.to_bytes()?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let (sort, keyframes, commands, hashes) = match self {
            Self::Save(snapshot) => ("save", std::slice::from_ref(&**snapshot), Vec::new(), Vec::new()),
            Self::Replay(replay) => ("replay", &replay.keyframes[..], replay.commands.clone(), replay.hashes.clone()),
        };
        let mut contents = Contents { levels: Vec::new(), keyframes: Vec::new(), commands, hashes };
        for keyframe in keyframes {
            if contents.levels.last() != Some(&keyframe.level.files) {
                contents.levels.push(keyframe.level.files.clone());
            }
            let mut state = keyframe.state.clone();
            // The agents will not be there when the game is carried on with.
            if matches!(self, Self::Save(_)) {
                state.units.iter_mut().for_each(|parts| parts.blackboard.dismiss_agent());
                state.teams.iter_mut().for_each(|(_, team)| team.delegated = false);
            }
            contents.keyframes.push((contents.levels.len() - 1, state));
        }
        let json = serde_json::to_vec(&contents)?;
        if json.len() > MOST_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let packed = miniz_oxide::deflate::compress_to_vec(&json, 3);
        let mut bytes =
            format!("{MAGIC}{sort} format {FORMAT} {} {:016x}\n", packed.len(), xxh3_64(&packed)).into_bytes();
        bytes.extend(packed);
        Ok(bytes)
    }

    /// Reads the file at `path`. `None` if it does not start as such a file does, and so may be a level.
    pub fn read(path: &Path) -> Option<Result<Self, Diagnostics>> {
        let mut file = path.is_file().then(|| std::fs::File::open(path).ok())??.take(MOST_BYTES as u64);
        let mut bytes = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).ok()?;
        if bytes.is_empty() || !MAGIC.as_bytes().starts_with(&bytes) {
            return None;
        }
        let name = path.display().to_string();
        Some(match file.read_to_end(&mut bytes) {
            Ok(_) => Self::from_bytes(&name, &bytes),
            Err(error) => Err(Diagnostic::of_file(&name, format!("cannot read the file: {error}"), "try again").into()),
        })
    }

    /// Reads the bytes of a file. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Diagnostics> {
        let broken = |cause: &str| Diagnostic::of_file(name, cause, "use another copy of it, or save it again");
        let (cut_off, damaged) = (|| broken("the file is cut off"), || broken("the file is damaged"));
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(cut_off)?;
        let (header, packed) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
        let words: Vec<&str> = header.split(' ').collect();
        if let Some(format) = words.get(3).and_then(|word| word.parse::<u32>().ok()).filter(|&format| format > FORMAT) {
            let cause = format!("format {format} is newer than this program, which reads format {FORMAT}");
            return Err(Diagnostic::of_file(name, cause, "use a newer Ironwill").into());
        }
        let ["IRONWILL", sort @ ("save" | "replay"), "format", "1", length, checksum] = words[..] else {
            return Err(damaged().into());
        };
        if length.parse().is_ok_and(|length: usize| packed.len() < length) {
            return Err(cut_off().into());
        }
        if u64::from_str_radix(checksum, 16) != Ok(xxh3_64(packed)) || length.parse() != Ok(packed.len()) {
            return Err(damaged().into());
        }
        let json =
            miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MOST_BYTES).map_err(|error| {
                match error.status {
                    TINFLStatus::HasMoreOutput => {
                        broken(&format!("the file unpacks to more than {} MB", MOST_BYTES >> 20))
                    }
                    _ => damaged(),
                }
            })?;
        let Contents { levels, keyframes, commands, hashes } = serde_json::from_slice(&json).map_err(|_| damaged())?;
        let levels =
            levels.iter().map(|files| Level::from_files(files).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
        let keyframes =
            keyframes.into_iter().map(|(level, state)| Some(Snapshot { level: levels.get(level)?.clone(), state }));
        let mut keyframes =
            keyframes.collect::<Option<Vec<_>>>().filter(|keyframes| !keyframes.is_empty()).ok_or_else(damaged)?;
        let in_order = keyframes.is_sorted_by(|a, b| a.tick() < b.tick())
            && commands.is_sorted_by_key(|entry| entry.0)
            && hashes.is_sorted_by_key(|entry| entry.0);
        // A replay has a hash for every second, so the time that it takes to play grows in step with its size.
        let span = |last: &Snapshot| {
            last.tick().since(keyframes[0].tick()) <= hashes.len() as f32 + 1.0
                && hashes.last().is_none_or(|hash| hash.0 == last.tick())
        };
        let timeline = (!in_order || !keyframes.last().is_some_and(span)).then_some("the timeline");
        let same_tables = keyframes.windows(2).all(|pair| {
            Arc::ptr_eq(&pair[0].level, &pair[1].level) || pair[0].level.needs_restart_for(&pair[1].level).is_none()
        });
        let fault = timeline
            .or((!same_tables).then_some("the list of levels"))
            .or_else(|| keyframes.iter().find_map(|keyframe| audit::fault(&keyframe.state, &keyframe.level)));
        if let Some(part) = fault {
            return Err(broken(&format!("{part} in the file could not come from a game")).into());
        }
        Ok(if sort == "save" {
            Self::Save(Box::new(keyframes.remove(0)))
        } else {
            Self::Replay(Replay { keyframes, commands, hashes })
        })
    }
}
