//! The game on screen, and its clock.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ironwill_sim::{
    Command, Game, Happening, History, Outcome, Record, TICKS_PER_SECOND, Tick, UnitId, UnitView, Vec2,
};

pub const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const USUAL_SPEED: usize = 2;
/// When ticks take longer than this in one frame, game time slows, so that input stays live.
const MOST_WORK: Duration = Duration::from_millis(40);
/// Game seconds for which a call-out shows.
const CALL_OUT_SECONDS: f32 = 1.8;

pub struct Session {
    pub history: History,
    pub paused: bool,
    /// A position in [`SPEEDS`].
    pub speed: usize,
    /// What units have lately called out, and when.
    pub call_outs: BTreeMap<UnitId, (String, Tick)>,
    /// Messages for the player that have not been shown yet.
    pub notices: Vec<String>,
    /// Ticks that are due but not played. Its fraction is how far drawing is between two ticks.
    owed: f32,
}

impl Session {
    pub fn new(history: History) -> Self {
        Self { history, paused: false, speed: USUAL_SPEED, call_outs: BTreeMap::new(), notices: Vec::new(), owed: 0.0 }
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

    pub fn single_step(&mut self) {
        self.paused = true;
        if self.game().outcome() == Outcome::Undecided {
            self.step();
        }
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        let started = Instant::now();
        self.owed += elapsed.as_secs_f32().min(0.25) * SPEEDS[self.speed] * TICKS_PER_SECOND as f32;
        while self.owed >= 1.0 && self.is_running() && started.elapsed() < MOST_WORK {
            self.step();
            self.owed -= 1.0;
        }
        self.owed = self.owed.min(1.0);
    }

    fn step(&mut self) {
        self.history.step();
        let game = self.history.game();
        self.notices.extend_from_slice(game.rejections());
        self.call_outs.retain(|_, (_, tick)| game.tick().since(*tick) < CALL_OUT_SECONDS);
        self.call_outs.extend(
            game.records().iter().filter_map(|record| Some((record.unit, (call_out(game, record)?, record.tick)))),
        );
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

fn call_out(game: &Game, record: &Record) -> Option<String> {
    let rules = &game.level().rules;
    let says = match &record.what {
        Happening::Action(action) => &rules.mind.action(*action).says,
        Happening::InSquad(_, what) if let Happening::Action(action) = **what => &rules.squads.action(action).says,
        _ => return None,
    };
    Some(game.unit(record.unit)?.call_out(says.as_ref()?))
}
