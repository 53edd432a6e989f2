//! Whom an edit in a panel is for.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_sim::{Level, TeamId, Tweak};

use super::Subject;
use crate::window::look::widgets::faint;
use crate::window::player::may_edit;
use crate::window::session::Change;

pub(super) enum Reach {
    Nobody,
    Team(String),
    Everybody,
}

impl Reach {
    /// `team` is that of the mind on show.
    pub fn choose(ui: &mut Ui, level: &Level, team: Option<TeamId>, subject: &mut Subject) -> Self {
        let Some(team) = team else { return Self::Everybody };
        if !may_edit(level, team) {
            ui.label(faint("In a puzzle you can change only your own side's minds."));
            return Self::Nobody;
        }
        if level.team_names.len() == 1 || Some(team) == level.nobody() {
            return if level.has_own_rules(team) {
                Self::Team(level.team_names[team].to_owned())
            } else {
                Self::Everybody
            };
        }
        // A team that has rules of its own is most likely meant to differ.
        let is_puzzle = level.puzzle.is_some();
        let mut is_own = is_puzzle || subject.for_one_team.unwrap_or(level.has_own_rules(team));
        if !is_puzzle && ui.checkbox(&mut is_own, format!("Edits are for {} only", &level.team_names[team])).changed() {
            subject.for_one_team = Some(is_own);
        }
        if is_own { Self::Team(level.team_names[team].to_owned()) } else { Self::Everybody }
    }

    pub fn apply(self, tweak: Tweak, commands: &mut Commands) {
        match self {
            Self::Nobody => {}
            Self::Team(team) => commands.trigger(Change::Tweak(Tweak::ForTeam { team, tweak: tweak.into() })),
            Self::Everybody => commands.trigger(Change::Tweak(tweak)),
        }
    }
}
