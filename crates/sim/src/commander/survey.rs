//! Fills a commander's blackboard. Of enemies it reads only its team's contacts, and the kind of what those have seen.

use bevy_math::Vec2;
use ironwill_mind::Id;

use super::board::{Mark, Reading};
use super::{CommanderBoard, Intel, Soldier};
use crate::map::{Hazards, PathRequest};
use crate::rules::Sort;
use crate::squad::middle_of;
use crate::state::{FAR, Surroundings};
use crate::{Building, Cell, Contact, Deposit, Footprint, KindId, Team, TeamId};

/// Seconds for which a sighting tells where an enemy is, and for which it tells that there is one.
const FRESH: f32 = 4.0;
const REMEMBERED: f32 = 90.0;
/// Cells within which things belong to one base, or take part in one fight.
const NEAR: f32 = 15.0;
/// Cells from its post within which a fighter has gathered.
const GATHERED: f32 = 9.0;
/// Cells from a base to where its army stands, and to where its houses do.
const FRONT: f32 = 8.0;
const LOT: f32 = 4.0;

struct Survey<'a> {
    world: &'a Surroundings<'a>,
    team: &'a Team,
    soldiers: &'a [Soldier<'a>],
    /// Its fighters, apart from the scout.
    army: Vec<&'a Soldier<'a>>,
    /// Those of its own that stand, sites included.
    buildings: Vec<&'a Building>,
}

impl CommanderBoard {
    pub(super) fn survey(&mut self, team: TeamId, world: &Surroundings, soldiers: &[Soldier]) {
        let is_out = |scout| soldiers.iter().any(|soldier| soldier.unit.id == scout && soldier.board.order.is_some());
        self.campaign.scout = self.campaign.scout.filter(|&scout| is_out(scout));
        let survey = Survey {
            world,
            team: &world.teams[team],
            soldiers,
            army: self.army(soldiers).collect(),
            buildings: world
                .buildings
                .iter()
                .map(|(_, building)| building)
                .filter(|building| building.team == team && building.stands())
                .collect(),
        };
        self.remember_enemies(&survey);
        self.find_marks(&survey);
        self.values = world.rules().intel.iter().map(|&intel| self.read(intel, &survey)).collect();
    }

