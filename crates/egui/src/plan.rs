//! A mind's plan, with the current step marked.

use std::cmp::Ordering;

use egui::{Color32, RichText, Sense, Shape, Stroke, Ui, vec2};
use ironwill_mind::{Beliefs, Description};

use crate::MindView;
use crate::look::{Look, ThemeColours};
use crate::parts::{described, faint, meter};

/// The plan takes this many lines at least, so that what is below it does not jump about.
const MIN_LINES: usize = 4;
const LINE_HEIGHT: f32 = 18.0;

/// An action, its target, and what its verb does.
type DescribedStep<'a> = (&'a str, Option<&'a str>, Option<&'a Description>);

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// The mind's plan, with the current step marked. `progress` is how much of that step is done,
    /// from 0 to 1.
    pub fn plan(&self, ui: &mut Ui, progress: Option<f32>) {
        let Self { rules, mind, .. } = *self;
        let step = |&action| {
            (
                &rules.actions()[action],
                rules
                    .action(action)
                    .target
                    .map(|target| &rules.vocabulary().targets[target]),
                rules.verb_description(action),
            )
        };
        let plan: Vec<_> = mind.plan().iter().map(step).collect();
        let without = if mind.is_searching() {
            "Still searching."
        } else {
            "None."
        };
        described_steps(
            ui,
            mind.goal().map(|goal| &rules.goals()[goal]),
            &plan,
            mind.steps_done(),
            progress,
            without,
        );
    }
}

/// A plan that comes from no [`Mind`](ironwill_mind::Mind). Each step is an action and its target,
/// and `without` is the text that is shown when there are no steps.
pub fn steps(
    ui: &mut Ui,
    goal: Option<&str>,
    steps: &[(&str, Option<&str>)],
    done: usize,
    progress: Option<f32>,
    without: &str,
) {
    let steps = Vec::from_iter(steps.iter().map(|&(action, target)| (action, target, None)));
    described_steps(ui, goal, &steps, done, progress, without);
}

fn described_steps(
    ui: &mut Ui,
    goal: Option<&str>,
    steps: &[DescribedStep],
    done: usize,
    progress: Option<f32>,
    without: &str,
) {
    let theme = ThemeColours::of(ui);
    let colour = goal.map_or(theme.faint, Look::of(ui).goal);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(LINE_HEIGHT * MIN_LINES as f32);
        if steps.is_empty() {
            ui.label(faint(without));
        }
        for (index, &step) in steps.iter().enumerate() {
            ui.horizontal(|ui| step_row(ui, step, index.cmp(&done), progress, colour, &theme));
        }
    });
}

/// `order` compares this step's index with the current step's.
fn step_row(
    ui: &mut Ui,
    (action, target, description): DescribedStep,
    order: Ordering,
    progress: Option<f32>,
    colour: Color32,
    theme: &ThemeColours,
) {
    let text_colour = match order {
        Ordering::Less => theme.faint,
        Ordering::Equal => colour,
        Ordering::Greater => theme.text,
    };
    bullet(ui, order, colour);
    described(
        ui.label(RichText::new(action).color(text_colour)),
        description,
    );
    if let Some(target) = target {
        ui.label(faint(target).small());
    }
    if let Some(progress) = progress.filter(|_| order.is_eq()) {
        meter(ui, 50.0, progress, colour);
    }
}

/// An arrow for the current step, a filled dot for a finished one, and a ring for one to come.
fn bullet(ui: &mut Ui, order: Ordering, colour: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(14.0, LINE_HEIGHT), Sense::hover());
    if order.is_eq() {
        let arrow = [vec2(-4.0, -5.0), vec2(5.0, 0.0), vec2(-4.0, 5.0)]
            .map(|corner| area.center() + corner);
        ui.painter()
            .add(Shape::convex_polygon(arrow.into(), colour, Stroke::NONE));
    } else {
        let theme = ThemeColours::of(ui);
        let fill = if order.is_lt() {
            theme.faint
        } else {
            ui.visuals().panel_fill
        };
        ui.painter()
            .circle(area.center(), 3.0, fill, Stroke::new(1.0, theme.faint));
    }
}
