//! Keys that belong to no button.

use bevy_egui::egui::{Key, Modifiers, Ui, vec2};

use crate::window::Screen;
use crate::window::selection::Selection;

/// Points a second.
const PAN_SPEED: f32 = 800.0;

/// Whether `key` has gone down, and is not being typed into a text field.
pub fn pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(key))
}

pub fn handle(ui: &Ui, screen: &mut Screen) {
    if ui.ctx().text_edit_focused() {
        return;
    }
    // A button that had the focus would be pressed by Space as well.
    ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S)) {
        screen.quick_save();
    }
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::L)) {
        screen.quick_load();
    }
    let (session, interface) = (&mut screen.session, &mut screen.interface);
    session.paused ^= pressed(ui, Key::Space);
    interface.help ^= pressed(ui, Key::Questionmark) || pressed(ui, Key::Slash);
    for _ in 0..ui.input(|input| input.num_presses(Key::Period)) {
        session.single_step();
    }
    for _ in 0..ui.input(|input| input.num_presses(Key::Comma)) {
        session.step_back();
    }
    session.change_speed(ui.input(|input| {
        (input.num_presses(Key::Plus) + input.num_presses(Key::Equals)) as isize
            - input.num_presses(Key::Minus) as isize
    }));
    if pressed(ui, Key::Escape)
        && interface.tool.take().is_none()
        && !std::mem::take(&mut interface.help)
        && interface.question.take().is_none()
    {
        (screen.selection, interface.briefing_read) = (Selection::default(), true);
    }
    if pressed(ui, Key::Home) {
        screen.view.show_all();
    }
    let held = |key| ui.input(|input| f32::from(input.key_down(key) || input.key_pressed(key)));
    let direction = vec2(held(Key::ArrowRight) - held(Key::ArrowLeft), held(Key::ArrowDown) - held(Key::ArrowUp));
    if direction != vec2(0.0, 0.0) {
        screen.view.pan(direction * PAN_SPEED * ui.input(|input| input.stable_dt.min(0.1)));
    }
}
