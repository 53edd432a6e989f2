//! Triggers, orders of every sort, and solutions.

use ironwill_engine::Game;
use ironwill_map::Cell;
use ironwill_rules::TeamId;
use ironwill_text::Source;

use crate::story::{Story, field, level_text};

#[test]
fn a_trigger_fires_once_when_all_its_conditions_hold_and_others_can_follow_it() {
    let mut story = Story::new(
        &field(30, 3),
        r#"units: [(kind: "patroller", team: "blue", at: (0, 0), name: "scout", route: [(12, 0)])],
        triggers: [
            (name: "trap", when: [Near("scout", (10, 0), 1), Not(Dead("scout"))], say: "Look out", mark: (20, 0),
             units: [(kind: "harvester", team: "red", at: (29, 0), name: "bait", ai: false)], orders: [(after: 1, to: "bait", order: Move(18, 0))]),
            (when: [After("trap", 2), Any([Dead("bait"), Stock("gold", 1)])], say: "Well done"),
        ]"#,
    );
    assert!(story.play(1.5).game.messages().is_empty() && story.game.unit_named("bait").is_none());
    let messages = story.play(30.0).game.messages();
    assert_eq!(
        messages
            .iter()
            .map(|message| (message.text, message.mark))
            .collect::<Vec<_>>(),
        [("Look out", Some(Cell::new(20, 0))), ("Well done", None)]
    );
}

#[test]
fn orders_train_build_and_set_intent() {
    let mut story = Story::new(
        &field(24, 8),
        r#"teams: [(name: "blue", stock: {"gold": 95, "wood": 5, "stone": 1})],
        buildings: [(kind: "base", team: "blue", at: (0, 0), name: "keep"), (kind: "wall", team: "blue", at: (20, 7))],
        orders: [
            (to: "keep", order: Rally(9, 6)), (to: "blue", order: Train("builder")), (to: "keep", order: Train("harvester")),
            (after: 1, to: "keep", order: CancelTraining(1)), (to: "blue", order: Place("house", 5, 0)), (to: "blue", kind: "wall", order: Demolish),
            (to: "blue", order: Want("iron", 70)), (to: "blue", order: Caution(0.9)), (to: "blue", order: Weight("idle", 0.02)),
            (to: "blue", order: Curve("patrol", 0, Step(2))), (after: 6, to: "blue", kind: "builder", order: SetGoal("patrol", true)),
            (after: 30, to: "blue", order: Patrol([(22, 0), (22, 2)])), (after: 30, to: "blue", order: Group(1)),
        ],
        win: [Have("house", 1), Wants("iron", 70), CautionAbove(0.8), Lost("wall"), HasGoal("builder", "patrol"), Near("builder", (22, 0), 1)]"#,
    );
    let team = &story.wins_by(50.0).game.teams()[TeamId::PLAYER].clone();
    let rules = &story.game.level().rules.mind;
    assert_eq!((story.stock("gold"), team.groups[1].len()), (65, 1));
    assert_eq!(rules.goal(rules.goals().get("idle").unwrap()).weight, 0.02);
    assert_eq!(
        rules.goal(rules.goals().get("patrol").unwrap()).factors()[0].1,
        ironwill_mind::Curve::Step(2.0)
    );
}

#[test]
fn a_solution_plays_only_when_it_is_asked_to_and_must_win() {
    for (to, wins) in [(9, true), (3, false)] {
        let fields = format!(
            r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "a")], win: [Near("a", (9, 0), 1)], lose: [TimeUp(9)],
            solution: [(orders: [(to: "a", order: Move({to}, 0))])], expect: [Lost(by: 10), Solved(by: 10)]"#
        );
        let results = Story::new(&field(10, 1), &fields).game.check_expectations();
        assert_eq!(
            results
                .iter()
                .map(|result| result.failure.is_none())
                .collect::<Vec<_>>(),
            [true, wins]
        );
    }
}

