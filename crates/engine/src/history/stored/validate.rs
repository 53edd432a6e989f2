//! Validates the state in a stored file. A checksum detects damage; these checks detect a forged
//! file.
//!
//! Names are not checked here, since that happens as they are read.

use bevy_math::Vec2;
use ironwill_level::{Building, Level};
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Id, Names};
use ironwill_rules::{Attributes, FieldScope, Holder, Thing, Tick, VarId};

use crate::game::GameState;
use crate::state::{
    Assignment, Blackboard, Commander, Contact, Drive, FailureSource, March, Squad, Squads,
    Suggestion, Task, UnitBundle,
};

/// About a year of game time. Counting on from any earlier tick cannot overflow.
const MAX_TICK: Tick = Tick(1 << 30);
/// How many cells outside the map a position may lie, as a squad's post beside the edge can.
const MARGIN: f32 = 100.0;

struct Validator<'a> {
    level: &'a Level,
    state: &'a GameState,
}

fn has<I: Id>(names: &Names<I>, id: I) -> bool {
    names.name(id).is_some()
}

fn is_fraction(value: f32) -> bool {
    (0.0..=1.0).contains(&value)
}

fn are_possible(attributes: &Attributes) -> bool {
    attributes.clamped() == *attributes
}

fn are_in_range(values: &[(VarId, f64)]) -> bool {
    values.iter().all(|(_, value)| value.abs() <= 1e9)
}

/// Names the part of `state` that no game of `level` could have, if there is one.
pub(super) fn invalid_part(state: &GameState, level: &Level) -> Option<&'static str> {
    let validator = Validator { level, state };
    let checks: [(&str, &dyn Fn() -> bool); 10] = [
        ("the clock", &|| {
            state.tick < MAX_TICK
                && state
                    .script
                    .fired
                    .iter()
                    .flatten()
                    .all(|&fired| fired <= state.tick)
        }),
        ("the deposits and pickups", &|| validator.scenery()),
        ("a building", &|| {
            state
                .buildings
                .iter()
                .all(|(_, building)| validator.building(building))
        }),
        ("a unit", &|| validator.units()),
        ("a team", &|| validator.teams()),
        ("a squad or commander", &|| {
            validator.squads()
                && state
                    .commanders
                    .0
                    .iter()
                    .all(|commander| validator.commander(commander))
        }),
        ("a building's mind or a claim", &|| {
            validator.building_minds() && validator.reservations()
        }),
        ("a variable, a load or a signal", &|| validator.rule_state()),
        ("an event or a field", &|| {
            validator.events() && validator.fields()
        }),
        ("the gunfire", &|| validator.gunfire()),
    ];
    checks
        .into_iter()
        .find(|(_, holds)| !holds())
        .map(|(part, _)| part)
}

