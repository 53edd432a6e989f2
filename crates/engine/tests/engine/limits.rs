//! A limit never changes the game silently: excess work is deferred, counts stay exact, and
//! reaching a hard limit is reported.

use ironwill_engine::{Command, Limit};
use ironwill_rules::{Holder, Order, TeamId, Tick};

use crate::story::{Story, field};

fn living(story: &Story, team: &str, kind: &str) -> usize {
    let level = story.game.level();
    let own = (
        level.team_names.get(team).unwrap(),
        level.rules.names.kinds.get(kind).unwrap(),
    );
    story
        .game
        .units()
        .filter(|view| view.is_alive() && (view.unit.team, view.unit.kind) == own)
        .count()
}

#[test]
fn what_is_spawned_beyond_a_ticks_budget_comes_a_little_later_and_none_is_lost() {
    let nests = (0..400).map(|at| {
        format!(
            r#"(kind: "nest", team: {:?}, at: ({}, {}))"#,
            ["blue", "red"][at / 200],
            at % 20 * 4,
            at / 20 * 4
        )
    });
    let rules = r#"rules: (kinds: [(name: "ant")], buildings: [(name: "nest", size: 1, health: 10, routines: [(every: 2, does: [Spawn("ant")])])])"#;
    let mut story = Story::new(
        &field(80, 80),
        &format!("buildings: [{}], {rules}", Vec::from_iter(nests).join(", ")),
    );
    story.play(5.0);
    assert_eq!(
        [living(&story, "blue", "ant"), living(&story, "red", "ant")],
        [400, 400]
    );
    assert_eq!(story.game.limits_reached(), []);
}

fn orchard(eats: &str) -> Story {
    let fields = format!(
        r#"units: [(kind: "picker", team: "blue", at: (20, 20), count: 100)],
        rules: (
            vars: [(name: "eaten", of: Team, show: true)], pickups: [(name: "apple")],
            targets: [(name: "apple", find: Best(of: Pickups, within: 1.2))],
            kinds: [(name: "picker", routines: [(does: [Spawn("apple")]), {eats}])],
        )"#
    );
    Story::new(&field(40, 40), &fields)
}

#[test]
fn pickups_that_are_gone_do_not_count_toward_the_limit() {
    let mut story = orchard(r#"(target: "apple", does: [To([Remove]), Change("eaten", 1)])"#);
    let eaten = story
        .play(30.0)
        .variable(Holder::Team(TeamId::PLAYER), "eaten");
    assert!(
        eaten > 12_000.0 && story.game.limits_reached().is_empty(),
        "{eaten}"
    );
}

#[test]
fn a_hard_limit_is_in_the_trace_once_and_in_the_report() {
    let mut story = orchard("");
    story.play(25.0);
    assert!(
        matches!(story.game.limits_reached(), [(Limit::Pickups, since)] if *since > Tick::at(19.0))
    );
    assert_eq!(story.names("", "limit").len(), 1);
}

#[test]
fn every_unit_senses_its_signal_among_thousands() {
    let fields = r#"units: [(kind: "crier", team: "blue", at: (20, 20), count: 1200)],
        rules: (
            vars: [(name: "heard", show: true)], signals: [(name: "cry", range: 1.5, seconds: 3)],
            targets: [(name: "cry", find: Best(of: Signals))],
            kinds: [(name: "crier", on_start: [Signal("cry")], routines: [(target: "cry", does: [SetTo("heard", 1)])])],
        )"#;
    let mut story = Story::new(&field(42, 42), fields);
    story.play(2.0);
    assert_eq!(
        story
            .game
            .units()
            .filter(|view| story.variable(view.unit.id, "heard") == 0.0)
            .count(),
        0
    );
}

#[test]
fn a_count_has_all_that_are_in_plain_view() {
    let fields = r#"units: [
            (kind: "teller", team: "blue", at: (2, 4), name: "u"),
            (kind: "sentry", team: "blue", at: (2, 5), count: 12, ai: false), (kind: "sentry", team: "red", at: (9, 4), count: 20, ai: false),
        ],
        rules: (
            vars: [(name: "found", show: true), (name: "foes", show: true), (name: "friends", show: true)],
            targets: [(name: "all", find: Count(of: Enemies))],
            kinds: [
                (name: "sentry", like: "attacker"),
                (name: "teller", sight: 13, cone: 360, routines: [(does: [SetTo("found", "all.count"), SetTo("foes", "enemies"), SetTo("friends", "allies")])]),
            ],
        )"#;
    let mut story = Story::new(&field(14, 9), fields);
    story.play(2.0);
    assert_eq!(
        ["found", "foes", "friends"].map(|name| story.var("u", name)),
        [20.0, 20.0, 12.0]
    );
}

#[test]
fn every_candidates_walk_is_measured() {
    // A hundred pickups lie just behind a long wall, and one lies further off on this side of it.
    let mut rows = vec![format!("{}#{}", ".".repeat(14), ".".repeat(10)); 40];
    rows.push(".".repeat(25));
    let behind =
        (0..100).map(|at| format!(r#"(kind: "ammo", at: ({}, {}))"#, 15 + at % 10, at / 10));
    let fields = format!(
        r#"pickups: [{}, (kind: "ammo", at: (0, 20))],
        units: [(kind: "seeker", team: "blue", at: (13, 0), name: "u")],
        rules: (
            vars: [(name: "far", show: true)], targets: [(name: "prize", find: Best(of: Pickups, costs: [("it.walk", 1)]))],
            kinds: [(name: "seeker", routines: [(does: [SetTo("far", "prize.distance")])])],
        )"#,
        Vec::from_iter(behind).join(", ")
    );
    let far = Story::new(&rows.join("\n"), &fields)
        .play(2.0)
        .var("u", "far");
    assert!((22.0..25.0).contains(&far), "{far}");
}

#[test]
fn a_long_queue_of_orders_is_kept_and_one_too_long_is_rejected_with_a_reason() {
    let mut story = Story::new(
        &field(30, 2),
        r#"units: [(kind: "harvester", team: "blue", at: (0, 0), name: "u")]"#,
    );
    let units = vec![story.unit("u").unit.id];
    let queue = |story: &mut Story, count: usize| {
        for at in 0..count {
            let order = Order::Move(29 - at as i32 % 2, 1);
            story.game.submit(Command::Queue {
                units: units.clone(),
                order,
                force: false,
            });
        }
        story.game.step();
    };
    queue(&mut story, 200);
    assert_eq!(
        (
            story.unit("u").board.queued().len(),
            story.rejections().len()
        ),
        (199, 0)
    );
    queue(&mut story, Limit::QueuedOrders.max_count());
    assert!(
        matches!(story.game.limits_reached(), [(Limit::QueuedOrders, _)])
            && !story.rejections().is_empty()
    );
}
