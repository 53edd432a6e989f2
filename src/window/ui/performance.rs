//! The performance panel: what each stage has taken in the last ticks, against its budget.

use bevy_egui::egui::{self, RichText, Sense, Stroke, Ui, vec2};
use ironwill_sim::Stage;

use super::widgets::faint;
use crate::window::{Screen, theme};

/// Points.
pub const WIDTH: f32 = 370.0;

/// Milliseconds. The four stages of thinking share 4: 2 for planning, 1 for sensors, and 1 for the rest.
fn budget(stage: Stage) -> f32 {
    match stage {
        Stage::Decide | Stage::Act | Stage::Resolve => 2.0,
        Stage::Sense | Stage::Command => 1.0,
        Stage::Squad => 0.75,
        Stage::Share | Stage::Judge => 0.25,
    }
}

pub fn show(ui: &mut Ui, screen: &Screen) {
    let timings = &screen.session.timings;

    egui::Grid::new("stages").spacing([8.0, 2.0]).show(ui, |ui| {
        for stage in Stage::ALL {
            let (times, budget) = (timings.iter().map(|tick| tick[stage as usize]), budget(stage));
            let (mean, top) =
                (times.clone().sum::<f32>() / timings.len().max(1) as f32, times.clone().fold(budget * 1.3, f32::max));
            let colour = if mean > budget { theme::BAD } else { theme::GOOD };
            ui.label(format!("{stage:?}"));
            let (area, _) = ui.allocate_exact_size(vec2(150.0, 20.0), Sense::hover());
            ui.painter().rect_filled(area, 2, theme::WELL);
            ui.painter().hline(
                area.x_range(),
                area.bottom() - area.height() * budget / top,
                Stroke::new(1.0, theme::ACCENT),
            );
            let points = times
                .enumerate()
                .map(|(index, time)| area.lerp_inside(vec2(index as f32 / timings.len() as f32, 1.0 - time / top)));
            ui.painter().line(points.collect(), Stroke::new(1.0, colour));
            ui.label(RichText::new(format!("{mean:.2}")).color(colour));
            ui.label(faint(format!("of {budget} ms")));
            ui.end_row();
        }
    });
    ui.label(faint(format!("{:.0} frames a second", 1.0 / ui.input(|input| input.unstable_dt))));
}
