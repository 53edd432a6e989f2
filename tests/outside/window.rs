//! The real window, driven with real keys and clicks. It needs an X display and `xdotool`;
//! `.ci/run` gives it both.

use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::program::{Folder, Ran};
use crate::socket::{Client, address_from};

const PATIENCE: Duration = Duration::from_secs(90);

struct Window {
    folder: Folder,
    game: Child,
}

impl Drop for Window {
    fn drop(&mut self) {
        self.game.kill().and_then(|()| self.game.wait()).ok();
    }
}

impl Window {
    fn open(folder: Folder, level: &str) -> Self {
        let game = folder
            .command(&format!("play {level} --status status.json"))
            .env("XDG_DATA_HOME", folder.path())
            .env("XDG_CONFIG_HOME", folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let window = Self { folder, game };
        window.wait("the first frames", |status| {
            status["frame"].as_u64() > Some(5)
        });
        // There is no window manager to give it the focus.
        let found = Ran::of(Command::new("xdotool").args([
            "search",
            "--sync",
            "--onlyvisible",
            "--pid",
            &window.game.id().to_string(),
        ]));
        window.input(&format!(
            "windowfocus {}",
            found.out.lines().next().unwrap()
        ));
        window
    }

    fn wait(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let status = std::fs::read(self.folder.path().join("status.json"))
                .map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
            if holds(&status) {
                return status;
            }
            assert!(
                started.elapsed() < PATIENCE,
                "waited in vain for {what}: {status}"
            );
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Sends input, and returns the status once the window has had time to take it in.
    fn input(&self, words: &str) -> Value {
        assert!(
            Command::new("xdotool")
                .args(words.split(' '))
                .status()
                .unwrap()
                .success(),
            "xdotool {words}"
        );
        let frame = self.wait("a frame", |status| status["frame"].is_u64())["frame"]
            .as_u64()
            .unwrap();
        self.wait("more frames", |status| {
            status["frame"].as_u64() > Some(frame + 3)
        })
    }

    fn point_at(&self, status: &Value, cell: &Value) {
        let [x, y] = [0, 1].map(|axis| {
            status["origin"][axis].as_f64().unwrap()
                + status["zoom"].as_f64().unwrap() * cell[axis].as_f64().unwrap()
        });
        self.input(&format!("mousemove {x:.0} {y:.0}"));
    }
}

fn unit<'a>(status: &'a Value, name: &str) -> &'a Value {
    status["game"]["units"]
        .as_array()
        .unwrap()
        .iter()
        .find(|unit| unit["name"] == name)
        .unwrap()
}

#[test]
#[ignore = "needs a display"]
fn the_demo_takes_keys_clicks_and_orders() {
    let window = Window::open(Folder::new(), "harvest_defend");
    window.wait("the briefing", |status| status["paused"] == true);
    window.input("key Return");
    window.input("key F1");
    let status = window.wait("the game to run", |status| {
        status["game"]["seconds"].as_f64() > Some(1.0)
    });
    assert_eq!(
        (&status["selected"], &status["layers"][2]),
        (&json!(["miner-1"]), &json!("mind"))
    );

    let status = window.input("key space");
    let headless = window.folder.json(&format!(
        "run harvest_defend --seconds {}",
        status["game"]["seconds"]
    ));
    assert_eq!(
        (&status["paused"], &status["game"]["hash"]),
        (&json!(true), &headless["hash"])
    );
    assert_eq!(
        window.input("key period")["game"]["ticks"].as_u64(),
        status["game"]["ticks"].as_u64().map(|ticks| ticks + 1)
    );

    // A click on the mind panel is not a click on the map behind it.
    window.input("mousemove 1255 560");
    assert_eq!(window.input("click 1")["selected"], json!(["miner-1"]));
    let status = window.input("key F1");
    assert_eq!(
        status["layers"],
        json!(["fields", "tactics", "paths", "fog"])
    );

    window.point_at(&status, &unit(&status, "north_watch")["at"]);
    assert_eq!(window.input("click 1")["selected"], json!(["north_watch"]));
    window.point_at(&status, &json!([12, 9]));
    let ordered = window.input("click 3");
    assert_eq!(
        (
            &unit(&ordered, "north_watch")["order"],
            &unit(&ordered, "north_watch")["goal"]
        ),
        (&json!("move"), &json!("obey"))
    );

    assert_eq!(
        window.input("key q")["game"]["teams"][0]["stock"]["gold"].as_u64(),
        ordered["game"]["teams"][0]["stock"]["gold"]
            .as_u64()
            .map(|gold| gold - 30)
    );
    // All within one frame. A plain S would release the unit from its order.
    assert_eq!(
        unit(&window.input("key --delay 0 ctrl+s"), "north_watch")["order"],
        "move"
    );
    assert!(
        window
            .folder
            .path()
            .join("ironwill/saves/harvest_and_defend.save")
            .exists()
    );
    window.input("key space");
    window.wait("the order to be carried out", |status| {
        unit(status, "north_watch")["at"][0].as_f64() < Some(14.0)
    });
}

