//! Sight, hearing and memory, and the goals that rest on them.

use crate::story::{Story, field};

#[test]
fn sight_has_a_range_and_a_cone_and_walls_block_it() {
    let notices = |map: &str, at: &str| {
        let fields = format!(
            r#"units: [(kind: "attacker", team: "blue", at: (6, 1), name: "guard", route: [(25, 1)]), (kind: "harvester", team: "red", at: {at}, ai: false)]"#
        );
        Story::new(map, &fields)
            .play(0.5)
            .goals("guard")
            .contains(&"attack")
    };
    let open = field(26, 4);
    let walled = format!(
        "{} ......########............ ..........................",
        field(26, 2)
    );
    assert_eq!(
        [
            notices(&open, "(12, 3)"),
            notices(&open, "(20, 1)"),
            notices(&open, "(3, 1)"),
            notices(&walled, "(12, 3)")
        ],
        [true, false, false, false]
    );
}

#[test]
fn a_patroller_breaks_off_to_fight_and_returns_to_its_route() {
    let fields = r#"units: [(kind: "patroller", team: "blue", at: (1, 1), name: "sentry", route: [(1, 1), (20, 1)])],
        waves: [(after: 5, units: [(kind: "harvester", team: "red", at: (10, 8), name: "intruder", ai: false)])]"#;
    let mut story = Story::new(&field(22, 10), fields);
    story.play(30.0);
    assert_eq!(
        (
            story.goals("sentry")[..2].to_vec(),
            story.unit("sentry").goal()
        ),
        (vec!["patrol", "attack"], Some("patrol"))
    );
    assert!(!story.unit("intruder").is_alive() && story.unit("sentry").body.at.y < 1.5);
}

#[test]
fn what_a_scout_sees_brings_an_attacker_from_afar_and_it_razes_buildings_too() {
    let fields = r#"buildings: [(kind: "house", team: "red", at: (36, 1))], win: [Eliminate("red")], units: [
        (kind: "attacker", team: "blue", at: (1, 2), name: "hunter"),
        (kind: "patroller", team: "blue", at: (27, 2), name: "scout", goals: [], facing: East),
        (kind: "harvester", team: "red", at: (34, 3), name: "prey", ai: false),
    ]"#;
    assert!(
        Story::new(&field(40, 5), fields)
            .wins_by(70.0)
            .when("hunter", "goal", "attack")
            .is_some_and(|t| t < 1.0)
    );
}

#[test]
fn fighting_is_more_urgent_the_less_secure_the_team() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 2), name: "guard"), (kind: "attacker", team: "red", at: (6, 2), count: 3, ai: false)], orders: [(to: "guard", order: Hold)]"#;
    let mut story = Story::new(&field(12, 5), fields);
    let attack = story.game.level().rules.mind.goals().get("attack").unwrap();
    let mut score = |seconds| {
        story
            .play(seconds)
            .unit("guard")
            .mind
            .ranking()
            .iter()
            .find(|ranked| ranked.goal == attack)
            .unwrap()
            .score
    };
    assert!(score(0.05) + 0.1 < score(2.0));
}

#[test]
fn a_unit_hit_from_behind_reacts_within_two_ticks_and_fights_back() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (7, 2), name: "walker", route: [(39, 2)], facing: East), (kind: "attacker", team: "red", at: (3, 2), name: "sneak", ai: false)],
        orders: [(to: "sneak", order: Attack("walker"))], rules: (kinds: [(name: "attacker", hearing: 0)])"#;
    let mut story = Story::new(&field(40, 5), fields);
    story.play(5.0);
    let delay = story.when("walker", "goal", "attack").unwrap()
        - story.when("walker", "hit", "sneak").unwrap();
    assert!(
        (0.0..0.07).contains(&delay) && story.unit("sneak").body.health < 1.0,
        "{delay}"
    );
}

#[test]
fn shots_behind_a_wall_are_heard_and_looked_into() {
    let map = ".....#......... .....#......... .....#......... .....#......... ...............";
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (2, 0), name: "guard"), (kind: "attacker", team: "red", at: (8, 0), name: "shooter", ai: false)],
        orders: [(after: 4, to: "shooter", order: FireAt(14, 0))]"#;
    let mut story = Story::new(map, fields);
    assert_eq!(
        story.play(9.0).goals("guard")[..3],
        ["idle", "investigate", "attack"]
    );
    assert!(
        story
            .when("guard", "goal", "investigate")
            .is_some_and(|t| (4.0..5.0).contains(&t))
    );
}

