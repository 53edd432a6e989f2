//! Fills a squad's blackboard from those of its members.

use bevy_math::Vec2;
use ironwill_mind::Id;

use super::board::{Mark, Reading};
use super::posts::{cover_near, flank_of};
use super::rooms::Room;
use super::{Member, Squad, middle_of};
use crate::state::{FAR, Surroundings};
use crate::{Cell, Contact, Thing};

/// Seconds between two looks for the marks that take a search.
const SEARCH_EVERY: f32 = 1.0;
/// Cells from the squad's foe within which other enemies count as being with it.
const WITH_FOE: f32 = 10.0;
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
    pub(super) fn survey(&mut self, world: &Surroundings, members: &[Member]) {
        let mean = members.iter().map(|member| member.body.at).sum::<Vec2>() / members.len() as f32;
        (self.board.now, self.board.at) = (*world.now, mean);
        self.pool_contacts(world, members);
        self.take_readings(world, members);
        self.find_marks(world, members);
    }

    fn pool_contacts(&mut self, world: &Surroundings, members: &[Member]) {
        let board = &mut self.board;
        let first_choice = board.contacts.first().map(|contact| contact.thing);
        board.contacts.clear();
        board.contacts.extend(
            members
                .iter()
                .flat_map(|member| {
                    member.board.contacts.iter().filter(|contact| {
                        member.board.may_go_after(contact.place, member.kind)
                            || contact.place.distance(member.body.at) <= member.range
                    })
                })
                .filter(|contact| !contact.barrier && !members.iter().any(|member| member.board.shuns(contact.thing))),
        );
        board
            .contacts
            .sort_unstable_by_key(|contact| (contact.thing, std::cmp::Reverse((contact.seen, contact.visible))));
        board.contacts.dedup_by_key(|contact| contact.thing);
        // Fire goes first to whoever it would kill soonest.
        let time_to_kill = |contact: &Contact| {
            let shooters = members.iter().filter(|member| member.can_hit(contact, world));
            let fire: f32 = shooters
                .map(|member| {
                    if world.map().shelters(contact.place.centre, member.body.at) {
                        world.rules().tuning.cover_factor
                    } else {
                        1.0
                    }
                })
                .sum();
            let kept = if first_choice == Some(contact.thing) { 0.6 } else { 1.0 };
            contact.health / (fire + 0.01) * kept + contact.place.distance(board.at) * 0.002
        };
        board.contacts.sort_by_cached_key(|contact| {
            (contact.threat == 0.0, contact.thing.unit().is_none(), time_to_kill(contact).to_bits())
        });

        let before = board.foe;
        let is_foe = |contact: &Contact| before.is_some_and(|foe| foe.thing == contact.thing);
        let remoteness = |contact: &&Contact| {
            (contact.place.distance(board.at)
                + if contact.threat == 0.0 { 12.0 } else { 0.0 }
                + if is_foe(contact) { 0.0 } else { 3.0 })
            .to_bits()
        };
        board.foe = board.contacts.iter().min_by_key(remoteness).copied();
    }

    fn take_readings(&mut self, world: &Surroundings, members: &[Member]) {
        let (board, now, map) = (&mut self.board, *world.now, world.map());
        let foe = board.foe;
        let share = |test: &dyn Fn(&Member) -> bool| {
            members.iter().filter(|member| test(member)).count() as f32 / members.len() as f32
        };
        let armed = board.contacts.iter().filter(|contact| {
            contact.threat > 0.0 && foe.is_some_and(|foe| foe.place.distance(contact.place.centre) < WITH_FOE)
        });
        for &(reading, _) in Reading::ALL {
            board.readings[reading as usize] = match reading {
                Reading::Members => members.len() as f32,
                Reading::Health => members.iter().map(|member| member.body.health).sum::<f32>() / members.len() as f32,
                Reading::Odds => {
                    let ours: f32 = world
                        .census
                        .allies(self.team, board.at, WITH_FOE)
                        .map(|(_, friend)| friend.threat * friend.health)
                        .sum();
                    (ours / armed.clone().map(|contact| contact.threat * contact.health).sum::<f32>().max(0.001))
                        .min(FAR)
                }
                Reading::Spread => members.iter().map(|member| member.body.at.distance(board.at)).fold(0.0, f32::max),
                Reading::Grenades => members.iter().map(|member| f32::from(member.arms.grenades)).sum(),
                Reading::Engaged => {
                    share(&|member| board.contacts.iter().any(|contact| member.can_hit(contact, world)))
                }
                Reading::InCover => {
                    share(&|member| foe.is_some_and(|foe| map.shelters(member.body.at, foe.place.centre)))
                }
                Reading::SinceHit => {
                    members.iter().filter_map(|member| member.board.last_hit).max().map_or(FAR, |hit| now.since(hit))
                }
                Reading::Route if members.iter().all(|member| member.unit.route == members[0].unit.route) => {
                    members[0].unit.route.len() as f32
                }
                Reading::Route => 0.0,
                Reading::Security => world.teams[self.team].security,
                Reading::Caution => world.teams[self.team].caution,
                Reading::Enemies => armed.clone().count() as f32,
                Reading::EnemyAge => foe.map_or(FAR, |foe| now.since(foe.seen)),
                Reading::EnemySheltered => foe
                    .is_some_and(|foe| {
                        foe.threat > 0.0 && members.iter().any(|member| map.shelters(foe.place.centre, member.body.at))
                    })
                    .into(),
                Reading::EnemyBombable => {
                    let grenade =
                        members.iter().find_map(|member| member.kind.grenade.filter(|_| member.arms.grenades > 0));
                    let mut targets = armed
                        .clone()
                        .filter(|contact| now.since(contact.seen) < 1.0)
                        .map(|contact| contact.place.centre);
                    let worthwhile = |blast: f32| {
                        targets.any(|target| {
                            world.is_safe_to_bomb(self.team, target, blast)
                                && world.grenades_near(target, 0.0).next().is_none()
                        })
                    };
                    grenade.map(|grenade| world.rules().weapon(grenade).blast).is_some_and(worthwhile).into()
                }
                Reading::EnemyClosing => {
                    foe.map_or(0.0, |foe| foe.velocity.dot((board.at - foe.place.centre).normalize_or_zero()))
                }
                Reading::EnemyStill => foe.map_or(0.0, |foe| now.since(foe.settled)),
            };
        }
    }

    fn find_marks(&mut self, world: &Surroundings, members: &[Member]) {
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

impl Member<'_> {
    pub(super) fn can_hit(&self, contact: &Contact, world: &Surroundings) -> bool {
        contact.place.distance(self.body.at) <= self.range
            && world.map().has_line_of_sight(self.body.at, contact.place.centre)
    }
}
