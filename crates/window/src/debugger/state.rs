//! What the debugger's panels show, apart from the selection.

use bevy::prelude::*;
use ironwill_engine::{Commander, Game};
use ironwill_rules::{MindKind, TeamId};

use crate::session::InitPerGame;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<DebuggerState>();
}

#[derive(Resource, Default)]
pub struct DebuggerState {
    /// The team whose commander is shown in place of the units.
    team: Option<TeamId>,
    explained_goal: Option<ExplainedGoal>,
    /// The name of the target whose candidates are shown.
    query: Option<String>,
    /// Whether edits apply only to the team of the mind that is shown. `None` until the player has
    /// chosen.
    pub(super) is_team_only: Option<bool>,
}

/// The goal that the why panel explains. It is held by name, which an edit of the rules does not
/// change.
#[derive(Clone)]
pub(super) struct ExplainedGoal {
    pub goal: String,
    pub whose: MindKind,
}

impl DebuggerState {
    pub(super) fn team(&self) -> Option<TeamId> {
        self.team
    }

    pub(super) fn set_team(&mut self, team: Option<TeamId>) {
        self.team = team;
    }

    pub fn commander<'a>(&self, game: &'a Game) -> Option<&'a Commander> {
        game.commanders()
            .iter()
            .find(|commander| Some(commander.team) == self.team)
    }

    pub(super) fn explained_goal(&self) -> Option<&ExplainedGoal> {
        self.explained_goal.as_ref()
    }

    pub(super) fn explain_goal(&mut self, whose: MindKind, goal: &str) {
        self.explained_goal = Some(ExplainedGoal {
            goal: goal.to_owned(),
            whose,
        });
        self.query = None;
    }

    pub(super) fn query(&self) -> Option<&str> {
        self.query.as_deref()
    }

    pub(super) fn toggle_query(&mut self, target: &str) {
        self.query = (self.query() != Some(target)).then(|| target.to_owned());
        self.explained_goal = None;
    }

    pub fn is_explaining(&self) -> bool {
        self.explained_goal.is_some() || self.query.is_some()
    }

    pub fn close_explanation(&mut self) {
        self.query = None;
        self.explained_goal = None;
    }
}
