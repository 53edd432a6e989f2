//! The level's messages to the player: its briefing, and then the messages of its triggers.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{RichText, Stroke, Ui};
use ironwill_engine::{Command, Game, Message};
use ironwill_level::Outcome;
use ironwill_rules::TeamId;

use super::CardSet;
use crate::frame::{GameTick, InTick, MapUi};
use crate::input::{Bindings, Control};
use crate::look::layout::for_this_screen;
use crate::look::theme;
use crate::look::widgets::{card_frame, default_button};
use crate::player::{own_trainers, training_keys};
use crate::session::{Agents, Clock, InitPerGame, LevelOpened, Session, Submit};
use crate::states::Mode;
use crate::view::{Selection, View};

/// Game seconds after which the briefing closes. It is read while the game is paused, so a player
/// who has let the game run on has dismissed it.
const BRIEFING_SECONDS: f64 = 5.0;

/// Real seconds for which a message is not replaced, however fast the game runs.
const READING_SECONDS: f64 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Hints>();
    app.init_resource::<Briefing>();
    app.add_observer(|_: On<LevelOpened>, mut briefing: ResMut<Briefing>| {
        *briefing = Briefing::Pending
    });
    app.add_observer(resume_on_command);
    app.add_systems(
        GameTick,
        (pause_for_the_briefing, select_subjects).in_set(InTick::Read),
    );
    app.add_systems(EguiPrimaryContextPass, show_mark.in_set(CardSet::Corners));
}

/// The briefing is shown once for each level that is opened, and not again after a restart.
#[derive(Resource, Default, PartialEq)]
pub(super) enum Briefing {
    #[default]
    Pending,
    Open,
    Read,
}

/// The briefing waits for the first tick, in which a trigger may show a message instead.
fn pause_for_the_briefing(
    session: Res<Session>,
    agents: Option<Res<Agents>>,
    mut briefing: ResMut<Briefing>,
    mut clock: ResMut<Clock>,
) {
    let game = session.game();
    let is_wanted =
        game.tick().0 == 1 && with_words(game).next().is_none() && !game.level().about.is_empty();
    if *briefing == Briefing::Pending
        && is_wanted
        && session.mode() == Mode::Playing
        && !session.began_as_replay()
    {
        *briefing = Briefing::Open;
        // Outside agents do not wait for the player to read.
        if agents.is_none() {
            clock.pause();
        }
    } else if *briefing == Briefing::Pending || game.tick().seconds() >= BRIEFING_SECONDS {
        *briefing = Briefing::Read;
    }
}

/// Selects the units that a new message speaks of, unless the player is busy with others.
fn select_subjects(session: Res<Session>, mut selection: ResMut<Selection>) {
    let game = session.game();
    let new = game
        .messages()
        .pop()
        .filter(|message| message.tick.0 + 1 == game.tick().0);
    if let Some(message) = new.filter(|message| message.pause || selection.units().len() < 2) {
        let subjects = game.subjects_of(&message);
        if !subjects.is_empty() {
            selection.select(subjects);
        }
    }
}

/// A player who gives a command has read the message that paused the game, so the game resumes.
/// One who changes a setting may want to try another first.
fn resume_on_command(
    submit: On<Submit>,
    session: Res<Session>,
    hints: Res<Hints>,
    mut clock: ResMut<Clock>,
) {
    if matches!(
        submit.0,
        Command::SetGoal { .. } | Command::Caution { .. } | Command::Want { .. }
    ) {
        return;
    }
    let game = session.game();
    let message = hints
        .open
        .and_then(|open| game.messages().get(open).copied());
    // Each command or edit during a pause plays one tick.
    if message.is_some_and(|message| message.pause && game.tick().since(message.tick) <= 1.0) {
        clock.resume();
    }
}

#[derive(Resource, Default)]
pub struct Hints {
    /// How many messages the game had at the last update.
    message_count: usize,
    /// The message that is shown. It stays until it is dismissed, or the next takes its place.
    open: Option<usize>,
    opened_at: f64,
    /// Whether anything was shown in the last frame.
    is_shown: bool,
}

/// The positions of the messages that have words. One without only closes the one before it.
fn with_words(game: &Game) -> impl DoubleEndedIterator<Item = usize> {
    let all = game.messages().into_iter().enumerate();
    all.filter(|(_, message)| !message.text.is_empty())
        .map(|(index, _)| index)
}

