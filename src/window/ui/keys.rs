//! Keys that belong to no button.

use bevy_egui::egui::{Key, Modifiers, Ui, Vec2, vec2};
use ironwill_sim::{Command, TeamId};

use super::Menu;
use crate::window::Screen;
use crate::window::bindings::{Control, GROUP_KEYS};
use crate::window::layers::Layer;
use crate::window::player::is_own;
use crate::window::selection::Selection;

/// Points a second.
const PAN_SPEED: f32 = 800.0;
/// Points from the window's edge within which the pointer pans.
const EDGE: f32 = 4.0;
/// Seconds within which a group's key, pressed again, takes the view there.
const TWICE: f64 = 0.5;

/// Whether `key` has gone down, and is not being typed into a text field.
pub fn pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key))
}

/// As [`pressed`], and nothing else gets the key.
pub fn take(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input_mut(|input| input.consume_key(modifiers, key))
}

pub fn handle(ui: &Ui, screen: &mut Screen) {
    for (layer, ..) in Layer::ALL {
        *screen.layers.switch(layer) ^= screen.settings.keys.pressed(ui, Control::Layer(layer));
    }
    if ui.ctx().text_edit_focused() {
        return;
    }
    // A button that had the focus would be pressed by Space as well.
    ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
    if take(ui, Modifiers::COMMAND, Key::S) {
        screen.quick_save();
    }
    if take(ui, Modifiers::COMMAND, Key::L) {
        screen.quick_load();
    }
    let (session, keys) = (&mut screen.session, &screen.settings.keys);
    session.paused ^= keys.pressed(ui, Control::Pause);
    screen.interface.help ^= keys.pressed(ui, Control::Help);
    (0..keys.presses(ui, Control::Step)).for_each(|_| session.single_step());
    (0..keys.presses(ui, Control::StepBack)).for_each(|_| session.step_back());
    session.change_speed(keys.presses(ui, Control::Faster) as isize - keys.presses(ui, Control::Slower) as isize);
    if let Some(alert) = session.news.alerts.last().filter(|_| keys.pressed(ui, Control::LastAlert)) {
        screen.view.look_at(alert.at);
    }
    if keys.pressed(ui, Control::Army) {
        let army = session.game().units().filter(|view| is_own(view) && view.kind.threat > 0.0);
        screen.selection = Selection::of(army.map(|view| view.unit.id));
    }
    if take(ui, Modifiers::NONE, Key::Escape) {
        escape(screen);
    }
    groups(ui, screen);
    move_view(ui, screen);
}

/// Backs out of one thing at a time, and last of all out of the game.
fn escape(screen: &mut Screen) {
    let interface = &mut screen.interface;
    if interface.tool.take().is_none() && !std::mem::take(&mut interface.help) && interface.question.take().is_none() {
        let Selection { units, building } = std::mem::take(&mut screen.selection);
        screen.menu = (units.is_empty() && building.is_none()).then(Menu::default);
    }
}

fn groups(ui: &Ui, screen: &mut Screen) {
    let Some(number) = GROUP_KEYS.iter().position(|&key| pressed(ui, key)) else { return };
    let (game, (now, modifiers)) = (screen.session.game(), ui.input(|input| (input.time, input.modifiers)));
    if modifiers.command {
        let units = screen.selection.commanded(game);
        screen.session.notices.push(format!("Group {number}: {} units", units.len()));
        return screen.session.submit_now(Command::Group { team: TeamId::PLAYER, number, units });
    }
    let members = Selection::of(game.teams()[TeamId::PLAYER].groups[number].iter().copied()).commanded(game);
    if !members.is_empty() {
        screen.selection = Selection::of(members);
        let again = screen
            .interface
            .recalled
            .replace((number, now))
            .is_some_and(|(last, when)| last == number && now - when < TWICE);
        screen.selection.focus(game).filter(|_| again).into_iter().for_each(|view| screen.view.look_at(view.body.at));
    }
}

pub fn move_view(ui: &Ui, screen: &mut Screen) {
    let keys = &screen.settings.keys;
    if keys.pressed(ui, Control::WholeMap) {
        screen.view.show_all();
    }
    let is_held =
        |key| !ui.ctx().text_edit_focused() && ui.input(|input| input.key_down(key) || input.key_pressed(key));
    let held = [(-1, 0), (1, 0), (0, -1), (0, 1)]
        .into_iter()
        .filter(|&(x, y)| keys.key(Control::Pan(x, y)).is_some_and(is_held));
    let mut direction = held.fold(Vec2::ZERO, |sum, (x, y)| sum + vec2(x.into(), y.into()));
    if let Some(pointer) =
        ui.input(|input| input.pointer.hover_pos().filter(|_| input.focused && screen.settings.edge_scrolling))
    {
        let past = pointer - screen.view.window.shrink(EDGE).clamp(pointer);
        direction += vec2(past.x.signum() * f32::from(past.x != 0.0), past.y.signum() * f32::from(past.y != 0.0));
    }
    if direction != Vec2::ZERO {
        screen.view.pan(direction * PAN_SPEED * ui.input(|input| input.stable_dt.min(0.1)));
    }
}
