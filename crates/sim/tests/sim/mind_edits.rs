//! Edits of minds in a level's text, their undoing, and minds that go from one level to another.

use ironwill_level::Tweak;
use ironwill_mind::editing::{EditStep, EntryId, RuleEdit, WrittenRules};
use ironwill_rules::TeamId;
use ironwill_sim::{Game, Level};
use ironwill_text::Source;

const YARD: &str = r#"(
    map: Rows(["........"]),
    teams: [
        (name: "blue"),
        (name: "red", rules: (goals: [(name: "patrol", add_factors: [("health", Step(0.9))])])),
    ],
    units: [(kind: "attacker", team: "blue", at: (0, 0))],
)"#;
const HELP: &str = r#"(goals: [(name: "help", wants: [Is("friend_patched_up")])], kinds: [(name: "attacker", add_goals: ["help"])])"#;

fn parse(text: &str) -> Level {
    Game::builder()
        .parse(Source::new("level.ron", text))
        .unwrap()
}

fn for_blue(edit: RuleEdit) -> Tweak {
    Tweak::ForTeam {
        team: "blue".into(),
        tweak: Tweak::Rules(edit).into(),
    }
}

fn edited(level: &Level, edit: RuleEdit) -> Level {
    level.tweaked(&for_blue(edit)).unwrap()
}

fn with_file(level: &Level, text: &str) -> Level {
    edited(level, level.mind_edit(text).unwrap())
}

fn rules(level: &Level) -> WrittenRules {
    level.rule_entries(Some(TeamId::PLAYER))
}

fn goal(name: &str) -> EntryId {
    EntryId::new(None, "goals", name)
}

fn has(level: &Level, kind: &str, goal: &str) -> bool {
    rules(level).owner_has(&EntryId::new(None, "kinds", kind), "goals", goal)
}

#[test]
fn changes_are_undone_one_by_one_in_any_order_and_leave_the_text_as_it_was() {
    let saved = parse(YARD);
    let level = with_file(&saved, HELP);
    let level = with_file(
        &level,
        r#"(
        goals: [(name: "attack", weight: 2, add_factors: [("health", Step(0.5)), ("ammo", Linear(0, 1))])],
        targets: [(name: "enemy", find: Enemy(add_costs: [("it.health", 9)]))],
        kinds: [(name: "attacker", remove_goals: ["investigate"])],
    )"#,
    );
    let before = rules(&saved);
    for start in [0, 2, 5] {
        let mut level = level.clone();
        for left in (1..=6).rev() {
            let differences = rules(&level).differences_from(&before);
            assert_eq!(differences.len(), left, "{differences:?}");
            level = edited(
                &level,
                rules(&level).undo(&differences[start % left], &before),
            );
        }
        assert_eq!(level.files.level.text(), YARD);
    }
}

#[test]
fn a_change_to_one_item_keeps_the_comments_and_the_layout_of_its_list() {
    let text = "(goals: [(name: \"eat\", factors: [\n  (\"a\", Step(1)), // first\n  (\"b\", Step(2)), // second\n])])";
    let (rules, eat) = (WrittenRules::parse(text), goal("eat"));
    let with = |items: &[&str]| {
        let items = Vec::from_iter(items.iter().map(|item| item.to_string()));
        rules
            .with_items(&eat, "factors", &items)
            .apply(text)
            .unwrap()
    };
    let (a, b) = (r#"("a", Step(1))"#, r#"("b", Step(2))"#);
    assert_eq!(with(&[r#"("a", Step(3))"#, b]), text.replace("(1)", "(3)"));
    for items in [
        &[a, b, r#"("c", Step(1))"#][..],
        &[r#"("c", Step(1))"#, a, b],
        &[b],
    ] {
        let edited = with(items);
        assert!(edited.contains("// second"), "{edited}");
        assert_eq!(WrittenRules::parse(&edited).items(&eat, "factors"), items);
    }
}

#[test]
fn an_edit_changes_no_other_team_and_never_replaces_a_teams_own_list() {
    let level = parse(YARD);
    let edit = goal("patrol").set("factors", r#"[("route", Step(2))]"#);
    let red = level.team_names.get("red");
    let factors = |level: &Level| level.rule_entries(red).items(&goal("patrol"), "factors");
    assert_eq!(factors(&edited(&level, edit.clone())), factors(&level));
    let refusal = level.tweaked(&Tweak::Rules(edit)).unwrap_err().to_string();
    assert!(
        refusal.contains("red has rules of its own for patrol"),
        "{refusal}"
    );

    let shared = level
        .tweaked(&Tweak::Rules(RuleEdit::from_file(HELP).unwrap()))
        .unwrap();
    assert!(
        shared
            .tweaked(&for_blue(EditStep::Remove(goal("help")).into()))
            .is_err()
    );
}

#[test]
fn a_goal_is_renamed_wherever_it_is_named_and_an_action_of_that_name_is_not() {
    let file = HELP.replace("help", "patch_up_friend");
    let level = with_file(&parse(YARD), &file);
    let level = edited(
        &level,
        EditStep::Rename(goal("patch_up_friend"), "médic".into()).into(),
    );
    assert!(has(&level, "attacker", "médic") && !rules(&level).has(&goal("patch_up_friend")));
    assert!(rules(&level).has(&EntryId::new(None, "actions", "patch_up_friend")));
}

#[test]
fn a_mind_brings_what_it_needs_of_its_level_into_a_skirmish() {
    let open = |name| Game::builder().open_built_in(name).unwrap();
    let ford = open("campaign_2");
    let made = with_file(
        &ford,
        r#"(goals: [(name: "help", wants: [Is("friend_patched_up")])], kinds: [(name: "guard", add_goals: ["help"])])"#,
    );
    let file = made.mind_file(&rules(&ford)).unwrap();
    assert!(!file.contains("sit_by_the_fire"), "{file}");
    assert!(has(&with_file(&open("fords"), &file), "attacker", "help"));

    let well = open("puzzle_3");
    let mended = edited(&well, goal("drink").set("weight", "0.5"));
    let file = mended.mind_file(&rules(&well)).unwrap();
    for needed in ["draw_water", "thirst", "watered"] {
        assert!(file.contains(&format!("(name: {needed:?}")), "{file}");
    }
    let refusal = open("puzzle_1").mind_edit(&file).unwrap_err();
    assert!(refusal.cause.contains("which a puzzle does not allow"));
}

#[test]
fn a_kept_mind_spares_a_kind_that_was_given_its_goal_back() {
    let saved = parse(YARD);
    let level = with_file(
        &saved,
        r#"(kinds: [(name: "attacker", remove_goals: ["investigate"])])"#,
    );
    let level = with_file(
        &level,
        r#"(kinds: [(name: "marksman", add_goals: ["investigate"])])"#,
    );
    let taken = with_file(&saved, &level.mind_file(&rules(&saved)).unwrap());
    assert!(has(&taken, "marksman", "investigate") && !has(&taken, "attacker", "investigate"));
}

#[test]
fn typed_rules_are_read_as_a_tweak_and_a_typed_map_is_not() {
    let saved = parse(YARD);
    let typed = |from, to| parse(&YARD.replace(from, to)).as_tweak_of(&saved);
    let edit = goal("attack").set("weight", "2");
    let rules = r#"(name: "blue", rules: (goals: [(name: "attack", weight: 2.0)]))"#;
    assert_eq!(typed(r#"(name: "blue")"#, rules), Some(for_blue(edit)));
    assert_eq!(typed("........", "......#."), None);
}
