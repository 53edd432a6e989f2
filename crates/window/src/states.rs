//! Which screen is up, and what the game on it is for.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// The menu covers whatever game there is.
    #[default]
    Menu,
    Play,
    Editor,
}

/// What a game is for. The mode stays the same while the menu covers the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The game plays by itself behind the first menu.
    Backdrop,
    /// The player plays it.
    Playing,
    /// The game shows the draft level at its first tick.
    Editing,
    /// The game is a play test of the draft level.
    Trying,
}

impl Mode {
    /// The screen that such a game is shown on.
    pub(super) fn screen(self) -> Screen {
        match self {
            Self::Backdrop => Screen::Menu,
            Self::Playing | Self::Trying => Screen::Play,
            Self::Editing => Screen::Editor,
        }
    }

    /// Whether the player gives orders in this mode.
    pub(super) fn is_played(self) -> bool {
        self.screen() == Screen::Play
    }
}
