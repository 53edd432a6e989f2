//! Everything that the player sees and handles, and the ways from one game to another.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::Resource;
use ironwill_sim::{Command, Divergence, Game, History, Level, Outcome, TeamId, Thing, Tick, UnitView, Vec2};

use super::camera::View;
use super::draft::Draft;
use super::fog::Fog;
use super::layers::{Layer, Layers};
use super::selection::Selection;
use super::session::Session;
use super::settings::{Settings, SettingsFile};
use super::storage::{Folders, first_line};
use super::ui::{Interface, Menu};
use crate::cli::Opened;

/// Seconds for which an enemy that the team has seen is still drawn where it really is.
const IN_SIGHT: f32 = 0.7;

/// What the game on screen is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It plays by itself behind the first menu.
    Backdrop,
    Playing,
    /// It is the draft, at its start.
    Editing,
    /// It is the draft, being played.
    Trying,
}

#[derive(Resource)]
pub struct Screen {
    pub mode: Mode,
    pub session: Session,
    pub selection: Selection,
    pub view: View,
    pub layers: Layers,
    pub fog: Fog,
    pub interface: Interface,
    pub menu: Option<Menu>,
    /// The level in the editor. It is kept while other things are done.
    pub draft: Option<Draft>,
    pub settings: Settings,
    settings_file: SettingsFile,
    /// Where saves, replays and levels go.
    pub folder: PathBuf,
    /// Where the replay being watched begins to differ from how this release plays.
    pub divergence: Option<Divergence>,
    /// Where the replay that is being watched ends. A command, or playing on, makes it a game.
    pub replay_end: Option<Tick>,
    pub quitting: bool,
}

impl Screen {
    pub fn new(opened: Opened, mode: Mode, folders: Folders) -> Self {
        let (settings_file, settings, fault) = SettingsFile::open(&folders.config);
        let draft =
            (mode == Mode::Editing).then(|| Draft::new(opened.history.game().level().clone(), opened.path.clone()));
        let mut screen = Self {
            mode,
            divergence: opened.divergence,
            session: Session::new(opened.history, opened.path),
            selection: Selection::default(),
            view: View::default(),
            layers: Layers::default(),
            fog: Fog::default(),
            interface: Interface::default(),
            menu: (mode == Mode::Backdrop).then(Menu::default),
            draft,
            settings,
            settings_file,
            folder: folders.data,
            replay_end: None,
            quitting: false,
        };
        screen.session.notices.extend(fault);
        screen.begin();
        screen
    }

    /// Leaves the game on screen for another. One that was under way is saved first.
    pub fn open(&mut self, opened: Opened, mode: Mode) {
        self.keep_game_in_progress();
        let (notices, server) = (std::mem::take(&mut self.session.notices), self.session.server.take());
        (self.mode, self.divergence, self.menu) = (mode, opened.divergence, None);
        (self.session, self.view) = (Session::new(opened.history, opened.path), View::default());
        (self.session.notices, self.session.server) = (notices, server);
        self.session.has_jumped = true;
        self.begin();
    }

    pub fn open_level(&mut self, level: Arc<Level>, seed: u64, mode: Mode) {
        self.open(Opened { history: History::new(Game::new(level, seed)), path: None, divergence: None }, mode);
    }

    /// Plays a level, a saved game or a replay, or says why it cannot.
    pub fn open_file(&mut self, name: &Path) {
        match crate::cli::open(name, None) {
            Ok(opened) => self.open(opened, Mode::Playing),
            Err(failure) => self.session.notices.push(first_line(failure)),
        }
    }

    fn begin(&mut self) {
        let (history, plays) = (&self.session.history, matches!(self.mode, Mode::Playing | Mode::Trying));
        self.replay_end = Some(history.end()).filter(|&end| end > history.start());
        *self.layers.switch(Layer::Timeline) = self.replay_end.is_some();
        *self.layers.switch(Layer::Fog) = plays && history.game().level().fog;
        self.selection = if plays { Selection::opening(history.game()) } else { Selection::default() };
        (self.fog, self.session.paused) = (Fog::default(), self.mode == Mode::Editing);
        self.interface.forget_game();
    }

