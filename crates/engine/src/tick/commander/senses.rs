//! A commander's senses. Of enemies they read only the team's contacts, and the kinds of the units
//! that were seen.

use std::cell::OnceCell;

use bevy_app::App;
use bevy_ecs::prelude::Resource;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::{Building, Deposit};
use ironwill_map::{Footprint, Ground, Hazard, median_position, min_by_lazy_cost};
use ironwill_rules::{
    KindId, MeasureFamily, MeasureReaders, NamedEntries, Registry, Rulebook, Subject, Tag,
    TaskKindId, TeamId, Tick, UnitId,
};

use super::Soldier;
use super::targets::KeyPlaces;
use crate::state::{
    Commander, CommanderBoard, CommanderMemory, Contact, FAR, SharedState, Task, Team,
    closing_range,
};

/// Seconds for which a sighting tells where an enemy is.
pub(super) const FRESH_SECONDS: f32 = 4.0;
/// Seconds for which a sighting tells that an enemy exists.
const MEMORY_SECONDS: f32 = 90.0;
/// Cells within which things belong to one base, or take part in one fight.
pub(super) const NEAR_RADIUS: f32 = 15.0;

/// What a commander's measures, targets and verbs can read.
pub(super) struct CommanderSenses<'a> {
    pub world: &'a SharedState<'a>,
    /// Where the team believes that it can walk.
    pub ground: &'a Ground,
    pub id: TeamId,
    pub rules: &'a Rulebook,
    pub team: &'a Team,
    pub board: &'a CommanderBoard,
    pub soldiers: &'a [Soldier<'a>],
    origin: OnceCell<Vec2>,
}

impl<'a> CommanderSenses<'a> {
    pub fn of(commander: &'a Commander, world: &'a SharedState, soldiers: &'a [Soldier]) -> Self {
        Self {
            world,
            ground: world.ground(commander.team),
            id: commander.team,
            rules: world.rules(commander.team),
            team: &world.teams[commander.team],
            board: &commander.board,
            soldiers,
            origin: OnceCell::new(),
        }
    }

