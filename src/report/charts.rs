//! The report's pictures, as SVG.

use std::collections::BTreeMap;

use ironwill_lab::{
    ComparisonResult, Contribution, Journal, Scenario, TuningPlan, TuningResult, Verdict, words,
};
use ironwill_map::{Cell, Terrain};
use maud::{Markup, html};

/// The most points on the curve of an estimate, and the number of bins along a tuned number.
const MAX_SAMPLES: usize = 120;
const BINS: usize = 10;
/// Room for the labels of the axes.
const LEFT: f64 = 44.0;
const BOTTOM: f64 = 24.0;
const MARGIN: f64 = 16.0;

/// A chart with scores from 0 to 1 on the y axis, and `range` on the x axis.
struct Plot {
    width: f64,
    height: f64,
    range: [f64; 2],
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        (LEFT + (value - low) / (high - low).max(1e-9) * (self.width - LEFT - MARGIN)).round()
    }

    fn y(&self, score: f64) -> f64 {
        (10.0 * (MARGIN / 2.0 + (1.0 - score) * (self.height - BOTTOM - MARGIN / 2.0))).round()
            / 10.0
    }

    fn line(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        points
            .map(|(value, score)| format!("{},{} ", self.x(value), self.y(score)))
            .collect()
    }

    fn frame(&self, label: &str, unit: &str, inside: &Markup) -> Markup {
        let [low, high] = self.range;
        html! {
            svg viewBox={ "0 0 " (self.width) " " (self.height) } role="img" aria-label=(label) {
                @for score in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    line.rule.even[score == 0.5] x1=(LEFT) x2=(self.x(high)) y1=(self.y(score)) y2=(self.y(score)) {}
                    text x=(LEFT - 6.0) y=(self.y(score) + 4.0) text-anchor="end" { (100.0 * score) "%" }
                }
                text x=(LEFT) y=(self.height - 6.0) { (low) }
                text x=(self.x(high)) y=(self.height - 6.0) text-anchor="end" { (high) (unit) }
                (inside)
            }
        }
    }
}

pub(super) fn score_over_games(comparison: &ComparisonResult) -> Markup {
    let count = comparison.pairs.len();
    let plot = Plot {
        width: 860.0,
        height: 280.0,
        range: [0.0, 2.0 * count as f64],
    };
    let samples = (1..count)
        .step_by(count.div_ceil(MAX_SAMPLES).max(1))
        .chain([count]);
    let estimates = Vec::from_iter(samples.map(|pairs| comparison.estimate_after(pairs)));
    let edge = |end: usize| {
        estimates
            .iter()
            .map(move |estimate| (estimate.games as f64, estimate.interval[end]))
    };
    let inside = html! {
        polygon.band points=(plot.line(edge(0).chain(edge(1).rev()))) {}
        polyline.curve points=(plot.line(estimates.iter().map(|estimate| (estimate.games as f64, estimate.score)))) {}
    };
    plot.frame(
        "The score and its interval, by the number of games",
        " games",
        &inside,
    )
}

pub(super) fn scatter(
    index: usize,
    plan: &TuningPlan,
    tuning: &TuningResult,
    journal: &Journal,
) -> Markup {
    let span = &plan.ranges[index];
    let plot = Plot {
        width: 420.0,
        height: 200.0,
        range: [span.low, span.high],
    };
    let dots = Vec::from_iter(
        journal
            .tried
            .iter()
            .filter_map(|tried| Some((*tried.values.get(index)?, tried.score?))),
    );
    let mut sorted = dots.clone();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean = |bin: &[(f64, f64)]| {
        let size = bin.len() as f64;
        bin.iter().fold((0.0, 0.0), |sum, dot| {
            (sum.0 + dot.0 / size, sum.1 + dot.1 / size)
        })
    };
    let marks = [
        (
            tuning.from[index].filter(|from| (span.low..=span.high).contains(from)),
            true,
        ),
        (Some(tuning.to[index]), false),
    ];
    let inside = html! {
        @for (value, score) in &dots { circle.dot cx=(plot.x(*value)) cy=(plot.y(*score)) r="2" {} }
        polyline.curve points=(plot.line(sorted.chunks(sorted.len().div_ceil(BINS).max(1)).map(mean))) {}
        @for (value, is_start) in marks {
            @if let Some(value) = value { line.mark.start[is_start] x1=(plot.x(value)) x2=(plot.x(value)) y1=(plot.y(0.0)) y2=(plot.y(1.0)) {} }
        }
    };
    plot.frame(&span.path, "", &inside)
}

pub(super) fn contributions(contributions: &[Contribution]) -> Markup {
    let ends = || {
        contributions
            .iter()
            .flat_map(|contribution| contribution.estimate.interval)
    };
    let (min, max) = (ends().fold(0.45, f64::min), ends().fold(0.55, f64::max));
    let x = |score: f64| (400.0 * (score - min) / (max - min)).round();
    html! {
        table {
            tr { th {} th.number { "Uses a game" } th.number { "Worth" } th.wide {} }
            @for Contribution { path, uses, estimate, .. } in contributions {
                tr {
                    td { (path) }
                    td.number { (format!("{uses:.2}")) }
                    td.number { (words::points(estimate.score - 0.5)) }
                    td {
                        svg viewBox="-1 0 402 16" role="img" aria-label=(words::estimate(estimate)) {
                            rect.unclear.a[estimate.verdict() == Verdict::A].b[estimate.verdict() == Verdict::B]
                                x=(x(estimate.score.min(0.5))) width=((x(estimate.score) - x(0.5)).abs()) y="2" height="12" {}
                            line.rule.even x1=(x(0.5)) x2=(x(0.5)) y1="0" y2="16" {}
                            line.whisker x1=(x(estimate.interval[0])) x2=(x(estimate.interval[1])) y1="8" y2="8" {}
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn deaths(comparison: &ComparisonResult, matchup: usize, scenario: &Scenario) -> Markup {
    let map = &scenario.level.map;
    let mut counts: BTreeMap<(Cell, bool), u32> = BTreeMap::new();
    for death in comparison
        .pairs
        .iter()
        .filter(|pair| pair.matchup == matchup)
        .flat_map(|pair| &pair.games)
        .flat_map(|game| &game.deaths)
    {
        *counts
            .entry((Cell::of(death.at.into()), death.is_a))
            .or_default() += 1;
    }
    let max = f64::from(counts.values().copied().max().unwrap_or(1));
    let outline = |terrain: Terrain| -> String {
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Cell::new(x, y)));
        cells
            .filter(|&cell| map.terrain(cell) == terrain)
            .map(|Cell { x, y }| format!("M{x} {y}h1v1h-1z"))
            .collect()
    };
    html! {
        svg.map viewBox={ "0 0 " (map.width()) " " (map.height()) } role="img" aria-label="Where units died" {
            @if scenario.recipe.is_none() {
                path.wall d=(outline(Terrain::Wall)) {}
                path.water d=(outline(Terrain::Water)) {}
                path.cover d=(outline(Terrain::LowCover)) {}
            }
            @for (&(cell, is_a), &count) in &counts {
                circle.a[is_a].b[!is_a] cx=(f64::from(cell.x) + if is_a { 0.35 } else { 0.65 }) cy=(f64::from(cell.y) + 0.5)
                    r=(format!("{:.2}", 0.08 + 0.5 * (f64::from(count) / max).sqrt())) {}
            }
        }
    }
}
