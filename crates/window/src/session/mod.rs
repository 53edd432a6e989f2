//! The game on screen: its past, its clock, its files, and the ways from one game to another.

#[cfg_attr(target_arch = "wasm32", path = "no_agents.rs")]
mod agents;
mod autosave;
mod clock;
mod earlier_draft;
mod edits;
mod opening;
mod reload;
mod saves;
#[cfg_attr(target_arch = "wasm32", path = "no_watch.rs")]
mod watch;

use bevy::prelude::*;
use ironwill_documents::GameDocument;
use ironwill_engine::{Command, Divergence, Game, History};
use ironwill_level::Outcome;
use ironwill_rules::Tick;

pub use self::agents::Agents;
pub use self::autosave::{AutosaveAll, ClosedLevels, LeaveGame};
pub use self::clock::{Clock, Seek, StepBack, StepForward, Submit};
pub use self::earlier_draft::EarlierDraft;
#[cfg(target_arch = "wasm32")]
pub use self::edits::Refresh;
pub use self::edits::{Edits, LevelEdit, Revised, SaveLevel};
use self::opening::replace_game;
pub use self::opening::{
    BackToTheEditor, Builder, GameBegan, InitPerGame, LevelOpened, LinkOpened, OpenDraft, OpenFile,
    Reopen, Restart, ShowSolution, WatchGame, open_document, open_first, open_level,
};
pub use self::saves::{QuickLoad, QuickSave, SaveReplay, write_replay};
use crate::drop_hook::DropHook;
use crate::frame::{GameTick, InTick};
use crate::states::{Mode, Screen};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        opening::plugin,
        clock::plugin,
        edits::plugin,
        reload::plugin,
        saves::plugin,
        agents::plugin,
    ));
    app.add_plugins((autosave::plugin, earlier_draft::plugin));
    app.add_systems(GameTick, play_tick.in_set(InTick::Play));
}

#[derive(Resource)]
pub struct Session {
    history: History,
    mode: Mode,
    /// Where the replay that is being watched first diverges from how this release plays.
    divergence: Option<Divergence>,
    /// Where the replay that is being watched ends. A command, or playing on, makes it a game.
    replay_end: Option<Tick>,
    /// The game's autosave document. `None` once the player has left the game.
    document: Option<GameDocument>,
    pub drop_hook: DropHook<Self>,
}

impl Drop for Session {
    fn drop(&mut self) {
        std::mem::take(&mut self.drop_hook).run(self);
    }
}

/// The game has jumped to another time than its next tick.
#[derive(Event)]
pub struct TimeJumped;

impl Session {
    fn new(
        history: History,
        mode: Mode,
        divergence: Option<Divergence>,
        document: GameDocument,
    ) -> Self {
        let replay_end = (history.end() > history.start()).then(|| history.end());
        Self {
            history,
            mode,
            divergence,
            replay_end,
            document: Some(document),
            drop_hook: default(),
        }
    }

    pub fn game(&self) -> &Game {
        self.history.game()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn divergence(&self) -> Option<Divergence> {
        self.divergence
    }

    pub fn began_as_replay(&self) -> bool {
        self.replay_end.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.game().outcome() != Outcome::Undecided
    }

    /// The name of the level, if it is a built-in one.
    pub fn built_in_name(&self) -> Option<&'static str> {
        self.game().level().built_in_name()
    }

    /// Submits a command for the next tick. Unlike [`Submit`], this plays no tick while the game is
    /// paused.
    pub fn submit(&mut self, command: Command) {
        self.history.submit(command);
    }
}

fn play_tick(mut session: ResMut<Session>) {
    session.history.step();
}

/// A run condition: time passes in play, and for the backdrop behind the first menu.
fn time_passes(screen: Res<State<Screen>>, session: Res<Session>) -> bool {
    *screen.get() == Screen::Play || session.mode == Mode::Backdrop
}
