//! What an entry can say, and that no two entries can spoil a match.

use ironwill_arena::{Entry, MatchKind};
use ironwill_sim::{Game, Outcome, Tick};

use crate::{ARENA, entry, verdict};

fn played(kind: MatchKind, blue: &Entry, red: &Entry) -> Game {
    let mut game = Game::new(ARENA.level(kind, blue, red).unwrap().into(), 1);
    game.run_until(Tick::at(61.0));
    game
}

#[test]
fn whatever_is_not_a_mind_is_refused_with_its_reason_and_place() {
    let action =
        |fields: &str| format!(r#"(vars: [(name: "mood")], actions: [(name: "cheat", {fields})])"#);
    for (rules, reason) in [
        (r#"(kinds: [(name: "attacker", health: 999)])"#, "body"),
        (r#"(kinds: [(name: "attacker", sight: 99)])"#, "body"),
        (
            r#"(kinds: [(name: "harvester", like: "attacker")])"#,
            "body",
        ),
        (
            r#"(kinds: [(name: "attacker", add_routines: [(does: [Heal(9)])])])"#,
            "body",
        ),
        (r#"(kinds: [(name: "titan")])"#, "add a kind"),
        (
            r#"(weapons: [(name: "rifle", damage: 99)])"#,
            "not part of a mind",
        ),
        (
            r#"(modifiers: [(name: "haste", speed: 2)])"#,
            "not part of a mind",
        ),
        (r#"(fields: [(name: "mud")])"#, "not part of a mind"),
        (
            r#"(kinds: [(name: "attacker", on_hit: [Heal(9)])])"#,
            "body",
        ),
        (
            r#"(kinds: [(name: "attacker", seats: 4, swims: true)])"#,
            "body",
        ),
        (
            &action(r#"verb: Nothing, does: [Become("marksman")]"#),
            "change the world",
        ),
        (
            &action(r#"verb: Nothing, does: [If([], []), Else([OneOf([(1, [Heal(9)])])])]"#),
            "change the world",
        ),
        (
            &action(r#"verb: Nothing, does: [Each("point", [Change("mood", 1)])]"#),
            "change the world",
        ),
        ("(tuning: (cover_factor: 0))", "not part of a mind"),
        (r#"(structures: (goals: []))"#, "not part of a mind"),
        (r#"(include: ["more.ron"])"#, "one file"),
        (
            r#"(set: {"Kinds.attacker.speed": 8})"#,
            "not a number of a mind",
        ),
        (
            r#"(set: {"vars.score.start": 99})"#,
            "not a number of a mind",
        ),
        (r#"(vars: [(name: "SCORE", rate: 9)])"#, "the match keeps"),
        (r#"(vars: [(name: "attack")])"#, "nothing else is called"),
        (
            r#"(targets: [(name: "point_underfoot", find: Enemy)])"#,
            "scored by",
        ),
        (
            &action("verb: Restore(health: 1, seconds: 1), target: \"home\""),
            "the verb Restore",
        ),
        (
            &action("verb: Nothing, does: [Heal(99)]"),
            "change the world",
        ),
        (
            &action(r#"verb: Nothing, does: Some([Change("Score", 9)])"#),
            "change the world",
        ),
        (
            &action(r#"verb: Nothing, does: [Chance(1, [If([], [On("enemy", [Harm(99)])])])]"#),
            "change the world",
        ),
        (
            r#"(squads: (actions: [(name: "march", does: [Stock("gold", 99)])]))"#,
            "change the world",
        ),
    ] {
        let why = entry(rules).unwrap_err();
        assert!(
            why.contains(reason) && why.starts_with("mine.ron:1:"),
            "{rules}: {why}"
        );
    }
}

#[test]
fn a_slip_is_told_as_one() {
    for (rules, words) in [
        (r#"(goal: [])"#, r#"did you mean "goals""#),
        (
            r#"(kinds: [(name: "attacker", add_goal: [])])"#,
            r#"did you mean "add_goals""#,
        ),
        (
            r#"(vars: [(name: "anger")], actions: [(name: "fire", does: [Change("angr", 1)])])"#,
            r#"did you mean "anger""#,
        ),
        (r#"(measures: [(name: "safe", is: 1)])"#, "one of the facts"),
        (" ", "write ()"),
    ] {
        let why = entry(rules).unwrap_err();
        assert!(why.contains(words), "{rules}: {why}");
    }
}

#[test]
fn an_entry_can_remember_a_target_and_name_a_measure_as_a_candidates_is_named() {
    for rules in [
        r#"(memories: [(name: "spot")], actions: [(name: "fire", does: [On("enemy", [Remember("spot")])])])"#,
        r#"(measures: [(name: "distance", is: 1)], queries: [(name: "Enemy", add_costs: [("it.distance * distance", 1)])])"#,
    ] {
        entry(rules).unwrap();
    }
}

#[test]
fn size_and_work_are_limited() {
    let many = |count, rule: &str| {
        String::from_iter((0..count).map(|number| rule.replace('#', &number.to_string())))
    };
    let far = r#"(name: "t#", find: Best(of: Cells, within: 15, costs: [("it.walk", 1)])),"#;
    for (rules, reason) in [
        (format!("(/*{}*/)", " ".repeat(40_000)), "32000 bytes"),
        (
            format!("(facts: [{}])", many(49, r#"(name: "f#"),"#)),
            "can add 48",
        ),
        (
            format!("(targets: [{}])", many(1, far)),
            "\"t0\" under targets",
        ),
        (
            r#"(queries: [(name: "A", of: Cells, within: 15, costs: [("it.walk", 1)]), (name: "B", like: "A")], targets: [(name: "t", find: B)])"#.to_owned(),
            "\"t\" under targets",
        ),
        (
            r#"(set: {"queries.cover.within": 15})"#.to_owned(),
            "readings of measures",
        ),
        (
            r#"(targets: [(name: "t", find: Best(of: Cells, within: 15))], goals: [(name: "g", for_each: "t", plan: ["stand"], factors: [("t.walk", Step(9))])])"#.to_owned(),
            "\"g\" under goals",
        ),
        (
            format!(
                r#"(targets: [(name: "t", find: Best(of: Cells, within: 15))], goals: [(name: "g", for_each: "t", plan: ["stand"]), {}])"#,
                many(9, r#"(name: "g#", like: "g"),"#)
            ),
            "readings of measures",
        ),
    ] {
        let why = entry(&rules).unwrap_err();
        assert!(why.contains(reason), "{why}");
    }
}

#[test]
fn a_file_as_people_save_it_and_as_tune_writes_it_is_an_entry() {
    let plain = entry(r#"(goals: [(name: "grenade", weight: 0)])"#).unwrap();
    for rules in [
        "\u{feff}#![enable(implicit_some)]\r\n// Mine.\r\n(\r\n\tformat: 1,\r\n\tgoals: [(name: \"Grenade\", weight: 0)], // None.\r\n) // The end",
        r#"(format: 1, last: true, set: {"goals.grenade.weight": 0})"#,
    ] {
        let hashes = [&entry(rules).unwrap(), &plain]
            .map(|entry| played(MatchKind::Fight, entry, &Entry::standard()).hash());
        assert_eq!(hashes[0], hashes[1], "{rules}");
    }
}

#[test]
fn entries_that_use_one_name_differently_both_play_as_they_would_alone() {
    let timid = |name: &str, of: &str| {
        entry(&format!(
            r#"(vars: [(name: "{name}", of: {of}, rate: 1)], measures: [(name: "{name}_a", is: "{name}"), (name: "{name}_b", is: "{name}_a * 2")],
            goals: [(name: "attack", add_factors: [("{name}_b > 20", Step(1))])])"#
        ))
        .unwrap()
    };
    let reversed = entry(
        r#"(measures: [(name: "x_b", is: 1), (name: "x_a", is: "x_b"), (name: "x", is: "x_a")], goals: [(name: "attack", add_factors: [("x", Step(1))])])"#,
    );
    let health = |game: Game| Vec::from_iter(game.units().map(|unit| unit.body.health));
    for red in [timid("x", "Team"), reversed.unwrap()] {
        let [clashing, apart] =
            ["x", "y"].map(|name| health(played(MatchKind::Fight, &timid(name, "Unit"), &red)));
        assert_eq!(clashing, apart);
    }
}

#[test]
fn an_entry_cannot_take_the_other_sides_gold() {
    let thief = entry(
        r#"(actions: [(name: "go_to_deposit", target: "their_home"), (name: "gather", target: "their_home", needs: [Not("loaded")])])"#,
    );
    let game = played(MatchKind::Gather, &thief.unwrap(), &Entry::standard());
    let gold = game.level().rules.names.resources.get("gold").unwrap();
    assert_eq!(game.teams()[ironwill_rules::TeamId::PLAYER].stock(gold), 0);
}

#[test]
fn the_two_verdicts_on_a_pair_are_of_the_same_games() {
    let ladder = ARENA.ladder();
    for kind in MatchKind::ALL {
        let (a, b) = (&ladder.bosses[3].entry, &Entry::standard());
        let [there, back] = [verdict(kind, a, b), verdict(kind, b, a)];
        assert_eq!(
            (there.won as usize, there.losses.len()),
            (back.losses.len(), back.won as usize)
        );
    }
}

#[test]
fn waiting_at_home_draws_with_itself_and_loses_to_standing_in_the_middle() {
    let waits = r#"(name: "attack", weight: 0), (name: "patrol", weight: 0), (name: "investigate", weight: 0)"#;
    let idle = entry(&format!(
        r#"(goals: [{waits}], squads: (goals: [(name: "travel", weight: 0)]))"#
    ))
    .unwrap();
    let game = played(MatchKind::Fight, &idle, &idle);
    assert!(ironwill_arena::Arena::is_draw(&game) && game.outcome() != Outcome::Undecided);
    let forward = entry(
        r#"(goals: [(name: "patrol", add_factors: [("time", Linear(2, 1.9))])], squads: (goals: [(name: "travel", weight: 0)]))"#,
    );
    assert_eq!(verdict(MatchKind::Fight, &forward.unwrap(), &idle).won, 20);
}
