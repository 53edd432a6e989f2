//! Faults in rules that are found before anything runs.

use crate::thinking::Cat;

fn warnings(changes: &str) -> Vec<String> {
    Cat::with(changes)
        .rules
        .warnings()
        .into_iter()
        .map(|warning| warning.cause)
        .collect()
}

#[test]
fn sound_rules_get_no_warning() {
    let cat = Cat::with("()");
    assert!(
        cat.rules.warnings().is_empty()
            && cat
                .rules
                .unreachable_goals(cat.mind.repertoire())
                .is_empty()
    );
}

#[test]
fn a_fact_that_nothing_sets_and_the_action_that_waits_for_it_are_named() {
    let found =
        warnings(r#"(facts: [(name: "dark")], actions: [(name: "nap", needs: [Is("dark")])])"#);
    assert_eq!(
        found,
        [
            r#"nothing sets the fact "dark""#,
            r#"the action "nap" can never run: nothing supplies Is("dark")"#
        ]
    );
}

#[test]
fn an_action_that_contradicts_itself_can_never_run() {
    let found = warnings(r#"(actions: [(name: "munch", needs: [Is("at_bowl"), Not("at_bowl")])])"#);
    assert_eq!(
        found,
        [r#"the action "munch" can never run: it needs both Is("at_bowl") and Not("at_bowl")"#]
    );
}

#[test]
fn an_inhibition_cycle_is_reported_once() {
    let found = warnings(
        r#"(goals: [(name: "play", inhibits: ["eat"]), (name: "eat", inhibits: ["sleep"])])"#,
    );
    assert_eq!(
        found,
        [r#"inhibition goes in a cycle: "eat" inhibits "sleep" inhibits "play" inhibits "eat""#]
    );
}

#[test]
fn a_goal_out_of_reach_of_a_repertoire_names_the_missing_condition() {
    let rules = Cat::with("()").rules;
    let mut repertoire = rules.everything();
    ["walk", "beg"]
        .into_iter()
        .filter_map(|name| rules.actions().get(name))
        .for_each(|action| repertoire.actions.set(action, false));
    let found: Vec<_> = rules
        .unreachable_goals(&repertoire)
        .into_iter()
        .map(|(goal, missing)| (&rules.goals()[goal], missing))
        .collect();
    assert_eq!(found, [("eat", r#"Is("at_bowl")"#.to_owned())]);
}
