//! The documents, on real files.

#![expect(clippy::unwrap_used, reason = "a test fails by a panic")]

mod disk;
mod files;
mod games;
mod levels;
mod nothing_is_lost;

use ironwill_content as _;
