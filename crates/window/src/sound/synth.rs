//! Every sound is made here, from tones and filtered noise.

use std::f32::consts::TAU;

const SAMPLE_RATE: u32 = 44_100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Order,
    Refusal,
    Shot,
    Blow,
    Blast,
    Death,
    Delivery,
    Ready,
    Message,
    Alert,
    Victory,
    Defeat,
}

impl Cue {
    pub(super) const ALL: [Self; 12] = {
        use Cue::*;
        [
            Order, Refusal, Shot, Blow, Blast, Death, Delivery, Ready, Message, Alert, Victory,
            Defeat,
        ]
    };

    pub(super) fn samples(self) -> Vec<f32> {
        let mut sound = Sound(Vec::new());
        match self {
            Self::Order => sound.notes(&[587.0, 880.0], 0.045, 0.09, 0.22),
            Self::Refusal => sound.notes(&[196.0, 165.0], 0.09, 0.16, 0.3),
            Self::Shot => sound
                .noise(0.11, 0.45, 0.3)
                .tone(0.0, 0.07, (260.0, 70.0), 0.25),
            Self::Blow => sound
                .noise(0.06, 0.12, 0.4)
                .tone(0.0, 0.08, (150.0, 80.0), 0.25),
            Self::Blast => sound
                .noise(0.9, 0.035, 1.6)
                .tone(0.0, 0.6, (95.0, 32.0), 0.45),
            Self::Death => sound
                .tone(0.0, 0.35, (240.0, 70.0), 0.28)
                .noise(0.2, 0.08, 0.3),
            Self::Delivery => sound.notes(&[1568.0, 2093.0], 0.05, 0.16, 0.08),
            Self::Ready => sound.notes(&[392.0, 523.0, 659.0], 0.07, 0.25, 0.18),
            Self::Message => sound.notes(&[784.0, 587.0], 0.12, 0.5, 0.18),
            Self::Alert => sound.notes(&[659.0, 466.0, 659.0, 466.0], 0.14, 0.24, 0.34),
            Self::Victory => {
                sound.notes(&[392.0, 494.0, 587.0, 784.0, 587.0, 784.0], 0.15, 0.9, 0.24)
            }
            Self::Defeat => sound.notes(&[392.0, 349.0, 311.0, 233.0], 0.28, 1.0, 0.26),
        };
        sound.0
    }
}

struct Sound(Vec<f32>);

impl Sound {
    /// Mixes in `wave`, whose argument runs from 0 to 1 over its length. The envelope has a quick
    /// attack and decays to silence.
    fn add(&mut self, start: f32, seconds: f32, mut wave: impl FnMut(f32) -> f32) -> &mut Self {
        let [first, length] = [start, seconds].map(|time| (time * SAMPLE_RATE as f32) as usize);
        self.0.resize(self.0.len().max(first + length), 0.0);
        for (index, sample) in self.0[first..first + length].iter_mut().enumerate() {
            let passed = index as f32 / length as f32;
            *sample += wave(passed) * (index as f32 / 90.0).min(1.0) * (1.0 - passed).powi(3);
        }
        self
    }

    /// A tone that glides from one pitch to another, in hertz.
    fn tone(
        &mut self,
        start: f32,
        seconds: f32,
        (from, to): (f32, f32),
        loudness: f32,
    ) -> &mut Self {
        let mut phase = 0.0f32;
        self.add(start, seconds, |passed| {
            phase = (phase + TAU * (from + (to - from) * passed) / SAMPLE_RATE as f32) % TAU;
            loudness * (phase.sin() + 0.3 * (2.0 * phase).sin() + 0.15 * (3.0 * phase).sin())
        })
    }

    fn notes(&mut self, pitches: &[f32], gap: f32, seconds: f32, loudness: f32) -> &mut Self {
        for (index, &pitch) in pitches.iter().enumerate() {
            self.tone(index as f32 * gap, seconds, (pitch, pitch), loudness);
        }
        self
    }

    /// `brightness` runs from near 0, a rumble, to 1, a hiss.
    fn noise(&mut self, seconds: f32, brightness: f32, loudness: f32) -> &mut Self {
        let mut state = 0x2545_F491u32;
        let mut level = 0.0;
        self.add(0.0, seconds, |_| {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            level += (state as i32 as f32 / i32::MAX as f32 - level) * brightness;
            level * loudness
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_sound_is_audible_and_neither_clips_nor_clicks() {
        for cue in super::Cue::ALL {
            let samples = cue.samples();
            let peak = samples
                .iter()
                .fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.05..1.0).contains(&peak), "{cue:?} peaks at {peak}");
            assert!(
                samples[0] == 0.0 && samples[samples.len() - 1].abs() < 0.001,
                "{cue:?}"
            );
        }
    }
}
