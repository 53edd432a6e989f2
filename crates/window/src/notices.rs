//! Short lines for the player, which go away by themselves.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::frame::{Pass, RootUi};
use crate::platform::IS_BROWSER;

/// Seconds for which a notice shows.
const SECONDS: f64 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>();
    app.add_systems(EguiPrimaryContextPass, update.in_set(Pass::Prepare));
}

#[derive(Resource, Default)]
pub struct Notices {
    /// Notices that have not been shown yet.
    waiting: Vec<String>,
    /// Notices that become true only once the browser has stored what was written.
    awaiting_storage: Vec<String>,
    /// The notices on screen, each with the time at which it appeared.
    shown: Vec<(String, f64)>,
}

impl Notices {
    pub fn notify(&mut self, notice: impl Into<String>) {
        self.waiting.push(notice.into());
    }

    /// Shows a notice about a written file, once the file is really stored.
    pub fn notify_once_stored(&mut self, notice: String) {
        if IS_BROWSER {
            &mut self.awaiting_storage
        } else {
            &mut self.waiting
        }
        .push(notice);
    }

    /// Call this when the browser has stored all writes, or has failed to. Returns true if it
    /// succeeded and a notice was waiting for that.
    #[cfg(target_arch = "wasm32")]
    pub fn report_storage_result(&mut self, is_stored: bool) -> bool {
        let awaiting_storage = std::mem::take(&mut self.awaiting_storage);
        let was_waiting = !awaiting_storage.is_empty();
        if is_stored {
            self.waiting.extend(awaiting_storage);
        } else if was_waiting {
            self.notify("The browser has not stored that as it was meant to");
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

fn update(ui: Res<RootUi>, mut notices: ResMut<Notices>) {
    let now = ui.input(|input| input.time);
    for notice in notices.take_waiting() {
        notices.shown.retain(|(other, _)| *other != notice);
        notices.shown.push((notice, now));
    }
    notices.shown.retain(|(_, since)| now - since < SECONDS);
}