#[test]
fn a_unit_goes_where_it_last_saw_an_enemy_sees_that_it_is_gone_and_searches() {
    let map = format!(
        "{} #########....########## {}",
        field(23, 1),
        "############.########## ".repeat(16)
    );
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (3, 0), name: "hunter"), (kind: "patroller", team: "red", at: (11, 0), name: "quarry", ai: false)],
        orders: [(to: "quarry", order: Move(12, 17))]"#;
    let mut story = Story::new(&map, fields);
    assert_eq!(
        story.play(6.0).goals("hunter")[..2],
        ["attack", "investigate"]
    );
}

#[test]
fn an_explorer_finds_a_hidden_deposit_for_its_team_and_then_roams() {
    let map = "........#........... ........#........... ........#........... ........#........... ....................";
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (1, 1))], deposits: [(resource: "gold", at: (18, 0), amount: 8, hidden: true)],
        units: [(kind: "harvester", team: "blue", at: (4, 0), name: "miner"), (kind: "patroller", team: "blue", at: (5, 0), name: "scout", goals: ["explore"])]"#;
    let mut story = Story::new(map, fields);
    let walked = story.play(30.0).unit("scout").body.walked;
    assert_eq!(
        (story.goals("miner"), story.stock("gold")),
        (vec!["idle", "harvest", "idle"], 8)
    );
    assert!(story.play(40.0).unit("scout").body.walked > walked + 25.0);
}

#[test]
fn a_hurt_unit_neither_attacks_nor_explores_until_it_is_well() {
    let fields = r#"pickups: [(kind: "health", at: (1, 1)), (kind: "health", at: (1, 7))], units: [
        (kind: "attacker", team: "blue", at: (12, 4), name: "hurt", health: 40, add_goals: ["heal", "explore"], facing: East),
        (kind: "harvester", team: "red", at: (15, 4), name: "bait", ai: false),
    ]"#;
    let mut story = Story::new(&field(18, 9), fields);
    story.watch(20.0, |game| {
        assert!(
            game.unit_named("hurt")
                .is_some_and(|view| view.goal() == Some("heal") || view.body.health >= 0.9)
        )
    });
    assert_eq!(story.goals("hurt")[..2], ["heal", "attack"]);
}

#[test]
fn a_pack_in_sight_comes_before_a_nearer_one_that_is_only_remembered() {
    let fields = r#"pickups: [(kind: "health", at: (5, 1)), (kind: "health", at: (18, 1))],
        units: [(kind: "attacker", team: "blue", at: (10, 1), name: "hurt", health: 45, goals: ["heal"], facing: East)]"#;
    assert!(
        Story::new(&field(20, 3), fields)
            .play(2.0)
            .unit("hurt")
            .body
            .at
            .x
            > 14.0
    );
}

#[test]
fn a_hurt_unit_backs_off_from_a_guarded_pack_and_finds_a_hidden_one() {
    let fields = r#"pickups: [(kind: "health", at: (38, 1)), (kind: "health", at: (1, 0), hidden: true), (kind: "health", at: (1, 2), hidden: true)], units: [
        (kind: "attacker", team: "blue", at: (20, 1), name: "hurt", health: 30, add_goals: ["heal"], facing: East),
        (kind: "attacker", team: "red", at: (35, 1), name: "guard"),
    ], orders: [(to: "guard", order: Hold)]"#;
    let mut story = Story::new(&field(40, 3), fields);
    story.play(16.0);
    assert!(
        story
            .lines
            .iter()
            .any(|line| line.why == "an enemy is in the way")
            && story.did("hurt", "look_for_health_pack")
    );
    assert!(story.unit("hurt").body.health > 0.9 && story.names("hurt", "hit").is_empty());
}

#[test]
fn a_cornered_unit_defends_itself_while_it_wants_to_heal() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (0, 0), name: "hurt", health: 45, add_goals: ["heal"]), (kind: "patroller", team: "red", at: (5, 0), name: "foe", health: 40)]"#;
    let mut story = Story::new(&field(12, 1), fields);
    assert!(!story.play(5.0).unit("foe").is_alive());
    assert_eq!(
        story.goals("hurt"),
        ["heal", "keep_loaded", "idle"],
        "with nowhere left to look, it gives up"
    );
}

#[test]
fn a_hurt_unit_picks_up_a_pack_that_it_passes_and_carries_on() {
    let fields = r#"pickups: [(kind: "health", at: (8, 2))], units: [(kind: "patroller", team: "blue", at: (0, 0), name: "sentry", health: 60, route: [(18, 0)])]"#;
    let mut story = Story::new(&field(20, 4), fields);
    assert!(
        story.play(7.0).unit("sentry").body.health > 0.9 && story.distance("sentry", 18, 0) < 0.6
    );
    assert_eq!(story.names("sentry", "plan"), ["patrol"]);
}
