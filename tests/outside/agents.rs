//! `ironwill serve`.

use serde_json::{Value, json};

use crate::manual::page;
use crate::program::Folder;
use crate::socket::Server;

/// A wall stands between the two sides, with a way round at the bottom.
const LEVEL: &str = r#"(
    map: Rows(["..........#..........", "..........#..........", "..........#..........", "..........#..........", "..........#..........", "....................."]),
    teams: [(name: "blue", wants: {"gold": 900}), (name: "red", commander: "easy")],
    buildings: [(kind: "base", team: "blue", at: (0, 0))],
    deposits: [(resource: "gold", at: (6, 0), amount: 900), (resource: "iron", at: (20, 0), amount: 9, hidden: true)],
    units: [
        (kind: "harvester", team: "blue", at: (3, 2), name: "miner", count: 33),
        (kind: "attacker", team: "blue", at: (9, 0), name: "ada", squad: "pair"), (kind: "attacker", team: "blue", at: (9, 1), name: "bob", squad: "pair"),
        (kind: "attacker", team: "red", at: (11, 0), name: "foe", ai: false),
    ],
)"#;

/// Numbers need only be near, so that a small change of tuning does not rewrite the manual. `…`
/// stands for more fields.
fn resembles(shown: &Value, real: &Value) -> bool {
    match (shown, real) {
        (Value::Object(shown), Value::Object(real)) => {
            let fields_match = shown.iter().all(|(key, value)| {
                key == "…" || real.get(key).is_some_and(|real| resembles(value, real))
            });
            fields_match && (shown.contains_key("…") || shown.len() == real.len())
        }
        (Value::Array(shown), Value::Array(real)) => {
            shown.len() == real.len() && shown.iter().zip(real).all(|(a, b)| resembles(a, b))
        }
        _ => shown
            .as_f64()
            .zip(real.as_f64())
            .map_or(shown == real, |(a, b)| (a - b).abs() <= 0.05 * a.abs()),
    }
}

