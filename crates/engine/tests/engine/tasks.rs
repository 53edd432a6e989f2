//! Tasks: squads bid for them, hand them back, call for help, and time a pincer.

use ironwill_engine::{Command, Task, TaskStage};
use ironwill_map::Cell;
use ironwill_rules::TeamId;

use crate::story::{Story, field};

const TWO_SQUADS: &str = r#"(kind: "attacker", team: "blue", at: (3, 3), name: "west", count: 3, squad: "west squad", route: [(3, 3)]),
    (kind: "attacker", team: "blue", at: (30, 3), name: "east", count: 3, squad: "east squad", route: [(30, 3)])"#;

fn tasks(story: &Story) -> &[Task] {
    story.game.teams()[TeamId::PLAYER].tasks()
}

fn units_and_orders(units: &str, orders: &str) -> String {
    format!("units: [{units}], orders: [{orders}]")
}

#[test]
fn the_nearer_squad_gets_the_job_and_goes_back_when_it_is_called_off() {
    let orders = r#"(after: 1, to: "blue", order: Task("guard", 45, 3)), (after: 12, to: "blue", order: CallOff("guard"))"#;
    let mut story = Story::new(&field(50, 7), &units_and_orders(TWO_SQUADS, orders));
    let bids = Vec::from_iter(
        tasks(story.play(11.0))[0]
            .bids
            .iter()
            .map(|bid| (bid.party.to_string(), bid.won)),
    );
    assert_eq!(
        bids,
        [
            ("east squad".to_owned(), true),
            ("west squad".to_owned(), false)
        ]
    );
    assert!(story.unit("east-1").body.at.x > 42.0 && story.unit("west-1").body.at.x < 6.0);
    assert!(tasks(story.play(24.0)).is_empty() && story.unit("east-1").body.at.x < 33.0);
}

#[test]
fn a_squad_that_has_a_more_valuable_task_leaves_the_next_to_another() {
    let orders = r#"(after: 1, to: "blue", order: Task("guard", 35, 3)), (after: 3, to: "blue", order: Task("strike", 45, 3))"#;
    let mut story = Story::new(&field(50, 7), &units_and_orders(TWO_SQUADS, orders));
    let strike = &tasks(story.play(3.5))[1];
    assert!(
        strike
            .bids
            .iter()
            .all(|bid| bid.won == (&*bid.party == "west squad"))
            && strike.bids.len() == 2
    );
}

#[test]
fn only_the_quickest_member_goes_scouting_and_it_comes_back() {
    let units = r#"(kind: "attacker", team: "blue", at: (3, 3), name: "slow", count: 2, squad: "alpha", route: [(3, 3)]),
        (kind: "patroller", team: "blue", at: (4, 3), name: "quick", squad: "alpha", route: [(3, 3)])"#;
    let mut story = Story::new(
        &field(50, 7),
        &units_and_orders(
            units,
            r#"(after: 1, to: "blue", order: Task("scout", 45, 3))"#,
        ),
    );
    assert!(
        story.play(11.0).unit("quick").body.at.x > 30.0 && story.unit("slow-1").body.at.x < 7.0
    );
    assert!(
        story.play(35.0).unit("quick").body.at.x < 8.0
            && story.names("quick", "task_done") == ["scout"]
    );
}

#[test]
fn raiders_hand_back_a_raid_on_a_guarded_place_and_live() {
    let units = r#"(kind: "patroller", team: "blue", at: (3, 3), name: "rider", count: 3, squad: "riders"),
        (kind: "attacker", team: "red", at: (45, 3), name: "guard", count: 6, facing: West)"#;
    let orders =
        r#"(to: "guard", order: Hold), (after: 1, to: "blue", order: Task("raid", 45, 3))"#;
    let mut story = Story::new(&field(50, 7), &units_and_orders(units, orders));
    assert_eq!(
        story.play(30.0).names("rider", "task_handed_back"),
        ["raid"]
    );
    assert!(
        ["rider-1", "rider-2", "rider-3"]
            .iter()
            .all(|name| story.unit(name).is_alive() && story.unit(name).body.at.x < 8.0)
    );
}

