//! Guests who think at once, and must not share a seat.

use ironwill_mind::{ClaimTable, Claims};
use proptest::prelude::*;

use crate::tavern::{Guest, Seat, at, name_of};

const SEATS: [Seat; 2] = [(1, 1.0, 2.0), (2, 5.0, 1.5)];
/// The seat is found by a query, is the nearest, or is chosen by the goal.
const WAYS_TO_CHOOSE: [&str; 3] = [
    r#"(actions: [(name: "sit", claims: [(target: "seat")])])"#,
    r#"(actions: [
        (name: "walk", target: "seats"),
        (name: "sit", target: "seats", claims: [(target: "seats")]),
    ])"#,
    r#"(
        goals: [(name: "rest", for_each: "seats", add_factors: [("seats.room", Linear(0, 2))])],
        actions: [
            (name: "walk", target: "seats"),
            (name: "sit", target: "seats", claims: [(target: "seats")]),
        ],
    )"#,
];

struct Tavern {
    guests: Vec<Guest>,
    table: ClaimTable<usize>,
}

impl Tavern {
    fn with(count: usize, changes: &str) -> Self {
        let mut guest = Guest::with(changes);
        guest.sees(&SEATS);
        Self {
            guests: vec![guest; count],
            table: ClaimTable::default(),
        }
    }

    fn think(&mut self, who: usize) {
        self.guests[who].board.see_claims(&self.table, who);
        self.guests[who].think();
    }

    fn settle(&mut self, who: usize) -> bool {
        let Guest {
            rules,
            mind,
            board,
            now,
        } = &mut self.guests[who];
        self.table.settle(who, mind, &*rules, &*board, *now)
    }

    /// Returns the seat of each guest.
    fn frame(&mut self) -> Vec<Option<u64>> {
        (0..self.guests.len()).for_each(|who| self.think(who));
        for who in 0..self.guests.len() {
            if !self.settle(who) {
                self.think(who);
                self.settle(who);
            }
        }
        self.guests.iter().map(Guest::seat).collect()
    }
}

#[test]
fn of_guests_who_pick_one_seat_the_first_has_it_and_the_others_choose_again() {
    for changes in WAYS_TO_CHOOSE {
        let mut tavern = Tavern::with(3, changes);
        for _ in 0..2 {
            assert_eq!(tavern.frame(), [Some(1), Some(2), None], "{changes}");
        }
        assert_eq!(tavern.guests[2].goal(), Some("stand"));
    }
}

#[test]
fn an_explanation_says_that_a_seat_is_claimed() {
    let mut tavern = Tavern::with(2, WAYS_TO_CHOOSE[0]);
    tavern.frame();
    let Guest {
        rules, mind, board, ..
    } = &tavern.guests[1];
    let explanation = board.explain_query(mind, rules, "seat", name_of).unwrap();
    assert_eq!(
        explanation.why(&explanation.candidates[1]),
        "seat 1 is ruled out: others have claimed it."
    );
}

#[test]
fn a_claim_ends_however_its_plan_does() {
    let finish: fn(&mut Guest) = |guest| (0..2).for_each(|_| guest.mind.finish_step());
    let endings: [fn(&mut Guest); 4] = [
        finish,
        |guest| guest.mind.fail_step(&guest.rules, 0.0),
        |guest| guest.mind.replan(),
        |guest| {
            guest.set("tired", 0.0);
            guest.think();
        },
    ];
    for end in endings {
        let mut tavern = Tavern::with(1, WAYS_TO_CHOOSE[0]);
        tavern.frame();
        assert_eq!(tavern.table.claimed(at(1, 1.0), 9), 1.0);
        end(&mut tavern.guests[0]);
        assert!(tavern.settle(0) && tavern.table.is_empty());
    }
    let mut tavern = Tavern::with(1, WAYS_TO_CHOOSE[0]);
    tavern.frame();
    tavern.table.release(0);
    assert!(tavern.table.is_empty());
}

#[test]
fn a_bench_takes_as_many_as_it_has_room_for() {
    let mut tavern = Tavern::with(
        4,
        r#"(actions: [(name: "sit", claims: [(target: "seat", out_of: "seat.room")])])"#,
    );
    for _ in 0..2 {
        assert_eq!(tavern.frame(), [Some(1), Some(1), Some(2), None]);
    }
    let ahead = [0, 1].map(|who: usize| tavern.guests[who].reads("seat.claimed"));
    assert_eq!(ahead, [0.0, 1.0]);
}

