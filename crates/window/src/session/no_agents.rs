//! In a browser there is no socket, and so there are no outside agents.

use bevy::prelude::*;
use ironwill_engine::Command;

pub(super) fn plugin(_: &mut App) {}

/// This resource is never inserted.
#[derive(Resource)]
pub struct Agents;

impl Agents {
    pub fn gave(&self, _: &Command) -> bool {
        false
    }
}
