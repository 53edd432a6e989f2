//! Finds the places on a squad's blackboard: cover, flanks, rooms, and whom to escort or help.

use bevy_math::Vec2;
use ironwill_mind::Id;

use super::board::Mark;
use super::posts::{cover_near, flank_of};
use super::rooms::Room;
use super::{Member, Squad, middle_of};
use crate::state::Surroundings;
use crate::{Cell, Contact, Thing};

/// Seconds between two looks for the marks that take a search.
const SEARCH_EVERY: f32 = 1.0;
/// Cells from the foe within which the squad looks for cover and flanks.
const TACTICAL: f32 = 24.0;
/// Cells that one bound covers, and that a squad falls back.
const BOUND: f32 = 5.0;
const RETREAT: f32 = 11.0;
/// Cells within which a squad escorts a worker, and hears a call for help.
const ESCORT_WITHIN: f32 = 16.0;
const CALL_WITHIN: f32 = 50.0;
const CALL_SECONDS: f32 = 8.0;

impl Squad {
    pub(super) fn find_marks(&mut self, world: &Surroundings, members: &[Member]) {
        let (now, at) = (*world.now, self.board.at);
        let route = &members[0].unit.route;
        let waypoint = self.waypoint.checked_rem(self.board.route_length()).map(|index| route[index].centre());
        let foe = self.board.foe;
        let call = world.teams[self.team].call_for_help.filter(|&(_, tick)| now.since(tick) < CALL_SECONDS).and_then(
            |(caller, _)| match caller {
                Thing::Unit(id) => Some(world.census.figure(id).at),
                Thing::Building(id) => Some(world.buildings[id].footprint.centre),
                _ => None,
            },
        );
        let marks = &mut self.board.marks;
        let first_contact = foe.is_some() && marks[Mark::Enemy as usize].is_none();
        marks[Mark::Enemy as usize] = foe.map(|foe| foe.place.centre);
        marks[Mark::Waypoint as usize] = waypoint;
        marks[Mark::Call as usize] = call.filter(|call| call.distance(at) < CALL_WITHIN);
        if first_contact || self.board.searched.is_none_or(|searched| now.since(searched) >= SEARCH_EVERY) {
            self.board.searched = Some(now);
            self.search_ground(
                world,
                members,
                foe.filter(|foe| foe.threat > 0.0 && foe.place.distance(at) < TACTICAL),
                waypoint,
            );
            let workers = world.census.friends(self.team, at, ESCORT_WITHIN).filter(|(_, friend)| friend.threat == 0.0);
            let kept = self.board.ward;
            self.board.ward = workers
                .min_by_key(|(id, worker)| (Some(*id) != kept, worker.at.distance(at).to_bits()))
                .map(|(id, _)| id);
        }
        self.board.marks[Mark::Ward as usize] = self.board.ward.map(|ward| world.census.figure(ward).at);
    }

    fn search_ground(
        &mut self,
        world: &Surroundings,
        members: &[Member],
        foe: Option<Contact>,
        waypoint: Option<Vec2>,
    ) {
        let (map, ground, at, foot) = (world.map(), &*world.ground, self.board.at, members[0].body.at);
        let enemy = foe.map(|foe| foe.place.centre);
        let plan = self.mind.plan().iter().skip(self.mind.steps_done());
        let targets: Vec<usize> =
            plan.filter_map(|&step| Some(world.rules().squads.action(step).target?.index())).collect();
        // A mark that the plan still leads to stays where it is.
        let kept = |mark: Mark| self.board.mark(mark).filter(|_| targets.contains(&(mark as usize)));
        let enough_cover = |centre: Vec2, radius: f32| {
            let spots = cover_near(world, foot, centre, radius, enemy, members.len());
            (spots.len() * 2 > members.len()).then(|| spots[0].centre())
        };
        let range = members.iter().map(|member| member.range).fold(f32::MAX, f32::min);
        let unmoved = enemy.zip(self.posted_against).is_some_and(|(enemy, then)| enemy.distance(then) < 3.0);
        let flank = enemy.and_then(|enemy| {
            kept(Mark::Flank)
                .filter(|_| unmoved)
                .or_else(|| Some(flank_of(map, ground, foot, at, enemy, range * 0.7)?.centre()))
        });
        let cover =
            enough_cover(enemy.map_or(waypoint.filter(|point| point.distance(at) < 6.0).unwrap_or(at), |_| at), 5.0);
        let next_cover = enemy.filter(|enemy| enemy.distance(at) > range + 1.0).and_then(|enemy| {
            let ahead = at + (enemy - at).normalize_or_zero() * BOUND.min(enemy.distance(at) - range + 1.0);
            kept(Mark::NextCover)
                .or_else(|| enough_cover(ahead, 3.5).filter(|cover| cover.distance(enemy) < at.distance(enemy) - 2.0))
        });
        let rear = kept(Mark::Rear).or_else(|| {
            let away = at + (at - enemy?).normalize_or_zero() * RETREAT;
            let cell = ground.nearest_reachable(Cell::of(foot), map.clamp(Cell::of(away)));
            Some(cell.centre())
                .filter(|rear| enemy.is_some_and(|enemy| rear.distance(enemy) > at.distance(enemy) + RETREAT / 2.0))
        });

        let middle = Cell::of(middle_of(members.iter().map(|member| member.body.at)));
        let clearing = kept(Mark::Door).or(kept(Mark::Room)).is_some();
        let unseen = |room: &Room| room.cells.iter().any(|&cell| world.teams[self.team].knowledge.is_unseen(cell));
        let hostile = world.teams.iter().any(|(other, _)| world.census.are_enemies(self.team, other));
        let suspect = || {
            Room::around(world, Cell::of(waypoint.filter(|point| hostile && point.distance(at) < TACTICAL)?), at)
                .filter(unseen)
        };
        let found = || {
            enemy
                .map_or_else(suspect, |enemy| Room::around(world, Cell::of(enemy), at))
                .filter(|room| !room.cells.contains(&middle))
        };
        let room = self.board.room.take().filter(|_| clearing).or_else(found);

        let marks = &mut self.board.marks;
        for (mark, place) in
            [(Mark::Flank, flank), (Mark::Cover, cover), (Mark::NextCover, next_cover), (Mark::Rear, rear)]
        {
            marks[mark as usize] = place;
        }
        marks[Mark::Door as usize] = room.as_ref().map(|room| room.door.centre());
        marks[Mark::Room as usize] = room.as_ref().map(|room| room.heart.centre());
        self.board.room = room;
    }
}
