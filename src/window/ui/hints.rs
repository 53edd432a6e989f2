//! What the level says to the player: its briefing, and then the words of its triggers.

use bevy_egui::egui::{Key, Modifiers, RichText, Stroke, Ui};
use ironwill_sim::{Game, Vec2};

use super::cards::frame;
use super::keys::take;
use super::widgets::keyed_button;
use crate::window::{Screen, theme};

/// Game seconds after which a message closes by itself.
const SECONDS: f32 = 30.0;

#[derive(Default)]
pub struct Hints {
    /// How many messages there were when it last looked.
    known: usize,
    /// The position of the one that is open, and whether the player opened it.
    open: Option<(usize, bool)>,
    briefing_read: bool,
}

impl Hints {
    /// The place that the open message points out.
    pub fn mark(&self, game: &Game) -> Option<Vec2> {
        Some(game.messages().get(self.open?.0)?.mark?.centre())
    }

    pub fn reopen(&mut self) {
        self.open = self.known.checked_sub(1).map(|last| (last, true));
    }

    pub fn can_reopen(&self) -> bool {
        self.known > 0 && self.open.is_none()
    }
}

pub fn draw_mark(ui: &Ui, screen: &Screen) {
    if let Some(mark) = screen.interface.hints.mark(screen.session.game()) {
        let pulse = (ui.input(|input| input.time) * 4.0).sin() as f32;
        ui.painter().circle_stroke(
            screen.view.to_screen(mark),
            screen.view.zoom * 1.3 + 3.0 * pulse,
            Stroke::new(2.5, theme::ACCENT),
        );
    }
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let (game, hints) = (screen.session.game(), &mut screen.interface.hints);
    let messages = game.messages();
    if std::mem::replace(&mut hints.known, messages.len()) != messages.len() {
        hints.open = messages.len().checked_sub(1).map(|last| (last, false));
    }
    hints.open = hints.open.filter(|&(index, asked)| asked || game.tick().since(messages[index].tick) < SECONDS);
    let message = hints.open.map(|(index, _)| messages[index]);
    let briefing =
        messages.is_empty() && !hints.briefing_read && game.tick().0 > 0 && game.tick().seconds() < SECONDS.into();
    let Some(text) =
        message.map(|message| message.text).or(briefing.then_some(&game.level().about)).filter(|text| !text.is_empty())
    else {
        return;
    };
    let mut resumes = false;
    frame().stroke(Stroke::new(1.0, theme::ACCENT)).show(ui, |ui| {
        ui.label(RichText::new(screen.settings.keys.fill_in(text)).size(14.0));
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            if keyed_button(ui, "Got it", "Enter", true).clicked() || take(ui, Modifiers::NONE, Key::Enter) {
                (hints.open, hints.briefing_read, resumes) = (None, true, message.is_some_and(|message| message.pause));
            }
            if let Some(mark) =
                message.and_then(|message| message.mark).filter(|mark| !screen.view.shows(mark.centre(), -1.0))
                && ui.button("Show me").clicked()
            {
                screen.view.look_at(mark.centre());
            }
            for (name, step) in [("Earlier", -1), ("Later", 1)] {
                let other = hints
                    .open
                    .and_then(|(index, _)| index.checked_add_signed(step))
                    .filter(|&index| index < messages.len());
                if let Some(other) = other.filter(|_| ui.button(name).clicked()) {
                    hints.open = Some((other, true));
                }
            }
        });
    });
    screen.session.paused &= !resumes;
}
