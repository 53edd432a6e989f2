//! The game on screen: its clock, its past, and the level as it is being edited.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ironwill_sim::{Command, Game, History, Outcome, Stage, TICKS_PER_SECOND, Tick, Tweak, UnitView, Vec2, Workbench};

use super::breakpoints::Breakpoints;
use super::news::News;
use super::sound::Cue;
use crate::agents::Server;

pub const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const USUAL_SPEED: usize = 2;
/// When ticks take longer than this in one frame, game time slows, so that input stays live.
const MOST_WORK: Duration = Duration::from_millis(40);
const TICKS_TIMED: usize = 150;
const LOOK_AT_DISK_EVERY: Duration = Duration::from_millis(300);

pub struct Session {
    pub history: History,
    pub workbench: Workbench,
    pub breakpoints: Breakpoints,
    pub paused: bool,
    /// A position in [`SPEEDS`].
    pub speed: usize,
    pub news: News,
    /// The socket for outside agents, if there is one.
    pub server: Option<Server>,
    /// Whether the game has gone to another moment since the agents last heard of it.
    pub has_jumped: bool,
    /// Milliseconds that each stage took, in each of the last ticks.
    pub timings: VecDeque<[f32; Stage::ALL.len()]>,
    /// Messages for the player that have not been shown yet.
    pub notices: Vec<String>,
    /// What has changed in the level's files that the game cannot take over.
    pub needs_restart_for: Option<&'static str>,
    /// Whether the level has been edited since this game was opened. A game that is played on then follows the edits.
    edited: bool,
    /// Ticks that are due but not played. Its fraction is how far drawing is between two ticks.
    owed: f32,
    since_disk: Duration,
}

impl Session {
    /// `path` is the level's file, to be watched.
    pub fn new(history: History, path: Option<PathBuf>) -> Self {
        Self {
            workbench: Workbench::new(history.game().level().clone(), path),
            history,
            breakpoints: Breakpoints::default(),
            paused: false,
            speed: USUAL_SPEED,
            news: News::default(),
            server: None,
            has_jumped: false,
            timings: VecDeque::new(),
            notices: Vec::new(),
            needs_restart_for: None,
            edited: false,
            owed: 0.0,
            since_disk: Duration::ZERO,
        }
    }

    /// Plays another game of the same level. The workbench stays, so that no edit is lost.
    pub fn replace_game(&mut self, game: Game) {
        self.needs_restart_for = game.level().needs_restart_for(self.workbench.level());
        (self.history, self.paused, self.breakpoints) = (History::new(game), false, Breakpoints::default());
        (self.news, self.has_jumped) = (News::default(), true);
    }

    pub fn game(&self) -> &Game {
        self.history.game()
    }

    pub fn is_running(&self) -> bool {
        !self.paused && self.game().outcome() == Outcome::Undecided
    }

    /// While the game is paused, it plays the one tick that the command needs to show.
    pub fn submit_now(&mut self, command: Command) {
        self.history.submit(command);
        if self.paused {
            self.step();
        }
    }

    pub fn tweak(&mut self, tweak: Tweak) {
        match self.workbench.tweak(tweak) {
            Ok(()) => self.take_over_edits(),
            Err(errors) => self.notices.extend(errors.0.into_iter().map(|error| error.cause)),
        }
    }

    /// Hands the level as it now is to the game, if the game can take it.
    pub fn take_over_edits(&mut self) {
        let level = self.workbench.level();
        (self.edited, self.needs_restart_for) = (true, self.game().level().needs_restart_for(level));
        if self.has_older_rules() {
            self.history.submit(Command::Edit(Arc::new(level.files.clone())));
            self.step();
        }
    }

    /// Whether the game is wound to before an edit.
    pub fn has_older_rules(&self) -> bool {
        let (playing, newest) = (&self.game().level().files, &self.workbench.level().files);
        self.edited && self.needs_restart_for.is_none() && playing != newest
    }

    pub fn single_step(&mut self) {
        self.paused = true;
        if self.game().outcome() == Outcome::Undecided {
            self.step();
        }
    }

    pub fn seek(&mut self, tick: Tick) {
        self.paused = true;
        self.history.seek(tick);
        (self.news, self.has_jumped) = (News::default(), true);
    }

    pub fn step_back(&mut self) {
        self.seek(Tick(self.game().tick().0.saturating_sub(1)));
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.since_disk += elapsed;
        if self.since_disk >= LOOK_AT_DISK_EVERY {
            self.since_disk = Duration::ZERO;
            if self.workbench.refresh() {
                self.take_over_edits();
                self.notices
                    .extend(self.needs_restart_for.is_none().then(|| "The edited file has taken effect".to_owned()));
            }
        }
        if self.is_running() && self.has_older_rules() {
            self.take_over_edits();
        }
        let started = Instant::now();
        self.owed += elapsed.as_secs_f32().min(0.25) * SPEEDS[self.speed] * TICKS_PER_SECOND as f32;
        while self.owed >= 1.0 && self.is_running() && started.elapsed() < MOST_WORK {
            self.step();
            self.owed -= 1.0;
        }
        self.owed = self.owed.min(1.0);
    }

    /// Answers the outside agents, in a pause too.
    pub fn serve(&mut self) {
        self.server.iter_mut().for_each(|server| server.exchange(self.history.game(), Duration::ZERO));
    }

    fn step(&mut self) {
        if let Some(server) = &mut self.server {
            // Only now, since dragging the timeline would otherwise tell them in every frame.
            if std::mem::take(&mut self.has_jumped) {
                server.restart(self.history.game());
            }
            server.exchange(self.history.game(), Duration::ZERO);
            server.commands().into_iter().for_each(|command| self.history.submit(command));
        }
        self.history.step();
        let game = self.history.game();
        self.timings.push_back(Stage::ALL.map(|stage| game.time_taken(stage).as_secs_f32() * 1e3));
        self.timings.drain(..self.timings.len().saturating_sub(TICKS_TIMED));
        let is_players =
            |(command, _): &(&Command, &str)| self.server.as_ref().is_none_or(|server| !server.gave(command));
        let notices: Vec<String> = game.rejections().filter(is_players).map(|(_, why)| why.to_owned()).collect();
        self.news.cues.extend((!notices.is_empty()).then_some((Cue::Refusal, None)));
        self.notices.extend(notices);
        self.server.iter_mut().for_each(|server| server.report(game));
        self.news.gather(game);
        let is_fresh = |tick: Tick| tick.0 + 1 == game.tick().0;
        self.paused |=
            !game.is_solving() && game.messages().iter().any(|message| message.pause && is_fresh(message.tick));
        if let Some(notice) = self.breakpoints.check(game) {
            self.paused = true;
            self.notices.push(notice);
        }
    }

    /// Game seconds at the moment that is drawn.
    pub fn seconds(&self) -> f32 {
        (self.game().tick().0 as f32 + self.between()) / TICKS_PER_SECOND as f32
    }

    /// Where a unit is drawn.
    pub fn position(&self, view: &UnitView) -> Vec2 {
        view.body.before.lerp(view.body.at, self.between())
    }

    fn between(&self) -> f32 {
        if self.is_running() { self.owed } else { 1.0 }
    }
}
