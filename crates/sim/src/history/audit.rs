//! Whether what a file holds can be played. A checksum finds damage; this finds a file that was made up.

use bevy_math::Vec2;
use ironwill_mind::{Id, Names};

use crate::level::MOST_UNITS;
use crate::snapshot::State;
use crate::state::UnitParts;
use crate::{Amounts, Building, Cell, Contact, Drive, Footprint, Level, Suggestion, Thing, Tick};

/// About a year of game, which leaves room to count on from any tick.
const LATEST: Tick = Tick(1 << 30);
/// Cells off the map at which a place can still be meant, as for a squad's post beside its edge.
const MARGIN: f32 = 100.0;

pub(crate) struct Audit<'a> {
    pub level: &'a Level,
    state: &'a State,
}

fn has<I: Id>(names: &Names<I>, id: I) -> bool {
    names.name(id).is_some()
}

fn is_share(value: f32) -> bool {
    (0.0..=1.0).contains(&value)
}

/// The part of `state` that no game of `level` could have, if any.
pub(super) fn fault(state: &State, level: &Level) -> Option<&'static str> {
    let audit = Audit { level, state };
    let checks: [(&str, &dyn Fn() -> bool); 7] = [
        ("the clock", &|| state.tick < LATEST && state.script.fired.iter().flatten().all(|&fired| fired <= state.tick)),
        ("the deposits and pickups", &|| audit.scenery()),
        ("a building", &|| state.buildings.iter().all(|(_, building)| audit.building(building))),
        ("a unit", &|| audit.units()),
        ("a team", &|| audit.teams()),
        ("a squad or commander", &|| state.squads.is_sound(&audit) && state.commanders.is_sound(&audit)),
        ("the gunfire", &|| audit.gunfire()),
    ];
    checks.into_iter().find(|(_, holds)| !holds()).map(|(part, _)| part)
}

