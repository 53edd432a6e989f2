//! Small pieces that several panels use.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Frame, Margin, Painter, Pos2, Rect, Response, RichText, Sense, Ui, vec2,
};

pub use ironwill_egui::parts::{capitals, heading, meter, number, number_field, section, text_in};

use super::theme;
use crate::window::platform::with_its_keys;

pub fn bar_frame() -> Frame {
    Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6))
}

pub fn card_frame() -> Frame {
    Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(Margin::symmetric(10, 7))
}

/// Room for cards, at a corner or the middle of `ui`. Clicks on it do not reach the map.
pub fn corner(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let place = corner.pos_in_rect(&ui.max_rect().shrink(8.0));
    let area = egui::Area::new(name.to_owned().into()).pivot(corner).fixed_pos(place);
    area.fade_in(false).show(ui.ctx(), contents);
}

/// A count with its noun, as in `1 change` and `2 changes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::FAINT)
}

pub fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// Text on a plate whose bottom edge is centred on `foot`. It moves up to keep clear of `taken`, or is left out.
pub fn tag(painter: &Painter, foot: Pos2, text: &str, ink: Color32, plate: Color32, taken: &mut Vec<Rect>) {
    let galley = painter.layout(text.to_owned(), FontId::proportional(12.0), ink, 240.0);
    let bounds = painter.clip_rect();
    let centred = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size() + vec2(8.0, 2.0));
    let inward = (bounds.left() - centred.left()).max(0.0) + (bounds.right() - centred.right()).min(0.0);
    let lowest = centred.translate(vec2(inward, 0.0));
    let mut tries = (0..3).map(|step| lowest.translate(vec2(0.0, -17.0 * step as f32)));
    if let Some(rect) = tries.find(|rect| taken.iter().all(|other| !other.shrink(0.5).intersects(*rect))) {
        painter.rect_filled(rect, 4, plate);
        painter.galley(rect.min + vec2(4.0, 1.0), galley, ink);
        taken.push(rect);
    }
}

/// A button with its key after its name.
pub fn keyed_button(ui: &mut Ui, name: &str, key: &str, selected: bool) -> Response {
    ui.add(egui::Button::new((name, faint(with_its_keys(key)).small())).selected(selected))
}

/// A name from a rule file as a heading: `take_cover` as `Take cover`.
pub fn title(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>().replace('_', " ")
}
