//! "Is it better?": the lab compares the unsaved changes with the saved rules, while the game goes on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};
use ironwill_lab::{Comparison, Error, Estimate, Lab, Length, Pair, Trial, Verdict, Watcher};
use ironwill_sim::{Files, GameBuilder, Tweak};

use crate::report::words;
use crate::window::look::theme;
use crate::window::look::widgets::faint;
use crate::window::session::{Builder, Edits};

const MOST_GAMES: u64 = 800;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin);
    app.add_systems(Update, end_if_outdated.run_if(resource_exists::<Inquiry>));
}

#[derive(Event)]
pub(super) struct AskIfBetter;

/// It exists from the question until the changes are others. Its games end with it.
#[derive(Resource)]
pub(super) struct Inquiry {
    about: (Vec<Tweak>, Files),
    work: Arc<Work>,
}

#[derive(Default)]
struct Work {
    is_unwanted: AtomicBool,
    scores: Mutex<Vec<f64>>,
    result: Mutex<Option<Result<Comparison, Error>>>,
}

impl Drop for Inquiry {
    fn drop(&mut self) {
        self.work.is_unwanted.store(true, Ordering::Relaxed);
    }
}

impl Watcher for Work {
    fn played(&self, pair: &Pair) {
        self.scores.lock().iter_mut().for_each(|scores| scores.push(pair.score()));
    }

    fn wants_to_stop(&self) -> bool {
        self.is_unwanted.load(Ordering::Relaxed)
    }
}

fn begin(_: On<AskIfBetter>, builder: Res<Builder>, edits: Res<Edits>, mut commands: Commands) {
    let (tweaks, saved) = edits.changes();
    let about = (tweaks.to_vec(), saved.clone());
    let work = Arc::new(Work::default());
    commands.insert_resource(Inquiry { about: about.clone(), work: work.clone() });
    let builder = GameBuilder::clone(&builder);
    std::thread::spawn(move || {
        let result = compare(&builder, &about.0, &about.1, &work);
        work.result.lock().map(|mut slot| *slot = Some(result)).ok();
    });
}

fn compare(builder: &GameBuilder, tweaks: &[Tweak], saved: &Files, work: &Work) -> Result<Comparison, Error> {
    // One core is left to the game.
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
    let trial = Trial::of_tweaks(builder.load_files(saved)?.into(), tweaks)?;
    Lab::new(builder, threads).watched_by(work).compare(trial, Length::UntilClear(MOST_GAMES))
}

fn end_if_outdated(inquiry: Res<Inquiry>, edits: Res<Edits>, mut commands: Commands) {
    if edits.changes() != (&inquiry.about.0[..], &inquiry.about.1) {
        commands.remove_resource::<Inquiry>();
    }
}

impl Inquiry {
    pub fn show(&self, ui: &mut Ui, commands: &mut Commands) {
        let (Ok(result), Ok(scores)) = (self.work.result.lock(), self.work.scores.lock()) else { return };
        match &*result {
            Some(Ok(comparison)) => answer(ui, comparison),
            Some(Err(error)) => drop(ui.label(RichText::new(error.to_string()).color(theme::BAD))),
            None => {
                ui.horizontal(|ui| {
                    ui.spinner();
                    let so_far = Estimate::of(&scores);
                    ui.label(format!("{} games so far: {}", so_far.games, words::estimate(&so_far)));
                    if ui.small_button("Stop").clicked() {
                        commands.remove_resource::<Self>();
                    }
                });
            }
        }
    }
}

fn answer(ui: &mut Ui, comparison: &Comparison) {
    let estimate = &comparison.estimate;
    let (verdict, colour) = match estimate.verdict() {
        Verdict::A => ("It is better.", theme::GOOD),
        Verdict::B => ("It is worse.", theme::BAD),
        Verdict::Unclear => ("No clear difference.", theme::TEXT),
    };
    ui.label(RichText::new(verdict).color(colour));
    let how = match comparison.trial.figure() {
        Some(_) => "by which wins sooner or loses later, with no orders of yours",
        None => "against the saved rules, from both sides",
    };
    ui.label(faint(format!("It scores {} in {} games, {how}.", words::estimate(estimate), estimate.games)));
}
