//! Executes a squad's step: roles are assigned to members by least total cost, and become
//! suggestions.

use bevy_math::Vec2;
use ironwill_map::{Cell, min_cost_assignment};
use ironwill_mind::{ActionId, GoalId};
use ironwill_rules::{Post, Role, Thing};

use super::fire::FirePlan;
use super::posts::PostFinder;
use crate::state::{Assignment, March, Member, Squad, Suggestion};
use crate::tick::squad::senses::{SquadContext, SquadSenses};

/// Cells that the enemy can move before the posts are chosen again.
const STALE_DISTANCE: f32 = 3.0;
/// The cost, in cells of walking, of a member that cannot play a role at all.
const UNFIT_COST: f32 = 10_000.0;
/// The cost of sending a member forward, for each whole share of health that it has lost.
const WOUNDED_COST: f32 = 8.0;
/// The cost of taking a member off its role, while the step has a role of that name. Only being
/// unfit outweighs it.
const ROLE_CHANGE_COST: f32 = 1000.0;
/// The same cost when a step is repeated, as in bounding, where members are meant to take turns.
const REPEAT_CHANGE_COST: f32 = 3.0;

/// A place for one member in a role.
#[derive(Clone, Copy)]
struct Opening {
    /// The role's index in the step's list of roles.
    role: usize,
    /// The index among the openings of that role.
    slot: usize,
    place: Vec2,
}

impl Opening {
    fn assign_to(self, member: &Member, roles: &[Role<GoalId>]) -> Assignment {
        let role = &roles[self.role];
        let place = if role.post == Post::Stay {
            Cell::of(member.body.at).centre()
        } else {
            self.place
        };
        Assignment {
            unit: member.unit.id,
            role: self.role,
            slot: self.slot,
            grenades: member.grenades_for(role),
            suggestion: Suggestion {
                goal: role.goal,
                boost: role.boost,
                place,
                subject: None,
            },
        }
    }
}

impl Squad {
    /// Updates the members' suggestions for `step`. Roles are reassigned if `reassign` is set or
    /// the posts are stale.
    pub(super) fn execute_step(
        &mut self,
        step: ActionId,
        reassign: bool,
        context: &SquadContext,
    ) -> Result<(), &'static str> {
        let world = &context.world;
        let rules = world.rules(self.team);
        let roles = &rules.tactic(step).roles;
        let ground = world.ground(self.team);
        let members = &context.members[..context.members.len().min(Assignment::MAX_PER_SQUAD)];
        let target = self
            .board
            .aim_of_step(&self.mind, step, &rules.squads)
            .map_or(self.board.readings.at, |aim| aim.place.centre);
        let enemy = self.memory.foe.map(|main_enemy| main_enemy.place.centre);

        let marching = roles.iter().any(|role| role.post == Post::Formation);
        self.march = self
            .march
            .take()
            .filter(|_| marching)
            .or_else(|| marching.then(|| March::begin(target, members)));
        let lag = self.roles.iter().filter(|_| !reassign).filter_map(|role| {
            Some(
                members
                    .iter()
                    .find(|member| member.unit.id == role.unit)?
                    .body
                    .at
                    .distance(role.suggestion.place),
            )
        });
        let lag = lag.fold(0.0, f32::max);
        if let Some(march) = &mut self.march {
            march.allow_for_others(self.id, target, context);
            march.advance(target, lag, members, world);
        }

        let follows = roles.iter().any(|role| role.post == Post::Around);
        let about = if follows { Some(target) } else { enemy };
        let fixed = roles.iter().any(|role| {
            !matches!(
                role.post,
                Post::Target | Post::Formation | Post::Door | Post::Inside
            )
        });
        let moved = about.zip(self.enemy_at_posting).map_or(
            about.is_some() != self.enemy_at_posting.is_some(),
            |(now, then)| now.distance(then) > STALE_DISTANCE,
        );
        if reassign || fixed && moved {
            self.enemy_at_posting = about;
            self.assign(roles, target, context, members)?;
        }

