//! Playing by intent: what the team wants, how cautious it is, and which goals the selected units
//! have.

use bevy::prelude::Commands;
use bevy_egui::egui::{
    self, Align2, FontId, Response, RichText, Sense, Stroke, StrokeKind, Ui, vec2,
};
use ironwill_engine::{Command, Game, UnitView};
use ironwill_mind::GoalId;
use ironwill_rules::{ResourceId, TeamId};

use super::summary::PlayerSummary;
use crate::look::theme;
use crate::look::widgets::{faint, slider, title};
use crate::player::{is_own, optional_goals};
use crate::session::Submit;
use crate::view::Selection;

/// The maximum of a want slider, unless the team already wants more.
const MAX_WANT: u32 = 600;

pub(super) fn sliders(ui: &mut Ui, game: &Game, summary: &PlayerSummary, commands: &mut Commands) {
    ui.spacing_mut().slider_width = 64.0;
    // A slider stays on one line with its name.
    let keep_together = |ui: &mut Ui| {
        if ui.available_size_before_wrap().x < 170.0 {
            ui.end_row();
        }
    };
    let resources = game.level().rules.names.resources.iter();
    for (resource, name) in resources.filter(|&(id, _)| summary.can_want(game, id)) {
        keep_together(ui);
        want_row(
            ui,
            game,
            resource,
            name,
            summary.fetching(resource),
            commands,
        );
    }
    keep_together(ui);
    caution_row(ui, game, commands);
}

fn want_row(
    ui: &mut Ui,
    game: &Game,
    resource: ResourceId,
    name: &str,
    fetching: usize,
    commands: &mut Commands,
) {
    let amount = game.teams()[TeamId::PLAYER].want(resource).unwrap_or(0);
    let max = MAX_WANT.max(amount);

    let colour = theme::resource(game.level(), resource);
    ui.label(RichText::new(title(name)).color(colour));
    let mut wanted = amount as f32;
    let slider = slider(ui, &mut wanted, (0.0, max as f32), 10.0);
    let amount = wanted as u32;
    let are = if fetching == 1 { "is" } else { "are" };
    let hint = format!(
        "The team wants {amount} {name}, and {fetching} {are} fetching it. Harvesters go for whatever is furthest short."
    );
    if slider.on_hover_text(hint).changed() {
        commands.trigger(Submit(Command::Want {
            team: TeamId::PLAYER,
            resource,
            amount,
        }));
    }
    let (area, _) = ui.allocate_exact_size(
        vec2(
            30.0 + 6.5 * fetching.min(10).div_ceil(2).max(3) as f32,
            16.0,
        ),
        Sense::hover(),
    );
    ui.painter().text(
        area.left_center(),
        Align2::LEFT_CENTER,
        amount,
        FontId::proportional(12.0),
        theme::TEXT,
    );
    for worker in 0..fetching.min(10) {
        let x = 30.0 + 6.5 * (worker / 2) as f32;
        let y = if worker % 2 == 0 { -3.0 } else { 3.5 };
        ui.painter()
            .circle_filled(area.left_center() + vec2(x, y), 2.5, colour);
    }
}

fn caution_row(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let mut caution = game.teams()[TeamId::PLAYER].caution;
    ui.label("Caution");
    let slider = slider(ui, &mut caution, (0.0, 1.0), 0.125);
    let hint = "Cautious workers run sooner. Cautious fighters rank cover higher and attack lower, and fall back earlier.";
    if slider.on_hover_text(hint).changed() {
        commands.trigger(Submit(Command::Caution {
            team: TeamId::PLAYER,
            caution,
        }));
    }
    let word = ["reckless", "bold", "steady", "wary", "timid"][(caution * 4.0).round() as usize];
    ui.label(faint(word).size(12.0));
}

/// A switch for each main goal that the selected units have or were born with. The rest are in a
/// menu.
pub(super) fn goal_switches(
    ui: &mut Ui,
    game: &Game,
    selection: &Selection,
    commands: &mut Commands,
) {
    let rules = &game.level().rules_of(TeamId::PLAYER).mind;
    let selected: Vec<UnitView> = selection.living(game).filter(is_own).collect();
    ui.spacing_mut().item_spacing.x = 3.0;
    // The orders see to routes.
    let main = optional_goals(game.level()).filter(|&(goal, _)| {
        is_main(rules.goal(goal)) && !rules.goal(goal).tags.iter().any(|tag| tag == "patrols")
    });
    let is_theirs = |goal| {
        selected.iter().any(|view| {
            view.board.goals().contains(goal) || view.kind.repertoire.goals.contains(goal)
        })
    };
    let (own, others): (Vec<_>, Vec<_>) = main.partition(|&(goal, _)| is_theirs(goal));
    let mut show = |ui: &mut Ui, (goal, name): (GoalId, &str)| {
        let count = selected
            .iter()
            .filter(|view| view.board.goals().contains(goal))
            .count();
        let on = count < selected.len();
        let hint = format!(
            "{}.\n{count} of {} have it. Click to switch it {}.",
            rules.goal(goal).about,
            selected.len(),
            if on { "on" } else { "off" }
        );
        let fraction = count as f32 / selected.len() as f32;
        if switch(ui, name, fraction, score(&selected, goal))
            .on_hover_text(hint)
            .clicked()
        {
            commands.trigger(Submit(Command::SetGoal {
                units: selection.commanded(game),
                goal,
                on,
            }));
        }
    };
    own.into_iter().for_each(|goal| show(ui, goal));
    ui.menu_button("More…", |ui| {
        others.into_iter().for_each(|goal| show(ui, goal))
    });
}

/// Other goals are switched with the goal that they are part of, and a reflex such as dodging is
/// not optional.
fn is_main(goal: &ironwill_mind::Goal) -> bool {
    const REFLEX_WEIGHT: f32 = 3.25;
    goal.part_of.is_none() && goal.weight < REFLEX_WEIGHT
}

fn score(selected: &[UnitView], goal: GoalId) -> f32 {
    let ranked = selected
        .iter()
        .flat_map(|view| view.mind.ranking())
        .filter(|ranked| ranked.goal == goal);
    ranked.map(|ranked| ranked.score).sum::<f32>() / selected.len() as f32
}

/// A switch whose outline brightens with the `fraction` of the selection that has the goal, and
/// which fills with the goal's score.
fn switch(ui: &mut Ui, name: &str, fraction: f32, score: f32) -> Response {
    let colour = theme::goal(name);
    let galley = ui.painter().layout_no_wrap(
        title(name),
        FontId::proportional(12.5),
        if fraction > 0.0 {
            theme::TEXT
        } else {
            theme::FAINT
        },
    );
    let (rect, response) = ui.allocate_exact_size(
        vec2(
            galley.size().x + 11.0,
            ui.spacing().interact_size.y.max(20.0),
        ),
        Sense::CLICK,
    );
    let filled =
        ui.ctx()
            .animate_value_with_time(egui::Id::new(("switch", name)), score.min(1.0), 0.25);
    let edge = if fraction > 0.0 {
        colour.gamma_multiply(0.4 + 0.6 * fraction)
    } else {
        theme::RAISED
    };
    let fill = if response.hovered() {
        theme::RAISED
    } else {
        theme::WELL
    };
    ui.painter()
        .rect(rect, 4, fill, Stroke::new(1.3, edge), StrokeKind::Inside);
    ui.painter().rect_filled(
        rect.with_max_x(rect.left() + rect.width() * filled),
        4,
        colour.gamma_multiply(0.4),
    );
    ui.painter()
        .galley(rect.center() - galley.size() / 2.0, galley, theme::TEXT);
    response
}
