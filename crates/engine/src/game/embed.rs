//! A game inside somebody else's Bevy `App`.

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use super::builder::install;
use super::{Game, Snapshot};
use crate::state::GameConfig;

/// Plays a game in the world of the `App` that it is added to, one tick for each run of a schedule.
///
/// Units are entities in that world. You can query their [`Unit`](crate::Unit) and
/// [`Body`](crate::Body), and add sprites to them. Restoring a snapshot replaces the entities.
/// [`Game::in_world`] gives access to all other state.
///
/// ```
/// # use ironwill_sim::{Game, Level, SimulationPlugin};
/// let game = Game::new(Game::builder().open_built_in("house")?.into(), 1);
/// let mut app = bevy_app::App::new();
/// app.add_plugins(SimulationPlugin::new(&game).in_schedule(bevy_app::Update));
/// app.update();
/// assert_eq!(Game::in_world(app.world()).map(|game| game.tick().0), Some(1));
/// # Ok::<(), ironwill_sim::Diagnostics>(())
/// ```
pub struct SimulationPlugin {
    start: Snapshot,
    schedule: InternedScheduleLabel,
}

impl SimulationPlugin {
    /// Carries on from where `game` is, with the same plugins, in `FixedUpdate`. For real time, set
    /// Bevy's fixed clock to [`TICKS_PER_SECOND`](ironwill_rules::TICKS_PER_SECOND).
    pub fn new(game: &Game) -> Self {
        Self {
            start: game.snapshot(),
            schedule: FixedUpdate.intern(),
        }
    }

    /// Plays the ticks in another schedule.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            ..self
        }
    }

    /// The system that plays a tick. It is public so that other systems can be ordered against it.
    pub fn play_tick(world: &mut World) {
        Game::wrap_mut(world).step();
    }
}

/// Marks a world that holds more than the game, and so cannot be replaced.
#[derive(Resource)]
pub(super) struct Hosted;

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        install(&self.start.level.rules.registry.plugins, app);
        self.start.restore_into(app.world_mut());
        app.insert_resource(Hosted)
            .add_systems(self.schedule, Self::play_tick);
    }
}

impl Game {
    /// The game that a [`SimulationPlugin`] plays in `world`.
    pub fn in_world(world: &World) -> Option<&Self> {
        world
            .contains_resource::<GameConfig>()
            .then(|| Self::wrap(world))
    }

    /// The mutable form of [`Game::in_world`], for submitting commands or restoring a snapshot.
    pub fn in_world_mut(world: &mut World) -> Option<&mut Self> {
        world
            .contains_resource::<GameConfig>()
            .then(|| Self::wrap_mut(world))
    }
}
