//! The overlay's layers, and which of them are on.

use bevy_egui::egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Mind,
    Labels,
    Paths,
    Sight,
    Cover,
    Squads,
    Danger,
    Beliefs,
    Timeline,
    Speed,
    Fog,
}

impl Layer {
    /// Each with its key, its name and what it shows.
    pub const ALL: [(Self, Key, &str, &str); 11] = [
        (Self::Mind, Key::F1, "Mind", "The mind panel"),
        (Self::Labels, Key::F2, "Labels", "Each unit's goal and action"),
        (Self::Paths, Key::F3, "Paths", "Paths and target lines"),
        (Self::Sight, Key::F4, "Sight", "Sight cones"),
        (Self::Cover, Key::F5, "Cover", "Cover spots, and the side that each shelters from"),
        (Self::Squads, Key::F6, "Squads", "Squad links, and the post suggested to each member"),
        (Self::Danger, Key::F7, "Danger", "Ground that known enemies and grenades threaten"),
        (Self::Beliefs, Key::F8, "Beliefs", "The world as the selected unit knows it"),
        (Self::Timeline, Key::F9, "Timeline", "Rewind, and breakpoints"),
        (Self::Speed, Key::F11, "Speed", "What each stage of a tick takes, against its budget"),
        (Self::Fog, Key::F12, "Fog", "Hide what your side does not sense"),
    ];
}

pub struct Layers([bool; Layer::ALL.len()]);

impl Default for Layers {
    fn default() -> Self {
        Self(Layer::ALL.map(|(layer, ..)| matches!(layer, Layer::Mind | Layer::Labels | Layer::Paths)))
    }
}

impl Layers {
    pub fn shows(&self, layer: Layer) -> bool {
        self.0[layer as usize]
    }

    pub fn switch(&mut self, layer: Layer) -> &mut bool {
        &mut self.0[layer as usize]
    }
}
