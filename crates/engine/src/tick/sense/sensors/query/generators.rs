//! The generators of a query's candidates. They list only what the unit knows of, as it believes it
//! to be.

use std::cell::OnceCell;

use bevy_math::Vec2;
use ironwill_level::Pickup;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{AnyKind, BuildingId, DepositId, Generator, PickupId, TeamId, Thing, UnitId};

use super::Scorer;
use crate::state::{Aim, Contact, IndexedUnit};

/// A thing or place that a query could choose, with what the unit can see of it.
#[derive(Clone)]
pub(in crate::tick::sense::sensors) struct Candidate {
    pub aim: Aim,
    pub(super) kind: AnyKind,
    pub(super) team: Option<TeamId>,
    pub(super) velocity: Vec2,
    pub(super) threat: f32,
    /// Steps from the start of the flood fill, for a cell that one has generated.
    pub(super) steps: Option<u32>,
    /// How much longer the path is than the straight line, cached on first use. `None` inside if
    /// there is no path.
    pub(super) detour: OnceCell<Option<f32>>,
}

impl Candidate {
    pub fn new(aim: Aim) -> Self {
        Self {
            aim,
            kind: AnyKind::default(),
            team: None,
            velocity: Vec2::ZERO,
            threat: 0.0,
            steps: None,
            detour: OnceCell::new(),
        }
    }

    pub fn after_steps(aim: Aim, steps: u32) -> Self {
        Self {
            steps: Some(steps),
            ..Self::new(aim)
        }
    }

    pub fn cell(&self) -> Cell {
        Cell::of(self.aim.place.centre)
    }

    pub(super) fn is(&self, kind: AnyKind) -> bool {
        fn same<I: PartialEq>(own: Option<I>, wanted: Option<I>) -> bool {
            own.is_some() && own == wanted
        }
        same(self.kind.unit, kind.unit)
            || same(self.kind.building, kind.building)
            || same(self.kind.resource, kind.resource)
            || same(self.kind.pickup, kind.pickup)
            || same(self.kind.signal, kind.signal)
    }
}

impl Scorer<'_, '_> {
    /// Runs the query's generator, and keeps the candidates that are of the query's kinds and
    /// within its radius.
    pub fn candidates(&self) -> Vec<Candidate> {
        let search = self.search;
        let senses = search.senses;
        let world = senses.world;
        let Some(centre) = self.centre() else {
            return Vec::new();
        };
        let radius = self.query.within.unwrap_or(f32::MAX);
        let team = senses.unit.team;
        let in_scope = |all: &mut dyn Iterator<Item = Candidate>| {
            all.filter(|candidate| self.is_in_scope(candidate))
                .collect()
        };
        match self.query.of {
            Generator::Allies => {
                let near = if self.query.around.is_some() {
                    search.report_range()
                } else {
                    search.report_range().min(radius)
                };
                let others = world
                    .spatial_index
                    .allies(team, search.at, near)
                    .filter(|(id, _)| *id != senses.unit.id);
                in_scope(&mut others.map(|(id, indexed)| self.unit(id, indexed)))
            }
            Generator::Strangers => {
                let near = world.config.nobody().into_iter().flat_map(|nobody| {
                    world.spatial_index.friends(nobody, search.at, senses.sight)
                });
                let seen = near.filter(|(id, indexed)| {
                    *id != senses.unit.id && !indexed.hidden && senses.sees(indexed.at)
                });
                in_scope(&mut seen.map(|(id, indexed)| self.unit(id, indexed)))
            }
            Generator::Enemies => {
                let known = senses
                    .beliefs_view(search.board)
                    .known_enemies(radius + centre.distance(search.at));
                in_scope(&mut known.iter().map(|contact| self.enemy(contact)))
            }
            Generator::Foes => in_scope(&mut self.foes()),
            Generator::Buildings => in_scope(
                &mut world
                    .buildings
                    .iter()
                    .filter_map(|(id, _)| self.building(id)),
            ),
            Generator::Deposits | Generator::Workings => {
                in_scope(&mut self.deposits(world.deposits.iter().map(|(id, _)| id)))
            }
            Generator::Pickups => {
                let believed = world
                    .pickups
                    .iter()
                    .filter(|(id, _)| senses.believes_in_pickup(*id));
                in_scope(&mut believed.map(|(id, pickup)| self.pickup(id, pickup)))
            }
            Generator::Signals => {
                // The newest comes first, so that it wins over older signals about the same place.
                let sensed = world
                    .signals
                    .live
                    .iter()
                    .rev()
                    .filter(|signal| signal.reaches(team, search.at, &world.config));
                in_scope(&mut sensed.map(|signal| Candidate {
                    kind: AnyKind {
                        signal: Some(signal.kind),
                        ..AnyKind::default()
                    },
                    team: Some(signal.team),
                    ..Candidate::new(Aim::ground(signal.about, signal.sent))
                }))
            }
            Generator::Cover | Generator::Shelters => self.spots(centre).collect(),
            Generator::Cells => {
                let cells = Footprint::point(centre)
                    .cells(radius.ceil() as i32)
                    .filter(|&cell| senses.ground.is_open(cell));
                in_scope(&mut cells.map(|cell| Candidate::new(search.cell(cell))))
            }
            Generator::Refuges => search.refuges(radius as u32).collect(),
        }
    }

    pub fn spots(&self, centre: Vec2) -> impl Iterator<Item = Candidate> {
        let spots = self
            .search
            .senses
            .world
            .map()
            .spots_near(centre, self.query.within.unwrap_or(f32::MAX));
        spots.map(|spot| Candidate::new(self.search.cell(spot.at)))
    }

