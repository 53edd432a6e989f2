//! What a finished step `does`.

use ironwill_mind::{Blackboard, Ending, Event};

use crate::tavern::Guest;

/// A guest with five coins, who leans on the bar again and again, and each time `does` this.
fn at_the_bar(does: &str) -> Guest {
    let mut guest = Guest::with(&format!(
        r#"(
            vars: [(name: "coins", start: 5), (name: "ale")],
            memories: [(name: "bar")],
            measures: [(name: "has_been", is: "bar.known")],
            actions: [(name: "lean", does: [{does}])],
        )"#
    ));
    guest.set("tired", 0.0);
    guest.think();
    guest
}

fn after_a_step(guest: &mut Guest) -> [f32; 2] {
    guest.finish_step();
    [guest.reads("coins"), guest.reads("ale")]
}

#[test]
fn a_step_that_cannot_spend_does_nothing_and_fails() {
    let mut guest = at_the_bar(r#"Change("ale", 1), Spend("coins", 3)"#);
    assert_eq!(after_a_step(&mut guest), [2.0, 1.0]);
    let lean = guest.mind.step().unwrap();
    assert_eq!(
        guest.finish_step()[..2],
        [
            Event::StepInvalid(lean, "coins has less than is to be spent".to_owned()),
            Event::StepEnded(lean, Ending::Failed),
        ]
    );
    assert_eq!([guest.reads("coins"), guest.reads("ale")], [2.0, 1.0]);
}

#[test]
fn a_goal_that_can_never_spend_is_set_aside() {
    let mut guest = at_the_bar(r#"Remember("bar"), Spend("coins", 3), Spend("coins", 3)"#);
    for _ in 0..3 {
        assert_eq!(guest.goal(), Some("stand"));
        assert_eq!(after_a_step(&mut guest), [5.0, 0.0]);
    }
    assert_eq!((guest.goal(), guest.reads("has_been")), (None, 0.0));
}

#[test]
fn an_if_goes_by_how_things_were_before_the_list() {
    let mut guest = at_the_bar(
        r#"Change("coins", 1), If([Above("coins", 5), Below("tired", 1)], [Change("ale", 1)])"#,
    );
    assert_eq!(
        [(); 2].map(|()| after_a_step(&mut guest)),
        [[6.0, 0.0], [7.0, 1.0]]
    );
}

#[test]
fn a_change_sees_the_changes_before_it() {
    let mut guest = at_the_bar(r#"Change("coins", 1), SetTo("ale", "coins")"#);
    assert_eq!(after_a_step(&mut guest), [6.0, 6.0]);
}

const GAMBLE: &str = r#"Chance(0.3, [Change("ale", 1)])"#;

/// How much ale it has after each of 200 steps.
fn luck(guest: &mut Guest) -> Vec<f32> {
    (0..200).map(|_| after_a_step(guest)[1]).collect()
}

#[test]
fn chance_follows_its_seed_and_its_odds() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut guest = at_the_bar(GAMBLE);
        guest.board.set_seed(seed);
        luck(&mut guest)
    });
    assert!(first == again && first != other);
    assert!((35.0..85.0).contains(&first[199]), "{}", first[199]);
    let mut guest = at_the_bar(r#"Chance(0, [Change("coins", 1)]), Chance(1, [Change("ale", 1)])"#);
    assert_eq!((luck(&mut guest)[199], guest.reads("coins")), (200.0, 5.0));
}

#[test]
fn a_stored_blackboard_has_the_same_luck() {
    let through_ron: fn(&Blackboard) -> Blackboard =
        |board| ron::from_str(&ron::to_string(board).unwrap()).unwrap();
    let through_postcard: fn(&Blackboard) -> Blackboard =
        |board| postcard::from_bytes(&postcard::to_allocvec(board).unwrap()).unwrap();
    for read_back in [through_ron, through_postcard] {
        let mut guest = at_the_bar(GAMBLE);
        guest.board.set_seed(u64::MAX);
        guest.finish_step();
        let mut copy = guest.clone();
        copy.board = read_back(&guest.board);
        assert_eq!(luck(&mut copy), luck(&mut guest));
    }
}

#[test]
fn a_blackboard_that_was_stored_without_a_seed_is_read_to_its_end_and_no_further() {
    // Empty blackboards: without any newer fields, and with a mark and the first group of them.
    let oldest = vec![0_u8; 26];
    let marked = [&[0_u8, 1, 0xff, 0xff, 3][..], &[0; 27][..]].concat();
    for mut bytes in [oldest, marked] {
        bytes.push(7);
        let (_, rest) = postcard::take_from_bytes::<Blackboard>(&bytes).unwrap();
        assert_eq!(rest, [7]);
    }
}
