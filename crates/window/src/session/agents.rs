//! Outside agents, who play beside the player over a socket.

use std::time::Duration;

use bevy::prelude::*;
use ironwill_agents::Server;
use ironwill_engine::Command;

use super::{Session, TimeJumped};
use crate::frame::{Advance, GameTick, InTick};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(record_jump);
    app.add_systems(
        Update,
        poll_server
            .run_if(resource_exists::<Agents>)
            .in_set(Advance::Prepare),
    );
    let each_tick = (
        take_commands.in_set(InTick::Before),
        report.in_set(InTick::After),
    );
    app.add_systems(GameTick, each_tick.run_if(resource_exists::<Agents>));
}

/// This resource exists only if the window listens on a socket.
#[derive(Resource)]
pub struct Agents {
    server: Server,
    /// Whether the game has jumped in time since the agents last heard of it.
    has_jumped: bool,
}

impl Agents {
    pub fn new(server: Server) -> Self {
        Self {
            server,
            has_jumped: false,
        }
    }

    /// Whether an agent gave `command` for this tick. Ask in [`InTick::Read`].
    pub fn gave(&self, command: &Command) -> bool {
        self.server.gave(command)
    }
}

fn record_jump(_: On<TimeJumped>, agents: Option<ResMut<Agents>>) {
    if let Some(mut agents) = agents {
        agents.has_jumped = true;
    }
}

/// Answers the agents even while the game is paused.
fn poll_server(session: Res<Session>, mut agents: ResMut<Agents>) {
    agents.server.exchange(session.game(), Duration::ZERO);
}

fn take_commands(mut session: ResMut<Session>, mut agents: ResMut<Agents>) {
    // The restart waits for a tick, since dragging the timeline would otherwise send one in every
    // frame.
    if std::mem::take(&mut agents.has_jumped) {
        agents.server.restart(session.game());
    }
    agents.server.exchange(session.game(), Duration::ZERO);
    for command in agents.server.commands() {
        session.submit(command);
    }
}

fn report(session: Res<Session>, mut agents: ResMut<Agents>) {
    agents.server.report(session.game());
}
