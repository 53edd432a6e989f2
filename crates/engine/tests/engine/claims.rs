//! Claims: a plan reserves its target, and gives it up however it ends.

use ironwill_engine::{Command, Drive, Game};
use ironwill_rules::{Order, Thing};

use crate::story::{Story, field};

/// Sitters walk to the nearest bench, and sit there for a long time.
fn benches(claims: &str, units: &str) -> Story {
    let fields = format!(
        r#"units: [{units}],
        buildings: [(kind: "bench", team: "blue", at: (5, 0)), (kind: "bench", team: "blue", at: (14, 0))],
        rules: (
            buildings: [(name: "bench", size: 1, health: 50)],
            targets: [(name: "bench", find: Best(of: Buildings))],
            goals: [(name: "rest", plan: ["sit"], factors: [("bench.known", Step(1))])],
            actions: [(name: "sit", verb: Wait(seconds: 60), target: "bench", reach: 1, claims: [{claims}])],
            kinds: [(name: "sitter", goals: ["rest"])],
        )"#
    );
    Story::new(&field(16, 4), &fields)
}

const THREE: &str = r#"(kind: "sitter", team: "blue", at: (1, 2), name: "s", count: 3)"#;
const WHOLE: &str = r#"(target: "bench")"#;

/// How many are on their way to each bench, or on it.
fn sitters(game: &Game) -> [usize; 2] {
    let benches = Vec::from_iter(game.buildings().iter().map(|(id, _)| Thing::Building(id)));
    let is_busy = |view: &ironwill_engine::UnitView| view.is_alive() && view.goal() == Some("rest");
    [0, 1].map(|index| {
        game.units()
            .filter(is_busy)
            .filter(|view| view.aim().is_some_and(|aim| aim.thing == benches[index]))
            .count()
    })
}

#[test]
fn those_who_choose_in_the_same_tick_never_share() {
    let mut story = benches(WHOLE, THREE);
    story.watch(8.0, |game| {
        assert!(sitters(game).iter().all(|&count| count <= 1))
    });
    assert_eq!(sitters(&story.game), [1, 1]);
    assert_eq!(sitters(&benches("", THREE).play(8.0).game), [3, 0]);
}

#[test]
fn an_amount_leaves_the_rest_to_others() {
    let claim = r#"(target: "bench", amount: 2, out_of: 5)"#;
    assert_eq!(sitters(&benches(claim, THREE).play(8.0).game), [2, 1]);
}

#[test]
fn a_claim_ends_however_its_plan_does() {
    let ends: [fn(&mut Story, &str); 3] = [
        |story, who| _ = story.hurt(who, 1.0),
        |story, who| _ = story.order(who, Order::Hold, true),
        |story, who| {
            let units = vec![story.unit(who).unit.id];
            story.game.submit(Command::Drive {
                units,
                drive: Some(Drive::Stand),
            });
        },
    ];
    for end in ends {
        let mut story = benches(WHOLE, THREE);
        story.play(4.0);
        let name_with = |story: &Story, goal| {
            story
                .game
                .units()
                .find(|view| view.goal() == Some(goal))
                .unwrap()
                .unit
                .name
                .clone()
        };
        let (seated, waiting) = (name_with(&story, "rest"), name_with(&story, "idle"));
        end(&mut story, &seated);
        assert_eq!(story.play(8.0).unit(&waiting).goal(), Some("rest"));
    }
}

#[test]
fn the_loser_is_told_why_and_a_rewind_keeps_the_claims() {
    let mut story = benches(WHOLE, THREE);
    let game = &story.play(3.0).game;
    let waiting = game
        .units()
        .find(|view| view.goal() == Some("idle"))
        .unwrap();
    let bench = game
        .level()
        .rules
        .mind
        .vocabulary()
        .targets
        .get("bench")
        .unwrap();
    let explanation = waiting.explain_query(bench).unwrap();
    let reasons = Vec::from_iter(
        explanation
            .candidates
            .iter()
            .map(|own| own.ruled_out.as_deref()),
    );
    assert_eq!(reasons, [Some("others have claimed it"); 2]);

    let mut twin = Game::from_snapshot(&game.snapshot());
    twin.run_until(story.play(2.0).game.tick());
    assert_eq!(twin.hash(), story.game.hash());
}
