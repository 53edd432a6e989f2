//! Squads: who is in them, and what they suggest.

use std::collections::BTreeSet;

use ironwill_engine::Game;
use ironwill_map::Cell;
use ironwill_rules::Order;

use crate::story::{Story, field};

/// Largest first, since the seed says which squad forms first.
fn sizes(story: &Story) -> Vec<usize> {
    let mut sizes: Vec<usize> = story
        .game
        .squads()
        .iter()
        .map(|squad| squad.members.len())
        .collect();
    sizes.sort_by(|a, b| b.cmp(a));
    sizes
}

#[test]
fn squads_form_merge_split_and_outlive_their_members() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (2, 2), name: "west", count: 3), (kind: "attacker", team: "blue", at: (37, 2), name: "east", count: 2),
        (kind: "attacker", team: "blue", at: (20, 2), name: "loner"), (kind: "harvester", team: "blue", at: (3, 4))]"#;
    let mut story = Story::new(&field(40, 5), fields);
    assert!(sizes(story.play(3.0)) == [3, 2] && story.unit("loner").squad().is_none());
    assert_eq!(
        sizes(
            story
                .hurt("loner", 1.0)
                .order("east", Order::Move(5, 2), false)
                .play(20.0)
        ),
        [5]
    );
    assert_eq!(sizes(story.hurt("west-1", 1.0).play(22.0)), [4]);
    assert_eq!(
        sizes(story.order("west", Order::Move(38, 2), false).play(40.0)),
        [2, 2]
    );
}

#[test]
fn a_team_without_squads_gets_no_suggestions() {
    let fields = r#"teams: [(name: "blue", squads: false)], units: [(kind: "attacker", team: "blue", at: (2, 2), name: "a", count: 3, squad: "alpha", route: [(12, 2)])]"#;
    assert!(
        Story::new(&field(14, 5), fields)
            .play(8.0)
            .names("a", "suggest")
            .is_empty()
    );
}

#[test]
fn a_squad_marches_abreast_and_files_through_a_gap() {
    let wall = format!("{0}####{0} ", ".".repeat(16)).repeat(4);
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (2, 4), count: 5, squad: "alpha", route: [(33, 4)])]"#;
    let mut story = Story::new(&format!("{wall}{} {wall}", field(36, 1)), fields);
    let width = |story: &Story| {
        story
            .game
            .units()
            .map(|view| (view.body.at.y - 4.0).abs())
            .fold(0.0, f32::max)
    };
    assert!(width(story.play(4.0)) > 0.8);
    story.watch(20.0, |game| {
        let along: Vec<f32> = game.units().map(|view| view.body.at.x).collect();
        assert!(
            along.iter().all(|a| along.iter().all(|b| a - b < 7.0)),
            "the squad is strung out: {along:?}"
        );
    });
    assert!(width(&story) > 0.8 && story.game.units().all(|view| view.body.at.x > 29.0));
}

#[test]
fn flankers_reach_ground_where_the_cover_is_no_use_while_others_pin() {
    let mut story = Story::of(Game::builder().open("flank".as_ref()).unwrap().into(), 1);
    let mut both_at_once = false;
    let mut flanked = false;
    story.watch(60.0, |game| {
        let doing = |goal| game.units().filter(move |view| view.goal() == Some(goal));
        let foe = game.unit_named("left").unwrap().body.at;
        both_at_once |= doing("flank").count() == 2 && doing("suppress").count() == 2;
        flanked |= doing("flank").any(|view| {
            !game.level().map.has_cover_from(foe, view.body.at) && view.body.at.distance(foe) < 7.0
        });
    });
    assert!(both_at_once && flanked);
}

#[test]
fn a_member_that_is_saving_its_life_loses_its_role_and_the_squad_plans_again() {
    let mut story = Story::of(Game::builder().open("flank".as_ref()).unwrap().into(), 1);
    while story.game.units().all(|view| view.goal() != Some("flank")) {
        story.play(story.game.tick().seconds() + 0.2);
    }
    let flanker = story
        .game
        .units()
        .find(|view| view.goal() == Some("flank"))
        .unwrap();
    let id = flanker.unit.id;
    let name = flanker.unit.name.clone();
    let health = flanker.body.health;
    let now = story.game.tick().seconds();
    story.hurt(&name, health - 0.2).play(now + 0.5);
    assert_eq!(story.unit(&name).goal(), Some("fall_back"));
    assert!(
        story.game.squads()[0]
            .roles
            .iter()
            .all(|role| role.unit != id)
    );
    // The step has only just begun, and the other members carry on until it is a second old.
    assert!(
        story
            .play(now + 1.4)
            .lines
            .iter()
            .any(|line| line.event == "squad_plan" && line.t >= now)
    );
}

