//! The puzzles, and the tweaks with which they are solved.

use std::sync::Arc;

use ironwill_engine::PuzzleResult;
use ironwill_level::{Owner, Tweak};
use ironwill_sim::{Command, Game, Level, Order, Outcome, Tick};

fn open(name: &str) -> Arc<Level> {
    Game::builder().open_built_in(name).unwrap().into()
}

/// The level as its solution leaves it.
fn solved(level: &Arc<Level>) -> Arc<Level> {
    let mut game = Game::new(level.clone(), 0);
    game.submit(Command::Solve);
    game.run_until(Tick::at(1.0));
    game.level().clone()
}

#[test]
fn each_puzzle_is_lost_as_it_comes_and_its_solution_earns_both_medals() {
    for name in (1..=12)
        .map(|number| format!("puzzle_{number}"))
        .chain(["first_assault".to_owned()])
    {
        let level = open(&name);
        let puzzle = level.puzzle.as_ref().unwrap();
        assert_eq!(PuzzleResult::of(&level).unwrap().won, 0, "{name}");
        let result = PuzzleResult::of(&solved(&level)).unwrap();
        assert!(
            result.is_solved() && Some(result.seconds) <= puzzle.seconds,
            "{name}: {result:?}"
        );
        assert_eq!(
            level.written("solution").unwrap().matches("order:").count(),
            puzzle.changes,
            "{name}"
        );
        assert!(puzzle.hints.len() >= 3, "{name}");
    }
}

/// Each level of the campaign in which something is made, with other answers than its solution.
const OTHER_ANSWERS: [(&str, &str); 4] = [
    (
        "campaign_2",
        r#"(goals: [(name: "sit_by_the_fire", factors: [("health", Linear(0.5, 0.49))])])"#,
    ),
    (
        "campaign_3",
        r#"(goals: [(name: "help", kind: Perform, wants: [Is("friend_patched_up")], weight: 0.5)], kinds: [(name: "medic", add_goals: ["help"])],
            targets: [(name: "wounded_friend", find: Best(of: Allies, tests: [Below("it.health", 0.4)], costs: [("it.health", 1)]))])"#,
    ),
    (
        "campaign_4",
        r#"(targets: [(name: "enemy", find: Enemy(add_tests: [Below("it.is.shield_bearer", 1)]))])"#,
    ),
    (
        "campaign_5",
        r#"(squads: (facts: [(name: "hidden")], goals: [(name: "screen", kind: Perform, wants: [Is("hidden")])], actions: [(
            name: "screen", target: "enemy", effects: [Set("hidden")],
            verb: (roles: [(name: "a", goal: "lay_smoke", boost: 1.6, post: FiringLine, members: 1), (name: "b", goal: "suppress", boost: 1.6, post: Stay)], seconds: 30),
        )]))"#,
    ),
];

#[test]
fn the_campaigns_levels_are_lost_as_they_come_and_have_more_than_one_answer() {
    for (name, answer) in OTHER_ANSWERS {
        let level = open(name);
        assert_eq!(PuzzleResult::of(&level).unwrap().won, 0, "{name}");
        let tweak = Tweak::Rules(level.mind_edit(answer).unwrap()).into();
        let other = level
            .tweaked(&Tweak::ForTeam {
                team: "blue".into(),
                tweak,
            })
            .unwrap();
        for answered in [solved(&level), other.into()] {
            let result = PuzzleResult::of(&answered).unwrap();
            assert!(result.is_solved(), "{name}: {result:?}");
        }
    }
}

#[test]
fn a_factor_or_a_cost_that_the_solution_counts_can_be_removed() {
    for (name, rules) in [
        ("puzzle_5", r#"(goals: [(name: "warm_up", factors: [])])"#),
        (
            "puzzle_7",
            r#"(targets: [(name: "enemy", find: Enemy(costs: []))])"#,
        ),
    ] {
        let level = open(name);
        let tweak = Tweak::Rules(level.mind_edit(rules).unwrap()).into();
        let edited = level.tweaked(&Tweak::ForTeam {
            team: "blue".into(),
            tweak,
        });
        assert_ne!(solved(&edited.unwrap().into()).files, level.files, "{name}");
    }
}

#[test]
fn a_puzzle_takes_no_orders() {
    let mut game = Game::new(open("puzzle_1"), 1);
    let units = game.units().map(|view| view.unit.id).collect();
    game.submit(Command::Order {
        units,
        order: Order::Harvest(3, 5),
        force: true,
    });
    game.step();
    assert_eq!(game.rejections().count(), 1);
    game.run_until(Tick::at(100.0));
    assert_eq!(game.outcome(), Outcome::Lost);
}

#[test]
fn an_action_is_taken_and_given_and_a_cost_is_set_in_a_standard_query() {
    let level = open("house");
    let owner = Owner::Kind("builder".to_owned());
    let action = |on| Tweak::Action {
        owner: owner.clone(),
        action: "build".to_owned(),
        on,
    };
    let without = level.tweaked(&action(false)).unwrap();
    let count = |level: &Level| level.actions_of(&owner).unwrap().iter().count();
    assert_eq!(count(&without) + 1, count(&level));
    assert_eq!(
        count(&without.tweaked(&action(true)).unwrap()),
        count(&level)
    );

    let costlier = level
        .tweaked(&Tweak::Cost {
            target: "enemy".to_owned(),
            cost: 1,
            weight: 7.5,
        })
        .unwrap();
    let text = costlier.files.level.text();
    assert!(
        text.contains(
            r#"find: Enemy(costs: [("it.distance", 1), ("it.detour", 7.5), ("it.current", -2)"#
        ),
        "{text}"
    );
}
