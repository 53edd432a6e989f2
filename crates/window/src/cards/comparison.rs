//! "Is it better?": the lab compares the unsaved changes with the saved rules, while the game goes
//! on.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_lab::{Error, Estimate, Trial, words};
use ironwill_level::Files;

use crate::background::{BackgroundJob, JobHandle, JobProgress};
use crate::look::theme;
use crate::look::widgets::faint;
use crate::session::{Builder, Edits};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start);
    app.add_systems(Update, update.run_if(resource_exists::<LabComparison>));
}

#[derive(Event)]
pub(super) struct StartComparison;

/// A comparison in the lab. It exists from the request until the changes differ, and removing it
/// stops its games.
#[derive(Resource)]
pub(super) struct LabComparison {
    /// The files as they are changed, and as they are saved.
    inputs: (Files, Files),
    games: Option<JobHandle>,
    scores: Vec<f64>,
    result: Option<JobProgress>,
}

fn start(_: On<StartComparison>, builder: Res<Builder>, edits: Res<Edits>, mut commands: Commands) {
    let Some(saved) = edits.saved() else {
        return;
    };
    let trial = builder
        .load_files(saved)
        .map_err(Error::from)
        .and_then(|saved| match edits.tweaks() {
            Some(tweaks) => Trial::of_tweaks(saved.into(), tweaks),
            None => Trial::of_changed(saved.into(), edits.level().clone()),
        });
    commands.insert_resource(LabComparison {
        inputs: (edits.level().files.clone(), saved.clone()),
        result: trial
            .as_ref()
            .err()
            .map(|error| JobProgress::Failed(error.to_string())),
        games: trial
            .ok()
            .map(|trial| JobHandle::start(&builder, BackgroundJob::Compare(trial))),
        scores: Vec::new(),
    });
}

fn update(mut comparison: ResMut<LabComparison>, edits: Res<Edits>, mut commands: Commands) {
    if edits.is_changed()
        && (&edits.level().files, edits.saved())
            != (&comparison.inputs.0, Some(&comparison.inputs.1))
    {
        commands.remove_resource::<LabComparison>();
    }
    for progress in comparison
        .games
        .as_ref()
        .map(JobHandle::take_progress)
        .unwrap_or_default()
    {
        match progress {
            JobProgress::Played(score) => comparison.scores.push(score),
            result => comparison.result = Some(result),
        }
    }
}

impl LabComparison {
    pub fn show(&self, ui: &mut Ui, commands: &mut Commands) {
        match &self.result {
            Some(JobProgress::Compared { is_better, words }) => {
                ui.label(match is_better {
                    Some(true) => RichText::new("It is better.").color(theme::GOOD),
                    Some(false) => RichText::new("It is worse.").color(theme::BAD),
                    None => RichText::new("No clear difference."),
                });
                ui.label(faint(words));
            }
            Some(JobProgress::Failed(reason)) => {
                drop(ui.label(RichText::new(reason).color(theme::BAD)))
            }
            _ => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    let so_far = Estimate::of(&self.scores);
                    ui.label(format!(
                        "{} games so far: {}",
                        so_far.games,
                        words::estimate(&so_far)
                    ));
                    if ui.small_button("Stop").clicked() {
                        commands.remove_resource::<Self>();
                    }
                });
            }
        }
    }
}
