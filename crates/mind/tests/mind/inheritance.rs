//! `like` and `add_factors`, within a layer of rules and across layers.

use ironwill_mind::{Mistakes, Rules, RulesSpec, Vocabulary};

const BASE: &str = r#"(
    facts: [(name: "fed")],
    goals: [(name: "eat", wants: [Is("fed")], weight: 2, factors: [("a", Step(1))])],
    actions: [(name: "chew", verb: 7, cost: 3, effects: [Set("fed")])],
)"#;

fn layered(layers: &[&str]) -> Result<Rules<u8>, Mistakes> {
    let mut spec = RulesSpec::from_ron(BASE)?;
    for layer in layers {
        spec.overlay(RulesSpec::from_ron(layer)?);
    }
    Rules::new(&spec, Vocabulary::of_measures(["a", "b", "c"]))
}

fn factors(rules: &Rules<u8>, goal: &str) -> String {
    let factors = rules.goal(rules.goals().get(goal).unwrap()).factors();
    factors
        .iter()
        .map(|(measure, _)| &rules.vocabulary().measures[*measure])
        .collect()
}

#[test]
fn added_factors_pile_up_until_a_layer_replaces_the_list() {
    let [add_b, add_c] = ["b", "c"]
        .map(|name| format!(r#"(goals: [(name: "eat", add_factors: [("{name}", Step(1))])])"#));
    let replace = r#"(goals: [(name: "eat", factors: [("c", Step(1))])])"#;
    assert_eq!(factors(&layered(&[&add_b, &add_c]).unwrap(), "eat"), "abc");
    assert_eq!(factors(&layered(&[&add_b, replace]).unwrap(), "eat"), "c");
}

#[test]
fn an_entry_takes_what_it_does_not_give_from_the_one_that_it_is_like() {
    let rules = layered(&[r#"(
        goals: [(name: "feast", like: "EAT", add_factors: [("b", Step(1))])],
        actions: [(name: "gulp", like: "chew", cost: 1)],
    )"#])
    .unwrap();
    assert_eq!(
        (factors(&rules, "eat"), factors(&rules, "feast")),
        ("a".into(), "ab".into())
    );
    assert_eq!(rules.goal(rules.goals().get("feast").unwrap()).weight, 2.0);
    assert_eq!(rules.action(rules.actions().get("gulp").unwrap()).verb, 7);
}

#[test]
fn mistakes_in_names_say_what_is_meant() {
    for (layer, words) in [
        (
            r#"(goals: [(name: "feast", like: "eta")])"#,
            r#"did you mean "eat"?"#,
        ),
        (
            r#"(goals: [(name: "eat", like: "eat")])"#,
            "is not defined before this",
        ),
        (
            r#"(goals: [(name: "eat", add_factors: [("fed", Step(1))])])"#,
            "facts are not measures",
        ),
    ] {
        let mistakes = layered(&[layer]).unwrap_err().to_string();
        assert!(mistakes.contains(words), "{mistakes}");
    }
    assert_eq!(ironwill_mind::nearest_name("weights", ["sight"]), None);
}
