//! The generators of a query's candidates. They list only what the mind knows of, as it believes it
//! to be.

use std::cell::OnceCell;

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_level::Pickup;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{
    AnyKind, BuildingId, DepositId, GeneratorTraits, Minds, PickupId, Query, TargetTypes, TeamId,
    Thing, Tick, UnitId,
};

use crate::state::{Aim, Contact, Group, IndexedUnit};
use crate::tick::sense::sensors::query::{Generate, Surroundings};
use crate::tick::sense::{ENEMY_MEASURES, Generator, QueryRun, Search, add_generator};

pub(super) fn plugin(app: &mut App) {
    let things = |name, finds, about| GeneratorTraits {
        name,
        about,
        finds,
        needs_way: true,
        provides: SEEN,
        ..GeneratorTraits::default()
    };
    let ground = |name, about| GeneratorTraits {
        is_ground: true,
        ..things(name, TargetTypes::PLACES, about)
    };
    let hostile = |name, about| GeneratorTraits {
        needs_way: false,
        are_sighted: true,
        provides: ENEMY_MEASURES,
        ..things(name, TargetTypes::ENEMIES, about)
    };
    let signals_about = "The places that the signals which reach it are about.";
    let common: [(_, Generate); 9] = [
        (
            things(
                "Allies",
                TargetTypes::UNITS,
                "The other units of its side that are in range of its radio or its sight.",
            ),
            allies,
        ),
        (
            things(
                "Strangers",
                TargetTypes::UNITS,
                "The units of no team that it sees.",
            ),
            strangers,
        ),
        (
            hostile(
                "Enemies",
                "The enemy units and buildings that it sees, remembers or hears of by radio.",
            ),
            enemies,
        ),
        (
            things(
                "Buildings",
                TargetTypes::BUILDINGS,
                "The buildings that its team knows of, whoever owns them.",
            ),
            buildings,
        ),
        (
            things(
                "Deposits",
                TargetTypes::DEPOSITS,
                "The deposits that are believed to hold something.",
            ),
            deposits,
        ),
        (
            things(
                "Pickups",
                TargetTypes::PICKUPS,
                "The pickups that are believed to be there.",
            ),
            pickups,
        ),
        (
            GeneratorTraits {
                has_signals: true,
                needs_way: false,
                ..things("Signals", TargetTypes::PLACES, signals_about)
            },
            signals,
        ),
        (
            ground("Cells", "The cells of open ground around it."),
            cells,
        ),
        (ground("Cover", "The spots of cover around it."), cover),
    ];
    for (traits, generate) in common {
        add_generator(app, Minds::ALL, traits, Generator::of(generate));
    }
    let members = things(
        "Members",
        TargetTypes::UNITS,
        "The members of the squad that are at hand, or for a commander, the units of its \
         team.",
    );
    add_generator(
        app,
        Minds::SQUADS | Minds::COMMANDERS,
        members,
        Generator::of(own_units),
    );

    let mut add_with_policy =
        |traits, policy: fn(&mut Search, &Query) -> Option<Aim>, generator| {
            let traits = GeneratorTraits {
                has_policy: true,
                ..traits
            };
            add_generator(
                app,
                Minds::UNITS,
                traits,
                Generator {
                    policy: Some(policy),
                    ..generator
                },
            );
        };
    add_with_policy(
        GeneratorTraits {
            knows_detours: true,
            ..hostile(
                "Foes",
                "The enemies that its order, its leash and its squad let it fight. A query of \
                 these gives only the best, and has its own rule for when to look again.",
            )
        },
        |search, query| search.enemy(query),
        Generator {
            excluded: Some((
                contacts,
                "its order, its leash or its squad keeps it from that one",
            )),
            ..Generator::of(foes)
        },
    );
    add_with_policy(
        GeneratorTraits {
            provides: &[],
            ..things(
                "Workings",
                TargetTypes::DEPOSITS,
                "The deposits that it may work, of which it chooses one for each trip. A \
                 query of these gives only the best.",
            )
        },
        |search, query| search.deposit(query),
        Generator::of(deposits),
    );
    add_with_policy(
        GeneratorTraits {
            provides: &["cornered"],
            ..ground(
                "Refuges",
                "The cells that it can get to before its chasers, while it is in danger. A \
                 query of these gives only the best, and has its own rule for when to look \
                 again.",
            )
        },
        |search, query| search.refuge(query),
        Generator::of(|run, all| {
            all.extend(
                run.unit
                    .into_iter()
                    .flat_map(|unit| unit.search.refuges(run.radius() as u32)),
            )
        }),
    );
    add_with_policy(
        GeneratorTraits {
            provides: &["{}.in_range", "{}.sheltered"],
            ..ground(
                "Shelters",
                "The spots of cover to fight from while enemies are near, unless its squad \
                 gives it a post. A query of these gives only the best, and has its own rule \
                 for when to look again.",
            )
        },
        |search, query| search.cover(query),
        Generator::of(cover),
    );
}

