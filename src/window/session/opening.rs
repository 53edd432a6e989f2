//! The ways from one game to another, and the events by which other features hear of it.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_sim::{Command, Game, GameBuilder, History, Level, UnitId};

use super::{Edits, Jumped, KeepGame, Session, Submit};
use crate::open::Opened;
use crate::window::frame::Advance;
use crate::window::notices::{Notices, first_line};
use crate::window::states::Mode;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_file).add_observer(restart).add_observer(show_solution);
    app.add_systems(Update, renew_backdrop.in_set(Advance::Prepare));
}

/// Opens every level, saved game and replay, with the program's plugins.
#[derive(Resource, Deref)]
pub struct Builder(pub GameBuilder);

/// Plays a level, a saved game, a replay or a link, or says why it cannot.
#[derive(Event)]
pub struct OpenFile(pub PathBuf);

/// Plays the level from its start, with its edits.
#[derive(Event)]
pub struct Restart;

/// Starts again, and lets the level's solution play.
#[derive(Event)]
pub struct ShowSolution;

/// Another level has been opened. [`GameBegan`] follows.
#[derive(Event)]
pub struct LevelOpened {
    /// The level's file, if it was read from one.
    pub path: Option<PathBuf>,
}

/// The game that has just begun came in a link.
#[derive(Event)]
pub struct LinkOpened {
    pub unit: Option<UnitId>,
}

/// Another game is on screen, of this level or a new one.
#[derive(Event)]
pub struct GameBegan;

pub trait InitPerGame {
    /// Adds a resource that goes back to its default with each game.
    fn init_per_game<R: Resource + Default>(&mut self);
}

impl InitPerGame for App {
    fn init_per_game<R: Resource + Default>(&mut self) {
        self.init_resource::<R>();
        self.add_observer(|_: On<GameBegan>, mut commands: Commands| commands.insert_resource(R::default()));
    }
}

/// Puts a game on screen when there is none to leave.
pub fn open_first(commands: &mut Commands, opened: Opened, mode: Mode) {
    commands.insert_resource(Session::new(opened.history, mode, opened.divergence));
    commands.trigger(LevelOpened { path: opened.path });
    commands.trigger(GameBegan);
    if let Some(unit) = opened.link {
        commands.trigger(LinkOpened { unit });
    }
}

/// Leaves the game on screen for another. One that was under way is saved first.
fn open(commands: &mut Commands, opened: Opened, mode: Mode) {
    commands.trigger(KeepGame);
    open_first(commands, opened, mode);
    commands.trigger(Jumped);
    commands.set_state(mode.screen());
}

pub fn open_level(commands: &mut Commands, level: Arc<Level>, seed: u64, mode: Mode) {
    open(commands, Opened::of(Game::new(level, seed)), mode);
}

/// Plays the level from another point. Its edits stay, and so does how the player likes to look at it.
pub fn replace_game(commands: &mut Commands, game: Game) {
    commands.queue(move |world: &mut World| {
        let mut session = world.resource_mut::<Session>();
        *session = Session::new(History::new(game), session.mode, None);
    });
    commands.trigger(GameBegan);
    commands.trigger(Jumped);
}

fn open_file(file: On<OpenFile>, builder: Res<Builder>, mut notices: ResMut<Notices>, mut commands: Commands) {
    match crate::open::open(&builder, &file.0, None) {
        Ok(opened) => open(&mut commands, opened, Mode::Playing),
        Err(errors) => notices.tell(first_line(errors)),
    }
}

fn restart(_: On<Restart>, session: Res<Session>, edits: Res<Edits>, mut commands: Commands) {
    replace_game(&mut commands, Game::new(edits.level().clone(), session.game().seed()));
}

fn show_solution(_: On<ShowSolution>, session: Res<Session>, mut commands: Commands) {
    commands.trigger(KeepGame);
    commands.trigger(Restart);
    commands.trigger(Submit(Command::Solve));
    commands.set_state(session.mode.screen());
}

fn renew_backdrop(session: Res<Session>, mut commands: Commands) {
    if session.mode == Mode::Backdrop && session.is_over() {
        let game = session.game();
        replace_game(&mut commands, Game::new(game.level().clone(), game.seed().wrapping_add(1)));
    }
}
