//! The teams to which an edit in a debugger panel applies.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_level::{Level, Tweak};
use ironwill_rules::TeamId;

use super::DebuggerState;
use crate::look::widgets::faint;
use crate::player::may_edit;
use crate::session::LevelEdit;

pub(super) enum EditScope {
    Nobody,
    Team(String),
    Everybody,
}

impl EditScope {
    /// Lets the player choose, where there is a choice. `team` is the team of the mind that is
    /// shown.
    pub fn choose(
        ui: &mut Ui,
        level: &Level,
        team: Option<TeamId>,
        debugger: &mut DebuggerState,
    ) -> Self {
        let Some(team) = team else {
            return Self::Everybody;
        };
        if !may_edit(level, team) {
            ui.label(faint(
                "In a puzzle you can change only your own side's minds.",
            ));
            return Self::Nobody;
        }
        let is_team_only = if level.team_names.len() == 1 || Some(team) == level.nobody() {
            level.has_own_rules(team)
        } else {
            level.puzzle.is_some() || team_only_checkbox(ui, level, team, debugger)
        };
        if is_team_only {
            Self::Team(level.team_names[team].to_owned())
        } else {
            Self::Everybody
        }
    }

    pub fn apply(self, tweak: Tweak, commands: &mut Commands) {
        match self {
            Self::Nobody => {}
            Self::Team(team) => commands.trigger(LevelEdit::Tweak(Tweak::ForTeam {
                team,
                tweak: tweak.into(),
            })),
            Self::Everybody => commands.trigger(LevelEdit::Tweak(tweak)),
        }
    }
}

/// Returns whether the checkbox is ticked.
fn team_only_checkbox(
    ui: &mut Ui,
    level: &Level,
    team: TeamId,
    debugger: &mut DebuggerState,
) -> bool {
    let mut is_team_only = debugger.is_team_only.unwrap_or(true);
    if ui
        .checkbox(
            &mut is_team_only,
            format!("Edits are for {} only", &level.team_names[team]),
        )
        .changed()
    {
        debugger.is_team_only = Some(is_team_only);
    }
    is_team_only
}
