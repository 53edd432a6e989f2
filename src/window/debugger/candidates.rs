//! One query of the selected unit laid open: its candidates on the map, and in a panel why each wins or loses.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Color32, Layout, RichText, ScrollArea, Ui};
use ironwill_sim::{ExplainedCandidate, Game, QueryExplanation, Thing, Tweak};

use super::Subject;
use super::reach::Reach;
use crate::window::draw::Canvas;
use crate::window::frame::{Draw, Pass, RootUi};
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, dot, faint, heading, number, number_field, section};
use crate::window::session::Session;
use crate::window::states::Screen;
use crate::window::view::{Selection, View};

const MOST_LISTED: usize = 30;
/// Cells from the pointer within which a candidate is asked about.
const POINTED_WITHIN: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Shown>();
    app.add_systems(EguiPrimaryContextPass, show_panel.run_if(in_state(Screen::Play)).in_set(Pass::InnerLeft));
    app.add_systems(PostUpdate, draw_candidates.run_if(in_state(Screen::Play)).in_set(Draw::Effects));
}

/// What the panel last worked out, for the map to draw.
#[derive(Resource, Default)]
struct Shown {
    appraisal: Option<QueryExplanation>,
    /// The candidate under the pointer, on the map or in the list.
    asked: Option<Thing>,
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    view: Res<View>,
    mut subject: ResMut<Subject>,
    mut shown: ResMut<Shown>,
    mut commands: Commands,
) {
    let Some(name) = subject.query().map(str::to_owned) else {
        shown.appraisal = None;
        return;
    };
    let game = session.game();
    let target = game.level().rules.mind.vocabulary().targets.get(&name);
    let appraisal = selection.focus(game).zip(target).and_then(|(unit, target)| unit.appraise(target));
    let pointer = ui
        .ctx()
        .pointer_hover_pos()
        .filter(|&pointer| view.area().contains(pointer))
        .map(|pointer| view.to_world(pointer));
    egui::Panel::left("query").frame(bar_frame()).default_size(300.0).size_range(260.0..=640.0).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            ui.heading(&name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Close").clicked() {
                    subject.drop_question();
                }
            });
        });
        let Some(appraisal) = &appraisal else {
            ui.label(faint("Select a living unit."));
            return;
        };
        let reach = Reach::choose(ui, game.level(), selection.focus(game).map(|unit| unit.unit.team), &mut subject);
        let mut tweak = None;
        let distance =
            |candidate: &ExplainedCandidate| pointer.map_or(f32::MAX, |pointer| candidate.at.distance(pointer));
        let pointed = appraisal.candidates.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let pointed = pointed.filter(|nearest| distance(nearest) < POINTED_WITHIN).map(|nearest| nearest.thing);
        let asked = pointed.or(shown.asked);
        shown.asked = ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| {
                section(ui, "Costs: the least sum wins", |ui| {
                    let words =
                        "Each is a measure of a candidate, \"it\", times a weight. Below 0, more of it is better.";
                    ui.label(faint(words).small());
                    tweak = weights(ui, &name, appraisal);
                });
                contents(ui, game, appraisal, asked)
            })
            .inner
            .or(pointed);
        if let Some(tweak) = tweak {
            reach.apply(tweak, &mut commands);
        }
    });
    shown.appraisal = appraisal;
}

/// Returns a tweak if the weight of a cost has been changed.
fn weights(ui: &mut Ui, target: &str, appraisal: &QueryExplanation) -> Option<Tweak> {
    let mut tweak = None;
    egui::Grid::new("costs").spacing([6.0, 1.0]).show(ui, |ui| {
        for (cost, (measure, weight)) in appraisal.costs.iter().enumerate() {
            ui.label(format!("{measure} ×"));
            if let Some(weight) = number_field(ui, (target, cost), *weight, 0.1, -1e6..=1e6) {
                tweak = Some(Tweak::Cost { target: target.to_owned(), cost, weight });
            }
            ui.end_row();
        }
    });
    tweak
}

