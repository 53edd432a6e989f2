//! The file from which a tournament that was stopped goes on.

use std::path::Path;

use ironwill_arena::Played;
use ironwill_text::{Diagnostic, Source, WholeFile};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    pairings: Played,
}

/// The pairings in the file, if there is one.
pub(super) fn read(path: &Path) -> Result<Played, Diagnostic> {
    if !path.exists() {
        return Ok(Played::new());
    }
    let is_sound = |contents: &Contents| {
        contents
            .pairings
            .values()
            .flatten()
            .all(|score| [0.0, 0.5, 1.0].contains(score))
    };
    let cause = match serde_json::from_str::<Contents>(Source::read(path)?.text()) {
        Ok(contents) if contents.format > FORMAT => {
            format!("format {} is newer than this program's", contents.format)
        }
        Ok(contents) if is_sound(&contents) => return Ok(contents.pairings),
        _ => "this is not the journal of a tournament".to_owned(),
    };
    Err(Diagnostic::of_file(
        &path.display().to_string(),
        cause,
        "remove it, or give another --journal",
    ))
}

/// With no pairings, there is no file.
pub(super) fn write(path: &Path, pairings: &Played) -> std::io::Result<()> {
    if pairings.is_empty() {
        return if path.exists() {
            std::fs::remove_file(path)
        } else {
            Ok(())
        };
    }
    let contents = Contents {
        format: FORMAT,
        pairings: pairings.clone(),
    };
    WholeFile::write_to(path, &serde_json::to_vec(&contents)?)
}
