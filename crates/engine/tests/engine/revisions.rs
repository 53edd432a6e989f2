//! What the level editor writes.

use ironwill_engine::Game;
use ironwill_level::{Level, Piece, Revision};
use ironwill_map::{Cell, Terrain};
use ironwill_mind::Id;
use ironwill_rules::{TeamId, Thing};
use ironwill_text::Source;

const BEFORE: &str = r#"// My level.
(
    map: Rows([
        "....", // north
        "....",
    ]),
    teams: [(name: "blue")],
    units: [
        // The first.
        (kind: "harvester", team: "blue", at: (0, 0), count: 2),
        (kind: "builder", team: "blue", at: (1, 0)),
    ],
)
"#;

const AFTER: &str = r##"// My level.
(
    map: Rows([
        "..~~", // north
        "....",
    ]),
    teams: [(name: "blue", stock: {"gold": 50}), (name: "red")],
    units: [
        // The first.
        (kind: "harvester", team: "blue", at: (0, 0), route: [(0, 1), (1, 1)]),
        (kind: "attacker", team: "blue", at: (2, 1)),
    ],
    deposits: [
        (resource: "gold", at: (3, 1), amount: 70),
    ],
    name: "A \"quoted\" #name",
)
"##;

fn level(text: &str) -> Level {
    Game::builder()
        .parse(Source::new("mine.ron", text))
        .unwrap()
}

#[test]
fn revisions_leave_a_tidy_file_with_its_comments() {
    for newline in ["\n", "\r\n"] {
        let start = level(&BEFORE.replace('\n', newline));
        let names = start.rules.names.clone();
        let unit = |index| Thing::Unit(Id::from_index(index));
        let gold = names.resources.get("gold").unwrap();
        let revisions = [
            Revision::Remove(unit(2)),
            Revision::Paint([0, 2, 3, 9].map(|x| Cell::new(x, 0)).into(), Terrain::Water),
            Revision::Quantity(unit(0), 1),
            Revision::Route(Id::from_index(0), vec![Cell::new(0, 1), Cell::new(1, 1)]),
            Revision::Add(
                Piece::Unit(names.kinds.get("attacker").unwrap(), TeamId::PLAYER),
                Cell::new(1, 1),
            ),
            Revision::Move(unit(1), Cell::new(2, 1)),
            Revision::Add(Piece::Deposit(gold), Cell::new(3, 1)),
            Revision::Quantity(Thing::Deposit(Id::from_index(0)), 70),
            Revision::AddTeam("red".into()),
            Revision::Stock(TeamId::PLAYER, gold, 50),
            Revision::Win("[Survive(3)]".into()),
            Revision::Win(String::new()),
            Revision::Name("A \"quoted\" #name".into()),
        ];
        let end = revisions
            .iter()
            .fold(start, |level, revision| level.revised(revision).unwrap());
        assert_eq!(end.files.level.text(), AFTER.replace('\n', newline));
    }
}

#[test]
fn a_revision_that_would_break_the_level_is_refused_with_the_reason() {
    let errors = level(AFTER).revised(&Revision::Resize(3, 2)).unwrap_err();
    assert!(errors.0[0].cause.contains("(3, 1) is outside the map"));
}

#[test]
fn warnings_have_a_place_on_the_map() {
    let cut_off = level(AFTER)
        .revised(&Revision::Route(Id::from_index(0), vec![Cell::new(3, 0)]))
        .unwrap();
    let places = Vec::from_iter(cut_off.warnings().iter().map(|warning| warning.at));
    // A harvester walks no route, and nobody could walk this one.
    assert_eq!(places, [Some(Cell::new(0, 0)), Some(Cell::new(3, 0))]);
}
