//! Caution, queued orders and control groups.

use ironwill_engine::{Command, Game};
use ironwill_rules::{Order, TeamId, Thing};

use crate::story::{Story, field};

#[test]
fn caution_sets_how_near_a_harvester_lets_an_enemy_come() {
    for (gap, caution, flees) in [
        (7, 0.0, false),
        (7, 0.5, true),
        (10, 0.5, false),
        (10, 1.0, true),
    ] {
        let fields = format!(
            r#"teams: [(name: "blue", caution: {caution}), (name: "red")], rules: (kinds: [(name: "harvester", sight: 12)]),
            units: [(kind: "harvester", team: "blue", at: ({gap}, 0), name: "miner", facing: West), (kind: "attacker", team: "red", at: (0, 0), ai: false)]"#
        );
        assert_eq!(
            Story::new(&field(40, 3), &fields)
                .play(4.0)
                .goals("miner")
                .contains(&"flee"),
            flees,
            "{gap} cells, {caution}"
        );
    }
}

#[test]
fn caution_shifts_a_fighters_ranking_from_attack_toward_cover() {
    let scores = |caution| {
        let units = r#"units: [(kind: "attacker", team: "blue", at: (1, 0), name: "a", facing: East), (kind: "attacker", team: "red", at: (9, 0), ai: false)]"#;
        let mut story = Story::new("............\n...=........\n............", units);
        story.game.submit(Command::Caution {
            team: TeamId::PLAYER,
            caution,
        });
        let view = story.play(0.3).unit("a");
        let goals = ["attack", "take_cover"];
        let rules = &ironwill_engine::Game::builder()
            .open("flank".as_ref())
            .unwrap()
            .rules
            .mind;
        goals.map(|goal| {
            view.mind
                .score_parts(
                    rules,
                    rules.goals().get(goal).unwrap(),
                    &view.beliefs_view(),
                )
                .own()
        })
    };
    let bold = scores(0.0);
    let timid = scores(1.0);
    assert!(
        bold[0] > timid[0] && bold[1] < timid[1],
        "{bold:?} {timid:?}"
    );
}

#[test]
fn queued_orders_follow_each_other_and_are_kept_in_a_save_with_the_groups() {
    let mut story = Story::new(
        &field(20, 10),
        r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "a", remove_goals: ["attack"]), (kind: "harvester", team: "red", at: (14, 9), name: "prey", ai: false)]"#,
    );
    let units = vec![story.unit("a").unit.id];
    let prey = Thing::Unit(story.unit("prey").unit.id);
    for order in [
        Order::Move(12, 0),
        Order::Move(12, 5),
        Order::Attack(prey),
        Order::Move(0, 9),
    ] {
        story.game.submit(Command::Queue {
            units: units.clone(),
            order,
            force: false,
        });
    }
    story.game.submit(Command::Group {
        team: TeamId::PLAYER,
        number: 3,
        units: units.clone(),
    });
    story.game = Game::from_snapshot(&story.play(1.0).game.snapshot());
    assert_eq!(
        (
            story.unit("a").board.queued().len(),
            &story.game.teams()[TeamId::PLAYER].groups[3]
        ),
        (3, &units)
    );
    story.play(30.0);
    assert!(
        !story.unit("prey").is_alive()
            && story.distance("a", 0, 9) < 0.5
            && story.unit("a").body.walked > 29.0
    );
}

#[test]
fn a_plain_order_clears_the_queue_and_a_queued_one_ends_a_hold() {
    let mut story = Story::new(
        &field(20, 3),
        r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "a")]"#,
    );
    let queue = |story: &mut Story, x| {
        story.game.submit(Command::Queue {
            units: vec![story.unit("a").unit.id],
            order: Order::Move(x, 0),
            force: false,
        })
    };
    queue(story.order("a", Order::Move(9, 0), false), 19);
    queue(story.order("a", Order::Hold, false), 4);
    assert!(story.play(15.0).distance("a", 4, 0) < 0.5);
}
