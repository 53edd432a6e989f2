//! Fuzz targets, one for each of the project's own parsers. What a parser accepts is then played,
//! and nothing may panic.
//!
//! As tests they try a quick sample. `IRONWILL_FUZZ_SECONDS=600 cargo test fuzz -- --nocapture`
//! runs each for ten minutes.

mod mutate;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use ironwill_agents::{Options, Server};
use ironwill_engine::{Command, Game, Recorder, Stored};
use ironwill_level::Level;
use ironwill_mind::{Planner, Problem};
use ironwill_rules::Tick;
use ironwill_text::Source;
use rand::RngExt;
use serde_json::Value;

use self::mutate::{Mutator, fuzz};

const MANUAL: &str = include_str!("../../docs/agents.md");
const FORMAT_1: [&[u8]; 2] = [
    include_bytes!("../../tests/stored/1/siege.save"),
    include_bytes!("../../tests/stored/1/siege.replay"),
];
/// Games with more units than this are loaded but not played, to keep the rounds quick.
const MAX_PLAYED_UNITS: usize = 300;

fn play(game: &mut Game, ticks: u32) {
    for _ in 0..if game.units().count() <= MAX_PLAYED_UNITS {
        ticks
    } else {
        0
    } {
        game.step();
        for record in game.records() {
            drop(game.trace_line(record));
        }
    }
    serde_json::to_string(&game.report()).unwrap();
    drop((game.objectives(), game.messages()));
    for view in game.units().take(4) {
        for query in game
            .mind(view.unit.id.into())
            .unwrap()
            .queries()
            .into_iter()
            .filter_map(|target| view.explain_query(target))
        {
            query
                .candidates
                .iter()
                .take(4)
                .for_each(|candidate| drop(query.why(candidate)));
        }
    }
}

fn play_level(level: Result<Level, ironwill_text::Diagnostics>) -> bool {
    let Ok(level) = level.map_err(|errors| errors.to_string()) else {
        return false;
    };
    level.warnings();
    let mut game = Game::new(Arc::new(level), 1);
    game.submit(Command::Solve);
    play(&mut game, 100);
    true
}

fn built_in(name: &str) -> Level {
    Game::builder().open_built_in(name).unwrap()
}

#[test]
fn levels() {
    let levels: Vec<Level> = Level::built_in()
        .filter(|name| *name != "big_battle")
        .map(built_in)
        .collect();
    fuzz("levels", 60, |mutator| {
        let source = &mutator.one_of(&levels).files.level;
        play_level(Game::builder().parse(Source::new("level", &mutator.text(source.text()))))
    });
}

#[test]
fn rules() {
    let levels = ["flank", "room_clearing", "fords", "medic", "stealth"].map(built_in);
    fuzz("rules", 40, |mutator| {
        let mut files = mutator.one_of(&levels).files.clone();
        let mut layers: Vec<&mut Source> = files
            .standard
            .iter_mut()
            .chain(files.others.values_mut())
            .collect();
        let layer = layers.swap_remove(mutator.0.random_range(0..layers.len()));
        *layer = Source::new("rules", &mutator.text(layer.text()));
        play_level(Game::builder().load_files(&files))
    });
}

