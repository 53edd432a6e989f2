//! What the level says to the player: its briefing, and then the words of its triggers.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers, RichText, Stroke, Ui};
use ironwill_sim::Game;

use super::Place;
use crate::window::frame::MapUi;
use crate::window::input::{Bindings, take};
use crate::window::look::theme;
use crate::window::look::widgets::{card_frame, keyed_button};
use crate::window::session::{Clock, InitPerGame, Session};
use crate::window::view::View;

/// Game seconds after which a message closes by itself.
const SECONDS: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Hints>();
    app.add_systems(EguiPrimaryContextPass, show_mark.in_set(Place::Corners));
}

#[derive(Resource, Default)]
pub struct Hints {
    /// How many messages there were when it last looked.
    known: usize,
    open: Option<OpenMessage>,
    briefing_read: bool,
}

#[derive(Clone, Copy)]
struct OpenMessage {
    index: usize,
    /// One that the player has opened stays open.
    asked_for: bool,
}

impl Hints {
    /// The place that the open message points out.
    pub fn mark(&self, game: &Game) -> Option<Vec2> {
        Some(game.messages().get(self.open?.index)?.mark?.centre())
    }

    pub(super) fn reopen(&mut self) {
        self.open = self.known.checked_sub(1).map(|index| OpenMessage { index, asked_for: true });
    }

    pub(super) fn can_reopen(&self) -> bool {
        self.known > 0 && self.open.is_none()
    }

    /// Opens a message that is new, and closes one that is old.
    fn follow(&mut self, game: &Game) {
        let messages = game.messages();
        if self.known != messages.len() {
            self.known = messages.len();
            self.open = self.known.checked_sub(1).map(|index| OpenMessage { index, asked_for: false });
        }
        self.open.take_if(|open| !open.asked_for && game.tick().since(messages[open.index].tick) >= SECONDS);
    }

    fn is_briefing(&self, game: &Game) -> bool {
        self.known == 0 && !self.briefing_read && game.tick().0 > 0 && game.tick().seconds() < SECONDS.into()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &Game, bindings: &Bindings, view: &mut View, clock: &mut Clock) {
        self.follow(game);
        let message = self.open.map(|open| game.messages()[open.index]);
        let text: &str = match message {
            Some(message) => message.text,
            None if self.is_briefing(game) => &game.level().about,
            None => "",
        };
        if text.is_empty() {
            return;
        }
        card_frame().stroke(Stroke::new(1.0, theme::ACCENT)).show(ui, |ui| {
            ui.label(RichText::new(bindings.fill_in(text)).size(14.0));
            ui.add_space(3.0);
            ui.horizontal(|ui| {
                if keyed_button(ui, "Got it", "Enter", true).clicked() || take(ui, Modifiers::NONE, Key::Enter) {
                    self.open = None;
                    self.briefing_read = true;
                    if message.is_some_and(|message| message.pause) {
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
        if let Some(index) = self.open.and_then(|open| open.index.checked_add_signed(step))
            && index < self.known
            && ui.button(name).clicked()
        {
            self.open = Some(OpenMessage { index, asked_for: true });
        }
    }
}

fn show_mark(ui: Res<MapUi>, hints: Res<Hints>, session: Res<Session>, view: Res<View>) {
    let Some(mark) = hints.mark(session.game()) else { return };
    let pulse = (ui.input(|input| input.time) * 4.0).sin() as f32;
    ui.painter().circle_stroke(view.to_screen(mark), view.zoom() * 1.3 + 3.0 * pulse, Stroke::new(2.5, theme::ACCENT));
}
