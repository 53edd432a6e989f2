//! The levels that come with the game.

use std::sync::Arc;

use ironwill_mind::Id;
use ironwill_sim::{BuildingId, Cell, Command, Game, Level, Order, Outcome, TeamId, Tick};

#[test]
fn every_level_has_expectations_that_hold_and_gets_no_warning() {
    for name in Level::built_in() {
        let (level, warnings) = Level::check(name.as_ref()).unwrap();
        assert!(warnings.0.is_empty() && level.expectations() > 0, "{name}: {warnings}");
        let seed = level.seed;
        for verdict in Game::new(Arc::new(level), seed).examine() {
            assert!(
                verdict.failure.is_none(),
                "{name}: {}: {}",
                verdict.expectation,
                verdict.failure.unwrap_or_default()
            );
        }
    }
}

fn demo(seed: u64) -> Game {
    Game::new(Arc::new(Level::open("harvest_defend".as_ref()).unwrap()), seed)
}

#[test]
fn the_demo_left_alone_is_lost_but_only_after_the_first_waves() {
    for seed in [7, 1, 2] {
        let mut game = demo(seed);
        game.run_until(Tick::at(600.0));
        assert_eq!(game.outcome(), Outcome::Lost);
        assert!((210.0..360.0).contains(&game.tick().seconds()), "seed {seed}: {}", game.tick().seconds());
    }
}

#[test]
fn the_demo_is_won_by_a_player_who_trains_and_places_defenders() {
    for seed in [7, 1, 2] {
        let mut game = demo(seed);
        let building = BuildingId::from_index(0);
        let kind = game.level().rules.names.kinds.get("attacker").unwrap();
        game.submit(Command::Rally { building, at: Cell::new(17, 16) });
        // An unhurried player: one unit every fifteen seconds, and the idle ones sent back to the sandbags.
        while game.outcome() == Outcome::Undecided && game.tick() < Tick::at(420.0) {
            game.submit(Command::Train { building, kind });
            let idle = game.units().filter(|view| {
                view.unit.team == TeamId::PLAYER && view.unit.kind == kind && view.goal() == Some("idle")
            });
            game.submit(Command::Order {
                units: idle.map(|view| view.unit.id).collect(),
                order: Order::AttackMove(17, 16),
                force: false,
            });
            game.run_until(game.tick().after(15.0));
        }
        let left: Vec<_> = game
            .units()
            .filter(|view| view.is_alive())
            .map(|view| (&view.unit.name, Cell::of(view.body.at).to_string(), view.goal()))
            .collect();
        assert_eq!(game.outcome(), Outcome::Won, "seed {seed} at {:?}: {left:?}", game.tick());
    }
}
