//! The same level, seed and commands give the same game.

use std::sync::Arc;

use ironwill_sim::{Game, Level, Tick};

fn hash_at(level: &Arc<Level>, seed: u64, seconds: f64) -> u64 {
    let mut game = Game::new(level.clone(), seed);
    game.run_until(Tick::at(seconds));
    game.hash()
}

#[test]
fn the_same_seed_gives_the_same_game_and_another_does_not() {
    let level = Arc::new(Level::open("exhibition".as_ref()).unwrap());
    assert_eq!(hash_at(&level, 1, 25.0), hash_at(&level, 1, 25.0));
    let health = |seed| {
        let mut game = Game::new(level.clone(), seed);
        game.run_until(Tick::at(25.0));
        game.units().map(|view| view.body.health).collect::<Vec<_>>()
    };
    assert_ne!(health(1), health(2));
}

/// Restoring lays the entities out afresh, so this also shows that nothing depends on their order.
#[test]
fn a_game_that_is_restored_at_every_tick_stays_the_same() {
    for (name, seconds) in [("exhibition", 30.0), ("house", 20.0), ("harvest_defend", 50.0), ("room_clearing", 20.0)] {
        let level = Arc::new(Level::open(name.as_ref()).unwrap());
        let (mut straight, mut restored) = (Game::new(level.clone(), 3), Game::new(level, 3));
        while straight.tick() < Tick::at(seconds) {
            straight.step();
            restored.restore(&restored.snapshot());
            restored.step();
            assert_eq!(straight.hash(), restored.hash(), "{name} at {:?}", straight.tick());
        }
    }
}
