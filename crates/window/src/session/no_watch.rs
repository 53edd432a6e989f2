//! In a browser only other tabs change the files, and the page tells of that.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Watch;

impl Watch {
    pub(super) fn start(_: &BTreeSet<PathBuf>) -> (Self, Option<Infallible>) {
        (Self, None)
    }

    pub(super) fn take_change(&self) -> bool {
        false
    }
}
