//! Whether a puzzle that has been won is solved. The player's rules are tested from the start, in
//! background games.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_arena::MatchKind;
use ironwill_documents::Medals;
use ironwill_engine::PuzzleResult;
use ironwill_level::{Level, Outcome, Owner, Puzzle, Tweak};
use ironwill_rules::TeamId;

use crate::background::{BackgroundJob, JobHandle, JobProgress};
use crate::frame::Advance;
use crate::look::theme;
use crate::look::widgets::{counted, faint};
use crate::session::{Builder, Edits, Session};
use crate::settings::Settings;
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PuzzleVerdict>();
    app.add_systems(Update, check_puzzle.in_set(Advance::Follow));
}

/// Holds a check for as long as the game is a puzzle that the player has won.
#[derive(Resource, Default)]
pub(super) struct PuzzleVerdict(Option<PuzzleCheck>);

struct PuzzleCheck {
    puzzle: Puzzle,
    /// `None` if the changes cannot be counted, as in a game that an earlier release has saved.
    changes: Option<usize>,
    /// Whether medals are still to be awarded. A puzzle that has been changed in the editor earns
    /// none.
    is_award_pending: bool,
    games: JobHandle,
    result: Option<Result<PuzzleResult, String>>,
}

/// The number that the mind editor lists, so that a new goal is one change however it was made.
fn count_changes(tweaks: &[Tweak], level: &Level, edits: &Edits, builder: &Builder) -> usize {
    if !tweaks.iter().any(Tweak::is_rule_edit) {
        return tweaks.len();
    }
    let saved = edits.saved_level(builder);
    let [now, before] = [level, &saved].map(|level| level.rule_entries(Some(TeamId::PLAYER)));
    let is_of_units = |tweak: &&Tweak| matches!(tweak, Tweak::Goal { owner, .. } if !matches!(owner, Owner::Kind(_) | Owner::Commander(_)));
    now.differences_from(&before).len() + tweaks.iter().filter(is_of_units).count()
}

impl PuzzleCheck {
    fn start(puzzle: &Puzzle, session: &Session, edits: &Edits, builder: &Builder) -> Self {
        let games = JobHandle::start(
            builder,
            BackgroundJob::Puzzle(session.game().level().files.clone()),
        );
        let original = session
            .built_in_name()
            .and_then(|name| builder.open_built_in(name).ok());
        let level = session.game().level();
        let is_original = original.as_ref().is_none_or(|original| {
            edits
                .saved()
                .is_some_and(|saved| original.files.level == saved.level)
        });
        let tweaks = edits.changes_in(level).tweaks;
        let has_same_scene =
            original.is_some_and(|original| original.needs_restart_for(level).is_none());
        let is_award_pending =
            has_same_scene && tweaks.is_some() && (is_original || edits.file_path().is_none());
        let changes = tweaks
            .filter(|_| is_original)
            .map(|tweaks| count_changes(&tweaks, level, edits, builder));
        Self {
            puzzle: puzzle.clone(),
            changes,
            is_award_pending,
            games,
            result: None,
        }
    }

    fn medals(&self) -> Option<Medals> {
        let result = self.result.clone()?.ok().filter(PuzzleResult::is_solved)?;
        Some(Medals {
            few_changes: self
                .changes
                .is_some_and(|changes| changes <= self.puzzle.changes),
            quick: self
                .puzzle
                .seconds
                .is_some_and(|seconds| result.seconds <= seconds),
        })
    }
}

fn check_puzzle(
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut verdict: ResMut<PuzzleVerdict>,
    mut settings: ResMut<Settings>,
) {
    let game = session.game();
    let is_won = game.outcome() == Outcome::Won
        && !game.is_solving()
        && MatchKind::of(game.level()).is_none();
    let Some(puzzle) = game.level().puzzle.as_ref().filter(|_| is_won) else {
        verdict.0 = None;
        return;
    };
    let check = verdict
        .0
        .get_or_insert_with(|| PuzzleCheck::start(puzzle, &session, &edits, &builder));
    match check.games.take_progress().pop() {
        Some(JobProgress::Tried(result)) => check.result = Some(Ok(result)),
        Some(JobProgress::Failed(reason)) => check.result = Some(Err(reason)),
        _ => {}
    }
    if let Some((name, medals)) = session
        .built_in_name()
        .zip(check.medals())
        .filter(|_| check.is_award_pending)
    {
        check.is_award_pending = false;
        settings.award(name, medals);
        // The error is ignored, since a draft that stays costs only a line in the menu.
        edits.bypass_change_detection().archive_draft(&folders).ok();
    }
}

impl PuzzleVerdict {
    /// Whether the win is not confirmed, because its check has failed or is still running.
    pub fn is_unconfirmed(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|check| check.medals().is_none())
    }

    pub fn show(&self, ui: &mut Ui) {
        let Some(check) = &self.0 else { return };
        let result = match &check.result {
            Some(Ok(result)) => result,
            Some(Err(reason)) => {
                return drop(ui.label(
                    RichText::new(format!("They cannot be tried: {reason}")).color(theme::BAD),
                ));
            }
            None => return drop(ui.label(faint("Trying your minds from the start…"))),
        };
        let Some(medals) = check.medals() else {
            let text = format!(
                "Not solved yet: from the start, they win only {} of {} games.",
                result.won, result.games
            );
            ui.label(RichText::new(text).color(theme::BAD));
            return;
        };
        ui.label(
            RichText::new(format!(
                "Solved: from the start, they win {} of {0} games.",
                result.games
            ))
            .size(16.0),
        );
        if let Some(changes) = check.changes {
            medal(
                ui,
                medals.few_changes,
                &counted(changes, "change"),
                &check.puzzle.changes.to_string(),
            );
        }
        if let Some(seconds) = check.puzzle.seconds {
            medal(
                ui,
                medals.quick,
                &format!("{:.1} s in the slowest game", result.seconds),
                &format!("{seconds} s"),
            );
        }
    }
}

fn medal(ui: &mut Ui, is_earned: bool, achieved: &str, required: &str) {
    ui.label(match is_earned {
        true => RichText::new(format!("★ A medal for {achieved}")).color(theme::ACCENT),
        false => faint(format!("☆ {achieved}; the medal is for {required}")),
    });
}
