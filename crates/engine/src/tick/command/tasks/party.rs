//! Parties, which are squads and lone fighters, and what each knows about a task.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, Ground, median_position};
use ironwill_rules::{Kind, Rulebook, Tag, TaskMeasure, TeamId, Tick, UnitId};

use crate::state::{
    Blackboard, Body, Contact, FAR, GameConfig, NavGrids, Squads, Task, Teams, Unit, UnitEntities,
};

/// Cells within which enemies and friends count as being at a place, or with a party.
pub(super) const NEAR_RADIUS: f32 = 12.0;
/// Cells within which a party has arrived at a place. A large one needs more room: this many
/// cells times the root of its size.
const ARRIVAL_RADIUS: f32 = 7.0;
const ROOM_PER_MEMBER: f32 = 2.0;
/// Seconds for which a sighted enemy counts as fighting a party.
const FRESH_SECONDS: f32 = 3.0;

pub(super) struct Fighter<'a> {
    pub unit: &'a Unit,
    pub kind: &'a Kind,
    pub body: &'a Body,
    /// Whether the unit has no order, and no outside agent controls it.
    pub is_free: bool,
}

impl<'a> Fighter<'a> {
    /// Returns `None` unless `entity` is a living unit of `team` that can take tasks.
    fn of(world: &'a World, entity: Entity, team: TeamId, rules: &'a Rulebook) -> Option<Self> {
        let (unit, body, board) = world
            .entity(entity)
            .get_components::<(&Unit, &Body, &Blackboard)>()
            .ok()?;
        let has = |tag| rules.any_tagged(board.goals(), tag);
        let is_eligible = unit.team == team
            && body.health > 0.0
            && unit.ai
            && has(Tag::Fights)
            && has(Tag::Patrols);
        let is_free = board.order().is_none() && !board.guidance.is_agent_controlled();
        is_eligible.then(|| Fighter {
            unit,
            kind: rules.kind(unit.kind),
            body,
            is_free,
        })
    }

    fn strength(&self) -> f32 {
        self.kind.threat * self.body.health
    }
}

/// A team's fighters, and what the team knows.
pub(super) struct Army<'a> {
    pub config: &'a GameConfig,
    pub rules: &'a Rulebook,
    pub ground: &'a Ground,
    pub now: Tick,
    squads: &'a Squads,
    contacts: &'a [Contact],
    /// Sorted by id.
    fighters: Vec<Fighter<'a>>,
}

impl<'a> Army<'a> {
    pub fn of(world: &'a World, team: TeamId) -> Self {
        let config = world.resource::<GameConfig>();
        let rules = config.rules_of(team);
        let entities = world.resource::<UnitEntities>().living_in(team);
        Self {
            fighters: entities
                .filter_map(|entity| Fighter::of(world, entity, team, rules))
                .collect(),
            ground: world.resource::<NavGrids>().of(team),
            contacts: world.resource::<Teams>()[team].knowledge.contacts(),
            squads: world.resource(),
            now: *world.resource(),
            config,
            rules,
        }
    }

    pub fn fighter(&self, id: UnitId) -> Option<&Fighter<'a>> {
        Some(
            &self.fighters[self
                .fighters
                .binary_search_by_key(&id, |fighter| fighter.unit.id)
                .ok()?],
        )
    }

    /// Groups the free fighters by squad. Each party comes with the index in `tasks` of the task
    /// that it is on.
    pub fn parties(&self, tasks: &[Task]) -> Vec<(Party<'_>, Option<usize>)> {
        let crews = tasks
            .iter()
            .enumerate()
            .flat_map(|(index, task)| task.crew().map(move |id| (id, index)));
        let task_of: BTreeMap<UnitId, usize> = crews.collect();
        let mut parties: BTreeMap<_, Vec<&Fighter>> = BTreeMap::new();
        for fighter in self.fighters.iter().filter(|fighter| fighter.is_free) {
            let Unit { id, squad, .. } = *fighter.unit;
            parties
                .entry((squad.ok_or(id), task_of.get(&id).copied()))
                .or_default()
                .push(fighter);
        }
        parties
            .into_iter()
            .map(|((_, task), members)| {
                (
                    Party {
                        army: self,
                        members,
                    },
                    task,
                )
            })
            .collect()
    }

    /// All the team's fighters, as one party.
    pub fn everybody(&self) -> Party<'_> {
        Party {
            army: self,
            members: self.fighters.iter().collect(),
        }
    }

    /// Whether the team knows of anything to attack near `place`, walls included.
    pub fn has_targets_near(&self, place: Vec2) -> bool {
        self.contacts
            .iter()
            .any(|contact| contact.place.distance(place) < NEAR_RADIUS)
    }

    /// All the fighters on `task`, as one party.
    pub fn crew(&self, task: &Task) -> Party<'_> {
        Party {
            army: self,
            members: task.crew().filter_map(|id| self.fighter(id)).collect(),
        }
    }

    /// The open cell nearest to `place` that a unit at `origin` could reach, breaking through
    /// buildings if it must.
    pub fn nearest_open_cell(&self, place: Vec2, origin: Vec2) -> Cell {
        self.ground
            .nearest_reachable_on_terrain(&self.config.map, Cell::of(origin), place)
    }

    fn enemies_near(&self, place: Vec2) -> impl Iterator<Item = &Contact> {
        self.contacts
            .iter()
            .filter(move |contact| !contact.barrier && contact.place.distance(place) < NEAR_RADIUS)
    }
}

