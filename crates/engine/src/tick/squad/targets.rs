//! A squad's sensors: cover, flanks, rooms, and units to escort or help.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, flank_cell, median_position, min_by_lazy_cost};
use ironwill_mind::{Mind, TargetId};
use ironwill_rules::{GeneratorTraits, MindKind, Minds, TargetTypes, Thing, UnitId};

use super::senses::{SEARCH_SECONDS, SquadSenses};
use super::{shared_route, shortest_range};
use crate::state::{Aim, Group, Room};
use crate::tick::sense::{
    Candidate, Generator, GroupSearch, PostStep, QueryRun, add_generator, add_sensor_of,
};
use crate::tick::squad::posts::PostFinder;

pub(super) fn plugin(app: &mut App) {
    let traits = GeneratorTraits {
        name: "Foes",
        about: "The enemies that any member knows of and may fight, those that it would kill soonest first.",
        finds: TargetTypes::ENEMIES,
        knows_detours: true,
        are_sighted: true,
        ..GeneratorTraits::default()
    };
    add_generator(app, Minds::SQUADS, traits, Generator::of(foes));
    let mut add = |name, about, find: fn(&mut GroupSearch, &()) -> Option<Aim>| {
        add_sensor_of(app, MindKind::Squad, name, find)
            .about(about)
            .targets(TargetTypes::PLACES);
    };
    add(
        "Flank",
        "A place to the side of the enemy.",
        |search, ()| costly(search, flank),
    );
    add(
        "Cover",
        "Cover for most of the squad, where it is or at its post.",
        |search, ()| costly(search, cover),
    );
    add(
        "NextCover",
        "Cover for most of the squad, one bound nearer the enemy.",
        |search, ()| costly(search, next_cover),
    );
    add("Rear", "A place away from the enemy.", |search, ()| {
        costly(search, rear)
    });
    add(
        "Support",
        "For a squad that is outnumbered, the place behind a friendly tower or fighter to its \
         rear.",
        |search, ()| costly(search, support),
    );
    add(
        "Call",
        "The place where a worker or a building of the squad's side has just been hit.",
        |search, ()| costly(search, call),
    );
    add(
        "Door",
        "The way into the room that the squad would clear.",
        |search, ()| {
            cheap(search, |squad| {
                Some(squad.memory.room.as_ref()?.door.centre())
            })
        },
    );
    add(
        "Room",
        "The place to throw a grenade at, inside the room that the squad would clear.",
        |search, ()| {
            cheap(search, |squad| {
                Some(squad.memory.room.as_ref()?.centre.centre())
            })
        },
    );
    add(
        "Ward",
        "A worker nearby for the squad to escort.",
        |search, ()| {
            cheap(search, |squad| {
                Some(squad.world.spatial_index.unit(squad.memory.ward?).at)
            })
        },
    );
    add(
        "Waypoint",
        "The next point of the route that all the members share.",
        |search, ()| cheap(search, |squad| squad.waypoint()),
    );
}

fn foes(run: &QueryRun, all: &mut Vec<Candidate>) {
    let contacts = run
        .beliefs
        .group()
        .and_then(|group| group.squad)
        .into_iter()
        .flat_map(|squad| &squad.memory.contacts);
    all.extend(contacts.map(|contact| run.enemy(contact).with_detour_of(contact)));
}

fn cheap(search: &GroupSearch, find: impl FnOnce(&SquadSenses) -> Option<Vec2>) -> Option<Aim> {
    Some(Aim::ground(
        find(&SquadSenses {
            board: search.board(),
            ..SquadSenses::of(search.senses)?
        })?,
        search.senses.now,
    ))
}

/// Searches only at intervals. `find` gets the target's old place if the plan still leads there.
fn costly(
    search: &mut GroupSearch,
    find: fn(&SquadSenses, Option<Vec2>) -> Option<Vec2>,
) -> Option<Aim> {
    if !search.may_search_every(SEARCH_SECONDS) {
        return search.current;
    }
    let kept = search
        .current
        .filter(|_| leads_to(search.mind, search.target, search.senses));
    cheap(search, |squad| {
        find(squad, kept.map(|aim| aim.place.centre))
    })
}

/// Whether a remaining step of the squad's plan leads to `target`.
fn leads_to(mind: &Mind, target: TargetId, squad: &Group) -> bool {
    let rules = &squad.rules().squads;
    mind.steps_left()
        .iter()
        .any(|&step| rules.action(step).target == Some(target))
}

const DOOR: &str = "door";
const ROOM: &str = "room";
pub(super) const WAYPOINT: &str = "waypoint";

