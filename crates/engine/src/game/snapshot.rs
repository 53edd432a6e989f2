//! Snapshots: the whole state of a game at one moment, apart from what can be derived from it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use ironwill_level::{Level, LevelChanges, Outcome};
use ironwill_rules::Tick;
use serde::{Deserialize, Serialize};

use crate::state::{
    Activity, Arms, Blackboard, Body, Brain, BuildingCounts, BuildingMinds, Buildings, Commanders,
    Deposits, EventLog, Events, ExtensionState, Failures, Fields, GameConfig, GameEvents,
    GroundChanged, Gunfire, Hits, HolderStates, Inbox, MoveIntent, PendingEffects, Pickups,
    Reservations, Signal, Signals, SpatialIndex, SpawnQueue, Squads, Team, Teams, TriggerState,
    Trips, Unit, UnitBundle, UnitEntities, UnitSummaries, rebuild_ground, rebuild_nav_grids,
    rebuild_spatial_index, update_trips, update_unit_summaries,
};
use crate::tick::{SenseProbe, Stopwatch};

/// The state of a game at one moment, from which play can resume.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) level: Arc<Level>,
    pub(crate) state: GameState,
    pub(crate) changes: Option<Arc<LevelChanges>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GameState {
    pub seed: u64,
    pub tick: Tick,
    pub outcome: Outcome,
    pub teams: Teams,
    pub buildings: Buildings,
    pub deposits: Deposits,
    pub pickups: Pickups,
    pub squads: Squads,
    pub commanders: Commanders,
    pub building_minds: BuildingMinds,
    pub reservations: Reservations,
    pub script: TriggerState,
    pub gunfire: Gunfire,
    pub holder_states: HolderStates,
    pub signals: Signals,
    pub recruits: SpawnQueue,
    pub failures: Failures,
    pub events: Events,
    pub fields: Fields,
    /// Sorted by id.
    pub units: Vec<UnitBundle>,
    pub extensions: ExtensionState,
}

impl Snapshot {
    pub(crate) fn before_start(level: Arc<Level>, seed: u64) -> Self {
        let state = GameState {
            seed,
            tick: Tick(0),
            outcome: Outcome::Undecided,
            teams: level
                .teams
                .iter()
                .map(|team| Team::new(team, &level))
                .collect::<Vec<_>>()
                .into(),
            buildings: level.buildings.clone().into(),
            deposits: level.deposits.clone().into(),
            pickups: level.pickups.clone().into(),
            squads: Squads::default(),
            commanders: Commanders::of(&level),
            building_minds: BuildingMinds::default(),
            reservations: Reservations::default(),
            script: TriggerState::default(),
            gunfire: Gunfire::default(),
            holder_states: HolderStates::initial(&level),
            signals: Signals::default(),
            recruits: SpawnQueue::default(),
            failures: Failures::default(),
            events: Events::default(),
            fields: Fields::default(),
            units: Vec::new(),
            extensions: ExtensionState::default(),
        };
        Self {
            level,
            state,
            changes: None,
        }
    }

    pub(crate) fn of(world: &World) -> Self {
        let GameConfig { level, seed, .. } = world.resource::<GameConfig>().clone();
        let state = GameState {
            seed,
            tick: *world.resource(),
            outcome: *world.resource(),
            teams: world.resource::<Teams>().clone(),
            buildings: world.resource::<Buildings>().clone(),
            deposits: world.resource::<Deposits>().clone(),
            pickups: world.resource::<Pickups>().clone(),
            squads: world.resource::<Squads>().clone(),
            commanders: world.resource::<Commanders>().clone(),
            building_minds: world.resource::<BuildingMinds>().clone(),
            reservations: world.resource::<Reservations>().clone(),
            script: world.resource::<TriggerState>().clone(),
            gunfire: world.resource::<Gunfire>().clone(),
            holder_states: world.resource::<HolderStates>().clone(),
            signals: world.resource::<Signals>().clone(),
            recruits: world.resource::<SpawnQueue>().clone(),
            failures: world.resource::<Failures>().clone(),
            events: world.resource::<Events>().clone(),
            fields: world.resource::<Fields>().clone(),
            units: world
                .resource::<UnitEntities>()
                .entities()
                .filter_map(|entity| unit_parts(world, entity))
                .collect(),
            extensions: ExtensionState::of(world, &level.rules.registry),
        };
        Self {
            level,
            state,
            changes: None,
        }
    }

