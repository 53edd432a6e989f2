//! In a browser nothing but the program changes its files, so there is nothing to hear.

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
