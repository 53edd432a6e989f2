//! The loudspeaker of a browser. The page mixes the cues, from the first click on.

use super::Cue;
use crate::page;

pub(super) struct Device;

impl Device {
    pub fn open() -> Self {
        for cue in Cue::ALL {
            page::load_sound(cue as usize, &cue.samples());
        }
        Self
    }

    pub fn play(&self, cue: Cue, [left, right]: [f32; 2]) {
        page::play_sound(cue as usize, left, right);
    }
}
