//! A game in progress.

mod builder;
mod embed;
mod snapshot;

use std::sync::Arc;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_level::{Building, Deposit, Level, Outcome, Pickup};
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{
    BuildingId, BuildingKindId, DepositId, KindId, PickupId, SquadId, TeamId, Tick,
};
use ref_cast::{RefCastCustom, ref_cast_custom};

pub use self::builder::GameBuilder;
pub(crate) use self::builder::is_standard;
pub use self::embed::SimulationPlugin;
pub(crate) use self::snapshot::GameState;
pub use self::snapshot::Snapshot;
use crate::state::{
    Buildings, Command, Commander, Commanders, Deposits, EventLog, GameConfig, Gunfire, Inbox,
    NavGrids, Pickups, Record, Signal, Signals, Squad, Squads, Table, Team, Teams,
    spawn_level_units,
};
use crate::tick::{Stage, Stopwatch, check_site, room};

/// A level being played. The same level, seed and commands always give the same game.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct Game {
    world: World,
}

impl Game {
    /// Returns a builder, to which plugins can be added before it loads levels.
    pub fn builder() -> GameBuilder {
        GameBuilder::default()
    }

    #[ref_cast_custom]
    fn wrap(world: &World) -> &Self;

    #[ref_cast_custom]
    fn wrap_mut(world: &mut World) -> &mut Self;

