//! A timeline: a lane for each mind, coloured by its goal.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::look::{Look, ThemeColours};
use crate::parts::text_in;

const LANE_HEIGHT: f32 = 17.0;
const NAMES_WIDTH: f32 = 96.0;
/// About how wide a letter of a goal's name is.
const LETTER_WIDTH: f32 = 6.5;
/// Goals have bright colours in any theme.
const INK: Color32 = Color32::from_rgb(18, 22, 28);

/// One mind's row of a [`timeline()`]. Times are in seconds, and the earliest comes first.
#[derive(Clone, Debug)]
pub struct Lane<'a> {
    /// Whose lane it is.
    pub name: &'a str,
    /// The colour of that name.
    pub colour: Color32,
    /// When it took up each goal, or was left with none.
    pub goals: Vec<(f64, Option<&'a str>)>,
    /// When other things happened to it.
    pub marks: Vec<(f64, Mark, Color32)>,
}

/// The shape that marks a moment in a [`Lane`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// A short line at the top.
    Notch,
    /// A line across the lane.
    Bar,
    /// A small circle at the bottom.
    Dot,
    /// A large circle in the middle.
    Ring,
}

/// Draws `lanes` over a `span` of seconds, with a cursor at `now`. Returns the time that the
/// pointer is pressed on or dragged to.
pub fn timeline(ui: &mut Ui, span: RangeInclusive<f64>, now: f64, lanes: &[Lane]) -> Option<f64> {
    let (start, end) = span.into_inner();
    let length = (end - start).max(f64::EPSILON);
    let height = LANE_HEIGHT * (lanes.len().max(2) + 1) as f32;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let track = area.with_min_x(area.left() + NAMES_WIDTH);
    let response = ui.interact(track, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
    let x_of =
        |time: f64| track.left() + track.width() * ((time - start) / length).clamp(0.0, 1.0) as f32;
    let (painter, theme) = (ui.painter(), ThemeColours::of(ui));
    painter.rect_filled(track, 3, theme.background);
    for (index, lane) in lanes.iter().enumerate() {
        let row = Rect::from_min_size(
            area.min + vec2(0.0, LANE_HEIGHT * index as f32),
            vec2(area.width(), LANE_HEIGHT),
        );
        draw_lane(ui, lane, row, x_of);
    }
    for (align, time) in [(Align2::LEFT_BOTTOM, start), (Align2::RIGHT_BOTTOM, end)] {
        let seconds = time as u64;
        painter.text(
            align.pos_in_rect(&track.shrink(2.0)),
            align,
            format!("{}:{:02}", seconds / 60, seconds % 60),
            FontId::proportional(11.0),
            theme.faint,
        );
    }
    let cursor = x_of(now);
    painter.rect_filled(track.with_min_x(cursor), 0, Color32::from_black_alpha(110));
    painter.vline(cursor, track.y_range(), Stroke::new(2.0, theme.text));
    let share = (response.interact_pointer_pos()?.x - track.left()) / track.width();
    Some(start + f64::from(share.clamp(0.0, 1.0)) * length)
}

fn draw_lane(ui: &Ui, lane: &Lane, row: Rect, x_of: impl Fn(f64) -> f32) {
    let (painter, colour_of) = (ui.painter(), Look::of(ui).goal);
    let label = row.with_max_x(row.left() + NAMES_WIDTH - 4.0);
    text_in(painter, label, lane.name, lane.colour);
    for (index, &(from, goal)) in lane.goals.iter().enumerate() {
        let Some(goal) = goal else { continue };
        let next = lane.goals.get(index + 1);
        let until = next.map_or(row.right(), |next| x_of(next.0));
        let span = Rect::from_x_y_ranges(x_of(from)..=until, row.y_range().shrink(1.0));
        painter.rect_filled(span, 0, colour_of(goal).lerp_to_gamma(INK, 0.3));
        if span.width() > goal.len() as f32 * LETTER_WIDTH {
            text_in(painter, span.with_min_x(span.left() + 3.0), goal, INK);
        }
    }
    for &(time, mark, colour) in &lane.marks {
        let (x, top) = (x_of(time), row.top());
        let stroke = |width: f32| Stroke::new(width, colour);
        match mark {
            Mark::Notch => painter.vline(x, top + 1.0..=top + 7.0, stroke(1.5)),
            Mark::Bar => painter.vline(x, row.y_range(), stroke(2.0)),
            Mark::Dot => painter.circle(pos2(x, row.bottom() - 4.0), 2.0, INK, stroke(0.7)),
            Mark::Ring => painter.circle(pos2(x, row.center().y), 5.0, INK, stroke(2.0)),
        };
    }
}

/// The controls of a breakpoint on a goal: whether it is on, and for which of `goals`. With no
/// `goal` it is for any. Returns whether either has been changed. The game must do the pausing.
pub fn goal_breakpoint<'a>(
    ui: &mut Ui,
    is_on: &mut bool,
    goal: &mut Option<String>,
    goals: impl IntoIterator<Item = &'a str>,
) -> bool {
    let mut is_changed = ui.checkbox(is_on, "goal").changed();
    let list = egui::ComboBox::from_id_salt("goal").width(70.0);
    list.selected_text(goal.as_deref().unwrap_or("any"))
        .show_ui(ui, |ui| {
            for name in [None].into_iter().chain(goals.into_iter().map(Some)) {
                let value = name.map(str::to_owned);
                let entry = ui.selectable_value(goal, value, name.unwrap_or("any"));
                if entry.clicked() {
                    (*is_on, is_changed) = (true, true);
                }
            }
        });
    is_changed
}
