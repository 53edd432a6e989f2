//! A mind's scores over the last minute, with each switch of goal marked.

use std::collections::{BTreeMap, VecDeque};

use egui::Ui;
use egui_plot::{Line, LineStyle, Plot, VLine};
use ironwill_mind::{Mind, Rules};

use crate::Look;

/// A goal that never scored more than this is left out, unless it is the selected one.
const MIN_SCORE: f64 = 0.02;
/// Seconds between two points of a line.
const SPACING: f64 = 0.1;

/// The scores of one mind over time. They are keyed by the names of goals, so they outlast a change
/// of rules.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// For each goal, its seconds and scores.
    lines: BTreeMap<String, VecDeque<[f64; 2]>>,
    switches: VecDeque<(f64, String)>,
    last: Option<f64>,
}

impl Scores {
    /// How far back the plot goes.
    pub const SECONDS: f64 = 60.0;

    /// Records the ranking and the goal of `mind`. Call this as often as you like. When time goes
    /// back, the record starts afresh.
    pub fn record<V>(&mut self, rules: &Rules<V>, mind: &Mind, now: f64) {
        if self.last.is_some_and(|last| now < last) {
            *self = Self::default();
        }
        if let Some(goal) = mind.goal().map(|goal| &rules.goals()[goal])
            && self
                .switches
                .back()
                .is_none_or(|(_, before)| before != goal)
        {
            self.add_switch(now, goal);
        }
        if self.last.is_none_or(|last| now - last >= SPACING) {
            self.add_ranking(
                now,
                mind.ranking()
                    .iter()
                    .map(|ranked| (&rules.goals()[ranked.goal], ranked.score)),
            );
        }
    }

    /// For a game with a history of its own: the scores at one moment. Add the earliest first.
    pub fn add_ranking<'a>(
        &mut self,
        seconds: f64,
        scores: impl IntoIterator<Item = (&'a str, f32)>,
    ) {
        self.last = Some(seconds);
        for (goal, score) in scores {
            self.lines
                .entry(goal.to_owned())
                .or_default()
                .push_back([seconds, score.into()]);
        }
        self.lines.retain(|_, line| {
            line.drain(..line.partition_point(|point| point[0] < seconds - Self::SECONDS));
            !line.is_empty()
        });
    }

    /// For a game with a history of its own: a moment at which `goal` was taken up. Add the
    /// earliest first.
    pub fn add_switch(&mut self, seconds: f64, goal: &str) {
        self.switches.drain(
            ..self
                .switches
                .partition_point(|switch| switch.0 < seconds - Self::SECONDS),
        );
        self.switches.push_back((seconds, goal.to_owned()));
    }

    /// The plot, with the line of the goal `selected` drawn boldly.
    pub fn show(&self, ui: &mut Ui, selected: &str) {
        let colour = Look::of(ui).goal;
        let now = self.last.unwrap_or(0.0);
        let from = (now - Self::SECONDS).max(0.0);
        let plot = Plot::new("scores")
            .height(110.0)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .show_grid(false)
            .include_x(from)
            .include_x(now.max(Self::SECONDS / 6.0))
            .include_y(0.0)
            .include_y(1.0);
        plot.show(ui, |plot| {
            for (seconds, goal) in self.switches.iter().filter(|switch| switch.0 >= from) {
                plot.vline(
                    VLine::new(goal, *seconds)
                        .color(colour(goal))
                        .style(LineStyle::dashed_dense()),
                );
            }
            for (goal, points) in &self.lines {
                if goal == selected || points.iter().any(|&[_, score]| score > MIN_SCORE) {
                    let width = if goal == selected { 2.5 } else { 1.0 };
                    plot.line(
                        Line::new(goal, Vec::from(points.clone()))
                            .color(colour(goal))
                            .width(width),
                    );
                }
            }
        });
    }
}