    /// Starts a game of `level` at its first tick.
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        let mut game = Self::from_snapshot(&Snapshot::before_start(level, seed));
        game.spawn_starting_units();
        game
    }

    /// Makes this the game that [`Game::new`] would start, which saves adding the plugins again.
    pub fn restart(&mut self, level: Arc<Level>, seed: u64) {
        // A plugin may keep something that is no part of a snapshot.
        let is_standard = |level: &Level| builder::is_standard(&level.rules.registry);
        if is_standard(&level) && is_standard(self.level()) {
            self.restore(&Snapshot::before_start(level, seed));
            self.spawn_starting_units();
        } else {
            *self = Self::new(level, seed);
        }
    }

    fn spawn_starting_units(&mut self) {
        let count = self.level().starting_units;
        spawn_level_units(&mut self.world, 0..count);
        snapshot::rebuild_indexes(&mut self.world);
    }

    /// Resumes a game from a snapshot.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut app = App::empty();
        builder::install(&snapshot.level.rules.registry.plugins, &mut app);
        app.finish();
        app.cleanup();
        let mut world = std::mem::take(app.world_mut());
        snapshot.restore_into(&mut world);
        Self { world }
    }

    /// Replaces the game's whole state with `snapshot`.
    ///
    /// # Panics
    ///
    /// If a [`SimulationPlugin`] plays this game, and another builder loaded the level of
    /// `snapshot`.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if Arc::ptr_eq(&self.level().rules.registry, &snapshot.level.rules.registry) {
            return snapshot.restore_into(&mut self.world);
        }
        assert!(
            !self.world.contains_resource::<embed::Hosted>(),
            "an App's game cannot change its plugins"
        );
        *self = Self::from_snapshot(snapshot);
    }

    /// Replaces the result of the last tick with a snapshot of the same tick. That tick's commands
    /// stay on record.
    pub(crate) fn correct(&mut self, snapshot: &Snapshot) {
        let inbox = std::mem::take(&mut *self.world.resource_mut::<Inbox>());
        self.restore(snapshot);
        self.world.insert_resource(inbox);
    }

    /// The game's ECS world, which holds the units as entities, and whatever plugins have added.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Queues a command, to be carried out at the start of the next tick.
    pub fn submit(&mut self, command: Command) {
        self.world.resource_mut::<Inbox>().commands.push(command);
    }

    /// Plays one tick. The world goes on after the outcome, which then no longer changes.
    pub fn step(&mut self) {
        crate::tick::play(&mut self.world);
    }

    /// Plays until `stop`, or until the outcome if that comes first.
    pub fn run_until(&mut self, stop: Tick) {
        while self.tick() < stop && self.outcome() == Outcome::Undecided {
            self.step();
        }
    }

    /// The level, with any edits that the game has applied.
    pub fn level(&self) -> &Arc<Level> {
        &self.world.resource::<GameConfig>().level
    }

    /// The seed of the game's random numbers.
    pub fn seed(&self) -> u64 {
        self.world.resource::<GameConfig>().seed
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> Tick {
        *self.world.resource()
    }

    /// The outcome so far, for the first team.
    pub fn outcome(&self) -> Outcome {
        *self.world.resource()
    }

    /// The teams.
    pub fn teams(&self) -> &Table<TeamId, Team> {
        self.world.resource::<Teams>()
    }

    /// The buildings, destroyed ones too.
    pub fn buildings(&self) -> &Table<BuildingId, Building> {
        self.world.resource::<Buildings>()
    }

    /// The deposits, empty ones too.
    pub fn deposits(&self) -> &Table<DepositId, Deposit> {
        self.world.resource::<Deposits>()
    }

    /// The pickups, taken ones too.
    pub fn pickups(&self) -> &Table<PickupId, Pickup> {
        self.world.resource::<Pickups>()
    }

    /// The squads.
    pub fn squads(&self) -> &[Squad] {
        &self.world.resource::<Squads>().list
    }

    /// The squad with this id, if it still exists.
    pub fn squad(&self, id: SquadId) -> Option<&Squad> {
        self.world.resource::<Squads>().get(id)
    }

    /// The commanders that play teams.
    pub fn commanders(&self) -> &[Commander] {
        &self.world.resource::<Commanders>().0
    }

    /// How many units `team` has or is training, and how many its buildings have room for.
    pub fn supply(&self, team: TeamId) -> (u32, u32) {
        room(&self.world, team)
    }

    /// The building of `team` that can train `kind` and has the shortest queue.
    pub fn trainer(&self, team: TeamId, kind: KindId) -> Option<BuildingId> {
        self.buildings()
            .trainer(kind, self.level(), |_, building| building.team == team)
    }

    /// The signals that can still be sensed, oldest first.
    pub fn signals(&self) -> &[Signal] {
        &self.world.resource::<Signals>().live
    }

    /// Shots, grenades and blasts.
    pub fn gunfire(&self) -> &Gunfire {
        self.world.resource()
    }

    /// The outcome so far, for `team`. It is the first team's outcome, reversed for that team's
    /// enemies.
    pub fn outcome_for(&self, team: TeamId) -> Outcome {
        match (
            self.outcome(),
            self.level().are_enemies(team, TeamId::PLAYER),
        ) {
            (Outcome::Won, true) => Outcome::Lost,
            (Outcome::Lost, true) => Outcome::Won,
            (outcome, _) => outcome,
        }
    }

    /// Whether `team` could place a site there, by what it knows, and if not, why.
    /// [`Command::Place`] goes by this.
    pub fn check_site(&self, team: TeamId, kind: BuildingKindId, at: Cell) -> Result<(), String> {
        check_site(&self.world, team, kind, at)
    }

    /// The corners of the path that a unit of `team` would take. Buildings and deposits that the
    /// team has not seen do not block it. Returns `None`, without a search, if there is no way.
    pub fn path(&self, team: TeamId, from: Cell, to: Cell) -> Option<Vec<Vec2>> {
        self.teams().get(team)?;
        let ground = self.world.resource::<NavGrids>().of(team);
        let search = || {
            ground.shortest_path(
                &self.level().map,
                from.centre(),
                Footprint::point(to.centre()),
            )
        };
        ground
            .connects(from, to)
            .then(|| search().into_iter().rev().collect())
    }

    /// What happened in the last tick.
    pub fn records(&self) -> &[Record] {
        &self.world.resource::<EventLog>().0
    }

    pub(crate) fn last_commands(&self) -> &[Command] {
        &self.world.resource::<Inbox>().last_commands
    }

    /// The commands of the last tick that were rejected, each with the reason in words for the
    /// player.
    pub fn rejections(&self) -> impl Iterator<Item = (&Command, &str)> {
        let inbox = self.world.resource::<Inbox>();
        inbox
            .rejections
            .iter()
            .map(|(index, why)| (&inbox.last_commands[*index], why.as_str()))
    }

    /// How long `stage` took in the last tick, by the wall clock.
    pub fn time_taken(&self, stage: Stage) -> Duration {
        self.world.resource::<Stopwatch>().stage_times[stage as usize]
    }

    /// Stops timing the stages until the game is next restored, which makes a small game quicker.
    pub fn stop_timing(&mut self) {
        self.world.insert_resource(Stopwatch::stopped());
    }

    /// Takes a snapshot of the game's whole state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.world)
    }

    /// A hash of the game's whole state.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }
}
