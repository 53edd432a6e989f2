//! Chooses the enemy that each member of a squad is told to fire at.

use ironwill_rules::Thing;
use smallvec::SmallVec;

use crate::state::{Contact, Member, SharedState, SquadMemory, Strike};

/// Assigns a squad's enemies to its members, one member at a time.
pub(super) struct FirePlan<'a> {
    world: &'a SharedState<'a>,
    board: &'a SquadMemory,
    /// The enemies that spread fire has been assigned to so far.
    targets: SmallVec<[&'a Contact; 4]>,
}

impl<'a> FirePlan<'a> {
    pub fn new(world: &'a SharedState<'a>, board: &'a SquadMemory) -> Self {
        Self {
            world,
            board,
            targets: SmallVec::new(),
        }
    }

    /// The enemy that the squad would kill soonest, among those that `member` can hit.
    pub fn focused(&self, member: &Member) -> Option<Thing> {
        self.board
            .contacts
            .iter()
            .find(|contact| member.can_hit(contact, self.world))
            .map(|contact| contact.thing)
    }

    /// The enemy to fire at that would suppress the most enemies that nobody suppresses yet.
    pub fn spread(&mut self, member: &Member) -> Option<Thing> {
        let suppresses = |target: &Contact, enemy: &Contact| {
            target.place.distance(enemy.place.centre) <= Strike::SUPPRESSION_RADIUS
        };
        let armed = self
            .board
            .contacts
            .iter()
            .filter(|contact| contact.is_armed());
        let is_unsuppressed =
            |enemy: &&Contact| !self.targets.iter().any(|target| suppresses(target, enemy));
        let gain = |target: &Contact| {
            armed
                .clone()
                .filter(is_unsuppressed)
                .filter(|enemy| suppresses(target, enemy))
                .count()
        };
        let in_reach = armed
            .clone()
            .filter(|contact| member.can_hit(contact, self.world));
        let best = in_reach.min_by_key(|target| std::cmp::Reverse(gain(target)))?;
        self.targets.push(best);
        Some(best.thing)
    }
}
