//! A commander's survey. Of enemies it reads only its team's contacts, and the kind of what those have seen.

use std::cell::OnceCell;

use bevy_app::App;
use bevy_ecs::prelude::Resource;
use bevy_math::{FloatOrd, Vec2};

use super::Soldier;
use super::targets::Bearings;
use crate::ids::{KindId, TaskKindId, TeamId, UnitId};
use crate::level::{Building, Deposit};
use crate::map::{Footprint, Ground, Hazard, cheapest_with, middle_of};
use crate::rules::{Family, NamedEntries, Readers, Registry, Subject};
use crate::rules::{Rulebook, Tag};
use crate::state::{Campaign, FAR, closing_range};
use crate::state::{Commander, CommanderBoard, Contact, SharedState, Task, Team};
use crate::time::Tick;

/// Seconds for which a sighting tells where an enemy is, and for which it tells that there is one.
pub(super) const FRESH: f32 = 4.0;
const REMEMBERED: f32 = 90.0;
/// Cells within which things belong to one base, or take part in one fight.
pub(super) const NEAR: f32 = 15.0;

/// A commander that is taking its survey.
pub(super) struct CommanderSenses<'a> {
    pub world: &'a SharedState<'a>,
    /// Where its team believes that it can walk.
    pub ground: &'a Ground,
    pub id: TeamId,
    pub rules: &'a Rulebook,
    pub team: &'a Team,
    pub board: &'a CommanderBoard,
    pub soldiers: &'a [Soldier<'a>],
    foot: OnceCell<Vec2>,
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
            foot: OnceCell::new(),
        }
    }

    /// Its fighters, and its workers once they are called up, apart from the scout.
    pub fn army(&self) -> impl Iterator<Item = &'a Soldier<'a>> + Clone + use<'a> {
        let Campaign { scout, mobilised, .. } = self.board.campaign;
        let rules = self.rules;
        let is_called_up = move |worker: &Soldier| mobilised && rules.any_tagged(worker.board.goals(), Tag::Fights);
        self.soldiers
            .iter()
            .filter(move |soldier| (!soldier.kind.worker || is_called_up(soldier)) && Some(soldier.unit.id) != scout)
    }

    /// Those of its army who are on no task, and so stand where it posts them.
    pub fn reserve(&self) -> impl Iterator<Item = &'a Soldier<'a>> + Clone + use<'a> {
        let team = self.team;
        self.army().filter(move |soldier| team.task_of(soldier.unit.id).is_none())
    }

    /// Those of its own that stand, sites included.
    pub fn buildings(&self) -> impl Iterator<Item = &Building> + Clone {
        let all = self.world.buildings.iter().map(|(_, building)| building);
        all.filter(|building| building.team == self.id && building.stands())
    }

    pub fn tasks(&self, kind: TaskKindId) -> impl Iterator<Item = &Task> {
        self.team.tasks().iter().filter(move |task| task.kind == kind)
    }

    /// Its stores, sites included, oldest first.
    pub fn bases(&self) -> impl Iterator<Item = Vec2> + Clone {
        let stores = self.buildings().filter(|building| self.rules.building(building.kind).stores);
        stores.map(|building| building.footprint.centre)
    }

    /// The kind of each unit that it has or is training.
    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        let queued = self.buildings().flat_map(|building| building.queue.iter().copied());
        self.soldiers.iter().map(|soldier| soldier.unit.kind).chain(queued)
    }

    pub fn wanted_deposits(&self) -> impl Iterator<Item = &Deposit> + Clone {
        let known = self.world.deposits.iter().filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known
            .map(|(_, deposit)| deposit)
            .filter(|deposit| self.team.want(deposit.resource).is_some_and(|want| want > 0))
    }

    /// Towers, and fighters that have just been seen.
    pub fn threats(&self) -> impl Iterator<Item = &Contact> {
        let current = |contact: &Contact| contact.thing.unit().is_none() || self.world.now.since(contact.seen) < FRESH;
        self.team.knowledge.contacts.iter().filter(move |contact| contact.is_armed() && current(contact))
    }

    pub fn intruders(&self) -> impl Iterator<Item = &Contact> {
        let is_near = |contact: &&Contact| {
            self.buildings().any(|building| building.footprint.distance(contact.place.centre) < NEAR)
        };
        self.threats().filter(is_near).filter(|contact| self.stand_against(contact.place).is_some())
    }

    /// Where one of its army stands, or else of its team, from which walks are measured.
    pub fn foot(&self) -> Vec2 {
        *self.foot.get_or_init(|| self.find_foot())
    }

    fn find_foot(&self) -> Vec2 {
        let middle = middle_of(self.army().map(|soldier| soldier.body.at));
        let soldier = self.army().map(|soldier| soldier.body.at).min_by_key(|at| FloatOrd(at.distance(middle)));
        let building = || self.buildings().next().map(|building| self.ground.footing(building.footprint.centre));
        soldier.or_else(building).or(self.soldiers.first().map(|soldier| soldier.body.at)).unwrap_or_default()
    }

    /// Whether its army could get there, if need be by breaking through what has been built.
    pub fn can_get_to(&self, place: Footprint) -> bool {
        self.world.map().bare_ground().can_reach(self.foot(), place)
    }

    /// Where its army would stand to fight an enemy: on it, or on the bank from which some of them reach it.
    pub fn stand_against(&self, enemy: Footprint) -> Option<Vec2> {
        if self.can_get_to(enemy) {
            return Some(enemy.centre);
        }
        let range = self.army().map(|soldier| soldier.kind.reach).fold(0.0, f32::max);
        self.ground.approach(self.world.map(), self.foot(), enemy, closing_range(range))?.spot
    }

    /// The nearest of `places` on foot. Those that are walled off come last.
    pub fn nearest(&self, places: impl Iterator<Item = Vec2>, from: Vec2) -> Option<Vec2> {
        let priced = places.map(|place| (self.ground.lean.distance(from, place), place));
        let detour =
            |&place: &Vec2| Some(self.ground.detour(self.world.map(), from, Footprint::point(place)).unwrap_or(FAR));
        cheapest_with(priced, detour).map(|(_, place)| place)
    }

    pub fn walk(&self, from: Vec2, to: Vec2) -> Option<f32> {
        self.ground.walk(self.world.map(), from, Footprint::point(to))
    }

    /// Whether an enemy that the team remembers could fire on `place`.
    pub fn is_under_fire(&self, place: Vec2) -> bool {
        let mut armed = self.team.knowledge.contacts.iter().filter(|contact| contact.is_armed());
        armed.any(|enemy| {
            // Builders stand beside a site, and keep the berth of any worker.
            let radius = self.world.berth(self.id, enemy, place) * self.team.wariness().max(1.0) + 1.0;
            Hazard { at: enemy.place.centre, radius }.covers(place, self.world.map())
        })
    }
}

