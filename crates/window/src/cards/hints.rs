//! The level's messages to the player: its briefing, and then the messages of its triggers.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{RichText, Stroke, Ui};
use ironwill_engine::Game;
use ironwill_rules::TeamId;

use super::CardSet;
use crate::frame::{GameTick, InTick, MapUi};
use crate::input::{Bindings, Control};
use crate::look::theme;
use crate::look::widgets::{card_frame, default_button};
use crate::player::{own_trainers, training_keys};
use crate::session::{Agents, Clock, InitPerGame, LevelOpened, Session, Submit};
use crate::states::Mode;
use crate::view::View;

/// Game seconds after which a message closes by itself.
const SECONDS: f32 = 30.0;
/// Game seconds after which the briefing closes. They are few, since it is read while the game is
/// paused.
const BRIEFING_SECONDS: f64 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Hints>();
    app.init_resource::<Briefing>();
    app.add_observer(|_: On<LevelOpened>, mut briefing: ResMut<Briefing>| {
        *briefing = Briefing::Pending
    });
    app.add_observer(resume_on_command);
    app.add_systems(GameTick, pause_for_the_briefing.in_set(InTick::Read));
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
        game.tick().0 == 1 && game.messages().is_empty() && !game.level().about.is_empty();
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

/// A player who gives a command has read the message that paused the game, so the game resumes.
fn resume_on_command(
    _: On<Submit>,
    session: Res<Session>,
    hints: Res<Hints>,
    mut clock: ResMut<Clock>,
) {
    let game = session.game();
    let message = hints
        .open
        .and_then(|open| game.messages().get(open.index).copied());
    // A command during a pause plays one tick, which may already have happened.
    if message.is_some_and(|message| message.pause && game.tick().0 <= message.tick.0 + 2) {
        clock.resume();
    }
}

#[derive(Resource, Default)]
pub struct Hints {
    /// How many messages the game had at the last update.
    message_count: usize,
    open: Option<OpenMessage>,
}

#[derive(Clone, Copy)]
struct OpenMessage {
    index: usize,
    /// A message that the player has opened does not close by itself.
    is_opened_by_player: bool,
}

impl Hints {
    /// The place that the open message points out.
    pub fn mark(&self, game: &Game) -> Option<Vec2> {
        Some(game.messages().get(self.open?.index)?.mark?.centre())
    }

    pub(super) fn reopen(&mut self) {
        self.open = self.message_count.checked_sub(1).map(|index| OpenMessage {
            index,
            is_opened_by_player: true,
        });
    }

    pub(super) fn can_reopen(&self) -> bool {
        self.message_count > 0 && self.open.is_none()
    }

    /// Opens a new message, and closes one that has expired.
    fn update(&mut self, game: &Game) {
        let messages = game.messages();
        if self.message_count != messages.len() {
            self.message_count = messages.len();
            self.open = self.message_count.checked_sub(1).map(|index| OpenMessage {
                index,
                is_opened_by_player: false,
            });
        }
        self.open.take_if(|open| {
            !open.is_opened_by_player && game.tick().since(messages[open.index].tick) >= SECONDS
        });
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
        self.update(game);
        let message = self.open.map(|open| game.messages()[open.index]);
        let text: &str = match message {
            Some(message) => message.text,
            None if *briefing == Briefing::Open => &game.level().about,
            None => "",
        };
        if text.is_empty() {
            return;
        }
        card_frame()
            .stroke(Stroke::new(1.0, theme::ACCENT))
            .show(ui, |ui| {
                ui.label(
                    RichText::new(bindings.fill_in(&with_training_keys(text, game, bindings)))
                        .size(14.0),
                );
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
                    self.page_button(ui, "Earlier", -1);
                    self.page_button(ui, "Later", 1);
                });
            });
    }

    fn page_button(&mut self, ui: &mut Ui, name: &str, step: isize) {
        if let Some(index) = self
            .open
            .and_then(|open| open.index.checked_add_signed(step))
            && index < self.message_count
            && ui.button(name).clicked()
        {
            self.open = Some(OpenMessage {
                index,
                is_opened_by_player: true,
            });
        }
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
