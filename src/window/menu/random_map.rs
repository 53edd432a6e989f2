//! The Skirmish page's choice of a generated map.

use std::sync::Arc;

use bevy_egui::egui::Ui;
use ironwill_lab::Recipe;
use ironwill_sim::GameBuilder;

use super::catalogue::Listing;
use crate::window::look::widgets::{faint, title};
use crate::window::platform::seconds_since_1970;
use ironwill_documents::first_line;

const LANDS: [&str; 4] = ["open", "rivers", "ruins", "islands"];
/// Seeds are kept short, so that a map's name is easy to pass on.
const SEEDS: u64 = 10_000;

pub(super) struct RandomMap {
    land: &'static str,
    teams: u8,
    seed: u64,
    pub listing: Listing,
}

impl RandomMap {
    pub fn new(builder: &GameBuilder) -> Self {
        let seed = seconds_since_1970() % SEEDS;
        Self::of(builder, LANDS[seed as usize % LANDS.len()], 2, seed)
    }

    fn of(builder: &GameBuilder, land: &'static str, teams: u8, seed: u64) -> Self {
        let name = format!("{land}:{teams}");
        let recipe = name.parse::<Recipe>().map_err(|mistake| mistake.to_string());
        let level = recipe.and_then(|recipe| builder.parse(recipe.source(seed)).map(Arc::new).map_err(first_line));
        Self { land, teams, seed, listing: Listing { name: name.into(), level, picture: None } }
    }

    pub fn choose(&mut self, ui: &mut Ui, builder: &GameBuilder) {
        let before = (self.land, self.teams, self.seed);
        let (mut land, mut teams, mut seed) = before;
        ui.horizontal(|ui| {
            ui.label(faint("A random map"));
            for other in LANDS {
                ui.selectable_value(&mut land, other, title(other));
            }
            ui.separator();
            for count in 2..=4 {
                ui.selectable_value(&mut teams, count, format!("{count} teams"));
            }
            ui.separator();
            seed += u64::from(ui.button("Another").clicked());
        });
        if (land, teams, seed) != before {
            *self = Self::of(builder, land, teams, seed);
        }
    }
}
