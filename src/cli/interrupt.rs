//! Ctrl-C, for commands that have files to finish.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// The status that a shell gives a program that Ctrl-C has ended.
pub const STATUS: u8 = 130;

static ASKED: AtomicBool = AtomicBool::new(false);
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, the first Ctrl-C only makes [`asked`] true. A second one ends the program.
pub fn catch() {
    let handler = || {
        if ASKED.swap(true, Ordering::Relaxed) {
            DRAFTS.lock().iter().flat_map(|drafts| drafts.iter()).for_each(|draft| drop(std::fs::remove_file(draft)));
            std::process::exit(STATUS.into());
        }
    };
    // Without a handler, Ctrl-C just ends the program.
    ctrlc::set_handler(handler).ok();
}

/// Has this file removed if a second Ctrl-C ends the program, which runs no destructors.
pub fn discard_on_exit(draft: &Path) {
    DRAFTS.lock().iter_mut().for_each(|drafts| drafts.push(draft.to_owned()));
}

pub fn asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}
