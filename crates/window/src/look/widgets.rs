//! Small widgets that several panels share.

use bevy_egui::egui::{
    self, Align, Align2, Color32, FontId, Frame, Key, Layout, Margin, Modifiers, Painter, Pos2,
    Rect, Response, RichText, Ui, vec2,
};
pub use ironwill_egui::parts::{
    dot, heading, meter, number, number_field, section, slider, text_in, title,
};

use super::layout::is_compact;
use super::theme;
use crate::input::take;
use crate::platform::with_platform_key_names;

pub fn bar_frame() -> Frame {
    Frame::new()
        .fill(theme::PANEL)
        .inner_margin(Margin::symmetric(10, 6))
}

pub fn card_frame() -> Frame {
    Frame::new()
        .fill(theme::PANEL)
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 7))
}

/// An area for cards, at a corner or the centre of `ui`. Clicks on it do not reach the map.
pub fn corner(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    corner_of(ui, ui.max_rect(), name, corner, contents);
}

/// As [`corner`], within `room`. Returns the room that the area takes.
pub fn corner_of(
    ui: &Ui,
    room: Rect,
    name: &str,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let place = corner.pos_in_rect(&room.shrink(8.0));
    let area = egui::Area::new(name.to_owned().into())
        .pivot(corner)
        .fixed_pos(place);
    area.fade_in(false).show(ui.ctx(), contents).response.rect
}

/// A count with its noun, as in `1 change` and `2 changes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::FAINT)
}

/// Paints a label whose bottom edge is centred on `anchor`. It moves up to avoid the `occupied`
/// rectangles, and is left out if there is no room.
pub fn tag(
    painter: &Painter,
    anchor: Pos2,
    text: &str,
    text_colour: Color32,
    background: Color32,
    occupied: &mut Vec<Rect>,
) {
    let galley = painter.layout(
        text.to_owned(),
        FontId::proportional(12.0),
        text_colour,
        240.0,
    );
    let bounds = painter.clip_rect();
    let centred = Align2::CENTER_BOTTOM.anchor_size(anchor, galley.size() + vec2(8.0, 2.0));
    let inward =
        (bounds.left() - centred.left()).max(0.0) + (bounds.right() - centred.right()).min(0.0);
    let lowest = centred.translate(vec2(inward, 0.0));
    let mut placements = (0..3).map(|step| lowest.translate(vec2(0.0, -17.0 * step as f32)));
    if let Some(rect) = placements.find(|rect| {
        occupied
            .iter()
            .all(|other| !other.shrink(0.5).intersects(*rect))
    }) {
        painter.rect_filled(rect, 4, background);
        painter.galley(rect.min + vec2(4.0, 1.0), galley, text_colour);
        occupied.push(rect);
    }
}

/// A panel's title with a Close button at the right. Returns whether the button was clicked.
pub fn closable_heading(ui: &mut Ui, title: RichText) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(title.heading());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.small_button("Close").clicked()
        })
        .inner
    });
    row.inner
}

/// A button that shows its key after its name, and is highlighted while `selected`.
pub fn shortcut_toggle(ui: &mut Ui, name: &str, key: &str, selected: bool) -> Response {
    ui.add(button_with_key(ui, name, key).selected(selected))
}

/// A button that shows its key after its name.
pub fn shortcut_button(ui: &mut Ui, name: &str, key: &str) -> Response {
    ui.add(button_with_key(ui, name, key).selected(false))
}

/// The highlighted button that Enter presses too. Returns whether it was pressed in either way.
pub fn default_button(ui: &mut Ui, name: &str) -> bool {
    ui.add(button_with_key(ui, name, "Enter").selected(true))
        .clicked()
        || take(ui, Modifiers::NONE, Key::Enter)
}

fn button_with_key<'a>(ui: &Ui, name: &'a str, key: &str) -> egui::Button<'a> {
    if is_compact(ui) {
        return egui::Button::new(name);
    }
    egui::Button::new((name, faint(with_platform_key_names(key)).small()))
}
