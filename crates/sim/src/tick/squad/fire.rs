//! Whom each member is told to fire at.

use smallvec::SmallVec;

use super::Member;
use crate::ids::Thing;
use crate::state::{Contact, SharedState, SquadBoard, Strike};

/// Shares a squad's enemies out, one member after another.
pub(super) struct FirePlan<'a> {
    world: &'a SharedState<'a>,
    board: &'a SquadBoard,
    /// Those at whom the fire that is spread has been aimed so far.
    marks: SmallVec<[&'a Contact; 4]>,
}

impl<'a> FirePlan<'a> {
    pub fn new(world: &'a SharedState<'a>, board: &'a SquadBoard) -> Self {
        Self { world, board, marks: SmallVec::new() }
    }

    /// The one whom the squad would kill soonest, of those that `member` can hit.
    pub fn focused(&self, member: &Member) -> Option<Thing> {
        self.board.contacts.iter().find(|contact| member.can_hit(contact, self.world)).map(|contact| contact.thing)
    }

    /// The one at whom suppressing fire would rattle the most enemies that nobody rattles yet.
    pub fn spread(&mut self, member: &Member) -> Option<Thing> {
        let rattles =
            |mark: &Contact, enemy: &Contact| mark.place.distance(enemy.place.centre) <= Strike::SUPPRESSES_WITHIN;
        let armed = self.board.contacts.iter().filter(|contact| contact.is_armed());
        let is_left = |enemy: &&Contact| !self.marks.iter().any(|mark| rattles(mark, enemy));
        let gain = |mark: &Contact| armed.clone().filter(is_left).filter(|enemy| rattles(mark, enemy)).count();
        let in_reach = armed.clone().filter(|contact| member.can_hit(contact, self.world));
        let best = in_reach.min_by_key(|mark| std::cmp::Reverse(gain(mark)))?;
        self.marks.push(best);
        Some(best.thing)
    }
}
