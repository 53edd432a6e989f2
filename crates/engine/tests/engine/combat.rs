//! A unit's own tactics: guns, cover and grenades.

use ironwill_map::Vec2;
use ironwill_rules::Order;

use crate::story::{Story, field};

/// Units that can take any amount of fire.
const STURDY: &str = r#"(name: "dummy", like: "attacker", health: 100000)"#;
const SANDBAGS: &str = "................ ................ ........=....... ........=....... ........=....... ................ ................";

#[test]
fn a_fighter_strafes_and_keeps_its_range() {
    let fields = format!(
        r#"rules: (kinds: [{STURDY}]), units: [(kind: "attacker", team: "blue", at: (10, 8), name: "fighter", facing: East), (kind: "dummy", team: "red", at: (13, 8), ai: false)]"#
    );
    let mut story = Story::new(&field(24, 16), &fields);
    story.play(5.0);
    assert!(
        (4.0..7.0).contains(&story.distance("fighter", 13, 8))
            && story.unit("fighter").body.walked > 4.0
    );
    assert_eq!(story.names("fighter", "action"), ["fire"]);
}

#[test]
fn cover_protects_only_from_the_side_that_it_faces() {
    let hits = |from: &str| {
        let fields = format!(
            r#"rules: (kinds: [{STURDY}]), orders: [(to: "shooter", order: Hold)],
            units: [(kind: "attacker", team: "blue", at: {from}, name: "shooter"), (kind: "dummy", team: "red", at: (9, 3), name: "target", ai: false)]"#
        );
        Story::new(SANDBAGS, &fields)
            .play(45.0)
            .names("target", "hit")
            .len()
    };
    assert!(hits("(4, 3)") * 2 < hits("(14, 3)"));
}

#[test]
fn a_unit_fights_from_cover_and_leaves_it_when_it_is_flanked() {
    let fields = format!(
        r#"rules: (kinds: [{STURDY}, (name: "attacker", grenades: 0)], weapons: [(name: "rifle", clip: 99)]),
        units: [(kind: "attacker", team: "blue", at: (5, 3), name: "guard", facing: East), (kind: "dummy", team: "red", at: (13, 3), name: "foe", ai: false)]"#
    );
    let mut story = Story::new(SANDBAGS, &fields);
    let sheltered = |story: &Story| {
        story
            .game
            .level()
            .map
            .has_cover_from(story.unit("guard").body.at, story.unit("foe").body.at)
    };
    assert!(
        sheltered(story.play(3.0))
            && story.did("guard", "fire_from_cover")
            && story.unit("guard").body.at.x < 8.0
    );
    assert!(
        sheltered(story.order("foe", Order::Move(3, 3), true).play(16.0))
            && story.unit("guard").body.at.x > 8.0
    );
}

#[test]
fn an_empty_rifle_is_reloaded_swapped_or_dropped_for_the_bayonet_by_how_near_the_enemy_is() {
    let next = |x: i32| {
        let fields = format!(
            r#"rules: (kinds: [{STURDY}], weapons: [(name: "rifle", clip: 1)]), orders: [(to: "fighter", order: Hold)],
            units: [(kind: "attacker", team: "blue", at: (0, 0), name: "fighter", facing: East), (kind: "dummy", team: "red", at: ({x}, 0), ai: false)]"#
        );
        Story::new(&field(12, 1), &fields)
            .play(0.4)
            .names("fighter", "action")
            .into_iter()
            .find(|action| *action != "fire" && *action != "confirm_kill")
            .map(str::to_owned)
    };
    assert_eq!(
        [6, 3, 1].map(next).map(Option::unwrap),
        ["reload", "draw_pistol", "melee"]
    );
}

#[test]
fn with_an_action_taken_away_a_unit_reaches_the_same_goal_another_way() {
    let fields = r#"units: [(kind: "attacker", team: "blue", at: (1, 1), name: "fighter", remove_actions: ["fire"]), (kind: "harvester", team: "red", at: (8, 1), ai: false)], win: [Eliminate("red")]"#;
    let mut story = Story::new(&field(12, 3), fields);
    assert_eq!(story.wins_by(10.0).names("fighter", "action")[0], "rush");
}

#[test]
fn after_a_fight_a_unit_reloads_and_fetches_ammunition() {
    let fields = r#"rules: (weapons: [(name: "rifle", clip: 3, spare_clips: 3)]), pickups: [(kind: "ammo", at: (1, 9))],
        units: [(kind: "attacker", team: "blue", at: (1, 1), name: "fighter", facing: East), (kind: "attacker", team: "red", at: (7, 1), health: 50, ai: false)]"#;
    let mut story = Story::new(&field(12, 10), fields);
    let gun = *story.play(30.0).unit("fighter").arms.gun().unwrap();
    assert!(
        story.did("fighter", "pick_up_ammo") && gun.rounds == 3 && gun.spare >= Some(2),
        "{gun:?}"
    );
}

