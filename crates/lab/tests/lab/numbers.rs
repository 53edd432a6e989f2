//! Any number in the rules can be named and changed, for all teams or for one.

use std::sync::Arc;

use ironwill_engine::{Game, Stored};
use ironwill_lab::RuleChange;
use ironwill_level::Level;
use ironwill_mind::Id;
use ironwill_rules::{TeamId, Tick};

fn level() -> Arc<Level> {
    let text = r#"(
        map: Rows(["...."]),
        teams: [(name: "blue"), (name: "red", rules: (goals: [(name: "attack", add_factors: [("health", Linear(0, 0.5))])]))],
        rules: (goals: [(name: "rage", like: "attack", weight: 2)]),
    )"#;
    crate::scenario(text).level
}

fn number(level: &Level, team: usize, path: &str) -> Option<f64> {
    level
        .numbers(Some(TeamId::from_index(team)))
        .into_iter()
        .find(|(own, _)| own == path)
        .map(|(_, value)| value)
}

#[test]
fn a_number_at_any_depth_is_changed_and_no_other() {
    let before = level();
    for (path, value) in [
        ("goals.attack.weight", 1.1),
        ("goals.flee.kind.rest", 4.0),
        ("goals.rage.factors.security.4", 0.5),
        ("tuning.cover_factor", 0.25),
        ("kinds.builder.speed", 4.0),
        ("kinds.marksman.cost.gold", 26.0),
        ("queries.Enemy.costs.it.armed", -6.0),
        ("squads.actions.focus_fire.verb.roles.shooter.boost", 0.6),
        ("command.goals.attack.factors.army", 12.0),
        ("goals.flee.holds_for", 2.0),
    ] {
        let after = RuleChange::apply(&[RuleChange::number(path, value)], &before).unwrap();
        let mut changed = after.numbers(None);
        let unchanged = before.numbers(None);
        changed.retain(|number| {
            !unchanged.contains(number) && !number.0.starts_with("goals.rage.weight")
        });
        assert_eq!(changed, [(path.to_owned(), value)]);
    }
}

#[test]
fn setting_every_number_to_what_it_is_changes_no_game() {
    for name in ["exhibition", "caravans", "domination"] {
        let level = Game::builder().open_built_in(name).unwrap();
        let all = level.numbers(Some(TeamId::PLAYER));
        let same = level
            .overridden([(
                Some(TeamId::PLAYER),
                ironwill_text::Source::setting("all", &all),
            )])
            .unwrap();
        let places = |level: Level| {
            let mut game = Game::new(level.into(), 1);
            game.run_until(Tick::at(20.0));
            Vec::from_iter(game.units().map(|view| (view.body.at, view.body.health)))
        };
        assert_eq!(places(same), places(level), "{name}");
    }
}

#[test]
fn a_change_for_all_keeps_what_a_team_has_added_and_one_for_a_team_is_its_alone() {
    let changes = [
        RuleChange::number("goals.attack.weight", 3.0).for_team("blue"),
        RuleChange::number("goals.attack.factors.security.1", 0.2),
        RuleChange::number("goals.attack.factors.health.2", 0.7),
    ];
    let level = RuleChange::apply(&changes, &level()).unwrap();
    let of_teams = |path| [0, 1].map(|team| number(&level, team, path));
    assert_eq!(of_teams("goals.attack.weight"), [Some(3.0), Some(0.95)]);
    assert_eq!(of_teams("goals.attack.factors.security.1"), [Some(0.2); 2]);
    assert_eq!(of_teams("goals.attack.factors.health.2"), [None, Some(0.7)]);

    let file = Stored::Save(Game::new(level.into(), 1).snapshot().into())
        .to_bytes()
        .unwrap();
    let Ok(Stored::Save(snapshot)) = Game::builder().stored_from_bytes("save", &file) else {
        panic!("the save does not open")
    };
    let game = Game::from_snapshot(&snapshot);
    let mind = &game.level().rules_of(TeamId::PLAYER).mind;
    assert_eq!(mind.goal(mind.goals().get("attack").unwrap()).weight, 3.0);
}

#[test]
fn a_wrong_path_or_number_gets_a_fix() {
    for (path, value, fix) in [
        ("goal.attack.weight", 1.0, r#"did you mean "goals""#),
        (
            "goals.atack.weight",
            1.0,
            r#"after "goals.", did you mean "attack""#,
        ),
        ("goals.attack.wieght", 1.0, r#"did you mean "weight""#),
        (
            "goals.attack.factors.security",
            1.0,
            r#"choose from "1", "2", "3", "4""#,
        ),
        ("goals.attack.weight", -1.0, "out of range"),
        ("", 1.0, "choose from"),
    ] {
        let error = RuleChange::apply(&[RuleChange::number(path, value)], &level())
            .unwrap_err()
            .to_string();
        assert!(error.contains(fix), "{path}: {error}");
    }
}
