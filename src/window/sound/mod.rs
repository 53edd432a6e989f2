//! Sound. Any feature can ask for a cue; the speaker plays it.

#[cfg_attr(target_arch = "wasm32", path = "web_audio.rs")]
mod device;
pub(super) mod speaker;
mod synth;

use bevy::prelude::*;

pub use self::synth::Cue;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PlayCue>();
}

#[derive(Message)]
pub struct PlayCue {
    pub cue: Cue,
    /// Where on the map it comes from.
    place: Option<Vec2>,
}

impl Cue {
    pub fn at(self, place: Vec2) -> PlayCue {
        PlayCue { cue: self, place: Some(place) }
    }

    pub fn everywhere(self) -> PlayCue {
        PlayCue { cue: self, place: None }
    }
}
