//! Harvesting and training.

use ironwill_engine::Command;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::BuildingId;

use crate::story::{Story, field};

const BASE: &str = r#"buildings: [(kind: "base", team: "blue", at: (1, 1))],"#;

#[test]
fn harvesters_empty_one_deposit_after_another_and_lose_nothing() {
    let fields = r#"deposits: [(resource: "gold", at: (9, 1), amount: 13), (resource: "gold", at: (14, 5), amount: 21)],
        units: [(kind: "harvester", team: "blue", at: (4, 3), count: 3)], win: [Stock("gold", 34)]"#;
    let mut story = Story::new(&field(16, 7), &format!("{BASE}{fields}"));
    story.watch(60.0, |game| {
        let in_the_ground: u32 = game
            .deposits()
            .iter()
            .map(|(_, deposit)| deposit.amount)
            .sum();
        let carried: u32 = game
            .units()
            .filter_map(|view| view.body.load)
            .map(|load| load.1)
            .sum();
        let stored: u32 = game
            .teams()
            .iter()
            .flat_map(|(_, team)| &team.stock)
            .map(|held| held.1)
            .sum();
        assert_eq!(in_the_ground + carried + stored, 34);
    });
    story.wins_by(60.0);
}

#[test]
fn harvesters_fetch_what_is_needed_then_what_is_listed_and_never_the_nearer_rest() {
    let fields = r#"teams: [(name: "blue", stock: {"gold": 50}, wants: {"gold": 50, "iron": 24})],
        deposits: [(resource: "wood", at: (5, 1), amount: 99), (resource: "gold", at: (9, 4), amount: 99), (resource: "iron", at: (18, 2), amount: 99)],
        units: [(kind: "harvester", team: "blue", at: (4, 3), name: "miner")]"#;
    let mut story = Story::new(&field(20, 6), &format!("{BASE}{fields}"));
    assert_eq!(
        story.play(60.0).names("miner", "delivered")[..5],
        ["iron", "iron", "iron", "gold", "gold"]
    );
}

#[test]
fn harvesting_is_more_urgent_the_more_the_team_lacks() {
    let score = |stock: u32| {
        let fields = format!(
            r#"teams: [(name: "blue", stock: {{"gold": {stock}}}, wants: {{"gold": 100}})], {BASE}
            deposits: [(resource: "gold", at: (9, 1), amount: 99)], units: [(kind: "harvester", team: "blue", at: (4, 3), name: "miner")]"#
        );
        Story::new(&field(12, 5), &fields)
            .play(1.0)
            .unit("miner")
            .mind
            .ranking()[0]
            .score
    };
    assert!(score(0) > score(50) && score(50) > score(100) && score(100) > 0.1);
}

#[test]
fn harvester_skips_a_deposit_on_an_island() {
    let map =
        "................ .....~~~........ .....~.~........ .....~~~........ ................";
    let fields = r#"deposits: [(resource: "gold", at: (6, 2), amount: 50), (resource: "gold", at: (15, 4), amount: 8)],
        units: [(kind: "harvester", team: "blue", at: (4, 2), name: "miner")], win: [Stock("gold", 8)]"#;
    let mut story = Story::new(map, &format!("{BASE}{fields}"));
    assert!(story.wins_by(15.0).names("miner", "failed").is_empty());
}

#[test]
fn harvester_flees_with_its_load_and_delivers_it_afterwards() {
    let fields = r#"deposits: [(resource: "gold", at: (24, 4), amount: 8)], units: [(kind: "harvester", team: "blue", at: (22, 4), name: "miner")],
        waves: [(after: 3.5, units: [(kind: "attacker", team: "red", at: (14, 3), name: "bully", ai: false)])], win: [Stock("gold", 8)]"#;
    let mut story = Story::new(&field(40, 8), &format!("{BASE}{fields}"));
    story.play(8.0);
    assert_eq!(story.goals("miner")[..2], ["harvest", "flee"]);
    assert!(story.unit("miner").body.load.is_some() && story.distance("miner", 14, 3) > 9.0);
    assert!(story.game.teams().iter().next().unwrap().1.security < 0.95);
    story.hurt("bully", 1.0).wins_by(60.0);
    let tries: Vec<f64> = story
        .lines
        .iter()
        .filter(|line| line.event == "goal" && line.name == "harvest")
        .map(|line| line.t)
        .collect();
    assert!(
        tries[1..].windows(2).all(|pair| pair[1] - pair[0] >= 2.0),
        "it dithers: {tries:?}"
    );
}