        let room_target = self
            .memory
            .room
            .as_ref()
            .filter(|_| rules.squads.action(step).target.is_some())
            .map(|room| Thing::Ground(room.centre));
        let mut fire = FirePlan::new(world, &self.memory);
        for assignment in &mut self.roles {
            let role = &roles[assignment.role];
            let suggestion = &mut assignment.suggestion;
            let Some(member) = members
                .iter()
                .find(|member| member.unit.id == assignment.unit)
            else {
                continue;
            };
            match (&role.post, &self.march) {
                (Post::Formation, Some(march)) => {
                    suggestion.place = march.slot(assignment.slot, rules.tuning.spacing, ground)
                }
                (Post::Target, _) => suggestion.place = target,
                _ => {}
            }
            suggestion.place = world.clear_of_threats(self.team, member.board, suggestion.place);
            if (role.grenadier || role.smoker) && member.grenades_for(role) < assignment.grenades {
                suggestion.boost = 0.0;
            }
            let main_enemy = self.memory.foe.map(|main_enemy| main_enemy.thing);
            suggestion.subject = match role.post {
                Post::Door if role.grenadier => room_target,
                _ if role.grenadier || role.smoker => main_enemy,
                _ if role.spreads_fire => fire.spread(member).or(main_enemy),
                _ => fire.focused(member).or(main_enemy),
            };
        }
        Ok(())
    }

    fn assign(
        &mut self,
        roles: &[Role<GoalId>],
        target: Vec2,
        context: &SquadContext,
        members: &[Member],
    ) -> Result<(), &'static str> {
        let group = context.group(self);
        let senses = SquadSenses::of(&group).ok_or("it has no member at hand")?;
        let ground = senses.ground;
        let mut finder = PostFinder::new(&senses, senses.step_to(target));
        let mut openings: Vec<Opening> = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            let wanted = match role.members {
                Some(share) if share < 1.0 => ((share * members.len() as f32) as usize).max(1),
                Some(count) => count as usize,
                None => members.len(),
            };
            let count = wanted.min(members.len() - openings.len());
            let spacing = context.world.rules(self.team).tuning.spacing;
            let places = match self.march.as_ref().filter(|_| role.post == Post::Formation) {
                Some(march) => (0..count)
                    .map(|slot| march.slot(slot, spacing, ground))
                    .collect(),
                None => finder
                    .posts(role, count)
                    .or_else(|| (index > 0).then(|| vec![senses.at; count]))
                    .ok_or("the ground has no place for it")?,
            };
            openings.extend(places.into_iter().enumerate().map(|(slot, place)| Opening {
                role: index,
                slot,
                place,
            }));
        }

        drop(group);
        let chosen = min_cost_assignment(openings.len(), members.len(), |opening, member| {
            self.assignment_cost(openings[opening], &members[member], roles)
        });
        let filled = openings
            .into_iter()
            .zip(chosen.into_iter().map(|member| &members[member]))
            .filter(|(opening, member)| member.can_play(&roles[opening.role]));
        self.roles = filled
            .map(|(opening, member)| opening.assign_to(member, roles))
            .collect();
        // A member that is away for a while comes back to its role.
        self.last_roles.retain(|(unit, _)| {
            self.members.contains(unit) && self.roles.iter().all(|own| own.unit != *unit)
        });
        self.last_roles.extend(
            self.roles
                .iter()
                .map(|own| (own.unit, roles[own.role].name.clone())),
        );
        if roles.is_empty() || self.roles.iter().any(|assignment| assignment.role == 0) {
            Ok(())
        } else {
            Err("no member can play the first role")
        }
    }

    /// The cost of giving `opening` to `member`, in cells of walking.
    fn assignment_cost(&self, opening: Opening, member: &Member, roles: &[Role<GoalId>]) -> f32 {
        let role = &roles[opening.role];
        let walk = if matches!(role.post, Post::Target | Post::Stay) {
            0.0
        } else {
            member.body.at.distance(opening.place)
        };
        let is_forward = opening.role == 0 && roles.len() > 1 && matches!(role.post, Post::Best(_));
        let exposed =
            is_forward || matches!(role.post, Post::Flank | Post::Inside) || role.grenadier;
        let last = self
            .last_roles
            .iter()
            .find(|(unit, _)| *unit == member.unit.id);
        let leaves_role = last.is_some_and(|(_, name)| {
            *name != role.name && roles.iter().any(|other| other.name == *name)
        });
        let takes_turn = self
            .roles
            .iter()
            .any(|old| old.unit == member.unit.id && old.role != opening.role);
        walk + walk * walk * 0.02
            + if leaves_role {
                ROLE_CHANGE_COST
            } else {
                f32::from(takes_turn) * REPEAT_CHANGE_COST
            }
            + f32::from(exposed) * (1.0 - member.body.health) * WOUNDED_COST
            + f32::from(!member.can_play(role)) * UNFIT_COST
    }
}
