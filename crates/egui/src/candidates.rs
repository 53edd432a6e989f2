//! Why a query picks one candidate: a table of them all, and the reasons for the one under the
//! pointer.

use egui::{Button, Color32, Grid, Response, RichText, Ui};
use ironwill_mind::Description;
use ironwill_mind::query::{ExplainedCandidate, QueryExplanation};

use crate::look::ThemeColours;
use crate::parts::{described, dot, faint, heading, number};

const MAX_LISTED: usize = 30;

/// The button that asks why `target` is the one that it is. Put it after the words "Why that".
pub fn why_that_button(ui: &mut Ui, target: &str, is_open: bool) -> Response {
    ui.add(Button::new(format!("{target}?")).selected(is_open))
        .on_hover_text("Show its candidates, and how each is weighed")
}

/// The candidates of a query, best first, under the reasons for the one that is `hovered` or else
/// for the chosen one. Returns the candidate that the pointer is on, to pass in the next frame.
///
/// `describe` says what a measure means, by the name that the query has for it.
pub fn candidates<K: Copy + PartialEq>(
    ui: &mut Ui,
    explanation: &QueryExplanation<K>,
    hovered: Option<K>,
    describe: impl Fn(&str) -> Option<Description>,
) -> Option<K> {
    let all = &explanation.candidates;
    let Some(first) = all.first() else {
        ui.label("It knows of no candidate.");
        return None;
    };
    let asked_about = all
        .iter()
        .find(|candidate| Some(candidate.thing) == hovered)
        .or(explanation.preferred())
        .unwrap_or(first);
    // Room is kept for the sentence, so that the list stays under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(72.0);
        ui.label(explanation.why(asked_about));
    });
    terms(ui, asked_about, describe);
    let title = format!("Candidates: {}. Point at one to ask why", all.len());
    heading(ui, &title);
    let mut under_pointer = None;
    for (candidate, shade) in all.iter().zip(shades(explanation)).take(MAX_LISTED) {
        let row = ui.horizontal(|ui| row(ui, candidate, shade, explanation.has_factors));
        if ui.rect_contains_pointer(row.response.rect) {
            under_pointer = Some(candidate.thing);
        }
    }
    under_pointer
}

/// What each factor and cost comes to for `candidate`.
fn terms<K>(
    ui: &mut Ui,
    candidate: &ExplainedCandidate<K>,
    describe: impl Fn(&str) -> Option<Description>,
) {
    let factors = candidate.factors.iter();
    let factors = factors.map(|term| (term, format!("× {:.2}", term.gives)));
    let costs = candidate.costs.iter();
    let costs = costs.map(|term| (term, format!("{:+.1}", term.gives)));
    Grid::new("terms").num_columns(3).show(ui, |ui| {
        for (term, gives) in factors.chain(costs) {
            let name = ui.label(faint(&term.measure));
            described(name, describe(&term.measure).as_ref());
            ui.label(number(term.value));
            ui.label(gives);
            ui.end_row();
        }
        if !candidate.factors.is_empty() && candidate.commitment != 1.0 {
            ui.label(faint("commitment"));
            ui.label("");
            ui.label(format!("× {:.2}", candidate.commitment));
            ui.end_row();
        }
    });
}

fn row<K>(ui: &mut Ui, candidate: &ExplainedCandidate<K>, shade: Option<Shade>, is_scored: bool) {
    let theme = ThemeColours::of(ui);
    dot(ui, shade.map_or(theme.faint, |shade| shade.colour));
    let name = RichText::new(&candidate.name);
    ui.label(if candidate.is_chosen {
        name.color(theme.accent)
    } else {
        name
    });
    ui.label(faint(match candidate.ruled_out {
        Some(_) => "ruled out".to_owned(),
        None if is_scored => format!("{:.2}", candidate.score),
        None => format!("costs {:.1}", candidate.cost),
    }));
}

/// How a candidate compares with the others that would do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shade {
    /// From 0 for the worst to 1 for the best.
    pub share: f32,
    /// From dark violet to bright green, so that lightness alone tells them apart.
    pub colour: Color32,
}

/// The shade of each candidate, or `None` if it is ruled out, for a game to draw them on its map as
/// [`candidates()`] lists them.
pub fn shades<K>(explanation: &QueryExplanation<K>) -> Vec<Option<Shade>> {
    let score = |candidate: &ExplainedCandidate<K>| match candidate.ruled_out {
        Some(_) => None,
        None if explanation.has_factors => Some(candidate.score),
        None => Some(-candidate.cost),
    };
    let scores = explanation.candidates.iter().map(score);
    let worst = scores.clone().flatten().fold(f32::MAX, f32::min);
    let best = scores.clone().flatten().fold(f32::MIN, f32::max);
    let shade = |score: f32| {
        let share = if best > worst {
            (score - worst) / (best - worst)
        } else {
            1.0
        };
        let (violet, green) = (
            Color32::from_rgb(104, 60, 168),
            Color32::from_rgb(170, 255, 130),
        );
        let colour = violet.lerp_to_gamma(green, share);
        Shade { share, colour }
    };
    scores.map(|score| score.map(shade)).collect()
}
