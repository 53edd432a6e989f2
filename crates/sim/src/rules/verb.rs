//! An action's verb as programs read it. What a verb does is registered by a plugin of the stage `act`.

use serde::{Deserialize, Serialize};

use super::Tables;
use crate::ids::ResourceId;
use crate::text::Call;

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
    /// Any other, as the rules write it.
    Other(String),
}

impl Verb<ResourceId> {
    pub(super) fn described(call: &Call, names: &Tables) -> Self {
        #[derive(Deserialize)]
        enum WithNames {
            Restore { health: f32, seconds: f32, uses: String },
        }
        match call.parse() {
            Some(WithNames::Restore { health, seconds, uses }) => {
                Self::Restore { health, seconds, uses: names.resources.get(&uses) }
            }
            None => call.parse().unwrap_or_else(|| Self::Other(call.text().to_owned())),
        }
    }
}
