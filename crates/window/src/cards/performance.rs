//! The performance panel: what each stage has taken in the last ticks, against its budget.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Sense, Stroke, Ui, vec2};
use ironwill_engine::Stage;

use crate::frame::{GameTick, InTick};
use crate::layers::{AddLayer, Layer};
use crate::look::theme;
use crate::look::widgets::faint;
use crate::session::{LevelOpened, Session};

pub(super) const SPEED: Layer = Layer {
    name: "Speed",
    key: Key::F11,
    about: "What each stage of a tick takes, against its budget",
    starts_on: false,
};

/// The card's width, in points.
pub(super) const WIDTH: f32 = 370.0;
const TICKS_TIMED: usize = 150;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(SPEED);
    app.init_resource::<Timings>();
    app.add_observer(|_: On<LevelOpened>, mut timings: ResMut<Timings>| timings.0.clear());
    app.add_systems(GameTick, time_stages.in_set(InTick::Read));
}

/// Milliseconds that each stage took, in each of the last ticks.
#[derive(Resource, Default)]
pub(super) struct Timings(VecDeque<[f32; Stage::ALL.len()]>);

fn time_stages(session: Res<Session>, mut timings: ResMut<Timings>) {
    timings
        .0
        .push_back(Stage::ALL.map(|stage| session.game().time_taken(stage).as_secs_f32() * 1e3));
    if timings.0.len() > TICKS_TIMED {
        timings.0.pop_front();
    }
}

/// A stage's budget, in milliseconds. The four AI stages share 4: 2 for planning, 1 for sensors,
/// and 1 for the rest.
fn budget(stage: Stage) -> f32 {
    match stage {
        Stage::Decide | Stage::Act | Stage::Resolve => 2.0,
        Stage::Sense | Stage::Command => 1.0,
        Stage::Squad => 0.75,
        Stage::Share | Stage::Judge => 0.25,
    }
}

impl Timings {
    pub(super) fn show(&self, ui: &mut Ui) {
        egui::Grid::new("stages")
            .spacing([8.0, 2.0])
            .show(ui, |ui| {
                for stage in Stage::ALL {
                    let times: Vec<f32> = self.0.iter().map(|tick| tick[stage as usize]).collect();
                    stage_row(ui, stage, &times);
                    ui.end_row();
                }
            });
        ui.label(faint(format!(
            "{:.0} frames a second",
            1.0 / ui.input(|input| input.unstable_dt)
        )));
    }
}

fn stage_row(ui: &mut Ui, stage: Stage, times: &[f32]) {
    let budget = budget(stage);
    let mean = times.iter().sum::<f32>() / times.len().max(1) as f32;
    let top = times.iter().copied().fold(budget * 1.3, f32::max);
    let colour = if mean > budget {
        theme::BAD
    } else {
        theme::GOOD
    };
    ui.label(format!("{stage:?}"));
    let (area, _) = ui.allocate_exact_size(vec2(150.0, 20.0), Sense::hover());
    ui.painter().rect_filled(area, 2, theme::WELL);
    ui.painter().hline(
        area.x_range(),
        area.bottom() - area.height() * budget / top,
        Stroke::new(1.0, theme::ACCENT),
    );
    let point = |(index, time): (usize, &f32)| {
        area.lerp_inside(vec2(index as f32 / times.len() as f32, 1.0 - time / top))
    };
    ui.painter().line(
        times.iter().enumerate().map(point).collect(),
        Stroke::new(1.0, colour),
    );
    ui.label(RichText::new(format!("{mean:.2}")).color(colour));
    ui.label(faint(format!("of {budget} ms")));
}
