//! Rewinding, saved games and replays.

use std::sync::Arc;

use ironwill_engine::{Command, Game, History, Stored};
use ironwill_level::Tweak;
use ironwill_mind::Id;
use ironwill_rules::{MindKind, Order, Tick, UnitId};

use crate::story::{field, level_text, load};

fn exhibition() -> Game {
    Game::new(
        Arc::new(Game::builder().open("exhibition".as_ref()).unwrap()),
        1,
    )
}

fn retreat() -> Command {
    Command::Order {
        units: (0..4).map(UnitId::from_index).collect(),
        order: Order::Move(1, 1),
        force: true,
    }
}

/// The hash at each tick of 20 seconds, with an order at 8.
fn play(history: &mut History) -> Vec<u64> {
    let mut hashes = vec![history.game().hash()];
    while history.game().tick() < Tick::at(20.0) {
        if history.game().tick() == Tick::at(8.0) {
            history.submit(retreat());
        }
        history.step();
        hashes.push(history.game().hash());
    }
    hashes
}

fn round_trip(stored: Stored) -> Stored {
    Game::builder()
        .stored_from_bytes("file", &stored.to_bytes().unwrap())
        .unwrap()
}

#[test]
fn any_earlier_tick_comes_back_exactly_even_when_memory_is_short() {
    for limit in [usize::MAX, 400_000] {
        let mut history = History::new(exhibition()).with_limit(limit);
        let hashes = play(&mut history);
        assert!(history.bytes() <= limit);
        for tick in [599, 0, 241, 240, 239, 600, 1, 333, 334, 90] {
            history.seek(Tick(tick));
            assert_eq!(history.game().hash(), hashes[tick as usize], "tick {tick}");
        }
    }
}

#[test]
fn an_order_after_a_rewind_starts_a_new_future_and_an_edit_keeps_the_later_orders() {
    let obeys_after = |command: fn(&Game) -> Command| {
        let mut history = History::new(exhibition());
        play(&mut history);
        history.seek(Tick::at(5.0));
        history.submit(command(history.game()));
        assert!(
            history.end() == Tick::at(5.0)
                && history
                    .records()
                    .iter()
                    .all(|record| record.tick < Tick::at(5.0))
        );
        (0..100).for_each(|_| history.step());
        history.game().units().next().unwrap().goal() == Some("obey")
    };
    assert!(!obeys_after(|_| Command::Hurt {
        unit: UnitId::from_index(9),
        share: 0.1
    }));
    assert!(obeys_after(|game| {
        let edited = game
            .level()
            .tweaked(&Tweak::Weight {
                whose: MindKind::Squad,
                goal: "travel".into(),
                weight: 0.4,
            })
            .unwrap();
        Command::Edit(edited.files.into())
    }));
}

fn resumes_the_same(mut game: Game, ready: fn(&Game) -> bool) {
    while !ready(&game) {
        assert!(game.tick() < Tick::at(60.0));
        game.step();
    }
    let Stored::Save(snapshot) = round_trip(Stored::Save(game.snapshot().into())) else {
        panic!("it was a save")
    };
    let mut resumed = Game::from_snapshot(&snapshot);
    let stop = game.tick().after(20.0);
    [&mut game, &mut resumed]
        .into_iter()
        .for_each(|game| game.run_until(stop));
    assert_eq!(resumed.hash(), game.hash());
}

#[test]
fn a_save_with_a_grenade_in_the_air_resumes_to_the_same_hash() {
    resumes_the_same(exhibition(), |game| !game.gunfire().grenades.is_empty());
}

#[test]
fn a_save_with_a_search_under_way_resumes_to_the_same_hash() {
    let fields = r#"rules: (tuning: (search_budget: 5)), buildings: [(kind: "base", team: "blue", at: (0, 0))],
        deposits: [(resource: "gold", at: (11, 1), amount: 99)], units: [(kind: "attacker", team: "blue", at: (4, 1), count: 2)],
        orders: [(after: 1, to: "blue", order: Harvest(11, 1))]"#;
    resumes_the_same(
        Game::new(load(&level_text(&field(12, 3), fields)), 1),
        |game| game.tick().0 > 1 && game.units().any(|view| view.mind.is_searching()),
    );
}

#[test]
fn a_replay_holds_its_commands_and_opens_for_rewinding() {
    let mut history = History::new(exhibition());
    let hashes = play(&mut history);
    let Stored::Replay(replay) = round_trip(Stored::Replay(history.replay())) else {
        panic!("it was a replay")
    };
    let (game, divergence) = replay.play(|_| {});
    assert_eq!((game.hash(), divergence), (hashes[600], None));
    let (mut watched, divergence) = replay.into_history();
    assert_eq!(divergence, None);
    watched.seek(Tick(455));
    assert_eq!(watched.game().hash(), hashes[455]);
}

/// A replay whose one command has been taken out simulates a replay from a release that played
/// differently.
#[test]
fn a_replay_that_no_longer_matches_says_where_and_is_kept_on_course_by_its_keyframes() {
    let mut history = History::new(exhibition());
    let hashes = play(&mut history);
    let bytes = Stored::Replay(history.replay()).to_bytes().unwrap();
    let packed = &bytes[bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1..];
    let json = String::from_utf8(miniz_oxide::inflate::decompress_to_vec(packed).unwrap()).unwrap();
    let packed = miniz_oxide::deflate::compress_to_vec(
        json.replace(r#""units":[0,1,2,3]"#, r#""units":[]"#)
            .as_bytes(),
        1,
    );
    let header = format!(
        "IRONWILL replay format 2 {} {:016x}\n",
        packed.len(),
        xxhash_rust::xxh3::xxh3_64(&packed)
    );
    let Ok(Stored::Replay(replay)) =
        Game::builder().stored_from_bytes("file", &[header.as_bytes(), &packed].concat())
    else {
        panic!("it is a replay")
    };

    assert_eq!(
        replay.play(|_| {}).1.unwrap().to_string(),
        "the replay begins to differ between 8.0 s and 9.0 s"
    );
    let (mut watched, divergence) = replay.into_history();
    assert_eq!(
        divergence.map(|divergence| divergence.differs_at),
        Some(Tick::at(9.0))
    );
    watched.seek(Tick(455));
    assert_eq!(watched.game().hash(), hashes[455]);
}

#[test]
fn a_cut_off_damaged_or_newer_file_is_refused_in_plain_words() {
    let bytes = Stored::Save(exhibition().snapshot().into())
        .to_bytes()
        .unwrap();
    let cause = |bytes: &[u8]| {
        Game::builder()
            .stored_from_bytes("file", bytes)
            .unwrap_err()
            .0
            .remove(0)
            .cause
    };
    for length in [3, 20, 60, bytes.len() - 1] {
        assert_eq!(cause(&bytes[..length]), "the file is cut off");
    }
    for at in [10, 35, 100, bytes.len() - 1] {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x40;
        assert_eq!(cause(&damaged), "the file is damaged");
    }
    assert!(cause(b"IRONWILL save format 4 anything\n").starts_with("format 4 is newer"));
}