    pub(super) fn army<'a>(&self, soldiers: &'a [Soldier<'a>]) -> impl Iterator<Item = &'a Soldier<'a>> + use<'a> {
        let scout = self.campaign.scout;
        soldiers.iter().filter(move |soldier| soldier.kind.threat > 0.0 && Some(soldier.unit.id) != scout)
    }

    fn remember_enemies(&mut self, survey: &Survey) {
        let (now, sighted) = (*survey.world.now, &mut self.campaign.sighted);
        for contact in survey.team.knowledge.contacts.iter().filter(|contact| contact.threat > 0.0) {
            let Some(id) = contact.thing.unit() else { continue };
            match sighted.binary_search_by_key(&id, |entry| entry.0) {
                Ok(at) => sighted[at].1 = contact.seen,
                Err(at) => sighted.insert(at, (id, contact.seen)),
            }
        }
        let seen_to_fall = |id, seen| now.since(seen) < FRESH && !survey.world.census.figure(id).is_alive();
        sighted.retain(|&(id, seen)| now.since(seen) < REMEMBERED && !seen_to_fall(id, seen));
    }

    fn find_marks(&mut self, survey: &Survey) {
        let (world, contacts) = (survey.world, &survey.team.knowledge.contacts);
        let anywhere = survey
            .buildings
            .first()
            .map(|building| building.footprint.centre)
            .or(survey.soldiers.first().map(|soldier| soldier.body.at));
        let Some(home) = survey.bases().next().or(anywhere) else { return self.marks.fill(None) };
        self.at =
            if survey.army.is_empty() { home } else { middle_of(survey.army.iter().map(|soldier| soldier.body.at)) };
        let enemy_buildings = contacts
            .iter()
            .filter(|contact| contact.thing.unit().is_none() && !contact.barrier)
            .map(|contact| contact.place.centre);
        let enemy_base = nearest(enemy_buildings.clone(), self.at);
        let danger = enemy_base.unwrap_or(world.map().size() - 1.0 - home);
        let outpost = nearest(survey.bases(), danger).unwrap_or(home);
        let unclaimed = survey.wanted_deposits().map(|deposit| deposit.at.centre()).filter(|&at| {
            survey.bases().all(|base| base.distance(at) > NEAR)
                && enemy_buildings.clone().all(|enemy| enemy.distance(at) > 1.5 * NEAR)
        });
        let expansion = nearest(unclaimed.clone(), home).map(|first| {
            let cluster = unclaimed.filter(|at| at.distance(first) < NEAR / 2.0);
            cluster.clone().sum::<Vec2>() / cluster.count() as f32
        });
        let marks = [
            (Mark::Home, Some(home)),
            (Mark::Lot, Some(home + (home - danger).normalize_or_zero() * LOT)),
            (Mark::Front, Some(survey.along_the_way(outpost, danger, FRONT))),
            (Mark::Intruder, nearest(survey.intruders().map(|contact| contact.place.centre), home)),
            (Mark::EnemyBase, enemy_base),
            (Mark::Unexplored, survey.unexplored(home)),
            (Mark::Expansion, expansion),
        ];
        marks.into_iter().for_each(|(mark, place)| self.marks[mark as usize] = place);
    }

    fn read(&self, intel: Intel, survey: &Survey) -> f32 {
        let (world, post) = (survey.world, self.campaign.post.map(Cell::centre));
        let sighted = self.campaign.sighted.iter().map(|&(id, _)| world.census.figure(id).kind);
        let is_fighter = |kind: &KindId| world.rules().kind(*kind).threat > 0.0;
        match intel {
            Intel::Reading(reading) => self.take(reading, survey),
            Intel::Known(mark) => self.mark(mark).is_some().into(),
            Intel::Distance(mark) => self.mark(mark).map_or(FAR, |mark| mark.distance(self.at)),
            Intel::FromPost(mark) => self.mark(mark).zip(post).map_or(FAR, |(mark, post)| mark.distance(post)),
            Intel::Own(Sort::Unit(kind)) => survey.kinds().filter(|&own| own == kind).count() as f32,
            Intel::Own(Sort::Building(kind)) => {
                survey.buildings.iter().filter(|building| building.kind == kind).count() as f32
            }
            Intel::Share(kind) => share(survey.kinds().filter(is_fighter).map(|own| own == kind)),
            Intel::Enemy(kind) => share(sighted.map(|seen| seen == kind)),
            Intel::Afford(kind) => survey.team.can_afford(&world.rules().kind(kind).cost).into(),
            Intel::Stock(resource) => survey.team.stock(resource) as f32,
            Intel::Want(resource) => survey.team.want(resource).unwrap_or(0) as f32,
            Intel::Since(goal) => self.finished.seconds_since(goal, *world.now),
        }
    }

    fn take(&self, reading: Reading, survey: &Survey) -> f32 {
        let (world, army, post) = (survey.world, &survey.army, self.campaign.post);
        let strength = |soldier: &&Soldier| soldier.kind.threat * soldier.body.health;
        let enemy_army = || self.campaign.sighted.iter().map(|&(id, _)| world.census.figure(id).threat).sum::<f32>();
        match reading {
            Reading::Time => world.now.seconds() as f32,
            Reading::Security => survey.team.security,
            Reading::Caution => survey.team.caution,
            Reading::Army => army.iter().map(strength).sum(),
            Reading::EnemyArmy => enemy_army(),
            Reading::Odds => army.iter().map(strength).sum::<f32>() / enemy_army().max(1.0),
            Reading::FieldOdds => {
                let ours: f32 =
                    army.iter().filter(|soldier| soldier.body.at.distance(self.at) < NEAR).map(strength).sum();
                let theirs = survey.threats().filter(|contact| contact.place.distance(self.at) < NEAR);
                (ours / theirs.map(|contact| contact.threat * contact.health).sum::<f32>().max(0.001)).min(FAR)
            }
            Reading::Intruders => survey.intruders().map(|contact| contact.threat * contact.health).sum(),
            Reading::Gathered => share(
                army.iter().map(|soldier| post.is_some_and(|post| soldier.body.at.distance(post.centre()) < GATHERED)),
            ),
            Reading::Recruits => {
                army.iter().filter(|soldier| soldier.unit.route.first() != post.as_ref()).count() as f32
            }
            Reading::Scouting => self.campaign.scout.is_some().into(),
            Reading::Room => {
                let room = survey
                    .buildings
                    .iter()
                    .filter(|building| building.is_built())
                    .map(|building| world.rules().building(building.kind).room as f32);
                room.sum::<f32>() - survey.kinds().count() as f32
            }
            Reading::Sites => survey.buildings.iter().filter(|building| !building.is_built()).count() as f32,
            Reading::Queue => {
                let trainers = survey
                    .buildings
                    .iter()
                    .filter(|building| building.is_built() && !world.rules().building(building.kind).trains.is_empty());
                trainers.map(|building| building.queue.len() as f32).fold(FAR, f32::min)
            }
            Reading::Lode => {
                let close = || {
                    survey
                        .wanted_deposits()
                        .filter(|deposit| survey.bases().any(|base| base.distance(deposit.at.centre()) <= NEAR))
                };
                let left = |resource| {
                    close()
                        .filter(|deposit| deposit.resource == resource)
                        .map(|deposit| deposit.amount as f32)
                        .sum::<f32>()
                };
                survey
                    .team
                    .wants
                    .iter()
                    .filter(|want| want.1 > 0)
                    .map(|want| left(want.0))
                    .reduce(f32::min)
                    .unwrap_or(FAR)
            }
        }
    }
}

impl Survey<'_> {
    /// Its stores, sites included, oldest first.
    fn bases(&self) -> impl Iterator<Item = Vec2> + Clone {
        let stores = self.buildings.iter().filter(|building| self.world.rules().building(building.kind).stores);
        stores.map(|building| building.footprint.centre)
    }