    /// Plays the level from another point, and keeps only how the player likes to look at it.
    pub fn replace_game(&mut self, game: Game) {
        (self.selection, self.divergence, self.fog) = (Selection::opening(&game), None, Fog::default());
        self.replay_end = None;
        self.session.replace_game(game);
        self.interface.forget_game();
    }

    pub fn restart(&mut self) {
        self.replace_game(Game::new(self.session.workbench.level().clone(), self.session.game().seed()));
    }

    /// Starts again, and lets the level's solution play.
    pub fn show_solution(&mut self) {
        self.keep_game_in_progress();
        self.restart();
        self.session.submit_now(Command::Solve);
        self.menu = None;
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.session.serve();
        match (self.mode, self.session.game().outcome()) {
            (Mode::Backdrop, Outcome::Undecided) => self.session.advance(elapsed),
            (Mode::Backdrop, _) => {
                let game = self.session.game();
                self.session.replace_game(Game::new(game.level().clone(), game.seed().wrapping_add(1)));
            }
            (Mode::Playing | Mode::Trying, _) if self.menu.is_none() => self.session.advance(elapsed),
            _ => {}
        }
        if self.is_foggy() {
            self.fog.follow(self.session.game());
            let mut units = std::mem::take(&mut self.selection.units);
            units.retain(|&id| self.is_known(Thing::Unit(id)));
            self.selection.units = units;
        }
        self.note_win();
    }

    /// Writes the settings if they have changed.
    pub fn keep_settings(&mut self) {
        self.session.notices.extend(self.settings_file.keep(&self.settings).err());
    }

    /// The name of the level on screen, if it is a built-in one.
    pub fn built_in_name(&self) -> Option<&'static str> {
        let file = self.session.game().level().files.level.name();
        Level::built_in().find(|name| file == format!("levels/{name}.ron"))
    }

    fn note_win(&mut self) {
        let game = self.session.game();
        if self.mode == Mode::Playing
            && game.outcome() == Outcome::Won
            && !game.is_solving()
            && let Some(name) = self.built_in_name()
        {
            let best = self.settings.won.entry(name.to_owned()).or_insert(f32::MAX);
            *best = best.min(game.tick().seconds() as f32);
        }
    }

    /// The unit through whose beliefs the world is drawn, if that layer is on.
    pub fn believer(&self) -> Option<UnitView<'_>> {
        self.layers
            .shows(Layer::Beliefs)
            .then(|| self.selection.focus(self.session.game()).filter(UnitView::is_alive))?
    }

    /// The fog lifts when the game is over.
    pub fn is_foggy(&self) -> bool {
        self.layers.shows(Layer::Fog) && self.session.game().outcome() == Outcome::Undecided
    }

    pub fn is_in_view(&self, position: Vec2) -> bool {
        !self.is_foggy() || self.fog.is_in_view(position)
    }

    /// Whether the fog lets the player see `thing`.
    pub fn is_known(&self, thing: Thing) -> bool {
        let game = self.session.game();
        let (knowledge, is_friend) =
            (&game.teams()[TeamId::PLAYER].knowledge, |team| !game.level().are_enemies(team, TeamId::PLAYER));
        let in_sight = || knowledge.contact(thing).is_some_and(|contact| game.tick().since(contact.seen) < IN_SIGHT);
        match thing {
            _ if !self.is_foggy() => true,
            Thing::Unit(id) => game.unit(id).is_some_and(|view| {
                is_friend(view.unit.team) || in_sight() || !view.is_alive() && self.fog.is_in_view(view.body.at)
            }),
            Thing::Building(id) => {
                let building = &game.buildings()[id];
                is_friend(building.team)
                    || knowledge.contact(thing).is_some()
                    || self.fog.is_in_view(building.footprint.centre) && !building.stands()
            }
            Thing::Deposit(id) => knowledge.deposit(id).is_some(),
            Thing::Pickup(id) => knowledge.pickup(id).is_some(),
            _ => true,
        }
    }
}
