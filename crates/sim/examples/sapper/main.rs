//! A game with a plugin, played inside a Bevy `App` of its own:
//! `cargo run -p ironwill-sim --example sapper`.

mod mines;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use ironwill_sim::extend::Dead;
use ironwill_sim::{Diagnostics, Game, Outcome, SimulationPlugin, Source, Tick, Unit};

fn main() -> Result<(), Diagnostics> {
    let level = Game::builder()
        .add_plugins(mines::plugin)
        .parse(Source::new("level.ron", include_str!("level.ron")))?;
    let mut app = App::new();
    app.add_plugins(SimulationPlugin::new(&Game::new(level.into(), 1)).in_schedule(Update));
    app.add_systems(
        Update,
        (announce_mines, announce_deaths)
            .chain()
            .after(SimulationPlugin::play_tick),
    );
    while Game::in_world(app.world())
        .is_some_and(|game| game.outcome() == Outcome::Undecided && game.tick() < Tick::at(60.0))
    {
        app.update();
    }
    Ok(())
}

fn announce_mines(
    now: Res<Tick>,
    layers: Query<(&Unit, &mines::MinesLaid), Changed<mines::MinesLaid>>,
) {
    for (unit, laid) in &layers {
        println!("{} {} has laid mine {}", *now, unit.name, laid.0);
    }
}

fn announce_deaths(now: Res<Tick>, fallen: Query<&Unit, Added<Dead>>) {
    for unit in &fallen {
        println!("{} {} has died", *now, unit.name);
    }
}
