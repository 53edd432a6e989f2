//! Path lengths as measures, and paths and building sites that reveal nothing unseen.

use ironwill_engine::{Command, Game};
use ironwill_map::Cell;
use ironwill_mind::Beliefs;
use ironwill_rules::TeamId;
use ironwill_text::Source;

use crate::story::{Story, field, level_text};

#[test]
fn rules_can_read_how_far_a_place_is_on_foot_and_whether_it_can_be_reached() {
    let map = "...~...~. ...~...~. ...~...~. ...~...~. .......~.";
    let fields = r#"rules: (
        targets: [(name: "ford", find: Place(4, 0)), (name: "isle", find: Place(8, 0))],
        goals: [(name: "wonder", kind: Perform, wants: [Is("rested")], factors: [("ford.walk", Step(1)), ("isle.walk", Step(1))])],
    ), units: [(kind: "harvester", team: "blue", at: (2, 0), name: "a", goals: ["wonder"])]"#;
    let mut story = Story::new(map, fields);
    story.play(0.5);
    let measures = &story.game.level().rules.mind.vocabulary().measures;
    let read = |name| {
        story
            .unit("a")
            .beliefs_view()
            .measure(measures.get(name).unwrap())
    };
    assert_eq!(
        [
            "ford.distance",
            "ford.reachable",
            "isle.reachable",
            "isle.walk"
        ]
        .map(read),
        [2.0, 1.0, 0.0, 1000.0]
    );
    assert!(
        (8.0..=10.0).contains(&read("ford.walk")),
        "{}",
        read("ford.walk")
    );
}

fn with_unseen(things: &str) -> Story {
    let units = r#"units: [(kind: "builder", team: "blue", at: (1, 2), name: "a")]"#;
    let wood = r#"(resource: "wood", at: (0, 0), amount: 50)"#;
    Story::new(
        &field(50, 6),
        &format!("{units}, {}", things.replace("WOOD", wood)),
    )
}

const UNSEEN: [&str; 3] = [
    "deposits: [WOOD]",
    r#"deposits: [WOOD], buildings: [(kind: "base", team: "red", at: (40, 2))]"#,
    r#"deposits: [WOOD, (resource: "gold", at: (40, 2), amount: 9, hidden: true)]"#,
];

#[test]
fn a_path_and_a_site_are_the_same_whatever_lies_unseen() {
    let answers = UNSEEN.map(|things| {
        let game = &with_unseen(things).game;
        let house = game.level().rules.names.buildings.get("house").unwrap();
        let paths = [40, 45].map(|x| game.path(TeamId::PLAYER, Cell::new(1, 2), Cell::new(x, 2)));
        (
            paths,
            game.check_site(TeamId::PLAYER, house, Cell::new(40, 2)),
        )
    });
    assert!(
        answers[0].0[0].is_some() && answers.iter().all(|answer| *answer == answers[0]),
        "{answers:?}"
    );
}

#[test]
fn a_site_on_something_unseen_is_given_up_when_that_is_seen() {
    for (things, is_clear) in UNSEEN.into_iter().zip([true, false, false]) {
        let mut story = with_unseen(things);
        let kind = story
            .game
            .level()
            .rules
            .names
            .buildings
            .get("house")
            .unwrap();
        story.game.submit(Command::Place {
            team: TeamId::PLAYER,
            kind,
            at: Cell::new(40, 2),
        });
        let stands = |story: &Story| {
            story
                .game
                .buildings()
                .iter()
                .any(|(_, site)| site.kind == kind && site.stands())
        };
        assert!(stands(story.play(3.0)));
        assert_eq!(stands(story.play(20.0)), is_clear);
    }
}

#[test]
fn the_trace_has_triggers_and_the_commander_of_a_team_without_units() {
    let fields = r#"teams: [(name: "blue", commander: "normal")], buildings: [(kind: "base", team: "blue", at: (1, 1))],
        triggers: [(when: [Survive(90)]), (name: "dawn", when: [Survive(1)])]"#;
    let mut game = Game::new(
        Game::builder()
            .parse(Source::new("a", &level_text(&field(9, 5), fields)))
            .unwrap()
            .into(),
        1,
    );
    let mut lines = Vec::new();
    for _ in 0..100 {
        game.step();
        lines.extend(
            game.trace()
                .map(|line| serde_json::to_string(&line).unwrap()),
        );
    }
    let count = |part: &str| lines.iter().filter(|line| line.contains(part)).count();
    assert_eq!(
        count(r#"{"t":1.0,"unit":"","event":"trigger","name":"dawn","at":[0.0,0.0],"number":2}"#),
        1,
        "{lines:?}"
    );
    assert!(
        count(r#""event":"commander_goal","name":"budget""#) == 1
            && count(r#""team":"blue""#) == lines.len() - 1
    );
}

#[test]
fn only_the_living_count_toward_the_limit_and_a_paid_unit_waits_for_room() {
    let fields = r#"teams: [(name: "blue", stock: {"gold": 30}), (name: "red", allies: ["blue"])],
        rules: (kinds: [(name: "harvester", train_seconds: 0.05)]),
        buildings: [(kind: "base", team: "blue", at: (0, 0))],
        units: [(kind: "harvester", team: "red", at: (160, 160), name: "a", count: 99999, ai: false)]"#;
    let mut story = Story::new(&field(320, 320), fields);
    let kind = story
        .game
        .level()
        .rules
        .names
        .kinds
        .get("harvester")
        .unwrap();
    let building = story.game.trainer(TeamId::PLAYER, kind).unwrap();
    story.game.submit(Command::Train { building, kind });
    story.game.submit(Command::Spawn {
        team: TeamId::PLAYER,
        kind,
        at: Cell::new(5, 5),
    });
    let counts = |story: &Story| {
        (
            story.game.units().count(),
            story.game.buildings()[building].queue.len(),
        )
    };
    assert_eq!(counts(story.play(0.1)), (100_000, 1));
    let unit = story.unit("a-1").unit.id;
    story.game.submit(Command::Hurt { unit, share: 1.0 });
    assert_eq!(counts(story.play(0.14)), (100_001, 0));
}