impl Validator<'_> {
    fn point(&self, at: Vec2) -> bool {
        at.cmpge(Vec2::splat(-MARGIN)).all() && at.cmple(self.level.map.size() + MARGIN).all()
    }

    fn cell(&self, cell: Cell) -> bool {
        self.point(cell.centre())
    }

    fn place(&self, place: Footprint) -> bool {
        self.point(place.centre) && (0.0..=3.0).contains(&place.half)
    }

    fn thing(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => self
                .state
                .units
                .binary_search_by_key(&id, |parts| parts.unit.id)
                .is_ok(),
            Thing::Building(id) => self.state.buildings.get(id).is_some(),
            Thing::Deposit(id) => self.state.deposits.get(id).is_some(),
            Thing::Pickup(id) => self.state.pickups.get(id).is_some(),
            Thing::Ground(cell) => self.cell(cell),
        }
    }

    fn contact(&self, contact: &Contact) -> bool {
        self.thing(contact.thing) && self.place(contact.place) && contact.velocity.length() < 1e5
    }

    fn suggestion(&self, suggestion: &Suggestion) -> bool {
        self.point(suggestion.place) && suggestion.subject.is_none_or(|thing| self.thing(thing))
    }

    fn scenery(&self) -> bool {
        let GameState {
            deposits, pickups, ..
        } = self.state;
        let level = self.level;
        // Effects add to the ends of these lists.
        let mut cells = deposits
            .iter()
            .map(|(_, own)| own.at)
            .chain(pickups.iter().map(|(_, own)| own.at));
        cells.all(|cell| level.map.contains(cell))
            && deposits.iter().all(|(_, own)| own.places > 0)
            && deposits
                .iter()
                .take(level.deposits.len())
                .map(|(_, own)| (own.resource, own.at, own.places))
                .eq(level
                    .deposits
                    .iter()
                    .map(|own| (own.resource, own.at, own.places)))
            && pickups
                .iter()
                .take(level.pickups.len())
                .map(|(_, own)| (own.kind, own.at))
                .eq(level.pickups.iter().map(|own| (own.kind, own.at)))
    }

    fn building(&self, building: &Building) -> bool {
        has(&self.level.team_names, building.team)
            && [building.at]
                .iter()
                .chain(&building.rally)
                .all(|&cell| self.level.map.contains(cell))
            && self.place(building.footprint)
            && is_fraction(building.health)
            && are_possible(&building.attributes)
            && building.places > 0
            && building.trained < MAX_TICK.0
            && building.fired < u16::MAX
    }

    fn teams(&self) -> bool {
        self.state.teams.iter().len() == self.level.teams.len()
            && self.state.teams.iter().all(|(_, team)| {
                is_fraction(team.caution)
                    && team.knowledge.fits(
                        self.level,
                        self.state.deposits.iter().len(),
                        self.state.pickups.iter().len(),
                    )
                    && team
                        .knowledge
                        .last_known_states
                        .iter()
                        .all(|(&thing, seen)| {
                            self.thing(thing)
                                && seen
                                    .team
                                    .is_none_or(|team| has(&self.level.team_names, team))
                                && are_in_range(&seen.values)
                        })
                    && team
                        .knowledge
                        .contacts
                        .iter()
                        .all(|contact| self.contact(contact))
                    && team
                        .call_for_help
                        .is_none_or(|(caller, _)| self.thing(caller))
                    && team.tasks.posted < u32::MAX / 2
                    && team.tasks.open.len() <= Task::MAX_OPEN
                    && team.tasks.open.iter().all(|task| self.task(task))
            })
    }

    fn task(&self, task: &Task) -> bool {
        let places = task
            .crew
            .iter()
            .flat_map(|member| member.route_before.iter().chain([&member.sent_to]));
        places
            .copied()
            .chain([task.at, task.destination()])
            .all(|cell| self.level.map.contains(cell))
    }

    fn squads(&self) -> bool {
        let Squads { list, formed } = &self.state.squads;
        *formed < u32::MAX / 2
            && list.is_sorted_by(|a, b| a.id < b.id)
            && list
                .iter()
                .all(|squad| squad.id.index() < *formed as usize && self.squad(squad))
    }

    fn squad(&self, squad: &Squad) -> bool {
        let board = &squad.memory;
        let mut room = board
            .room
            .iter()
            .flat_map(|room| room.cells.iter().chain([&room.door, &room.centre]));
        let rules = self.level.rules_of(squad.team);
        let roles = squad
            .mind
            .step()
            .map_or(usize::MAX, |step| rules.tactic(step).roles.len());
        let is_role = |role: &Assignment| {
            role.role < roles
                && role.slot < Assignment::MAX_PER_SQUAD
                && self.suggestion(&role.suggestion)
        };
        has(&self.level.team_names, squad.team)
            && squad.members.iter().all(|&id| self.thing(Thing::Unit(id)))
            && squad.mind.fits(&rules.squads)
            && squad.roles.iter().all(is_role)
            && squad.march.as_ref().is_none_or(|march| self.march(march))
            && board
                .contacts
                .iter()
                .chain(&board.foe)
                .all(|contact| self.contact(contact))
            && self.blackboard(&squad.board)
            && squad
                .available
                .iter()
                .all(|&id| self.thing(Thing::Unit(id)))
            && board.ward.is_none_or(|id| self.thing(Thing::Unit(id)))
            && room.all(|&cell| self.cell(cell))
            && squad.start.is_none_or(|start| self.point(start))
            && squad.waypoint < u32::MAX as usize
    }

    fn march(&self, march: &March) -> bool {
        let mut points = march.trail.iter().chain(&march.corners).chain(&march.goal);
        !march.trail.is_empty()
            && march.heading.length() < 1.1
            && points.all(|&point| self.point(point))
    }

    /// A commander's commands are checked when they are carried out, like any others.
    fn commander(
        &self,
        Commander {
            team,
            kind,
            board,
            memory,
            mind,
            ..
        }: &Commander,
    ) -> bool {
        has(&self.level.team_names, *team)
            && self.level.commander_of(*team) == Some(*kind)
            && mind.fits(&self.level.rules_of(*team).command)
            && self.blackboard(board)
            && memory.post.is_none_or(|post| self.cell(post))
            && memory
                .influence
                .sources
                .iter()
                .all(|trace| self.thing(trace.thing) && self.point(trace.at))
    }

    fn building_minds(&self) -> bool {
        self.state.building_minds.by_id.iter().all(|(&id, own)| {
            let rules = self
                .state
                .buildings
                .get(id)
                .map(|building| &self.level.rules_of(building.team).structures);
            rules.is_some_and(|rules| own.mind.fits(rules)) && self.blackboard(&own.board)
        })
    }

    fn reservations(&self) -> bool {
        self.state
            .reservations
            .0
            .iter()
            .all(|((_, thing), holder, amount)| {
                self.holder(holder) && self.thing(thing) && amount >= 0.0
            })
    }

    fn holder(&self, holder: Holder) -> bool {
        match holder {
            Holder::Thing(thing) => self.thing(thing),
            Holder::Squad(_) => true,
            Holder::Team(team) => has(&self.level.team_names, team),
        }
    }

    fn rule_state(&self) -> bool {
        let has_team = |team| has(&self.level.team_names, team);
        let exists = |holder| self.holder(holder);
        self.state
            .holder_states
            .by_holder
            .iter()
            .all(|(&holder, holder_state)| exists(holder) && are_in_range(&holder_state.values))
            && self
                .state
                .recruits
                .waiting
                .iter()
                .all(|recruit| has_team(recruit.team) && self.cell(recruit.at))
            && self
                .state
                .failures
                .reported
                .iter()
                .all(|(holder, what, _)| {
                    exists(*holder)
                        && !matches!(
                            what,
                            FailureSource::Routine(usize::MAX) | FailureSource::Trigger(usize::MAX)
                        )
                })
            && self.state.signals.live.iter().all(|signal| {
                has_team(signal.team) && self.point(signal.from) && self.point(signal.about)
            })
    }

    fn events(&self) -> bool {
        let events = &self.state.events;
        let waiting = events
            .waiting
            .iter()
            .flat_map(|own| [&own.doer, &own.other]);
        let in_zones = events
            .zones
            .iter()
            .flat_map(|(key, things)| things.iter().chain([&key.0]));
        waiting.chain(in_zones).all(|&thing| self.thing(thing))
            && self
                .state
                .holder_states
                .timers
                .keys()
                .all(|&holder| self.holder(holder))
    }

    fn fields(&self) -> bool {
        let layers = &self.state.fields.layers;
        layers.is_sorted_by(|a, b| (a.field, a.side) < (b.field, b.side))
            && layers.iter().all(|layer| {
                let field = self.level.rules.field(layer.field);
                let is_possible = |&(cell, value): &(Cell, f32)| {
                    self.level.map.contains(cell) && (0.0..=field.max).contains(&value)
                };
                layer.side.is_some() == (field.of == FieldScope::Team)
                    && layer.cells.is_sorted_by(|a, b| a.0 < b.0)
                    && layer.cells.iter().all(is_possible)
            })
    }

    fn gunfire(&self) -> bool {
        let gunfire = &self.state.gunfire;
        gunfire.projectiles.iter().all(|own| {
            has(&self.level.team_names, own.team)
                && self.thing(own.by)
                && own.hit.is_none_or(|(victim, _)| self.thing(victim))
                && self.point(own.from)
                && self.point(own.to)
                && (0.0..=1e6).contains(&own.strength)
        }) && gunfire.shots.iter().all(|shot| {
            has(&self.level.team_names, shot.team) && self.point(shot.from) && self.point(shot.to)
        }) && gunfire
            .clouds
            .iter()
            .all(|cloud| self.point(cloud.at) && (0.0..=16.0).contains(&cloud.radius))
            && gunfire.grenades.iter().all(|grenade| {
                self.thing(grenade.thrower)
                    && self.point(grenade.to)
                    && (0.0..=1e6).contains(&grenade.strength)
                    && (0.0..=16.0).contains(&grenade.blast)
            })
    }

    fn units(&self) -> bool {
        let units = &self.state.units;
        let level = self.level;
        let is_to_come = |ids: &std::ops::Range<usize>| {
            ids.clone()
                .all(|index| !self.thing(Thing::Unit(Id::from_index(index))))
        };
        let mut unfired = level.triggers.iter().enumerate().filter(|(index, _)| {
            self.state
                .script
                .fired
                .get(*index)
                .is_none_or(Option::is_none)
        });
        units.is_sorted_by(|a, b| a.unit.id < b.unit.id)
            && units
                .iter()
                .all(|parts| self.unit(parts) && self.blackboard(&parts.blackboard))
            && level
                .waves
                .iter()
                .filter(|wave| wave.at >= self.state.tick)
                .all(|wave| is_to_come(&wave.units))
            && unfired.all(|(_, trigger)| is_to_come(&trigger.units))
    }

    fn unit(
        &self,
        UnitBundle {
            unit,
            body,
            arms,
            activity,
            move_intent,
            mind,
            ..
        }: &UnitBundle,
    ) -> bool {
        let level = self.level;
        unit.id.index() < level.units.len() + self.state.units.len()
            && has(&level.team_names, unit.team)
            && mind.0.fits(&level.rules_of(unit.team).mind)
            && unit.route.iter().all(|&cell| level.map.contains(cell))
            && [body.at, body.previous]
                .iter()
                .all(|&at| level.map.contains(Cell::of(at)))
            && [body.facing, body.heading, move_intent.step]
                .iter()
                .chain(&move_intent.face)
                .all(|direction| direction.length() < 1.1)
            && move_intent
                .claim
                .into_iter()
                .chain(body.claim.map(|(thing, _)| thing))
                .all(|thing| self.thing(thing))
            && is_fraction(body.health)
            && are_possible(&body.attributes)
            && body.inside.is_none_or(|container| self.thing(container))
            && body.load.is_none_or(|(_, amount)| amount > 0)
            && arms.held <= 1
            && activity.worked < MAX_TICK.0
            && activity.walk.as_ref().is_none_or(|walk| {
                self.place(walk.goal) && walk.corners.iter().all(|&corner| self.point(corner))
            })
    }

    fn blackboard(&self, board: &Blackboard) -> bool {
        let aimed = board.targets.slots.iter().filter_map(|slot| slot.aim);
        let places = aimed
            .map(|aim| (aim.thing, aim.place))
            .chain(
                board
                    .rule_memory
                    .fields()
                    .into_iter()
                    .flat_map(|notes| &notes.memories)
                    .map(|(_, own)| (own.thing, own.place)),
            )
            .chain(
                board
                    .order()
                    .into_iter()
                    .chain(board.queued())
                    .map(|order| (order.thing, order.place)),
            );
        let mut points = [board.readings.at, board.memory.anchor]
            .into_iter()
            .chain(board.memory.lead.map(|lead| lead.at))
            .chain(
                board
                    .targets
                    .nearby_pickup
                    .map(|nearby_pickup| nearby_pickup.1),
            );
        let driven_at = board.guidance.drive().and_then(|drive| match drive {
            Drive::Shoot(thing) => Some(thing),
            Drive::Gather(id) => Some(Thing::Deposit(id)),
            Drive::Take(id) => Some(Thing::Pickup(id)),
            Drive::Go { to, .. } => Some(Thing::Ground(Cell::of(to))),
            _ => None,
        });
        let mut things = board
            .wounds
            .attacker
            .into_iter()
            .chain(
                board
                    .targets
                    .nearby_pickup
                    .map(|nearby_pickup| Thing::Pickup(nearby_pickup.0)),
            )
            .chain(driven_at);
        let mut suggestions = board.guidance.suggestion.into_iter().chain(
            board
                .agent_control()
                .and_then(|agent_control| agent_control.suggestion),
        );
        places
            .into_iter()
            .all(|(thing, place)| self.thing(thing) && self.place(place))
            && points.all(|point| self.point(point))
            && things.all(|thing| self.thing(thing))
            && board.contacts().iter().all(|contact| self.contact(contact))
            && suggestions.all(|suggestion| self.suggestion(&suggestion))
            && board.orders.waypoint < MAX_TICK.0 as usize
            && board.rule_memory.caution().is_none_or(is_fraction)
    }
}
