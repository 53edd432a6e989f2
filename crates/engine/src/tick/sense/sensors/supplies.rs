//! Sensors for pickups to fetch, and friends to go to.

use bevy_app::App;
use ironwill_map::Footprint;
use ironwill_mind::{Mistake, in_range};
use ironwill_rules::{Arguments, PickupKindId, Tables, TargetTypes, Thing};
use serde::Deserialize;

use super::{SWITCH_COST, Search};
use crate::state::{Aim, FAR};
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Pickup", |search, arguments| search.pickup(arguments))
        .about(
            "A pickup of the kind that is named in brackets: one that is in sight, or else \
             the nearest that the team remembers. One that a friend has claimed comes last.",
        )
        .targets(TargetTypes::PICKUPS)
        .provides = &["{}.visible"];
    app.add_sensor("Ally", |search, arguments| search.ally(arguments))
        .about(
            "The nearest friendly unit in range of the unit's radio or sight, or the nearest \
             with less than a given share of its health.",
        )
        .arguments(&[(
            "health_below",
            "Only a friend with less than this share of its health is found, from 0 to 1. \
             Unless it is given, any friend will do.",
        )])
        .targets(TargetTypes::UNITS)
        .provides = &["{}.visible"];
}

/// Extra cells that a unit walks for a pickup in sight, over one that is only remembered.
const UNSEEN_PENALTY: f32 = 20.0;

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
    /// Cells within which the unit knows the state of its friends.
    pub(super) fn report_range(&self) -> f32 {
        self.senses.kind.radio.max(self.senses.sight)
    }

    /// A pickup in sight, or else the nearest that the team remembers.
    fn pickup(&mut self, &kind: &PickupKindId) -> Option<Aim> {
        let kept = self.current.filter(|aim| self.is_pickup_available(aim));
        if !self.may_search() && kept.is_some() == self.current.is_some() {
            return kept;
        }
        self.nearest_first(0.0, |radius| self.best_pickup(kind, kept, radius))
    }

    fn best_pickup(
        &self,
        kind: PickupKindId,
        kept: Option<Aim>,
        radius: f32,
    ) -> Option<(f32, Aim)> {
        let senses = self.senses;
        let candidates = senses
            .world
            .static_index
            .pickups_of_kind_near(kind, self.at, radius)
            .map(|id| (id, &senses.world.pickups[id]))
            .map(|(id, pickup)| {
                let seen = senses.knowledge().pickup(id).unwrap_or(senses.now);
                Aim::at(
                    Thing::Pickup(id),
                    Footprint::point(pickup.at.centre()),
                    seen,
                )
            });
        let is_safe = |aim: &Aim| !senses.world.is_guarded(self.board, aim.place.centre);
        let available = candidates.filter(|aim| self.is_pickup_available(aim) && is_safe(aim));
        self.cheapest_by_walk(available.map(|aim| self.price_pickup(aim, kept)))
    }

    fn is_pickup_available(&self, aim: &Aim) -> bool {
        matches!(aim.thing, Thing::Pickup(id) if self.senses.believes_in_pickup(id))
            && !self.board.is_blacklisted(aim.thing)
    }

    /// The cost of a pickup, and the pickup with its visibility filled in.
    fn price_pickup(&self, aim: Aim, kept: Option<Aim>) -> (f32, Aim) {
        let visible = self.senses.sees(aim.place.centre);
        let is_current = self.is_current(aim.thing);
        // A pickup that the unit has seen and set out for counts as in sight, even if the path
        // turns away from it.
        let in_sight = visible || is_current && kept.is_some_and(|kept| kept.committed);
        let is_claimed = self.senses.beliefs_view(self.board).claimed(aim.thing) > 0.0;
        let penalty = if is_claimed { FAR } else { 0.0 }
            + if in_sight { 0.0 } else { UNSEEN_PENALTY }
            + if is_current { 0.0 } else { SWITCH_COST };
        (
            self.senses.distance_to(aim.place) + penalty,
            Aim {
                visible,
                committed: in_sight,
                ..aim
            },
        )
    }

    /// The nearest friend within radio range whose health is below a share, or any friend.
    fn ally(&mut self, &Ally { health_below }: &Ally) -> Option<Aim> {
        let senses = self.senses;
        let at = self.at;
        let friends = senses
            .world
            .spatial_index
            .friends(senses.unit.team, at, self.report_range());
        let suitable = friends.filter(|(id, friend)| {
            *id != senses.unit.id && health_below.is_none_or(|bound| friend.health < bound)
        });
        let aims = suitable.map(|(id, friend)| Aim {
            health: friend.health,
            ..Aim::at(Thing::Unit(id), Footprint::point(friend.at), senses.now)
        });
        let (_, best) = self.cheapest_by_walk(
            aims.filter(|aim| !self.board.is_blacklisted(aim.thing))
                .map(|aim| {
                    (
                        senses.distance_to(aim.place)
                            + if self.is_current(aim.thing) {
                                0.0
                            } else {
                                2.0 * SWITCH_COST
                            },
                        aim,
                    )
                }),
        )?;
        Some(Aim {
            visible: senses.sees(best.place.centre),
            ..best
        })
    }
}
