//! Kinds, units and teams that differ under the same rules, and teams with rules of their own.

use ironwill_engine::{Command, Game};
use ironwill_level::{Level, Tweak};
use ironwill_mind::Id;
use ironwill_rules::{MindKind, TeamId};

use crate::story::{Story, field, level_text, load};

fn score(story: &Story, who: &str, goal: &str) -> f32 {
    let unit = story.unit(who);
    let goal = unit.rules().mind.goals().get(goal).unwrap();
    unit.mind
        .ranking()
        .iter()
        .find(|ranked| ranked.goal == goal)
        .unwrap()
        .score
}

const DOZE: &str = r#"facts: [(name: "napped")], actions: [(name: "nap", verb: Wait(), effects: [Set("napped")])], goals: [(name: "doze", weight: 0.5, commitment: 0, wants: [Is("napped")])]"#;

#[test]
fn weights_multiply_and_the_nearest_start_and_caution_count() {
    let fields = format!(
        r#"teams: [(name: "blue", weights: {{"doze": 2}}, vars: {{"years": 1}}, caution: 0.1), (name: "red")],
        units: [
            (kind: "cat", team: "red", at: (0, 0), name: "plain"), (kind: "cat", team: "blue", at: (2, 0), name: "team"),
            (kind: "sloth", team: "blue", at: (4, 0), name: "kind"), (kind: "sloth", team: "blue", at: (6, 0), name: "unit", weights: {{"doze": 5}}, vars: {{"years": 3}}, caution: 0.9),
        ],
        rules: ({DOZE}, vars: [(name: "years"), (name: "fear")], kinds: [
            (name: "cat", goals: ["doze"], routines: [(does: [SetTo("fear", "caution")])]),
            (name: "sloth", like: "cat", weights: {{"doze": 3}}, vars: {{"years": 2}}, caution: 0.7),
        ])"#
    );
    let mut story = Story::new(&field(8, 1), &fields);
    story.play(1.0);
    assert_eq!(
        ["plain", "team", "kind", "unit"].map(|who| (
            score(&story, who, "doze"),
            story.var(who, "years"),
            story.var(who, "fear")
        )),
        [
            (0.5, 0.0, 0.5),
            (1.0, 1.0, 0.1),
            (3.0, 2.0, 0.7),
            (15.0, 3.0, 0.9)
        ]
    );
}

const ONE_EACH: &str = r#"units: [(kind: "builder", team: "blue", at: (0, 0), name: "b"), (kind: "builder", team: "red", at: (9, 0), name: "r")]"#;

#[test]
fn a_teams_own_goals_and_numbers_hold_for_it_alone() {
    let fields = format!(
        r#"teams: [(name: "blue"), (name: "red", rules: ({DOZE}, kinds: [(name: "builder", speed: 1, add_goals: ["doze"])]))], {ONE_EACH}"#
    );
    let mut story = Story::new(&field(10, 1), &fields);
    story.play(1.0);
    assert_eq!(
        ["b", "r"].map(|who| story.unit(who).goal()),
        [Some("idle"), Some("doze")]
    );
    assert!(story.unit("r").kind.speed == 1.0 && story.unit("b").kind.speed > 1.0);
}

fn weight(level: &Level, team: usize, whose: MindKind, goal: &str) -> f32 {
    let rules = level.rules_of(TeamId::from_index(team));
    match whose {
        MindKind::Squad => {
            rules
                .squads
                .goal(rules.squads.goals().get(goal).unwrap())
                .weight
        }
        MindKind::Commander => {
            rules
                .command
                .goal(rules.command.goals().get(goal).unwrap())
                .weight
        }
        _ => {
            rules
                .mind
                .goal(rules.mind.goals().get(goal).unwrap())
                .weight
        }
    }
}

#[test]
fn a_live_edit_can_be_for_one_team_at_each_level_of_mind() {
    let level = load(&level_text(&field(10, 1), ONE_EACH));
    let of_commanders = level.rules.command.goals().iter().next().unwrap().1;
    for (whose, goal) in [
        (MindKind::Unit, "flee"),
        (MindKind::Squad, "travel"),
        (MindKind::Commander, of_commanders),
    ] {
        let tweak = Tweak::Weight {
            whose,
            goal: goal.into(),
            weight: 0.123,
        };
        let edited = level
            .tweaked(&Tweak::ForTeam {
                team: "red".into(),
                tweak: tweak.into(),
            })
            .unwrap();
        let mut game = Game::new(level.clone(), 1);
        game.submit(Command::Edit(edited.files.into()));
        game.step();
        let weights = [0, 1].map(|team| weight(game.level(), team, whose, goal));
        assert_eq!(weights, [weight(&level, 0, whose, goal), 0.123], "{goal}");
    }
}

#[test]
fn an_order_edits_a_weight_for_one_team_only_if_it_says_so() {
    for (only, expected) in [(true, [3.0, 7.0]), (false, [7.0, 7.0])] {
        let fields = format!(
            r#"{ONE_EACH}, rules: (goals: [(name: "flee", weight: 3)]), orders: [(to: "red", order: Weight("flee", 7), only: {only})]"#
        );
        let mut story = Story::new(&field(10, 1), &fields);
        story.play(0.5);
        assert_eq!(
            [0, 1].map(|team| weight(story.game.level(), team, MindKind::Unit, "flee")),
            expected
        );
    }
}
