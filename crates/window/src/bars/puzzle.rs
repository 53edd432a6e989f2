//! What the bottom bar holds in a puzzle: what to do, and hints, which come one at a time.

use bevy::prelude::{Commands, Resource};
use bevy_egui::egui::{RichText, Ui};
use ironwill_engine::Game;

use crate::input::Bindings;
use crate::look::theme;
use crate::look::widgets::{counted, faint};
use crate::session::Restart;

/// How many hints have been asked for in this level.
#[derive(Resource, Default)]
pub(super) struct RevealedHints(usize);

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    bindings: &Bindings,
    RevealedHints(revealed): &mut RevealedHints,
    commands: &mut Commands,
) {
    let Some(puzzle) = &game.level().puzzle else {
        return;
    };
    ui.horizontal(|ui| {
        let again = ui.button(RichText::new("Run from the start").color(theme::ACCENT));
        if again.on_hover_text("Your changes stay").clicked() {
            commands.trigger(Restart);
        }
        let remaining = puzzle.hints.len().saturating_sub(*revealed);
        if remaining > 0 && ui.button(format!("A hint ({remaining} left)")).clicked() {
            *revealed += 1;
        }
        let quick = puzzle
            .seconds
            .map(|seconds| format!(", and for a win in {seconds} s"))
            .unwrap_or_default();
        ui.label(faint(format!(
            "Medals for {}{quick}.",
            counted(puzzle.changes, "change")
        )));
    });
    if *revealed == 0 {
        ui.label(bindings.fill_in(&game.level().about));
        ui.label(faint("Click a unit, then a goal in its ranking, to ask why. Weights and curves can be dragged. Under Blackboard, ask why it chose a target."));
    }
    for (number, hint) in puzzle.hints.iter().enumerate().take(*revealed).rev() {
        let colour = if number + 1 == *revealed {
            theme::TEXT
        } else {
            theme::FAINT
        };
        ui.label(
            RichText::new(format!("{}. {}", number + 1, bindings.fill_in(hint))).color(colour),
        );
    }
}
