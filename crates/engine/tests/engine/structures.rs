//! Towers, walls, repairs and room for units.

use ironwill_engine::Command;
use ironwill_map::Cell;
use ironwill_rules::{Order, TeamId};

use crate::story::{Story, field};

#[test]
fn a_tower_fires_once_it_is_built_and_harvesters_run_from_it() {
    for (needs, fires) in [("{}", true), (r#"{"wood": 1}"#, false)] {
        let fields = format!(
            r#"buildings: [(kind: "tower", team: "blue", at: (0, 0), needs: {needs})], units: [(kind: "harvester", team: "red", at: (4, 0), name: "spy", facing: West)]"#
        );
        let mut story = Story::new(&field(30, 3), &fields);
        story.play(4.0);
        assert_eq!(
            (
                story.when("spy", "hit", "tower").is_some(),
                story.goals("spy").contains(&"flee")
            ),
            (fires, fires)
        );
    }
}

#[test]
fn a_wall_is_attacked_only_when_it_bars_the_way() {
    for (rows, broken) in [(2, 1), (3, 0)] {
        let mut story = Story::new(
            &field(20, rows),
            r#"buildings: [(kind: "wall", team: "red", at: (10, 0)), (kind: "wall", team: "red", at: (10, 1))],
            units: [(kind: "attacker", team: "blue", at: (0, 0), name: "a", count: 2)]"#,
        );
        story.order("a", Order::AttackMove(19, 0), false).play(50.0);
        assert_eq!(
            story
                .game
                .buildings()
                .iter()
                .filter(|(_, wall)| !wall.stands())
                .count(),
            broken
        );
        assert!(
            story.distance("a-1", 19, 0) < 2.0,
            "{rows} rows: {}",
            story.unit("a-1").summary()
        );
    }
}

#[test]
fn a_builder_repairs_and_an_order_picks_the_building() {
    let mut story = Story::new(
        &field(20, 4),
        r#"buildings: [(kind: "tower", team: "blue", at: (2, 0), health: 50), (kind: "house", team: "blue", at: (17, 0), health: 80)],
        units: [(kind: "builder", team: "blue", at: (4, 2), name: "mason")]"#,
    );
    let health = |story: &Story| {
        story
            .game
            .buildings()
            .iter()
            .map(|(_, building)| building.health)
            .collect::<Vec<_>>()
    };
    story.order("mason", Order::Build(18, 1), false).play(10.0);
    assert_eq!(
        (health(&story), story.unit("mason").board.order().is_none()),
        (vec![0.5, 1.0], true)
    );
    assert_eq!(
        (health(story.play(40.0)), story.unit("mason").goal()),
        (vec![1.0, 1.0], Some("idle"))
    );
}

#[test]
fn training_stops_at_the_limit_until_a_house_is_built() {
    let mut story = Story::new(
        &field(20, 8),
        r#"teams: [(name: "blue", stock: {"gold": 500, "wood": 5})], buildings: [(kind: "base", team: "blue", at: (0, 0))],
        units: [(kind: "builder", team: "blue", at: (8, 4), count: 11)]"#,
    );
    let names = story.game.level().rules.names.clone();
    let building = story.game.buildings().iter().next().unwrap().0;
    let train = Command::Train {
        building,
        kind: names.kinds.get("harvester").unwrap(),
    };
    [train.clone(), train.clone()]
        .into_iter()
        .for_each(|command| story.game.submit(command));
    story.game.step();
    assert_eq!(
        story.rejections(),
        ["There is no room for more units: build a house"]
    );
    story.game.submit(Command::Place {
        team: TeamId::PLAYER,
        kind: names.buildings.get("house").unwrap(),
        at: Cell::new(5, 0),
    });
    assert_eq!(story.play(30.0).game.supply(TeamId::PLAYER), (12, 18));
    story.game.submit(train);
    assert_eq!(story.play(40.0).game.supply(TeamId::PLAYER), (13, 18));
}

#[test]
fn a_bare_site_is_no_shield() {
    let mut story = Story::new(
        &field(12, 3),
        r#"buildings: [(kind: "base", team: "red", at: (6, 0), needs: {"wood": 9})], units: [(kind: "attacker", team: "blue", at: (0, 0))], win: [Eliminate("red")]"#,
    );
    story.wins_by(8.0);
}
