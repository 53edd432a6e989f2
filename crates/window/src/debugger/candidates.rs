//! Explains one query of the selected unit: its candidates on the map, and in a panel why each wins
//! or loses.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, RichText, ScrollArea, Ui};
use ironwill_engine::{ExplainedCandidate, Game, QueryExplanation};
use ironwill_level::Tweak;
use ironwill_rules::Thing;

use super::DebuggerState;
use super::edit_scope::EditScope;
use crate::draw::Canvas;
use crate::frame::{Draw, Pass, RootUi};
use crate::look::theme;
use crate::look::widgets::{
    bar_frame, closable_heading, dot, faint, heading, number, number_field, section,
};
use crate::session::Session;
use crate::states::Screen;
use crate::view::{Selection, View};

const MAX_LISTED: usize = 30;
/// A candidate within this many cells of the pointer counts as hovered.
const HOVER_RADIUS: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OpenQuery>();
    app.add_systems(
        EguiPrimaryContextPass,
        show_panel
            .run_if(in_state(Screen::Play))
            .in_set(Pass::InnerLeft),
    );
    app.add_systems(
        PostUpdate,
        draw_candidates
            .run_if(in_state(Screen::Play))
            .in_set(Draw::Effects),
    );
}

/// The explanation that the panel last computed, for the map to draw.
#[derive(Resource, Default)]
struct OpenQuery {
    explanation: Option<QueryExplanation>,
    /// The candidate under the pointer, on the map or in the list.
    hovered: Option<Thing>,
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    view: Res<View>,
    mut debugger: ResMut<DebuggerState>,
    mut open_query: ResMut<OpenQuery>,
    mut commands: Commands,
) {
    let Some(name) = debugger.query().map(str::to_owned) else {
        open_query.explanation = None;
        return;
    };
    let game = session.game();
    let target = game.level().rules.mind.vocabulary().targets.get(&name);
    let explanation = selection
        .focus(game)
        .zip(target)
        .and_then(|(unit, target)| unit.explain_query(target));
    let pointer = ui
        .ctx()
        .pointer_hover_pos()
        .filter(|&pointer| view.area().contains(pointer))
        .map(|pointer| view.to_world(pointer));
    egui::Panel::left("query")
        .frame(bar_frame())
        .default_size(300.0)
        .size_range(260.0..=640.0)
        .show(&mut ui, |ui| {
            if closable_heading(ui, RichText::new(&name)) {
                debugger.close_explanation();
            }
            let Some(explanation) = &explanation else {
                ui.label(faint("Select a living unit."));
                return;
            };
            let scope = EditScope::choose(
                ui,
                game.level(),
                selection.focus(game).map(|unit| unit.unit.team),
                &mut debugger,
            );
            let mut tweak = None;
            let under_pointer = pointer.and_then(|pointer| candidate_near(explanation, pointer));
            let hovered = under_pointer.or(open_query.hovered);
            open_query.hovered = ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| {
                    section(ui, "Costs: the least sum wins", |ui| {
                        tweak = weights(ui, &name, explanation)
                    });
                    candidate_list(ui, game, explanation, hovered)
                })
                .inner
                .or(under_pointer);
            if let Some(tweak) = tweak {
                scope.apply(tweak, &mut commands);
            }
        });
    open_query.explanation = explanation;
}

/// The candidate that is nearest to `pointer`, if it is near enough to count as hovered.
fn candidate_near(explanation: &QueryExplanation, pointer: Vec2) -> Option<Thing> {
    let distance = |candidate: &ExplainedCandidate| candidate.at.distance(pointer);
    let nearest = explanation
        .candidates
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    (distance(nearest) < HOVER_RADIUS).then_some(nearest.thing)
}

/// Returns a tweak if the weight of a cost has been changed.
fn weights(ui: &mut Ui, target: &str, explanation: &QueryExplanation) -> Option<Tweak> {
    let help =
        "Each is a measure of a candidate, \"it\", times a weight. Below 0, more of it is better.";
    ui.label(faint(help).small());
    let mut tweak = None;
    egui::Grid::new("costs").spacing([6.0, 1.0]).show(ui, |ui| {
        for (cost, (measure, weight)) in explanation.costs.iter().enumerate() {
            ui.label(format!("{measure} ×"));
            if let Some(weight) = number_field(ui, (target, cost), *weight, 0.1, -1e6..=1e6) {
                tweak = Some(Tweak::Cost {
                    target: target.to_owned(),
                    cost,
                    weight,
                });
            }
            ui.end_row();
        }
    });
    tweak
}

