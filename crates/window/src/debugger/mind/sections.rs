//! The ranking, plan and blackboard of any kind of mind.

use bevy::prelude::Commands;
use bevy_egui::egui::Ui;
use ironwill_egui::MindView;
use ironwill_engine::{Game, SensedMind};
use ironwill_rules::{Holder, MindKind};

use super::{blackboard, extensions, queries, variables};
use crate::debugger::DebuggerState;
use crate::debugger::holder::unit_of;
use crate::look::widgets::{faint, section, title};

pub(super) struct Sections<'a> {
    game: &'a Game,
    view: SensedMind<'a>,
}

impl<'a> Sections<'a> {
    pub fn of(game: &'a Game, holder: Holder) -> Option<Self> {
        let view = game.mind(holder)?;
        Some(Self { game, view })
    }

    pub fn has_goals(&self) -> bool {
        self.view.mind.repertoire().goals.iter().next().is_some()
    }

    pub fn ranking(&self, ui: &mut Ui, debugger: &mut DebuggerState) {
        let rules = self.view.rules;
        section(ui, &self.title("Goal ranking", "ranking"), |ui| {
            if let Some(goal) = self.widgets().ranking(ui) {
                debugger.explain_goal(rules.kind, &rules.goals()[goal]);
            }
        });
    }

    pub fn plan(&self, ui: &mut Ui) {
        let progress = unit_of(self.game, self.view.holder).and_then(|unit| unit.progress());
        section(ui, &self.title("Plan", "plan"), |ui| {
            self.widgets().plan(ui, progress)
        });
    }

    pub fn blackboard(&self, ui: &mut Ui, debugger: &mut DebuggerState, commands: &mut Commands) {
        let (game, view) = (self.game, &self.view);
        section(ui, &self.title("Blackboard", "blackboard"), |ui| {
            variables::show(ui, game, view.holder);
            let routines = match view.holder {
                Holder::Thing(_) => game.routines(view.holder),
                _ => Vec::new(),
            };
            for routine in routines.iter().filter(|routine| routine.fails.is_some()) {
                ui.label(faint(routine.sentence()));
            }
            queries::show(ui, game, view, debugger);
            if let Some(unit) = unit_of(game, view.holder) {
                extensions::show(ui, game, &unit);
            }
            blackboard::show(ui, game, view, &self.widgets(), commands);
        });
    }

    fn widgets(&self) -> MindView<'_, String, SensedMind<'a>> {
        let (game, view) = (self.game, &self.view);
        let suggester = match unit_of(game, view.holder) {
            Some(unit) if unit.board.agent_control().is_some() => "agent",
            Some(_) => "squad",
            None => "suggested",
        };
        MindView::new(view.rules, view.mind, view, game.tick().seconds()).suggested_by(suggester)
    }

    /// Any mind but a unit's says whose section it is.
    fn title(&self, of_unit: &str, part: &str) -> String {
        match self.view.rules.kind {
            MindKind::Unit => of_unit.to_owned(),
            whose => format!("{}'s {part}", title(whose.noun())),
        }
    }
}
