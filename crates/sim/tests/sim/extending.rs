//! Plugins from outside the crate, by way of the sapper example.

use ironwill_sim::Cell;

use bevy_app::{App, Update};
use ironwill_engine::Aim;
use ironwill_level::Tweak;
use ironwill_rules::{KindId, MindKind};
use ironwill_sim::extend::*;
use ironwill_sim::history::{History, Stored};
use ironwill_sim::{Command, Game, GameBuilder, Order, Outcome, SimulationPlugin, Source, Tick};

use crate::story::Story;

#[path = "../../examples/sapper/mines.rs"]
mod mines;

const LEVEL: &str = include_str!("../../examples/sapper/level.ron");

fn builder() -> GameBuilder {
    Game::builder().add_plugins(mines::plugin)
}

fn sapper() -> Game {
    Game::new(
        builder()
            .parse(Source::new("level.ron", LEVEL))
            .unwrap()
            .into(),
        1,
    )
}

fn played(mut game: Game, seconds: f64) -> Game {
    game.run_until(Tick::at(seconds));
    game
}

#[test]
fn a_level_uses_a_plugins_sensor_verb_gauge_and_order() {
    let failures: Vec<_> = sapper()
        .check_expectations()
        .into_iter()
        .filter_map(|result| result.failure)
        .collect();
    assert_eq!(failures, [""; 0]);
    let mut story = Story::of(sapper().level().clone(), 1);
    assert_eq!(story.play(9.0).unit("sapper").order(), Some("mine"));
    assert_eq!(story.wins_by(25.0).names("raider", "died"), ["sapper"; 3]);
    assert_eq!(story.names("sapper", "order"), ["mine"]);
    assert_eq!(story.game.world().resource::<mines::Blasts>().0, 3);
}

