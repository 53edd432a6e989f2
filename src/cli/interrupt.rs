//! Ctrl-C, for commands that have files to finish.

use std::sync::atomic::{AtomicBool, Ordering};

/// The status that a shell gives a program that Ctrl-C has ended.
pub const STATUS: u8 = 130;

static ASKED: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C only makes [`asked`] true. A second one ends the program.
pub fn catch() {
    let handler = || {
        if ASKED.swap(true, Ordering::Relaxed) {
            std::process::exit(STATUS.into());
        }
    };
    // Without a handler, Ctrl-C just ends the program.
    ctrlc::set_handler(handler).ok();
}

pub fn asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}
