//! The ladder can be climbed. The benchmark `ladder` measures it on other seeds.

use ironwill_arena::MatchKind::Fight;
use ironwill_arena::{Boss, Entry, Ladder};

use crate::{ARENA, entry, verdict};

/// The answer to `boss` in the file with this ending, or else its only one, with its size. It must be
/// open to a player who has beaten so many.
fn answer(beaten: usize, boss: &Boss, ending: &str) -> (Entry, usize) {
    let read = |ending| {
        std::fs::read_to_string(format!(
            "{}/tests/answers/{}{ending}.ron",
            env!("CARGO_MANIFEST_DIR"),
            boss.name
        ))
    };
    let answer = entry(&read(ending).or_else(|_| read("")).unwrap()).unwrap();
    let (mind, starter) = (
        ARENA.rules_with(boss.kind, &answer).unwrap(),
        ARENA
            .rules_with(boss.kind, &ARENA.ladder().starter)
            .unwrap(),
    );
    assert_eq!(
        ARENA.ladder().unlocked(beaten).refusal(&mind, &starter),
        None,
        "{}",
        boss.name
    );
    (answer, Ladder::size(&mind, &starter))
}

#[test]
fn each_boss_is_an_entry_that_beats_the_starting_mind_but_for_the_first() {
    let ladder = ARENA.ladder();
    assert_eq!((ladder.bosses.len(), ladder.leagues.len()), (12, 3));
    for (index, boss) in ladder.bosses.iter().enumerate() {
        assert_eq!(
            ladder.position(boss.kind, &entry(boss.entry.rules()).unwrap()),
            Some(index)
        );
        let verdict = verdict(boss.kind, &ladder.starter, &boss.entry);
        assert!(
            if index == 0 {
                verdict.is_won()
            } else {
                verdict.won < 10
            },
            "{}: {}",
            boss.name,
            verdict.won
        );
    }
}

#[test]
fn each_boss_is_beaten_and_its_medals_for_size_and_time_are_earned_with_what_is_unlocked() {
    for (index, boss) in ARENA.ladder().bosses.iter().enumerate() {
        let (small, size) = answer(index, boss, "");
        assert!(
            verdict(boss.kind, &small, &boss.entry).is_won() && size <= boss.small,
            "{}: size {size}",
            boss.name
        );
        let quick = verdict(boss.kind, &answer(12, boss, "_quick").0, &boss.entry);
        assert!(
            quick.is_won() && quick.seconds <= boss.quick,
            "{}: {quick:?}",
            boss.name
        );
    }
}

#[test]
fn what_is_still_locked_or_over_the_budget_is_refused() {
    let (ladder, starter) = (
        ARENA.ladder(),
        ARENA.rules_with(Fight, &ARENA.ladder().starter).unwrap(),
    );
    let refusal = |beaten, entry: &Entry| {
        ladder
            .unlocked(beaten)
            .refusal(&ARENA.rules_with(Fight, entry).unwrap(), &starter)
            .unwrap()
    };
    let of = |index: usize| answer(index, &ladder.bosses[index], "").0;
    assert!(refusal(0, &of(1)).contains("the goal dodge"));
    assert!(refusal(2, &of(3)).contains("the measure"));
    assert!(refusal(4, &of(5)).contains("goals of your own"));
    assert!(refusal(11, &Entry::standard()).contains("Its size is"));
}
