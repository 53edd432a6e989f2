//! The commander. `benches/commanders.rs` measures how often each kind beats the one below.

use std::sync::Arc;

use ironwill_engine::Game;
use ironwill_level::{Level, Piece, Revision};
use ironwill_map::Cell;
use ironwill_rules::{TeamId, Tick};

use crate::story::Story;

fn fords(commander: &str) -> Level {
    let level = Game::builder().open("fords".as_ref()).unwrap();
    level
        .revised(&Revision::Commander(
            level.team_names.get("red").unwrap(),
            level.rules.names.commanders.get(commander),
        ))
        .unwrap()
}

#[test]
fn it_scouts_trains_builds_defends_expands_and_attacks() {
    let level = fords("hard");
    let level = level
        .revised(&Revision::Commander(
            TeamId::PLAYER,
            level.rules.names.commanders.get("normal"),
        ))
        .unwrap();
    let mut story = Story::of(Arc::new(level), 1);
    let steps = story.play(600.0).names("", "commander_action");
    for step in [
        "send_scout",
        "save_for_attacker",
        "train_attacker",
        "place_house",
        "place_tower",
        "place_base",
        "meet_the_intruder",
        "march_on_their_base",
    ] {
        assert!(steps.contains(&step), "{step}");
    }
}

#[test]
fn what_its_team_has_not_sensed_changes_nothing_that_it_does() {
    let plain = fords("hard");
    let marksman = Piece::Unit(
        plain.rules.names.kinds.get("marksman").unwrap(),
        TeamId::PLAYER,
    );
    let armed = (0..5).fold(plain.clone(), |level, x| {
        level
            .revised(&Revision::Add(marksman, Cell::new(x, 20)))
            .unwrap()
    });
    let rankings_before_contact = |level: Level| {
        let mut game = Game::new(Arc::new(level), 1);
        let mut rankings = Vec::new();
        while game.teams()[game.commanders()[0].team]
            .knowledge
            .contacts()
            .is_empty()
        {
            game.step();
            rankings.push(game.commanders()[0].mind.ranking().to_vec());
        }
        rankings
    };
    let plain = rankings_before_contact(plain);
    let armed = rankings_before_contact(armed);
    assert!(plain.len().min(armed.len()) > 150 && plain.iter().zip(&armed).all(|(a, b)| a == b));
}

#[test]
fn a_saved_game_goes_on_as_it_would_have() {
    let mut game = Game::new(Arc::new(fords("hard")), 3);
    let mut resumed = Game::from_snapshot(&game.snapshot());
    while game.tick() < Tick::at(60.0) {
        game.run_until(Tick(game.tick().0 + 7));
        resumed.run_until(game.tick());
        resumed = Game::from_snapshot(&resumed.snapshot());
    }
    assert_eq!(resumed.hash(), game.hash());
}
