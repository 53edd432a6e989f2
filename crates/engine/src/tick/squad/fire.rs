//! Chooses the enemy that each member of a squad is told to fire at.

use ironwill_rules::{KindRef, Thing};
use smallvec::SmallVec;

use crate::state::{Contact, Member, SharedState, SquadMemory, Strike};

/// How many enemies a squad shares its shots out among.
const TRACKED: usize = 16;

/// Assigns a squad's enemies to its members, one member at a time.
pub(super) struct FirePlan<'a> {
    world: &'a SharedState<'a>,
    board: &'a SquadMemory,
    /// The enemies that spread fire has been assigned to so far.
    targets: SmallVec<[&'a Contact; 4]>,
    /// For each of the first contacts, the share of its health that the next shots should take.
    expected: [f32; TRACKED],
}

impl<'a> FirePlan<'a> {
    pub fn new(world: &'a SharedState<'a>, board: &'a SquadMemory) -> Self {
        Self {
            world,
            board,
            targets: SmallVec::new(),
            expected: [0.0; TRACKED],
        }
    }

    /// The enemy that the squad would kill soonest, among those that `member` can hit. One that
    /// has shots enough coming is left to the others.
    pub fn focused(&mut self, member: &Member) -> Option<Thing> {
        let all = self.board.contacts.iter().enumerate();
        let mut in_reach = all.filter(|(_, contact)| member.can_hit(contact, self.world));
        let is_open = |&(at, contact): &(usize, &Contact)| {
            self.expected
                .get(at)
                .is_none_or(|&share| share < contact.health)
        };
        let first = in_reach.next()?;
        let (at, contact) = [first]
            .into_iter()
            .chain(in_reach)
            .find(is_open)
            .unwrap_or(first);
        if at < TRACKED {
            self.expected[at] += self.expected_harm(member, contact).unwrap_or(0.0);
        }
        Some(contact.thing)
    }

    /// The share of its health that one shot of `member` takes from an enemy unit, on average.
    fn expected_harm(&self, member: &Member, contact: &Contact) -> Option<f32> {
        let enemy = self.world.spatial_index.unit(contact.thing.unit()?);
        let weapon = self
            .world
            .rules(member.unit.team)
            .weapon(member.arms.gun()?.weapon);
        let points = weapon.damage_to(KindRef::Unit(enemy.kind))
            * weapon.chance_at(contact.place.distance(member.body.at));
        Some(points / self.world.rules(enemy.team).kind(enemy.kind).health)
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
