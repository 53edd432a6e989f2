//! A game in progress.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use crate::command::{Inbox, bring_in, check_site, room};
use crate::commander::Commanders;
use crate::judge::Chronicle;
use crate::map::{Ground, Hazards, PathRequest};
use crate::schedule::{self, Stopwatch};
use crate::squad::Squads;
use crate::state::{Buildings, Deposits, Pickups, Roster, Setting, Teams};
use crate::{
    Building, BuildingId, BuildingKindId, Cell, Command, Commander, Deposit, DepositId, Footprint, Gunfire, KindId,
    Level, Outcome, Pickup, PickupId, Record, Snapshot, Squad, SquadId, Stage, Table, Team, TeamId, Tick, UnitId,
    UnitView, Vec2,
};

/// A level being played. The same level, seed and commands always give the same game.
pub struct Game {
    pub(crate) world: World,
    schedule: Schedule,
}

impl Game {
    /// The level at its start.
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        let starters = level.starters;
        let mut game = Self::from_snapshot(&Snapshot::before_start(level, seed));
        bring_in(&mut game.world, 0..starters);
        game
    }

    /// Carries on from a moment of an earlier game.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut game = Self { world: World::new(), schedule: schedule::tick() };
        game.restore(snapshot);
        game
    }

    /// Goes to the moment of `snapshot`, and keeps nothing of this one.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        snapshot.put_into(&mut self.world);
    }

    /// Hands in a command, to be carried out at the start of the next tick.
    pub fn submit(&mut self, command: Command) {
        self.world.resource_mut::<Inbox>().commands.push(command);
    }

    /// Plays one tick. The world goes on after the outcome, which then no longer changes.
    pub fn step(&mut self) {
        *self.world.resource_mut::<Stopwatch>() = Stopwatch::start();
        self.schedule.run(&mut self.world);
    }

    /// Plays until `stop`, or until the outcome if that comes first.
    pub fn run_until(&mut self, stop: Tick) {
        while self.tick() < stop && self.outcome() == Outcome::Undecided {
            self.step();
        }
    }

    /// The level, with any edits that the game has taken over.
    pub fn level(&self) -> &Arc<Level> {
        &self.world.resource::<Setting>().level
    }

    /// The seed of its random numbers.
    pub fn seed(&self) -> u64 {
        self.world.resource::<Setting>().seed
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> Tick {
        *self.world.resource()
    }

    /// How it stands for the first team.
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
    pub fn room(&self, team: TeamId) -> (u32, u32) {
        room(&self.world, team)
    }

    /// The building of `team` that can train `kind` and has the shortest queue.
    pub fn trainer(&self, team: TeamId, kind: KindId) -> Option<BuildingId> {
        self.buildings().trainer(kind, &self.level().rules, |_, building| building.team == team)
    }

    /// Shots, grenades and blasts.
    pub fn gunfire(&self) -> &Gunfire {
        self.world.resource()
    }

    /// Every unit that has arrived, dead ones too, lowest id first.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        self.world.resource::<Roster>().0.iter().flatten().filter_map(|&entity| UnitView::of(self, entity))
    }

    /// The unit with this id, if it has arrived.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        UnitView::of(self, self.world.resource::<Roster>().entity(id)?)
    }

    /// The unit with this name, whatever the letter case.
    pub fn unit_named(&self, name: &str) -> Option<UnitView<'_>> {
        let name = name.to_lowercase();
        self.units().find(|view| view.unit.name.to_lowercase() == name)
    }

    /// How it stands for `team`: as for the first team if they are allies, and otherwise the other way round.
    pub fn outcome_for(&self, team: TeamId) -> Outcome {
        match (self.outcome(), self.level().are_enemies(team, TeamId::PLAYER)) {
            (Outcome::Won, true) => Outcome::Lost,
            (Outcome::Lost, true) => Outcome::Won,
            (outcome, _) => outcome,
        }
    }

    /// Whether a site could be placed there, and if not, why.
    pub fn check_site(&self, kind: BuildingKindId, at: Cell) -> Result<(), String> {
        check_site(&self.world, kind, at)
    }

    /// The corners of the path that a unit would take, or `None`, without a search, if there is no way.
    pub fn path(&self, from: Cell, to: Cell) -> Option<Vec<Vec2>> {
        const USUAL_RADIUS: f32 = 0.33;
        let ground = Some(self.world.resource::<Ground>()).filter(|ground| ground.connects(from, to))?;
        let (goal, hazards) = (Footprint::point(to.centre()), Hazards::none(&self.level().map));
        Some(
            ground
                .path(&PathRequest { from: from.centre(), goal, radius: USUAL_RADIUS, hazards })
                .into_iter()
                .rev()
                .collect(),
        )
    }

    /// What happened in the last tick.
    pub fn records(&self) -> &[Record] {
        &self.world.resource::<Chronicle>().0
    }

    pub(crate) fn last_commands(&self) -> &[Command] {
        &self.world.resource::<Inbox>().last_commands
    }

    /// The commands of the last tick that were turned down, each with why, in words for the player.
    pub fn rejections(&self) -> impl Iterator<Item = (&Command, &str)> {
        let inbox = self.world.resource::<Inbox>();
        inbox.rejections.iter().map(|(index, why)| (&inbox.last_commands[*index], why.as_str()))
    }

    /// How long `stage` took in the last tick, by the wall clock.
    pub fn time_taken(&self, stage: Stage) -> Duration {
        self.world.resource::<Stopwatch>().laps[stage as usize]
    }

    /// Its whole state now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.world)
    }

    /// A hash of its whole state.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }
}
