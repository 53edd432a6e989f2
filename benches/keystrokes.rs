//! How long the language server takes to answer a keystroke: `cargo bench --bench keystrokes`.
//!
//! It types a goal into built-in levels, letter by letter, through the real program. After each
//! letter it asks for completions, as an editor does, and waits for them and for the diagnostics.
#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that cannot go on has failed"
)]

#[path = "../tests/outside/language_client.rs"]
mod language_client;

use std::path::Path;
use std::time::Instant;

use serde_json::json;

use self::language_client::Client;

/// The largest, one with many rules, a small one, and the largest file of rules.
const FILES: [(&str, &str); 4] = [
    ("big_battle.ron", "\n    teams:"),
    ("wildlife.ron", "\n    teams:"),
    ("flank.ron", "\n    teams:"),
    ("rules/armoury.ron", "\n    weapons:"),
];
const IN_LEVEL: &str =
    r#"lazy: [(name: "wait", triggers: [(when: [Survive(10)], say: "Nothing happens here")])],"#;
const IN_RULES: &str =
    r#"measures: [(name: "worry", about: "How worried it is by now", is: "enemies - health")],"#;

fn main() {
    let levels = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels");
    println!("milliseconds          keystrokes  median   worst");
    for (name, place) in FILES {
        let text = std::fs::read_to_string(levels.join(name)).unwrap();
        let (before, after) = text.split_at(text.find(place).unwrap());
        let mut client = Client::start(&levels, json!({}));
        client.open(name, &text);
        client.diagnostics(name);
        let typed = if name.starts_with("rules/") {
            IN_RULES
        } else {
            IN_LEVEL
        };
        let mut times = Vec::new();
        for length in 1..=typed.len() {
            let start = format!("{before}{}", &typed[..length]);
            let text = format!("{start}{}{after}", closing(&typed[..length]));
            let cursor = client.after(name, &text, &start);
            let began = Instant::now();
            client.change(name, &text);
            client.diagnostics(name);
            client.ask("textDocument/completion", cursor).unwrap();
            times.push(began.elapsed().as_secs_f64() * 1e3);
        }
        client.stop();
        times.sort_by(f64::total_cmp);
        println!(
            "{name:22}{:10}{:8.1}{:8.1}",
            times.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

/// What an editor has closed by itself after `typed`. With that, many keystrokes leave a text that
/// is checked in full, which is the slow case.
fn closing(typed: &str) -> String {
    let mut open = Vec::new();
    for letter in typed.chars() {
        match (letter, open.last()) {
            (_, Some(&close)) if letter == close => drop(open.pop()),
            (_, Some('"')) => {}
            ('"', _) => open.push('"'),
            ('(', _) => open.push(')'),
            ('[', _) => open.push(']'),
            _ => {}
        }
    }
    let comma = (!open.is_empty()).then_some(',');
    open.into_iter().rev().chain(comma).collect()
}
