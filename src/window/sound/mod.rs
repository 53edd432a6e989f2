//! Sound: cues are placed by where they are on screen, and mixed on the device's thread. With no device it is silent.

mod synth;

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use bevy::prelude::*;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

pub use self::synth::Cue;
use super::Screen;

const MOST_VOICES: usize = 24;
/// Seconds before the same cue can sound again, so that a battle is a crackle and not a roar.
const LEAST_GAP: f32 = 0.06;
/// Cells beyond the edge of the screen at which a sound has faded out.
const EARSHOT: f32 = 14.0;

struct Voice {
    cue: Cue,
    /// Left and right.
    gains: [f32; 2],
    played: usize,
}

pub fn plugin(app: &mut App) {
    let (sender, receiver) = sync_channel(MOST_VOICES);
    // Looking for a device can take a while, and the device lasts as long as its thread.
    std::thread::spawn(|| play(receiver).ok());
    app.add_systems(
        Last,
        move |mut screen: ResMut<Screen>, time: Res<Time<Real>>, mut last: Local<[f32; Cue::ALL.len()]>| {
            send_cues(&mut screen, time.elapsed_secs(), &mut *last, &sender)
        },
    );
}

fn send_cues(screen: &mut Screen, now: f32, last: &mut [f32], sender: &SyncSender<Voice>) {
    for (cue, place) in std::mem::take(&mut screen.session.news.cues) {
        let gains =
            place.map_or([1.0; 2], |place| gains_at(screen, place)).map(|gain| gain * screen.settings.volume.powi(2));
        if screen.menu.is_none() && gains != [0.0; 2] && now - last[cue as usize] >= LEAST_GAP {
            last[cue as usize] = now;
            sender.try_send(Voice { cue, gains, played: 0 }).ok();
        }
    }
}

fn gains_at(screen: &Screen, place: Vec2) -> [f32; 2] {
    let (area, point) = (screen.view.area, screen.view.to_screen(place));
    let loudness =
        (1.0 - area.distance_to_pos(point) / screen.view.zoom / EARSHOT).max(0.0) * f32::from(screen.is_in_view(place));
    let right = ((point.x - area.left()) / area.width()).clamp(0.15, 0.85);
    [1.0 - right, right].map(|share| share.sqrt() * loudness)
}

fn play(voices: Receiver<Voice>) -> maudio::MaResult<()> {
    let (sounds, mut playing) = (Cue::ALL.map(Cue::samples), Vec::with_capacity(MOST_VOICES));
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
            frame.iter_mut().zip(voice.gains).for_each(|(channel, gain)| *channel += sample * gain);
        }
        voice.played += out.len() / 2;
        voice.played < samples.len()
    });
    out.iter_mut().for_each(|sample| *sample = sample.tanh());
}
