//! The Skirmish page's choice of a generated map.

use std::sync::Arc;

use bevy_egui::egui::Ui;
use ironwill_documents::first_line;
use ironwill_engine::GameBuilder;
use ironwill_lab::MapRecipe;

use super::catalogue::Listing;
use crate::look::widgets::{faint, title};
use crate::platform::unix_seconds;

const LANDSCAPES: [&str; 4] = ["open", "rivers", "ruins", "islands"];
/// Seeds are kept short, so that a map's name is easy to pass on.
const SEEDS: u64 = 10_000;

pub(super) struct RandomMap {
    landscape: &'static str,
    teams: u8,
    seed: u64,
    pub listing: Listing,
}

impl RandomMap {
    pub fn new(builder: &GameBuilder) -> Self {
        let seed = unix_seconds() % SEEDS;
        Self::of(
            builder,
            LANDSCAPES[seed as usize % LANDSCAPES.len()],
            2,
            seed,
        )
    }

    fn of(builder: &GameBuilder, landscape: &'static str, teams: u8, seed: u64) -> Self {
        let name = format!("{landscape}:{teams}");
        let recipe = name
            .parse::<MapRecipe>()
            .map_err(|mistake| mistake.to_string());
        let level = recipe.and_then(|recipe| {
            builder
                .parse(recipe.source(seed))
                .map(Arc::new)
                .map_err(first_line)
        });
        Self {
            landscape,
            teams,
            seed,
            listing: Listing {
                name: name.into(),
                level,
                picture: None,
            },
        }
    }

    pub fn choose(&mut self, ui: &mut Ui, builder: &GameBuilder) {
        let before = (self.landscape, self.teams, self.seed);
        let (mut landscape, mut teams, mut seed) = before;
        ui.horizontal(|ui| {
            ui.label(faint("A random map"));
            for other in LANDSCAPES {
                ui.selectable_value(&mut landscape, other, title(other));
            }
            ui.separator();
            for count in 2..=4 {
                ui.selectable_value(&mut teams, count, format!("{count} teams"));
            }
            ui.separator();
            seed += u64::from(ui.button("Another").clicked());
        });
        if (landscape, teams, seed) != before {
            *self = Self::of(builder, landscape, teams, seed);
        }
    }
}
