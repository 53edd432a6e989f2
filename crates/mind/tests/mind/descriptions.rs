//! Every measure, target and verb can say what it means.

use ironwill_mind::{Description, Rules};

use crate::tavern::{spec, words};

fn described_rules() -> Rules<()> {
    let room = Description::new("How many can sit on it.", "guests", 1.0..=6.0);
    let vocabulary = words()
        .described("tired", Description::share("How tired it is."))
        .and_then(|words| words.described("seats.room", room))
        .and_then(|words| words.described("seats", Description::plain("The seats in sight.")))
        .and_then(|words| words.described("door", Description::plain("The way out.")))
        .unwrap();
    let changes = r#"(
        vars: [(name: "coins")],
        memories: [(name: "bar")],
        targets: [(name: "seat", find: Count(of: Seats, value: "it.room"))],
        measures: [
            (name: "all", is: "bar.known + bar.distance + bar.claimed + bar.age + since.sit"),
        ],
    )"#;
    Rules::for_blackboards(&spec(changes), vocabulary).unwrap()
}

#[test]
fn all_that_the_library_adds_is_described() {
    let rules = described_rules();
    let vocabulary = rules.vocabulary();
    for (measure, name) in vocabulary.measures.iter() {
        let description = vocabulary.description(measure).expect(name);
        assert!(description.sentence.ends_with('.'), "{name}");
        let is_the_authors = ["coins", "all", "seat.value"].contains(&name);
        let has_values = !description.unit.is_empty() && description.usual.is_some();
        assert!(is_the_authors || has_values, "{name}");
    }
    for (target, name) in vocabulary.targets.iter() {
        assert!(vocabulary.target_description(target).is_some(), "{name}");
    }
    let of_a_seat = rules.candidate_measures(vocabulary.targets.find("seat").unwrap());
    assert!(
        of_a_seat
            .iter()
            .all(|(_, description)| description.usual.is_some())
    );
    assert_eq!(
        format!("{}: {}", of_a_seat[0].0, of_a_seat[0].1),
        "it.room: How many can sit on it. Usually 1 to 6 guests."
    );
}

#[test]
fn a_game_describes_its_verbs_and_is_told_of_a_misspelt_name() {
    let mut rules = described_rules();
    let sit = rules.actions().find("sit").unwrap();
    assert_eq!(rules.verb_description(sit), None);
    rules.describe_verbs(|_| Description::plain("Does nothing."));
    assert_eq!(
        rules.verb_description(sit).unwrap().sentence,
        "Does nothing."
    );
    let mistake = words()
        .described("dor", Description::default())
        .unwrap_err();
    assert_eq!(mistake.fix, r#"did you mean "door"?"#);
}
