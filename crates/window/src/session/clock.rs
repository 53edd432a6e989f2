//! When ticks are played: by the wall clock, one at a time in a pause, or to show what a command
//! does.

use std::time::Duration;

use bevy::prelude::*;
use ironwill_engine::{Command, UnitView};
use ironwill_rules::{TICKS_PER_SECOND, Tick};
use web_time::Instant;

use super::{Agents, GameBegan, LevelOpened, Session, TimeJumped, time_passes};
use crate::frame::{Advance, GameTick, InTick};
use crate::states::Mode;

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const DEFAULT_SPEED: usize = 2;
/// When ticks take longer than this in one frame, game time slows, so that input stays live.
const MAX_TICK_TIME_PER_FRAME: Duration = Duration::from_millis(40);
/// A frame that took longer counts as this long, so that the game does not rush after a stall.
const MAX_FRAME_TIME: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Clock>();
    app.add_observer(reset).add_observer(start);
    app.add_observer(submit)
        .add_observer(step)
        .add_observer(seek)
        .add_observer(step_back);
    app.add_systems(
        Update,
        play_due_ticks.run_if(time_passes).in_set(Advance::Play),
    );
    app.add_systems(GameTick, pause_for_messages.in_set(InTick::Read));
}

/// Submits a command. While the game is paused, one tick is played so that the command's effect
/// shows.
#[derive(Event)]
pub struct Submit(pub Command);

/// Pauses, and plays one tick.
#[derive(Event)]
pub struct StepForward;

/// Pauses, and goes one tick back.
#[derive(Event)]
pub struct StepBack;

/// Pauses, and seeks to a tick.
#[derive(Event)]
pub struct Seek(pub Tick);

#[derive(Resource)]
pub struct Clock {
    paused: bool,
    /// An index into [`SPEEDS`].
    speed: usize,
    /// Ticks that are due but not yet played. The fraction interpolates drawing between two ticks.
    accumulator: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            paused: false,
            speed: DEFAULT_SPEED,
            accumulator: 0.0,
        }
    }
}

impl Clock {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn pause(&mut self) {
        self.paused = true;
    }

    pub fn resume(&mut self) {
        self.paused = false;
    }

    pub fn toggle_pause(&mut self) {
        self.paused = !self.paused;
    }

    /// Game seconds in a real one.
    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self
            .speed
            .saturating_add_signed(steps)
            .min(SPEEDS.len() - 1);
    }

    pub(super) fn is_running(&self, session: &Session) -> bool {
        !self.paused && !session.is_over()
    }

    pub fn render_time(&self, session: &Session) -> RenderTime {
        let alpha = if self.is_running(session) {
            self.accumulator
        } else {
            1.0
        };
        RenderTime {
            tick: session.game().tick(),
            alpha,
        }
    }
}

/// The game time that is drawn, which lies between two ticks.
#[derive(Clone, Copy)]
pub struct RenderTime {
    tick: Tick,
    /// The interpolation factor between the two ticks, from 0 to 1.
    alpha: f32,
}

impl RenderTime {
    /// Game seconds since `tick` was played.
    pub fn since(self, tick: Tick) -> f32 {
        let now = (self.tick.0 as f32 + self.alpha) / TICKS_PER_SECOND as f32;
        (now - Tick(tick.0 + 1).seconds() as f32).max(0.0)
    }

    /// Where a unit is drawn.
    pub fn position(self, unit: &UnitView) -> Vec2 {
        unit.body.previous.lerp(unit.body.at, self.alpha)
    }
}

fn reset(_: On<LevelOpened>, mut clock: ResMut<Clock>) {
    *clock = Clock::default();
}

/// A resumed game starts paused, since it may be in the middle of a fight, unless outside agents
/// may be playing it.
fn start(
    _: On<GameBegan>,
    session: Res<Session>,
    agents: Option<Res<Agents>>,
    mut clock: ResMut<Clock>,
) {
    let is_resumed =
        session.mode.is_played() && session.game().tick().0 > 0 && !session.began_as_replay();
    clock.paused = session.mode == Mode::Editing || is_resumed && agents.is_none();
}

fn submit(
    submit: On<Submit>,
    clock: Res<Clock>,
    mut session: ResMut<Session>,
    mut commands: Commands,
) {
    session.submit(submit.0.clone());
    if clock.paused {
        commands.run_schedule(GameTick);
    }
}

fn step(
    _: On<StepForward>,
    session: Res<Session>,
    mut clock: ResMut<Clock>,
    mut commands: Commands,
) {
    clock.pause();
    if !session.is_over() {
        commands.run_schedule(GameTick);
    }
}

fn step_back(_: On<StepBack>, session: Res<Session>, mut commands: Commands) {
    commands.trigger(Seek(Tick(session.game().tick().0.saturating_sub(1))));
}

fn seek(
    seek: On<Seek>,
    mut session: ResMut<Session>,
    mut clock: ResMut<Clock>,
    mut commands: Commands,
) {
    clock.pause();
    session.history.seek(seek.0);
    commands.trigger(TimeJumped);
}

fn play_due_ticks(world: &mut World) {
    let started = Instant::now();
    let elapsed = world.resource::<Time<Real>>().delta().min(MAX_FRAME_TIME);
    let clock = world.resource::<Clock>();
    let mut accumulator =
        clock.accumulator + elapsed.as_secs_f32() * clock.speed() * TICKS_PER_SECOND as f32;
    while accumulator >= 1.0
        && world.resource::<Clock>().is_running(world.resource())
        && started.elapsed() < MAX_TICK_TIME_PER_FRAME
    {
        world.run_schedule(GameTick);
        accumulator -= 1.0;
    }
    world.resource_mut::<Clock>().accumulator = accumulator.min(1.0);
}

fn pause_for_messages(session: Res<Session>, mut clock: ResMut<Clock>) {
    let game = session.game();
    let is_fresh = |tick: Tick| tick.0 + 1 == game.tick().0;
    if !game.is_solving()
        && game
            .messages()
            .iter()
            .any(|message| message.pause && is_fresh(message.tick))
    {
        clock.pause();
    }
}
