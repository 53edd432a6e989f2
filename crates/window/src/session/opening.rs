//! Switching from one game to another, and the events that tell other features of it.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ironwill_arena::Challenge;
use ironwill_documents::{GameDocument, LevelDocument, Store, first_line};
use ironwill_engine::{Command, Game, GameBuilder, History};
use ironwill_lab::open::{GameOrigin, Opened};
use ironwill_level::Level;
use ironwill_rules::UnitId;

use super::autosave::{AutosaveAll, ClosedLevels, DiscardGame, LeaveGame};
use super::{Edits, Session, Submit, TimeJumped};
use crate::arena::OpenChallenge;
use crate::frame::Advance;
use crate::notices::Notices;
use crate::states::Mode;
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_file)
        .add_observer(open_draft)
        .add_observer(reopen)
        .add_observer(back_to_the_editor);
    app.add_observer(restart)
        .add_observer(show_solution)
        .add_observer(watch_game);
    app.add_systems(Update, restart_backdrop.in_set(Advance::Prepare));
}

/// Opens every level, saved game and replay, with the program's plugins.
#[derive(Resource, Deref)]
pub struct Builder(pub GameBuilder);

/// Plays a level, a saved game, a replay or a link, or says why it cannot.
#[derive(Event)]
pub struct OpenFile(pub PathBuf);

/// Opens the draft at this path.
#[derive(Event)]
pub struct OpenDraft(pub PathBuf, pub Mode);

/// Starts the level that is open, with its changes and their undo history, in another mode.
#[derive(Event)]
pub struct Reopen(pub Mode);

/// Goes back to the level that was last in the editor.
#[derive(Event)]
pub struct BackToTheEditor;

/// Plays the level from its start, with its edits.
#[derive(Event)]
pub struct Restart;

/// Starts again, and lets the level's solution play.
#[derive(Event)]
pub struct ShowSolution;

/// Plays this level and seed in place of the game. The open level's edits wait for the next.
#[derive(Event)]
pub struct WatchGame(pub Arc<Level>, pub u64);

/// Another level has been opened, or the same in another mode. [`GameBegan`] follows.
#[derive(Event)]
pub struct LevelOpened;

/// The game that has just begun came in a link.
#[derive(Event)]
pub struct LinkOpened {
    pub unit: Option<UnitId>,
    /// Whether it came as the text of a level.
    pub is_text: bool,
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
        self.add_observer(|_: On<GameBegan>, mut commands: Commands| {
            commands.insert_resource(R::default())
        });
    }
}

/// The documents of a game that has been read.
fn documents_of(
    opened: &Opened,
    builder: &GameBuilder,
    store: &Store,
) -> (LevelDocument, GameDocument) {
    let game = opened.history.game();
    let level = game.level().clone();
    match &opened.origin {
        GameOrigin::None => (LevelDocument::new(level, None), default()),
        GameOrigin::Level(path) => (LevelDocument::new(level, Some(path.clone())), default()),
        GameOrigin::Save(path, changes) => (
            LevelDocument::of_save(builder, level, changes.as_ref()),
            GameDocument::resumed(store, path, game.tick()),
        ),
        GameOrigin::Text => (
            LevelDocument::of_link(builder, level, None),
            GameDocument::of_link(),
        ),
        GameOrigin::Link(_, changes) => (
            LevelDocument::of_link(builder, level, changes.as_ref()),
            GameDocument::of_link(),
        ),
    }
}

/// Puts a game on screen when there is none to leave.
pub fn open_first(world: &mut World, opened: Opened, mode: Mode) {
    let (level, game) = documents_of(
        &opened,
        world.resource::<Builder>(),
        world.resource::<Folders>(),
    );
    world.insert_resource(Edits::new(level));
    begin(&mut world.commands(), opened, game, mode);
    world.flush();
}

fn begin(commands: &mut Commands, opened: Opened, document: GameDocument, mode: Mode) {
    commands.insert_resource(Session::new(
        opened.history,
        mode,
        opened.divergence,
        document,
    ));
    commands.trigger(LevelOpened);
    commands.trigger(GameBegan);
    match opened.origin {
        GameOrigin::Link(unit, _) => commands.trigger(LinkOpened {
            unit,
            is_text: false,
        }),
        GameOrigin::Text => commands.trigger(LinkOpened {
            unit: None,
            is_text: true,
        }),
        _ => {}
    }
}

/// Replaces the game on screen, and its level too if `level` is given. Both are autosaved first.
fn switch_to(
    commands: &mut Commands,
    opened: Opened,
    level: Option<LevelDocument>,
    game: GameDocument,
    mode: Mode,
) {
    commands.trigger(AutosaveAll);
    if let Some(level) = level {
        commands.queue(move |world: &mut World| ClosedLevels::replace_current(world, level));
    }
    begin(commands, opened, game, mode);
    commands.trigger(TimeJumped);
    commands.set_state(mode.screen());
}