/// Cells from the main enemy within which the squad searches for cover and flanks.
const TACTICAL_RADIUS: f32 = 24.0;
/// Cells that one bound covers, and that a squad falls back.
const BOUND_DISTANCE: f32 = 5.0;
const RETREAT_DISTANCE: f32 = 11.0;
/// Cells within which a squad escorts a worker, and hears a call for help.
const ESCORT_RADIUS: f32 = 16.0;
const CALL_RADIUS: f32 = 50.0;
const CALL_SECONDS: f32 = 8.0;

fn flank(squad: &SquadSenses, kept: Option<Vec2>) -> Option<Vec2> {
    let enemy = squad.near_enemy()?;
    let is_unmoved = squad
        .squad
        .enemy_at_posting
        .is_some_and(|then| enemy.distance(then) < 3.0);
    kept.filter(|_| is_unmoved).or_else(|| {
        flank_cell(
            squad.world.map(),
            squad.ground,
            squad.origin,
            squad.at,
            enemy,
            squad.range() * 0.7,
        )
        .map(Cell::centre)
    })
}

fn cover(squad: &SquadSenses, _: Option<Vec2>) -> Option<Vec2> {
    let post = squad
        .waypoint()
        .filter(|point| squad.near_enemy().is_none() && point.distance(squad.at) < 6.0);
    squad.enough_cover(post.unwrap_or(squad.at), 5.0)
}

fn next_cover(squad: &SquadSenses, kept: Option<Vec2>) -> Option<Vec2> {
    let at = squad.at;
    let enemy = squad
        .near_enemy()
        .filter(|enemy| enemy.distance(at) > squad.range() + 1.0)?;
    let ahead = at
        + (enemy - at).normalize_or_zero()
            * BOUND_DISTANCE.min(enemy.distance(at) - squad.range() + 1.0);
    kept.or_else(|| {
        squad
            .enough_cover(ahead, 3.5)
            .filter(|cover| cover.distance(enemy) < at.distance(enemy) - 2.0)
    })
}

fn rear(squad: &SquadSenses, kept: Option<Vec2>) -> Option<Vec2> {
    kept.or_else(|| {
        let enemy = squad.near_enemy()?;
        let away = squad.world.map().clamp(Cell::of(
            squad.at + (squad.at - enemy).normalize_or_zero() * RETREAT_DISTANCE,
        ));
        let rear = squad
            .ground
            .nearest_reachable(Cell::of(squad.origin), away)
            .centre();
        let is_near = || {
            squad
                .walk_to(rear)
                .is_some_and(|walk| walk < 2.0 * RETREAT_DISTANCE)
        };
        (rear.distance(enemy) > squad.at.distance(enemy) + RETREAT_DISTANCE / 2.0 && is_near())
            .then_some(rear)
    })
}

/// A place just behind the nearest friendly tower, or else armed friend, that is well behind an
/// outnumbered squad.
fn support(squad: &SquadSenses, kept: Option<Vec2>) -> Option<Vec2> {
    let world = squad.world;
    let is_outnumbered = || squad.memory.armed_enemies().count() > squad.members.len();
    let enemy = squad
        .near_enemy()
        .filter(|_| kept.is_none() && is_outnumbered());
    let Some(enemy) = enemy else { return kept };
    let anchor = nearest_support(squad, enemy)?;
    let behind = world.map().clamp(Cell::of(
        anchor + (anchor - enemy).normalize_or_zero() * 2.0,
    ));
    let place = squad
        .ground
        .nearest_reachable(Cell::of(squad.origin), behind)
        .centre();
    squad
        .walk_to(place)
        .is_some_and(|walk| walk < 1.5 * TACTICAL_RADIUS)
        .then_some(place)
}

/// The position of the nearest friendly tower, or else armed friend, that is well further from
/// `enemy` than the squad.
fn nearest_support(squad: &SquadSenses, enemy: Vec2) -> Option<Vec2> {
    let world = squad.world;
    let team = squad.squad.team;
    let is_to_the_rear =
        |at: &Vec2| at.distance(enemy) > squad.at.distance(enemy) + RETREAT_DISTANCE / 2.0;
    let distance = |at: &Vec2| FloatOrd(squad.ground.tie_break.distance(squad.at, *at));
    let towers = world
        .static_index
        .buildings_near(squad.at, TACTICAL_RADIUS)
        .map(|id| &world.buildings[id])
        .filter(|own| {
            world.spatial_index.are_allies(own.team, team)
                && own.is_working()
                && world.rules(own.team).building(own.kind).weapon.is_some()
        });
    if let Some(tower) = towers
        .map(|tower| tower.footprint.centre)
        .filter(is_to_the_rear)
        .min_by_key(distance)
    {
        return Some(tower);
    }
    let friends = world.spatial_index.allies(team, squad.at, TACTICAL_RADIUS);
    let others =
        friends.filter(|(id, friend)| friend.threat > 0.0 && !squad.squad.members.contains(id));
    others
        .map(|(_, friend)| friend.at)
        .filter(is_to_the_rear)
        .min_by_key(distance)
}

