//! Pickups to fetch, and friends to go to.

use bevy_app::App;
use ironwill_mind::Mistake;
use serde::Deserialize;

use super::{Search, WORTH_OF_STAYING};
use crate::ids::{PickupKindId, Thing};
use crate::map::Footprint;
use crate::rules::{Arguments, Finds, Tables};
use crate::state::Aim;
use crate::text::in_range;
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Pickup", |search, arguments| search.pickup(arguments)).finding(Finds::PICKUPS).tells =
        &["{}.visible"];
    app.add_sensor("Ally", |search, arguments| search.ally(arguments)).finding(Finds::UNITS).tells = &["{}.visible"];
}

/// Cells that a unit walks further for a pickup that it sees than for one that is only remembered.
const WORTH_OF_SIGHT: f32 = 20.0;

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
    /// Cells within which it knows how its friends fare.
    pub(super) fn earshot(&self) -> f32 {
        self.senses.kind.radio.max(self.senses.sight)
    }

    /// One in sight, or else the nearest that the team remembers.
    fn pickup(&mut self, &kind: &PickupKindId) -> Option<Aim> {
        let senses = self.senses;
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
        let is_safe = |aim: &Aim| !senses.world.is_guarded(self.board, aim.place.centre);
        self.cheapest_by_walk(candidates.filter(|aim| believed(self, aim) && is_safe(aim)).map(|aim| {
            let visible = senses.sees(aim.place.centre);
            let current = self.is_current(aim.thing);
            // One that it has seen and set out for counts as in sight, though the way there may turn from it.
            let in_sight = visible || current && kept.is_some_and(|kept| kept.firm);
            let penalty = if in_sight { 0.0 } else { WORTH_OF_SIGHT } + if current { 0.0 } else { WORTH_OF_STAYING };
            (senses.distance_to(aim.place) + penalty, Aim { visible, firm: in_sight, ..aim })
        }))
    }

    /// The nearest friend within radio range whose health is below a share, or any friend.
    fn ally(&mut self, &Ally { health_below }: &Ally) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let friends = senses.world.spatial_index.friends(senses.unit.team, at, self.earshot());
        let suitable = friends
            .filter(|(id, friend)| *id != senses.unit.id && health_below.is_none_or(|bound| friend.health < bound));
        let aims = suitable.map(|(id, friend)| Aim {
            health: friend.health,
            ..Aim::at(Thing::Unit(id), Footprint::point(friend.at), senses.now)
        });
        let best = self.cheapest_by_walk(aims.filter(|aim| !self.board.shuns(aim.thing)).map(|aim| {
            (senses.distance_to(aim.place) + if self.is_current(aim.thing) { 0.0 } else { 2.0 * WORTH_OF_STAYING }, aim)
        }))?;
        Some(Aim { visible: senses.sees(best.place.centre), ..best })
    }
}
