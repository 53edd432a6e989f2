//! Breakpoints: the unit events that pause the game.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use ironwill_egui::goal_breakpoint;
use ironwill_engine::{Game, Record, UnitEvent};
use ironwill_level::Level;

use crate::frame::{GameTick, InTick};
use crate::look::widgets::faint;
use crate::notices::Notices;
use crate::session::{Clock, InitPerGame, Session};
use crate::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Breakpoints>();
    app.add_systems(GameTick, pause_at_breakpoints.in_set(InTick::After));
}

#[derive(Resource, Default)]
pub(super) struct Breakpoints {
    on_goal: bool,
    /// The goal's name. `None` is any goal.
    goal: Option<String>,
    on_failure: bool,
    on_death: bool,
}

impl Breakpoints {
    pub(super) fn controls(&mut self, ui: &mut Ui, level: &Level) {
        ui.label(faint("Pause on"))
            .on_hover_text("For the selected units, or with none selected for all");
        let goals = level.rules.mind.goals().iter().map(|(_, name)| name);
        goal_breakpoint(ui, &mut self.on_goal, &mut self.goal, goals);
        ui.checkbox(&mut self.on_failure, "failure");
        ui.checkbox(&mut self.on_death, "death");
    }

    /// The notice for `record`, if it hits a breakpoint.
    fn describe(&self, game: &Game, record: &Record) -> Option<String> {
        let line = || game.trace_line(record);
        let what = match &record.what {
            UnitEvent::Goal(_)
                if self.on_goal && self.goal.as_ref().is_none_or(|goal| goal == line().name) =>
            {
                format!("took up {}", line().name)
            }
            UnitEvent::StepFailed(_, reason)
            | UnitEvent::NoPlan(_, reason)
            | UnitEvent::RoutineFailed(_, reason)
                if self.on_failure =>
            {
                format!("failed at {}: {reason}", line().name)
            }
            UnitEvent::Died(_) if self.on_death => format!("was killed by {}", line().name),
            _ => return None,
        };
        Some(format!("Breakpoint: {} {what}", line().unit))
    }
}

fn pause_at_breakpoints(
    breakpoints: Res<Breakpoints>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut clock: ResMut<Clock>,
    mut notices: ResMut<Notices>,
) {
    let game = session.game();
    let watched = selection.units();
    for record in game.records() {
        if let Some(notice) = breakpoints.describe(game, record)
            && (watched.is_empty() || watched.contains(&record.unit))
        {
            clock.pause();
            notices.notify(notice);
            return;
        }
    }
}
