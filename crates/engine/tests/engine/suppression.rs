//! What makes tactics pay: pinning fire, crossfire and smoke.

use std::sync::Arc;

use ironwill_engine::Game;
use ironwill_rules::Tick;

use crate::story::{Story, field};

const TOUGH: &str = r#"(name: "attacker", health: 5000, grenades: 0)"#;

fn sandbags() -> String {
    format!(
        "{0} {1}{0}",
        field(20, 5),
        "..........=......... ".repeat(3)
    )
}

/// The hit points that "blue" and "red" have lost after 20 s, and whether "red" was ever pinned,
/// and ever in a crossfire.
fn exchange(map: &str, units: &str, orders: &str, tuning: &str) -> ([f32; 2], [bool; 2]) {
    let fields = format!(
        r#"rules: (kinds: [{TOUGH}], tuning: ({tuning})), teams: [(name: "blue", squads: false), (name: "red")],
        units: [{units}, (kind: "attacker", team: "red", at: (11, 6), name: "foe", facing: West)], orders: [(to: "foe", order: Hold), {orders}]"#
    );
    let mut story = Story::new(map, &fields);
    let mut states = [false; 2];
    story.watch(20.0, |game| {
        let foe = game.unit_named("foe").unwrap().body;
        states = [
            states[0] | foe.is_pinned(),
            states[1] | foe.is_in_crossfire(),
        ];
    });
    let lost = |is_enemy: bool| {
        let side = story
            .game
            .units()
            .filter(|view| (&*view.unit.name == "foe") == is_enemy);
        side.map(|view| (1.0 - view.body.health) * view.kind.health)
            .sum()
    };
    ([lost(false), lost(true)], states)
}

const GUNNER: &str = r#"(kind: "attacker", team: "blue", at: (5, 6), name: "a", facing: East)"#;

#[test]
fn suppressing_fire_pins_one_who_is_behind_cover_and_aimed_fire_does_not() {
    let ([aimed, _], [was_pinned, _]) =
        exchange(&sandbags(), GUNNER, r#"(to: "a", order: Hold)"#, "");
    assert!(!was_pinned);
    let ([suppressing, _], [is_pinned, _]) = exchange(
        &sandbags(),
        GUNNER,
        r#"(to: "a", order: FireAt(11, 6))"#,
        "",
    );
    assert!(
        is_pinned && suppressing < aimed / 2.0,
        "{suppressing} against {aimed}"
    );
}

#[test]
fn nobody_is_pinned_in_the_open() {
    assert!(
        !exchange(
            &field(20, 13),
            GUNNER,
            r#"(to: "a", order: FireAt(11, 6))"#,
            ""
        )
        .1[0]
    );
}

#[test]
fn fire_from_two_sides_hurts_more_than_as_much_from_one() {
    let with_second = |at: &str, tuning| {
        let units = format!(r#"{GUNNER}, (kind: "attacker", team: "blue", name: "b", {at})"#);
        let ([_, lost], [_, is_crossed]) = exchange(
            &field(20, 13),
            &units,
            r#"(to: "blue", order: Hold)"#,
            tuning,
        );
        (lost, is_crossed)
    };
    assert!(!with_second("at: (5, 7), facing: East", "").1);
    let (plain, _) = with_second("at: (11, 0), facing: South", "crossfire_factor: 1");
    let (crossed, is_crossed) = with_second("at: (11, 0), facing: South", "");
    assert!(
        is_crossed && crossed > 1.4 * plain,
        "{crossed} against {plain}"
    );
}

#[test]
fn a_squad_that_is_outranged_lays_smoke_which_spoils_the_enemys_aim() {
    let hits = |tuning: &str| {
        let fields = format!(
            r#"rules: (kinds: [{TOUGH}], tuning: ({tuning}), weapons: [(name: "long_rifle", cooldown: 0.2, clip: 100)]),
            units: [(kind: "attacker", team: "blue", at: (2, 2), name: "a", count: 3, squad: "alpha", route: [(22, 2)]),
            (kind: "marksman", team: "red", at: (23, 2), name: "foe", facing: West)], orders: [(to: "foe", order: Hold, force: true)]"#
        );
        let mut story = Story::new(
            &format!(
                "{0} {1}{0}",
                field(26, 1),
                "......................=... ".repeat(3)
            ),
            &fields,
        );
        while story.game.gunfire().clouds.is_empty() {
            assert!(
                story
                    .play(story.game.tick().seconds() + 0.1)
                    .game
                    .tick()
                    .seconds()
                    < 15.0
            );
        }
        let landed = story.game.tick().seconds() + 0.7;
        story
            .play(landed + 1.4)
            .lines
            .iter()
            .filter(|line| line.event == "hit" && line.name == "foe" && line.t > landed)
            .count()
    };
    assert!(hits("") * 2 < hits("smoke_factor: 1"));
}

#[test]
fn in_the_showcase_the_planner_wins_the_assault_that_the_others_lose() {
    let level = Arc::new(Game::builder().open("two_assaults".as_ref()).unwrap());
    let mut wins = [0; 2];
    for seed in 1..=10 {
        let mut game = Game::new(level.clone(), seed);
        while game.tick() < Tick::at(80.0) {
            game.step();
        }
        for (wins, defenders) in wins.iter_mut().zip(["red", "yellow"]) {
            let mut living = game.units().filter(|view| view.is_alive());
            *wins += u32::from(living.all(|view| &level.team_names[view.unit.team] != defenders));
        }
    }
    assert!(wins[0] >= 8 && wins[1] <= 2, "{wins:?}");
}
