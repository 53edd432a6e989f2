//! Warnings about rules that load, but cannot do what their writer meant.

use crate::story::diagnostics;

#[test]
fn a_verb_that_fits_neither_its_target_nor_its_unit_is_warned_of() {
    for (verb, target, why) in [
        ("Gather", "spot", "a deposit or a building"),
        ("Unload", "spot", "a deposit or a building"),
        ("Take", "spot", "a pickup"),
        ("Repair(points: 1, seconds: 1)", "spot", "a building"),
        ("Fire", "enemy", "a gun"),
        ("Throw", "spot", "a grenade"),
        ("Melee", "enemy", "something to strike with"),
    ] {
        let said = diagnostics(&format!(
            r#"units: [(kind: "lamb", team: "blue", at: (1, 1), goals: ["g"])],
            rules: (kinds: [(name: "lamb")], targets: [(name: "spot", find: Place(5, 1))], facts: [(name: "a")], goals: [(name: "g", kind: Perform, wants: [Is("a")])],
                actions: [(name: "try", verb: {verb}, target: {target:?}, effects: [Set("a")])])"#
        ));
        assert!(
            said.contains(r#"the action "try" can never work"#) && said.contains(why),
            "{verb}: {said}"
        );
    }
}

#[test]
fn each_mistake_is_warned_of_and_its_fixed_form_is_not() {
    let nap = r#"facts: [(name: "napped")], actions: [(name: "nap", verb: Wait(seconds: 1), effects: [Set("napped")])]"#;
    let dozer = r#"kinds: [(name: "attacker", add_goals: ["doze"])]"#;
    let doze = |more: &str| {
        format!(
            r#"{nap}, {dozer}, goals: [(name: "doze", weight: 0.1, wants: [Is("napped")], {more})]"#
        )
    };
    for (mistake, fixed, expected) in [
        (
            r#"targets: [(name: "m", find: Memory)]"#.into(),
            String::new(),
            "is never filled",
        ),
        (
            doze(r#"factors: [("health - 1", Step(1))]"#),
            doze(r#"factors: [("health", Step(1))]"#),
            "this factor is always 0, since health - 1 runs from -1 to 0",
        ),
        (
            r#"weapons: [(name: "rifle", cooldown: 0.01)]"#.into(),
            r#"weapons: [(name: "rifle", cooldown: 0.1)]"#.into(),
            "once in a tick",
        ),
        (doze(""), doze("kind: Perform"), "can never stay achieved"),
        (
            r#"vars: [(name: "v", rate: 1)]"#.into(),
            r#"vars: [(name: "v", rate: 1, show: true)]"#.into(),
            "is never read",
        ),
        (
            r#"vars: [(name: "v", show: true)]"#.into(),
            r#"vars: [(name: "v", rate: 1, show: true)]"#.into(),
            "is never changed",
        ),
        (
            r#"goals: [(name: "attack", weight: 1.3)]"#.into(),
            String::new(),
            r#"cannot outscore a member's own "attack""#,
        ),
        (
            doze(r#"factors: [("napped", Step(1))]"#),
            doze(r#"factors: [("health", Step(1))]"#),
            "facts are not measures",
        ),
    ] {
        let [said, after] = [mistake, fixed].map(|rules| {
            diagnostics(&format!(r#"units: [(kind: "attacker", team: "blue", at: (1, 1), count: 2)], rules: ({rules})"#))
        });
        assert!(
            said.contains(expected) && after.is_empty(),
            "{expected}: {said} | {after}"
        );
    }
}

#[test]
fn no_far_fetched_guess_is_made() {
    let said = diagnostics(r#"rules: (buildings: [(name: "base", weights: {})])"#);
    assert!(
        said.contains("unknown field") && !said.contains("did you mean"),
        "{said}"
    );
}
