//! The same level, seed and commands give the same game.

use std::sync::Arc;

use ironwill_engine::{Game, History, Stored};
use ironwill_level::Level;
use ironwill_rules::Tick;

use crate::story::{field, level_text, load};

fn hash_at(level: &Arc<Level>, seed: u64, seconds: f64) -> u64 {
    let mut game = Game::new(level.clone(), seed);
    game.run_until(Tick::at(seconds));
    game.hash()
}

#[test]
fn the_same_seed_gives_the_same_game_and_another_does_not() {
    let level = Arc::new(Game::builder().open("exhibition".as_ref()).unwrap());
    assert_eq!(hash_at(&level, 1, 25.0), hash_at(&level, 1, 25.0));
    let health = |seed| {
        let mut game = Game::new(level.clone(), seed);
        game.run_until(Tick::at(25.0));
        game.units()
            .map(|view| view.body.health)
            .collect::<Vec<_>>()
    };
    assert_ne!(health(1), health(2));
}

/// Restoring respawns the entities, so this also shows that nothing depends on their order.
#[test]
fn a_game_that_is_restored_at_every_tick_stays_the_same() {
    for (name, seconds) in [
        ("exhibition", 30.0),
        ("house", 20.0),
        ("harvest_defend", 50.0),
        ("room_clearing", 20.0),
    ] {
        let level = Arc::new(Game::builder().open(name.as_ref()).unwrap());
        let mut straight = Game::new(level.clone(), 3);
        let mut restored = Game::new(level, 3);
        while straight.tick() < Tick::at(seconds) {
            straight.step();
            restored.restore(&restored.snapshot());
            restored.step();
            assert_eq!(
                straight.hash(),
                restored.hash(),
                "{name} at {:?}",
                straight.tick()
            );
        }
    }
}

/// Between them, the recipes have statuses, attributes, riders and fields.
#[test]
fn a_recipe_that_is_saved_and_opened_again_and_again_stays_the_same() {
    for recipe in [
        include_str!("../../../../docs/recipes/ants.ron"),
        include_str!("../../../../docs/recipes/cloak.ron"),
        include_str!("../../../../docs/recipes/ferry.ron"),
        include_str!("../../../../docs/recipes/fire.ron"),
    ] {
        let [mut straight, mut restored] =
            [load(recipe), load(recipe)].map(|level| Game::new(level, 3));
        while straight.tick() < Tick::at(25.0) {
            straight.step();
            let mut snapshot = restored.snapshot();
            if straight.tick().0.is_multiple_of(85) {
                let bytes = Stored::Save(snapshot.into()).to_bytes().unwrap();
                let Ok(Stored::Save(opened)) =
                    Game::builder().stored_from_bytes("recipe.save", &bytes)
                else {
                    panic!("the save does not open");
                };
                snapshot = *opened;
            }
            restored.restore(&snapshot);
            restored.step();
            assert_eq!(
                straight.hash(),
                restored.hash(),
                "{} at {:?}",
                straight.level().name,
                straight.tick()
            );
        }
    }
}

/// Blue sees red all the time, so the trigger must never fire.
#[test]
fn a_trigger_sees_the_same_after_a_resume_or_a_rewind() {
    let fields = r#"units: [(kind: "harvester", team: "blue", at: (2, 0), facing: East, ai: false), (kind: "builder", team: "red", at: (5, 0), ai: false)],
        triggers: [(when: [Survive(1), Not(Sees("red"))], units: [(kind: "attacker", team: "red", at: (15, 0), name: "ambush")])]"#;
    let mut history = History::new(Game::new(load(&level_text(&field(16, 2), fields)), 1));
    (0..45).for_each(|_| history.step());
    let straight = history.game().hash();
    history.seek(Tick(30));
    let mut resumed = Game::from_snapshot(&history.game().snapshot());
    resumed.run_until(Tick(45));
    history.seek(Tick(45));
    assert_eq!([resumed.hash(), history.game().hash()], [straight; 2]);
    assert!(resumed.unit_named("ambush").is_none());
}

#[test]
fn a_restored_unit_has_its_friends_in_view_before_any_tick() {
    let fields = r#"units: [(kind: "harvester", team: "blue", at: (0, 0), facing: East, ai: false), (kind: "builder", team: "blue", at: (3, 0), ai: false)]"#;
    let restored =
        Game::from_snapshot(&Game::new(load(&level_text(&field(6, 1), fields)), 1).snapshot());
    assert_eq!(restored.units().next().unwrap().in_view().len(), 1);
}

#[test]
fn a_restarted_game_is_the_same_as_a_new_one() {
    let open = |name: &str| Arc::new(Game::builder().open(name.as_ref()).unwrap());
    let mut game = Game::new(open("exhibition"), 1);
    game.run_until(Tick::at(20.0));
    for name in [
        "wildlife",
        "capture_the_flag",
        "colony",
        "colony",
        "harvest_defend",
    ] {
        let level = open(name);
        game.restart(level.clone(), 2);
        game.run_until(Tick::at(30.0));
        assert_eq!(game.hash(), hash_at(&level, 2, 30.0), "{name}");
    }
}
