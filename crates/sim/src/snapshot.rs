//! The whole state of a game at one moment, apart from what can be worked out from it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::act::Activity;
use crate::command::{Inbox, Script};
use crate::commander::Commanders;
use crate::judge::Chronicle;
use crate::resolve::{Deeds, GroundChanged};
use crate::schedule::Stopwatch;
use crate::squad::Squads;
use crate::state::{Brain, Buildings, Census, Deposits, Pickups, Roster, Setting, Teams, UnitParts, survey};
use crate::{Arms, Blackboard, Body, Gunfire, Level, Outcome, Team, Tick, Unit};

/// A moment of a game, from which it can be played on.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) level: Arc<Level>,
    pub(crate) state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    pub tick: Tick,
    pub outcome: Outcome,
    pub teams: Teams,
    pub buildings: Buildings,
    pub deposits: Deposits,
    pub pickups: Pickups,
    pub squads: Squads,
    pub commanders: Commanders,
    pub script: Script,
    pub gunfire: Gunfire,
    /// Lowest id first.
    pub units: Vec<UnitParts>,
}

impl Snapshot {
    pub(crate) fn before_start(level: Arc<Level>, seed: u64) -> Self {
        let state = State {
            seed,
            tick: Tick(0),
            outcome: Outcome::Undecided,
            teams: level.teams.iter().map(|team| Team::new(team, &level)).collect::<Vec<_>>().into(),
            buildings: level.buildings.clone().into(),
            deposits: level.deposits.clone().into(),
            pickups: level.pickups.clone().into(),
            squads: Squads::default(),
            commanders: Commanders::of(&level),
            script: Script::default(),
            gunfire: Gunfire::default(),
            units: Vec::new(),
        };
        Self { level, state }
    }

    pub(crate) fn of(world: &World) -> Self {
        let parts = |&entity: &Entity| {
            let (unit, body, arms, blackboard, mind, activity) =
                world.entity(entity).get_components::<(&Unit, &Body, &Arms, &Blackboard, &Brain, &Activity)>().ok()?;
            let (unit, body, arms) = (unit.clone(), body.clone(), arms.clone());
            Some(UnitParts {
                unit,
                body,
                arms,
                blackboard: blackboard.clone(),
                mind: mind.clone(),
                activity: activity.clone(),
            })
        };
        let Setting { level, seed } = world.resource::<Setting>().clone();
        let state = State {
            seed,
            tick: *world.resource(),
            outcome: *world.resource(),
            teams: world.resource::<Teams>().clone(),
            buildings: world.resource::<Buildings>().clone(),
            deposits: world.resource::<Deposits>().clone(),
            pickups: world.resource::<Pickups>().clone(),
            squads: world.resource::<Squads>().clone(),
            commanders: world.resource::<Commanders>().clone(),
            script: world.resource::<Script>().clone(),
            gunfire: world.resource::<Gunfire>().clone(),
            units: world.resource::<Roster>().0.iter().flatten().filter_map(parts).collect(),
        };
        Self { level, state }
    }

    pub(crate) fn put_into(&self, world: &mut World) {
        let State {
            seed,
            tick,
            outcome,
            teams,
            buildings,
            deposits,
            pickups,
            squads,
            commanders,
            script,
            gunfire,
            units,
        } = self.state.clone();
        for entity in world.remove_resource::<Roster>().unwrap_or_default().0.into_iter().flatten() {
            world.despawn(entity);
        }
        world.insert_resource(Setting { level: self.level.clone(), seed });
        world.insert_resource(tick);
        world.insert_resource(outcome);
        world.insert_resource(teams);
        world.insert_resource(buildings);
        world.insert_resource(deposits);
        world.insert_resource(pickups);
        world.insert_resource(squads);
        world.insert_resource(commanders);
        world.insert_resource(script);
        world.insert_resource(gunfire);
        world.insert_resource(Roster(vec![None; self.level.units.len()]));
        world.insert_resource(Census::new(&self.level));
        world.insert_resource(Stopwatch::start());
        world.insert_resource(Inbox::default());
        world.insert_resource(Deeds::default());
        world.insert_resource(GroundChanged::default());
        world.insert_resource(Chronicle::default());
        UnitParts::spawn_all(units, world);
        survey(world);
    }

    /// About how much memory it holds, apart from its level. It errs on the high side.
    pub(crate) fn bytes(&self) -> usize {
        let State { teams, buildings, deposits, pickups, squads, gunfire, units, .. } = &self.state;
        let of_unit = |parts: &UnitParts| {
            size_of::<UnitParts>()
                + size_of_val(&parts.blackboard.slots[..])
                + size_of_val(parts.blackboard.contacts())
                + size_of_val(parts.mind.0.ranking())
                + 128
        };
        let things = buildings.iter().len() * 256
            + (deposits.iter().len() + pickups.iter().len()) * (32 + 8 * teams.iter().len());
        let cells = (self.level.map.width() as usize).next_multiple_of(64) * self.level.map.height() as usize;
        let knowledge: usize =
            teams.iter().map(|(_, team)| 512 + cells / 8 + size_of_val(team.knowledge.contacts())).sum();
        size_of::<Self>()
            + things
            + knowledge
            + (squads.list.len() + self.state.commanders.0.len()) * 3072
            + gunfire.shots.len() * 64
            + units.iter().map(of_unit).sum::<usize>()
    }

    /// The level as it then was.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The same moment, from which another game is played.
    pub fn reseeded(&self, seed: u64) -> Self {
        Self { level: self.level.clone(), state: State { seed, ..self.state.clone() } }
    }

    /// When it was taken.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// A hash of all of it. It is the same on every machine.
    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&self.state).unwrap_or_default())
    }
}
