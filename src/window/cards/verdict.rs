//! Whether a puzzle that has been won is solved. Its minds are tried from the start, away from the frame.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_documents::Medals;
use ironwill_sim::{Outcome, Puzzle, PuzzleResult};

use crate::window::background::{Background, Job, JobProgress};
use crate::window::frame::Advance;
use crate::window::look::theme;
use crate::window::look::widgets::{counted, faint};
use crate::window::session::{Builder, Edits, Session};
use crate::window::settings::Settings;
use crate::window::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Verdict>();
    app.add_systems(Update, judge.in_set(Advance::Follow));
}

/// There is a trial for as long as a puzzle stands won by the player.
#[derive(Resource, Default)]
pub(super) struct Verdict(Option<Trial>);

struct Trial {
    puzzle: Puzzle,
    /// `None` if they cannot be counted, as in a game that an earlier release has saved.
    changes: Option<usize>,
    /// Whether its medals are yet to be awarded. A puzzle that has been changed in the editor earns none.
    counts: bool,
    games: Background,
    result: Option<Result<PuzzleResult, String>>,
}

impl Trial {
    fn begin(puzzle: &Puzzle, session: &Session, edits: &Edits, builder: &Builder) -> Self {
        let games = Background::start(builder, Job::Puzzle(session.game().level().files.clone()));
        let original = session.built_in_name().and_then(|name| builder.open_built_in(name).ok());
        let level = session.game().level();
        let is_original = original
            .as_ref()
            .is_none_or(|original| edits.saved().is_some_and(|saved| original.files.level == saved.level));
        let tweaks = edits.changes_in(level).tweaks;
        let has_same_scene = original.is_some_and(|original| original.needs_restart_for(level).is_none());
        let counts = has_same_scene && tweaks.is_some() && (is_original || edits.home().is_none());
        let changes = tweaks.filter(|_| is_original).map(|tweaks| tweaks.len());
        Self { puzzle: puzzle.clone(), changes, counts, games, result: None }
    }

    fn medals(&self) -> Option<Medals> {
        let result = self.result.clone()?.ok().filter(PuzzleResult::is_solved)?;
        Some(Medals {
            few_changes: self.changes.is_some_and(|changes| changes <= self.puzzle.changes),
            quick: self.puzzle.seconds.is_some_and(|seconds| result.seconds <= seconds),
        })
    }
}

fn judge(
    session: Res<Session>,
    mut edits: ResMut<Edits>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    mut verdict: ResMut<Verdict>,
    mut settings: ResMut<Settings>,
) {
    let game = session.game();
    let is_won = game.outcome() == Outcome::Won && !game.is_solving();
    let Some(puzzle) = game.level().puzzle.as_ref().filter(|_| is_won) else {
        verdict.0 = None;
        return;
    };
    let trial = verdict.0.get_or_insert_with(|| Trial::begin(puzzle, &session, &edits, &builder));
    match trial.games.take_progress().pop() {
        Some(JobProgress::Tried(result)) => trial.result = Some(Ok(result)),
        Some(JobProgress::Failed(why)) => trial.result = Some(Err(why)),
        _ => {}
    }
    if let Some((name, medals)) = session.built_in_name().zip(trial.medals()).filter(|_| trial.counts) {
        trial.counts = false;
        settings.award(name, medals);
        // A draft that stays costs only a line in the menu.
        edits.bypass_change_detection().put_draft_away(&folders).ok();
    }
}

impl Verdict {
    /// Whether a win does not count, or not yet.
    pub fn is_in_doubt(&self) -> bool {
        self.0.as_ref().is_some_and(|trial| trial.medals().is_none())
    }

    pub fn show(&self, ui: &mut Ui) {
        let Some(trial) = &self.0 else { return };
        let result = match &trial.result {
            Some(Ok(result)) => result,
            Some(Err(why)) => {
                return drop(ui.label(RichText::new(format!("They cannot be tried: {why}")).color(theme::BAD)));
            }
            None => return drop(ui.label(faint("Trying your minds from the start…"))),
        };
        let Some(medals) = trial.medals() else {
            let words =
                format!("Not solved yet: from the start, they win only {} of {} games.", result.won, result.games);
            ui.label(RichText::new(words).color(theme::BAD));
            return;
        };
        ui.label(RichText::new(format!("Solved: from the start, they win {} of {0} games.", result.games)).size(16.0));
        let mut medal = |is_earned: bool, figure: String, bar: String| {
            ui.label(match is_earned {
                true => RichText::new(format!("★ A medal for {figure}")).color(theme::ACCENT),
                false => faint(format!("☆ {figure}; the medal is for {bar}")),
            });
        };
        if let Some(changes) = trial.changes {
            medal(medals.few_changes, counted(changes, "change"), trial.puzzle.changes.to_string());
        }
        if let Some(seconds) = trial.puzzle.seconds {
            medal(medals.quick, format!("{:.1} s in the slowest game", result.seconds), format!("{seconds} s"));
        }
    }
}