#[test]
fn the_manuals_conversation_takes_place_and_has_every_message() {
    let manual = page("docs/agents.md");
    let server = Server::start(
        manual
            .split("```ron\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
        "--lockstep",
    );
    let mut client = server.connect();
    for line in manual.lines() {
        if let Some(message) = line.strip_prefix("> ") {
            client.send(serde_json::from_str(message).unwrap());
        } else if let Some(message) = line.strip_prefix("< ") {
            let real = client.next();
            assert!(
                resembles(
                    &serde_json::from_str(&message.replace('…', r#""…": 0"#)).unwrap(),
                    &real
                ),
                "{message}\n{real}"
            );
        }
    }
    let unknown = client.send(json!({"type": "?"})).next();
    let requests = unknown["message"]
        .as_str()
        .unwrap()
        .split('`')
        .skip(3)
        .step_by(2);
    assert!(
        requests.clone().count() > 15
            && requests
                .clone()
                .all(|name| manual.contains(&format!(r#"> {{"type": "{name}""#))),
        "{unknown}"
    );
    for event in [
        "hit",
        "died",
        "collision",
        "arrived",
        "done",
        "failed",
        "refused",
        "delivered",
        "path",
    ] {
        assert!(
            manual.contains(&format!(r#""event": "{event}""#)),
            "{event}"
        );
    }
}

#[test]
fn lockstep_is_deterministic_whoever_speaks_first_and_its_replay_needs_no_client() {
    let play = |red_first: bool| {
        let mut server = Server::start(LEVEL, "--lockstep --clients 2 --record game.replay");
        let mut claims = [
            json!({"team": "blue", "squad": "pair"}),
            json!({"team": "red"}),
        ];
        claims.rotate_left(red_first.into());
        let mut clients = claims.map(|claim| server.join(claim));
        for message in [
            json!({"type": "reset", "seed": 5}),
            json!({"type": "order", "order": "attack_move", "at": [10, 5]}),
            json!({"type": "step", "ticks": 300}),
        ] {
            for client in clients.iter_mut() {
                _ = client.send(message.clone());
            }
        }
        let fallen = clients
            .iter_mut()
            .map(|client| {
                (client.until("percept"), client.until("percept")).1["units"] == json!([])
            })
            .filter(|&all| all)
            .count();
        drop(clients);
        let report = server.report();
        let replayed = server.folder.json("replay game.replay");
        assert_eq!(
            (fallen, &report["ticks"], &report["hash"]),
            (1, &json!(300), &replayed["hash"])
        );
        report["hash"].clone()
    };
    assert_eq!(play(false), play(true));
}

#[test]
fn a_client_neither_sees_nor_commands_what_is_not_its_own() {
    let server = Server::start(LEVEL, "--lockstep --teams blue");
    let mut client = server.join(json!({"team": "blue", "units": ["ADA"]}));
    // Long enough for it to have looked all round.
    let percept: String = (0..16).map(|_| client.step(10).to_string()).collect();
    assert!(
        percept.contains("bob")
            && !["foe", "iron", "stock"]
                .iter()
                .any(|word| percept.contains(word)),
        "{percept}"
    );
    for (message, code) in [
        (
            json!({"type": "act", "units": ["bob"], "verb": "stop"}),
            "not_yours",
        ),
        (json!({"type": "publish", "units": ["foe"]}), "not_yours"),
        (
            json!({"type": "path", "unit": "foe", "to": [1, 1]}),
            "not_yours",
        ),
        (json!({"type": "train", "kind": "harvester"}), "not_yours"),
        (json!({"type": "claim", "team": "red"}), "not_yours"),
        (
            json!({"type": "order", "order": "attack", "target": "foe"}),
            "invalid",
        ),
        (
            json!({"type": "act", "verb": "gather", "at": [20, 0]}),
            "invalid",
        ),
    ] {
        assert_eq!(client.error_for(message.clone()), code, "{message}");
    }
    let mut rival = server.connect();
    rival.send(json!({"type": "hello", "protocol": 1}));
    for claim in [
        json!({"type": "claim", "team": "blue"}),
        json!({"type": "claim", "team": "blue", "squad": "pair"}),
    ] {
        assert_eq!(rival.error_for(claim), "taken");
    }
}

#[test]
fn bad_messages_get_errors_and_harm_nobody_else() {
    let server = Server::start(LEVEL, "--lockstep");
    let mut good = server.join(json!({"team": "red"}));
    let mut bad = server.connect();
    assert_eq!(bad.error_for(json!({"type": "ping"})), "hello_first");
    bad.send(json!({"type": "hello", "protocol": 1}));
    let long = "x".repeat(300_000);
    let deep = "[".repeat(9000);
    let flood = "{\"type\": \"rate\", \"every\": 1}\n".repeat(20_000);
    for (line, code) in [
        (&b"\xff\x00{"[..], "malformed"),
        (b"[]", "malformed"),
        (deep.as_bytes(), "malformed"),
        (long.as_bytes(), "too_long"),
        (flood.as_bytes(), "too_frequent"),
    ] {
        bad.write(&[line, b"\n"].concat()).unwrap();
        assert_eq!(bad.until("error")["code"], code);
        assert_eq!(good.step(1)["type"], "percept");
    }
    for message in [
        json!({"type": "act", "verb": "run", "direction": [0, 0]}),
        json!({"type": "act", "verb": "run", "at": [1e300, 0]}),
        json!({"type": "caution", "caution": -1}),
        json!({"type": "order", "order": "patrol", "route": [[1, 1]], "queue": true}),
        json!({"type": "publish", "plan": [long[..41]]}),
        json!({"type": "step", "ticks": 4_000_000_000u32}),
    ] {
        assert_eq!(good.error_for(message), "invalid");
    }
}

#[test]
fn an_http_request_is_dropped_and_a_token_is_checked() {
    let server = Server::start(LEVEL, "--token sesame-123");
    let mut friend = server.connect();
    let mut browser = server.connect();
    let hello =
        |token: &str, protocol: u32| json!({"type": "hello", "protocol": protocol, "token": token});
    assert_eq!(
        friend.send(hello("sesame-123", 1)).next()["type"],
        "welcome"
    );
    browser
        .write(format!("POST / HTTP/1.1\r\n\r\n{}\n", hello("sesame-123", 1)).as_bytes())
        .unwrap();
    assert!(browser.next().is_null());
    for (hello, code) in [
        (hello("sesame-124", 1), "token"),
        (hello("sesame", 1), "token"),
        (hello("sesame-123", 2), "protocol"),
    ] {
        let mut stranger = server.connect();
        assert_eq!(
            (stranger.error_for(hello), stranger.next()),
            (json!(code), Value::Null)
        );
    }
}

#[test]
fn an_address_off_loopback_is_refused_without_a_token() {
    let ran = crate::program::Ran::of(
        Folder::new()
            .command("serve house --listen 0.0.0.0:0")
            .env_remove("IRONWILL_TOKEN"),
    );
    assert!(
        ran.code == 2 && ran.err.contains("needs a token") && ran.out.is_empty(),
        "{}",
        ran.err
    );
}

#[test]
fn in_lockstep_a_silent_client_loses_its_units_and_the_game_goes_on() {
    let mut server = Server::start(LEVEL, "--lockstep --clients 2 --timeout 1");
    let mut silent = server.join(json!({"team": "blue", "units": ["miner-1"]}));
    let mut eager = server.join(json!({"team": "red"}));
    silent
        .send(json!({"type": "act", "verb": "stop"}))
        .send(json!({"type": "step"}));
    assert_eq!(eager.step(30)["tick"], 30);
    assert_eq!(silent.until("unclaimed")["why"], "timeout");
    drop((silent, eager));
    let miner = server.report()["units"][0].take();
    assert_eq!(
        (&miner["agent"], &miner["goal"]),
        (&Value::Null, &json!("harvest"))
    );
}

#[test]
fn in_real_time_32_clients_play_and_neither_a_deaf_nor_a_dead_one_holds_the_game_up() {
    let mut server = Server::start(LEVEL, "--clients 32 --seconds 3");
    let mut clients: Vec<_> = (0..32)
        .map(|_| server.join(json!({"team": "blue", "kind": "harvester", "count": 1})))
        .collect();
    for client in &mut clients {
        client
            .send(json!({"type": "rate", "every": 10}))
            .send(json!({"type": "act", "verb": "stop"}))
            .until("percept");
    }
    drop(clients.remove(0));
    // It asks for far more than it reads, until the server gives up on it.
    let mut deaf = clients.remove(0);
    let request = format!("{}\n", json!({"type": "x".repeat(400)})).repeat(1000);
    assert!((0..2000).any(|_| deaf.write(request.as_bytes()).is_err()));
    let last = std::iter::repeat_with(|| clients[0].until("percept"))
        .take_while(|percept| !percept.is_null())
        .last()
        .unwrap();
    let report = server.report();
    let held = report["units"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|unit| unit["agent"] == "agent")
        .count();
    assert_eq!(
        (&last["tick"], &report["ticks"], &report["units"][0]["goal"]),
        (&json!(90), &json!(90), &json!("harvest"))
    );
    assert!((30..=31).contains(&held), "{held}");
}

#[test]
fn a_client_that_leaves_with_a_step_pending_holds_nobody_up() {
    let server = Server::start(LEVEL, "--lockstep --clients 2 --timeout 0.3");
    let mut leaver = server.join(json!({"team": "red"}));
    let mut stayer = server.join(json!({"team": "blue"}));
    leaver.send(json!({"type": "step", "ticks": 100}));
    drop(leaver);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(
        stayer.send(json!({"type": "step"})).next()["type"],
        "percept"
    );
    server.join(json!({"team": "red"}));
}

#[test]
fn clients_that_say_hello_and_go_silent_give_way_to_a_newcomer() {
    let server = Server::start(LEVEL, "--lockstep --timeout 0.3");
    let mut silent: Vec<_> = (0..64).map(|_| server.connect()).collect();
    for client in &mut silent {
        assert_eq!(
            client.send(json!({"type": "hello", "protocol": 1})).next()["type"],
            "welcome"
        );
    }
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(server.join(json!({"team": "blue"})).step(1)["tick"], 1);
    assert_eq!(silent[0].next()["code"], "full");
}

#[test]
fn a_path_goes_straight_through_what_the_team_has_not_seen() {
    let level = LEVEL.replace(
        "at: (0, 0))],",
        r#"at: (0, 0)), (kind: "house", team: "red", at: (17, 0))],"#,
    );
    let paths = [LEVEL, &level].map(|level| {
        let server = Server::start(level, "--lockstep");
        let mut client = server.join(json!({"team": "blue"}));
        client
            .send(json!({"type": "path", "unit": "ada", "to": [17, 0]}))
            .until("event")["path"]
            .take()
    });
    assert!(paths[0].is_array() && paths[0] == paths[1], "{paths:?}");
}

const TURNCOAT: &str = r#"(
    map: Rows(["............"]), teams: [(name: "blue", vars: {"score": 3}), (name: "red", vars: {"score": 8})],
    units: [
        (kind: "harvester", team: "blue", at: (0, 0), name: "loyal"), (kind: "harvester", team: "blue", at: (10, 0), name: "lost"),
        (kind: "priest", team: "red", at: (11, 0), facing: West),
    ],
    rules: (
        vars: [(name: "score", of: Team, show: true)], targets: [(name: "flock", find: Best(of: Enemies, within: 2))],
        kinds: [(name: "priest", cone: 360, routines: [(target: "flock", when: [Above("time", 1)], does: [Capture])])],
    ),
)"#;

#[test]
fn a_captured_unit_leaves_the_client_that_lost_it_and_a_percept_has_the_teams_variables() {
    for claim in [
        json!({"team": "blue"}),
        json!({"team": "blue", "units": ["loyal", "lost"]}),
    ] {
        let server = Server::start(TURNCOAT, "--lockstep");
        let mut client = server.join(claim);
        let percept = client.step(1);
        assert_eq!(
            percept["units"][1]["team_vars"],
            json!({"score": 3.0}),
            "{percept}"
        );
        let told = client
            .send(json!({"type": "step", "ticks": 60}))
            .until("unclaimed");
        assert_eq!(
            (&told["units"], &told["why"]),
            (&json!(["lost"]), &json!("captured"))
        );
        let percept = client.until("percept");
        assert_eq!(percept["units"].as_array().unwrap().len(), 1, "{percept}");
        assert_eq!(
            client.error_for(json!({"type": "act", "units": ["lost"], "verb": "stop"})),
            "not_yours"
        );
    }
}