#[test]
fn maps() {
    const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@@..\n.G.W..\nTS...O\n......\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ron");
    std::fs::write(&path, r#"(map: File("a.map"), teams: [(name: "blue")], units: [(kind: "patroller", team: "blue", at: (0, 0), route: [(5, 0)])])"#).unwrap();
    fuzz("maps", 80, |mutator| {
        let wide: Vec<u8> = MAP.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = match mutator.0.random_range(0..4) {
            0 => mutator.bytes(&wide),
            1 => mutator.bytes(MAP.as_bytes()),
            _ => mutator.text(MAP).into_bytes(),
        };
        std::fs::write(path.with_file_name("a.map"), bytes).unwrap();
        play_level(Game::builder().open(&path))
    });
}

#[test]
fn problems() {
    let problem = include_str!("../../tests/stored/1/problem.ron");
    fuzz("problems", 300, |mutator| {
        let spec = Source::new("problem", &mutator.text(problem))
            .parse()
            .map_err(|errors| errors.to_string());
        spec.ok()
            .and_then(|spec| Problem::new(&spec).ok())
            .map(|problem| drop(problem.solve(&mut Planner::default())))
            .is_some()
    });
}

/// For each of several levels, a save from the middle of a game and a replay of the seconds before
/// it.
fn stored_games() -> Vec<[Stored; 2]> {
    let standard = [
        ("room_clearing", 9.0),
        ("flank", 8.0),
        ("fords", 40.0),
        ("winter_camp", 60.0),
    ];
    let in_rules_alone = [
        ("capture_the_flag", 14.0),
        ("stealth", 6.0),
        ("colony", 12.0),
        ("caravans", 9.0),
    ];
    standard
        .into_iter()
        .chain(in_rules_alone)
        .map(|(name, seconds)| save_and_replay(name, seconds))
        .collect()
}

fn save_and_replay(name: &str, seconds: f64) -> [Stored; 2] {
    let mut game = Game::new(Arc::new(built_in(name)), 1);
    game.submit(Command::Solve);
    game.run_until(Tick::at(seconds));
    let mut recorder = Recorder::new(&game);
    let units: Vec<_> = game.units().map(|view| view.unit.id).take(2).collect();
    game.submit(Command::Order {
        units: units.clone(),
        order: ironwill_rules::Order::AttackMove(9, 9),
        force: false,
    });
    game.submit(Command::Drive {
        units,
        drive: Some(ironwill_engine::Drive::Unload),
    });
    for _ in 0..40 {
        game.step();
        recorder.record(&game);
    }
    [
        Stored::Save(game.snapshot().into()),
        Stored::Replay(recorder.finish(&game)),
    ]
}

/// Mutates a file's contents and recomputes its checksum, which would otherwise reject every
/// mutation.
fn mutate_stored_file(mutator: &mut Mutator, file: &[u8]) -> Vec<u8> {
    if mutator.0.random_ratio(1, 10) {
        return mutator.bytes(file);
    }
    let (header, packed) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let mut contents: Value =
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec(packed).unwrap()).unwrap();
    for _ in 0..mutator.0.random_range(1..4) {
        let part = *mutator.one_of(&[
            "",
            "/commands",
            "/names",
            "/command_names",
            "/keyframes/0/1",
            "/keyframes/0/1",
            "/keyframes/0/1/units",
            "/keyframes/0/1/units",
            "/keyframes/0/1/squads",
            "/keyframes/0/1/belongings",
        ]);
        if let Some(part) = contents.pointer_mut(part) {
            mutator.json(part);
        }
    }
    let packed = miniz_oxide::deflate::compress_to_vec(contents.to_string().as_bytes(), 1);
    let header_start = String::from_utf8_lossy(header)
        .split(' ')
        .take(4)
        .collect::<Vec<_>>()
        .join(" ");
    [
        format!(
            "{header_start} {} {:016x}\n",
            packed.len(),
            xxhash_rust::xxh3::xxh3_64(&packed)
        )
        .into_bytes(),
        packed,
    ]
    .concat()
}

fn fuzz_stored(name: &str, kind_index: usize) {
    let mut files: Vec<Vec<u8>> = stored_games()
        .iter()
        .map(|both| both[kind_index].to_bytes().unwrap())
        .collect();
    files.push(FORMAT_1[kind_index].to_vec());
    fuzz(name, 40, |mutator| {
        let file = mutator.one_of(&files);
        match Game::builder().stored_from_bytes(name, &mutate_stored_file(mutator, file)) {
            Ok(Stored::Save(snapshot)) => play(&mut Game::from_snapshot(&snapshot), 45),
            Ok(Stored::Replay(replay)) => {
                play(&mut replay.play(|_| {}).0, 5);
                replay.into_history();
            }
            _ => return false,
        }
        true
    });
}

#[test]
fn saves() {
    fuzz_stored("saves", 0);
}

#[test]
fn replays() {
    fuzz_stored("replays", 1);
}

#[test]
fn socket_messages() {
    let yard = MANUAL
        .split("```ron\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let level = Arc::new(Game::builder().parse(Source::new("yard", yard)).unwrap());
    let messages: Vec<&str> = MANUAL
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    fuzz("socket messages", 60, |mutator| {
        send_mutated_messages(mutator, &level, &messages)
    });
}

/// Plays one client's session. Returns true if the server called none of its messages invalid.
fn send_mutated_messages(mutator: &mut Mutator, level: &Arc<Level>, messages: &[&str]) -> bool {
    let options = Options {
        address: (Ipv4Addr::LOCALHOST, 0).into(),
        token: None,
        teams: Vec::new(),
        lockstep: false,
        timeout: Duration::MAX,
    };
    let mut server = Server::bind(options).unwrap();
    let mut game = Game::new(level.clone(), 1);
    let mut client = TcpStream::connect(server.address()).unwrap();
    client.set_nodelay(true).unwrap();
    writeln!(
        client,
        "{}\n{{\"type\": \"claim\", \"team\": \"blue\"}}",
        messages[0]
    )
    .unwrap();
    for _ in 0..30 {
        let message = *mutator.one_of(messages);
        let mut value: Value = serde_json::from_str(message).unwrap();
        mutator.json(&mut value);
        let forms = [
            mutator.bytes(message.as_bytes()),
            mutator.text(message).into(),
            value.to_string().into(),
            value.to_string().into(),
        ];
        client
            .write_all(&[&mutator.one_of(&forms)[..], b"\n"].concat())
            .unwrap();
        server.exchange(&game, Duration::from_millis(20));
        for command in server.commands() {
            game.submit(command);
        }
        for _ in 0..20 {
            game.step();
        }
        server.report(&game);
    }
    play(&mut game, 1);
    server.exchange(&game, Duration::ZERO);
    drop(server);
    let mut replies = String::new();
    client.read_to_string(&mut replies).ok();
    replies
        .lines()
        .all(|line| serde_json::from_str::<Value>(line).unwrap()["code"] != "invalid")
}
