//! The egui interface. It needs no window, so tests can drive it with input of their own.

mod actions;
mod cards;
mod console;
mod editor;
mod ending;
mod files;
mod help;
mod hints;
mod hud;
mod intent;
mod keys;
mod labels;
mod menu;
mod mind;
mod minimap;
mod orders;
mod performance;
mod pointer;
mod ring;
mod timeline;
mod why;
mod widgets;

use bevy_egui::egui::{CentralPanel, Pos2, Ui, vec2};
use ironwill_sim::{Cell, TeamId, Vec2};

pub use self::menu::Menu;
use self::orders::Tool;
use super::layers::Layer;
use super::{Mode, Screen, theme};

/// Seconds for which a notice shows.
const NOTICE_SECONDS: f64 = 6.0;
/// The points that the layout needs. A window of any size is scaled to have at least this many.
const LEAST_ROOM: bevy_egui::egui::Vec2 = vec2(1280.0, 720.0);

/// What the interface remembers between frames.
#[derive(Default)]
pub struct Interface {
    themed: bool,
    help: bool,
    ending_read: bool,
    /// What the next left click on the map does, if not select.
    tool: Option<Tool>,
    /// The patrol route that is being drawn.
    route: Vec<Cell>,
    /// Where the box that is being dragged starts.
    box_corner: Option<Pos2>,
    /// Where the right button went down, and when.
    right_press: Option<(Pos2, f64)>,
    /// Where the last order was given, and when.
    marker: Option<(Vec2, f64)>,
    /// The control group that was last called up, and when.
    recalled: Option<(usize, f64)>,
    notices: Vec<(String, f64)>,
    hints: hints::Hints,
    minimap: minimap::Minimap,
    mind: mind::Panel,
    question: Option<why::Question>,
    console: console::Console,
    editor: editor::Editor,
}

impl Interface {
    pub fn forget_game(&mut self) {
        let Self { console, editor, notices, .. } = std::mem::take(self);
        *self = Self { console, editor, notices, ..Self::default() };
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
    // Not in the middle of a drag, which would write a file a frame and move the slider from under the pointer.
    if !ui.input(|input| input.pointer.any_down()) {
        screen.keep_settings();
        fit_window(ui, screen.settings.interface_size);
    }

    let (in_menu, editing) = (screen.menu.is_some(), screen.mode == Mode::Editing);
    match (in_menu, editing) {
        (true, _) => menu::show(ui, screen),
        (_, true) => editor::panels(ui, screen),
        _ => game_panels(ui, screen),
    }
    CentralPanel::no_frame().show(ui, |ui| {
        let game = screen.session.game();
        let home = || {
            game.units()
                .find(|view| view.unit.team == TeamId::PLAYER)
                .map_or(game.level().map.size() / 2.0, |view| view.body.at)
        };
        // The menu covers the game, rather than squeezing it.
        screen.view.lay_out(if in_menu { window } else { ui.max_rect() }, window, &game.level().map, home);
        if in_menu {
            menu::page(ui, screen);
        } else if editing {
            editor::map(ui, screen);
        } else {
            pointer::handle(ui, screen);
            labels::show(ui, screen);
            ring::show(ui, screen);
            cards::show(ui, screen);
        }
        cards::notices(ui, screen);
    });
}

fn game_panels(ui: &mut Ui, screen: &mut Screen) {
    screen.session.breakpoints.units = screen.selection.units.iter().copied().collect();
    console::toggle(ui, &mut screen.interface.console, &screen.settings.keys);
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
}

fn fit_window(ui: &Ui, size: f32) {
    let context = ui.ctx();
    let largest = (context.viewport_rect().size() * context.zoom_factor() / LEAST_ROOM).min_elem();
    let zoom = largest.min(1.0 + (largest - 1.0) * size);
    if (zoom - context.zoom_factor()).abs() > 0.01 && zoom > 0.1 {
        context.set_zoom_factor(zoom);
    }
}
