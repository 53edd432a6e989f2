//! The egui interface. It needs no window, so tests can drive it with input of their own.

mod actions;
mod cards;
mod console;
mod hud;
mod keys;
mod labels;
mod mind;
mod orders;
mod performance;
mod pointer;
mod ring;
mod timeline;
mod why;
mod widgets;

use bevy_egui::egui::{CentralPanel, Pos2, Ui};
use ironwill_sim::{TeamId, Vec2};

use self::orders::Tool;
use super::layers::Layer;
use super::{Screen, theme};

/// Seconds for which a notice shows.
const NOTICE_SECONDS: f64 = 6.0;

/// What the interface remembers between frames.
#[derive(Default)]
pub struct Interface {
    themed: bool,
    help: bool,
    briefing_read: bool,
    ending_read: bool,
    /// What the next left click on the map does, if not select.
    tool: Option<Tool>,
    /// Where the box that is being dragged starts.
    box_corner: Option<Pos2>,
    /// Where the right button went down, and when.
    right_press: Option<(Pos2, f64)>,
    /// Where the last order was given, and when.
    marker: Option<(Vec2, f64)>,
    notices: Vec<(String, f64)>,
    mind: mind::Panel,
    question: Option<why::Question>,
    console: console::Console,
}

impl Interface {
    pub fn forget_game(&mut self) {
        *self = Self { briefing_read: true, console: std::mem::take(&mut self.console), ..Self::default() };
    }
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    if !std::mem::replace(&mut screen.interface.themed, true) {
        theme::apply(ui.ctx());
    }
    let (window, now) = (ui.max_rect(), ui.input(|input| input.time));
    let notices = &mut screen.interface.notices;
    for notice in screen.session.notices.drain(..) {
        notices.retain(|(other, _)| *other != notice);
        notices.push((notice, now));
    }
    notices.retain(|(_, since)| now - since < NOTICE_SECONDS);

    screen.session.breakpoints.units = screen.selection.units.iter().copied().collect();
    console::toggle(ui, &mut screen.interface.console);
    keys::handle(ui, screen);
    hud::show(ui, screen);
    if screen.layers.shows(Layer::Mind) {
        mind::show(ui, screen);
    }
    actions::show(ui, screen);
    if screen.layers.shows(Layer::Timeline) {
        timeline::show(ui, screen);
    }
    why::show(ui, screen);
    console::show(ui, screen);
    CentralPanel::no_frame().show(ui, |ui| {
        let game = screen.session.game();
        let home = || {
            game.units()
                .find(|view| view.unit.team == TeamId::PLAYER)
                .map_or(game.level().map.size() / 2.0, |view| view.body.at)
        };
        screen.view.lay_out(ui.max_rect(), window, &game.level().map, home);
        pointer::handle(ui, screen);
        labels::show(ui, screen);
        ring::show(ui, screen);
        if screen.layers.shows(Layer::Speed) {
            performance::show(ui, screen);
        }
        cards::show(ui, screen);
    });
}
