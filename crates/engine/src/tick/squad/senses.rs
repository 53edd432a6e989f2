//! A squad's senses: the squad fills its blackboard from those of its members.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Footprint, Ground};
use ironwill_mind::{ActionId, Event, IdSet, TargetId};
use ironwill_rules::{Holder, MindKind, SquadId, UnitId};

use crate::state::{
    Arms, Blackboard, Body, Contact, Group, HolderContext, Member, SharedState, Squad, SquadMemory,
    Squads, Team, Unit, UnitEntities, prefetch,
};
use crate::tick::decide::think_for_group;
use crate::tick::sense::Finder;

/// Seconds between two searches for the costly targets.
pub(super) const SEARCH_SECONDS: f32 = 1.0;

/// The target that a squad manoeuvres against.
const ENEMY: &str = "enemy";

/// What a squad's measures and targets can read.
pub(super) struct SquadSenses<'a> {
    pub group: &'a Group<'a>,
    /// The squad's blackboard, from which queries for posts read its targets.
    pub board: &'a Blackboard,
    pub world: &'a SharedState<'a>,
    /// Where the squad's team believes that it can walk.
    pub ground: &'a Ground,
    pub squad: &'a Squad,
    pub memory: &'a SquadMemory,
    pub members: &'a [Member<'a>],
    /// The middle of the members.
    pub at: Vec2,
    /// The position of the most central member, from which walks are measured.
    pub origin: Vec2,
}

impl<'a> SquadSenses<'a> {
    /// `None` unless `group` is a squad with members.
    pub fn of(group: &'a Group<'a>) -> Option<Self> {
        let squad = group.squad.filter(|_| !group.members().is_empty())?;
        Some(Self {
            board: &squad.board,
            group,
            world: &group.world,
            ground: group.world.ground(squad.team),
            memory: &squad.memory,
            members: group.members(),
            at: group.at,
            origin: group.origin,
            squad,
        })
    }

    pub fn team(&self) -> &Team {
        &self.world.teams[self.squad.team]
    }

    pub fn walk_to(&self, place: Vec2) -> Option<f32> {
        self.ground
            .path_length(self.world.map(), self.origin, Footprint::point(place))
    }

    /// The place of the target of `step`, or else the middle of the squad.
    pub fn target_of(&self, step: ActionId) -> Vec2 {
        let aim = self
            .board
            .aim_of_step(&self.squad.mind, step, &self.group.rules().squads);
        aim.map_or(self.at, |aim| aim.place.centre)
    }
}

/// A squad's members at hand, in their world.
pub(super) struct SquadContext<'a> {
    pub ecs: &'a World,
    pub world: SharedState<'a>,
    pub members: Arc<[Member<'a>]>,
}

impl<'a> SquadContext<'a> {
    fn middle(&self) -> Vec2 {
        self.members
            .iter()
            .map(|member| member.body.at)
            .sum::<Vec2>()
            / self.members.len().max(1) as f32
    }

    pub fn group<'b>(&self, squad: &'b Squad) -> Group<'b>
    where
        'a: 'b,
    {
        let holder = HolderContext::other(Holder::Squad(squad.id), squad.team);
        let mut group = Group::new(self.ecs, self.world, holder, MindKind::Squad, self.middle());
        group.origin = Group::most_central(self.members.iter(), group.at).unwrap_or(group.at);
        (group.members, group.squad) = (self.members.clone(), Some(squad));
        group
    }
}

/// A squad outside its thought: with the members that it last had at hand, or else with all.
pub(in crate::tick) fn group_of<'a>(
    ecs: &'a World,
    world: SharedState<'a>,
    id: SquadId,
) -> Option<Group<'a>> {
    let squad = ecs.resource::<Squads>().get(id)?;
    let entities = ecs.resource::<UnitEntities>();
    let living = |ids: &[UnitId]| -> Arc<[Member]> {
        let parts = ids.iter().filter_map(|&id| {
            ecs.entity(entities.entity(id)?)
                .get_components::<(&Unit, &Body, &Arms, &Blackboard)>()
                .ok()
        });
        parts
            .filter(|(_, body, ..)| body.health > 0.0)
            .map(|parts| Member::new(parts, world.rules(squad.team)))
            .collect()
    };
    let members = Some(living(&squad.available)).filter(|members| !members.is_empty());
    Some(
        SquadContext {
            members: members.unwrap_or_else(|| living(&squad.members)),
            ecs,
            world,
        }
        .group(squad),
    )
}

