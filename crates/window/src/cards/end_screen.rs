//! The card at the end of a game: its result, why it ended, and what the player can do next.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, RichText, Ui};
use ironwill_engine::Game;
use ironwill_level::Outcome;
use ironwill_rules::TeamId;

use super::account::Account;
use super::fight::Side;
use super::verdict::PuzzleVerdict;
use super::{CardSet, Help, charts};
use crate::arena::{CurrentMatch, PlayVerdict, headline};
use crate::frame::{MapUi, Pass};
use crate::layers::Layers;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{card_frame, corner, default_button, faint, title};
use crate::menu::{epilogue, next_level};
use crate::mind_editor::MIND_EDITOR;
use crate::session::{
    Edits, InitPerGame, LevelEdit, OpenFile, Restart, SaveReplay, Session, ShowSolution,
};
use crate::settings::Settings;
use crate::states::{Mode, Screen};

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<EndScreen>();
    // One old game must not stand beside the verdict on twenty new ones.
    app.add_observer(|_: On<PlayVerdict>, mut end_screen: ResMut<EndScreen>| {
        end_screen.is_dismissed = true
    });
    app.add_systems(
        EguiPrimaryContextPass,
        reopen_after_a_rewind.in_set(Pass::Prepare),
    );
    let show = show_end_screen
        .run_if(is_shown)
        .run_if(|help: Res<Help>| !help.is_open());
    app.add_systems(EguiPrimaryContextPass, show.in_set(CardSet::Middle));
}

#[derive(Resource, Default)]
pub(super) struct EndScreen {
    is_dismissed: bool,
    /// Why the game was lost. It is worked out once.
    account: Option<Account>,
}

impl EndScreen {
    pub(super) fn reopen(&mut self) {
        self.is_dismissed = false;
    }
}

/// A run condition: whether the game is over and the player has not dismissed the card.
pub(super) fn is_shown(end_screen: Res<EndScreen>, session: Res<Session>) -> bool {
    session.is_over() && !end_screen.is_dismissed
}

fn reopen_after_a_rewind(session: Res<Session>, mut end_screen: ResMut<EndScreen>) {
    if !session.is_over() {
        *end_screen = EndScreen::default();
    }
}

fn show_end_screen(
    ui: Res<MapUi>,
    session: Res<Session>,
    edits: Res<Edits>,
    (verdict, current_match): (Res<PuzzleVerdict>, Res<CurrentMatch>),
    mut end_screen: ResMut<EndScreen>,
    settings: Res<Settings>,
    (hints, bindings): (Res<super::Hints>, Res<crate::input::Bindings>),
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    let game = session.game();
    let of_match = headline(game, &current_match);
    let is_won = of_match.map_or(game.outcome(), |(_, outcome)| outcome) == Outcome::Won;
    // One game decides nothing in the arena.
    let is_beaten = is_won && !verdict.is_unconfirmed() && of_match.is_none();
    let loser = if current_match.is_swapped() {
        Side::Theirs
    } else {
        Side::Ours
    };
    let width = charts::WIDTH.min(ui.max_rect().width() - 36.0);
    // A puzzle's last moment is a clue, so the card leaves it in view.
    let place = if game.level().puzzle.is_some() {
        Align2::CENTER_TOP
    } else {
        Align2::CENTER_CENTER
    };
    corner(&ui, "ending", place, |ui| {
        card_frame().show(ui, |ui| {
            ui.set_width(width);
            ui.vertical_centered(|ui| {
                result(ui, game, of_match);
                verdict.show(ui);
                if let Some(text) = session
                    .built_in_name()
                    .filter(|_| is_beaten)
                    .and_then(|name| epilogue(name, &settings))
                {
                    ui.add_space(6.0);
                    ui.label(RichText::new(text).size(15.0).color(theme::ACCENT));
                }
                if !is_won {
                    let account = end_screen
                        .account
                        .get_or_insert_with(|| Account::of_defeat(session.history(), loser));
                    ui.add_space(4.0);
                    account.show(ui, &mut commands);
                    // A puzzle's advice is for the next try.
                    if let Some(advice) = hints
                        .words(game, &bindings)
                        .filter(|_| game.level().puzzle.is_some())
                    {
                        ui.label(RichText::new(advice).color(theme::ACCENT));
                    }
                }
            });
            ui.add_space(6.0);
            if game.level().puzzle.is_none() && width == charts::WIDTH {
                charts::show(ui, session.history());
                ui.add_space(8.0);
            }
            ui.horizontal_wrapped(|ui| {
                if !is_won
                    && !layers.shows(MIND_EDITOR)
                    && ui.button("Change their minds").clicked()
                {
                    layers.set(MIND_EDITOR, true);
                }
                buttons(
                    ui,
                    &session,
                    &edits,
                    is_beaten,
                    &mut end_screen,
                    &mut commands,
                )
            });
        });
    });
}

