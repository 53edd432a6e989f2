//! What the debugger looks at, beyond the selection.

use bevy::prelude::*;
use ironwill_sim::{Commander, Game, TeamId, Whose};

use crate::window::session::InitPerGame;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Subject>();
}

#[derive(Resource, Default)]
pub struct Subject {
    /// The team whose commander is shown in place of the units.
    team: Option<TeamId>,
    question: Option<Question>,
    /// The name of the target whose candidates are shown.
    query: Option<String>,
    /// Whether the why panel's edits are for the team of its mind alone, once that has been chosen.
    pub(super) for_one_team: Option<bool>,
}

/// The goal that the why panel is open on. It goes by name, which an edit of the rules does not change.
#[derive(Clone)]
pub(super) struct Question {
    pub goal: String,
    pub whose: Whose,
}

impl Subject {
    pub(super) fn team(&self) -> Option<TeamId> {
        self.team
    }

    pub(super) fn turn_to(&mut self, team: Option<TeamId>) {
        self.team = team;
    }

    pub fn commander<'a>(&self, game: &'a Game) -> Option<&'a Commander> {
        game.commanders().iter().find(|commander| Some(commander.team) == self.team)
    }

    pub(super) fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    pub(super) fn ask(&mut self, whose: Whose, goal: &str) {
        self.question = Some(Question { goal: goal.to_owned(), whose });
        self.query = None;
    }

    pub(super) fn query(&self) -> Option<&str> {
        self.query.as_deref()
    }

    pub(super) fn toggle_query(&mut self, target: &str) {
        self.query = (self.query() != Some(target)).then(|| target.to_owned());
        self.question = None;
    }

    pub fn has_question(&self) -> bool {
        self.question.is_some() || self.query.is_some()
    }

    pub fn drop_question(&mut self) {
        self.query = None;
        self.question = None;
    }
}
