//! Links that hold an entry.

use ironwill_arena::{Challenge, MatchKind};

use crate::{ARENA, entry};

const ADDRESS: &str = "https://example.org/a/long/way/down/to/ironwill/";

#[test]
fn every_boss_fits_a_link_and_comes_back_as_it_went() {
    for boss in &ARENA.ladder().bosses {
        let link = Challenge {
            kind: boss.kind,
            entry: boss.entry.clone(),
        }
        .link(ADDRESS)
        .unwrap();
        let (start, end) = link.split_at(76);
        let back = ARENA
            .challenge(&format!("Beat this ({start}\r\n{end} from Ada)."))
            .unwrap();
        assert!(link.len() <= 2000);
        assert_eq!(
            (back.kind, &back.entry.name, back.entry.compact()),
            (boss.kind, &boss.name, boss.entry.compact())
        );
    }
}

#[test]
fn a_name_stays_text() {
    let mut named = entry("()").unwrap();
    named.name = "Zoë\n\"), map: <b>".to_owned();
    let link = Challenge {
        kind: MatchKind::Points,
        entry: named,
    }
    .link("")
    .unwrap();
    let back = ARENA.challenge(&link).unwrap();
    assert_eq!(
        ARENA
            .level(back.kind, &back.entry, &back.entry)
            .unwrap()
            .name,
        "Zoë\"), map: <b>"
    );
}

#[test]
fn a_link_that_is_cut_off_anywhere_is_refused() {
    let link = Challenge {
        kind: MatchKind::Fight,
        entry: ARENA.ladder().starter.clone(),
    }
    .link("")
    .unwrap();
    for end in 0..link.len() {
        assert!(
            ARENA
                .challenge(&link[..end])
                .unwrap_err()
                .to_string()
                .contains("cut off"),
            "{end}"
        );
    }
}

#[test]
fn a_link_is_checked_as_any_entry_is() {
    use base64::Engine;
    let text = "fight\nMallory\n(kinds: [(name: \"attacker\", health: 999)])";
    let packed = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(
        miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 6),
    );
    assert!(
        ARENA
            .challenge(&format!("#challenge=1.{packed}"))
            .unwrap_err()
            .to_string()
            .contains("body")
    );
}

#[test]
fn a_stored_link_opens_whole() {
    let link = include_str!("../../../../tests/stored/3/challenge.link");
    let Challenge { kind, entry } = ARENA.challenge(link).unwrap();
    assert_eq!((kind, &*entry.name), (MatchKind::Points, "Zoë"));
    assert_eq!(
        entry.rules(),
        r#"(queries:[(name:"Enemy",add_costs:[("it.health",10)])],kinds:[(name:"attacker",remove_goals:["grenade"])])"#
    );
}
