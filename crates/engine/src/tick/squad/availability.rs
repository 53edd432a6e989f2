//! Which of a squad's members can take a role now.

use bevy_math::FloatOrd;
use ironwill_map::{Cell, Ground, median_position};
use ironwill_rules::{Tag, Tick};

use crate::state::{Arms, Blackboard, Body, Brain, Member, SharedState, Squad, Unit};

/// Seconds after an enemy was last seen for which members under an order stay in the fight.
const FIGHT_SECONDS: f32 = 4.0;
/// Cells by which a member that was away must be nearer than one that was not, so that nobody comes
/// and goes at the edge.
const RETURN_MARGIN: f32 = 2.0;

impl Squad {
    /// The members that are with the squad, free to follow it, and not running for their lives. An
    /// order to fight what is met leaves them free for as long as that fight lasts.
    pub(super) fn available_members<'a>(
        &self,
        present: impl Iterator<Item = (&'a Unit, &'a Body, &'a Arms, &'a Blackboard, &'a Brain)>,
        world: &SharedState<'a>,
    ) -> Vec<Member<'a>> {
        let rules = world.rules(self.team);
        let free = present.filter(|(unit, _, _, board, Brain(mind))| {
            let is_saving_itself = mind.goal().is_some_and(|goal| {
                goal != rules.goals.obey && rules.tagged(Tag::Vital).contains(&goal)
            });
            unit.ai
                && (board.order().is_none() || board.has_order_to_fight(rules))
                && !board.guidance.is_agent_controlled()
                && !is_saving_itself
        });
        let mut members = Vec::from_iter(
            free.map(|(unit, body, arms, board, _)| Member::new((unit, body, arms, board), rules)),
        );
        if !members
            .iter()
            .any(|member| has_met_enemy(member, *world.now))
        {
            members.retain(|member| member.board.order().is_none());
        }
        self.keep_connected(&mut members, world.ground(self.team));
        let middle = median_position(members.iter().map(|member| member.body.at));
        // A squad that has split up goes on with the half that it already had.
        let margin = |member: &Member| f32::from(!self.was_available(member)) * RETURN_MARGIN;
        let most_central = members
            .iter()
            .min_by_key(|member| FloatOrd(member.body.at.distance(middle) + margin(member)));
        let centre = most_central.map_or(middle, |member| member.body.at);
        members.retain(|member| {
            member.body.at.distance(centre) <= rules.tuning.squad_leave - margin(member)
        });
        members
    }

    fn was_available(&self, member: &Member) -> bool {
        self.available.contains(&member.unit.id)
    }

    /// Keeps the largest part of `members` that can walk to each other.
    fn keep_connected(&self, members: &mut Vec<Member>, ground: &Ground) {
        let region = |member: &Member| ground.region_at(member.body.at);
        let Some(first) = members.first().map(region) else {
            return;
        };
        if members
            .iter()
            .all(|member| ground.is_in(Cell::of(member.body.at), first))
        {
            return;
        }
        let company = |member: &Member| {
            members
                .iter()
                .filter(|other| region(other) == region(member))
                .count()
        };
        let best = members
            .iter()
            .max_by_key(|member| (company(member), self.was_available(member)));
        let largest = best.map_or(first, region);
        members.retain(|member| region(member) == largest);
    }
}

/// Whether `member` is under an order, and knows of an armed enemy whom it can get at without
/// straying from its way.
fn has_met_enemy(member: &Member, now: Tick) -> bool {
    member.board.order().is_some_and(|order| {
        member.board.memory.armed().any(|enemy| {
            now.since(enemy.seen) < FIGHT_SECONDS
                && !enemy.off_limits
                && enemy.place.distance(order.leash) <= member.kind.sight + RETURN_MARGIN
        })
    })
}
