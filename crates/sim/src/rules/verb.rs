//! Verbs: the Rust half of actions. Written, they hold names; compiled, ids.

use ironwill_mind::Mistake;
use serde::{Deserialize, Serialize};

use super::Tables;
use crate::ResourceId;

/// How a walk treats known enemies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Care {
    /// It takes the shortest way.
    #[default]
    Bold,
    /// It goes round them, and fails if there is no way round.
    Wary,
    /// It keeps out of their sight as far as it can.
    Unseen,
}

/// What a unit does to carry out an action. `docs/rules.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual describes them once")]
pub enum Verb<R> {
    #[non_exhaustive]
    GoTo {
        #[serde(default)]
        within: f32,
        #[serde(default)]
        care: Care,
        #[serde(default)]
        shoot: bool,
    },
    Follow,
    #[non_exhaustive]
    Wait {
        seconds: Option<f32>,
        #[serde(default)]
        hold: bool,
        #[serde(default)]
        hide: bool,
    },
    NextWaypoint,
    Gather,
    Unload,
    Take,
    #[non_exhaustive]
    Restore {
        health: f32,
        seconds: f32,
        uses: Option<R>,
    },
    #[non_exhaustive]
    Repair {
        points: f32,
        seconds: f32,
    },
    #[non_exhaustive]
    Fire {
        #[serde(default)]
        strafe: bool,
    },
    Suppress,
    Reload,
    SwitchWeapon,
    Throw,
    Melee,
    FinishOrder,
    #[default]
    Nothing,
}

impl Verb<String> {
    pub(super) fn compile(&self, tables: &Tables) -> Result<Verb<ResourceId>, Mistake> {
        let not_negative = |value: f32| match value {
            0.0.. => Ok(value),
            _ => Err(Mistake::new(format!("{value} is negative"), "use 0 or more")),
        };
        Ok(match *self {
            Self::GoTo { within, care, shoot } => Verb::GoTo { within: not_negative(within)?, care, shoot },
            Self::Wait { seconds, hold, hide } => {
                Verb::Wait { seconds: seconds.map(not_negative).transpose()?, hold, hide }
            }
            Self::Restore { health, seconds, ref uses } => Verb::Restore {
                health: not_negative(health)?,
                seconds: not_negative(seconds)?,
                uses: uses.as_ref().map(|name| tables.resources.find(name)).transpose()?,
            },
            Self::Fire { strafe } => Verb::Fire { strafe },
            Self::Follow => Verb::Follow,
            Self::Repair { points, seconds } => {
                Verb::Repair { points: not_negative(points)?, seconds: not_negative(seconds)? }
            }
            Self::NextWaypoint => Verb::NextWaypoint,
            Self::Gather => Verb::Gather,
            Self::Unload => Verb::Unload,
            Self::Take => Verb::Take,
            Self::Suppress => Verb::Suppress,
            Self::Reload => Verb::Reload,
            Self::SwitchWeapon => Verb::SwitchWeapon,
            Self::Throw => Verb::Throw,
            Self::Melee => Verb::Melee,
            Self::FinishOrder => Verb::FinishOrder,
            Self::Nothing => Verb::Nothing,
        })
    }

    pub(super) fn needs_target(&self) -> bool {
        use Verb::*;
        !matches!(self, Wait { .. } | NextWaypoint | Reload | SwitchWeapon | FinishOrder | Nothing)
    }
}
