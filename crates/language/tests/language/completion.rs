//! What is offered at the cursor, and what a hover says.

use ironwill_language::{File, FileKind, outline};
use ironwill_sim::{Level, Source};

use crate::{scope, with_cursor};

fn offers(marked: &str) -> Vec<String> {
    let (file, cursor) = with_cursor(marked);
    let found = scope([&file]).complete(&file, cursor);
    found.items.into_iter().map(|item| item.text).collect()
}

#[test]
fn each_place_offers_what_can_stand_there_and_not_the_rest() {
    for (marked, wanted, unwanted) in [
        (r#"(goals: [(name: "a", |)])"#, "weight: ", "name: "),
        (r#"(goals: [(wei|: 2)])"#, "weight", "speed"),
        (r#"(goals: [(factors: [("health", |"#, "Linear", "Above"),
        (
            r#"(goals: [(factors: [("1 - min(hea|"#,
            "enemy.distance",
            "it.distance",
        ),
        (r#"(goals: [(factors: [(|"#, r#""health""#, "Linear"),
        (
            r#"(goals: [(wants: [Is("|")])], facts: [(name: "mine")])"#,
            "mine",
            "health",
        ),
        (r#"(goals: [(wants: [AtLeast("|"#, "carrying.gold", "attack"),
        (r#"(actions: [(verb: |)])"#, "GoTo", "Train"),
        (r#"(actions: [(verb: GoTo(care: |"#, "Wary", "GoTo"),
        (r#"(actions: [(does: [If([], [To([|"#, "Harm", "Above"),
        (r#"(actions: [(does: [If([Any([|"#, "Above", "Harm"),
        (r#"(command: (actions: [(verb: |"#, "Train", "GoTo"),
        (
            r#"(command: (actions: [(verb: Train("|"#,
            "attacker",
            "tower",
        ),
        (
            r#"(squads: (actions: [(verb: (roles: [(goal: "|"#,
            "attack",
            "flank_left",
        ),
        (r#"(targets: [(find: |"#, "Enemy", "GoTo"),
        (r#"(targets: [(find: Enemy(|"#, "add_costs: ", "name: "),
        (r#"(targets: [(find: Best(of: |"#, "Allies", "Best"),
        (
            r#"(targets: [(find: Best(tests: [Above("it.|"#,
            "it.is.tower",
            "attack",
        ),
        (r#"(kinds: [(name: "|"#, "harvester", "tower"),
        (r#"(tasks: [(bid: [("|"#, "odds", "ammo"),
        (
            r#"(teams: [(name: "blue")], units: [(team: "|"#,
            "blue",
            "attacker",
        ),
        (
            r#"(teams: [], expect: [Holds(condition: Not(|"#,
            "Dead",
            "Won",
        ),
        (
            "(vars: [(rate: \"hu|, max: 1),\n(name: \"hunger\")])",
            "hunger",
            "attack",
        ),
    ] {
        let offers = offers(marked);
        let has = |text| offers.iter().any(|own| own == text);
        assert!(has(wanted) && !has(unwanted), "{marked}: {offers:?}");
    }
}

#[test]
fn prose_comments_and_numbers_get_nothing() {
    for marked in [
        r#"(goals: [(about: "It is |"#,
        "(goals: [ // wei|",
        "(goals: [(weight: 1|",
    ] {
        assert_eq!(offers(marked), [""; 0], "{marked}");
    }
}

#[test]
fn a_completion_in_a_formula_replaces_only_its_word() {
    let (file, cursor) = with_cursor(r#"(vars: [(rate: "1 - enemy.di| * 2")])"#);
    let span = scope([&file]).complete(&file, cursor).span;
    assert_eq!(&file.source.text()[span], "enemy.di");
}

#[test]
fn a_hover_explains_a_measure_an_argument_and_an_entry() {
    for (marked, title, path) in [
        (
            r#"(vars: [(rate: "1 - enemy.di|stance")])"#,
            r#"measure "enemy.distance""#,
            None,
        ),
        (
            r#"(actions: [(verb: GoTo(wi|thin: 2))])"#,
            "within: number",
            None,
        ),
        (
            r#"(squads: (goals: [(name: "flank", wei|ght: 2)]))"#,
            "weight: number",
            Some("squads.goals.flank.weight"),
        ),
        (
            r#"(tuning: (spacing: |2))"#,
            "spacing: number",
            Some("tuning.spacing"),
        ),
    ] {
        let (file, cursor) = with_cursor(marked);
        let hover = scope([&file]).hover(&file, cursor).expect(marked);
        assert_eq!(
            (&*hover.title, hover.rule.map(|rule| rule.path).as_deref()),
            (title, path)
        );
        assert!(hover.sentence.ends_with('.'), "{marked}");
    }
}

#[test]
fn nothing_panics_wherever_a_level_is_cut_or_has_a_letter_too_many() {
    let whole = Level::asset("playground").replace("Zzz", "Zé😴");
    let cuts = (0..whole.len())
        .step_by(7)
        .map(|at| whole.floor_char_boundary(at));
    for (at, extra) in cuts.zip(
        ["\"", "(", "]", "r#\"", "é", "\\", ":", "/*", "{"]
            .into_iter()
            .cycle(),
    ) {
        for text in [
            format!("{}{extra}", &whole[..at]),
            format!("{}{extra}{}", &whole[..at], &whole[at..]),
        ] {
            let file = File::new(Source::new("", &text), FileKind::Level);
            let scope = scope([&file]);
            let cursor = at + extra.len();
            let mut spans = vec![scope.complete(&file, cursor).span];
            spans.extend(scope.hover(&file, at).map(|hover| hover.span));
            spans.extend(scope.occurrences(&file).into_iter().map(|one| one.span));
            spans.extend(outline(&file).into_iter().map(|heading| heading.span));
            assert!(
                spans.into_iter().all(|span| text.get(span).is_some()),
                "{text}"
            );
        }
    }
}
