//! Builders, piles and sites.

use ironwill_engine::{Command, Game};
use ironwill_map::Cell;
use ironwill_rules::TeamId;
use ironwill_text::Source;

use crate::story::{Story, field};

#[test]
fn five_builders_take_at_most_two_fifths_of_the_time_of_one_and_never_share_a_place() {
    let text = Game::builder().open("house".as_ref()).unwrap().files.level;
    let time = |text: &str| {
        let mut story = Story::of(
            Game::builder()
                .parse(Source::new("house", text))
                .unwrap()
                .into(),
            1,
        );
        story.watch(400.0, |game| {
            let mut worked: Vec<_> = game
                .units()
                .filter(|view| view.progress().is_some())
                .filter_map(|view| Some(view.aim()?.thing))
                .collect();
            worked.sort();
            assert!(
                worked.windows(2).all(|pair| pair[0] != pair[1]),
                "two work at one place at {:?}",
                game.tick()
            );
        });
        story.game.score().unwrap()
    };
    assert!(time(text.text()) <= 0.4 * time(&text.text().replace("count: 5", "count: 1")));
}

#[test]
fn a_builder_leaves_a_long_queue_for_a_pile_nearby_and_does_not_come_back() {
    let fields = r#"buildings: [(kind: "house", team: "blue", at: (1, 3), needs: {"wood": 9, "stone": 9})],
        deposits: [(resource: "wood", at: (10, 3), amount: 9, places: 1), (resource: "stone", at: (13, 7), amount: 9, places: 1)],
        units: [(kind: "builder", team: "blue", at: (5, 3), name: "builder", count: 4)], rules: (kinds: [(name: "builder", gather_seconds: 4)])"#;
    let mut story = Story::new(&field(18, 10), fields);
    let material = story
        .game
        .level()
        .rules
        .mind
        .vocabulary()
        .targets
        .get("material")
        .unwrap();
    let mut choices = vec![Vec::new(); 4];
    story.watch(4.5, |game| {
        for (view, choices) in game
            .units()
            .zip(&mut choices)
            .filter(|(view, _)| view.body.load.is_none())
        {
            choices.extend(view.board.aim(material).map(|aim| aim.thing));
            choices.dedup();
        }
    });
    assert!(
        choices.iter().any(|made| made.len() == 2) && choices.iter().all(|made| made.len() <= 2),
        "{choices:?}"
    );
}

#[test]
fn a_harvester_leaves_building_material_in_the_base_alone() {
    let fields = r#"teams: [(name: "blue", stock: {"wood": 10})], buildings: [(kind: "base", team: "blue", at: (1, 1)), (kind: "house", team: "blue", at: (6, 3), needs: {"wood": 5})],
        deposits: [(resource: "gold", at: (18, 0), amount: 8)], units: [(kind: "harvester", team: "blue", at: (3, 1), name: "miner")]"#;
    assert_eq!(
        Story::new(&field(20, 5), fields)
            .play(20.0)
            .names("miner", "delivered"),
        ["gold"]
    );
}

#[test]
fn what_a_site_does_not_need_is_put_back() {
    let fields = r#"buildings: [(kind: "house", team: "blue", at: (1, 1), needs: {"wood": 2})], deposits: [(resource: "wood", at: (12, 2), amount: 4)],
        units: [(kind: "builder", team: "blue", at: (9, 2), count: 4)]"#;
    let mut story = Story::new(&field(14, 5), fields);
    story.play(30.0);
    assert!(
        story
            .game
            .units()
            .all(|view| view.body.load.is_none() && view.goal() == Some("idle"))
    );
    assert_eq!(
        story
            .game
            .deposits()
            .iter()
            .map(|(_, deposit)| deposit.amount)
            .sum::<u32>(),
        2
    );
}

#[test]
fn idle_builders_supply_a_site_that_the_player_places_on_top_of_them() {
    let fields = r#"teams: [(name: "blue", stock: {"stone": 5})], buildings: [(kind: "base", team: "blue", at: (1, 1))],
        deposits: [(resource: "wood", at: (12, 1), amount: 30)], units: [(kind: "builder", team: "blue", at: (7, 3), count: 3)], win: [Built("tower")]"#;
    let mut story = Story::new(&field(14, 7), fields);
    let kind = story
        .game
        .level()
        .rules
        .names
        .buildings
        .get("tower")
        .unwrap();
    assert!(
        story
            .game
            .check_site(TeamId::PLAYER, kind, Cell::new(12, 1))
            .is_err()
    );
    story.play(10.0).game.submit(Command::Place {
        team: TeamId::PLAYER,
        kind,
        at: Cell::new(7, 3),
    });
    assert_eq!(story.wins_by(90.0).stock("stone"), 0);
}

#[test]
fn whoever_stands_on_an_emptied_deposit_steps_off_when_a_spare_load_is_put_back() {
    let fields = r#"buildings: [(kind: "house", team: "blue", at: (14, 0), needs: {"wood": 1})],
        deposits: [(resource: "wood", at: (2, 1), amount: 2)],
        units: [(kind: "builder", team: "blue", at: (4, 1), count: 2), (kind: "patroller", team: "blue", at: (0, 1), name: "idler")],
        orders: [(to: "blue", kind: "builder", order: Build(14, 0)), (after: 5, to: "idler", order: Move(2, 1)), (after: 6, to: "idler", order: Hold)]"#;
    let mut story = Story::new(&field(16, 3), fields);
    assert!(story.play(7.0).distance("idler", 2, 1) < 0.3);
    story.watch(30.0, |game| {
        let idler = game.unit_named("idler").unwrap();
        let (_, deposit) = game.deposits().iter().next().unwrap();
        assert!(deposit.amount == 0 || deposit.footprint().distance(idler.body.at) > 0.0);
    });
    assert!(
        story
            .game
            .deposits()
            .iter()
            .all(|(_, deposit)| deposit.amount == 1)
    );
}
