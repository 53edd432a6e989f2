//! Each kind has a counter. The two sides cost the same, to within a tenth.

use ironwill_level::Outcome;

use crate::story::{Story, field, level_text, load};

const SEEDS: u64 = 6;

fn wins(ours: (&str, u32), theirs: &str) -> u64 {
    let (kind, count) = ours;
    let fields = format!(
        r#"{theirs} (kind: {kind:?}, team: "blue", at: (2, 7), count: {count}, route: [(34, 7)])], win: [Eliminate("red")], lose: [Eliminate("blue")]"#
    );
    let level = load(&level_text(&field(40, 15), &fields));
    (1..=SEEDS)
        .filter(|&seed| Story::of(level.clone(), seed).play(120.0).game.outcome() == Outcome::Won)
        .count() as u64
}

#[test]
fn each_fighter_beats_one_kind_and_so_loses_to_another() {
    let [attackers, patrollers, marksmen] = [("attacker", 7), ("patroller", 9), ("marksman", 7)];
    for (winner, (loser, count)) in [
        (attackers, patrollers),
        (patrollers, marksmen),
        (marksmen, attackers),
    ] {
        let won = wins(
            winner,
            &format!(
                r#"units: [(kind: {loser:?}, team: "red", at: (37, 7), count: {count}, route: [(5, 7)]),"#
            ),
        );
        assert!(
            won >= SEEDS - 1,
            "{winner:?} beat {loser} in {won} of {SEEDS}"
        );
    }
}

#[test]
fn a_tower_beats_a_pair_of_anything_but_marksmen() {
    let tower = r#"buildings: [(kind: "tower", team: "red", at: (34, 7))], units: ["#;
    assert_eq!(
        ["attacker", "patroller", "marksman"].map(|kind| wins((kind, 2), tower)),
        [0, 0, SEEDS]
    );
}