impl Audit<'_> {
    pub fn point(&self, at: Vec2) -> bool {
        at.cmpge(Vec2::splat(-MARGIN)).all() && at.cmple(self.level.map.size() + MARGIN).all()
    }

    pub fn cell(&self, cell: Cell) -> bool {
        self.point(cell.centre())
    }

    fn place(&self, place: Footprint) -> bool {
        self.point(place.centre) && (0.0..=3.0).contains(&place.half)
    }

    pub fn thing(&self, thing: Thing) -> bool {
        match thing {
            Thing::Unit(id) => self.state.units.binary_search_by_key(&id, |parts| parts.unit.id).is_ok(),
            Thing::Building(id) => self.state.buildings.get(id).is_some(),
            Thing::Deposit(id) => self.state.deposits.get(id).is_some(),
            Thing::Pickup(id) => self.state.pickups.get(id).is_some(),
            Thing::Ground(cell) => self.cell(cell),
        }
    }

    pub fn contact(&self, contact: &Contact) -> bool {
        self.thing(contact.thing) && self.place(contact.place) && contact.velocity.length() < 1e5
    }

    pub fn suggestion(&self, suggestion: &Suggestion) -> bool {
        has(self.level.rules.mind.goals(), suggestion.goal)
            && self.point(suggestion.place)
            && suggestion.subject.is_none_or(|thing| self.thing(thing))
    }

    fn amounts(&self, amounts: &Amounts) -> bool {
        amounts.iter().all(|&(resource, _)| has(&self.level.rules.names.resources, resource))
    }

    fn scenery(&self) -> bool {
        let (State { deposits, pickups, .. }, level) = (self.state, self.level);
        deposits
            .iter()
            .map(|(_, own)| (own.resource, own.at, own.places))
            .eq(level.deposits.iter().map(|own| (own.resource, own.at, own.places)))
            && pickups.iter().map(|(_, own)| (own.kind, own.at)).eq(level.pickups.iter().map(|own| (own.kind, own.at)))
    }

    fn building(&self, building: &Building) -> bool {
        let names = &self.level.rules.names;
        has(&names.buildings, building.kind)
            && has(&self.level.team_names, building.team)
            && [building.at].iter().chain(&building.rally).all(|&cell| self.level.map.contains(cell))
            && self.place(building.footprint)
            && is_share(building.health)
            && self.amounts(&building.needs)
            && building.queue.iter().all(|&kind| has(&names.kinds, kind))
            && building.places > 0
            && building.trained < LATEST.0
    }

    fn teams(&self) -> bool {
        self.state.teams.iter().len() == self.level.teams.len()
            && self.state.teams.iter().all(|(_, team)| {
                self.amounts(&team.stock)
                    && self.amounts(&team.wants)
                    && is_share(team.caution)
                    && team.knowledge.fits(self.level)
                    && team.knowledge.contacts.iter().all(|contact| self.contact(contact))
                    && team.call_for_help.is_none_or(|(caller, _)| self.thing(caller))
            })
    }

    fn gunfire(&self) -> bool {
        let gunfire = &self.state.gunfire;
        gunfire
            .shots
            .iter()
            .all(|shot| has(&self.level.team_names, shot.team) && self.point(shot.from) && self.point(shot.to))
            && gunfire.grenades.iter().all(|grenade| {
                has(&self.level.rules.names.weapons, grenade.weapon)
                    && self.thing(Thing::Unit(grenade.thrower))
                    && self.point(grenade.to)
                    && (0.0..=16.0).contains(&grenade.blast)
            })
    }

    fn units(&self) -> bool {
        let (units, level) = (&self.state.units, self.level);
        let is_to_come =
            |ids: &std::ops::Range<usize>| ids.clone().all(|index| !self.thing(Thing::Unit(Id::from_index(index))));
        let mut unfired = level
            .triggers
            .iter()
            .enumerate()
            .filter(|(index, _)| self.state.script.fired.get(*index).is_none_or(Option::is_none));
        units.is_sorted_by(|a, b| a.unit.id < b.unit.id)
            && units.iter().all(|parts| self.unit(parts) && self.blackboard(parts))
            && level.waves.iter().filter(|wave| wave.at >= self.state.tick).all(|wave| is_to_come(&wave.units))
            && unfired.all(|(_, trigger)| is_to_come(&trigger.units))
    }

    fn unit(&self, UnitParts { unit, body, arms, mind, activity, .. }: &UnitParts) -> bool {
        let (level, names) = (self.level, &self.level.rules.names);
        unit.id.index() < MOST_UNITS
            && has(&names.kinds, unit.kind)
            && has(&level.team_names, unit.team)
            && unit.route.iter().all(|&cell| level.map.contains(cell))
            && [body.at, body.before].iter().all(|&at| level.map.contains(Cell::of(at)))
            && [body.facing, body.heading].iter().all(|direction| direction.length() < 1.1)
            && is_share(body.health)
            && body.load.is_none_or(|(resource, amount)| has(&names.resources, resource) && amount > 0)
            && arms.guns.iter().all(|gun| has(&names.weapons, gun.weapon))
            && arms.held <= 1
            && mind.0.fits(&level.rules.mind)
            && activity.worked < LATEST.0
            && activity
                .walk
                .as_ref()
                .is_none_or(|walk| self.place(walk.goal) && walk.corners.iter().all(|&corner| self.point(corner)))
    }

    fn blackboard(&self, UnitParts { blackboard: board, .. }: &UnitParts) -> bool {
        let rules = &self.level.rules;
        let aimed = board.slots.iter().filter_map(|slot| slot.aim);
        let places = aimed
            .clone()
            .map(|aim| (aim.thing, aim.place))
            .chain(board.order.iter().chain(&board.queued).map(|order| (order.thing, order.place)));
        let mut points = [board.at, board.anchor]
            .into_iter()
            .chain(board.lead.map(|lead| lead.at))
            .chain(board.bargain.map(|bargain| bargain.1));
        let driven_at = board.drive().and_then(|drive| match drive {
            Drive::Shoot(thing) => Some(thing),
            Drive::Gather(id) => Some(Thing::Deposit(id)),
            Drive::Take(id) => Some(Thing::Pickup(id)),
            Drive::Go { to, .. } => Some(Thing::Ground(Cell::of(to))),
            _ => None,
        });
        let mut things =
            board.pain.into_iter().chain(board.bargain.map(|bargain| Thing::Pickup(bargain.0))).chain(driven_at);
        let mut suggestions = board.suggestion.into_iter().chain(board.agency().and_then(|agency| agency.suggestion));
        board.slots.iter().all(|slot| slot.target.index() < rules.finders.len())
            && places.into_iter().all(|(thing, place)| self.thing(thing) && self.place(place))
            && aimed.filter_map(|aim| aim.resource).all(|resource| has(&rules.names.resources, resource))
            && points.all(|point| self.point(point))
            && things.all(|thing| self.thing(thing))
            && board.contacts.iter().all(|contact| self.contact(contact))
            && suggestions.all(|suggestion| self.suggestion(&suggestion))
            && board
                .goals
                .iter()
                .chain(board.forced_goal)
                .chain(board.changed_goal)
                .all(|goal| has(rules.mind.goals(), goal))
            && board.waypoint < LATEST.0 as usize
    }
}
