//! Cues are placed by where they are on screen, and mixed on the device's thread. With no device it is silent.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use bevy::prelude::*;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::{Cue, PlayCue};
use crate::window::settings::Settings;
use crate::window::states::Screen;
use crate::window::view::{FogOfWar, View};

const MOST_VOICES: usize = 24;
/// Seconds before the same cue can sound again, so that a battle is a crackle and not a roar.
const LEAST_GAP: f32 = 0.06;
/// Cells beyond the edge of the screen at which a sound has faded out.
const EARSHOT: f32 = 14.0;

pub(in crate::window) fn plugin(app: &mut App) {
    let (voices, receiver) = sync_channel(MOST_VOICES);
    // Looking for a device can take a while, and the device lasts as long as its thread.
    std::thread::spawn(|| play(receiver).ok());
    app.insert_resource(Speaker { voices, last_sounded: default() });
    app.add_systems(Last, send_cues);
}

#[derive(Resource)]
struct Speaker {
    voices: SyncSender<Voice>,
    /// Real seconds, for each cue.
    last_sounded: [f32; Cue::ALL.len()],
}

struct Voice {
    cue: Cue,
    /// Left and right.
    gains: [f32; 2],
    played: usize,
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
    // Not a run condition, which would leave the backdrop's last cues to sound as the menu closes.
    if *screen.get() == Screen::Menu {
        cues.clear();
    }
    let now = time.elapsed_secs();
    for &PlayCue { cue, place } in cues.read() {
        let gains = match place {
            Some(place) if !fog.is_in_view(place) => continue,
            Some(place) => gains_at(&view, place),
            None => [1.0; 2],
        };
        let gains = gains.map(|gain| gain * settings.volume().powi(2));
        if gains != [0.0; 2] && now - speaker.last_sounded[cue as usize] >= LEAST_GAP {
            speaker.last_sounded[cue as usize] = now;
            speaker.voices.try_send(Voice { cue, gains, played: 0 }).ok();
        }
    }
}

fn gains_at(view: &View, place: Vec2) -> [f32; 2] {
    let area = view.area();
    let point = view.to_screen(place);
    let loudness = (1.0 - area.distance_to_pos(point) / view.zoom() / EARSHOT).max(0.0);
    let right = ((point.x - area.left()) / area.width()).clamp(0.15, 0.85);
    [1.0 - right, right].map(|share| share.sqrt() * loudness)
}

fn play(voices: Receiver<Voice>) -> maudio::MaResult<()> {
    let sounds = Cue::ALL.map(Cue::samples);
    let mut playing = Vec::with_capacity(MOST_VOICES);
    let mut device =
        DeviceBuilder::playback().f32().playback_channels(2).sample_rate(SampleRate::Sr44100).with_callback(
            move |_, out| {
                playing.extend(voices.try_iter().take(MOST_VOICES - playing.len()));
                mix(&sounds, &mut playing, out);
            },
        )?;
    device.device_start()?;
    loop {
        std::thread::park();
    }
}

fn mix(sounds: &[Vec<f32>], playing: &mut Vec<Voice>, out: &mut [f32]) {
    out.fill(0.0);
    playing.retain_mut(|voice| {
        let samples = &sounds[voice.cue as usize];
        for (frame, sample) in out.chunks_exact_mut(2).zip(&samples[voice.played..]) {
            frame[0] += sample * voice.gains[0];
            frame[1] += sample * voice.gains[1];
        }
        voice.played += out.len() / 2;
        voice.played < samples.len()
    });
    for sample in out {
        *sample = sample.tanh();
    }
}
