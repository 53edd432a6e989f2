//! Small pieces that several panels use.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Frame, Margin, Painter, Pos2, Rect, Response, RichText, Sense, Ui, vec2,
};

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

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(capitals(text));
}

pub fn capitals(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).small().color(theme::ACCENT).extra_letter_spacing(1.2)
}

/// A heading under which `contents` can be folded away.
pub fn section(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    egui::CollapsingHeader::new(capitals(text)).default_open(true).show_unindented(ui, contents);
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

pub fn meter(ui: &mut Ui, width: f32, share: f32, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 3, theme::WELL);
    ui.painter().rect_filled(rect.with_max_x(rect.left() + width * share.clamp(0.0, 1.0)), 3, colour);
    response
}

/// Text in one line of `rect`, cut off at its end.
pub fn text_in(painter: &Painter, rect: Rect, text: &str, colour: Color32) {
    painter.with_clip_rect(rect).text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(13.0),
        colour,
    );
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

/// A number without needless digits.
pub fn number(value: f32) -> String {
    format!("{:.2}", value + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A number to drag or type. It returns the new value once, when the drag or the typing is over.
pub fn number_field(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    value: f32,
    speed: f32,
    range: std::ops::RangeInclusive<f32>,
) -> Option<f32> {
    let id = egui::Id::new(name);
    let mut shown = ui.data_mut(|data| data.remove_temp::<f32>(id)).unwrap_or(value);
    let before = shown;
    let field = egui::DragValue::new(&mut shown)
        .speed(speed)
        .range(range)
        .clamp_existing_to_range(false)
        .custom_formatter(|value, _| number(value as f32))
        .update_while_editing(false);
    let response = ui.push_id(id, |ui| ui.add(field)).inner;
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, shown));
    }
    let is_dropped = response.drag_stopped() && before != value;
    let is_typed = response.changed() && !response.dragged() && number(shown) != number(value);
    (is_dropped || is_typed).then_some((shown * 100.0).round() / 100.0)
}
