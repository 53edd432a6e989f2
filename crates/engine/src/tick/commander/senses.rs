//! A commander's senses. Of enemies they read only the team's contacts, and the kinds of the units
//! that were seen.

use bevy_math::Vec2;
use ironwill_level::{Building, Deposit};
use ironwill_map::{Footprint, Ground, Hazard, median_position, min_by_lazy_cost};
use ironwill_rules::{DepositId, KindId, Rulebook, Tag, TaskKindId, TeamId, Tick, UnitId};

use crate::state::{
    CommanderMemory, Contact, FAR, Group, Member, SharedState, Task, Team, closing_range,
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
    pub memory: &'a CommanderMemory,
    pub soldiers: &'a [Member<'a>],
    /// The middle of the army.
    pub at: Vec2,
    /// The point from which walks are measured.
    pub origin: Vec2,
}

impl<'a> CommanderSenses<'a> {
    pub fn new(group: &'a Group<'a>, memory: &'a CommanderMemory) -> Self {
        let id = group.team_id();
        Self {
            world: &group.world,
            ground: group.world.ground(id),
            rules: group.rules(),
            team: group.team,
            soldiers: group.members(),
            at: group.at,
            origin: group.origin,
            id,
            memory,
        }
    }

    /// `None` if `group` is no commander.
    pub fn of(group: &'a Group<'a>) -> Option<Self> {
        Some(Self::new(group, group.commander?))
    }

    /// The team's fighters and any mobilised workers, apart from the scout.
    pub fn army(&self) -> impl Iterator<Item = &'a Member<'a>> + Clone + use<'a> {
        let CommanderMemory {
            scout, mobilised, ..
        } = *self.memory;
        let rules = self.rules;
        let is_mobilised =
            move |worker: &Member| mobilised && rules.any_tagged(worker.board.goals(), Tag::Fights);
        self.soldiers.iter().filter(move |soldier| {
            (!soldier.kind.worker || is_mobilised(soldier)) && Some(soldier.unit.id) != scout
        })
    }

    /// The units of the army that are on no task, and so stand where the commander posts them.
    pub fn reserve(&self) -> impl Iterator<Item = &'a Member<'a>> + Clone + use<'a> {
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

    pub fn wanted_deposits(&self) -> impl Iterator<Item = (DepositId, &Deposit)> + Clone {
        let known = self
            .world
            .deposits
            .iter()
            .filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known.filter(|(_, deposit)| {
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
        self.threats_near(self.buildings())
    }

    /// The threats to the buildings of the team's allies.
    pub fn besiegers(&self) -> impl Iterator<Item = &Contact> {
        let all = self.world.buildings.iter().map(|(_, building)| building);
        self.threats_near(all.filter(|building| {
            building.team != self.id
                && self.world.spatial_index.are_allies(building.team, self.id)
                && building.stands()
        }))
    }

    /// The threats near any of `buildings` that the army could attack.
    fn threats_near<'b>(
        &'b self,
        buildings: impl Iterator<Item = &'b Building> + Clone,
    ) -> impl Iterator<Item = &'b Contact> {
        let is_near = move |contact: &&Contact| {
            buildings
                .clone()
                .any(|building| building.footprint.distance(contact.place.centre) < NEAR_RADIUS)
        };
        self.threats()
            .filter(is_near)
            .filter(|contact| self.attack_position(contact.place).is_some())
    }

    /// The team's oldest base, or else any building or unit of its.
    pub fn home(&self) -> Option<Vec2> {
        let any_building = || {
            self.buildings()
                .next()
                .map(|building| building.footprint.centre)
        };
        self.bases()
            .next()
            .or_else(any_building)
            .or(self.soldiers.first().map(|soldier| soldier.body.at))
    }

    /// The middle of the army, and its most central unit. Without an army, a building or a worker
    /// stands in.
    pub fn middle_and_origin(&self) -> (Vec2, Vec2) {
        let middle = median_position(self.army().map(|soldier| soldier.body.at));
        Group::most_central(self.army(), middle)
            .map(|origin| (middle, origin))
            .unwrap_or_else(|| {
                let home = self.home().unwrap_or_default();
                let building = self
                    .buildings()
                    .next()
                    .map(|building| self.ground.nearest_standable(building.footprint.centre));
                (home, building.unwrap_or(home))
            })
    }

    /// Whether the army could reach `place`, breaking through buildings if it must.
    pub fn can_break_through_to(&self, place: Footprint) -> bool {
        self.world.map().bare_ground().can_reach(self.origin, place)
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
            .approach(self.world.map(), self.origin, enemy, closing_range(range))?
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

    /// Whether an enemy that the team remembers could fire on `place`, or has lately killed there.
    pub fn is_under_fire(&self, place: Vec2) -> bool {
        let mut armed = self
            .team
            .knowledge
            .contacts
            .iter()
            .filter(|contact| contact.is_armed());
        self.world.is_in_danger_zone(self.id, place)
            || armed.any(|enemy| {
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

impl CommanderMemory {
    pub(super) fn update(&mut self, team: TeamId, world: &SharedState, soldiers: &[Member]) {
        let is_out = |scout| {
            soldiers
                .iter()
                .any(|soldier| soldier.unit.id == scout && soldier.board.order().is_some())
        };
        self.scout = self.scout.filter(|&scout| is_out(scout));
        let is_training = world
            .buildings
            .iter()
            .any(|(_, own)| own.team == team && own.stands() && !own.queue.is_empty());
        if is_training || self.last_trained.is_none() {
            self.last_trained = Some(*world.now);
        }
        super::economy::watch_sites(&mut self.sites, team, world);
        remember_enemies(&mut self.sighted, &world.teams[team], world);
        super::influence::update(&mut self.influence, &world.teams[team], world);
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
