//! Charts of each team's stock and army over a finished game.

use bevy_egui::egui::{self, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot};
use ironwill_engine::{Game, History, TeamStats};
use ironwill_rules::{TeamId, Tick};

use crate::look::theme;
use crate::look::widgets::{dot, faint};

pub(super) const WIDTH: f32 = 538.0;
const HEIGHT: f32 = 130.0;
const MAX_LEGEND_ENTRIES: usize = 6;

/// A chart's name, and the value that it plots.
type ChartMetric = (&'static str, fn(TeamStats) -> f64);
const METRICS: [ChartMetric; 2] = [
    ("Stock", |tally| tally.stock as f64),
    ("Army", |tally| tally.army as f64),
];

/// One team's line in the charts.
struct TeamSeries<'a> {
    team: TeamId,
    name: &'a str,
    tallies: Vec<TeamStats>,
}

/// A metric that was always 0 has no chart.
pub(super) fn show(ui: &mut Ui, history: &History) {
    let game = history.game();
    let level = game.level();
    let series: Vec<TeamSeries> = level
        .team_names
        .iter()
        .map(|(team, name)| TeamSeries {
            team,
            name,
            tallies: history.team_stats(team).collect(),
        })
        .collect();
    let maxima = METRICS
        .into_iter()
        .map(|metric| (metric, max_value(&series, metric)));
    let charts = Vec::from_iter(maxima.filter(|&(_, max)| max > 0.0));
    if charts.is_empty() {
        return;
    }
    let width = WIDTH / charts.len() as f32 - 4.0;
    ui.horizontal(|ui| {
        charts
            .into_iter()
            .for_each(|(metric, max)| chart(ui, game, &series, metric, max, width))
    });
    ui.horizontal_wrapped(|ui| {
        for (team, name) in level
            .team_names
            .iter()
            .filter(|&(team, _)| Some(team) != level.nobody())
            .take(MAX_LEGEND_ENTRIES)
        {
            dot(ui, theme::team(level, team));
            ui.label(faint(name));
        }
    });
}

fn max_value(series: &[TeamSeries], (_, value): ChartMetric) -> f64 {
    series
        .iter()
        .flat_map(|line| &line.tallies)
        .copied()
        .map(value)
        .fold(0.0, f64::max)
}

/// Three to five grid marks from 0 to `max`. The step is one of `round_steps`, times a power of
/// ten.
fn grid_marks(max: f64, round_steps: &[f64]) -> Vec<GridMark> {
    let mut steps =
        (0..12).flat_map(|power| round_steps.iter().map(move |step| step * 10f64.powi(power)));
    let step = steps.find(|step| max / step < 5.0).unwrap_or(max);
    (0..=(max / step) as u32)
        .map(|count| GridMark {
            value: f64::from(count) * step,
            step_size: step,
        })
        .collect()
}

fn chart(
    ui: &mut Ui,
    game: &Game,
    series: &[TeamSeries],
    (name, value): ChartMetric,
    max: f64,
    width: f32,
) {
    let level = game.level();
    let length = game.tick().seconds();
    let times = AxisHints::new_x()
        .formatter(|mark, _| Tick::at(mark.value).to_string())
        .label_spacing(1.0..=2.0);
    let plot = Plot::new(name)
        .width(width)
        .height(HEIGHT)
        .include_y(0.0)
        .sense(egui::Sense::hover())
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .x_grid_spacer(move |_| {
            grid_marks(
                length,
                &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0],
            )
        })
        .y_grid_spacer(move |_| grid_marks(max, &[1.0, 2.0, 5.0]))
        .custom_x_axes(vec![times])
        .custom_y_axes(vec![
            AxisHints::new_y()
                .label_spacing(1.0..=2.0)
                .min_thickness(28.0),
        ]);
    ui.vertical(|ui| {
        ui.label(faint(name));
        plot.show(ui, |plot| {
            for line in series {
                let points = Vec::from_iter(
                    line.tallies
                        .iter()
                        .map(|&tally| [tally.tick.seconds(), value(tally)]),
                );
                plot.line(
                    Line::new(line.name, points)
                        .color(theme::team(level, line.team))
                        .width(2.0),
                );
            }
        });
    });
}
