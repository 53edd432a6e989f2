//! `ironwill play`.

use std::path::PathBuf;

use ironwill_engine::GameBuilder;

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, the name of a built-in level, a generated map such as random:rivers, a saved
    /// game, a replay or a link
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
    /// Open it in the level editor
    #[arg(long, conflicts_with_all = ["seed", "record", "menu"])]
    edit: bool,
    /// Open the menu, with the level playing behind it
    #[arg(long)]
    menu: bool,
    /// Have the level's solution play for the first team
    #[arg(long, conflicts_with = "edit")]
    solution: bool,
    #[command(flatten)]
    changes: super::changes::RuleFlags,
    #[command(flatten)]
    entries: super::entries::EntryFlags,
    #[command(flatten)]
    socket: super::listen::Arguments,
}

impl Arguments {
    pub(super) fn menu() -> Self {
        Self {
            level: "exhibition".into(),
            seed: None,
            record: None,
            status: None,
            edit: false,
            menu: true,
            solution: false,
            changes: Default::default(),
            entries: Default::default(),
            socket: Default::default(),
        }
    }
}

#[cfg(feature = "window")]
pub(super) fn main(builder: &GameBuilder, arguments: Arguments) -> Result<(), Failure> {
    use ironwill_lab::open::{GameOrigin, Opened};
    use ironwill_window::{Launch, Mode, WindowExit};

    let unsaved = |game| Opened::of(game, GameOrigin::None);
    let mut opened = match super::entries::challenge(builder, &arguments.level, arguments.seed)? {
        Some(game) => unsaved(game),
        None => arguments
            .changes
            .open(builder, &arguments.level, arguments.seed)?,
    };
    if let Some(game) = arguments
        .entries
        .game(builder, opened.history.game(), false)?
    {
        opened = unsaved(game);
    }
    if arguments.solution {
        opened.history.submit(ironwill_engine::Command::Solve);
    }
    arguments
        .record
        .iter()
        .chain(&arguments.status)
        .try_for_each(|path| super::inputs::reserve(path))?;
    let mode = match arguments {
        Arguments { edit: true, .. } => Mode::Editing,
        Arguments { menu: true, .. } => Mode::Backdrop,
        _ => Mode::Playing,
    };
    let bind = |address| {
        arguments.socket.bind(
            address,
            opened.history.game().level(),
            super::listen::Pacing::RealTime,
        )
    };
    let server = arguments.socket.listen.map(bind).transpose()?;
    ironwill_engine::use_threads(super::core_count());
    let launch = Launch {
        builder: builder.clone(),
        opened,
        mode,
        server,
        record: arguments.record,
        status: arguments.status,
    };
    match ironwill_window::run(launch) {
        Ok(WindowExit::Closed) => Ok(()),
        Ok(WindowExit::Interrupted) => Err(Failure::WindowInterrupted),
        Err(why) => Err(Failure::Other(format!(
            "{why}; to play a level without a window, use: ironwill run {}",
            arguments.level.display()
        ))),
    }
}

#[cfg(not(feature = "window"))]
pub(super) fn main(_: &GameBuilder, arguments: Arguments) -> Result<(), Failure> {
    let level = arguments.level.display();
    Err(Failure::Other(format!(
        "this build has no window; build with the default features, or use: ironwill run {level}"
    )))
}