fn call(squad: &SquadSenses, _: Option<Vec2>) -> Option<Vec2> {
    let world = squad.world;
    let is_ally = |id| world.spatial_index.are_allies(id, squad.squad.team);
    let calls = world
        .teams
        .iter()
        .filter_map(|(id, team)| team.call_for_help.filter(|_| is_ally(id)));
    let fresh = calls.filter(|&(_, tick)| world.now.since(tick) < CALL_SECONDS);
    let places = fresh.filter_map(|(caller, _)| match caller {
        Thing::Unit(id) => Some(world.spatial_index.unit(id).at),
        Thing::Building(id) => Some(world.buildings[id].footprint.centre),
        _ => None,
    });
    let at = places.min_by_key(|at| FloatOrd(at.distance(squad.at)))?;
    (at.distance(squad.at) < CALL_RADIUS && squad.walk_to(at)? < CALL_RADIUS).then_some(at)
}

impl SquadSenses<'_> {
    /// The worker to escort.
    pub fn ward(&self) -> Option<UnitId> {
        let workers = self
            .world
            .spatial_index
            .friends(self.squad.team, self.at, ESCORT_RADIUS)
            .filter(|(_, friend)| friend.worker);
        let cost = |id, at: Vec2| {
            if Some(id) == self.memory.ward {
                0.0
            } else {
                self.ground.tie_break.distance(self.at, at)
            }
        };
        let with_costs = workers.map(|(id, worker)| (cost(id, worker.at), (id, worker.at)));
        let detour = |&(_, at): &(UnitId, Vec2)| {
            self.ground
                .detour(self.world.map(), self.origin, Footprint::point(at))
                .filter(|&detour| detour < ESCORT_RADIUS)
        };
        min_by_lazy_cost(with_costs, detour).map(|(_, (id, _))| id)
    }

    /// The room that the squad is clearing, or else the room of its main enemy, or else an unseen
    /// room at its waypoint.
    pub fn room(&self) -> Option<Room> {
        let world = self.world;
        let targets = &world.config.rules.squads.vocabulary().targets;
        let is_clearing = || {
            [DOOR, ROOM]
                .iter()
                .filter_map(|name| targets.get(name))
                .any(|id| leads_to(&self.squad.mind, id, self.group))
        };
        if self.memory.room.is_some() && is_clearing() {
            return self.memory.room.clone();
        }
        let room = match self.near_enemy() {
            Some(enemy) => Room::around(world.map(), self.ground, Cell::of(enemy), self.origin)?,
            None => {
                let has_enemies = world
                    .teams
                    .iter()
                    .any(|(other, _)| world.spatial_index.are_enemies(self.squad.team, other));
                let waypoint = self
                    .waypoint()
                    .filter(|point| has_enemies && point.distance(self.at) < TACTICAL_RADIUS)?;
                let is_unseen = |room: &Room| {
                    room.cells
                        .iter()
                        .any(|&cell| self.team().knowledge.is_unseen(cell))
                };
                Room::around(world.map(), self.ground, Cell::of(waypoint), self.origin)
                    .filter(is_unseen)?
            }
        };
        let middle = Cell::of(median_position(
            self.members.iter().map(|member| member.body.at),
        ));
        (!room.cells.contains(&middle)).then_some(room)
    }

    fn waypoint(&self) -> Option<Vec2> {
        let route = shared_route(self.members);
        Some(route[self.squad.waypoint.checked_rem(route.len())?].centre())
    }

    /// The position of the squad's main enemy, if that enemy is armed and near enough to manoeuvre
    /// against.
    fn near_enemy(&self) -> Option<Vec2> {
        let main_enemy = self.memory.foe.filter(|main_enemy| {
            main_enemy.is_armed() && main_enemy.place.distance(self.at) < TACTICAL_RADIUS
        })?;
        Some(main_enemy.place.centre)
    }

    fn range(&self) -> f32 {
        shortest_range(self.members)
    }

    /// The best spot near `centre`, if there are spots for most of the members.
    fn enough_cover(&self, centre: Vec2, radius: f32) -> Option<Vec2> {
        let step = PostStep {
            target: centre,
            enemy: self.near_enemy(),
            throws: false,
        };
        PostFinder::new(self, step)
            .cover_for_most(radius)
            .map(Cell::centre)
    }
}
