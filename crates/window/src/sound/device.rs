//! The loudspeaker of a desktop. Cues are mixed on the device's thread, and with no device it is
//! silent.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::Cue;

const MAX_VOICES: usize = 24;

pub(super) struct Device(SyncSender<Voice>);

struct Voice {
    cue: Cue,
    /// Left and right.
    gains: [f32; 2],
    played: usize,
}

impl Device {
    pub fn open() -> Self {
        let (voices, receiver) = sync_channel(MAX_VOICES);
        // Looking for a device can take a while, and the device lasts as long as its thread.
        std::thread::spawn(|| run_device(receiver).ok());
        Self(voices)
    }

    pub fn play(&self, cue: Cue, gains: [f32; 2]) {
        self.0
            .try_send(Voice {
                cue,
                gains,
                played: 0,
            })
            .ok();
    }
}

fn run_device(voices: Receiver<Voice>) -> maudio::MaResult<()> {
    let sounds = Cue::ALL.map(Cue::samples);
    let mut playing = Vec::with_capacity(MAX_VOICES);
    let mut device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, out| {
            playing.extend(voices.try_iter().take(MAX_VOICES - playing.len()));
            mix(&sounds, &mut playing, out);
        })?;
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
