//! The program, tested from outside.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod agents;
mod commands;
mod manual;
mod program;
mod shared_data;
mod socket;
mod stored;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