#[test]
#[ignore = "needs a display"]
fn play_without_a_graphics_adapter_points_to_run() {
    let ran = Ran::of(
        Folder::new()
            .command("play house")
            .env("WGPU_BACKEND", "metal"),
    );
    assert!(
        ran.code == 1
            && ran.err.contains("no graphics adapter")
            && ran.err.contains("ironwill run house"),
        "{}",
        ran.err
    );
}

#[test]
#[ignore = "needs a display"]
fn a_person_and_an_agent_play_on_one_team() {
    let mut window = Window::open(Folder::new(), "harvest_defend --listen 0");
    let address = address_from(&mut BufReader::new(window.game.stdout.take().unwrap()));
    let mut agent =
        Client::connect(&address).join(json!({"team": "blue", "units": ["south_watch"]}));
    agent
        .send(json!({"type": "rate", "every": 0}))
        .send(json!({"type": "act", "verb": "run", "at": [12, 22]}));
    agent.send(
        json!({"type": "publish", "ranking": [{"goal": "go home", "score": 1}], "plan": ["run"]}),
    );
    let status = window.input("key Return");
    window.point_at(&status, &json!([12, 9]));
    assert_eq!(unit(&window.input("click 3"), "miner-1")["order"], "move");
    assert_eq!(agent.until("event")["event"], "arrived");
    let status = window.input("key space");
    assert_eq!(
        (
            &unit(&status, "south_watch")["goal"],
            &unit(&status, "south_watch")["plan"]
        ),
        (&json!("go home"), &json!(["run"]))
    );
}

#[test]
#[ignore = "needs a display"]
fn the_window_takes_input_as_other_programs_do() {
    let mut window = Window::open(Folder::new(), "fords");
    let gold = |status: &Value| {
        status["game"]["teams"][0]["stock"]["gold"]
            .as_u64()
            .unwrap()
    };
    window.wait("the briefing", |status| status["paused"] == true);
    window.input("key Return");
    let paused = window.input("keydown space sleep 1.5 keyup space");
    assert_eq!(paused["paused"], true);
    assert_eq!(
        gold(&window.input("keydown q sleep 1.5 keyup q")),
        gold(&paused) - 30
    );

    // The pointer leaves by the right edge of a window that is narrower than the screen.
    window.input("getwindowfocus windowsize 1000 600");
    window.input("mousemove 400 300 click --repeat 8 4");
    window.input("mousemove 998 300");
    let gone = window.input("mousemove 1200 300");
    assert_eq!(window.input("sleep 0.5")["origin"], gone["origin"]);

    assert!(
        Command::new("kill")
            .args(["-INT", &window.game.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(window.game.wait().unwrap().code(), Some(130));
}