#[test]
fn a_grenade_goes_over_low_cover_and_its_target_dodges_if_it_can() {
    let story = |ai: bool| {
        let fields = format!(
            r#"rules: (weapons: [(name: "rifle", damage: 0)]), orders: [(to: "target", order: Hold)], units: [
            (kind: "attacker", team: "blue", at: (3, 3), name: "thrower", facing: East), (kind: "attacker", team: "red", at: (9, 3), name: "target", ai: {ai}, goals: ["dodge"])]"#
        );
        let mut story = Story::new(SANDBAGS, &fields);
        story.play(10.0);
        story
    };
    let still = story(false);
    let quick = story(true);
    assert!(still.did("thrower", "throw_grenade") && still.unit("target").body.health < 0.6);
    assert!(quick.goals("target").contains(&"dodge") && quick.unit("target").body.health == 1.0);
}

#[test]
fn nobody_throws_a_grenade_at_a_friends_feet() {
    let fields = r#"rules: (weapons: [(name: "rifle", damage: 0)]), units: [(kind: "attacker", team: "blue", at: (3, 3), name: "thrower", facing: East),
        (kind: "harvester", team: "blue", at: (10, 4), ai: false), (kind: "attacker", team: "red", at: (9, 3), ai: false)]"#;
    assert!(
        !Story::new(SANDBAGS, fields)
            .play(15.0)
            .did("thrower", "throw_grenade")
    );
}

#[test]
fn an_ambusher_waits_unseen_on_its_spot_and_strikes_first() {
    let fields = r#"spots: [(at: (6, 4), facing: East, kind: Ambush)], units: [(kind: "attacker", team: "blue", at: (3, 4), name: "lurker", add_goals: ["ambush"])],
        waves: [(after: 3, units: [(kind: "patroller", team: "red", at: (29, 1), name: "scout", route: [(0, 1)])])]"#;
    let mut story = Story::new(&field(30, 6), fields);
    story.play(12.0);
    assert!(
        story.did("lurker", "lie_in_wait")
            && story.when("lurker", "action", "spring_ambush")
                <= story.when("scout", "goal", "attack")
    );
}

#[test]
fn a_charger_runs_in_and_uses_the_bayonet() {
    let fields = format!(
        r#"rules: (kinds: [{STURDY}]), units: [(kind: "attacker", team: "blue", at: (1, 1), name: "berserk", add_goals: ["charge"]), (kind: "dummy", team: "red", at: (10, 1), ai: false)]"#
    );
    assert_eq!(
        Story::new(&field(14, 3), &fields)
            .play(6.0)
            .names("berserk", "action"),
        ["rush", "melee"]
    );
}

#[test]
fn a_lookout_sees_further_from_its_spot() {
    let fields = r#"spots: [(at: (3, 1), facing: East, kind: Lookout)],
        units: [(kind: "attacker", team: "blue", at: (0, 1), name: "watcher", goals: ["watch"]), (kind: "harvester", team: "red", at: (16, 1), ai: false)]"#;
    let mut story = Story::new(&field(20, 3), fields);
    assert!(
        story
            .play(8.0)
            .unit("watcher")
            .board
            .contacts()
            .iter()
            .any(|contact| contact.place.centre == Vec2::new(16.0, 1.0))
    );
}

#[test]
fn a_leash_ends_a_chase() {
    for (leash, comes_back) in [(12, true), (4096, false)] {
        let fields = format!(
            r#"rules: (kinds: [(name: "patroller", leash: {leash})]),
            units: [(kind: "patroller", team: "blue", at: (0, 1), name: "dog", route: [(0, 1)]), (kind: "patroller", team: "red", at: (9, 1), name: "hare", ai: false)],
            orders: [(to: "hare", order: Move(79, 1))]"#
        );
        assert_eq!(
            Story::new(&field(80, 3), &fields)
                .play(14.0)
                .distance("dog", 0, 1)
                < 1.0,
            comes_back
        );
    }
}

#[test]
fn a_reload_goes_on_from_where_it_was_interrupted() {
    let fields = format!(
        r#"rules: (kinds: [{STURDY}, (name: "attacker", weapons: ["rifle"], grenades: 0)], weapons: [(name: "rifle", clip: 1, reload: 3)]),
        units: [(kind: "attacker", team: "blue", at: (4, 4), name: "fighter", facing: East), (kind: "dummy", team: "red", at: (10, 4), ai: false)]"#
    );
    let mut story = Story::new(&field(16, 9), &fields);
    // An order to go where it stands takes no time, but comes before any one reload could end.
    for second in 1..=6 {
        let here = ironwill_map::Cell::of(story.play(second.into()).unit("fighter").body.at);
        story.order("fighter", Order::Move(here.x, here.y), false);
    }
    let reloads = story.names("fighter", "action");
    assert!(reloads.iter().filter(|name| **name == "reload").count() > 3);
    assert_eq!(story.unit("fighter").arms.gun().unwrap().spare, Some(5));
}
