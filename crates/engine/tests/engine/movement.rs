//! Paths and crowds.

use ironwill_engine::Game;
use ironwill_map::{Cell, Terrain};
use ironwill_rules::Order;

use crate::story::{Story, field};

fn overlaps(game: &Game) -> usize {
    let units: Vec<_> = game.units().collect();
    let touching = |(index, a): (usize, &ironwill_engine::UnitView)| {
        units[..index]
            .iter()
            .filter(|b| a.body.at.distance(b.body.at) < 0.6)
            .count()
    };
    units.iter().enumerate().map(touching).sum()
}

#[test]
fn a_path_round_a_wall_is_nearly_as_short_as_a_taut_string() {
    let map = ".......#....... .......#....... .......#....... .......#....... .......#....... ............... ...............";
    let mut story = Story::new(
        map,
        r#"units: [(kind: "patroller", team: "blue", at: (1, 0), name: "scout")]"#,
    );
    story
        .order("scout", Order::Move(13, 0), false)
        .watch(8.0, |game| {
            let at = game.units().next().unwrap().body.at;
            for (dx, dy) in [(0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3)] {
                assert_eq!(
                    game.level()
                        .map
                        .terrain(Cell::of(at + ironwill_map::Vec2::new(dx, dy))),
                    Terrain::Ground
                );
            }
        });
    let taut = 2.0 * (5.5f32 * 5.5 + 4.5 * 4.5).sqrt() + 1.0;
    assert!(story.distance("scout", 13, 0) < 0.1 && story.unit("scout").body.walked < taut * 1.1);
}

#[test]
fn harvesters_pass_each_other_in_a_corridor_and_at_a_crowded_deposit() {
    let map = "......######...... ......######...... .................. ......######...... ......######......";
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (0, 1))], deposits: [(resource: "gold", at: (17, 2), amount: 320)],
        units: [(kind: "harvester", team: "blue", at: (4, 2), count: 8)], win: [Stock("gold", 320)]"#;
    let mut story = Story::new(map, fields);
    let mut total = 0;
    story
        .watch(90.0, |game| total += overlaps(game))
        .wins_by(90.0);
    assert!(
        total < story.game.tick().0 as usize,
        "{total} overlaps in {:?}",
        story.game.tick()
    );
}

#[test]
fn a_group_arrives_apart_and_then_stands_still() {
    let mut story = Story::new(
        &field(30, 12),
        r#"units: [(kind: "attacker", team: "blue", at: (3, 6), name: "troop", count: 20)]"#,
    );
    let walked = |story: &Story| story.game.units().map(|view| view.body.walked).sum::<f32>();
    let on_arrival = walked(story.order("troop", Order::Move(24, 6), false).play(16.0));
    assert!(
        story
            .game
            .units()
            .all(|view| view.board.order().is_none() && view.body.at.x > 20.0)
    );
    assert_eq!(
        (walked(story.play(25.0)), overlaps(&story.game)),
        (on_arrival, 0)
    );
}

#[test]
fn an_army_whose_paths_are_rationed_sets_out_at_once_and_gets_round_a_wall() {
    let map = format!(
        "{}{}",
        format!("{0}#{0} ", ".".repeat(45)).repeat(30),
        field(91, 14)
    );
    let mut story = Story::new(
        &map,
        r#"units: [(kind: "harvester", team: "blue", at: (12, 12), name: "troop", count: 400)]"#,
    );
    story
        .play(0.5)
        .order("troop", Order::Move(78, 12), false)
        .play(0.5 + 2.0 / 30.0);
    assert!(
        story
            .game
            .units()
            .all(|view| view.goal() == Some("obey") && view.path().next().is_some())
    );
    assert!(
        story
            .play(100.0)
            .game
            .units()
            .all(|view| view.body.at.x > 60.0 && view.board.order().is_none())
    );
}

#[test]
fn an_order_is_not_dropped_because_a_friend_holds_the_corridor() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (5, 1), name: "plug"), (kind: "harvester", team: "blue", at: (0, 1), name: "walker")],
        orders: [(to: "plug", order: Hold), (to: "walker", order: Move(10, 1))]"#;
    let mut story = Story::new("...#####... ........... ...#####...", fields);
    assert!(story.play(6.0).distance("walker", 10, 1) < 0.2 && story.distance("plug", 5, 1) < 0.1);
}

#[test]
fn an_order_to_a_place_out_of_reach_ends_as_near_as_the_unit_can_get() {
    let mut story = Story::new(
        "......~~... ......~~... ......~~...",
        r#"units: [(kind: "harvester", team: "blue", at: (0, 1), name: "walker")]"#,
    );
    story.order("walker", Order::Move(9, 1), false).play(5.0);
    assert!(story.distance("walker", 5, 1) < 0.3 && story.unit("walker").board.order().is_none());
}

#[test]
fn recruits_and_guards_of_one_post_stand_apart_and_come_to_rest() {
    let recruits = r#"teams: [(name: "blue", stock: {"gold": 900, "iron": 900})],
        buildings: [(kind: "base", team: "blue", at: (0, 5), rally: (14, 6))], rules: (kinds: [(name: "attacker", train_seconds: 1)]),
        triggers: [(every: 1, orders: [(to: "blue", order: Train("attacker"))])]"#;
    let guards = r#"teams: [(name: "blue", squads: false)], units: [(kind: "attacker", team: "blue", at: (2, 6), count: 8, route: [(14, 6)])]"#;
    // Bodies touch at 0.72. Idle units keep about a cell apart, and guards further.
    for (fields, apart) in [(recruits, 0.95), (guards, 1.2)] {
        let mut story = Story::new(&field(24, 13), fields);
        let places = |story: &Story| Vec::from_iter(story.game.units().map(|view| view.body.at));
        let rested = places(story.play(30.0));
        let gap = |one: usize| {
            rested[..one]
                .iter()
                .map(|other| other.distance(rested[one]))
                .fold(9.0, f32::min)
        };
        let least = (1..rested.len()).map(gap).fold(9.0, f32::min);
        assert!(rested.len() >= 8 && least > apart, "{least}");
        assert_eq!(places(story.play(35.0)), rested);
    }
}