/// What reads the commanders' measures, and finds their targets.
#[derive(Resource, Default)]
pub(super) struct CommanderSensors {
    measures: Readers<dyn Fn(&CommanderSenses, usize) -> f32 + Send + Sync>,

    targets: NamedEntries<fn(&CommanderSenses, &Bearings) -> Option<Vec2>>,
}

impl CommanderSensors {
    fn of(app: &mut App) -> &mut Self {
        app.world_mut().get_resource_or_init::<Self>().into_inner()
    }

    pub fn survey(&self, commander: &mut Commander, world: &SharedState, soldiers: &[Soldier]) {
        let campaign = &mut commander.board.campaign;
        let is_out = |scout| soldiers.iter().any(|soldier| soldier.unit.id == scout && soldier.board.order().is_some());
        campaign.scout = campaign.scout.filter(|&scout| is_out(scout));
        let is_training =
            world.buildings.iter().any(|(_, own)| own.team == commander.team && own.stands() && !own.queue.is_empty());
        if is_training || campaign.grew.is_none() {
            campaign.grew = Some(*world.now);
        }
        remember_enemies(&mut campaign.sighted, &world.teams[commander.team], world);
        super::influence::update(&mut campaign.influence, &world.teams[commander.team], world);

        let survey = CommanderSenses::of(commander, world, soldiers);
        let bearings = Bearings::take(&survey);
        commander.board.overview.marks =
            self.targets.iter().map(|(_, find)| find(&survey, bearings.as_ref()?)).collect();
        if let Some(bearings) = bearings {
            commander.board.overview.at = bearings.army;
        }

        let survey = CommanderSenses::of(commander, world, soldiers);
        let rules = world.rules(commander.team);
        let readers = self.measures.of_each(&rules.commander_measures, &rules.needs.read_by_commanders);
        commander.board.overview.values =
            readers.map(|reader| reader.map_or(FAR, |(read, subject)| read(&survey, subject))).collect();
        rules.commander_extras.derive(&mut commander.board.overview.values, &rules.commander_measures);
    }
}

fn remember_enemies(sighted: &mut Vec<(UnitId, Tick)>, team: &Team, world: &SharedState) {
    let now = *world.now;
    for contact in team.knowledge.contacts.iter().filter(|contact| contact.is_armed()) {
        let Some(id) = contact.thing.unit() else { continue };
        match sighted.binary_search_by_key(&id, |entry| entry.0) {
            Ok(at) => sighted[at].1 = contact.seen,
            Err(at) => sighted.insert(at, (id, contact.seen)),
        }
    }
    let seen_to_fall = |id, seen| now.since(seen) < FRESH && !world.spatial_index.figure(id).is_alive();
    sighted.retain(|&(id, seen)| now.since(seen) < REMEMBERED && !seen_to_fall(id, seen));
}

pub(super) trait AddToSurvey {
    fn add_commander_measure(&mut self, name: &'static str, read: fn(&CommanderSenses) -> f32) -> &mut Self;

    /// One for each target, goal or other subject, for which `{}` in `name` stands.
    fn add_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self;

    /// As those, but left at [`FAR`] unless a rule reads them.
    fn add_costly_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self;

    fn add_commander_target(
        &mut self,
        name: &'static str,
        find: fn(&CommanderSenses, &Bearings) -> Option<Vec2>,
    ) -> &mut Self;
}

impl AddToSurvey for App {
    fn add_commander_measure(&mut self, name: &'static str, read: fn(&CommanderSenses) -> f32) -> &mut Self {
        let position = Registry::of(self).commander_measures.add(name, Family::Single);
        CommanderSensors::of(self).measures.put(position, Box::new(move |survey, _| read(survey)));
        self
    }

    fn add_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self {
        let position = Registry::of(self).commander_measures.add(name, S::FAMILY);
        CommanderSensors::of(self)
            .measures
            .put(position, Box::new(move |survey, subject| read(survey, S::from_index(subject))));
        self
    }

    fn add_costly_commander_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&CommanderSenses, S) -> f32,
    ) -> &mut Self {
        let position = Registry::of(self).commander_measures.add(name, S::FAMILY);
        CommanderSensors::of(self).measures.mark_costly(position);
        self.add_commander_measures(name, read)
    }

    fn add_commander_target(
        &mut self,
        name: &'static str,
        find: fn(&CommanderSenses, &Bearings) -> Option<Vec2>,
    ) -> &mut Self {
        Registry::of(self).commander_targets.put(name, ());
        CommanderSensors::of(self).targets.put(name, find);
        self
    }
}
