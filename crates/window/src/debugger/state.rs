//! What the debugger's panels show, apart from the selection.

use bevy::prelude::*;
use ironwill_engine::{Commander, Game, UnitView};
use ironwill_rules::{BuildingId, Holder, MindKind, TeamId};

use super::choice::Choice;
use crate::session::InitPerGame;
use crate::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<DebuggerState>();
}

#[derive(Resource, Default)]
pub struct DebuggerState {
    /// The team whose commander is shown in place of the units.
    team: Option<TeamId>,
    explained_goal: Option<ExplainedGoal>,
    /// The choice whose candidates are shown.
    choice: Option<Choice>,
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

    /// Who has the mind of this kind that is shown.
    pub(super) fn holder(
        &self,
        whose: MindKind,
        game: &Game,
        selection: &Selection,
    ) -> Option<Holder> {
        let unit = selection.focus(game).filter(UnitView::is_alive);
        Some(match whose {
            MindKind::Unit => unit?.unit.id.into(),
            MindKind::Squad => Holder::Squad(unit?.squad()?.id),
            MindKind::Commander => Holder::Team(self.commander(game)?.team),
            MindKind::Building => thinking_building(game, selection)?.into(),
        })
    }

    pub(super) fn explained_goal(&self) -> Option<&ExplainedGoal> {
        self.explained_goal.as_ref()
    }

    pub(super) fn explain_goal(&mut self, whose: MindKind, goal: &str) {
        self.explained_goal = Some(ExplainedGoal {
            goal: goal.to_owned(),
            whose,
        });
        self.choice = None;
    }

    pub(super) fn choice(&self) -> Option<&Choice> {
        self.choice.as_ref()
    }

    pub(super) fn toggle_choice(&mut self, choice: Choice) {
        self.choice = (self.choice() != Some(&choice)).then_some(choice);
        self.explained_goal = None;
    }

    pub fn is_explaining(&self) -> bool {
        self.explained_goal.is_some() || self.choice.is_some()
    }

    pub fn close_explanation(&mut self) {
        self.choice = None;
        self.explained_goal = None;
    }
}

/// The selected building, if it stands and has goals or a weapon.
pub(super) fn thinking_building(game: &Game, selection: &Selection) -> Option<BuildingId> {
    let id = selection.building()?;
    let building = game.buildings().get(id)?;
    let kind = game.level().rules_of(building.team).building(building.kind);
    let has_goals = kind.repertoire.goals.iter().next().is_some();
    (building.stands() && (has_goals || kind.weapon.is_some())).then_some(id)
}
