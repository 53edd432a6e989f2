//! Carrying out a squad's step: roles go to members by least total cost, and become suggestions.

use bevy_math::Vec2;
use ironwill_mind::{ActionId, GoalId};

use super::Member;
use super::fire::FirePlan;
use super::posts::Posting;
use crate::ids::Thing;
use crate::map::{Cell, least_total};
use crate::rules::{Post, Role};
use crate::state::{Assignment, March, SharedState, Squad, Suggestion};

/// Cells that the enemy can move before the posts are chosen again.
const STALE_AFTER: f32 = 3.0;
/// In cells of walking: a member that cannot play a role at all, and one that is wholly wounded and sent forward.
const UNFIT: f32 = 10_000.0;
const WOUNDED: f32 = 8.0;
/// Likewise a member that is taken off the role that it has in this step.
const CHANGE_OF_ROLE: f32 = 3.0;

impl Squad {
    pub(super) fn carry_out(
        &mut self,
        step: ActionId,
        afresh: bool,
        world: &SharedState,
        members: &[Member],
    ) -> Result<(), &'static str> {
        let action = world.rules(self.team).squads.action(step);
        let roles = &action.verb.roles;
        let ground = world.ground(self.team);
        let members = &members[..members.len().min(Assignment::MOST)];
        let target =
            action.target.and_then(|target| self.board.overview.mark(target)).unwrap_or(self.board.overview.at);
        let enemy = self.board.foe.map(|foe| foe.place.centre);

        let marching = roles.iter().any(|role| role.post == Post::Formation);
        self.march = self.march.take().filter(|_| marching).or_else(|| marching.then(|| March::begin(target, members)));
        let lag = self.roles.iter().filter(|_| !afresh).filter_map(|role| {
            Some(members.iter().find(|member| member.unit.id == role.unit)?.body.at.distance(role.suggestion.place))
        });
        let lag = lag.fold(0.0, f32::max);
        if let Some(march) = &mut self.march {
            march.advance(target, lag, members, world.map(), ground);
        }

        let follows = roles.iter().any(|role| role.post == Post::Around);
        let about = if follows { Some(target) } else { enemy };
        let fixed =
            roles.iter().any(|role| !matches!(role.post, Post::Target | Post::Formation | Post::Door | Post::Inside));
        let moved = about
            .zip(self.posted_against)
            .map_or(about.is_some() != self.posted_against.is_some(), |(now, then)| now.distance(then) > STALE_AFTER);
        if afresh || fixed && moved {
            self.posted_against = about;
            self.assign(roles, target, world, members)?;
        }

        let room_mark =
            self.board.room.as_ref().filter(|_| action.target.is_some()).map(|room| Thing::Ground(room.heart));
        let mut fire = FirePlan::new(world, &self.board);
        for assignment in &mut self.roles {
            let role = &roles[assignment.role];
            let suggestion = &mut assignment.suggestion;
            let Some(member) = members.iter().find(|member| member.unit.id == assignment.unit) else { continue };
            match (&role.post, &self.march) {
                (Post::Formation, Some(march)) => suggestion.place = march.slot(assignment.slot, ground),
                (Post::Target, _) => suggestion.place = target,
                _ => {}
            }
            suggestion.place = world.clear_of_threats(self.team, member.board, suggestion.place);
            if (role.grenadier || role.smoker) && member.to_throw(role) < assignment.grenades {
                suggestion.boost = 0.0;
            }
            let foe = self.board.foe.map(|foe| foe.thing);
            suggestion.subject = match role.post {
                Post::Door if role.grenadier => room_mark,
                _ if role.grenadier || role.smoker => foe,
                _ if role.spreads_fire => fire.spread(member).or(foe),
                _ => fire.focused(member).or(foe),
            };
        }
        Ok(())
    }

    fn assign(
        &mut self,
        roles: &[Role<GoalId>],
        target: Vec2,
        world: &SharedState,
        members: &[Member],
    ) -> Result<(), &'static str> {
        let ground = world.ground(self.team);
        let start = self.start.unwrap_or(self.board.overview.at);
        let mut posting = Posting { world, ground, board: &self.board, members, target, start, taken: Vec::new() };
        // Each opening is a role, a position among those of that role, and a place.
        let mut openings: Vec<(usize, usize, Vec2)> = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            let wanted = match role.members {
                Some(share) if share < 1.0 => ((share * members.len() as f32) as usize).max(1),
                Some(count) => count as usize,
                None => members.len(),
            };
            let count = wanted.min(members.len() - openings.len());
            let places = match self.march.as_ref().filter(|_| role.post == Post::Formation) {
                Some(march) => (0..count).map(|slot| march.slot(slot, ground)).collect(),
                None => posting
                    .posts(&role.post, count, role.grenadier)
                    .or_else(|| posting.posts(&Post::Stay, count, false).filter(|_| index > 0))
                    .ok_or("the ground has no place for it")?,
            };
            openings.extend(places.into_iter().enumerate().map(|(slot, place)| (index, slot, place)));
        }
        let fits = |member: &Member, role: &Role<GoalId>| {
            member.board.goals().contains(role.goal) && (!(role.grenadier || role.smoker) || member.to_throw(role) > 0)
        };

        let chosen = least_total(openings.len(), members.len(), |opening, member| {
            let (role, _, place) = openings[opening];
            let member = &members[member];
            let walk = if matches!(roles[role].post, Post::Target | Post::Stay) {
                0.0
            } else {
                member.body.at.distance(place)
            };
            let is_forward = role == 0 && roles.len() > 1 && matches!(roles[role].post, Post::Queried(_));
            let exposed = is_forward || matches!(roles[role].post, Post::Flank | Post::Inside) || roles[role].grenadier;
            let is_change = self.roles.iter().any(|old| old.unit == member.unit.id && old.role != role);
            walk + walk * walk * 0.02
                + f32::from(is_change) * CHANGE_OF_ROLE
                + f32::from(exposed) * (1.0 - member.body.health) * WOUNDED
                + f32::from(!fits(member, &roles[role])) * UNFIT
        });
        let filled = openings
            .into_iter()
            .zip(chosen.into_iter().map(|member| &members[member]))
            .filter(|((role, ..), member)| fits(member, &roles[*role]));
        let assign = |((role, slot, place), member): ((usize, usize, Vec2), &Member)| {
            let Role { goal, boost, ref post, .. } = roles[role];
            let place = if *post == Post::Stay { Cell::of(member.body.at).centre() } else { place };
            Assignment {
                unit: member.unit.id,
                role,
                slot,
                grenades: member.to_throw(&roles[role]),
                suggestion: Suggestion { goal, boost, place, subject: None },
            }
        };
        self.roles = filled.map(assign).collect();
        if roles.is_empty() || self.roles.iter().any(|assignment| assignment.role == 0) {
            Ok(())
        } else {
            Err("no member can play the first role")
        }
    }
}
