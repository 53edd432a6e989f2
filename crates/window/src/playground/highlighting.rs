//! Syntax highlighting, with mistakes underlined.

use std::ops::Range;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Color32, FontId, Stroke, TextFormat};
use ironwill_text::{Source, Syntax};

use crate::look::theme;

const SIZE: f32 = 12.0;

fn colour(syntax: Syntax) -> Color32 {
    match syntax {
        Syntax::Between => Color32::from_rgb(134, 146, 164),
        Syntax::Text => theme::GOOD,
        Syntax::Number => theme::ACCENT,
        Syntax::Field => Color32::from_rgb(140, 190, 250),
        Syntax::Word => theme::SQUAD,
        _ => theme::TEXT,
    }
}

/// `mistakes` are byte ranges. They may be a few keystrokes out of date, so whole tokens are
/// underlined.
pub(super) fn lay_out(text: &str, mistakes: &[Range<usize>], width: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let source = Source::new("", text);
    let plain = TextFormat::simple(FontId::monospace(SIZE), theme::TEXT);
    // A source leaves out a byte order mark.
    job.append(
        &text[..text.len() - source.text().len()],
        0.0,
        plain.clone(),
    );
    for (range, syntax) in source.syntax() {
        let touches = |mistake: &Range<usize>| {
            range.start < mistake.end.max(mistake.start + 1) && mistake.start < range.end
        };
        let mut format = TextFormat {
            color: colour(syntax),
            ..plain.clone()
        };
        if syntax != Syntax::Between && mistakes.iter().any(touches) {
            format.underline = Stroke::new(2.0, theme::BAD);
            format.background = theme::BAD.gamma_multiply(0.2);
        }
        job.append(&source.text()[range], 0.0, format);
    }
    job
}
