//! Short lines for the player, which go away by themselves.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::window::frame::{Pass, RootUi};

/// Seconds for which a notice shows.
const SECONDS: f64 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>();
    app.add_systems(EguiPrimaryContextPass, renew.in_set(Pass::Prepare));
}

#[derive(Resource, Default)]
pub struct Notices {
    /// Those that have not been shown yet.
    waiting: Vec<String>,
    /// Each with the time at which it came up.
    shown: Vec<(String, f64)>,
}

impl Notices {
    pub fn tell(&mut self, notice: impl Into<String>) {
        self.waiting.push(notice.into());
    }

    pub fn shown(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().map(|(notice, _)| notice.as_str())
    }

    pub fn take_waiting(&mut self) -> Vec<String> {
        std::mem::take(&mut self.waiting)
    }
}

fn renew(ui: Res<RootUi>, mut notices: ResMut<Notices>) {
    let now = ui.input(|input| input.time);
    for notice in notices.take_waiting() {
        notices.shown.retain(|(other, _)| *other != notice);
        notices.shown.push((notice, now));
    }
    notices.shown.retain(|(_, since)| now - since < SECONDS);
}

/// As much of an error as a notice has room for.
pub fn first_line(error: impl ToString) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}