#[test]
fn a_plugins_names_get_located_errors_like_any_other() {
    let error = |valid: &str, wrong: &str| {
        let errors = builder()
            .parse(Source::new("a.ron", &LEVEL.replacen(valid, wrong, 1)))
            .unwrap_err()
            .0;
        assert_eq!(errors.len(), 1, "{errors:?}");
        format!(
            "{}: {}; {}",
            errors[0].place, errors[0].cause, errors[0].fix
        )
    };
    assert_eq!(
        error("LayMine", "LayMin"),
        r#"a.ron:35:38: unknown word "LayMin"; did you mean "LayMine"?"#
    );
    assert_eq!(
        error("seconds: 1", "secs: 1"),
        r#"a.ron:35:46: unknown field "secs"; did you mean "seconds"?"#
    );
    assert!(
        error("damage: 100", "damage: 0").starts_with("a.ron:35:38: the mine would do no damage")
    );
    assert!(
        error("\"mine\", 7", "\"mime\", 7")
            .contains(r#"unknown order "mime"; did you mean "mine"?"#)
    );
    assert!(
        Game::builder()
            .parse(Source::new("a.ron", LEVEL))
            .unwrap_err()
            .to_string()
            .contains("unknown word \"LayMine\"")
    );
}

#[test]
fn a_plugins_state_is_hashed_shown_and_restored_at_every_tick() {
    let mut straight = sapper();
    let mut restored = sapper();
    while straight.outcome() == Outcome::Undecided {
        straight.step();
        restored.restore(&restored.snapshot());
        restored.step();
        assert_eq!(straight.hash(), restored.hash(), "at {:?}", straight.tick());
    }
    let game = played(sapper(), 13.0);
    assert_eq!(
        game.unit_named("sapper").unwrap().extensions(),
        [("mines_laid".to_owned(), "(3)".to_owned())]
    );
    assert_eq!(
        Vec::from_iter(game.extensions().into_iter().map(|(name, _)| name)),
        ["blasts", "mine", "mine", "mine"]
    );

    let weaker = builder()
        .parse(Source::new(
            "level.ron",
            &LEVEL.replace("damage: 100", "damage: 99"),
        ))
        .unwrap();
    assert_ne!(
        played(Game::new(weaker.into(), 1), 13.0).hash(),
        game.hash()
    );
}

#[test]
fn mines_survive_a_save_and_need_their_plugin() {
    let bytes = Stored::Save(played(sapper(), 9.0).snapshot().into())
        .to_bytes()
        .unwrap();
    let Ok(Stored::Save(snapshot)) = builder().stored_from_bytes("file", &bytes) else {
        panic!("it is a save")
    };
    assert_eq!(
        played(Game::from_snapshot(&snapshot), 30.0).hash(),
        played(sapper(), 30.0).hash()
    );

    fn names_only(app: &mut App) {
        app.add_gauge("mines_laid", |_, _| 0.0)
            .add_order("mine", OrderRule::new(|request| Ok(request.a_cell_each())));
        app.add_sensor("UnminedWaypoint", |_, (): &()| None);
        app.add_verb("LayMine", |_, _, _: &Anything| Progress::Done);
    }
    let errors = Game::builder()
        .add_plugins(names_only)
        .stored_from_bytes("file", &bytes)
        .unwrap_err();
    assert!(
        errors
            .to_string()
            .contains("no plugin of this program can read the state"),
        "{errors}"
    );

    #[derive(bevy_ecs::resource::Resource, Default, serde::Serialize, serde::Deserialize)]
    struct WithNewField {
        colour: u8,
    }
    let changed =
        builder().add_plugins(|app: &mut App| _ = app.save_resource::<WithNewField>("blasts"));
    let errors = changed
        .stored_from_bytes("file", &bytes)
        .unwrap_err()
        .to_string();
    assert!(
        errors.contains(r#"saved as "blasts" no longer fits its plugin"#),
        "{errors}"
    );

    let errors = Game::builder()
        .stored_from_bytes("file", &bytes)
        .unwrap_err()
        .to_string();
    assert!(
        errors.starts_with("file: error: the level in it needs a plugin"),
        "{errors}"
    );
}

struct Anything;

impl Arguments for Anything {
    type Written = serde::de::IgnoredAny;

    fn compile(_: Self::Written, _: &ironwill_sim::Tables) -> Result<Self, ironwill_mind::Mistake> {
        Ok(Self)
    }
}

#[test]
fn mines_are_rewound_replayed_and_kept_through_an_edit() {
    let mut history = History::new(sapper());
    let level = history.game().level().clone();
    let units = vec![history.game().units().next().unwrap().unit.id];
    let mut hashes = vec![history.game().hash()];
    while history.game().outcome() == Outcome::Undecided {
        match history.game().tick().0 {
            100 => {
                let tweak = Tweak::Weight {
                    whose: MindKind::Unit,
                    goal: "lay_mines".into(),
                    weight: 1.2,
                };
                history.submit(Command::Edit(level.tweaked(&tweak).unwrap().files.into()));
            }
            380 => {
                let order = Order::Named(level.rules.names.orders.get("mine").unwrap(), 3, 0);
                history.submit(Command::Order {
                    units: units.clone(),
                    order,
                    force: false,
                });
            }
            _ => {}
        }
        history.step();
        assert_eq!(history.game().rejections().count(), 0);
        hashes.push(history.game().hash());
    }
    let bytes = Stored::Replay(history.replay()).to_bytes().unwrap();
    let Ok(Stored::Replay(replay)) = builder().stored_from_bytes("file", &bytes) else {
        panic!("it is a replay")
    };
    let (mut watched, divergence) = replay.into_history();
    assert_eq!(divergence, None);
    for tick in [hashes.len() - 1, 0, 455, 200, 520] {
        watched.seek(Tick(tick as u32));
        assert_eq!(watched.game().hash(), hashes[tick], "tick {tick}");
    }
    watched.seek(watched.end());
    assert_eq!(
        watched.game().unit(units[0]).unwrap().extensions()[0].1,
        "(4)"
    );
}

#[test]
fn a_game_in_a_host_app_is_the_same_game() {
    let mut app = App::new();
    app.add_plugins(SimulationPlugin::new(&sapper()).in_schedule(Update));
    let own = app.world_mut().spawn_empty().id();
    let start = Game::in_world(app.world()).unwrap().snapshot();
    for _ in 0..2 {
        Game::in_world_mut(app.world_mut()).unwrap().restore(&start);
        (0..450).for_each(|_| app.update());
        assert_eq!(
            Game::in_world(app.world()).unwrap().hash(),
            played(sapper(), 15.0).hash()
        );
    }
    assert_eq!(
        app.world_mut()
            .query::<&ironwill_sim::Unit>()
            .iter(app.world())
            .count(),
        4
    );
    assert!(app.world().get_entity(own).is_ok() && Game::in_world(App::new().world()).is_none());
}

#[test]
fn a_plugin_gives_groups_a_sensor_a_generator_measures_and_a_verb() {
    fn plugin(app: &mut App) {
        app.add_group_sensor(
            Minds::GROUPS,
            "Origin",
            "The map's first cell.",
            |search, (): &()| Some(search.cell(Cell::new(0, 0))),
        )
        .add_generator(
            Minds::ALL,
            "Row",
            "The first cells of the top row.",
            |run, all| {
                all.extend(
                    (0..9)
                        .map(|x| Candidate::new(Aim::ground(Cell::new(x, 0).centre(), run.now()))),
                );
            },
        )
        .add_candidate_measure(Minds::ALL, "east", |_, candidate| candidate.cell().x as f32)
        .add_measure_for(Minds::GROUPS, "headcount", |view| {
            view.group().map_or(0, |group| group.members().len()) as f32
        })
        .about(Description::new(
            "How many units it leads.",
            "units",
            0.0..=50.0,
        ))
        .add_group_verb(
            Minds::COMMANDERS,
            "Summon",
            "Makes a unit at the target.",
            |step, &kind: &KindId| {
                step.command(Command::Spawn {
                    team: step.group.team_id(),
                    kind,
                    at: Cell::of(step.target),
                })
            },
        );
    }
    let level = r#"(
        map: Rows(["............"]),
        teams: [(name: "blue", commander: "wizard")],
        rules: (
            kinds: [(name: "imp")],
            command: (
                targets: [(name: "origin", find: Origin), (name: "circle", find: Best(of: Row, costs: [("it.east", -1)]))],
                goals: [(name: "conjure", plan: ["summon"], factors: [("headcount < 1 and origin.known", Step(1))])],
                actions: [(name: "summon", verb: Summon("imp"), target: "circle")],
            ),
            commanders: [(name: "wizard", goals: ["conjure"])],
        ),
    )"#;
    let level = Game::builder()
        .add_plugins(plugin)
        .parse(Source::new("wizard.ron", level))
        .unwrap();
    let game = played(Game::new(level.into(), 1), 6.0);
    assert_eq!(
        Vec::from_iter(game.units().map(|view| Cell::of(view.body.at))),
        [Cell::new(8, 0)]
    );
}
