//! Checking rule files, testing decisions and comparing rules, as a game's own tests would.

use bevy::prelude::*;
use bevy_ironwill::prelude::*;
use bevy_ironwill::vocabulary;
use ironwill_experiment::{Experiment, Length, Verdict};

use crate::evening::contentment;
use crate::life::{Cask, Guest, Landlord, Seat, Verb};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
const RULES: &str = include_str!("../../assets/tavern.mind.ron");

#[test]
fn a_guest_chooses_by_its_needs_and_its_seat_by_comfort() {
    let mut world = World::new();
    let [chair, stool, cask] = [(); 3].map(|()| world.spawn_empty().id());
    let mut guest = Guest::default();
    guest.seats = vec![
        (stool, Seat { comfort: 0.1 }),
        (chair, Seat { comfort: 0.9 }),
    ];
    guest.casks = vec![(cask, Cask { pints: 6 })];
    let mut mind = TestMind::<Guest, Verb>::open(format!("{ASSETS}/tavern.mind.ron")).unwrap();
    assert_eq!(mind.warnings(), [""; 0]);
    mind.place(chair, Vec3::X * 50.0);
    mind.set("fatigue", 0.9).unwrap();

    mind.think(&guest);
    assert_eq!(
        (mind.goal(), mind.plan()),
        (Some("rest"), vec!["go to a seat", "sit"])
    );
    assert_eq!(mind.target(), Some(chair.into()));
    assert!(
        mind.why("drink")
            .unwrap()
            .starts_with("drink is outscored by rest")
    );

    for _ in 0..2 {
        mind.finish_step();
        mind.think(&guest);
    }
    assert_eq!((mind.get("fatigue"), mind.goal()), (Ok(0.0), Some("drink")));
}

#[test]
fn a_misspelt_measure_is_found_with_its_line_by_each_way_to_check() {
    let misspelt = RULES.replace(r#"[("thirst""#, r#"[("thirts""#);
    let fix = r#"unknown measure "thirts"; did you mean "thirst"?"#;
    let placed = format!("line 21, column 24: {fix}");
    let rules = MindRules::<Verb>::from_ron(&*misspelt).unwrap();
    assert_eq!(rules.checked::<Guest>().err().unwrap().to_string(), placed);
    assert_eq!(
        TestMind::<Guest, Verb>::from_ron(&misspelt)
            .err()
            .unwrap()
            .to_string(),
        placed
    );
    assert_eq!(
        vocabulary::<Guest, Verb>().check(&misspelt).unwrap_err()[0].to_string(),
        fix
    );
}

#[test]
fn rules_are_read_however_their_lines_end() {
    for ending in ["\r\n", "\r"] {
        assert!(TestMind::<Guest, Verb>::from_ron(&RULES.replace('\n', ending)).is_ok());
    }
}

#[test]
fn a_vocabulary_refuses_the_verbs_that_the_game_refuses() {
    let vocabulary = vocabulary::<Guest, Verb>();
    assert_eq!(vocabulary.check(RULES), Ok(Vec::new()));
    for verb in [
        "Sti(seconds: 6)",
        "Sit",
        "Sit(6)",
        "Sit()",
        "Sit(seconds: \"6\")",
        "Walk(2)",
        "Sit(seconds: Some(6))",
        "Draw(seconds: 1, pints: -2)",
        "Draw(seconds: 1, pints: 0.5)",
    ] {
        let rules = RULES.replace("Sit(seconds: 6)", verb);
        assert!(MindRules::<Verb>::from_ron(&*rules).is_err(), "{verb}");
        assert!(vocabulary.check(&rules).is_err(), "{verb}");
    }
}

/// If this fails, the files have been written anew, and are to be committed.
#[test]
fn the_taverns_saved_vocabularies_are_those_of_its_types() {
    let both = [
        ("tavern", vocabulary::<Guest, Verb>()),
        ("landlord", vocabulary::<Landlord, Verb>()),
    ];
    let changed = both.map(|(name, vocabulary)| {
        let path = format!("{ASSETS}/{name}.vocabulary.ron");
        let before = std::fs::read(&path).ok();
        vocabulary.save(&path).unwrap();
        before != std::fs::read(&path).ok()
    });
    assert_eq!(changed, [false; 2]);
}

#[test]
fn a_vocabulary_is_not_saved_over_rules() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tavern.mind.ron");
    std::fs::write(&path, RULES).unwrap();
    assert!(vocabulary::<Guest, Verb>().save(&path).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), RULES);
}

#[test]
fn an_experiment_finds_that_guests_who_never_rest_are_less_content() {
    let restless =
        bevy_ironwill::mind::editing::with_number(RULES, "goals.rest.weight", 0.0).unwrap();
    let comparison = Experiment::new(contentment)
        .compare(RULES, &restless, Length::Exactly(16))
        .unwrap();
    assert_eq!(comparison.estimate.verdict(), Verdict::A, "{comparison}");
    assert_eq!(contentment(RULES, 1).unwrap(), comparison.scores[0][0]);
    assert_ne!(comparison.scores[0], comparison.scores[1]);
}
