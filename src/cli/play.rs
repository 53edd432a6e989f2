//! `ironwill play`.

use std::path::PathBuf;

use super::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level file, the name of a built-in level, a saved game or a replay
    level: PathBuf,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a replay to this file when the window is closed
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Keep a JSON description of what the window shows in this file, for scripts that drive it
    #[arg(long, value_name = "FILE")]
    status: Option<PathBuf>,
}

impl Arguments {
    pub fn demo() -> Self {
        Self { level: "harvest_defend".into(), seed: None, record: None, status: None }
    }
}

#[cfg(feature = "window")]
pub fn main(arguments: Arguments) -> Result<(), Failure> {
    let opened = super::open::open(&arguments.level, arguments.seed)?;
    crate::window::open(opened, arguments.record, arguments.status).map_err(|why| {
        Failure::Other(format!(
            "{why}; to play a level without a window, use: ironwill run {}",
            arguments.level.display()
        ))
    })
}

#[cfg(not(feature = "window"))]
pub fn main(arguments: Arguments) -> Result<(), Failure> {
    let level = arguments.level.display();
    Err(Failure::Other(format!(
        "this build has no window; build with the default features, or use: ironwill run {level}"
    )))
}
