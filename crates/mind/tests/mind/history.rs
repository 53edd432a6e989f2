//! The record of a mind's decisions.

use ironwill_mind::{Beliefs, Decision, History, Rules, RulesSpec};

use crate::read;
use crate::tavern::{Guest, Seat, name_of, spec, words};
use crate::thinking::Cat;

/// Has a cat think once for each hunger.
fn feed(cat: &mut Cat, history: &mut History, hungers: &[f32]) {
    for &hunger in hungers {
        cat.think(hunger, 1.0);
        history.record(&cat.rules, &cat.mind, &cat.senses, cat.now);
    }
}

fn goals(history: &History) -> Vec<&str> {
    let decisions = history.decisions();
    decisions
        .map(|decision| decision.goal.as_deref().unwrap_or("nothing"))
        .collect()
}

fn decides(guest: &mut Guest, history: &mut History, seats: &[Seat]) -> Option<Decision> {
    guest.picks(seats);
    let beliefs = guest.board.named(name_of);
    history
        .record(&guest.rules, &guest.mind, &beliefs, guest.now)
        .cloned()
}

#[test]
fn it_is_off_until_asked_for_and_keeps_only_the_latest_changes() {
    for (mut history, kept) in [
        (History::default(), &[][..]),
        (History::new(2), &["play", "eat"][..]),
        (History::new(9), &["eat", "play", "eat"][..]),
    ] {
        feed(
            &mut Cat::with("()"),
            &mut history,
            &[1.0, 0.9, 0.1, 0.2, 1.0],
        );
        assert_eq!(goals(&history), kept);
    }
}

#[test]
fn a_decision_has_what_was_chosen_over_what_and_why_with_the_beliefs_of_then() {
    let (mut cat, mut history) = (Cat::with("()"), History::new(9));
    feed(&mut cat, &mut history, &[1.0, 0.1, 1.0]);
    let decision = history.at(0.25).unwrap();
    assert!(decision.takes_up("Play") && !decision.takes_up("eat"));
    assert_eq!(decision.over.as_deref(), Some("eat"));
    assert_eq!(
        decision.why,
        "play is its goal, with a score of 0.50, ahead of eat with 0.12."
    );
    let dropped = decision.dropped.as_ref().unwrap();
    assert_eq!(
        [dropped.goal.as_str(), dropped.why.as_str()],
        ["eat", "it is outscored by play, 0.12 to 0.50"]
    );
    let hunger = cat.rules.vocabulary().measures.find("hunger").unwrap();
    assert_eq!(decision.beliefs.measure(hunger), 0.1);
    assert_eq!(decision.mind.ranking()[0].score, 0.5);
    assert!(history.at(0.05).is_none());
}

#[test]
fn when_time_goes_back_the_later_decisions_are_forgotten() {
    let (mut cat, mut history) = (Cat::with("()"), History::new(9));
    feed(&mut cat, &mut history, &[1.0]);
    feed(&mut cat.clone(), &mut history, &[1.0, 0.1]);
    feed(&mut cat, &mut history, &[1.0]);
    assert_eq!(goals(&history), ["eat"]);
}

#[test]
fn another_candidate_is_a_decision_and_the_same_plan_again_is_not() {
    let mut guest = Guest::with(
        r#"(goals: [(name: "rest", for_each: "seat", factors: [("seat.room", Linear(0, 10))])])"#,
    );
    let history = &mut History::new(9);
    let seats = [(1, 1.0, 2.0), (2, 5.0, 8.0)];
    decides(&mut guest, history, &seats[..1]).unwrap();
    guest.finish_step();
    guest.mind.finish_step();
    assert!(decides(&mut guest, history, &seats[..1]).is_none());

    let decision = decides(&mut guest, history, &seats).unwrap();
    assert!(!decision.takes_up("rest") && decision.dropped.is_none());
    assert_eq!(decision.candidate.as_ref().unwrap().name, "seat 2");
    guest.picks(&[]);
    let rest = guest.rules.goals().find("rest").unwrap();
    let Decision { mind, beliefs, .. } = &decision;
    assert_eq!(
        mind.score_parts(&guest.rules, rest, beliefs).factors[0].value,
        8.0
    );
    assert_eq!(
        mind.why_not(&guest.rules, rest, beliefs, 0.0).sentence,
        decision.why
    );
}

#[test]
fn old_decisions_are_read_under_new_rules() {
    let (mut guest, mut history) = (Guest::with("()"), History::new(9));
    decides(&mut guest, &mut history, &[(1, 1.0, 2.0)]);
    let mut reordered: RulesSpec<()> = read(r#"(vars: [(name: "age")], goals: [(name: "stand")])"#);
    reordered.overlay(spec("()"));
    let new = Rules::for_blackboards(&reordered, words()).unwrap();
    history.rebind(&new);
    let Decision { mind, beliefs, .. } = history.at(0.0).unwrap();
    let room = new.vocabulary().measures.find("seat.room").unwrap();
    assert_eq!(
        (mind.goal(), beliefs.measure(room)),
        (new.goals().get("rest"), 2.0)
    );
}
