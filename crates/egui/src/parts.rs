//! The small pieces that the widgets are made of, so that a game's own panels can match them.

use egui::{Align2, Color32, FontId, Painter, Rect, Response, RichText, Sense, Ui, vec2};
use ironwill_mind::Description;

/// A small heading.
pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(capitals(ui, text));
}

/// The text of a [`heading`].
pub fn capitals(ui: &Ui, text: &str) -> RichText {
    RichText::new(text.to_uppercase())
        .small()
        .color(ui.visuals().warn_fg_color)
        .extra_letter_spacing(1.2)
}

/// A heading under which `contents` can be folded away.
pub fn section(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    egui::CollapsingHeader::new(capitals(ui, text))
        .default_open(true)
        .show_unindented(ui, contents);
}

pub(crate) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).weak()
}

/// Names and their values in two close columns, the first at least `name_width` wide. `rows` fills
/// it with [`row`].
pub fn table(ui: &mut Ui, id: &str, name_width: f32, rows: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        egui::Grid::new(id)
            .num_columns(2)
            .min_col_width(name_width)
            .spacing([6.0, 1.0])
            .show(ui, rows);
    });
}

/// One row of a [`table`].
pub fn row(ui: &mut Ui, name: &str, value: impl Into<RichText>) {
    described_row(ui, name, None, value);
}

/// As [`row`], with a description that shows while the pointer is on the name.
pub fn described_row(
    ui: &mut Ui,
    name: &str,
    description: Option<&Description>,
    value: impl Into<RichText>,
) {
    described(ui.label(faint(name)), description);
    ui.label(value.into());
    ui.end_row();
}

/// Shows `description`, if there is one, while the pointer is on the widget of `response`.
pub fn described(response: Response, description: Option<&Description>) -> Response {
    match description {
        Some(description) => response.on_hover_text(description.to_string()),
        None => response,
    }
}

/// A dot of colour, to go before a name.
pub fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 14.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// A bar that is filled to `share`.
pub fn meter(ui: &mut Ui, width: f32, share: f32, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 8.0), Sense::hover());
    ui.painter()
        .rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(
        rect.with_max_x(rect.left() + width * share.clamp(0.0, 1.0)),
        3,
        colour,
    );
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

/// A number without needless digits.
pub fn number(value: f32) -> String {
    format!("{:.2}", value + 0.0)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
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
    let mut shown = ui
        .data_mut(|data| data.remove_temp::<f32>(id))
        .unwrap_or(value);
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

/// A bare slider. Unlike egui's, it takes a tap that begins and ends within one frame.
pub fn slider(ui: &mut Ui, value: &mut f32, (low, high): (f32, f32), step: f32) -> egui::Response {
    let slider = egui::Slider::new(value, low..=high)
        .step_by(step.into())
        .show_value(false);
    let mut response = ui.add(slider.clamping(egui::SliderClamping::Edits));
    let tap = ui.input(|input| {
        let is_tap = input.pointer.primary_pressed() && input.pointer.primary_clicked();
        input.pointer.interact_pos().filter(|_| is_tap)
    });
    if let Some(at) = tap.filter(|_| response.contains_pointer()) {
        let tapped = egui::remap_clamp(at.x, response.rect.x_range(), low..=high);
        *value = low + ((tapped - low) / step).round() * step;
        response.mark_changed();
    }
    response
}

/// A slider over the `usual` values, beside a number to type any other. It returns the new value
/// once, when the drag or the typing is over.
pub(crate) fn slider_field(ui: &mut Ui, value: f32, (low, high): (f32, f32)) -> Option<f32> {
    const NUMBER_WIDTH: f32 = 56.0;
    let id = ui.id().with("slider");
    // A drag that was cut short, as by shutting the panel, is forgotten.
    let pass = ui.ctx().cumulative_pass_nr();
    let held = ui.data_mut(|data| data.remove_temp::<(u64, f32)>(id));
    let mut shown = held
        .filter(|(when, _)| when + 1 == pass)
        .map_or(value, |(_, held)| held);
    let step = [1e4, 1e3, 100.0, 10.0, 1.0, 0.1]
        .into_iter()
        .find(|step| 20.0 * step <= high - low)
        .unwrap_or(0.01_f32);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(40.0);
        let is_held = slider(ui, &mut shown, (low, high), step).is_pointer_button_down_on();
        if is_held {
            ui.data_mut(|data| data.insert_temp(id, (pass, shown)));
        }
        let typed = number_field(
            ui,
            id.with("number"),
            shown,
            (high - low) / 200.0,
            -1e6..=1e6,
        );
        typed
            .or((!is_held && number(shown) != number(value))
                .then(|| (shown * 100.0).round() / 100.0))
    });
    row.inner
}

/// A name from a rule file as a heading: `take_cover` as `Take cover`.
pub fn title(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    String::from_iter(first.chain(letters)).replace('_', " ")
}
