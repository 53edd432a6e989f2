//! The card that says how the level is won and lost.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use ironwill_arena::MatchKind;
use ironwill_engine::Game;
use ironwill_level::{LevelScore, Outcome};

use super::{EndScreen, Hints};
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::faint;

/// How a match of the arena stands, if `game` is one.
pub(super) fn match_score(game: &Game) -> Option<String> {
    let what = match MatchKind::of(game.level())? {
        MatchKind::Fight => "Health left",
        MatchKind::Points => "Score",
        MatchKind::Gather => "Gold",
    };
    let [blue, red] = game.scores()?;
    Some(format!("{what}: blue {blue}, red {red}"))
}

pub(super) fn show(ui: &mut Ui, game: &Game, end_screen: &mut EndScreen, hints: &mut Hints) {
    let level = game.level();
    ui.set_width(ui.available_width());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if game.outcome() != Outcome::Undecided {
                if ui.small_button("Result").clicked() {
                    end_screen.reopen();
                }
            } else if hints.can_reopen() && ui.small_button("Hints").clicked() {
                hints.reopen(game);
            }
            let name = egui::Label::new(RichText::new(&level.name).color(theme::ACCENT)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(name));
        });
    });
    // A puzzle's briefing says what is wrong, and is wanted again and again.
    if level.puzzle.is_some() && !hints.is_open() && !is_compact(ui) {
        ui.label(faint(&level.about).size(12.0));
    }
    let mut objectives = game.objectives();
    if let Some(score) = match_score(game) {
        // The briefing has the rules of a match, which leaves only the score to show.
        ui.label(score);
        objectives.clear();
    }
    let mut wins = ["Win"].into_iter();
    for objective in objectives {
        // All of the conditions for a win must hold, and any one loses.
        let (word, colour) = match objective.outcome {
            Outcome::Won if objective.holds => (wins.next().unwrap_or("And"), theme::GOOD),
            Outcome::Won => (wins.next().unwrap_or("And"), theme::TEXT),
            _ => ("Lose", theme::FAINT),
        };
        ui.label(
            RichText::new(format!("{word}: {}", objective.words))
                .size(12.0)
                .color(colour),
        );
    }
    for (limit, since) in game.limits_reached() {
        ui.label(
            RichText::new(format!("Since {:.0} s {limit}.", since.seconds()))
                .size(12.0)
                .color(theme::BAD),
        );
    }
    if level.score == Some(LevelScore::Time) {
        ui.label(RichText::new(format!("Score: {:.1} s", game.tick().seconds())).size(12.0));
    }
}