#[test]
fn a_guard_that_is_outmatched_calls_for_help_and_the_other_squad_comes() {
    let units = format!(
        r#"{TWO_SQUADS}, (kind: "attacker", team: "red", at: (58, 3), count: 4, ai: false, name: "foe")"#
    );
    let orders = r#"(after: 1, to: "blue", order: Task("guard", 36, 3)), (after: 3, to: "foe", order: Move(45, 3))"#;
    let mut story = Story::new(
        &field(60, 7),
        &units_and_orders(&units, orders).replace("(3, 3)", "(8, 3)"),
    );
    story.play(12.0);
    assert_eq!(story.names("east", "task_help"), ["guard"]);
    assert!(!story.names("west", "task_taken").is_empty() && story.unit("west-1").body.at.x > 11.0);
}

#[test]
fn the_arms_of_a_pincer_wait_for_each_other_and_come_from_two_sides() {
    let units = r#"(kind: "attacker", team: "blue", at: (12, 25), name: "near", count: 3, squad: "near squad"),
        (kind: "attacker", team: "blue", at: (2, 44), name: "far", count: 3, squad: "far squad")"#;
    let orders = r#"(after: 1, to: "blue", order: Task("pin", 45, 25)), (after: 1, to: "blue", order: Task("strike", 45, 25))"#;
    let mut story = Story::new(&field(56, 50), &units_and_orders(units, orders));
    let place = Cell::new(45, 25).centre();
    assert!(
        tasks(story.play(12.0))
            .iter()
            .all(|task| matches!(task.stage, TaskStage::Gathering(..)))
    );
    assert!(
        story.unit("near-1").body.at.distance(place) > 17.0,
        "the first to get there must wait"
    );
    while story.unit("near-1").body.at.distance(place) > 8.0 {
        assert!(
            story
                .play(story.game.tick().seconds() + 0.5)
                .game
                .tick()
                .seconds()
                < 60.0
        );
    }
    let [near, far] = ["near-1", "far-1"].map(|name| story.unit(name).body.at - place);
    assert!(
        far.length() < 14.0 && near.normalize().dot(far.normalize()) < 0.6,
        "{near} and {far}"
    );
}

#[test]
fn a_unit_that_is_given_another_post_leaves_the_crew() {
    let orders = r#"(after: 1, to: "blue", order: Task("strike", 45, 3)), (after: 3, to: "west", order: Patrol([(3, 5)]))"#;
    let mut story = Story::new(
        &field(50, 7),
        &units_and_orders(TWO_SQUADS, &orders.replace("after: 3", "after: 7"))
            .replace("(30, 3)", "(9, 3)"),
    );
    assert_eq!(tasks(story.play(6.0))[0].crew().len(), 6);
    assert_eq!(tasks(story.play(9.0))[0].crew().len(), 3);
}

#[test]
fn a_team_can_have_only_so_many_tasks() {
    let mut story = Story::new(&field(50, 7), &units_and_orders(TWO_SQUADS, ""));
    let kind = story.game.level().rules.names.tasks.find("guard").unwrap();
    for x in 0..=Task::MAX_OPEN as i32 {
        story.game.submit(Command::PostTask {
            team: TeamId::PLAYER,
            kind,
            at: Cell::new(x, 3),
        });
    }
    story.game.step();
    assert_eq!(
        (tasks(&story).len(), story.game.rejections().count()),
        (Task::MAX_OPEN, 1)
    );
}

#[test]
fn a_task_that_nobody_can_reach_is_given_up_aloud() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "ada")], orders: [(to: "blue", order: Task("guard", 14, 1))]"#;
    let mut story = Story::new(&"......~~~~...... ".repeat(3), fields);
    assert_eq!(tasks(story.play(5.0)).len(), 1);
    assert!(tasks(story.play(15.0)).is_empty());
    assert_eq!(story.names("ada", "task_given_up"), ["guard"]);
}