#[test]
fn a_query_can_weigh_claims_and_counts_only_what_is_free() {
    let mut tavern = Tavern::with(
        2,
        r#"(
            targets: [(name: "seat", find: Best(of: Seats, add_costs: [("it.claimed", 10)]))],
            actions: [(name: "sit", claims: [(target: "seat", out_of: 5)])],
        )"#,
    );
    assert_eq!(tavern.frame(), [Some(1), Some(1)]);
    assert_eq!(tavern.frame(), [Some(1), Some(2)]);

    let mut tavern = Tavern::with(
        2,
        r#"(
            targets: [(name: "seat", find: Count(of: Seats))],
            actions: [(name: "sit", claims: [(target: "seat")])],
        )"#,
    );
    assert_eq!(tavern.frame(), [Some(1), Some(2)]);
    assert_eq!(tavern.guests[1].reads("seat.count"), 1.0);
}

#[test]
fn plain_places_are_claimed_apart() {
    let mut tavern = Tavern::with(2, WAYS_TO_CHOOSE[0]);
    for guest in &mut tavern.guests {
        guest.sees(&[(0, 1.0, 1.0), (0, 5.0, 1.0)]);
    }
    tavern.frame();
    let claimed = [1.0, 5.0, 9.0].map(|x| tavern.table.claimed(at(0, x), 9));
    assert_eq!(claimed, [1.0, 1.0, 0.0]);
}

#[test]
fn the_steps_of_a_plan_share_one_place() {
    let mut tavern = Tavern::with(
        1,
        r#"(
            goals: [(name: "rest", plan: ["sit", "sit"])],
            actions: [(name: "sit", claims: [(target: "seat")])],
        )"#,
    );
    (0..3).for_each(|_| drop(tavern.frame()));
    assert_eq!(tavern.guests[0].goal(), Some("rest"));
    assert_eq!(
        Vec::from_iter(tavern.table.iter().map(|(.., amount)| amount)),
        [1.0]
    );
}

#[test]
fn a_plan_that_claims_more_than_there_is_fails_and_is_not_made_for_ever() {
    let mut tavern = Tavern::with(
        1,
        r#"(
            goals: [(name: "rest", plan: ["sit", "sit"])],
            actions: [(name: "sit", claims: [(target: "seat", amount: 1)])],
        )"#,
    );
    (0..3).for_each(|_| drop(tavern.frame()));
    assert_eq!(tavern.guests[0].goal(), Some("stand"));
    assert!(tavern.table.is_empty());
}

#[test]
fn those_who_came_first_keep_their_share_when_there_is_less() {
    let mut claims = Claims::default();
    assert!(claims.request('a', 2.0, 3.0) && claims.request('b', 1.0, 3.0));
    assert!(!claims.request('c', 1.0, 3.0) && !claims.request('a', 3.0, 3.0));
    assert!(claims.request('a', 2.0, 2.0) && !claims.request('b', 1.0, 2.0));
    claims.release('a');
    assert_eq!(Vec::from_iter(claims.iter()), [('b', 1.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_two_guests_ever_share_a_seat(
        way in 0..3usize,
        story in prop::collection::vec((0..4usize, 0..4u8, 0..7u8), 0..40),
    ) {
        let mut tavern = Tavern::with(4, WAYS_TO_CHOOSE[way]);
        for (who, deed, x) in story {
            let guest = &mut tavern.guests[who];
            match deed {
                0 => guest.mind.finish_step(),
                1 => guest.mind.fail_step(&guest.rules, guest.now),
                2 => guest.set("tired", f32::from(x % 2)),
                _ => guest.board.move_to([f32::from(x), 0.0, 0.0]),
            }
            tavern.guests.iter_mut().for_each(|guest| guest.now += 0.5);
            let taken = Vec::from_iter(tavern.frame().into_iter().flatten());
            for (key, x, _) in SEATS {
                let sitters = taken.iter().filter(|&&seat| seat == key).count();
                prop_assert!(sitters <= 1);
                prop_assert_eq!(tavern.table.claimed(at(key, x), 9), sitters as f32);
            }
        }
    }
}
