//! The layers that the player switches on and off. Each is declared beside what it shows.

use bevy::prelude::*;
use bevy_egui::egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    pub name: &'static str,
    /// The layer's default key. Layers are listed in the order of their keys.
    pub key: Key,
    pub about: &'static str,
    pub starts_on: bool,
}

impl Layer {
    /// The layer's name in files and in the console.
    pub fn word(self) -> String {
        self.name.to_lowercase()
    }
}

pub trait AddLayer {
    /// Gives the layer its key, its line in the list of layers, and its word in the console and the
    /// settings.
    fn add_layer(&mut self, layer: Layer);
}

impl AddLayer for App {
    fn add_layer(&mut self, layer: Layer) {
        let mut layers = self.world_mut().get_resource_or_init::<Layers>();
        layers.0.push((layer, layer.starts_on));
        layers.0.sort_by_key(|(layer, _)| layer.key);
    }
}

/// Every layer, and whether it is on.
#[derive(Resource, Default)]
pub struct Layers(Vec<(Layer, bool)>);

impl Layers {
    pub fn all(&self) -> Vec<Layer> {
        self.0.iter().map(|&(layer, _)| layer).collect()
    }

    pub fn shows(&self, layer: Layer) -> bool {
        self.0.iter().any(|&(own, on)| on && own.name == layer.name)
    }

    pub fn set(&mut self, layer: Layer, on: bool) {
        if let Some((_, is_on)) = self.0.iter_mut().find(|(own, _)| own.name == layer.name) {
            *is_on = on;
        }
    }

    pub fn toggle(&mut self, layer: Layer) {
        self.set(layer, !self.shows(layer));
    }
}

/// A run condition: whether `layer` is on.
pub fn shows(layer: Layer) -> impl Fn(Res<Layers>) -> bool + Clone {
    move |layers| layers.shows(layer)
}
