//! The open tasks: who has bid for each, what each bid was made of, and why the winner won.

use bevy_egui::egui::{self, RichText, Ui};
use ironwill_engine::{Bid, Game, Task, TaskStage};
use ironwill_rules::{TaskKind, TeamId};

use super::queries;
use crate::debugger::DebuggerState;
use crate::debugger::choice::Choice;
use crate::look::theme;
use crate::look::widgets::{faint, heading, title};
use crate::view::Selection;

/// Shown for a kind of task that has no button.
const POSTED_BY_A_SQUAD: &str =
    "A squad has posted this by itself. Click its label on the map to call it off.";

pub(super) fn are_any_open(game: &Game) -> bool {
    game.teams()
        .iter()
        .any(|(_, team)| !team.tasks().is_empty())
}

pub(super) fn show_all(
    ui: &mut Ui,
    game: &Game,
    selection: &mut Selection,
    debugger: &mut DebuggerState,
) {
    if !are_any_open(game) {
        ui.label(faint(
            "No task is open. Post one from the Task row of the bottom bar.",
        ));
    }
    for (id, team) in game.teams().iter() {
        team.tasks()
            .iter()
            .for_each(|task| show(ui, game, id, task, selection, debugger));
    }
}

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    team: TeamId,
    task: &Task,
    selection: &mut Selection,
    debugger: &mut DebuggerState,
) {
    let rules = game.level().rules_of(team);
    let kind = rules.task(task.kind);
    heading(
        ui,
        &format!(
            "{}'s {} at {}",
            title(&game.level().team_names[team]),
            &rules.names.tasks[task.kind],
            task.at
        ),
    );
    if kind.about.is_empty() && team == TeamId::PLAYER {
        ui.label(faint(POSTED_BY_A_SQUAD));
    }
    let wanted = if task.needs >= 1000.0 {
        "all who can be spared".to_owned()
    } else {
        format!("a strength of {:.1}", task.needs)
    };
    let crew = match task.crew().len() {
        0 => "Nobody is on it".to_owned(),
        count => format!("{count} on it, with a strength of {:.1}", task.has),
    };
    let waits = if matches!(task.stage, TaskStage::Gathering(..)) {
        " It waits for the other arm of its pincer."
    } else {
        ""
    };
    ui.label(faint(format!("{crew}. It asks for {wanted}.{waits}")));
    queries::buttons(ui, vec![Choice::Bids(team, task.id)], debugger);
    if task.bids.is_empty() {
        ui.label(faint(
            "Nobody bids: no fighter is free, fit and able to get there.",
        ));
        return;
    }
    egui::Grid::new(("bids", team, task.id))
        .spacing([8.0, 1.0])
        .show(ui, |ui| {
            for bid in &task.bids {
                if ui.link(&*bid.party).clicked() {
                    selection.select([bid.leader]);
                }
                ui.label(format!("{:.1}", bid.score()))
                    .on_hover_text(describe_terms(bid, kind));
                ui.label(match bid.won {
                    true if task.crew().len() == 0 => faint("won it, but has left or fallen"),
                    true => RichText::new("got the job").color(theme::GOOD),
                    false if bid.score() <= 0.0 => faint("declined"),
                    false => faint("not needed, or took another"),
                });
                ui.end_row();
            }
        });
    if let Some(winner) = task.bids.iter().find(|bid| bid.won) {
        ui.label(
            RichText::new(format!(
                "The points of {}: {}.",
                winner.party,
                describe_terms(winner, kind)
            ))
            .size(12.0),
        );
        ui.label(
            RichText::new(explain_win(winner, task, kind))
                .size(12.0)
                .color(theme::SQUAD),
        );
    }
}

fn describe_terms(bid: &Bid, kind: &TaskKind) -> String {
    let terms = kind
        .bid_terms()
        .zip(&bid.terms)
        .filter(|(_, value)| **value != 0.0);
    Vec::from_iter(terms.map(|(name, value)| format!("{name} {value:+.1}"))).join(", ")
}

/// Names the term in which `winner` was furthest ahead of the best losing bid.
fn explain_win(winner: &Bid, task: &Task, kind: &TaskKind) -> String {
    let Some(rival) = task
        .bids
        .iter()
        .find(|bid| !bid.won && bid.score() < winner.score())
    else {
        return "No bidder was turned away.".to_owned();
    };
    let leads = kind
        .bid_terms()
        .zip(winner.terms.iter().zip(&rival.terms))
        .map(|(name, (own, other))| (name, own - other));
    let (name, lead) = leads.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    format!(
        "It beat {} mainly by having {lead:.1} more points for “{name}”.",
        rival.party
    )
}
