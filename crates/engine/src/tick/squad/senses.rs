//! A squad's senses: the squad fills its blackboard from those of its members.

use bevy_app::App;
use bevy_ecs::prelude::Resource;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Footprint, Ground};
use ironwill_mind::{Id, TargetId};
use ironwill_rules::{MeasureFamily, MeasureReaders, NamedEntries, Registry, Subject};

use super::{Member, origin_of};
use crate::state::{Contact, FAR, SharedState, Squad, SquadBoard, Team};

/// Seconds between two searches for the costly targets.
const SEARCH_SECONDS: f32 = 1.0;

/// What a squad's measures and targets can read.
pub(super) struct SquadSenses<'a> {
    pub world: &'a SharedState<'a>,
    /// Where the squad's team believes that it can walk.
    pub ground: &'a Ground,
    pub squad: &'a Squad,
    pub board: &'a SquadBoard,
    pub members: &'a [Member<'a>],
    /// The middle of the members.
    pub at: Vec2,
}

impl<'a> SquadSenses<'a> {
    fn of(squad: &'a Squad, world: &'a SharedState, members: &'a [Member]) -> Self {
        Self {
            world,
            ground: world.ground(squad.team),
            squad,
            board: &squad.board,
            members,
            at: squad.board.group_beliefs.at,
        }
    }

    pub fn team(&self) -> &Team {
        &self.world.teams[self.squad.team]
    }

    /// The position of the most central member, from which walks are measured. Unlike the middle,
    /// it is on open ground.
    pub fn origin(&self) -> Vec2 {
        origin_of(self.members, self.at)
    }

    pub fn walk_to(&self, place: Vec2) -> Option<f32> {
        self.ground
            .path_length(self.world.map(), self.origin(), Footprint::point(place))
    }

    pub fn can_reach(&self, place: Vec2) -> bool {
        self.ground.can_reach(
            self.origin(),
            self.ground.standable_goal(Footprint::point(place)),
        )
    }

    /// The previous position of `target`, if a remaining step of the plan still leads there.
    pub fn kept(&self, target: TargetId) -> Option<Vec2> {
        let mind = &self.squad.mind;
        let is_ahead = mind.plan()[mind.steps_done()..].iter().any(|&step| {
            self.world.rules(self.squad.team).squads.action(step).target == Some(target)
        });
        self.board
            .group_beliefs
            .target_position(target)
            .filter(|_| is_ahead)
    }
}

enum TargetFinder {
    Cheap(fn(&SquadSenses) -> Option<Vec2>),
    Costly(fn(&SquadSenses, Option<Vec2>) -> Option<Vec2>),
}

/// The registered functions that read a squad's measures and find its targets.
#[derive(Resource, Default)]
pub(super) struct SquadSensors {
    measures: MeasureReaders<dyn Fn(&SquadSenses, usize) -> f32 + Send + Sync>,
    targets: NamedEntries<TargetFinder>,
}

impl SquadSensors {
    fn of(app: &mut App) -> &mut Self {
        app.world_mut().get_resource_or_init::<Self>().into_inner()
    }

    pub fn find_targets(&self, squad: &mut Squad, world: &SharedState, members: &[Member]) {
        let now = *world.now;
        let had_enemy = squad.board.foe.is_some();
        squad.board.group_beliefs.at =
            members.iter().map(|member| member.body.at).sum::<Vec2>() / members.len() as f32;
        squad.merge_contacts(world, members);
        let is_first_contact = squad.board.foe.is_some() && !had_enemy;
        let is_due = is_first_contact
            || squad
                .board
                .searched
                .is_none_or(|searched| now.since(searched) >= SEARCH_SECONDS);
        if is_due {
            squad.board.searched = Some(now);
            squad.board.room = SquadSenses::of(squad, world, members).room();
            squad.board.ward = SquadSenses::of(squad, world, members).ward();
        }
        let senses = SquadSenses::of(squad, world, members);
        let find = |(index, (_, finder)): (usize, (_, &TargetFinder))| match finder {
            TargetFinder::Cheap(find) => find(&senses),
            TargetFinder::Costly(find) if is_due => {
                find(&senses, senses.kept(TargetId::from_index(index)))
            }
            TargetFinder::Costly(_) => senses
                .board
                .group_beliefs
                .target_position(TargetId::from_index(index)),
        };
        squad.board.group_beliefs.targets = self.targets.iter().enumerate().map(find).collect();
    }

    pub fn read_measures(&self, squad: &mut Squad, world: &SharedState, members: &[Member]) {
        let senses = SquadSenses::of(squad, world, members);
        let rules = world.rules(squad.team);
        let readers = self
            .measures
            .of_each(&rules.squad_measures, &rules.dependencies.read_by_squads);
        squad.board.group_beliefs.values = readers
            .map(|reader| reader.map_or(FAR, |(read, subject)| read(&senses, subject)))
            .collect();
        rules
            .squad_extras
            .derive(&mut squad.board.group_beliefs.values, &rules.squad_measures);
    }
}