#[test]
fn mistakes_in_scripts_are_reported() {
    for (fields, cause) in [
        (
            r#"solution: [(units: [(kind: "attacker", team: "blue", at: (0, 0))])]"#,
            "a solution cannot bring in units",
        ),
        (
            r#"solution: [(orders: [(to: "red", order: Hold)])]"#,
            "only to the first team",
        ),
        (
            r#"triggers: [(name: "gate"), (when: [After("gates", 1)])]"#,
            r#"did you mean "gate"?"#,
        ),
        (
            r#"triggers: [(name: "a"), (name: "A")]"#,
            "two triggers are called",
        ),
        (
            r#"triggers: [(every: 1, orders: [(after: 2, to: "red", order: Hold)])]"#,
            "fires again before",
        ),
        (r#"orders: [(to: "blue", order: Caution(2))]"#, "use 0 to 1"),
        (
            r#"teams: [(name: "blue", commander: "herd")]"#,
            r#"did you mean "hard"?"#,
        ),
    ] {
        let errors = Game::builder()
            .parse(Source::new("x", &level_text("...", fields)))
            .unwrap_err()
            .to_string();
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_trigger_senses_what_effects_have_just_made_or_damaged() {
    let outcome = |fields: &str| {
        let mut story = Story::new(&field(40, 20), fields);
        story.game.step();
        story.game.outcome()
    };
    let one_house_for_all = r#"
        rules: (targets: [(name: "hut", find: Best(of: Buildings, kinds: ["house"]))], kinds: [(name: "settler", goals: [])]),
        units: [(kind: "settler", team: "blue", at: (5, 5)), (kind: "settler", team: "blue", at: (15, 5))],
        triggers: [(who: "settler", does: [If([Below("hut.known", 1)], [Spawn("house")])])],
        win: [Have("house", 1), Not(Have("house", 2))]"#;
    let one_guard = r#"buildings: [(kind: "base", team: "blue", at: (5, 5), name: "hq")],
        triggers: [
            (who: "hq", when: [Below("hq", "allies", 1)], does: [Spawn("attacker")]),
            (who: "hq", when: [Below("hq", "allies", 1)], does: [Spawn("harvester")]),
        ],
        win: [Have("attacker", 1), Not(Have("harvester", 1))]"#;
    let damage = r#"buildings: [(kind: "house", team: "blue", at: (8, 10), name: "hut")],
        units: [(kind: "builder", team: "blue", at: (20, 10), name: "bob")],
        triggers: [(who: "hut", does: [Harm(20)]), (when: [AtLeast("bob", "damaged.known", 1)], does: [Spawn("attacker")], who: "bob")],
        win: [Have("attacker", 1)]"#;
    let newcomer = r#"rules: (buildings: [(name: "base", on_start: [Spawn("attacker")])]),
        buildings: [(kind: "base", team: "blue", at: (5, 5), name: "hq")],
        win: [AtLeast("hq", "allies", 1)]"#;
    for fields in [one_house_for_all, one_guard, damage, newcomer] {
        assert_eq!(outcome(fields), ironwill_level::Outcome::Won, "{fields}");
    }
}

#[test]
fn a_side_outscores_another_by_its_total_and_a_tie_is_no_win() {
    let result = |reds: usize| {
        let red = r#"(kind: "harvester", team: "red", squad: "reds", at: (29, 0), ai: false),"#
            .repeat(reds);
        let mut story = Story::new(
            &field(30, 3),
            &format!(
                r#"units: [(kind: "harvester", team: "blue", squad: "blues", at: (0, 0)), (kind: "harvester", team: "blue", squad: "blues", at: (0, 2)), {red}],
                win: [Titled("be more", Outscores("blues", "reds", "health"))]"#
            ),
        );
        story.game.step();
        (
            story.game.scores(),
            story.game.outcome() == ironwill_level::Outcome::Won,
        )
    };
    assert_eq!(result(1), (Some([2.0, 1.0]), true));
    assert_eq!(result(2), (Some([2.0, 2.0]), false));
}
