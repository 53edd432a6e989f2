//! The menu's page of the arena: the ladder, and the rivals that the player has met.

use bevy::prelude::Commands;
use bevy_egui::egui::{Align, Layout, RichText, Ui};
use ironwill_arena::{Arena, Boss, MatchKind, Verdict};
use ironwill_documents::{ArenaProgress, first_line};

use super::opening::{OpenMatch, stored_entry};
use crate::look::theme;
use crate::look::widgets::{faint, heading, title};
use crate::notices::Notices;

/// The wins of twenty that earn a medal.
const SURE: u32 = 19;

pub fn show(
    ui: &mut Ui,
    arena: &Arena,
    progress: &ArenaProgress,
    notices: &mut Notices,
    commands: &mut Commands,
) {
    ui.heading("Arena");
    ui.label(faint(format!(
        "Your mind against theirs, with the same units and no orders. Win {} of {} games to go on. Each boss takes a new mind, and each win unlocks more rules. To open a friend's challenge, paste its link.",
        Verdict::TO_WIN,
        Verdict::GAMES
    )));
    if !progress.rivals().is_empty() {
        heading(ui, "Rivals");
    }
    for (index, rival) in progress.rivals().iter().enumerate().rev() {
        let Some(kind) = MatchKind::named(&rival.kind) else {
            continue;
        };
        let earlier = progress.rivals()[..index].iter();
        let name = match earlier.filter(|other| other.name == rival.name).count() {
            0 => rival.name.clone(),
            namesakes => format!("{} ({})", rival.name, namesakes + 1),
        };
        if row(ui, |ui| name_and_match(ui, arena, name, kind)) {
            match stored_entry(arena, &rival.name, &rival.rules) {
                Ok(entry) => commands.trigger(OpenMatch(kind, entry)),
                Err(errors) => notices.notify(first_line(errors)),
            }
        }
    }
    let ladder = arena.ladder();
    let (beaten, per_league) = (
        super::beaten(ladder, progress),
        ladder.bosses.len() / ladder.leagues.len(),
    );
    for (index, boss) in ladder.bosses.iter().enumerate() {
        if index % per_league == 0 {
            heading(ui, &ladder.leagues[index / per_league]);
        }
        let name = format!("{}. {}", index + 1, title(&boss.name));
        if index > beaten {
            ui.label(faint(name));
            continue;
        }
        let labels = |ui: &mut Ui| {
            name_and_match(ui, arena, name, boss.kind);
            ui.label(faint(&boss.about).size(12.5));
            ui.horizontal_wrapped(|ui| match progress.best(&boss.name) {
                Some(best) => match best.seconds.zip(best.size) {
                    Some((seconds, size)) => medals(ui, boss, best.won, seconds, size),
                    None => {
                        drop(ui.label(format!("Your best: {} of {}", best.won, Verdict::GAMES)))
                    }
                },
                None => drop(ui.label(faint(news(boss).unwrap_or_default()).small())),
            });
        };
        if row(ui, labels) {
            commands.trigger(OpenMatch(boss.kind, boss.entry.clone()));
        }
    }
}

fn name_and_match(ui: &mut Ui, arena: &Arena, name: String, kind: MatchKind) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(name).size(16.0));
        ui.label(faint(&arena.empty_level(kind).name));
    });
}

/// Returns whether its button was clicked.
fn row(ui: &mut Ui, labels: impl FnOnce(&mut Ui)) -> bool {
    ui.separator();
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_clicked = ui
                .button(RichText::new("Fight").color(theme::ACCENT))
                .clicked();
            ui.with_layout(Layout::top_down(Align::Min), labels);
            is_clicked
        })
    });
    row.inner.inner
}

/// What the player gains on reaching `boss`, apart from a larger budget.
pub(super) fn news(boss: &Boss) -> Option<String> {
    let goals = boss
        .unlocks
        .goals
        .iter()
        .map(|goal| format!("the goal {}", title(goal)));
    let measures = (!boss.unlocks.measures.is_empty())
        .then(|| "more things that a choice can depend on".to_owned());
    let tools = boss
        .unlocks
        .tools
        .iter()
        .map(|tool| tool.words().to_owned());
    let all = Vec::from_iter(tools.chain(goals).chain(measures));
    (!all.is_empty()).then(|| format!("New: {}.", all.join(", ")))
}

pub(super) fn medals(ui: &mut Ui, boss: &Boss, won: u32, seconds: f32, size: usize) {
    for (is_earned, achieved, needed) in [
        (won >= SURE, format!("{won} wins"), SURE.to_string()),
        (
            seconds <= boss.quick,
            format!("{seconds:.1} s a win"),
            format!("{} s", boss.quick),
        ),
        (
            size <= boss.small,
            format!("size {size}"),
            boss.small.to_string(),
        ),
    ] {
        ui.label(match is_earned {
            true => RichText::new(format!("★ {achieved}")).color(theme::ACCENT),
            false => faint(format!("☆ {achieved} (medal: {needed})")),
        });
    }
}
