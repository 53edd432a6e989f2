//! Short lines for the player, which go away by themselves.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::window::frame::{Pass, RootUi};
use crate::window::platform::IS_BROWSER;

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
    /// Those that are true only once a browser has stored what has been written.
    promised: Vec<String>,
    /// Each with the time at which it came up.
    shown: Vec<(String, f64)>,
}

impl Notices {
    pub fn tell(&mut self, notice: impl Into<String>) {
        self.waiting.push(notice.into());
    }

    /// For a notice that something has been written.
    pub fn tell_once_stored(&mut self, notice: String) {
        if IS_BROWSER { &mut self.promised } else { &mut self.waiting }.push(notice);
    }

    /// The browser has stored all that was written, or has failed to. True if a notice was waiting for the former.
    #[cfg(target_arch = "wasm32")]
    pub fn tell_of_storing(&mut self, is_stored: bool) -> bool {
        let promised = std::mem::take(&mut self.promised);
        let was_waiting = !promised.is_empty();
        if is_stored {
            self.waiting.extend(promised);
        } else if was_waiting {
            self.tell("The browser has not stored that as it was meant to");
        }
        is_stored && was_waiting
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
