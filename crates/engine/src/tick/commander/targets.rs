//! A commander's sensors, and the generators of its queries.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Deposit;
use ironwill_map::{Cell, Footprint, Hazards, PathRequest};
use ironwill_mind::Description;
use ironwill_rules::{DepositId, GeneratorTraits, MindKind, Minds, TargetTypes};

use super::senses::{CommanderSenses, NEAR_RADIUS};
use crate::state::{AddMeasure, Aim, Blackboard, Contact, Group};
use crate::tick::sense::{
    AddQueryPart, Candidate, Generator, GroupSearch, QueryRun, add_generator, add_sensor_of,
};

pub(super) fn plugin(app: &mut App) {
    let mut add = |name, about, reads, find: fn(&mut GroupSearch, &()) -> Option<Aim>| {
        add_sensor_of(app, MindKind::Commander, name, find)
            .about(about)
            .reads(reads)
            .targets(TargetTypes::PLACES);
    };
    add(
        "Home",
        "The team's oldest base, or else any of its buildings or units.",
        &[],
        |search, ()| place(search, |senses, _| senses.home()),
    );
    add(
        "EnemySide",
        "The place of the target enemy_base, or while that is unknown, the side of the map across \
         from home.",
        &[HOME, ENEMY_BASE],
        |search, ()| {
            place(search, |senses, known| {
                known(ENEMY_BASE).or(Some(senses.world.map().size() - 1.0 - known(HOME)?))
            })
        },
    );
    add(
        "Lot",
        "The ground behind home, away from the enemy.",
        &[HOME, ENEMY_SIDE],
        |search, ()| {
            place(search, |_, known| {
                Some(
                    known(HOME)?
                        + (known(HOME)? - known(ENEMY_SIDE)?).normalize_or_zero() * LOT_DISTANCE,
                )
            })
        },
    );
    add(
        "Front",
        "The place eight cells along the way from the team's foremost base to the enemy, or while \
         no enemy building is known, to the far side of the map.",
        &[HOME, ENEMY_SIDE],
        |search, ()| {
            place(search, |senses, known| {
                let enemy = known(ENEMY_SIDE)?;
                let outpost = senses.nearest(senses.bases(), enemy).or(known(HOME))?;
                Some(senses.point_along_path(outpost, enemy, FRONT_DISTANCE))
            })
        },
    );
    add(
        "Unexplored",
        "The furthest deposit that nobody has looked at. When there is none, it is by turns \
         unseen ground and the deposit that was seen longest ago.",
        &[HOME],
        |search, ()| place(search, |senses, known| senses.unexplored(known(HOME)?)),
    );

    let traits = |name, finds, about| GeneratorTraits {
        name,
        finds,
        about,
        ..GeneratorTraits::default()
    };
    let mut add = |traits, generator| add_generator(app, Minds::COMMANDERS, traits, generator);
    add(
        traits(
            "Intruders",
            TargetTypes::ENEMIES,
            "The enemy towers and just seen fighters within 15 cells of one of the team's \
             buildings, each at the place to attack it from.",
        ),
        Generator::of(|run, all| {
            with_senses(run, |senses| {
                all.extend(to_attack(run, senses, senses.intruders()))
            })
        }),
    );
    add(
        traits(
            "Besiegers",
            TargetTypes::ENEMIES,
            "The enemy towers and just seen fighters within 15 cells of an ally's building, each \
             at the place to attack it from.",
        ),
        Generator::of(|run, all| {
            with_senses(run, |senses| {
                all.extend(to_attack(run, senses, senses.besiegers()))
            })
        }),
    );
    add(
        traits(
            "EnemyBuildings",
            TargetTypes::BUILDINGS,
            "The enemy's known buildings, walls aside, each at the place to attack it from.",
        ),
        Generator::of(|run, all| {
            with_senses(run, |senses| {
                all.extend(to_attack(run, senses, senses.enemy_buildings()))
            })
        }),
    );
    add(
        traits(
            "EnemyWorkings",
            TargetTypes::DEPOSITS,
            "The wanted deposits near the enemy's buildings, or near its workers.",
        ),
        Generator::of(|run, all| {
            all.extend(deposits(run, |senses, at| senses.is_worked_by_enemy(at)))
        }),
    );
    add(
        GeneratorTraits {
            reads: &[HOME, ENEMY_SIDE],
            ..traits(
                "Expansions",
                TargetTypes::DEPOSITS,
                "The wanted deposits that are far from the team's bases and from the enemy's, or \
                 from where the enemy is likely to be. The target is the middle of the best one's \
                 cluster.",
            )
        },
        Generator {
            finish: middle_of_cluster,
            ..Generator::of(|run, all| all.extend(unclaimed_deposits(run)))
        },
    );
    app.add_candidate_measure(Minds::COMMANDERS, "richness", richness)
        .about(Description::new(
            "How many known deposits of resources that the team wants lie within 7.5 cells of \
             the candidate.",
            "deposits",
            0.0..=8.0,
        ))
        .yields();
}