    /// The team's fighters and any mobilised workers, apart from the scout.
    pub fn army(&self) -> impl Iterator<Item = &'a Soldier<'a>> + Clone + use<'a> {
        let CommanderMemory {
            scout, mobilised, ..
        } = self.board.memory;
        let rules = self.rules;
        let is_mobilised = move |worker: &Soldier| {
            mobilised && rules.any_tagged(worker.board.goals(), Tag::Fights)
        };
        self.soldiers.iter().filter(move |soldier| {
            (!soldier.kind.worker || is_mobilised(soldier)) && Some(soldier.unit.id) != scout
        })
    }

    /// The units of the army that are on no task, and so stand where the commander posts them.
    pub fn reserve(&self) -> impl Iterator<Item = &'a Soldier<'a>> + Clone + use<'a> {
        let team = self.team;
        self.army()
            .filter(move |soldier| team.task_of(soldier.unit.id).is_none())
    }

    /// The team's standing buildings, sites included.
    pub fn buildings(&self) -> impl Iterator<Item = &Building> + Clone {
        let all = self.world.buildings.iter().map(|(_, building)| building);
        all.filter(|building| building.team == self.id && building.stands())
    }

    pub fn tasks(&self, kind: TaskKindId) -> impl Iterator<Item = &Task> {
        self.team
            .tasks()
            .iter()
            .filter(move |task| task.kind == kind)
    }

    /// The positions of the team's stores, sites included, oldest first.
    pub fn bases(&self) -> impl Iterator<Item = Vec2> + Clone {
        let stores = self
            .buildings()
            .filter(|building| self.rules.building(building.kind).stores);
        stores.map(|building| building.footprint.centre)
    }

    /// The kind of each unit that the team has or is training.
    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        let queued = self
            .buildings()
            .flat_map(|building| building.queue.iter().copied());
        self.soldiers
            .iter()
            .map(|soldier| soldier.unit.kind)
            .chain(queued)
    }

    pub fn wanted_deposits(&self) -> impl Iterator<Item = &Deposit> + Clone {
        let known = self
            .world
            .deposits
            .iter()
            .filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known.map(|(_, deposit)| deposit).filter(|deposit| {
            self.team
                .want(deposit.resource)
                .is_some_and(|want| want > 0)
        })
    }

    /// Enemy towers, and enemy fighters that have just been seen.
    pub fn threats(&self) -> impl Iterator<Item = &Contact> {
        let current = |contact: &Contact| {
            contact.thing.unit().is_none() || self.world.now.since(contact.seen) < FRESH_SECONDS
        };
        self.team
            .knowledge
            .contacts
            .iter()
            .filter(move |contact| contact.is_armed() && current(contact))
    }

    pub fn intruders(&self) -> impl Iterator<Item = &Contact> {
        let is_near = |contact: &&Contact| {
            self.buildings()
                .any(|building| building.footprint.distance(contact.place.centre) < NEAR_RADIUS)
        };
        self.threats()
            .filter(is_near)
            .filter(|contact| self.attack_position(contact.place).is_some())
    }

    /// The point from which walks are measured: the army's most central unit, or else any building
    /// or unit of the team.
    pub fn origin(&self) -> Vec2 {
        *self.origin.get_or_init(|| self.find_origin())
    }

    fn find_origin(&self) -> Vec2 {
        let middle = median_position(self.army().map(|soldier| soldier.body.at));
        let soldier = self
            .army()
            .map(|soldier| soldier.body.at)
            .min_by_key(|at| FloatOrd(at.distance(middle)));
        let building = || {
            self.buildings()
                .next()
                .map(|building| self.ground.nearest_standable(building.footprint.centre))
        };
        soldier
            .or_else(building)
            .or(self.soldiers.first().map(|soldier| soldier.body.at))
            .unwrap_or_default()
    }

    /// Whether the army could reach `place`, breaking through buildings if it must.
    pub fn can_break_through_to(&self, place: Footprint) -> bool {
        self.world
            .map()
            .bare_ground()
            .can_reach(self.origin(), place)
    }

    /// Where the army would stand to fight `enemy`: at the enemy, or on a bank from which its
    /// longest weapon reaches.
    pub fn attack_position(&self, enemy: Footprint) -> Option<Vec2> {
        if self.can_break_through_to(enemy) {
            return Some(enemy.centre);
        }
        let range = self
            .army()
            .map(|soldier| soldier.kind.reach)
            .fold(0.0, f32::max);
        self.ground
            .approach(self.world.map(), self.origin(), enemy, closing_range(range))?
            .spot
    }

    /// The nearest of `places` by walking distance. Unreachable places come last.
    pub fn nearest(&self, places: impl Iterator<Item = Vec2>, from: Vec2) -> Option<Vec2> {
        let with_costs = places.map(|place| (self.ground.tie_break.distance(from, place), place));
        let detour = |&place: &Vec2| {
            Some(
                self.ground
                    .detour(self.world.map(), from, Footprint::point(place))
                    .unwrap_or(FAR),
            )
        };
        min_by_lazy_cost(with_costs, detour).map(|(_, place)| place)
    }

    pub fn walk(&self, from: Vec2, to: Vec2) -> Option<f32> {
        self.ground
            .path_length(self.world.map(), from, Footprint::point(to))
    }

    /// Whether an enemy that the team remembers could fire on `place`.
    pub fn is_under_fire(&self, place: Vec2) -> bool {
        let mut armed = self
            .team
            .knowledge
            .contacts
            .iter()
            .filter(|contact| contact.is_armed());
        armed.any(|enemy| {
            // Builders stand beside a site, and keep as far from enemies as any worker does.
            let radius = self.world.safe_distance(self.id, enemy, place)
                * self.team.wariness().max(1.0)
                + 1.0;
            Hazard {
                at: enemy.place.centre,
                radius,
            }
            .covers(place, self.world.map())
        })
    }
}

/// The registered functions that read a commander's measures and find its targets.
#[derive(Resource, Default)]
pub(super) struct CommanderSensors {
    measures: MeasureReaders<dyn Fn(&CommanderSenses, usize) -> f32 + Send + Sync>,
    targets: NamedEntries<fn(&CommanderSenses, &KeyPlaces) -> Option<Vec2>>,
}

impl CommanderSensors {
    fn of(app: &mut App) -> &mut Self {
        app.world_mut().get_resource_or_init::<Self>().into_inner()
    }

