//! Explains one choice of a mind: its candidates on the map, and in a panel why each wins or loses.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, RichText, ScrollArea, Ui};
use ironwill_egui::{candidates, shades};
use ironwill_engine::{ExplainedCandidate, QueryExplanation};
use ironwill_level::Tweak;
use ironwill_rules::{MindKind, Thing};

use super::DebuggerState;
use super::choice::Choice;
use super::edit_scope::EditScope;
use super::holder::{ask_for, team_of};
use crate::draw::Canvas;
use crate::frame::{Draw, Pass, RootUi};
use crate::look::theme;
use crate::look::widgets::{bar_frame, closable_heading, faint, number_field, section};
use crate::session::Session;
use crate::states::Screen;
use crate::view::{Selection, View};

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
    let Some(choice) = debugger.choice().cloned() else {
        open_query.explanation = None;
        return;
    };
    let game = session.game();
    let whose = choice.whose();
    let holder = whose.and_then(|whose| debugger.holder(whose, game, &selection));
    let explanation = choice.explain(game, holder);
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
            if closable_heading(ui, RichText::new(choice.title())) {
                debugger.close_explanation();
            }
            if let Some(whose) = whose.filter(|_| holder.is_none()) {
                ask_for(ui, whose);
                return;
            }
            let Some(explanation) = &explanation else {
                ui.label(faint("This is not being chosen just now."));
                return;
            };
            // A tweak can change the costs only of a unit's query.
            let editable = if let Choice::Target(MindKind::Unit, target) = &choice {
                let team = holder.and_then(|holder| team_of(game, holder));
                Some((
                    target,
                    EditScope::choose(ui, game.level(), team, &mut debugger),
                ))
            } else {
                None
            };
            let under_pointer = pointer.and_then(|pointer| candidate_near(explanation, pointer));
            let hovered = under_pointer.or(open_query.hovered);
            let list = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if let Some((target, scope)) = editable {
                    section(ui, "Costs: the least sum wins", |ui| {
                        if let Some(tweak) = weights(ui, target, explanation) {
                            scope.apply(tweak, &mut commands);
                        }
                    });
                }
                let describe = |measure: &str| choice.describe(&game.level().rules, measure);
                candidates(ui, explanation, hovered, describe)
            });
            open_query.hovered = list.inner.or(under_pointer);
        });
    open_query.explanation = explanation;
}

/// The candidate that is nearest to `pointer`, if it is near enough to count as hovered.
fn candidate_near(explanation: &QueryExplanation, pointer: Vec2) -> Option<Thing> {
    let distance = |candidate: &ExplainedCandidate| place_of(candidate).distance(pointer);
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

fn place_of(candidate: &ExplainedCandidate) -> Vec2 {
    Vec2::from_slice(&candidate.at)
}

fn draw_candidates(mut canvas: ResMut<Canvas>, open_query: Res<OpenQuery>) {
    let Some(explanation) = &open_query.explanation else {
        return;
    };
    let width = canvas.points(2.0);
    for (candidate, shade) in explanation.candidates.iter().zip(shades(explanation)) {
        let at = place_of(candidate);
        match shade {
            Some(shade) => {
                canvas.disc(at, 0.2 + 0.2 * shade.share, theme::INK);
                canvas.disc(at, 0.15 + 0.2 * shade.share, shade.colour);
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