pub(super) const FRONT: &str = "front";
const HOME: &str = "home";
const ENEMY_BASE: &str = "enemy_base";
const ENEMY_SIDE: &str = "enemy_side";
/// Cells from a base to where its army stands, and to where its houses are built.
const FRONT_DISTANCE: f32 = 8.0;
const LOT_DISTANCE: f32 = 4.0;

/// The place of the target called `name`.
pub(super) fn place_of(name: &str, group: &Group, board: &Blackboard) -> Option<Vec2> {
    Some(
        board
            .aim(group.rules().command.vocabulary().targets.get(name)?)?
            .place
            .centre,
    )
}

/// Finds a place. `find` is given a way to look up those of other targets.
fn place(
    search: &GroupSearch,
    find: fn(&CommanderSenses, &dyn Fn(&str) -> Option<Vec2>) -> Option<Vec2>,
) -> Option<Aim> {
    let group = search.senses;
    let at = find(&CommanderSenses::of(group)?, &|name| {
        place_of(name, group, search.board())
    })?;
    Some(Aim::ground(at, group.now))
}

fn with_senses<T: Default>(run: &QueryRun, work: impl FnOnce(&CommanderSenses) -> T) -> T {
    run.beliefs
        .group()
        .and_then(CommanderSenses::of)
        .map(|senses| work(&senses))
        .unwrap_or_default()
}

fn at_point(mut candidate: Candidate, at: Vec2) -> Candidate {
    candidate.aim.place = Footprint::point(at);
    candidate
}

/// Each of `enemies` at the place to attack it from, if there is one.
fn to_attack<'a>(
    run: &QueryRun,
    senses: &CommanderSenses,
    enemies: impl Iterator<Item = &'a Contact>,
) -> impl Iterator<Item = Candidate> {
    enemies.filter_map(|enemy| {
        Some(at_point(
            run.enemy(enemy),
            senses.attack_position(enemy.place)?,
        ))
    })
}

/// The wanted deposits whose places pass `test`.
fn deposits(run: &QueryRun, test: impl Fn(&CommanderSenses, Vec2) -> bool) -> Vec<Candidate> {
    with_senses(run, |senses| {
        let passing = senses
            .wanted_deposits()
            .filter(|(_, deposit)| test(senses, deposit.at.centre()));
        passing
            .filter_map(|(id, deposit)| Some(at_point(run.deposit(id)?, deposit.at.centre())))
            .collect()
    })
}

fn unclaimed_deposits(run: &QueryRun) -> Vec<Candidate> {
    let known = |name| place_of(name, run.beliefs.group()?, run.beliefs.board());
    let sides = known(HOME).zip(known(ENEMY_SIDE));
    deposits(run, |senses, at| {
        sides.is_some_and(|(home, enemy)| senses.is_unclaimed(at, home, enemy))
    })
}

/// How many wanted deposits lie close to the candidate.
fn richness(run: &QueryRun, candidate: &Candidate) -> f32 {
    let is_close = |deposit: &Deposit| {
        deposit.at.centre().distance(candidate.aim.place.centre) < NEAR_RADIUS / 2.0
    };
    with_senses(run, |senses| {
        senses
            .wanted_deposits()
            .filter(|(_, deposit)| is_close(deposit))
            .count() as f32
    })
}

fn middle_of_cluster(run: &QueryRun, best: &Candidate) -> Aim {
    let first = best.aim.place.centre;
    let is_in_cluster = |at: &Vec2| {
        at.distance(first) < NEAR_RADIUS / 2.0
            && with_senses(run, |senses| senses.walk(first, *at))
                .is_some_and(|walk| walk < NEAR_RADIUS)
            || *at == first
    };
    let places = unclaimed_deposits(run)
        .into_iter()
        .map(|deposit| deposit.aim.place.centre);
    let cluster = Vec::from_iter(places.filter(is_in_cluster));
    at_point(
        best.clone(),
        cluster.iter().sum::<Vec2>() / cluster.len().max(1) as f32,
    )
    .aim
}

