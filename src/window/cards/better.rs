//! "Is it better?": the lab compares the unsaved changes with the saved rules, while the game goes on.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_lab::{Error, Estimate, Trial};
use ironwill_sim::{Files, Tweak};

use crate::report::words;
use crate::window::background::{Background, Job, JobProgress};
use crate::window::look::theme;
use crate::window::look::widgets::faint;
use crate::window::session::{Builder, Edits};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin);
    app.add_systems(Update, follow.run_if(resource_exists::<Inquiry>));
}

#[derive(Event)]
pub(super) struct AskIfBetter;

/// It exists from the question until the changes are others. Its games end with it.
#[derive(Resource)]
pub(super) struct Inquiry {
    about: (Vec<Tweak>, Files),
    games: Option<Background>,
    scores: Vec<f64>,
    answer: Option<JobProgress>,
}

fn begin(_: On<AskIfBetter>, builder: Res<Builder>, edits: Res<Edits>, mut commands: Commands) {
    let Some((tweaks, saved)) = edits.tweaks().zip(edits.saved()) else { return };
    let trial = builder.load_files(saved).map_err(Error::from).and_then(|saved| Trial::of_tweaks(saved.into(), tweaks));
    commands.insert_resource(Inquiry {
        about: (tweaks.to_vec(), saved.clone()),
        answer: trial.as_ref().err().map(|error| JobProgress::Failed(error.to_string())),
        games: trial.ok().map(|trial| Background::start(&builder, Job::Compare(trial))),
        scores: Vec::new(),
    });
}

fn follow(mut inquiry: ResMut<Inquiry>, edits: Res<Edits>, mut commands: Commands) {
    if edits.tweaks().zip(edits.saved()) != Some((&inquiry.about.0[..], &inquiry.about.1)) {
        commands.remove_resource::<Inquiry>();
    }
    for progress in inquiry.games.as_ref().map(Background::take_progress).unwrap_or_default() {
        match progress {
            JobProgress::Played(score) => inquiry.scores.push(score),
            answer => inquiry.answer = Some(answer),
        }
    }
}

impl Inquiry {
    pub fn show(&self, ui: &mut Ui, commands: &mut Commands) {
        match &self.answer {
            Some(JobProgress::Compared { is_better, words }) => {
                ui.label(match is_better {
                    Some(true) => RichText::new("It is better.").color(theme::GOOD),
                    Some(false) => RichText::new("It is worse.").color(theme::BAD),
                    None => RichText::new("No clear difference."),
                });
                ui.label(faint(words));
            }
            Some(JobProgress::Failed(why)) => drop(ui.label(RichText::new(why).color(theme::BAD))),
            _ => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    let so_far = Estimate::of(&self.scores);
                    ui.label(format!("{} games so far: {}", so_far.games, words::estimate(&so_far)));
                    if ui.small_button("Stop").clicked() {
                        commands.remove_resource::<Self>();
                    }
                });
            }
        }
    }
}