    /// Updates the commander's memory, then finds its targets and reads its measures.
    pub fn sense(&self, commander: &mut Commander, world: &SharedState, soldiers: &[Soldier]) {
        let campaign = &mut commander.board.memory;
        let is_out = |scout| {
            soldiers
                .iter()
                .any(|soldier| soldier.unit.id == scout && soldier.board.order().is_some())
        };
        campaign.scout = campaign.scout.filter(|&scout| is_out(scout));
        let is_training = world
            .buildings
            .iter()
            .any(|(_, own)| own.team == commander.team && own.stands() && !own.queue.is_empty());
        if is_training || campaign.last_trained.is_none() {
            campaign.last_trained = Some(*world.now);
        }
        remember_enemies(&mut campaign.sighted, &world.teams[commander.team], world);
        super::influence::update(&mut campaign.influence, &world.teams[commander.team], world);

        let senses = CommanderSenses::of(commander, world, soldiers);
        let key_places = KeyPlaces::find(&senses);
        commander.board.group_beliefs.targets = self
            .targets
            .iter()
            .map(|(_, find)| find(&senses, key_places.as_ref()?))
            .collect();
        if let Some(key_places) = key_places {
            commander.board.group_beliefs.at = key_places.army;
        }

        let senses = CommanderSenses::of(commander, world, soldiers);
        let rules = world.rules(commander.team);
        let readers = self.measures.of_each(
            &rules.commander_measures,
            &rules.dependencies.read_by_commanders,
        );
        commander.board.group_beliefs.values = readers
            .map(|reader| reader.map_or(FAR, |(read, subject)| read(&senses, subject)))
            .collect();
        rules.commander_extras.derive(
            &mut commander.board.group_beliefs.values,
            &rules.commander_measures,
        );
    }
}

fn remember_enemies(sighted: &mut Vec<(UnitId, Tick)>, team: &Team, world: &SharedState) {
    let now = *world.now;
    for contact in team
        .knowledge
        .contacts
        .iter()
        .filter(|contact| contact.is_armed())
    {
        let Some(id) = contact.thing.unit() else {
            continue;
        };
        match sighted.binary_search_by_key(&id, |entry| entry.0) {
            Ok(at) => sighted[at].1 = contact.seen,
            Err(at) => sighted.insert(at, (id, contact.seen)),
        }
    }
    let was_seen_to_die =
        |id, seen| now.since(seen) < FRESH_SECONDS && !world.spatial_index.unit(id).is_alive();
    sighted.retain(|&(id, seen)| now.since(seen) < MEMORY_SECONDS && !was_seen_to_die(id, seen));
}

/// Registers a commander's measures and targets.
pub(super) trait AddCommanderSensor {
    fn add_commander_measure(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses) -> f32,
    ) -> &mut Self;

    /// Adds a measure for each target, goal or other subject. `{}` in `name` stands for the
    /// subject.
    fn add_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self;

    /// Like `add_commander_measures`, but each measure stays at [`FAR`] unless a rule reads it.
    fn add_costly_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self;

    fn add_commander_target(
        &mut self,
        name: &'static str,
        find: fn(&CommanderSenses, &KeyPlaces) -> Option<Vec2>,
    ) -> &mut Self;
}

impl AddCommanderSensor for App {
    fn add_commander_measure(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self)
            .commander_measures
            .add(name, MeasureFamily::Single);
        CommanderSensors::of(self)
            .measures
            .put(index, Box::new(move |senses, _| read(senses)));
        self
    }

    fn add_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self).commander_measures.add(name, S::FAMILY);
        CommanderSensors::of(self).measures.put(
            index,
            Box::new(move |senses, subject| read(senses, S::from_index(subject))),
        );
        self
    }

    fn add_costly_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self).commander_measures.add(name, S::FAMILY);
        CommanderSensors::of(self).measures.mark_costly(index);
        self.add_commander_measures(name, read)
    }

    fn add_commander_target(
        &mut self,
        name: &'static str,
        find: fn(&CommanderSenses, &KeyPlaces) -> Option<Vec2>,
    ) -> &mut Self {
        Registry::of(self).commander_targets.put(name, ());
        CommanderSensors::of(self).targets.put(name, find);
        self
    }
}