/// Returns the candidate in the list that the pointer is on.
fn contents(ui: &mut Ui, game: &Game, appraisal: &QueryExplanation, asked: Option<Thing>) -> Option<Thing> {
    let candidates = &appraisal.candidates;
    let Some(first) = candidates.first() else {
        ui.label("It knows of no candidate.");
        return None;
    };
    let asked =
        candidates.iter().find(|candidate| Some(candidate.thing) == asked).or(appraisal.favourite()).unwrap_or(first);
    // Room is kept for the sentence, so that the list stays under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(72.0);
        ui.label(appraisal.why(asked, game));
    });
    egui::Grid::new("remarks").num_columns(3).show(ui, |ui| {
        let factors = asked.factors.iter().map(|remark| (remark, format!("× {:.2}", remark.gives)));
        for (remark, gives) in factors.chain(asked.costs.iter().map(|remark| (remark, format!("{:+.1}", remark.gives))))
        {
            ui.label(faint(&remark.measure));
            ui.label(number(remark.value));
            ui.label(gives);
            ui.end_row();
        }
    });
    heading(ui, &format!("Candidates: {}. Point at one to ask why", candidates.len()));
    let mut hovered = None;
    for (candidate, share) in candidates.iter().zip(standings(appraisal)).take(MOST_LISTED) {
        let row = ui.horizontal(|ui| {
            dot(ui, colour(share));
            let name = RichText::new(game.describe(candidate.thing));
            ui.label(if candidate.is_chosen { name.color(theme::ACCENT) } else { name });
            ui.label(faint(match candidate.ruled_out {
                Some(_) => "ruled out".to_owned(),
                None if appraisal.has_factors => format!("{:.2}", candidate.score),
                None => format!("costs {:.1}", candidate.cost),
            }));
        });
        hovered = hovered.or(ui.rect_contains_pointer(row.response.rect).then_some(candidate.thing));
    }
    hovered
}

/// For each candidate, from 0 for the worst that will do to 1 for the best. `None` if it is ruled out.
fn standings(appraisal: &QueryExplanation) -> impl Iterator<Item = Option<f32>> {
    let merit = |candidate: &ExplainedCandidate| {
        candidate.ruled_out.is_none().then_some(if appraisal.has_factors { candidate.score } else { -candidate.cost })
    };
    let merits = appraisal.candidates.iter().map(merit);
    let (worst, best) =
        merits.clone().flatten().fold((f32::MAX, f32::MIN), |(worst, best), merit| (worst.min(merit), best.max(merit)));
    merits.map(move |merit| merit.map(|merit| if best > worst { (merit - worst) / (best - worst) } else { 1.0 }))
}

/// From dark violet to bright green, so that lightness alone tells them apart.
fn colour(share: Option<f32>) -> Color32 {
    share.map_or(theme::FAINT, |share| {
        Color32::from_rgb(104, 60, 168).lerp_to_gamma(Color32::from_rgb(170, 255, 130), share)
    })
}

fn draw_candidates(mut canvas: ResMut<Canvas>, shown: Res<Shown>) {
    let Some(appraisal) = &shown.appraisal else { return };
    let width = canvas.points(2.0);
    for (candidate, share) in appraisal.candidates.iter().zip(standings(appraisal)) {
        let at = candidate.at;
        match share {
            Some(standing) => {
                canvas.disc(at, 0.2 + 0.2 * standing, theme::INK);
                canvas.disc(at, 0.15 + 0.2 * standing, colour(share));
            }
            None => {
                for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)] {
                    canvas.line(at - arm * 0.16, at + arm * 0.16, width, theme::TEXT.gamma_multiply(0.7));
                }
            }
        }
        if candidate.is_chosen {
            canvas.ring(at, 0.6, width, theme::ACCENT);
        }
        if shown.asked == Some(candidate.thing) {
            canvas.ring(at, 0.75, width, Color32::WHITE);
        }
    }
}
