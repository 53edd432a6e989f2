//! Pickups to fetch, and friends to go to.

use super::{Search, WORTH_OF_STAYING, cheapest};
use crate::sense::scenery::believes_in_pickup;
use crate::{Aim, Footprint, PickupKindId, Thing};

impl Search<'_> {
    /// One in sight, or else the nearest that the team remembers.
    pub(super) fn pickup(&mut self, kind: PickupKindId) -> Option<Aim> {
        let (observer, at) = (self.observer, self.board.at);
        let believed = |search: &Self, aim: &Aim| {
            matches!(aim.thing, Thing::Pickup(id) if believes_in_pickup(observer, search.findings, id))
                && !search.board.shuns(aim.thing)
        };
        let kept = self.current.filter(|aim| believed(self, aim));
        if !self.may_search() && kept.is_some() == self.current.is_some() {
            return kept;
        }
        let candidates = observer.world.pickups.iter().filter(|(_, pickup)| pickup.kind == kind).map(|(id, pickup)| {
            let seen = observer.knowledge().pickup(id).unwrap_or(observer.now);
            Aim::at(Thing::Pickup(id), Footprint::point(pickup.at.centre()), seen)
        });
        cheapest(candidates.filter(|aim| believed(self, aim) && observer.can_reach(aim.place)).map(|aim| {
            let (visible, current) = (observer.sees(aim.place.centre), self.is_current(aim.thing));
            // One that it has seen and set out for counts as in sight, though the way there may turn from it.
            let in_sight = visible || current && kept.is_some_and(|kept| kept.firm);
            let penalty = if in_sight { 0.0 } else { 1000.0 } + if current { 0.0 } else { WORTH_OF_STAYING };
            (aim.place.distance(at) + penalty, Aim { visible, firm: in_sight, ..aim })
        }))
    }

    /// The nearest friend within radio range whose health is below a share, or any friend.
    pub(super) fn ally(&self, health_below: Option<f32>) -> Option<Aim> {
        let (observer, at) = (self.observer, self.board.at);
        let friends = observer.world.census.friends(observer.unit.team, at, observer.kind.radio.max(observer.sight));
        let suitable = friends
            .filter(|(id, friend)| *id != observer.unit.id && health_below.is_none_or(|bound| friend.health < bound));
        let aims = suitable.map(|(id, friend)| Aim {
            health: friend.health,
            ..Aim::at(Thing::Unit(id), Footprint::point(friend.at), observer.now)
        });
        let best =
            cheapest(aims.filter(|aim| !self.board.shuns(aim.thing) && observer.can_reach(aim.place)).map(|aim| {
                (aim.place.distance(at) + if self.is_current(aim.thing) { 0.0 } else { 2.0 * WORTH_OF_STAYING }, aim)
            }))?;
        Some(Aim { visible: observer.sees(best.place.centre), ..best })
    }
}