    pub(crate) fn restore_into(&self, world: &mut World) {
        let GameState {
            seed,
            tick,
            outcome,
            teams,
            buildings,
            deposits,
            pickups,
            squads,
            commanders,
            building_minds,
            reservations,
            script,
            gunfire,
            holder_states,
            signals,
            recruits,
            failures,
            events,
            fields,
            units,
            extensions,
        } = self.state.clone();
        let before = world.remove_resource::<UnitEntities>();
        for entity in before.iter().flat_map(UnitEntities::entities) {
            world.despawn(entity);
        }
        world.insert_resource(GameConfig::new(self.level.clone(), seed));
        world.insert_resource(tick);
        world.insert_resource(outcome);
        world.insert_resource(teams);
        world.insert_resource(buildings);
        world.insert_resource(deposits);
        world.insert_resource(pickups);
        world.insert_resource(squads);
        world.insert_resource(commanders);
        world.insert_resource(building_minds);
        world.insert_resource(reservations);
        world.insert_resource(script);
        world.insert_resource(gunfire);
        world.insert_resource(holder_states);
        world.insert_resource(signals);
        world.insert_resource(recruits);
        world.insert_resource(failures);
        world.insert_resource(events);
        world.insert_resource(fields);
        world.insert_resource(UnitEntities::new(self.level.units.len()));
        world.insert_resource(BuildingCounts::default());
        world.insert_resource(SpatialIndex::new(&self.level));
        world.insert_resource(Stopwatch::start());
        world.insert_resource(Inbox::default());

        world.insert_resource(GroundChanged::default());
        world.insert_resource(EventLog::default());
        world.insert_resource(GameEvents::default());
        world.insert_resource(Hits::default());
        world.insert_resource(PendingEffects::default());
        world.insert_resource(UnitSummaries::default());
        world.insert_resource(Trips::default());
        let probe = SenseProbe::new(world);
        world.insert_resource(probe);
        UnitBundle::spawn_all(units, world);
        extensions.restore(world, &self.level.rules.registry);
        rebuild_ground(world);
        rebuild_nav_grids(world);
        rebuild_indexes(world);
    }

    /// An estimate of the snapshot's size in memory, without its level. The estimate errs on the
    /// high side.
    pub(crate) fn bytes(&self) -> usize {
        let GameState {
            teams,
            buildings,
            deposits,
            pickups,
            squads,
            gunfire,
            units,
            ..
        } = &self.state;
        let things = buildings.iter().len() * 256
            + (deposits.iter().len() + pickups.iter().len()) * (32 + 8 * teams.iter().len());
        let cells = (self.level.map.width() as usize).next_multiple_of(64)
            * self.level.map.height() as usize;
        let knowledge: usize = teams.iter().map(|(_, team)| team_bytes(team, cells)).sum();
        size_of::<Self>()
            + things
            + knowledge
            + (squads.list.len() + self.state.commanders.0.len()) * 4096
            + self.state.building_minds.by_id.len() * 2048
            + self.state.reservations.0.iter().count() * 256
            + (gunfire.shots.len() + gunfire.clouds.len() + gunfire.projectiles.len()) * 64
            + size_of_val(&self.state.events.waiting[..])
            + (self.state.events.zones.values())
                .map(|things| 64 + size_of_val(&things[..]))
                .sum::<usize>()
            + (self.state.fields.layers.iter())
                .map(|layer| size_of_val(&layer.cells[..]))
                .sum::<usize>()
            + self.state.holder_states.timers.len() * 128
            + self.state.signals.live.len() * size_of::<Signal>()
            + self.state.recruits.waiting.len() * 16
            + self.state.failures.reported.len() * 128
            + self
                .state
                .holder_states
                .by_holder
                .values()
                .map(|holder_state| {
                    128 + size_of_val(&holder_state.values[..])
                        + size_of_val(&holder_state.goods[..])
                })
                .sum::<usize>()
            + self
                .state
                .extensions
                .values()
                .map(|(name, text)| name.len() + text.len() + 512)
                .sum::<usize>()
            + units.iter().map(unit_bytes).sum::<usize>()
    }

    /// The level as it was at that moment.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Attaches a record of the level's unsaved changes. A saved game and a link store that record.
    pub fn with_changes(self, changes: LevelChanges) -> Self {
        Self {
            changes: Some(Arc::new(changes)),
            ..self
        }
    }