/// Registers a squad's measures and targets.
pub(super) trait AddSquadSensor {
    fn add_squad_measure(&mut self, name: &'static str, read: fn(&SquadSenses) -> f32)
    -> &mut Self;

    /// Adds a measure for each target, goal or other subject. `{}` in `name` stands for the
    /// subject.
    fn add_squad_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&SquadSenses, S) -> f32,
    ) -> &mut Self;

    /// Like `add_squad_measures`, but each measure stays at [`FAR`] unless a rule reads it.
    fn add_costly_squad_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&SquadSenses, S) -> f32,
    ) -> &mut Self;

    fn add_squad_target(
        &mut self,
        name: &'static str,
        find: fn(&SquadSenses) -> Option<Vec2>,
    ) -> &mut Self;

    /// Adds a target that is searched for only at intervals. `find` gets its old place if the plan
    /// still leads there.
    fn add_costly_squad_target(
        &mut self,
        name: &'static str,
        find: fn(&SquadSenses, Option<Vec2>) -> Option<Vec2>,
    ) -> &mut Self;
}

impl AddSquadSensor for App {
    fn add_squad_measure(
        &mut self,
        name: &'static str,
        read: fn(&SquadSenses) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self)
            .squad_measures
            .add(name, MeasureFamily::Single);
        SquadSensors::of(self)
            .measures
            .put(index, Box::new(move |senses, _| read(senses)));
        self
    }

    fn add_squad_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&SquadSenses, S) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self).squad_measures.add(name, S::FAMILY);
        SquadSensors::of(self).measures.put(
            index,
            Box::new(move |senses, subject| read(senses, S::from_index(subject))),
        );
        self
    }

    fn add_costly_squad_measures<S: Subject>(
        &mut self,
        name: &'static str,
        read: fn(&SquadSenses, S) -> f32,
    ) -> &mut Self {
        let index = Registry::of(self).squad_measures.add(name, S::FAMILY);
        SquadSensors::of(self).measures.mark_costly(index);
        self.add_squad_measures(name, read)
    }

    fn add_squad_target(
        &mut self,
        name: &'static str,
        find: fn(&SquadSenses) -> Option<Vec2>,
    ) -> &mut Self {
        Registry::of(self).squad_targets.put(name, ());
        SquadSensors::of(self)
            .targets
            .put(name, TargetFinder::Cheap(find));
        self
    }

    fn add_costly_squad_target(
        &mut self,
        name: &'static str,
        find: fn(&SquadSenses, Option<Vec2>) -> Option<Vec2>,
    ) -> &mut Self {
        Registry::of(self).squad_targets.put(name, ());
        SquadSensors::of(self)
            .targets
            .put(name, TargetFinder::Costly(find));
        self
    }
}

impl Squad {
    /// Merges the members' contacts, sorts them as targets for fire, and chooses the squad's main
    /// enemy.
    fn merge_contacts(&mut self, world: &SharedState, members: &[Member]) {
        let board = &mut self.board;
        let at = board.group_beliefs.at;
        let first_choice = board.contacts.first().map(|contact| contact.thing);
        board.contacts.clear();
        members
            .iter()
            .for_each(|member| member.board.prefetch_contacts());
        for member in members {
            for contact in member
                .board
                .contacts()
                .iter()
                .filter(|contact| !contact.barrier)
            {
                let known = board
                    .contacts
                    .iter()
                    .position(|known| known.thing == contact.thing);
                let freshness = |contact: &Contact| (contact.seen, contact.visible);
                let is_newer =
                    known.is_none_or(|at| freshness(contact) > freshness(&board.contacts[at]));
                if is_newer && (!contact.off_limits || member.can_hit(contact, world)) {
                    match known {
                        Some(at) => board.contacts[at] = *contact,
                        None => board.contacts.push(*contact),
                    }
                }
            }
        }
        board.contacts.retain(|contact| {
            !members
                .iter()
                .any(|member| member.board.is_blacklisted(contact.thing))
        });
        // Fire goes first to the enemy that it would kill soonest.
        let cover_factor = world.rules(self.team).tuning.cover_factor;
        let time_to_kill = |contact: &Contact| {
            let fire = firepower(members, contact, cover_factor, world);
            let kept = if first_choice == Some(contact.thing) {
                0.6
            } else {
                1.0
            };
            contact.health / (fire + 0.01) * kept + contact.place.distance(at) * 0.002
        };
        board.contacts.sort_by_cached_key(|contact| {
            (
                !contact.is_armed(),
                contact.thing.unit().is_none(),
                FloatOrd(time_to_kill(contact)),
                contact.thing,
            )
        });

        let before = board.foe;
        let is_current =
            |contact: &Contact| before.is_some_and(|main_enemy| main_enemy.thing == contact.thing);
        let cost = |contact: &&Contact| {
            let harmless = if contact.is_armed() { 0.0 } else { 12.0 };
            let change = if is_current(contact) { 0.0 } else { 3.0 };
            FloatOrd(
                contact.place.distance(at)
                    + contact.detour.cells().unwrap_or(0.0)
                    + harmless
                    + change,
            )
        };
        board.foe = board.contacts.iter().min_by_key(cost).copied();
    }
}

/// How many `members` can hit `contact`. A member that the contact has cover against counts as
/// `cover_factor`.
fn firepower(members: &[Member], contact: &Contact, cover_factor: f32, world: &SharedState) -> f32 {
    let shooters = members
        .iter()
        .filter(|member| member.can_hit(contact, world));
    let is_sheltered_from = |member: &Member| {
        world
            .map()
            .has_cover_from(contact.place.centre, member.body.at)
    };
    shooters
        .map(|member| {
            if is_sheltered_from(member) {
                cover_factor
            } else {
                1.0
            }
        })
        .sum()
}