impl CommanderSenses<'_> {
    /// Enemy workers are expected near enemy buildings, and near workers that have been seen.
    fn is_worked_by_enemy(&self, at: Vec2) -> bool {
        let mut workers = self
            .memory
            .influence
            .sources
            .iter()
            .filter(|source| source.strength == 0.0);
        let is_worked = self
            .enemy_buildings()
            .any(|building| building.place.distance(at) < NEAR_RADIUS / 1.5)
            || workers.any(|worker| worker.at.distance(at) < NEAR_RADIUS / 3.0);
        is_worked
            && self.can_break_through_to(Footprint {
                centre: at,
                half: 0.5,
            })
    }

    /// Whether `at` is far from the team's bases and from the enemy's.
    fn is_unclaimed(&self, at: Vec2, home: Vec2, enemy_side: Vec2) -> bool {
        self.enemy_buildings()
            .all(|enemy| enemy.place.centre.distance(at) > 1.5 * NEAR_RADIUS)
            && at.distance(home) < at.distance(enemy_side) + NEAR_RADIUS
            && !self.is_near_a_base(at)
            && !self.is_under_fire(at)
            && self.ground.can_reach(
                self.ground.nearest_standable(home),
                Footprint {
                    centre: at,
                    half: 0.5,
                },
            )
    }

    pub(super) fn is_near_a_base(&self, place: Vec2) -> bool {
        // Even over open ground a walk is a little longer than the straight line, as it starts and
        // ends beside things.
        self.bases().any(|base| {
            base.distance(place) <= NEAR_RADIUS
                && self
                    .walk(base, place)
                    .is_some_and(|walk| walk <= 1.5 * NEAR_RADIUS)
        })
    }

    fn enemy_buildings(&self) -> impl Iterator<Item = &Contact> {
        self.team
            .knowledge
            .contacts()
            .iter()
            .filter(|contact| contact.thing.unit().is_none() && !contact.barrier)
    }

    /// The point that is `cells` along the path from `from` to `to`.
    fn point_along_path(&self, from: Vec2, to: Vec2, mut cells: f32) -> Vec2 {
        let ground = self.ground;
        let map = self.world.map();
        let mut at = ground.push_out(from, 0.4);
        let request = PathRequest {
            from: at,
            goal: Footprint::point(to),
            radius: 0.4,
            hazards: Hazards::none(map),
        };
        for corner in ground.find_path_cached(&request).into_iter().rev() {
            let next = at.move_towards(corner, cells.max(0.0));
            cells -= at.distance(corner);
            at = next;
        }
        at
    }

    /// Where an enemy is most likely to be: at the furthest deposit that nobody has seen. When all
    /// have been seen, the target alternates between unseen ground and the deposit that was seen
    /// longest ago.
    fn unexplored(&self, home: Vec2) -> Option<Vec2> {
        // Changing with the clock keeps the commander from fixing on one corner that nobody manages
        // to see.
        let phase = self.world.now.0 / 900;
        let unseen = || {
            if phase % 3 == 2 {
                None
            } else {
                self.unseen_near_corner(phase)
            }
        };
        self.furthest_unseen_deposit(home)
            .or_else(unseen)
            .or_else(|| self.stalest_deposit(home))
            .map(Cell::centre)
    }

    /// The deposits that the team knows of and its army could reach.
    fn reachable_deposits(&self) -> impl Iterator<Item = (DepositId, &Deposit)> {
        let known = self
            .world
            .deposits
            .iter()
            .filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known.filter(|(_, deposit)| self.can_break_through_to(deposit.footprint()))
    }

    fn furthest_unseen_deposit(&self, home: Vec2) -> Option<Cell> {
        let cells = self.reachable_deposits().map(|(_, deposit)| deposit.at);
        let unseen = cells.filter(|&at| self.team.knowledge.is_unseen(at));
        unseen.max_by_key(|at| FloatOrd(self.ground.tie_break.distance(home, at.centre())))
    }

    /// The deposit that was seen longest ago. A tie goes to the one furthest from `home`.
    fn stalest_deposit(&self, home: Vec2) -> Option<Cell> {
        let stalest = self.reachable_deposits().min_by_key(|(id, deposit)| {
            (
                self.team.knowledge.deposit(*id),
                FloatOrd(-self.ground.tie_break.distance(home, deposit.at.centre())),
            )
        });
        stalest.map(|(_, deposit)| deposit.at)
    }

    /// The reachable unseen cell nearest to the corner of the map that `phase` selects.
    fn unseen_near_corner(&self, phase: u32) -> Option<Cell> {
        let map = self.world.map();
        let start = Cell::of(self.origin);
        let bare = map.bare_ground();
        let (x, y) = self
            .ground
            .tie_break
            .transform([(1, 1), (-1, 1), (-1, -1), (1, -1)][phase as usize % 4]);
        let corner = map.clamp(Cell::new(x * map.width(), y * map.height()));
        self.ground.nearest(corner, |cell| {
            self.team.knowledge.is_unseen(cell) && bare.connects(start, cell)
        })
    }
}
