//! Finders: the Rust half of targets. Written, they hold names; compiled, ids.

use ironwill_mind::Mistake;
use serde::{Deserialize, Serialize};

use super::{Property, Tables};
use crate::faults::in_range;
use crate::level::LONGEST_SIDE;
use crate::{PickupKindId, ResourceId};

/// The sensor that picks a target. `docs/rules.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Finder<R, P> {
    #[default]
    Enemy,
    Threat,
    Lead,
    Grenade,
    GrenadeAim,
    Refuge,
    OutOfBlast,
    Cover,
    Hideout,
    Lookout,
    Deposit {
        resource: Option<R>,
    },
    Store,
    Material,
    Site,
    Damaged,
    Dump,
    Pickup(P),
    Ally {
        health_below: Option<f32>,
    },
    Waypoint,
    Unexplored,
    Ordered,
    Suggested,
    Place(i32, i32),
}

impl Finder<String, String> {
    pub(super) fn compile(&self, tables: &Tables) -> Result<Finder<ResourceId, PickupKindId>, Mistake> {
        Ok(match *self {
            Self::Deposit { ref resource } => {
                Finder::Deposit { resource: resource.as_ref().map(|name| tables.resources.find(name)).transpose()? }
            }
            Self::Pickup(ref kind) => Finder::Pickup(tables.pickups.find(kind)?),
            Self::Ally { health_below } => {
                Finder::Ally { health_below: health_below.map(|health| in_range(health, 0.0..=1.0)).transpose()? }
            }
            Self::Place(x, y) => {
                let side = 0..=LONGEST_SIDE as i32 - 1;
                Finder::Place(in_range(x, side.clone())?, in_range(y, side)?)
            }
            Self::Enemy => Finder::Enemy,
            Self::Threat => Finder::Threat,
            Self::Lead => Finder::Lead,
            Self::Grenade => Finder::Grenade,
            Self::GrenadeAim => Finder::GrenadeAim,
            Self::Refuge => Finder::Refuge,
            Self::OutOfBlast => Finder::OutOfBlast,
            Self::Cover => Finder::Cover,
            Self::Hideout => Finder::Hideout,
            Self::Lookout => Finder::Lookout,
            Self::Store => Finder::Store,
            Self::Material => Finder::Material,
            Self::Site => Finder::Site,
            Self::Damaged => Finder::Damaged,
            Self::Dump => Finder::Dump,
            Self::Waypoint => Finder::Waypoint,
            Self::Unexplored => Finder::Unexplored,
            Self::Ordered => Finder::Ordered,
            Self::Suggested => Finder::Suggested,
        })
    }
}

impl<R, P> Finder<R, P> {
    /// False if it leaves `property` at 0, whatever it finds.
    pub(crate) fn tells(&self, property: Property) -> bool {
        let finds_enemies = matches!(self, Self::Enemy | Self::Threat | Self::GrenadeAim | Self::Ordered);
        match property {
            Property::Visible => {
                finds_enemies || matches!(self, Self::Pickup(_) | Self::Ally { .. } | Self::Unexplored)
            }
            Property::InRange | Property::Sheltered => finds_enemies || matches!(self, Self::Cover),
            Property::Still => finds_enemies,
            _ => true,
        }
    }
}
