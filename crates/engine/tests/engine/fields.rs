//! Fields on the ground.

use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{FieldId, Order, TeamId};

use crate::story::{Story, field, load};

/// A blue unit that has put 1 on its own cell, (4, 2), of a field with these `fields`.
fn marked(map: &str, fields: &str) -> Story {
    Story::new(
        map,
        &format!(
            r#"units: [(kind: "skunk", team: "blue", at: (4, 2))],
            rules: (fields: [(name: "smell", {fields})], kinds: [(name: "skunk", on_start: [Mark("smell", 1)])])"#
        ),
    )
}

fn cells(story: &Story, team: usize) -> &[(Cell, f32)] {
    story
        .game
        .field(FieldId::from_index(0), TeamId::from_index(team))
}

#[test]
fn a_field_fades_by_its_share_in_a_second_and_then_takes_no_room() {
    let mut story = marked(&field(9, 5), "fades: 0.5");
    assert!((cells(story.play(2.0), 0)[0].1 - 0.25).abs() < 1e-4);
    assert_eq!(cells(story.play(12.0), 0), []);
}

#[test]
fn spreading_keeps_the_sum_is_the_same_on_both_sides_and_stops_at_a_wall() {
    let mut story = marked(&"..#...#..\n".repeat(5), "spreads: 2");
    let cells = cells(story.play(3.0), 0);
    assert!((cells.iter().map(|own| own.1).sum::<f32>() - 1.0).abs() < 0.01);
    assert_eq!(cells.len(), 15);
    assert!(
        cells
            .iter()
            .all(|&(cell, value)| cells.contains(&(Cell::new(8 - cell.x, 4 - cell.y), value)))
    );
}

#[test]
fn a_field_of_a_team_is_not_the_enemys() {
    let seen_by_red = |of| cells(marked(&field(9, 5), of).play(1.0), 1).len();
    assert_eq!((seen_by_red("of: World"), seen_by_red("of: Team")), (1, 0));
}

#[test]
fn a_mind_reads_a_field_of_the_world_only_as_far_as_it_sees() {
    let finds = |sight: u32| {
        let mut story = Story::new(
            &field(20, 3),
            &format!(
                r#"units: [(kind: "dog", team: "blue", at: (0, 1), name: "a")],
                rules: (fields: [(name: "smell")], vars: [(name: "found")],
                    targets: [(name: "spot", find: Best(of: Cells, within: 12, tests: [Above("it.field.smell", 0)]))],
                    kinds: [(name: "dog", sight: {sight}, on_start: [At((9, 1), [Mark("smell", 1)])], routines: [(target: "spot", does: [SetTo("found", 1)])])])"#
            ),
        );
        story.play(3.0).var("a", "found")
    };
    assert_eq!((finds(5), finds(10)), (0.0, 1.0));
}

#[test]
fn a_path_goes_round_the_cells_that_its_kind_avoids() {
    let steps_in_it = |avoided_by: &str| {
        let mut story = Story::new(
            &field(24, 11),
            &format!(
                r#"units: [(kind: "cat", team: "blue", at: (0, 5), name: "a")],
                rules: (fields: [(name: "mud", avoid_above: 0.5, avoided_by: [{avoided_by:?}])], vars: [(name: "dirt", rate: "field.mud")],
                    targets: [(name: "bog", find: Place(14, 5)), (name: "patch", find: Count(of: Cells, around: "bog", within: 2.5))],
                    kinds: [(name: "cat", on_start: [Each("patch", [Mark("mud", 1)])])])"#
            ),
        );
        story.order("a", Order::Move(23, 5), false).play(12.0);
        assert!(story.distance("a", 23, 5) < 0.5);
        story.var("a", "dirt") > 0.0
    };
    assert_eq!(
        (steps_in_it("cat"), steps_in_it("harvester")),
        (false, true)
    );
}

#[test]
fn a_field_with_a_source_holds_its_commanders_influence_map() {
    let text = format!(
        r#"(map: Rows({:?}), teams: [(name: "blue", commander: "hard"), (name: "red")],
        buildings: [(kind: "base", team: "blue", at: (0, 0))],
        units: [(kind: "attacker", team: "red", at: (5, 1), ai: false)],
        rules: (fields: [(name: "risk", source: Danger)]))"#,
        [&".".repeat(30); 3]
    );
    let mut story = Story::of(load(&text), 0);
    story.play(2.0);
    let commander = &story.game.commanders()[0];
    for &(cell, value) in cells(&story, 0) {
        let threat = commander.influence(cell.centre(), story.game.tick()).threat;
        assert!((value - threat).abs() < 0.01, "{cell}");
    }
    assert_eq!(
        (cells(&story, 0).len(), cells(&story, 1).len()),
        (3 * 23, 0)
    );
}
