//! How stock and army went in a game that is over.

use bevy_egui::egui::{self, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot};
use ironwill_sim::{History, Tally, Tick};

use crate::window::look::theme;
use crate::window::look::widgets::{dot, faint};

pub(super) const WIDTH: f32 = 538.0;
const HEIGHT: f32 = 130.0;
const MOST_NAMED: usize = 6;

type Figure = (&'static str, fn(Tally) -> f64);
const FIGURES: [Figure; 2] = [("Stock", |tally| tally.stock as f64), ("Army", |tally| tally.army as f64)];

/// A figure that was always 0 has no chart.
pub(super) fn show(ui: &mut Ui, history: &History) {
    let level = history.game().level();
    let tallies = || level.team_names.iter().flat_map(|(team, _)| history.tallies(team));
    let most = |figure: Figure| (figure, tallies().map(figure.1).fold(0.0, f64::max));
    let charts = Vec::from_iter(FIGURES.into_iter().map(most).filter(|&(_, most)| most > 0.0));
    if charts.is_empty() {
        return;
    }
    let width = WIDTH / charts.len() as f32 - 4.0;
    ui.horizontal(|ui| charts.into_iter().for_each(|(figure, most)| chart(ui, history, figure, most, width)));
    ui.horizontal_wrapped(|ui| {
        for (team, name) in level.team_names.iter().filter(|&(team, _)| Some(team) != level.nobody()).take(MOST_NAMED) {
            dot(ui, theme::team(level, team));
            ui.label(faint(name));
        }
    });
}

/// Three to five round numbers from 0 to `most`, in steps that are among `round` or a power of ten times as large.
fn marks(most: f64, round: &[f64]) -> Vec<GridMark> {
    let mut steps = (0..12).flat_map(|power| round.iter().map(move |step| step * 10f64.powi(power)));
    let step = steps.find(|step| most / step < 5.0).unwrap_or(most);
    (0..=(most / step) as u32).map(|count| GridMark { value: f64::from(count) * step, step_size: step }).collect()
}

fn chart(ui: &mut Ui, history: &History, (name, value): Figure, most: f64, width: f32) {
    let level = history.game().level();
    let length = history.game().tick().seconds();
    let times = AxisHints::new_x().formatter(|mark, _| Tick::at(mark.value).to_string()).label_spacing(1.0..=2.0);
    let plot = Plot::new(name)
        .width(width)
        .height(HEIGHT)
        .include_y(0.0)
        .sense(egui::Sense::hover())
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .x_grid_spacer(move |_| marks(length, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0]))
        .y_grid_spacer(move |_| marks(most, &[1.0, 2.0, 5.0]))
        .custom_x_axes(vec![times])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(1.0..=2.0).min_thickness(28.0)]);
    ui.vertical(|ui| {
        ui.label(faint(name));
        plot.show(ui, |plot| {
            for (team, name) in level.team_names.iter() {
                let points = Vec::from_iter(history.tallies(team).map(|tally| [tally.tick.seconds(), value(tally)]));
                plot.line(Line::new(name, points).color(theme::team(level, team)).width(2.0));
            }
        });
    });
}
