//! A mind's plan, with the current step marked.

use std::cmp::Ordering;

use bevy_egui::egui::{Color32, RichText, Sense, Shape, Stroke, Ui, vec2};
use ironwill_mind::{Mind, Rules};

use crate::window::look::theme;
use crate::window::look::widgets::{faint, meter};

/// The plan takes this many lines at least, so that what is below it does not jump about.
const LEAST_LINES: usize = 4;
const LINE: f32 = 18.0;

pub(super) fn show<V>(ui: &mut Ui, rules: &Rules<V>, mind: &Mind, progress: Option<f32>) {
    let step = |&action| {
        (&rules.actions()[action], rules.action(action).target.map(|target| &rules.vocabulary().targets[target]))
    };
    let steps: Vec<_> = mind.plan().iter().map(step).collect();
    let without = if mind.is_searching() { "Still searching." } else { "None." };
    list(ui, mind.goal().map(|goal| &rules.goals()[goal]), &steps, mind.steps_done(), progress, without);
}

/// Each step is an action and its target. `without` stands for no steps at all.
pub(super) fn list(
    ui: &mut Ui,
    goal: Option<&str>,
    steps: &[(&str, Option<&str>)],
    done: usize,
    progress: Option<f32>,
    without: &str,
) {
    let colour = goal.map_or(theme::FAINT, theme::goal);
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
                    Ordering::Less => theme::FAINT,
                    Ordering::Equal => colour,
                    Ordering::Greater => theme::TEXT,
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
        let fill = if place.is_lt() { theme::FAINT } else { theme::PANEL };
        ui.painter().circle(area.center(), 3.0, fill, Stroke::new(1.0, theme::FAINT));
    }
}
