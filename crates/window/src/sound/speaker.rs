//! Cues are placed by where they are on screen, and handed to the device.

use bevy::prelude::*;

use super::device::Device;
use super::{Cue, PlayCue};
use crate::settings::Settings;
use crate::states::Screen;
use crate::view::{FogOfWar, View};

/// Seconds before the same cue can play again, so that a battle does not become one loud noise.
const COOLDOWN_SECONDS: f32 = 0.06;
/// Cells beyond the edge of the screen at which a sound has faded out.
const FADE_DISTANCE: f32 = 14.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Speaker {
        device: Device::open(),
        last_played: default(),
    });
    app.add_systems(Last, send_cues);
}

#[derive(Resource)]
struct Speaker {
    device: Device,
    /// When each cue was last played, in real seconds.
    last_played: [f32; Cue::ALL.len()],
}

fn send_cues(
    mut cues: MessageReader<PlayCue>,
    mut speaker: ResMut<Speaker>,
    screen: Res<State<Screen>>,
    time: Res<Time<Real>>,
    settings: Res<Settings>,
    view: Res<View>,
    fog: FogOfWar,
) {
    // A run condition would leave the backdrop's last cues queued, to be played as the menu closes.
    if *screen.get() == Screen::Menu {
        cues.clear();
    }
    let now = time.elapsed_secs();
    for &PlayCue { cue, position } in cues.read() {
        let gains = match position {
            Some(position) if !fog.is_in_view(position) => continue,
            Some(position) => gains_at(&view, position),
            None => [1.0; 2],
        };
        let gains = gains.map(|gain| gain * settings.volume.powi(2));
        if gains != [0.0; 2] && now - speaker.last_played[cue as usize] >= COOLDOWN_SECONDS {
            speaker.last_played[cue as usize] = now;
            speaker.device.play(cue, gains);
        }
    }
}

fn gains_at(view: &View, position: Vec2) -> [f32; 2] {
    let area = view.area();
    let point = view.to_screen(position);
    let loudness = (1.0 - area.distance_to_pos(point) / view.zoom() / FADE_DISTANCE).max(0.0);
    let right = ((point.x - area.left()) / area.width()).clamp(0.15, 0.85);
    [1.0 - right, right].map(|share| share.sqrt() * loudness)
}