fn result(ui: &mut Ui, game: &Game, of_match: Option<(&str, Outcome)>) {
    let words = if game.outcome() == Outcome::Won {
        "Victory"
    } else {
        "Defeat"
    };
    let (words, outcome) = of_match.unwrap_or((words, game.outcome()));
    let colour = match outcome {
        Outcome::Won => theme::GOOD,
        Outcome::Lost => theme::BAD,
        _ => theme::TEXT,
    };
    let is_small = is_compact(ui) || of_match.is_some();
    ui.label(
        RichText::new(words)
            .color(colour)
            .size(if is_small { 24.0 } else { 38.0 }),
    );
    if let Some(score) = super::objectives::match_score(game) {
        ui.label(score);
        return;
    }
    for objective in game.objectives() {
        if objective.holds && objective.outcome == game.outcome() {
            ui.label(title(&objective.words));
        }
    }
    if is_small && game.level().puzzle.is_some() {
        return;
    }
    let dead = game.units().filter(|unit| !unit.is_alive());
    let (theirs, yours): (Vec<_>, Vec<_>) =
        dead.partition(|unit| game.level().are_enemies(unit.unit.team, TeamId::PLAYER));
    ui.label(faint(match game.score() {
        Some(score) => format!("Score: {score:.1} s"),
        None => format!(
            "{}  ·  {} of yours fell  ·  {} of theirs",
            game.tick(),
            yours.len(),
            theirs.len()
        ),
    }));
}

/// The restart buttons. A built-in level that has been beaten loses its tweaks, unless the player
/// keeps them.
fn play_again(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_beaten: bool,
    is_default: bool,
    commands: &mut Commands,
) {
    let is_changed = edits.is_unsaved();
    let is_only_tweaked =
        session.mode() == Mode::Playing && edits.tweaks().is_some_and(|tweaks| !tweaks.is_empty());
    let reverts_tweaks = is_only_tweaked && is_beaten && session.built_in_name().is_some();
    let name = if reverts_tweaks {
        "Again without your changes"
    } else if is_changed {
        "Again with your changes"
    } else {
        "Play again"
    };
    let is_pressed = if is_default {
        default_button(ui, name)
    } else {
        ui.button(name).clicked()
    };
    if is_pressed {
        if reverts_tweaks {
            commands.trigger(LevelEdit::Revert);
        }
        commands.trigger(Restart);
    }
    if reverts_tweaks && ui.button("Again with your changes").clicked() {
        commands.trigger(Restart);
    }
}

/// The row of buttons. The first is the default, which Enter presses too.
fn buttons(
    ui: &mut Ui,
    session: &Session,
    edits: &Edits,
    is_beaten: bool,
    end_screen: &mut EndScreen,
    commands: &mut Commands,
) {
    let can_continue = is_beaten && session.mode() == Mode::Playing;
    let next = session
        .built_in_name()
        .filter(|_| can_continue)
        .and_then(next_level);
    if let Some(next) = next
        && default_button(ui, "Next level")
    {
        commands.trigger(OpenFile(next.into()));
    }
    play_again(ui, session, edits, is_beaten, next.is_none(), commands);
    if !is_beaten && session.game().level().has_solution() && ui.button("Show me how").clicked() {
        commands.trigger(ShowSolution);
    }
    if ui.button("Look at the map").clicked() {
        end_screen.is_dismissed = true;
    }
    if !is_compact(ui) && ui.button("Save replay").clicked() {
        commands.trigger(SaveReplay);
    }
    if !is_compact(ui) && ui.button("Menu").clicked() {
        commands.set_state(Screen::Menu);
    }
}
