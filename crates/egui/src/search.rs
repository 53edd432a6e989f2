//! A search: its plan with each step's cost, the next best plan, and the states that it generated
//! as a tree.

use egui::{Rect, RichText, Sense, Stroke, Ui, vec2};
use ironwill_mind::{Beliefs, GoalId, PricedPlan, Rules, SearchNode, Study};

use crate::MindView;
use crate::look::ThemeColours;
use crate::parts::{faint, text_in};

const MAX_DRAWN: usize = 60;
const ROW_HEIGHT: f32 = 16.0;
const INDENT: f32 = 14.0;

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// A search for `goal` as things are now: its plan with each step's cost, the next best, and
    /// the search tree.
    pub fn search(&self, ui: &mut Ui, goal: GoalId) {
        show(
            ui,
            self.rules,
            &self.mind.study(self.rules, goal, self.beliefs, self.now),
        );
    }
}

fn show<V>(ui: &mut Ui, rules: &Rules<V>, study: &Study) {
    let theme = ThemeColours::of(ui);
    let priced = |plan: &PricedPlan| {
        let steps: Vec<String> = plan
            .iter()
            .map(|&(action, cost)| format!("{} ({cost})", &rules.actions()[action]))
            .collect();
        format!(
            "{}, at a cost of {}",
            steps.join(", then "),
            plan.iter().map(|step| step.1).sum::<u64>()
        )
    };
    match &study.plan {
        Ok(plan) => ui.label(format!("Best plan: {}", priced(plan))),
        Err(why) => {
            ui.label(RichText::new(format!("No plan: {why}")).color(ui.visuals().error_fg_color))
        }
    };
    ui.label(faint(format!(
        "Next best: {}",
        study.next_best.as_ref().map_or("none".to_owned(), priced)
    )));

    let rows = depth_first(&study.nodes);
    if rows.len() > 1 {
        ui.label(
            faint("The steps that it has thought through. The coloured way is the cheapest.")
                .small(),
        );
    }
    let (area, _) = ui.allocate_exact_size(
        vec2(ui.available_width(), ROW_HEIGHT * rows.len() as f32),
        Sense::hover(),
    );
    let spot = |row: usize| {
        area.min
            + vec2(
                6.0 + INDENT * rows[row].1 as f32,
                ROW_HEIGHT * (row as f32 + 0.5),
            )
    };
    for (row, node) in rows
        .iter()
        .map(|&(index, _)| &study.nodes[index])
        .enumerate()
    {
        let at = spot(row);
        let colour = if node.on_plan {
            theme.accent
        } else {
            theme.faint
        };
        let parent_row = node
            .from
            .and_then(|(parent, _)| rows.iter().position(|&(index, _)| index == parent));
        if let Some(parent) = parent_row.map(spot) {
            let elbow = parent + vec2(0.0, at.y - parent.y);
            ui.painter().line(
                vec![parent, elbow, at],
                Stroke::new(1.0, colour.gamma_multiply(0.7)),
            );
        }
        ui.painter().circle_filled(at, 3.0, colour);
        let text = match node.from.map(|(_, action)| &rules.actions()[action]) {
            None => "as things are now".to_owned(),
            Some(action) if node.on_plan && node.estimate == 0 => {
                format!("{action}: goal reached, at a cost of {}", node.cost)
            }
            Some(action) if node.on_plan => format!("{action}: has cost {} so far", node.cost),
            Some(action) => format!(
                "{action}: would cost {} or more",
                node.cost.saturating_add(node.estimate)
            ),
        };
        text_in(
            ui.painter(),
            Rect::from_x_y_ranges(
                at.x + 7.0..=area.right(),
                at.y - ROW_HEIGHT / 2.0..=at.y + ROW_HEIGHT / 2.0,
            ),
            &text,
            colour,
        );
    }
    if study.nodes.len() > rows.len() {
        ui.label(faint(format!(
            "and {} more states",
            study.nodes.len() - rows.len()
        )));
    }
}

/// The indexes of the nodes to draw, each with its depth. Among a node's children, the one on the
/// plan comes first.
fn depth_first(nodes: &[SearchNode]) -> Vec<(usize, usize)> {
    let mut rows = Vec::new();
    let mut waiting = if nodes.is_empty() {
        Vec::new()
    } else {
        vec![(0, 0)]
    };
    while rows.len() < MAX_DRAWN
        && let Some((parent, depth)) = waiting.pop()
    {
        rows.push((parent, depth));
        let mut children: Vec<usize> = (0..nodes.len())
            .filter(|&index| nodes[index].from.is_some_and(|from| from.0 == parent))
            .collect();
        children.sort_by_key(|&index| nodes[index].on_plan);
        waiting.extend(children.into_iter().map(|index| (index, depth + 1)));
    }
    rows
}
