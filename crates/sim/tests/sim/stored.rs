//! Saves and replays as releases wrote them. They must open, whole, in every later one.

use std::path::PathBuf;

use bevy_app::App;
use ironwill_sim::extend::*;
use ironwill_sim::history::{Replay, Stored};
use ironwill_sim::{Game, GameBuilder, Snapshot, Tick};
use serde_json::Value;

use crate::state_json;

const FORMATS: [u32; 3] = [1, 2, 3];

fn path(format: u32, name: &str) -> PathBuf {
    format!(
        "{}/../../tests/stored/{format}/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
    .into()
}

pub fn save(builder: &GameBuilder, format: u32) -> Snapshot {
    let Some(Ok(Stored::Save(save))) = builder.read_stored(&path(format, "siege.save")) else {
        panic!("it is a save")
    };
    *save
}

fn replay(builder: &GameBuilder, format: u32) -> Replay {
    match builder.read_stored(&path(format, "siege.replay")).unwrap() {
        Ok(Stored::Replay(replay)) => replay,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_is_as_it_was(game: &Game, format: u32, name: &str) {
    let mut expected: Value =
        serde_json::from_slice(&std::fs::read(path(format, name)).unwrap()).unwrap();
    if format < 3 {
        // Those releases wrote down what a group had measured at its last thought. That follows from the world, and is now read from it.
        for list in ["squads", "commanders"] {
            for group in expected[list].as_array_mut().unwrap() {
                group["mind"].as_object_mut().unwrap().remove("measures");
            }
        }
    }
    assert_eq!(
        state_json::contains(&state_json::of(game), &expected),
        Ok(()),
        "{name} of format {format}"
    );
}

/// Simulates a later release. Its new measures move the ids of nearly all the others.
fn additions(app: &mut App) {
    app.add_gauge("walked", |senses, _| senses.body.walked)
        .add_measure("zeal", |_| 1.0);
    app.add_measures("{}.far", |_, _: ironwill_mind::TargetId| 2.0);
    app.add_order(
        "salute",
        OrderRule::new(|request| Ok(request.a_cell_each())),
    );
    app.add_aimless_verb("Salute", |_, _, (): &()| Progress::Done);
    app.save_resource::<Morale>("morale");
}

#[derive(bevy_ecs::prelude::Resource, Default, serde::Serialize, serde::Deserialize)]
struct Morale(f32);

fn builders() -> [GameBuilder; 2] {
    [Game::builder(), Game::builder().add_plugins(additions)]
}

#[test]
fn the_stored_game_holds_all_that_a_game_can() {
    let (mut history, _) = replay(&Game::builder(), 1).into_history();
    history.seek(history.end());
    let game = history.game();
    let salt = game
        .level()
        .rules
        .mind
        .vocabulary()
        .measures
        .get("stock.salt")
        .expect("an edit has added it");
    assert!(game.commanders().len() == 2 && !game.gunfire().grenades.is_empty());
    assert!(
        game.squads()
            .iter()
            .any(|squad| squad.mind.plan().len() > 1 && squad.roles.len() > 1)
    );
    assert!(
        game.buildings()
            .iter()
            .any(|(_, site)| !site.is_built() && site.progress() > 0.0)
    );
    assert!(
        game.buildings()
            .iter()
            .any(|(_, building)| building.queue.len() > 1)
    );
    assert!(game.teams().iter().any(|(_, team)| team.delegated));
    assert!(
        game.units().any(|view| view.mind.is_searching())
            && game.units().any(|view| !view.is_alive())
    );
    assert!(
        game.units()
            .any(|view| view.board.overridden(salt) == Some(7.0))
    );
    assert!(
        game.units().any(|view| view.thoughts().is_some())
            && game.units().any(|view| !view.board.queued().is_empty())
    );
}

#[test]
fn a_save_opens_whole_and_plays_on_whatever_has_been_added() {
    for (builder, format) in builders()
        .iter()
        .flat_map(|builder| FORMATS.map(|format| (builder, format)))
    {
        let mut game = Game::from_snapshot(&save(builder, format));
        assert_is_as_it_was(&game, format, "siege.save.json");
        assert_eq!(
            game.level()
                .rules
                .mind
                .goal(game.level().rules.mind.goals().get("patrol").unwrap())
                .weight,
            0.3
        );
        let units = game.units().count();
        game.run_until(Tick::at(30.0));
        assert!(
            game.buildings().iter().nth(4).unwrap().1.progress() > 0.4
                && game.units().count() >= units + 3
        );
    }
}

#[test]
fn a_replay_can_be_watched_to_its_end_whatever_has_been_added() {
    for (builder, format) in builders()
        .iter()
        .flat_map(|builder| FORMATS.map(|format| (builder, format)))
    {
        let (mut history, _) = replay(builder, format).into_history();
        // This is before its second keyframe, so the belief comes from a command that was played
        // again.
        history.seek(Tick(100));
        let salt = history
            .game()
            .level()
            .rules
            .mind
            .vocabulary()
            .measures
            .get("stock.salt")
            .unwrap();
        assert_eq!(
            history
                .game()
                .unit_named("miner-2")
                .unwrap()
                .board
                .overridden(salt),
            Some(7.0)
        );
        history.seek(history.end());
        assert_is_as_it_was(history.game(), format, "siege.replay.json");
    }
}

#[test]
fn a_replay_that_is_played_differently_says_so_and_still_ends_as_it_did() {
    fn pacifism(app: &mut App) {
        app.add_sensor("Enemy", |_, (): &()| None);
    }
    for format in FORMATS {
        let (mut history, divergence) =
            replay(&Game::builder().add_plugins(pacifism), format).into_history();
        assert!(divergence.is_some());
        history.seek(history.end());
        assert_is_as_it_was(history.game(), format, "siege.replay.json");
    }
}

#[test]
fn what_is_opened_can_be_written_again_without_loss() {
    let rewritten = |stored: Stored| {
        Game::builder()
            .stored_from_bytes("file", &stored.to_bytes().unwrap())
            .unwrap()
    };
    let original = save(&Game::builder(), 1);
    let Stored::Save(again) = rewritten(Stored::Save(original.clone().into())) else {
        panic!("it was a save")
    };
    assert_eq!(again.hash(), original.hash());
    let original = replay(&Game::builder(), 1);
    let Stored::Replay(again) = rewritten(Stored::Replay(original.clone())) else {
        panic!("it was a replay")
    };
    let ending = |replay: &Replay| {
        let (game, divergence) = replay.play(|_| {});
        (game.hash(), divergence)
    };
    assert_eq!(ending(&again), ending(&original));
}

#[test]
fn claims_and_the_minds_of_buildings_open_whole() {
    for builder in builders() {
        let Some(Ok(Stored::Save(save))) = builder.read_stored(&path(3, "minds.save")) else {
            panic!("it is a save")
        };
        let mut game = Game::from_snapshot(&save);
        assert_is_as_it_was(&game, 3, "minds.save.json");
        // The mint is 3 seconds into a step of 5, and two benches seat two.
        game.run_until(Tick::at(6.5));
        let gold = game.level().rules.names.resources.get("gold").unwrap();
        assert_eq!(game.teams().iter().next().unwrap().1.stock(gold), 11);
        assert_eq!(
            game.units()
                .filter(|view| view.goal() == Some("rest"))
                .count(),
            2
        );
    }
}
