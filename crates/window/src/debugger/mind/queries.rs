//! A button for each choice that a mind makes among candidates, which opens its explanation.

use bevy_egui::egui::Ui;
use ironwill_egui::why_that_button;
use ironwill_engine::{Game, SensedMind};
use ironwill_rules::Holder;

use crate::debugger::DebuggerState;
use crate::debugger::choice::Choice;
use crate::look::widgets::faint;

pub(super) fn show(ui: &mut Ui, game: &Game, view: &SensedMind, debugger: &mut DebuggerState) {
    let (whose, names) = (view.rules.kind, &view.rules.vocabulary().targets);
    let targets = view.queries().into_iter();
    let targets = targets.map(|target| Choice::Target(whose, names[target].to_owned()));
    let posts = posts(game, view.holder).unwrap_or_default();
    buttons(ui, targets.chain(posts).collect(), debugger);
}

pub(super) fn buttons(ui: &mut Ui, choices: Vec<Choice>, debugger: &mut DebuggerState) {
    if choices.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("Why that"));
        for choice in choices {
            let is_open = debugger.choice() == Some(&choice);
            if why_that_button(ui, &choice.title(), is_open).clicked() {
                debugger.toggle_choice(choice);
            }
        }
    });
}

/// The roles in a squad's current step whose posts a query picks.
fn posts(game: &Game, holder: Holder) -> Option<Vec<Choice>> {
    let Holder::Squad(id) = holder else {
        return None;
    };
    let squad = game.squad(id)?;
    let tactic = game.level().rules_of(squad.team).tactic(squad.mind.step()?);
    let roles = tactic.roles.iter().filter(|role| role.query.is_some());
    Some(roles.map(|role| Choice::Posts(role.name.clone())).collect())
}