    fn centre(&self) -> Option<Vec2> {
        self.query.around.map_or(Some(self.search.at), |target| {
            Some(self.search.board.aim(target)?.place.centre)
        })
    }

    #[inline]
    pub fn is_in_scope(&self, candidate: &Candidate) -> bool {
        let is_near = |within| {
            self.centre()
                .is_some_and(|centre| candidate.aim.place.distance(centre) <= within)
        };
        (self.query.kinds.is_empty() || self.query.kinds.iter().any(|&kind| candidate.is(kind)))
            && self.query.within.is_none_or(is_near)
    }

    /// The current target as a fresh candidate, if it is still eligible.
    pub(super) fn current_candidate(&self) -> Option<Candidate> {
        let current = self.search.current?;
        let candidate = if self.query.of.is_ground() {
            // A place that the unit is heading for stays a candidate, however far the unit gets
            // from it.
            Some(Candidate::new(
                self.search.cell(Cell::of(current.place.centre)),
            ))
            .filter(|candidate| self.query.around.is_none() || self.is_in_scope(candidate))
        } else {
            self.candidates()
                .into_iter()
                .find(|candidate| candidate.aim.thing == current.thing)
        };
        candidate.filter(|candidate| self.is_eligible(candidate))
    }

    fn unit(&self, id: UnitId, indexed: &IndexedUnit) -> Candidate {
        let aim = Aim::at(
            Thing::Unit(id),
            Footprint::point(indexed.at),
            self.search.senses.now,
        );
        Candidate {
            kind: AnyKind {
                unit: Some(indexed.kind),
                ..AnyKind::default()
            },
            team: Some(indexed.team),
            velocity: indexed.velocity,
            threat: indexed.threat,
            ..Candidate::new(Aim {
                health: indexed.health,
                ..aim
            })
        }
    }

    fn pickup(&self, id: PickupId, pickup: &Pickup) -> Candidate {
        let senses = self.search.senses;
        let seen = senses.knowledge().pickup(id).unwrap_or(senses.now);
        let aim = Aim::at(
            Thing::Pickup(id),
            Footprint::point(pickup.at.centre()),
            seen,
        );
        Candidate {
            kind: AnyKind {
                pickup: Some(pickup.kind),
                ..AnyKind::default()
            },
            ..Candidate::new(aim)
        }
    }

    #[inline]
    pub(super) fn enemy(&self, contact: &Contact) -> Candidate {
        let world = self.search.senses.world;
        let mut candidate = Candidate {
            velocity: contact.velocity,
            threat: contact.threat,
            ..Candidate::new(self.search.contact_aim(contact))
        };
        match contact.thing {
            Thing::Unit(id) => {
                (candidate.kind.unit, candidate.team) = (
                    Some(world.spatial_index.unit(id).kind),
                    Some(world.spatial_index.unit(id).team),
                )
            }
            Thing::Building(id) => {
                (candidate.kind.building, candidate.team) = (
                    Some(world.buildings[id].kind),
                    Some(world.buildings[id].team),
                )
            }
            _ => {}
        }
        candidate
    }

    /// The enemies that the unit's order and leash let it fight. The detour to each has been
    /// measured already.
    pub fn foes(&self) -> impl Iterator<Item = Candidate> {
        let search = self.search;
        let allowed = search
            .board
            .contacts()
            .iter()
            .filter(|contact| search.may_engage(contact) && search.is_worth_attacking(contact));
        let candidates = allowed.map(|contact| Candidate {
            detour: contact.detour.cells().or(Some(0.0)).into(),
            ..self.enemy(contact)
        });
        candidates.filter(|candidate| {
            candidate.aim.in_range || !search.board.is_blacklisted(candidate.aim.thing)
        })
    }

    pub fn deposits(
        &self,
        ids: impl Iterator<Item = DepositId>,
    ) -> impl Iterator<Item = Candidate> {
        ids.filter(|&id| self.search.senses.believes_in_deposit(id))
            .map(|id| {
                let aim = self.search.deposit_aim(id);
                Candidate {
                    kind: AnyKind {
                        resource: aim.resource,
                        ..AnyKind::default()
                    },
                    ..Candidate::new(aim)
                }
            })
    }

    /// A team knows the present state of its own side's buildings, and of others only what it last
    /// saw.
    fn building(&self, id: BuildingId) -> Option<Candidate> {
        let senses = self.search.senses;
        let building = &senses.world.buildings[id];
        let thing = Thing::Building(id);
        let aim = self.search.building_aim(id);
        let (aim, team) = if senses
            .world
            .spatial_index
            .are_allies(building.team, senses.unit.team)
        {
            (building.stands().then_some(aim)?, building.team)
        } else if let Some(seen) = senses.knowledge().last_known_states.get(&thing) {
            (
                Aim {
                    seen: seen.seen,
                    health: seen.health,
                    ..aim
                },
                seen.team?,
            )
        } else {
            let contact = senses.knowledge().contact(thing)?;
            (
                Aim {
                    seen: contact.seen,
                    health: contact.health,
                    ..aim
                },
                building.team,
            )
        };
        Some(Candidate {
            kind: AnyKind {
                building: Some(building.kind),
                ..AnyKind::default()
            },
            threat: senses.world.rules(team).building(building.kind).threat,
            team: Some(team),
            ..Candidate::new(aim)
        })
    }
}