/// Returns the candidate in the list that the pointer is on.
fn candidate_list(
    ui: &mut Ui,
    game: &Game,
    explanation: &QueryExplanation,
    hovered: Option<Thing>,
) -> Option<Thing> {
    let candidates = &explanation.candidates;
    let Some(first) = candidates.first() else {
        ui.label("It knows of no candidate.");
        return None;
    };
    let hovered = candidates
        .iter()
        .find(|candidate| Some(candidate.thing) == hovered)
        .or(explanation.preferred())
        .unwrap_or(first);
    // Room is kept for the sentence, so that the list stays under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(72.0);
        ui.label(explanation.why(hovered, game));
    });
    egui::Grid::new("remarks").num_columns(3).show(ui, |ui| {
        let factors = hovered
            .factors
            .iter()
            .map(|term| (term, format!("× {:.2}", term.gives)));
        for (term, gives) in factors.chain(
            hovered
                .costs
                .iter()
                .map(|term| (term, format!("{:+.1}", term.gives))),
        ) {
            ui.label(faint(&term.measure));
            ui.label(number(term.value));
            ui.label(gives);
            ui.end_row();
        }
    });
    heading(
        ui,
        &format!("Candidates: {}. Point at one to ask why", candidates.len()),
    );
    let mut hovered_row = None;
    for (candidate, relative_score) in candidates
        .iter()
        .zip(relative_scores(explanation))
        .take(MAX_LISTED)
    {
        let row = ui.horizontal(|ui| {
            dot(ui, colour(relative_score));
            let name = RichText::new(game.describe(candidate.thing));
            ui.label(if candidate.is_chosen {
                name.color(theme::ACCENT)
            } else {
                name
            });
            ui.label(faint(match candidate.ruled_out {
                Some(_) => "ruled out".to_owned(),
                None if explanation.has_factors => format!("{:.2}", candidate.score),
                None => format!("costs {:.1}", candidate.cost),
            }));
        });
        hovered_row = hovered_row.or(ui
            .rect_contains_pointer(row.response.rect)
            .then_some(candidate.thing));
    }
    hovered_row
}

/// Each candidate's score, scaled from 0 for the worst valid one to 1 for the best. `None` if it is
/// ruled out.
fn relative_scores(explanation: &QueryExplanation) -> impl Iterator<Item = Option<f32>> {
    let score = |candidate: &ExplainedCandidate| {
        candidate
            .ruled_out
            .is_none()
            .then_some(if explanation.has_factors {
                candidate.score
            } else {
                -candidate.cost
            })
    };
    let scores = explanation.candidates.iter().map(score);
    let (worst, best) = scores
        .clone()
        .flatten()
        .fold((f32::MAX, f32::MIN), |(worst, best), score| {
            (worst.min(score), best.max(score))
        });
    scores.map(move |score| {
        score.map(|score| {
            if best > worst {
                (score - worst) / (best - worst)
            } else {
                1.0
            }
        })
    })
}

/// From dark violet to bright green, so that lightness alone tells them apart.
fn colour(relative_score: Option<f32>) -> Color32 {
    relative_score.map_or(theme::FAINT, |relative_score| {
        Color32::from_rgb(104, 60, 168)
            .lerp_to_gamma(Color32::from_rgb(170, 255, 130), relative_score)
    })
}

fn draw_candidates(mut canvas: ResMut<Canvas>, open_query: Res<OpenQuery>) {
    let Some(explanation) = &open_query.explanation else {
        return;
    };
    let width = canvas.points(2.0);
    for (candidate, relative_score) in explanation
        .candidates
        .iter()
        .zip(relative_scores(explanation))
    {
        let at = candidate.at;
        match relative_score {
            Some(score) => {
                canvas.disc(at, 0.2 + 0.2 * score, theme::INK);
                canvas.disc(at, 0.15 + 0.2 * score, colour(relative_score));
            }
            None => {
                for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)] {
                    canvas.line(
                        at - arm * 0.16,
                        at + arm * 0.16,
                        width,
                        theme::TEXT.gamma_multiply(0.7),
                    );
                }
            }
        }
        if candidate.is_chosen {
            canvas.ring(at, 0.6, width, theme::ACCENT);
        }
        if open_query.hovered == Some(candidate.thing) {
            canvas.ring(at, 0.75, width, Color32::WHITE);
        }
    }
}