    /// The record that [`Snapshot::with_changes`] attached.
    pub fn changes(&self) -> Option<&LevelChanges> {
        self.changes.as_deref()
    }

    /// The same moment with another seed, so that play goes on differently.
    pub fn reseeded(&self, seed: u64) -> Self {
        Self {
            level: self.level.clone(),
            state: GameState {
                seed,
                ..self.state.clone()
            },
            changes: None,
        }
    }

    /// The outcome at that moment.
    pub fn outcome(&self) -> Outcome {
        self.state.outcome
    }

    /// The tick at which the snapshot was taken.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// A hash of what a player would see. Unlike [`Snapshot::hash`], it stays the same when a later
    /// release adds to the state, so replays are checked against it. The way it is computed must
    /// never change.
    pub(crate) fn gameplay_hash(&self) -> u64 {
        let GameState {
            tick,
            outcome,
            teams,
            buildings,
            deposits,
            pickups,
            units,
            extensions,
            ..
        } = &self.state;
        let units = Vec::from_iter(units.iter().map(
            |UnitBundle {
                 unit,
                 body,
                 arms,
                 mind: Brain(mind),
                 ..
             }| {
                let rounds = Vec::from_iter(arms.guns.iter().map(|gun| gun.rounds));
                (
                    unit.id,
                    body.at,
                    body.facing,
                    body.health,
                    body.load,
                    rounds,
                    arms.grenades,
                    mind.goal(),
                    mind.plan(),
                )
            },
        ));
        let stocks = Vec::from_iter(teams.iter().map(|(_, team)| &team.stock));
        let buildings = Vec::from_iter(
            buildings
                .iter()
                .map(|(_, own)| (own.at, own.health, &own.needs, &own.queue)),
        );
        let deposits = Vec::from_iter(deposits.iter().map(|(_, deposit)| deposit.amount));
        let pickups = Vec::from_iter(pickups.iter().map(|(_, pickup)| pickup.taken));
        let play = (
            tick, outcome, units, stocks, buildings, deposits, pickups, extensions,
        );
        // Empty accounts are left out, so that replays from releases without variables or goods
        // keep their hashes.
        let by_holder = &self.state.holder_states.by_holder;
        if by_holder.is_empty() {
            hash(&play)
        } else {
            hash(&(play, by_holder))
        }
    }

    /// A hash of the whole state. It is the same on every machine.
    pub fn hash(&self) -> u64 {
        hash(&self.state)
    }
}

fn unit_parts(world: &World, entity: Entity) -> Option<UnitBundle> {
    let (unit, body, arms, blackboard, mind, activity, move_intent) = world
        .entity(entity)
        .get_components::<(
            &Unit,
            &Body,
            &Arms,
            &Blackboard,
            &Brain,
            &Activity,
            &MoveIntent,
        )>()
        .ok()?;
    Some(UnitBundle {
        unit: unit.clone(),
        body: body.clone(),
        arms: arms.clone(),
        blackboard: blackboard.clone(),
        mind: mind.clone(),
        activity: activity.clone(),
        move_intent: move_intent.clone(),
    })
}

fn unit_bytes(parts: &UnitBundle) -> usize {
    size_of::<UnitBundle>()
        + size_of_val(&parts.blackboard.targets.slots[..])
        + size_of_val(parts.blackboard.contacts())
        + size_of_val(parts.blackboard.queued())
        + size_of_val(parts.mind.0.ranking())
        + parts.blackboard.rule_memory.fields().map_or(0, |_| 512)
        + 128
}

fn team_bytes(team: &Team, cells: usize) -> usize {
    512 + cells / 8
        + size_of_val(team.knowledge.contacts())
        + team.knowledge.last_known_states.len() * 192
        + team
            .tasks()
            .iter()
            .map(|task| 2048 + task.crew.len() * 64)
            .sum::<usize>()
}

fn hash(value: &impl Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(value).unwrap_or_default())
}

/// Builds the indexes of units outside a tick, so that a game has them before its first step too.
pub(super) fn rebuild_indexes(world: &mut World) {
    world.run_system_once(rebuild_spatial_index).ok();
    world.run_system_once(update_unit_summaries).ok();
    world.run_system_once(update_trips).ok();
}
