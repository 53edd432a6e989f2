//! A mind's plan, with the current step marked.

use std::cmp::Ordering;

use egui::{Color32, RichText, Sense, Shape, Stroke, Ui, vec2};
use ironwill_mind::Beliefs;

use crate::MindView;
use crate::look::{Inks, Look};
use crate::parts::{faint, meter};

/// The plan takes this many lines at least, so that what is below it does not jump about.
const LEAST_LINES: usize = 4;
const LINE: f32 = 18.0;

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// Its plan, with the current step marked. `progress` is how much of that step is done, from 0 to 1.
    pub fn plan(&self, ui: &mut Ui, progress: Option<f32>) {
        let Self { rules, mind, .. } = *self;
        let step = |&action| {
            (&rules.actions()[action], rules.action(action).target.map(|target| &rules.vocabulary().targets[target]))
        };
        let plan: Vec<_> = mind.plan().iter().map(step).collect();
        let without = if mind.is_searching() { "Still searching." } else { "None." };
        steps(ui, mind.goal().map(|goal| &rules.goals()[goal]), &plan, mind.steps_done(), progress, without);
    }
}

/// A plan that comes from no [`Mind`](ironwill_mind::Mind). Each step is an action and its target, and `without` stands
/// for no steps at all.
pub fn steps(
    ui: &mut Ui,
    goal: Option<&str>,
    steps: &[(&str, Option<&str>)],
    done: usize,
    progress: Option<f32>,
    without: &str,
) {
    let inks = Inks::of(ui);
    let colour = goal.map_or(inks.faint, Look::of(ui).goal);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(LINE * LEAST_LINES as f32);
        if steps.is_empty() {
            ui.label(faint(without));
        }
        for (index, &(action, target)) in steps.iter().enumerate() {
            ui.horizontal(|ui| {
                let place = index.cmp(&done);
                let ink = match place {
                    Ordering::Less => inks.faint,
                    Ordering::Equal => colour,
                    Ordering::Greater => inks.text,
                };
                bullet(ui, place, colour);
                ui.label(RichText::new(action).color(ink));
                if let Some(target) = target {
                    ui.label(faint(target).small());
                }
                if let Some(progress) = progress.filter(|_| place.is_eq()) {
                    meter(ui, 50.0, progress, colour);
                }
            });
        }
    });
}

/// `place` is that of the step against the current one.
fn bullet(ui: &mut Ui, place: Ordering, colour: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(14.0, LINE), Sense::hover());
    if place.is_eq() {
        let arrow = [vec2(-4.0, -5.0), vec2(5.0, 0.0), vec2(-4.0, 5.0)].map(|corner| area.center() + corner);
        ui.painter().add(Shape::convex_polygon(arrow.into(), colour, Stroke::NONE));
    } else {
        let inks = Inks::of(ui);
        let fill = if place.is_lt() { inks.faint } else { ui.visuals().panel_fill };
        ui.painter().circle(area.center(), 3.0, fill, Stroke::new(1.0, inks.faint));
    }
}
