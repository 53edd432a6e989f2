//! Links to a moment of a game.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ironwill_engine::{Command, Game, Link};
use ironwill_rules::Tick;

fn demo_under_way() -> Game {
    let mut game = Game::new(
        Arc::new(Game::builder().open_built_in("harvest_defend").unwrap()),
        3,
    );
    game.submit(Command::Solve);
    game.run_until(Tick::at(90.0));
    game
}

fn error_in(link: &str) -> String {
    Game::builder()
        .read_link(link)
        .unwrap()
        .unwrap_err()
        .to_string()
}

#[test]
fn it_opens_the_same_game_at_the_same_tick_and_unit_even_if_its_lines_are_broken() {
    let mut game = demo_under_way();
    let unit = game.unit_named("miner-2").map(|view| view.unit.id);
    let mut address = format!(
        "https://example.org/ironwill/{}",
        Link::new(game.snapshot(), unit).fragment().unwrap()
    );
    assert!(address.len() < 40_000, "{}", address.len());
    address.insert_str(200, "\r\n ");
    let link = Game::builder().read_link(&address).unwrap().unwrap();
    let mut opened = Game::from_snapshot(&link.snapshot);
    assert_eq!(
        (opened.tick(), opened.seed(), link.unit),
        (game.tick(), 3, unit)
    );
    for game in [&mut game, &mut opened] {
        game.run_until(Tick::at(120.0));
    }
    assert_eq!(opened.hash(), game.hash());
}

#[test]
fn one_that_is_cut_off_or_from_a_later_release_says_so() {
    let fragment = Link::new(demo_under_way().snapshot(), None)
        .fragment()
        .unwrap();
    for length in [6, 8, 9, 500, fragment.len() - 1] {
        assert!(
            error_in(&fragment[..length]).contains("cut off or damaged"),
            "{length}"
        );
    }
    assert!(error_in("#game=99.AAAA").contains("use a newer Ironwill"));
    assert!(
        Game::builder()
            .read_link("https://example.org/#top")
            .is_none()
    );
    assert_eq!(
        Game::builder()
            .read_link(&format!("{fragment}&unit=9999"))
            .unwrap()
            .unwrap()
            .unit,
        None
    );
}

#[test]
fn a_small_one_cannot_unpack_to_something_huge() {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 5 << 20], 6);
    assert!(packed.len() < 10_000);
    assert!(
        error_in(&format!("#game=2.{}", URL_SAFE_NO_PAD.encode(packed))).contains("more than 4 MB")
    );
}