#[test]
fn a_load_goes_to_another_base_when_its_own_is_destroyed() {
    let fields = r#"buildings: [(kind: "base", team: "blue", at: (20, 1), health: 1, name: "near"), (kind: "base", team: "blue", at: (1, 12))],
        deposits: [(resource: "gold", at: (12, 2), amount: 8)],
        units: [(kind: "harvester", team: "blue", at: (10, 2), name: "miner", goals: ["harvest"]), (kind: "attacker", team: "red", at: (27, 1), name: "wrecker", ai: false)],
        orders: [(after: 1.5, to: "wrecker", order: Attack("near"))], win: [Stock("gold", 8)]"#;
    let mut story = Story::new(&field(30, 15), fields);
    assert!(story.wins_by(30.0).distance("miner", 1, 12) < 3.0);
}

#[test]
fn goal_sets_decide_what_a_unit_does_whatever_its_kind() {
    let fields = r#"deposits: [(resource: "gold", at: (7, 1), amount: 99)], units: [
        (kind: "harvester", team: "blue", at: (12, 1), name: "idler", remove_goals: ["harvest"]),
        (kind: "attacker", team: "blue", at: (4, 2), name: "convert", goals: ["harvest"]),
        (kind: "harvester", team: "blue", at: (2, 7), name: "walker", goals: ["patrol"], route: [(2, 7), (12, 7)]),
        (kind: "harvester", team: "blue", at: (22, 4), name: "brawler", add_goals: ["attack"], remove_goals: ["harvest"], facing: East),
        (kind: "harvester", team: "red", at: (26, 4), name: "victim", ai: false),
    ]"#;
    let mut story = Story::new(&field(28, 9), &format!("{BASE}{fields}"));
    story.play(30.0);
    assert_eq!(
        [
            story.goals("idler"),
            story.goals("convert"),
            story.goals("walker")
        ],
        [["idle"], ["harvest"], ["patrol"]]
    );
    assert!(story.stock("gold") > 0 && story.unit("walker").body.walked > 60.0);
    assert!(story.did("brawler", "melee") && !story.unit("victim").is_alive());
}

#[test]
fn a_base_trains_its_queue_in_order_for_a_price_and_sends_units_to_the_rally_point() {
    let teams = r#"teams: [(name: "blue", stock: {"gold": 125, "iron": 40})],"#;
    let mut story = Story::new(&field(16, 8), &format!("{teams}{BASE}"));
    let level = story.game.level().clone();
    let building = BuildingId::from_index(0);
    story.game.submit(Command::Rally {
        building,
        at: Cell::new(12, 6),
    });
    for kind in ["attacker", "harvester", "patroller", "attacker"] {
        story.game.submit(Command::Train {
            building,
            kind: level.rules.names.kinds.get(kind).unwrap(),
        });
    }
    story.game.step();
    assert_eq!(
        (story.rejections(), story.stock("gold"), story.stock("iron")),
        (vec!["Not enough gold"], 10, 0)
    );
    story.game.submit(Command::CancelTraining {
        building,
        position: 1,
    });
    story.play(25.0);
    assert_eq!(
        story
            .game
            .units()
            .map(|view| &*view.unit.name)
            .collect::<Vec<_>>(),
        ["attacker-1", "patroller-1"]
    );
    assert!(
        story.stock("gold") == 40
            && story.distance("attacker-1", 12, 6) < 1.5
            && story.distance("patroller-1", 12, 6) < 1.5
    );
}
