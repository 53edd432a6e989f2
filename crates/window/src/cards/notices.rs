//! The card at the bottom of the map: notices, alerts, and whether the game is paused.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use crate::feedback::Feedback;
use crate::frame::{MapUi, Pass};
use crate::input::{Bindings, Control};
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::card_frame;
use crate::notices::Notices;
use crate::session::{Clock, Session};
use crate::states::Screen;

/// Game seconds for which an alert shows.
const ALERT_SECONDS: f32 = 5.0;
/// Points that are left below the card in play, for the controls.
const ABOVE_THE_CARDS: f32 = 140.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_notices.in_set(Pass::Notices));
}

fn show_notices(
    ui: Res<MapUi>,
    notices: Res<Notices>,
    screen: Res<State<Screen>>,
    session: Res<Session>,
    clock: Res<Clock>,
    feedback: Res<Feedback>,
    bindings: Res<Bindings>,
) {
    let game = session.game();
    let mut lines: Vec<RichText> = notices
        .shown()
        .map(|notice| RichText::new(notice).color(theme::ACCENT))
        .collect();
    if *screen.get() == Screen::Play && !session.is_over() {
        let mut add = |text: String, colour| lines.push(RichText::new(text).color(colour));
        let with_key = |words: &str, control, purpose: &str| match is_compact(&ui) {
            true => words.to_owned(),
            false => format!("{words} Press {} to {purpose}.", bindings.label(control)),
        };
        // In a puzzle the player only watches.
        if game.level().puzzle.is_none()
            && feedback
                .alerts()
                .last()
                .is_some_and(|alert| game.tick().since(alert.began) < ALERT_SECONDS)
        {
            add(
                with_key("Under attack!", Control::LastAlert, "go there"),
                theme::BAD,
            );
        }
        if game.is_solving() {
            add("The level's solution is playing.".to_owned(), theme::TEXT);
        }
        if clock.is_paused() {
            add(with_key("Paused.", Control::Pause, "go on"), theme::FAINT);
        }
    }
    if lines.is_empty() {
        return;
    }
    let room = ui.max_rect();
    let lift = if *screen.get() == Screen::Play {
        let height = |name: &str| {
            let layer = egui::LayerId::new(egui::Order::Middle, egui::Id::new(name));
            ui.ctx().memory(|memory| {
                let card = memory
                    .area_rect(layer.id)
                    .filter(|_| memory.areas().is_visible(&layer));
                card.map_or(0.0, |card| card.height() + 12.0)
            })
        };
        let above_controls = height("controls").max(height("arena"));
        ABOVE_THE_CARDS.min(room.height() / 5.0).max(above_controls)
    } else {
        8.0
    };
    let area = egui::Area::new("notices".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(room.center_bottom() - vec2(0.0, lift))
        .order(egui::Order::Foreground)
        .interactable(false)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.set_max_width(room.width() - 60.0);
        card_frame().show(ui, |ui| {
            for line in lines {
                ui.label(line);
            }
        });
    });
}
