//! Fills a squad's blackboard from those of its members.

use bevy_math::Vec2;

use super::board::Reading;
use super::{Member, Squad};
use crate::Contact;
use crate::state::{FAR, Surroundings};

/// Cells from the squad's foe within which other enemies count as being with it.
const WITH_FOE: f32 = 10.0;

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
}

impl Member<'_> {
    pub(super) fn can_hit(&self, contact: &Contact, world: &Surroundings) -> bool {
        contact.place.distance(self.body.at) <= self.range
            && world.map().has_line_of_sight(self.body.at, contact.place.centre)
    }
}
