//! The card of a puzzle: its medals, and its hints, which come one at a time.

use bevy::prelude::{Commands, Resource};
use bevy_egui::egui::{RichText, Ui};
use ironwill_engine::Game;

use crate::input::Bindings;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{counted, faint};
use crate::session::Restart;

#[derive(Resource, Default)]
pub(super) struct RevealedHints {
    /// How many hints have been asked for in this level.
    revealed: usize,
    /// The one that is shown, counted from 1. With 0, none is.
    shown: usize,
}

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    bindings: &Bindings,
    RevealedHints { revealed, shown }: &mut RevealedHints,
    offers_restart: bool,
    commands: &mut Commands,
) {
    let Some(puzzle) = &game.level().puzzle else {
        return;
    };
    // On a phone, the editor takes the place of the card of objectives.
    if is_compact(ui) && !offers_restart && *shown == 0 {
        let wins = game
            .objectives()
            .into_iter()
            .filter(|objective| objective.outcome == ironwill_level::Outcome::Won);
        ui.label(
            faint(format!(
                "Win: {}",
                Vec::from_iter(wins.map(|win| win.words)).join(", and ")
            ))
            .small(),
        );
    }
    if let Some(hint) = puzzle.hints.get(shown.wrapping_sub(1)) {
        ui.label(format!("{shown}. {}", bindings.fill_in(hint)));
    }
    ui.horizontal_wrapped(|ui| {
        let again = RichText::new("Run from the start").color(theme::ACCENT);
        if offers_restart
            && ui
                .button(again)
                .on_hover_text("Your changes stay")
                .clicked()
        {
            commands.trigger(Restart);
        }
        let remaining = puzzle.hints.len().saturating_sub(*revealed);
        if *shown == 0 && *revealed > 0 {
            *shown = usize::from(ui.button("Hints").clicked());
        } else if *shown < *revealed {
            *shown += usize::from(ui.button("Next hint").clicked());
        } else if remaining > 0 && ui.button(format!("A hint ({remaining} left)")).clicked() {
            *revealed += 1;
            *shown = *revealed;
        }
        if *shown > 0 && ui.button("Hide").clicked() {
            *shown = 0;
        }
        if !is_compact(ui) {
            let quick = puzzle
                .seconds
                .map(|seconds| format!(", and for a win in {seconds} s"));
            ui.label(faint(format!(
                "Medals for {}{}.",
                counted(puzzle.changes, "change"),
                quick.unwrap_or_default()
            )));
        }
    });
}