    /// The kind of each unit that it has or is training.
    fn kinds(&self) -> impl Iterator<Item = KindId> {
        let queued = self.buildings.iter().flat_map(|building| building.queue.iter().copied());
        self.soldiers.iter().map(|soldier| soldier.unit.kind).chain(queued)
    }

    fn wanted_deposits(&self) -> impl Iterator<Item = &Deposit> + Clone {
        let known = self.world.deposits.iter().filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known
            .map(|(_, deposit)| deposit)
            .filter(|deposit| self.team.want(deposit.resource).is_some_and(|want| want > 0))
    }

    /// Towers, and fighters that have just been seen.
    fn threats(&self) -> impl Iterator<Item = &Contact> {
        let current = |contact: &Contact| contact.thing.unit().is_none() || self.world.now.since(contact.seen) < FRESH;
        self.team.knowledge.contacts.iter().filter(move |contact| contact.threat > 0.0 && current(contact))
    }

    fn intruders(&self) -> impl Iterator<Item = &Contact> {
        self.threats().filter(|contact| {
            self.buildings.iter().any(|building| building.footprint.distance(contact.place.centre) < NEAR)
        })
    }

    /// The place so many cells along the walk from one to another.
    fn along_the_way(&self, from: Vec2, to: Vec2, mut cells: f32) -> Vec2 {
        let (ground, map) = (&self.world.ground, self.world.map());
        let mut at = ground.push_out(from, 0.4);
        let request = PathRequest { from: at, goal: Footprint::point(to), radius: 0.4, hazards: Hazards::none(map) };
        for corner in ground.path(&request).into_iter().rev() {
            let next = at.move_towards(corner, cells.max(0.0));
            (cells, at) = (cells - at.distance(corner), next);
        }
        at
    }

    /// Where an enemy would most likely be: at the furthest deposit that nobody has looked at,
    /// or else by turns on unseen ground and at the deposit that was seen longest ago.
    fn unexplored(&self, home: Vec2) -> Option<Vec2> {
        let (knowledge, ground) = (&self.team.knowledge, &self.world.ground);
        let known = self.world.deposits.iter().filter(|(id, _)| knowledge.deposit(*id).is_some());
        let unvisited = known.clone().map(|(_, deposit)| deposit.at).filter(|&at| knowledge.is_unseen(at));
        let furthest = unvisited.max_by_key(|at| at.centre().distance(home).to_bits());
        let start = Cell::of(ground.push_out(home, 0.4));
        // Moving on with the clock keeps it from staring at one corner that nobody gets to see.
        let turn = self.world.now.0 / 900 + self.soldiers.first().map_or(0, |soldier| soldier.unit.team.index() as u32);
        let corner = self
            .world
            .map()
            .clamp(Cell::of(self.world.map().size() * Vec2::new((turn % 2) as f32, (turn / 2 % 2) as f32)));
        let unseen = || ground.nearest(corner, |cell| knowledge.is_unseen(cell) && ground.connects(start, cell));
        let stalest = || known.min_by_key(|(id, _)| knowledge.deposit(*id)).map(|(_, deposit)| deposit.at);
        furthest.or_else(|| if turn % 3 == 2 { stalest() } else { unseen().or_else(stalest) }).map(Cell::centre)
    }
}

fn nearest(places: impl Iterator<Item = Vec2>, to: Vec2) -> Option<Vec2> {
    places.min_by_key(|place| place.distance(to).to_bits())
}

/// The share of `answers` that are yes.
fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0.0, 0.0f32), |(yes, all), answer| (yes + f32::from(answer), all + 1.0));
    yes / all.max(1.0)
}