impl Hints {
    /// The place that the open message points out.
    pub fn mark(&self, game: &Game) -> Option<Vec2> {
        Some(game.messages().get(self.open?)?.mark?.centre())
    }

    /// The words of the open message.
    pub(super) fn words(&self, game: &Game, bindings: &Bindings) -> Option<String> {
        let text = game.messages().get(self.open?)?.text;
        (!text.is_empty()).then(|| bindings.fill_in(&with_training_keys(text, game, bindings)))
    }

    pub(super) fn reopen(&mut self, game: &Game) {
        self.open = with_words(game).next_back();
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_shown
    }

    pub(super) fn can_reopen(&self) -> bool {
        self.message_count > 0 && !self.is_shown
    }

    /// Opens a new message, once there has been time to read the open one. `now` is real time.
    fn update(&mut self, game: &Game, now: f64) {
        let messages = game.messages();
        let is_being_read =
            self.is_shown && self.open.is_some() && now < self.opened_at + READING_SECONDS;
        let can_wait = |new: &[_]| {
            !new.is_empty()
                && new
                    .iter()
                    .all(|message: &Message| !message.pause && !message.text.is_empty())
        };
        if is_being_read
            && game.outcome() == Outcome::Undecided
            && messages.get(self.message_count..).is_some_and(can_wait)
        {
            return;
        }
        if std::mem::replace(&mut self.message_count, messages.len()) != messages.len() {
            (self.open, self.opened_at) = (messages.len().checked_sub(1), now);
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        bindings: &Bindings,
        view: &mut View,
        clock: &mut Clock,
        briefing: &mut Briefing,
    ) {
        self.update(game, ui.input(|input| input.time));
        let message = self
            .open
            .map(|open| game.messages()[open])
            .filter(|message| !message.text.is_empty());
        let text: &str = match message {
            Some(message) => message.text,
            None if *briefing == Briefing::Open => &game.level().about,
            None => "",
        };
        self.is_shown = !text.is_empty();
        if text.is_empty() {
            return;
        }
        card_frame()
            .stroke(Stroke::new(1.0, theme::ACCENT))
            .show(ui, |ui| {
                let text = bindings.fill_in(&with_training_keys(text, game, bindings));
                ui.label(RichText::new(for_this_screen(ui, text)).size(14.0));
                ui.add_space(3.0);
                ui.horizontal(|ui| {
                    if default_button(ui, "Got it") {
                        self.open = None;
                        *briefing = Briefing::Read;
                        if message.is_none_or(|message| message.pause) {
                            clock.resume();
                        }
                    }
                    if let Some(mark) = message.and_then(|message| message.mark)
                        && !view.shows(mark.centre(), -1.0)
                        && ui.button("Show me").clicked()
                    {
                        view.look_at(mark.centre());
                    }
                    let open = self.open;
                    let earlier =
                        with_words(game).rfind(|&index| open.is_some_and(|open| index < open));
                    let later =
                        with_words(game).find(|&index| open.is_some_and(|open| index > open));
                    for (name, other) in [("Earlier", earlier), ("Later", later)] {
                        if other.is_some() && ui.button(name).clicked() {
                            self.open = other;
                        }
                    }
                });
            });
    }
}

/// In a level's text, `{train_2}` stands for the key of the second kind that the player's base can
/// train.
fn with_training_keys(text: &str, game: &Game, bindings: &Bindings) -> String {
    let rules = game.level().rules_of(TeamId::PLAYER);
    let offered = own_trainers(game)
        .next()
        .map_or(&[][..], |(_, base)| &rules.building(base.kind).trains);
    training_keys(game.level(), offered)
        .into_iter()
        .zip(1..)
        .fold(text.to_owned(), |text, ((_, key), number)| {
            text.replace(
                &format!("{{train_{number}}}"),
                bindings.label(Control::Train(key)),
            )
        })
}

fn show_mark(ui: Res<MapUi>, hints: Res<Hints>, session: Res<Session>, view: Res<View>) {
    let Some(mark) = hints.mark(session.game()) else {
        return;
    };
    let pulse = (ui.input(|input| input.time) * 4.0).sin() as f32;
    ui.painter().circle_stroke(
        view.to_screen(mark),
        view.zoom() * 1.3 + 3.0 * pulse,
        Stroke::new(2.5, theme::ACCENT),
    );
}
