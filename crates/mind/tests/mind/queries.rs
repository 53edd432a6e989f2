//! Targets that queries find, and the candidates that goals choose.

use ironwill_mind::query::QueryExplanation;
use ironwill_mind::{Curve, Event, QuerySpec, Rules, RulesSpec, Sighting, Test};

use crate::read;
use crate::tavern::{Guest, Seat, at, name_of, rules, spec, words};

const SEATS: [Seat; 3] = [(1, 1.0, 0.0), (2, 5.0, 2.0), (3, 9.0, 6.0)];

fn finding(query: &str) -> Guest {
    Guest::with(&format!(r#"(targets: [(name: "seat", find: {query})])"#))
}

/// A guest whose goal takes the roomiest seat, with more fields for its two actions.
fn choosy(walk: &str, sit: &str) -> Guest {
    Guest::with(&format!(
        r#"(
            goals: [
                (name: "rest", for_each: "seats", add_factors: [("seats.room", Linear(0, 10))]),
            ],
            actions: [
                (name: "walk", target: "seats", {walk}),
                (name: "sit", target: "seats", {sit}),
            ],
        )"#
    ))
}

fn explain(guest: &Guest, target: &str) -> QueryExplanation<Sighting> {
    let Guest { board, mind, .. } = guest;
    board
        .explain_query(mind, &guest.rules, target, name_of)
        .unwrap()
}

fn whys(explanation: &QueryExplanation<Sighting>) -> Vec<String> {
    let candidates = explanation.candidates.iter();
    candidates
        .map(|candidate| explanation.why(candidate))
        .collect()
}

#[test]
fn a_plain_query_takes_the_nearest_and_does_not_dither() {
    let mut guest = Guest::with("()");
    let picks = [20.0, 9.0, 7.0].map(|x| guest.picks(&[(1, 10.0, 1.0), (2, x, 1.0)]));
    assert_eq!(picks, [Some(1), Some(1), Some(2)]);
    assert_eq!((guest.picks(&[]), guest.goal()), (None, Some("stand")));
}

#[test]
fn tests_filter_and_factors_and_costs_rank() {
    for (query, seat) in [
        (
            r#"Best(of: "seats", tests: [Above("it.room", 0)])"#,
            Some(2),
        ),
        (r#"Best(of: Seats, tests: [Above("it.room", 9)])"#, None),
        (
            r#"Best(of: Seats, factors: [("it.room", Linear(0, 9))])"#,
            Some(3),
        ),
        (
            r#"Best(of: Seats, add_costs: [("it.room * tired", -2)])"#,
            Some(3),
        ),
        (
            r#"Best(of: Seats, costs: [("it.room", -1)], within: 6)"#,
            Some(2),
        ),
        (r#"Best(of: Seats, within: 5, around: "door")"#, Some(2)),
        (r#"Best(of: Seats, costs: [("it.from.door", 1)])"#, Some(3)),
        (r#"Best(of: Seats, tests: [Unknown("door")])"#, None),
    ] {
        let mut guest = finding(query);
        let door = Some(at(7, 10.0));
        guest.board.see(&guest.rules, "door", door).unwrap();
        assert_eq!(guest.picks(&SEATS), seat, "{query}");
    }
}

#[test]
fn a_found_target_has_the_measures_of_its_candidate() {
    let mut guest =
        finding(r#"Best(of: Seats, tests: [Above("it.room", 0)], value: "it.room * 2")"#);
    guest.picks(&SEATS);
    let measures = ["seat.room", "seat.value", "seats.room"];
    assert_eq!(measures.map(|name| guest.reads(name)), [2.0, 4.0, 0.0]);
    guest.picks(&[]);
    assert_eq!(measures.map(|name| guest.reads(name)), [0.0; 3]);
}

#[test]
fn a_named_query_is_used_as_it_is_or_with_fields_changed() {
    for (find, seat) in [
        ("Roomy", Some(2)),
        ("Roomy(within: 3)", None),
        ("Grand()", Some(3)),
    ] {
        let mut guest = Guest::with(&format!(
            r#"(
                queries: [
                    (name: "Roomy", of: Seats, tests: [Above("it.room", 0)]),
                    (name: "Grand", like: "Roomy", add_tests: [Above("it.room", 4)]),
                ],
                targets: [(name: "seat", find: {find})],
            )"#
        ));
        assert_eq!(guest.picks(&SEATS), seat, "{find}");
    }
}

#[test]
fn a_query_can_count_and_can_take_the_middle() {
    let mut guest = finding(r#"Count(of: Seats, tests: [Above("it.room", 0)], value: "it.room")"#);
    assert_eq!(guest.picks(&SEATS), Some(2));
    assert_eq!(
        [guest.reads("seat.count"), guest.reads("seat.value")],
        [2.0, 8.0]
    );

    let mut guest = finding(r#"Middle(of: Seats, tests: [Above("it.room", 0)])"#);
    guest.picks(&SEATS);
    assert_eq!(guest.board.aim(&guest.mind, &guest.rules), Some(at(0, 7.0)));
}

#[test]
fn a_query_looks_for_a_better_one_only_so_often_but_replaces_a_lost_one_at_once() {
    for gives in ["Best", "Count"] {
        let mut guest = finding(&format!("{gives}(of: Seats, every: 2)"));
        assert_eq!(guest.picks(&SEATS[2..]), Some(3));
        guest.now = 1.0;
        assert_eq!(guest.picks(&SEATS), Some(3));
        guest.now = 2.0;
        assert_eq!(guest.picks(&SEATS), Some(1));
        assert_eq!(guest.picks(&SEATS[1..]), Some(2), "{gives}");
    }
    let mut guest = finding("Best(of: Seats, keep: true)");
    assert_eq!(
        [guest.picks(&SEATS[2..]), guest.picks(&SEATS)],
        [Some(3); 2]
    );
}

#[test]
fn a_query_passes_over_a_seat_on_which_a_step_failed_unless_it_is_the_only_one() {
    let mut guest = Guest::with("()");
    guest.picks(&SEATS);
    guest.mind.fail_step(&guest.rules, 0.0);
    assert_eq!(
        [guest.picks(&SEATS), guest.picks(&SEATS[..1])],
        [Some(2), Some(1)]
    );
}

#[test]
fn a_memory_is_filled_by_a_query_in_the_same_thought() {
    let mut guest = Guest::with(
        r#"(
            memories: [(name: "last", of: "seat")],
            measures: [(name: "way_back", is: "last.distance"), (name: "lost", is: "last.age")],
        )"#,
    );
    guest.picks(&SEATS);
    assert_eq!(guest.reads("way_back"), 1.0);
    guest.now = 3.0;
    guest.picks(&[]);
    assert_eq!([guest.reads("way_back"), guest.reads("lost")], [1.0, 3.0]);
}

#[test]
fn a_goal_chooses_among_those_that_pass_the_query_of_its_target() {
    let mut guest = Guest::with(
        r#"(
            targets: [(name: "seat", find: Best(of: Seats, tests: [Below("it.distance", 8)]))],
            goals: [(name: "rest", for_each: "seat", factors: [("seat.room", Linear(0, 10))])],
        )"#,
    );
    assert_eq!(
        (guest.picks(&SEATS), guest.reads("seat.room")),
        (Some(2), 2.0)
    );
    assert_eq!(
        whys(&explain(&guest, "seat"))[1],
        r#"seat 3 is ruled out: it fails Below("it.distance", 8.0)."#
    );
}

#[test]
fn a_candidate_that_fails_a_check_is_skipped_for_the_next_best() {
    let mut guest = choosy("", r#"checks: [Below("seats.distance", 8)]"#);
    assert_eq!(guest.picks(&SEATS), Some(2));
    assert_eq!(
        explain(&guest, "seats").candidates[1].ruled_out.as_deref(),
        Some(r#"no plan can be made with it, since sit needs Below("seats.distance", 8.0)"#)
    );
}

#[test]
fn when_every_candidate_fails_a_check_the_mind_says_which() {
    let mut guest = choosy("", r#"checks: [Below("seats.distance", 2)]"#);
    guest.sees(&SEATS[1..]);
    let tells = |event: &Event| matches!(event, Event::NoPlan(_, why) if why.contains("sit needs"));
    assert!(guest.think().iter().any(tells));
    assert_eq!(guest.goal(), Some("stand"));
}

#[test]
fn the_check_of_a_step_that_is_done_does_not_cost_a_plan_its_candidate() {
    let mut guest = choosy(r#"checks: [Above("seats.distance", 2)]"#, "");
    assert_eq!(guest.picks(&SEATS), Some(3));
    guest.board.move_to([9.0, 0.0, 0.0]);
    guest.finish_step();
    assert_eq!((guest.seat(), guest.mind.steps_done()), (Some(3), 1));
}

#[test]
fn a_changed_curve_changes_the_choice() {
    let mut guest = choosy("", "");
    assert_eq!(guest.picks(&SEATS), Some(3));
    let rest = guest.rules.goals().find("rest").unwrap();
    guest
        .rules
        .set_curve(rest, 1, Curve::Linear(10.0, 0.0))
        .unwrap();
    assert_eq!(guest.picks(&SEATS), Some(1));
}

#[test]
fn a_query_says_why_that_one() {
    let mut guest = finding(r#"Best(of: Seats, tests: [Above("it.room", 0)])"#);
    guest.picks(&SEATS);
    let margin = "by a cost of 3.00 to 9.00: it.distance is 5.00 against 9.00, \
        and it.current is 1.00 against 0.00.";
    assert_eq!(
        whys(&explain(&guest, "seat")),
        [
            format!("seat 2 beats seat 3, {margin}"),
            format!("seat 3 loses to seat 2, {margin}"),
            r#"seat 1 is ruled out: it fails Above("it.room", 0.0)."#.to_owned(),
        ]
    );
    let nearest = explain(&guest, "seats");
    assert_eq!(nearest.preferred().map(|seat| seat.thing.key), Some(1));
}

#[test]
fn why_names_the_candidate_and_the_suggestion() {
    let mut guest = choosy("", "");
    guest.set("tired", 0.0);
    guest.board.suggest(&guest.rules, "rest", 0.5).unwrap();
    assert_eq!(guest.picks(&SEATS), Some(1), "though none scores");
    let Guest {
        rules, mind, board, ..
    } = &guest;
    let rest = rules.goals().find("rest").unwrap();
    let named = mind
        .why_not(rules, rest, &board.named(name_of), 0.0)
        .sentence;
    let ending = "A suggestion adds 0.5 to the score of rest. Its best seats is seat 1.";
    assert!(named.ends_with(ending), "{named}");

    let mut guest = Guest::with("()");
    guest.picks(&SEATS);
    let unnamed = guest
        .mind
        .why_not(&guest.rules, rest, &guest.board, 0.0)
        .sentence;
    assert!(
        unnamed.ends_with("Its best seat is the one at (1, 0)."),
        "{unnamed}"
    );
}

#[test]
fn a_query_can_be_built_in_rust_and_written_out() {
    let roomy = QuerySpec::of("seats").test(Test::above("it.room", 0.0));
    let mut built = spec("()");
    built.overlay(RulesSpec::default().target("seat", roomy));
    let read_back: RulesSpec<()> = read(&ron::to_string(&built).unwrap());
    let mut guest = Guest::under(Rules::for_blackboards(&read_back, words()).unwrap());
    assert_eq!(guest.picks(&SEATS), Some(2));
}

#[test]
fn mistakes_in_queries_have_their_place_and_a_fix() {
    for (find, expected) in [
        (
            "Best(of: Seets)",
            r#"targets["seat"].find.of: unknown target "Seets""#,
        ),
        ("Best", "the query has no candidates"),
        ("Best(of: Seat)", "the game offers no candidates"),
        ("Roomy", r#"unknown query "Roomy""#),
        (r#"Best(of: Seats, around: "door")"#, "add within"),
        (
            r#"Best(of: Seats, costs: [("it.rom", 1)])"#,
            r#"find.costs[0]: a candidate has no measure "it.rom"; did you mean "it.room"?"#,
        ),
    ] {
        let changes = format!(r#"(targets: [(name: "seat", find: {find})])"#);
        let mistakes = rules(&changes).unwrap_err().to_string();
        assert!(mistakes.contains(expected), "{mistakes}");
    }
    for (changes, expected) in [
        (
            r#"(queries: [(name: "Unused", of: Seats, tests: [Above("tierd", 0)])])"#,
            r#"queries["Unused"].tests[0]: unknown measure "tierd""#,
        ),
        (
            r#"(
                targets: [(name: "seat", find: Middle(of: Seats))],
                goals: [(name: "rest", for_each: "seat")],
            )"#,
            "a middle is one place",
        ),
    ] {
        let mistakes = rules(changes).unwrap_err().to_string();
        assert!(mistakes.contains(expected), "{mistakes}");
    }
    let misspelt = r#"(targets: [(name: "seat", find: Best(of: Seats, withn: 3))])"#;
    let mistakes = RulesSpec::<()>::from_ron(misspelt).unwrap_err().to_string();
    assert!(mistakes.contains(r#"did you mean "within"?"#), "{mistakes}");
}

#[test]
fn the_game_cannot_set_what_a_query_finds() {
    let Guest {
        rules, mut board, ..
    } = Guest::with("()");
    assert!(board.see(&rules, "seat", None).is_err());
    assert!(board.set(&rules, "seat.room", 1.0).is_err());
}