fn squad_actions(map: &str, fields: &str, seconds: f64) -> BTreeSet<String> {
    Story::new(map, fields)
        .play(seconds)
        .names("a", "squad_action")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_squad_flushes_an_enemy_out_of_cover() {
    let map = format!(
        "{0} {1}{0}",
        field(24, 3),
        "..................=..... ".repeat(3)
    );
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (2, 4), name: "a", count: 3, squad: "alpha", route: [(22, 4)]), (kind: "attacker", team: "red", at: (19, 4), name: "foe")],
        orders: [(to: "foe", order: Hold)]"#;
    let mut story = Story::new(&map, fields);
    assert!(
        story.play(12.0).names("a", "squad_goal").contains(&"flush")
            && story.goals("foe").contains(&"dodge")
    );
}

#[test]
fn a_squad_bounds_under_smoke_where_there_is_no_way_round() {
    let map = format!(
        "{0} {1}{0}",
        field(34, 1),
        ".........................=........ ".repeat(3)
    );
    let fields = r#"rules: (kinds: [(name: "attacker", grenades: 0)]), orders: [(to: "red", order: Hold, force: true)],
        units: [(kind: "attacker", team: "blue", at: (3, 2), name: "a", count: 4, squad: "alpha", route: [(30, 2)]),
        (kind: "attacker", team: "red", at: (26, 1), facing: West), (kind: "attacker", team: "red", at: (26, 3), facing: West)]"#;
    let done = squad_actions(&map, fields, 16.0);
    assert!(
        done.contains("first_bound") && done.contains("second_bound"),
        "{done:?}"
    );
}

#[test]
fn a_squad_holds_its_position_against_an_enemy_that_comes_on() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (5, 4), name: "a", count: 3, squad: "alpha", facing: East), (kind: "attacker", team: "red", at: (28, 4), route: [(0, 4)])]"#;
    assert!(squad_actions(&field(30, 9), fields, 9.0).contains("form_line"));
}

#[test]
fn an_outmatched_squad_falls_back_on_its_tower_and_regroups() {
    let fields = r#"buildings: [(kind: "tower", team: "blue", at: (9, 4))],
        units: [(kind: "attacker", team: "blue", at: (20, 4), name: "a", count: 2, squad: "alpha", facing: East), (kind: "attacker", team: "red", at: (29, 4), count: 7, ai: false)]"#;
    let mut story = Story::new(&field(34, 9), fields);
    assert!(
        story
            .play(8.0)
            .names("a", "squad_action")
            .contains(&"regroup")
            && story.unit("a-1").body.at.x < 13.0
    );
}

#[test]
fn a_squad_answers_a_harvesters_call_and_then_escorts_it() {
    let fields = r#"rules: (kinds: [(name: "attacker", radio: 0)], squads: (goals: [(name: "escort", weight: 0.2)])), units: [(kind: "attacker", team: "blue", at: (8, 4), name: "a", count: 2, squad: "alpha"),
        (kind: "harvester", team: "blue", at: (24, 4), name: "miner", goals: []), (kind: "harvester", team: "red", at: (26, 4), name: "thief", goals: ["attack"], facing: West)]"#;
    let mut story = Story::new(&field(30, 9), fields);
    let goals = story.play(14.0).names("a", "squad_goal");
    assert!(
        goals.contains(&"help") && goals.contains(&"escort"),
        "{goals:?}"
    );
    assert!(story.unit("miner").is_alive() && !story.unit("thief").is_alive());
}

#[test]
fn an_order_takes_the_place_of_the_squads_plan_until_it_is_released() {
    let map = format!(
        "{0} {1}{0}",
        field(20, 3),
        "..........=......... ".repeat(3)
    );
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (2, 4), name: "a", count: 3, squad: "alpha", route: [(18, 1)])],
        orders: [(after: 1, to: "alpha", order: TakeCover(9, 4)), (after: 10, to: "alpha", order: Release)]"#;
    let mut story = Story::new(&map, fields);
    let cells: BTreeSet<Cell> = story
        .play(9.9)
        .game
        .units()
        .map(|view| Cell::of(view.body.at))
        .collect();
    assert_eq!(cells, [3, 4, 5].map(|y| Cell::new(9, y)).into());
    assert!(story.game.squads()[0].roles.is_empty());
    assert!(
        story
            .play(20.0)
            .game
            .units()
            .all(|view| view.body.at.x > 15.0 && view.board.suggestion().is_some())
    );
}