/// The measures that a query fills in of whatever it finds.
const SEEN: &[&str] = &["{}.visible", "{}.in_range", "{}.sheltered"];

/// A thing or place that a query could choose, with what can be seen of it.
#[derive(Clone)]
pub struct Candidate {
    /// The candidate as a target.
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
    /// A candidate of no kind and no team.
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

    pub(in crate::tick) fn of_cell(cell: Cell, now: Tick) -> Self {
        Self::new(Aim::ground(cell.centre(), now))
    }

    pub(in crate::tick) fn after_steps(aim: Aim, steps: u32) -> Self {
        Self {
            steps: Some(steps),
            ..Self::new(aim)
        }
    }

    /// The same candidate, with the detour that has been measured to `contact`.
    #[inline]
    pub(in crate::tick) fn with_detour_of(self, contact: &Contact) -> Self {
        Self {
            detour: contact.detour.cells().or(Some(0.0)).into(),
            ..self
        }
    }

    /// The cell that the candidate is on.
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

/// A unit hears from its friends as far as it sees or its radio carries. A group knows them all.
pub(super) fn allies(run: &QueryRun, all: &mut Vec<Candidate>) {
    let heard = run.unit.map_or(f32::MAX, |unit| unit.search.report_range());
    let near = if run.query.around.is_some() {
        heard
    } else {
        heard.min(run.radius())
    };
    let own = run.beliefs.holder();
    let squad = run.beliefs.group().and_then(|group| group.squad);
    let is_other = |id: UnitId| {
        own.holder != id.into() && squad.is_none_or(|squad| !squad.members.contains(&id))
    };
    let others =
        run.world
            .spatial_index
            .allies(run.team, run.at, near.min(run.world.map().size().length()));
    all.extend(
        others
            .filter(|&(id, _)| is_other(id))
            .map(|(id, indexed)| run.unit(id, indexed)),
    );
}

fn own_units(run: &QueryRun, all: &mut Vec<Candidate>) {
    let ids = run
        .beliefs
        .group()
        .into_iter()
        .flat_map(Group::members)
        .map(|member| member.unit.id);
    all.extend(ids.map(|id| run.unit(id, run.world.spatial_index.unit(id))));
}

pub(super) fn strangers(run: &QueryRun, all: &mut Vec<Candidate>) {
    let sight = run.unit.map_or(run.world.map().size().length(), |unit| {
        unit.search.senses.sight
    });
    let near = run
        .world
        .config
        .nobody()
        .into_iter()
        .flat_map(|nobody| run.world.spatial_index.friends(nobody, run.at, sight));
    let own = run.beliefs.holder().holder;
    let seen = near.filter(|&(id, indexed)| {
        own != id.into()
            && indexed.is_plain_to(run.beliefs.detection())
            && run.beliefs.sees(indexed.at)
    });
    all.extend(seen.map(|(id, indexed)| run.unit(id, indexed)));
}

pub(super) fn enemies(run: &QueryRun, all: &mut Vec<Candidate>) {
    let known = run
        .beliefs
        .known_enemies(run.radius() + run.centre().map_or(0.0, |centre| centre.distance(run.at)));
    all.extend(known.iter().map(|contact| run.enemy(contact)));
}

fn contacts(run: &QueryRun, all: &mut Vec<Candidate>) {
    all.extend(
        run.beliefs
            .board
            .contacts()
            .iter()
            .map(|contact| run.enemy(contact)),
    );
}

/// The detour to each has been measured already.
fn foes(run: &QueryRun, all: &mut Vec<Candidate>) {
    let Some(Surroundings { search, .. }) = run.unit else {
        return;
    };
    for contact in search
        .board
        .contacts()
        .iter()
        .filter(|contact| search.may_engage(contact) && search.is_worth_attacking(contact))
    {
        let candidate = run.enemy(contact).with_detour_of(contact);
        if candidate.aim.in_range || !search.board.is_blacklisted(contact.thing) {
            all.push(candidate);
        }
    }
    // One that cannot move does not wait for an enemy that it cannot hit, while there is another.
    let body = search.senses.body;
    if (body.inside.is_some() || body.attributes.speed == 0.0)
        && all.iter().any(|own| own.aim.in_range)
    {
        all.retain(|own| own.aim.in_range);
    }
}

/// The ids of what lies around the query's centre and may be `within` its radius, lowest first.
fn near<I: Ord, N: Iterator<Item = I>>(run: &QueryRun, search: impl Fn(Vec2, f32) -> N) -> Vec<I> {
    /// Cells by which the edge of a deposit can be nearer than its middle.
    const MARGIN: f32 = 1.0;
    let found = run
        .centre()
        .into_iter()
        .flat_map(|centre| search(centre, run.radius() + MARGIN));
    let mut ids = Vec::from_iter(found);
    ids.sort_unstable();
    ids
}

fn buildings(run: &QueryRun, all: &mut Vec<Candidate>) {
    let ids = near(run, |centre, radius| {
        run.world.static_index.buildings_near(centre, radius)
    });
    all.extend(ids.into_iter().filter_map(|id| run.building(id)));
}

fn deposits(run: &QueryRun, all: &mut Vec<Candidate>) {
    let ids = near(run, |centre, radius| {
        run.world.static_index.deposits_near(centre, radius)
    });
    all.extend(ids.into_iter().filter_map(|id| run.deposit(id)));
}

fn pickups(run: &QueryRun, all: &mut Vec<Candidate>) {
    let is_believed = |id| {
        run.unit
            .map_or(run.beliefs.team.knowledge.pickup(id).is_some(), |unit| {
                unit.search.senses.believes_in_pickup(id)
            })
    };
    let ids = near(run, |centre, radius| {
        run.world.static_index.pickups_near(centre, radius)
    });
    let believed = ids.into_iter().filter(|&id| is_believed(id));
    all.extend(believed.map(|id| run.pickup(id, &run.world.pickups[id])));
}

/// The newest comes first, so that it wins over older signals about the same place.
fn signals(run: &QueryRun, all: &mut Vec<Candidate>) {
    let sensed = run
        .world
        .signals
        .live
        .iter()
        .rev()
        .filter(|signal| signal.reaches(run.team, run.at, run.world.config));
    all.extend(sensed.map(|signal| Candidate {
        kind: AnyKind {
            signal: Some(signal.kind),
            ..AnyKind::default()
        },
        team: Some(signal.team),
        ..Candidate::new(Aim::ground(signal.about, signal.sent))
    }));
}

fn cells(run: &QueryRun, all: &mut Vec<Candidate>) {
    let cells = run
        .centre()
        .into_iter()
        .flat_map(|centre| Footprint::point(centre).cells(run.radius().ceil() as i32));
    let open = cells.filter(|&cell| run.beliefs.ground.is_open(cell));
    all.extend(
        open.map(|cell| Candidate::of_cell(cell, run.now()))
            .filter(|candidate| run.is_in_scope(candidate)),
    );
}

fn cover(run: &QueryRun, all: &mut Vec<Candidate>) {
    let spots = run
        .centre()
        .into_iter()
        .flat_map(|centre| run.world.map().spots_near(centre, run.radius()));
    all.extend(spots.map(|spot| Candidate::of_cell(spot.at, run.now())));
}

impl QueryRun<'_> {
    pub(super) fn unit(&self, id: UnitId, indexed: &IndexedUnit) -> Candidate {
        let aim = Aim::at(Thing::Unit(id), Footprint::point(indexed.at), self.now());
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
        let seen = self.beliefs.team.knowledge.pickup(id).unwrap_or(self.now());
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
    pub(in crate::tick) fn enemy(&self, contact: &Contact) -> Candidate {
        let world = self.world;
        let aim = match (self.unit, self.beliefs.group()) {
            (Some(unit), _) => unit.search.contact_aim(contact),
            (_, group) => group.map_or(contact.aim(), |group| group.contact_aim(contact)),
        };
        let mut candidate = Candidate {
            velocity: contact.velocity,
            threat: contact.threat,
            ..Candidate::new(aim)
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

    pub(in crate::tick) fn deposit(&self, id: DepositId) -> Option<Candidate> {
        let known = || self.beliefs.team.knowledge.deposit(id).is_some();
        self.unit
            .map_or_else(known, |unit| unit.search.senses.believes_in_deposit(id))
            .then(|| {
                let aim = self.world.deposit_aim(self.team, self.beliefs.board, id);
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
        let (world, knowledge) = (self.world, &self.beliefs.team.knowledge);
        let building = &world.buildings[id];
        let thing = Thing::Building(id);
        let aim = world.building_aim(self.beliefs.board, id);
        let (aim, team) = if world.spatial_index.are_allies(building.team, self.team) {
            (building.stands().then_some(aim)?, building.team)
        } else if let Some(seen) = knowledge.last_known_states.get(&thing) {
            (
                Aim {
                    seen: seen.seen,
                    health: seen.health,
                    ..aim
                },
                seen.team?,
            )
        } else {
            let contact = knowledge.contact(thing)?;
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
            threat: world.rules(team).building(building.kind).threat,
            team: Some(team),
            ..Candidate::new(aim)
        })
    }
}
