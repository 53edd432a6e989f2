//! Orders, and what outranks them.

use ironwill_rules::{Order, Thing};

use crate::story::{Story, field};

const GUARDED: &str = r#"units: [(kind: "harvester", team: "blue", at: (2, 2), name: "miner"), (kind: "attacker", team: "red", at: (20, 2), name: "bully", ai: false)]"#;

#[test]
fn an_order_is_taken_up_at_once_and_work_resumes_after_it() {
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (1, 1))], deposits: [(resource: "gold", at: (8, 1), amount: 900)],
        units: [(kind: "harvester", team: "blue", at: (4, 2), name: "miner"), (kind: "harvester", team: "blue", at: (4, 4), name: "puppet", ai: false)],
        orders: [(after: 3, to: "miner", order: Move(14, 7))]"#;
    let mut story = Story::new(&field(16, 8), fields);
    story.play(20.0);
    assert_eq!(
        (story.goals("miner"), story.when("miner", "goal", "obey")),
        (vec!["harvest", "obey", "harvest"], Some(3.0))
    );
    assert_eq!(
        (story.goals("puppet"), story.unit("puppet").body.walked),
        (vec!["idle"], 0.0)
    );
}

#[test]
fn a_harvester_refuses_to_walk_up_to_an_enemy_and_says_why() {
    let mut story = Story::new(&field(24, 5), GUARDED);
    story
        .order("miner", Order::Move(19, 2), false)
        .watch(12.0, |game| {
            assert!(game.unit_named("miner").unwrap().body.at.x < 13.5)
        });
    assert!(
        story
            .lines
            .iter()
            .any(|line| line.event == "refused" && line.why.starts_with("flee comes first"))
    );
    assert_eq!(
        story.unit("miner").refusal().as_deref(),
        Some("an enemy is in the way")
    );
}

#[test]
fn a_forced_order_outranks_staying_alive() {
    let mut story = Story::new(&field(24, 5), GUARDED);
    story.order("miner", Order::Move(19, 2), true).play(5.5);
    assert!(story.distance("miner", 19, 2) < 0.7 && story.names("miner", "refused").is_empty());
}

#[test]
fn a_unit_without_ai_fires_only_when_the_order_is_to_fight() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 2), name: "puppet", ai: false), (kind: "harvester", team: "red", at: (6, 3), name: "target", ai: false)]"#;
    let fires = |order: fn(Thing) -> Order| {
        let mut story = Story::new(&field(16, 6), fields);
        let target = Thing::Unit(story.unit("target").unit.id);
        story
            .order("puppet", order(target), false)
            .play(6.0)
            .unit("target")
            .body
            .health
            < 1.0
    };
    assert_eq!(
        [
            |_| Order::Hold,
            |_| Order::Move(14, 2),
            |_| Order::TakeCover(2, 2),
            |_| Order::Release
        ]
        .map(fires),
        [false; 4]
    );
    assert_eq!(
        [
            Order::Attack,
            |_| Order::AttackMove(14, 2),
            |_| Order::FireAt(6, 3)
        ]
        .map(fires),
        [true; 3]
    );
}

#[test]
fn a_unit_told_to_hold_fires_but_does_not_give_chase() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 2), name: "guard"), (kind: "attacker", team: "red", at: (6, 2), name: "runner", ai: false)],
        orders: [(to: "guard", order: Hold), (after: 1, to: "runner", order: Move(20, 2))]"#;
    let mut story = Story::new(&field(22, 5), fields);
    assert!(story.play(15.0).unit("runner").body.health < 1.0);
    assert_eq!(
        (story.unit("guard").body.walked, story.goals("guard")),
        (0.0, vec!["obey"])
    );
}

#[test]
fn a_move_takes_shots_without_stopping() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "mover"), (kind: "attacker", team: "red", at: (10, 3), name: "target", ai: false)],
        orders: [(to: "mover", order: Move(26, 0))]"#;
    let mut story = Story::new(&field(28, 5), fields);
    assert!(
        story.play(10.1).distance("mover", 26, 0) < 0.3 && story.unit("target").body.health < 1.0
    );
}

#[test]
fn an_attack_move_does_not_chase_across_the_map() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "troop", goals: ["attack"]), (kind: "attacker", team: "red", at: (8, 8), name: "lure", ai: false)],
        orders: [(to: "troop", order: AttackMove(38, 1)), (to: "lure", order: Move(8, 58))]"#;
    let mut story = Story::new(&field(40, 60), fields);
    story.watch(20.0, |game| {
        assert!(
            game.unit_named("troop")
                .is_some_and(|view| view.board.order().is_none() || view.body.at.y < 12.0)
        )
    });
    assert!(story.did("troop", "close_in") && story.did("troop", "report"));
}

#[test]
fn a_harvest_order_ends_when_its_deposit_is_empty_and_the_load_is_home() {
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (1, 1))], deposits: [(resource: "gold", at: (5, 1), amount: 99), (resource: "iron", at: (12, 3), amount: 11)],
        units: [(kind: "harvester", team: "blue", at: (4, 3), name: "miner")], orders: [(to: "miner", order: Harvest(12, 3))]"#;
    let mut story = Story::new(&field(14, 5), fields);
    assert_eq!(
        story.play(30.0).names("miner", "delivered")[..3],
        ["iron", "iron", "gold"]
    );
    assert_eq!(story.goals("miner"), ["obey", "harvest"]);
}

#[test]
fn an_order_that_cannot_be_carried_out_is_given_up_with_a_plain_reason() {
    let reason = |kind: &str, order: &str| {
        let fields = format!(
            r#"buildings: [(kind: "tower", team: "blue", at: (3, 0), needs: {{"stone": 1}}), (kind: "house", team: "red", at: (22, 0), name: "hut")],
            units: [(kind: "{kind}", team: "blue", at: (0, 1), name: "ada")], orders: [(to: "ada", order: {order})]"#
        );
        let mut story = Story::new(&"......~~~~~~~~~~~~...... ".repeat(3), &fields);
        assert!(
            story.play(20.0).unit("ada").board.order().is_none(),
            "{order}"
        );
        let given_up = story.lines.iter().filter(|line| line.event == "gave_up");
        Vec::from_iter(given_up.map(|line| line.why.clone()))
    };
    for order in [
        "Move(20, 2)",
        "AttackMove(20, 2)",
        "Attack(\"hut\")",
        "FireAt(20, 2)",
    ] {
        assert_eq!(
            reason("attacker", order),
            ["there is no way there"],
            "{order}"
        );
    }
    assert_eq!(reason("builder", "Build(3, 0)"), ["it can get no material"]);
    assert_eq!(
        reason("attacker", "Move(9, 1)"),
        [""; 0],
        "the bank will do for water"
    );
}
