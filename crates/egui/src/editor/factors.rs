//! One factor: its sentence, its live value, and its shape to change.

use egui::{Color32, RichText, Ui};
use ironwill_mind::Curve;
use ironwill_mind::editing::read;

use super::MindPage;
use super::curves::{Shape, rounded, threshold};
use crate::parts::{described, faint, slider_field, title};
use crate::{Look, curve};

impl<V> MindPage<'_, V> {
    /// The least and the greatest value that `measure` usually has.
    pub(super) fn usual(&self, measure: &str) -> (f32, f32) {
        let usual = self
            .description(measure)
            .and_then(|description| description.usual);
        let of_variable = || {
            let variable = ironwill_mind::editing::EntryId::new(
                None,
                "vars",
                measure.trim_start_matches("it."),
            );
            Some((
                self.written().value(&variable, "min").unwrap_or(0.0),
                self.written().value(&variable, "max")?,
            ))
        };
        of_variable()
            .or(usual)
            .filter(|(low, high)| low < high)
            .unwrap_or((0.0, 1.0))
    }

    /// What `measure` reads now, in words.
    pub(super) fn reading(&self, ui: &Ui, measure: &str, value: f32) -> String {
        let reading = (Look::of(ui).reading)(measure, value);
        match self.phrase(measure).is_flag() {
            true if value > 0.0 => "yes".to_owned(),
            true => "no".to_owned(),
            false if reading.parse::<f32>().is_ok() => self.amount(measure, rounded(value)),
            false => reading,
        }
    }
}

/// Shows the factor that is written `item`, and returns its new text if it has been changed.
pub(super) fn show<V>(
    ui: &mut Ui,
    page: &MindPage<V>,
    item: &str,
    value_of: impl Fn(&str) -> Option<f32>,
    colour: Color32,
) -> Option<String> {
    let (measure, curve): (String, Curve) = read(item)?;
    let is_flag = page.phrase(&measure).is_flag();
    let (shape, value) = (Shape::of(&curve, is_flag), value_of(&measure));
    described(
        ui.label(title(&page.factor(&measure, &curve))),
        page.description(&measure).as_ref(),
    );
    if let Some(value) = value {
        let factor = curve.at(value);
        let text = format!(
            "Now {}, which gives × {factor:.2}",
            page.reading(ui, &measure, value)
        );
        ui.label(
            if factor > 0.0 {
                faint(text)
            } else {
                RichText::new(text).color(ui.visuals().error_fg_color)
            }
            .small(),
        );
    }
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for other in Shape::READY_MADE {
            if ui
                .selectable_label(other == shape, RichText::new(other.label(is_flag)).small())
                .clicked()
                && other != shape
            {
                changed = Some(reshaped(&curve, other, is_flag, page.usual(&measure)));
            }
        }
    });
    let name = ui.id();
    if is_flag {
    } else if let Some(edge) = threshold(&curve) {
        let edge = slider_field(ui, edge, page.usual(&measure));
        changed = edge.map(|edge| shape.switch_at(edge)).or(changed);
    } else {
        ui.horizontal(|ui| {
            let dragged = curve::graph(ui, name, &curve, value, colour);
            let typed = ui.vertical(|ui| curve::numbers(ui, name, &curve)).inner;
            changed = dragged.or(typed).or(changed.take());
        });
    }
    changed.map(|curve| format!("{:?}", (measure, curve)))
}

/// A curve of `shape` that keeps what it can of the numbers of `curve`.
fn reshaped(curve: &Curve, shape: Shape, is_flag: bool, usual: (f32, f32)) -> Curve {
    match (threshold(curve), shape) {
        _ if is_flag => shape.curve(true, usual),
        (Some(edge), Shape::OnlyFrom | Shape::OnlyUnder) => shape.switch_at(edge),
        (Some(_), _) => shape.curve(false, usual),
        (None, _) => shape.curve(false, curve.span()),
    }
}
