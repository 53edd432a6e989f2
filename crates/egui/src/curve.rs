//! A factor's curve, with the current point on it and handles to drag.

use std::hash::Hash;

use egui::{Align2, Color32, CursorIcon, FontId, Id, Label, Rect, Sense, Stroke, Ui, pos2, vec2};
use ironwill_mind::Curve;

use crate::look::ThemeColours;
use crate::parts::{faint, number, number_field};

/// The share of a ramp's height by which one end must be dragged to reverse the ramp.
const REVERSE_THRESHOLD: f32 = 0.75;
/// Points on screen by which the pointer may stray sideways without moving a handle that way.
const DEAD_ZONE: f32 = 2.5;

/// The points that shape a curve: a measure, and a factor.
fn handles(curve: &Curve) -> Vec<(f32, f32)> {
    match *curve {
        Curve::Linear(from, to) | Curve::Smooth(from, to) | Curve::Power(from, to, _) => {
            vec![(from, 0.0), (to, 1.0)]
        }
        Curve::Logistic(middle, _) | Curve::Step(middle) => vec![(middle, 0.5)],
        Curve::Points(ref points) => points.clone(),
        _ => Vec::new(),
    }
}

/// The curve with one handle moved. The ends of a ramp stay at 0 and 1, so moving one to the
/// other's level reverses the ramp.
fn with_handle(curve: &Curve, index: usize, (x, y): (f32, f32)) -> Curve {
    let mut curve = curve.clone();
    match &mut curve {
        Curve::Linear(from, to) | Curve::Smooth(from, to) | Curve::Power(from, to, _) => {
            // The ends cannot be equal, so typing one end's value into the other also swaps them.
            let is_reversed =
                [*to, *from][index] == x || (y - index as f32).abs() > REVERSE_THRESHOLD;
            if is_reversed {
                std::mem::swap(from, to)
            } else {
                *[from, to][index] = x
            }
        }
        Curve::Logistic(middle, _) | Curve::Step(middle) => *middle = x,
        Curve::Points(points) => {
            let is_taken = points
                .iter()
                .enumerate()
                .any(|(other, point)| other != index && point.0 == x);
            points[index] = (if is_taken { points[index].0 } else { x }, y.max(0.0));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        _ => {}
    }
    curve
}

/// Draws the curve with a dot at `value`. Returns the new curve when a handle is released.
pub(crate) fn graph(
    ui: &mut Ui,
    name: impl Hash + std::fmt::Debug,
    curve: &Curve,
    value: Option<f32>,
    colour: Color32,
) -> Option<Curve> {
    let (frame, _) = ui.allocate_exact_size(vec2(132.0, 60.0), Sense::hover());
    let area = Rect::from_min_max(frame.min + vec2(6.0, 6.0), frame.max - vec2(6.0, 14.0));
    let id = Id::new(name);
    let (first, last) = curve.span();
    let margin = (last - first) * 0.3;
    let low = first - margin;
    let high = last + margin;
    let top = handles(curve)
        .iter()
        .map(|handle| handle.1)
        .fold(1.0, f32::max);
    let to_screen = |(x, y): (f32, f32)| {
        area.lerp_inside(vec2(
            ((x - low) / (high - low)).clamp(0.0, 1.0),
            1.0 - y / top,
        ))
    };
    let mut shown = curve.clone();
    let mut finished = None;
    for (index, handle) in handles(curve).into_iter().enumerate() {
        let response = ui
            .interact(
                Rect::from_center_size(to_screen(handle), vec2(14.0, 14.0)),
                id.with(index),
                Sense::DRAG,
            )
            .on_hover_cursor(CursorIcon::Grab);
        if let Some(pointer) = response.interact_pointer_pos() {
            let round = |value: f32| (value * 100.0).round() / 100.0;
            let x = low + (pointer.x - area.left()) / area.width() * (high - low);
            let x = if (pointer.x - to_screen(handle).x).abs() < DEAD_ZONE {
                handle.0
            } else {
                round(x)
            };
            let y = ((area.bottom() - pointer.y) / area.height()).clamp(0.0, 1.0) * top;
            shown = with_handle(curve, index, (x, round(y)));
            finished = response.drag_stopped().then(|| shown.clone());
        }
    }
    let theme = ThemeColours::of(ui);
    let painter = ui.painter();
    painter.rect_filled(frame, 3, theme.background);
    let line = (0..=80)
        .map(|step| low + (high - low) * step as f32 / 80.0)
        .map(|x| to_screen((x, shown.at(x))));
    painter.line(line.collect(), Stroke::new(1.5, colour));
    if let Some(point) = value.map(|value| to_screen((value, shown.at(value)))) {
        painter.vline(point.x, area.y_range(), Stroke::new(1.0, theme.raised));
        painter.circle_filled(point, 3.5, ui.visuals().strong_text_color());
    }
    for handle in handles(&shown) {
        painter.circle_stroke(to_screen(handle), 4.5, Stroke::new(1.2, theme.accent));
        painter.text(
            pos2(to_screen(handle).x, frame.bottom()),
            Align2::CENTER_BOTTOM,
            number(handle.0),
            FontId::proportional(10.0),
            theme.faint,
        );
    }
    finished.filter(|new| new != curve)
}

/// The measure at each handle, to drag or type.
pub(crate) fn numbers(
    ui: &mut Ui,
    name: impl Hash + std::fmt::Debug + Copy,
    curve: &Curve,
) -> Option<Curve> {
    let (low, high) = curve.span();
    let speed = (high - low) / 100.0;
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.x = 28.0;
        for (index, (x, y)) in handles(curve).into_iter().enumerate() {
            let gives = if matches!(curve, Curve::Step(_)) {
                "× 1 from".to_owned()
            } else {
                format!("× {} at", number(y))
            };
            let gives = format!("{} {gives}", if index == 0 { "gives" } else { "and" });
            ui.add(Label::new(faint(gives).small()).extend());
            if let Some(x) = number_field(ui, (name, index, "x"), x, speed, -1e6..=1e6) {
                changed = Some(with_handle(curve, index, (x, y)));
            }
        }
    });
    changed
}
