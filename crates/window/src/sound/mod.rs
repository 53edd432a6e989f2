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
    /// Where on the map the sound comes from.
    position: Option<Vec2>,
}

impl Cue {
    pub fn at(self, position: Vec2) -> PlayCue {
        PlayCue {
            cue: self,
            position: Some(position),
        }
    }

    pub fn everywhere(self) -> PlayCue {
        PlayCue {
            cue: self,
            position: None,
        }
    }
}
