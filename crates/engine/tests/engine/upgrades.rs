//! Upgrades: buying them, what they teach, and what those of a skirmish do.

use ironwill_engine::{Command, Game, Stored};
use ironwill_mind::Id;
use ironwill_rules::{TeamId, Tick, UpgradeId};

use crate::story::{Story, diagnostics, field};

const DRILL: &str = r#"teams: [(name: "blue", stock: {"gold": 200, "iron": 30}), (name: "red")],
    rules: (upgrades: [(name: "drill", cost: {"gold": 100}, seconds: 2, kinds: ["attacker"], goals: ["watch"])]),
    buildings: [(kind: "base", team: "blue", at: (0, 0))],
    units: [
        (kind: "attacker", team: "blue", at: (4, 1), name: "old"), (kind: "builder", team: "blue", at: (6, 1), name: "worker"),
        (kind: "attacker", team: "red", at: (39, 1), name: "foe"),
    ],
    waves: [(after: 5, units: [(kind: "attacker", team: "blue", at: (8, 1), name: "late")])],
    orders: [(to: "blue", order: Upgrade("drill")), (to: "blue", order: Train("attacker"))]"#;

fn knows_how_to_watch(game: &Game, name: &str) -> bool {
    let watch = game.level().rules.mind.goals().get("watch").unwrap();
    game.unit_named(name).unwrap().board.goals().contains(watch)
}

#[test]
fn it_is_paid_for_once_and_then_teaches_its_kinds_old_and_new() {
    let mut story = Story::new(&field(40, 3), DRILL);
    assert!(!knows_how_to_watch(&story.play(1.5).game, "old"));
    story.play(9.0).game.submit(Command::Upgrade {
        team: TeamId::PLAYER,
        upgrade: UpgradeId::from_index(0),
    });
    story.game.step();
    assert_eq!(
        (story.stock("gold"), story.rejections()),
        (60, vec!["That upgrade has been bought already"])
    );
    let taught = ["old", "late", "attacker-1", "worker", "foe"]
        .map(|name| knows_how_to_watch(&story.game, name));
    assert_eq!(taught, [true, true, true, false, false]);
}

#[test]
fn one_that_is_under_way_goes_on_in_a_saved_game() {
    let mut story = Story::new(&field(40, 3), DRILL);
    let bytes = Stored::Save(story.play(1.0).game.snapshot().into())
        .to_bytes()
        .unwrap();
    let Ok(Stored::Save(snapshot)) = Game::builder().stored_from_bytes("save", &bytes) else {
        panic!("it is no save")
    };
    let mut resumed = Game::from_snapshot(&snapshot);
    resumed.run_until(Tick::at(9.0));
    assert!(knows_how_to_watch(&resumed, "old") && resumed.hash() == story.play(9.0).game.hash());
}

#[test]
fn mistakes_in_upgrades_are_reported() {
    for (upgrade, cause) in [
        (
            r#"(name: "a", goals: ["wach"])"#,
            r#"did you mean "watch"?"#,
        ),
        (
            r#"(name: "a", kinds: ["attacker"])"#,
            "no goal for these kinds",
        ),
        (
            r#"(name: "a", cost: {"golf": 1})"#,
            r#"did you mean "gold"?"#,
        ),
    ] {
        let said = diagnostics(&format!("rules: (upgrades: [{upgrade}])"));
        assert!(said.contains(cause), "{said}");
    }
}

/// The same level without the upgrade and with it, played for `seconds`.
fn without_and_with(upgrade: &str, fields: &str, seconds: f64) -> [Story; 2] {
    [
        String::new(),
        format!(r#"(to: "blue", order: Upgrade("{upgrade}"))"#),
    ]
    .map(|order| {
        let rules = format!(
            r#"(include: ["rules/skirmish.ron"], upgrades: [(name: "{upgrade}", seconds: 0)])"#
        );
        let teams = r#"[(name: "blue", stock: {"gold": 400}), (name: "red")]"#;
        let mut story = Story::new(
            &field(24, 7),
            &format!("teams: {teams}, rules: {rules}, orders: [{order}], {fields}"),
        );
        story.play(seconds);
        story
    })
}

#[test]
fn with_first_aid_the_hurt_patch_themselves_up() {
    let hurt = r#"units: [(kind: "attacker", team: "blue", at: (3, 3), name: "ada", health: 30)]"#;
    let health =
        without_and_with("first_aid", hurt, 12.0).map(|story| story.unit("ada").body.health);
    assert!(health[0] < 0.31 && health[1] > 0.94, "{health:?}");
}

#[test]
fn with_demolition_an_undefended_base_falls_sooner() {
    let siege = r#"buildings: [(kind: "base", team: "red", at: (12, 2))], win: [Eliminate("red")],
        units: [(kind: "attacker", team: "blue", at: (4, 3), count: 4, facing: East)]"#;
    let seconds =
        without_and_with("demolition", siege, 200.0).map(|story| story.game.tick().seconds());
    assert!(seconds[1] < seconds[0] / 2.0, "{seconds:?}");
}

#[test]
fn with_fire_discipline_marksmen_are_shot_first() {
    let targets = r#"units: [
        (kind: "attacker", team: "blue", at: (3, 3), facing: East),
        (kind: "attacker", team: "red", at: (7, 2), name: "near", ai: false), (kind: "marksman", team: "red", at: (9, 4), name: "far", ai: false),
    ]"#;
    let is_spared = without_and_with("fire_discipline", targets, 3.0)
        .map(|story| story.names("far", "hit").is_empty());
    assert_eq!(is_spared, [true, false]);
}

#[test]
fn a_market_evens_the_stocks_out_at_a_profit() {
    let [without, with] = without_and_with(
        "market",
        r#"buildings: [(kind: "base", team: "blue", at: (0, 0))]"#,
        40.0,
    )
    .map(|story| (story.stock("gold"), story.stock("iron")));
    assert_eq!(without, (400, 0));
    assert_eq!(with, (190, 178));
}

#[test]
fn a_commander_with_no_iron_plans_its_fighters_by_way_of_the_market() {
    let fields = r#"teams: [(name: "blue", commander: "easy"), (name: "red")],
        rules: (include: ["rules/skirmish.ron"]),
        buildings: [(kind: "base", team: "blue", at: (4, 2))],
        deposits: [(resource: "gold", at: (0, 2), amount: 2000)],
        units: [(kind: "harvester", team: "blue", at: (2, 2), count: 3)]"#;
    let mut story = Story::new(&field(24, 7), fields);
    assert!(story.play(120.0).game.unit_named("attacker-1").is_some());
}
