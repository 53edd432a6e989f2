//! Ctrl-C, for commands that have files to finish.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// The status that a shell gives a program that Ctrl-C has ended.
pub(super) const STATUS: u8 = 130;

static ASKED: AtomicBool = AtomicBool::new(false);
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, the first Ctrl-C only makes [`asked`] true. A second one ends the program.
pub(super) fn catch() {
    let handler = || {
        if ASKED.swap(true, Ordering::Relaxed) {
            remove_temporaries();
            std::process::exit(STATUS.into());
        }
    };
    // Without a handler, Ctrl-C just ends the program.
    ctrlc::set_handler(handler).ok();
}

/// Has this file removed if a second Ctrl-C ends the program, which runs no destructors.
pub(super) fn discard_on_exit(temporary: &Path) {
    if let Ok(mut temporaries) = TEMPORARIES.lock() {
        temporaries.push(temporary.to_owned());
    }
}

fn remove_temporaries() {
    let Ok(temporaries) = TEMPORARIES.lock() else {
        return;
    };
    for temporary in temporaries.iter() {
        std::fs::remove_file(temporary).ok();
    }
}

pub(super) fn asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}
