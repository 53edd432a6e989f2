//! What a unit believes of its targets.

use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{ResourceId, Thing, Tick};
use serde::{Deserialize, Serialize};

use super::Contact;

/// What a unit believes of one of its targets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Aim {
    /// The thing that is targeted.
    pub thing: Thing,
    /// Where the target is believed to be.
    pub place: Footprint,
    /// When the target was last seen there.
    pub seen: Tick,
    pub(crate) visible: bool,
    pub(crate) in_range: bool,
    pub(crate) sheltered: bool,
    pub(crate) health: f32,
    /// Seconds for which the target has been seen to stay there.
    pub(crate) still: f32,
    /// Cells within which the target is a danger to a unit of average caution.
    pub(crate) danger_radius: f32,
    /// Seconds that the unit expects to queue there.
    pub(crate) wait: f32,
    /// What would be gathered there.
    pub(crate) resource: Option<ResourceId>,
    /// Whether the unit is committed to this choice, as when it has already changed its mind once
    /// on this trip.
    pub(crate) committed: bool,
}

impl Aim {
    /// `thing`, believed to be at `place` since it was `seen` there.
    pub fn at(thing: Thing, place: Footprint, seen: Tick) -> Self {
        Self {
            thing,
            place,
            seen,
            visible: false,
            in_range: false,
            sheltered: false,
            health: 1.0,
            still: 0.0,
            danger_radius: 0.0,
            wait: 0.0,
            resource: None,
            committed: false,
        }
    }

    /// A point on the ground.
    pub fn ground(position: Vec2, seen: Tick) -> Self {
        Self::at(
            Thing::Ground(Cell::of(position)),
            Footprint::point(position),
            seen,
        )
    }
}

impl Contact {
    /// The contact as a target.
    pub(crate) fn aim(&self) -> Aim {
        Aim {
            visible: self.visible,
            ..Aim::at(self.thing, self.place, self.seen)
        }
    }
}
