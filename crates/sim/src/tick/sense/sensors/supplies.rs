//! Pickups to fetch, and friends to go to.

use bevy_app::App;
use ironwill_mind::Mistake;
use serde::Deserialize;

use super::{Search, WORTH_OF_STAYING, cheapest};
use crate::ids::{PickupKindId, Thing};
use crate::map::Footprint;
use crate::rules::{Arguments, Tables};
use crate::state::Aim;
use crate::text::in_range;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Pickup", |search, arguments| search.pickup(arguments)).tells = &["{}.visible"];
    app.add_sensor("Ally", |search, arguments| search.ally(arguments)).tells = &["{}.visible"];
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ally {
    health_below: Option<f32>,
}

impl Arguments for Ally {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        in_range(written.health_below.unwrap_or(1.0), 0.0..=1.0)?;
        Ok(written)
    }
}

impl Search<'_> {
    /// One in sight, or else the nearest that the team remembers.
    fn pickup(&mut self, &kind: &PickupKindId) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let believed = |search: &Self, aim: &Aim| {
            matches!(aim.thing, Thing::Pickup(id) if senses.believes_in_pickup(id)) && !search.board.shuns(aim.thing)
        };
        let kept = self.current.filter(|aim| believed(self, aim));
        if !self.may_search() && kept.is_some() == self.current.is_some() {
            return kept;
        }
        let candidates = senses.world.pickups.iter().filter(|(_, pickup)| pickup.kind == kind).map(|(id, pickup)| {
            let seen = senses.knowledge().pickup(id).unwrap_or(senses.now);
            Aim::at(Thing::Pickup(id), Footprint::point(pickup.at.centre()), seen)
        });
        cheapest(candidates.filter(|aim| believed(self, aim) && senses.can_reach(aim.place)).map(|aim| {
            let visible = senses.sees(aim.place.centre);
            let current = self.is_current(aim.thing);
            // One that it has seen and set out for counts as in sight, though the way there may turn from it.
            let in_sight = visible || current && kept.is_some_and(|kept| kept.firm);
            let penalty = if in_sight { 0.0 } else { 1000.0 } + if current { 0.0 } else { WORTH_OF_STAYING };
            (aim.place.distance(at) + penalty, Aim { visible, firm: in_sight, ..aim })
        }))
    }

    /// The nearest friend within radio range whose health is below a share, or any friend.
    fn ally(&mut self, &Ally { health_below }: &Ally) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let friends = senses.world.census.friends(senses.unit.team, at, senses.kind.radio.max(senses.sight));
        let suitable = friends
            .filter(|(id, friend)| *id != senses.unit.id && health_below.is_none_or(|bound| friend.health < bound));
        let aims = suitable.map(|(id, friend)| Aim {
            health: friend.health,
            ..Aim::at(Thing::Unit(id), Footprint::point(friend.at), senses.now)
        });
        let best =
            cheapest(aims.filter(|aim| !self.board.shuns(aim.thing) && senses.can_reach(aim.place)).map(|aim| {
                (aim.place.distance(at) + if self.is_current(aim.thing) { 0.0 } else { 2.0 * WORTH_OF_STAYING }, aim)
            }))?;
        Some(Aim { visible: senses.sees(best.place.centre), ..best })
    }
}