impl Squad {
    /// Finds the targets that other goals need beyond those that are `found`, ranks the goals and plans.
    /// Returns whether a step has begun.
    pub(super) fn decide(
        &mut self,
        found: IdSet<TargetId>,
        context: &SquadContext,
        events: &mut Vec<Event>,
    ) -> bool {
        let (mut mind, mut board) = (
            std::mem::take(&mut self.mind),
            std::mem::take(&mut self.board),
        );
        let group = context.group(self);
        Finder::new(&group, &mind, &mut board, 0)
            .after(found)
            .find_for_goals(None);
        let began = think_for_group(&group, &mut mind, &board, events);
        drop(group);
        (self.mind, self.board) = (mind, board);
        began
    }

    /// Finds the targets of the squad's plan. The enemy comes first, since the others' sensors go by it.
    pub(super) fn find_targets(&mut self, context: &SquadContext) -> IdSet<TargetId> {
        let (world, now) = (&context.world, *context.world.now);
        let enemy = world
            .rules(self.team)
            .squads
            .vocabulary()
            .targets
            .get(ENEMY);
        self.merge_contacts(world, &context.members, context.middle());
        let mut board = std::mem::take(&mut self.board);
        let group = context.group(self);
        let elapsed = group.begin_sensing(&mut board);
        Finder::new(&group, &self.mind, &mut board, elapsed).find_each(enemy.as_slice());
        let foe = enemy.and_then(|enemy| board.aim(enemy)).map(|aim| {
            let known = self
                .memory
                .contacts
                .iter()
                .find(|contact| contact.thing == aim.thing);
            let known = known.or_else(|| group.team.knowledge.contact(aim.thing));
            known
                .copied()
                .unwrap_or_else(|| Contact::new(aim.thing, aim.place, aim.health, aim.seen))
        });
        drop(group);
        let is_first_contact =
            std::mem::replace(&mut self.memory.foe, foe).is_none() && foe.is_some();
        let is_due = is_first_contact
            || self
                .memory
                .searched
                .is_none_or(|searched| now.since(searched) >= SEARCH_SECONDS);
        if is_due {
            let found =
                SquadSenses::of(&context.group(self)).map(|senses| (senses.room(), senses.ward()));
            (self.memory.room, self.memory.ward) = found.unwrap_or_default();
            self.memory.searched = Some(now);
        }
        if is_first_contact {
            let rules = &world.rules(self.team).squads;
            let all = rules.vocabulary().targets.iter().map(|(target, _)| target);
            board
                .targets
                .end_cooldowns(all.filter(|&target| !rules.is_query(target)));
        }
        let group = context.group(self);
        let mut finder =
            Finder::new(&group, &self.mind, &mut board, elapsed).after(enemy.into_iter().collect());
        finder.find_for_plan();
        let found = finder.into_found();
        drop(group);
        self.board = board;
        found
    }
    /// Merges the members' contacts, and sorts them as targets for fire.
    fn merge_contacts(&mut self, world: &SharedState, members: &[Member], at: Vec2) {
        let board = &mut self.memory;
        let first_choice = board.contacts.first().map(|contact| contact.thing);
        board.contacts.clear();
        members
            .iter()
            .for_each(|member| prefetch(member.board.contacts()));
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
        for &(shunned, _) in members
            .iter()
            .flat_map(|member| &member.board.targets.blacklist)
        {
            board.contacts.retain(|contact| contact.thing != shunned);
        }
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