pub(super) fn open(commands: &mut Commands, opened: Opened, builder: &GameBuilder, store: &Store) {
    let (level, game) = documents_of(&opened, builder, store);
    switch_to(commands, opened, Some(level), game, Mode::Playing);
}

fn start_of(level: &Arc<Level>, seed: u64) -> Opened {
    Opened::of(Game::new(level.clone(), seed), GameOrigin::None)
}

/// Starts a game of a level that has no file.
pub fn open_level(commands: &mut Commands, level: Arc<Level>, seed: u64, mode: Mode) {
    switch_to(
        commands,
        start_of(&level, seed),
        Some(LevelDocument::new(level, None)),
        default(),
        mode,
    );
}

pub fn open_document(commands: &mut Commands, document: LevelDocument, mode: Mode) {
    switch_to(
        commands,
        start_of(document.level(), document.level().seed),
        Some(document),
        default(),
        mode,
    );
}

/// Replaces the game with another of the same level. The level's edits and the player's view are
/// kept.
pub fn replace_game(commands: &mut Commands, game: Game) {
    commands.trigger(DiscardGame);
    commands.queue(move |world: &mut World| {
        let mut session = world.resource_mut::<Session>();
        *session = Session::new(History::new(game), session.mode, None, default());
    });
    commands.trigger(GameBegan);
    commands.trigger(TimeJumped);
}

fn open_file(
    file: On<OpenFile>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if let Some(link) = file.0.to_str().filter(|name| Challenge::is_link(name)) {
        return commands.trigger(OpenChallenge(link.to_owned()));
    }
    match ironwill_lab::open::open(&builder, &file.0, None) {
        Ok(opened) => open(&mut commands, opened, &builder, &folders),
        Err(errors) => {
            notices.notify(Store::why_unplayable(&file.0).unwrap_or_else(|| first_line(errors)))
        }
    }
}

/// A draft that this window already has in memory is reused, so that it stays one document.
fn open_draft(
    draft: On<OpenDraft>,
    builder: Res<Builder>,
    edits: Res<Edits>,
    mut closed: ResMut<ClosedLevels>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let OpenDraft(path, mode) = &*draft;
    if edits.has_draft_at(path) {
        return commands.trigger(Reopen(*mode));
    }
    let in_memory = closed
        .last_edited
        .take_if(|document| document.has_draft_at(path));
    match in_memory.map_or_else(|| LevelDocument::open_draft(&builder, path), Ok) {
        Ok(document) => open_document(&mut commands, document, *mode),
        Err(why) => notices.notify(why),
    }
}

fn reopen(reopen: On<Reopen>, mut edits: ResMut<Edits>, mut commands: Commands) {
    edits.change(&mut commands, LevelDocument::apply_typed);
    switch_to(
        &mut commands,
        start_of(edits.level(), edits.level().seed),
        None,
        default(),
        reopen.0,
    );
}

fn back_to_the_editor(
    _: On<BackToTheEditor>,
    session: Res<Session>,
    mut closed: ResMut<ClosedLevels>,
    mut commands: Commands,
) {
    if session.mode == Mode::Trying {
        commands.trigger(Reopen(Mode::Editing));
    } else if let Some(document) = closed.last_edited.take() {
        open_document(&mut commands, document, Mode::Editing);
    }
}

fn restart(
    _: On<Restart>,
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    mut commands: Commands,
) {
    edits.change(&mut commands, LevelDocument::apply_typed);
    replace_game(
        &mut commands,
        Game::new(edits.level().clone(), session.game().seed()),
    );
}

/// A solution is for the saved level, so the player's changes wait for the next game. A designer's
/// play test uses the edited level.
fn show_solution(
    _: On<ShowSolution>,
    session: Res<Session>,
    builder: Res<Builder>,
    mut edits: ResMut<Edits>,
    mut commands: Commands,
) {
    let saved = edits
        .saved()
        .and_then(|files| builder.load_files(files).ok());
    let original = saved.filter(|level| session.mode == Mode::Playing && level.has_solution());
    edits.applies_to_game = false;
    commands.trigger(LeaveGame);
    replace_game(
        &mut commands,
        Game::new(
            original.map_or_else(|| edits.level().clone(), Arc::new),
            session.game().seed(),
        ),
    );
    commands.trigger(Submit(Command::Solve));
    commands.set_state(session.mode.screen());
}

fn watch_game(game: On<WatchGame>, mut edits: ResMut<Edits>, mut commands: Commands) {
    edits.applies_to_game = false;
    replace_game(&mut commands, Game::new(game.0.clone(), game.1));
}

fn restart_backdrop(session: Res<Session>, mut commands: Commands) {
    if session.mode == Mode::Backdrop && session.is_over() {
        let game = session.game();
        replace_game(
            &mut commands,
            Game::new(game.level().clone(), game.seed().wrapping_add(1)),
        );
    }
}