/// A group of fighters that bids for a task or works on one.
#[derive(Clone)]
pub(super) struct Party<'a> {
    army: &'a Army<'a>,
    pub members: Vec<&'a Fighter<'a>>,
}

impl Party<'_> {
    /// The name of the leader's squad, or else of the leader.
    pub fn name(&self) -> Arc<str> {
        let leader = self.members[0].unit;
        leader
            .squad
            .and_then(|id| self.army.squads.get(id))
            .map_or(&leader.name, |squad| &squad.name)
            .clone()
    }

    pub fn leader(&self) -> UnitId {
        self.members[0].unit.id
    }

    pub fn has(&self, id: UnitId) -> bool {
        self.members.iter().any(|member| member.unit.id == id)
    }

    /// The members who could get to `place`, breaking through buildings if they must.
    pub fn able_to_reach(&self, place: Cell) -> Self {
        let bare = self.army.config.map.bare_ground();
        let goal = bare.standable_goal(Footprint::point(place.centre()));
        let able = self
            .members
            .iter()
            .filter(|member| bare.can_reach(member.body.at, goal));
        Self {
            army: self.army,
            members: able.copied().collect(),
        }
    }

    /// At most `max` members of the party: the fastest and healthiest.
    pub fn detachment(&self, max: usize) -> Self {
        let mut members = self.members.clone();
        if members.len() > max {
            let rank = |member: &Fighter| self.army.config.rank(member.unit.id);
            members.sort_by_key(|member| {
                (
                    FloatOrd(-member.kind.speed * member.body.health),
                    rank(member),
                )
            });
            members.truncate(max);
        }
        Self {
            army: self.army,
            members,
        }
    }

    /// The position of the most central member, from which the party's distances are measured.
    pub fn origin(&self) -> Option<Vec2> {
        let places = self.members.iter().map(|member| member.body.at);
        let middle = median_position(places.clone());
        places.min_by_key(|at| FloatOrd(at.distance(middle)))
    }

    pub fn strength(&self) -> f32 {
        self.members.iter().map(|member| member.strength()).sum()
    }

    /// Whether most of the party has arrived at `place`.
    pub fn is_at(&self, place: Cell) -> bool {
        let radius = ARRIVAL_RADIUS.max(ROOM_PER_MEMBER * (self.members.len() as f32).sqrt());
        let there = self
            .members
            .iter()
            .filter(|member| member.body.at.distance(place.centre()) < radius)
            .count();
        there * 3 > self.members.len() * 2
    }

    /// The strength of the armed enemies near the party.
    pub fn enemy_strength(&self) -> f32 {
        let is_there = |enemy: &&Contact| {
            enemy.thing.unit().is_none() || self.army.now.since(enemy.seen) < FRESH_SECONDS
        };
        self.origin().map_or(0.0, |origin| {
            strength_of(self.army.enemies_near(origin).filter(is_there))
        })
    }

    /// The strength of the party and of the friendly fighters near it.
    fn friendly_strength(&self) -> f32 {
        let Some(origin) = self.origin() else {
            return 0.0;
        };
        self.army
            .fighters
            .iter()
            .filter(|fighter| fighter.body.at.distance(origin) < NEAR_RADIUS)
            .map(Fighter::strength)
            .sum()
    }

    /// Reads a measure of the party and `task`. `busy` is the worth of any other task that the
    /// party is on.
    pub fn measure(&self, measure: TaskMeasure, task: &Task, busy: f32) -> f32 {
        let army = self.army;
        let there = || army.enemies_near(task.at.centre());
        let count = self.members.len() as f32;
        match measure {
            TaskMeasure::Distance => self
                .origin()
                .map_or(FAR, |origin| origin.distance(task.at.centre())),
            TaskMeasure::Members => count,
            TaskMeasure::Strength => self.strength(),
            TaskMeasure::Health => {
                self.members
                    .iter()
                    .map(|member| member.body.health)
                    .sum::<f32>()
                    / count.max(1.0)
            }
            TaskMeasure::Speed => self
                .members
                .iter()
                .map(|member| member.kind.speed)
                .reduce(f32::min)
                .unwrap_or(0.0),
            TaskMeasure::Busy => busy,
            TaskMeasure::Fighting => (self.enemy_strength() > 0.0).into(),
            TaskMeasure::Odds => {
                (self.friendly_strength() / self.enemy_strength().max(0.001)).min(FAR)
            }
            TaskMeasure::Worth => army.rules.task(task.kind).worth,
            TaskMeasure::Threat => strength_of(there()),
            TaskMeasure::Prey => there()
                .filter(|enemy| enemy.thing.unit().is_some() && !enemy.is_armed())
                .count() as f32,
            TaskMeasure::Enemies => there().count() as f32,
            TaskMeasure::Crew => task.has,
            TaskMeasure::Army => army.fighters.iter().map(Fighter::strength).sum(),
            TaskMeasure::Age => army.now.since(task.posted),
            TaskMeasure::Stayed => task.reached.map_or(0.0, |reached| army.now.since(reached)),
        }
    }
}

fn strength_of<'a>(enemies: impl Iterator<Item = &'a Contact>) -> f32 {
    enemies.map(|enemy| enemy.strength()).sum()
}
