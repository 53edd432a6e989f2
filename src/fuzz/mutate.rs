//! Seeded mutations of text and of JSON, and the loop that feeds them to a target.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

const NUMBERS: [&str; 18] = [
    "0",
    "1",
    "2",
    "-1",
    "7",
    "0.5",
    "0.001",
    "64",
    "255",
    "999",
    "65535",
    "1000000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e30",
    "NaN",
    "inf",
];
const JUNK: [&str; 18] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "\\",
    "/*",
    "//",
    "\n",
    "\u{1b}[2J",
    "é“",
    "r#\"",
    "Some(",
    "None",
];

pub struct Mutator(pub Pcg32);

/// Runs `target` for `rounds` rounds, or for as many seconds as `IRONWILL_FUZZ_SECONDS` says.
/// `target` returns whether its input was accepted. `IRONWILL_FUZZ_SEED` sets the first seed.
pub fn fuzz(name: &str, rounds: u64, mut target: impl FnMut(&mut Mutator) -> bool) {
    let [seconds, first] = ["SECONDS", "SEED"].map(|part| {
        std::env::var(format!("IRONWILL_FUZZ_{part}"))
            .ok()
            .and_then(|text| text.parse::<u64>().ok())
    });
    let started = Instant::now();
    let first = first.unwrap_or(0);
    let mut tried = 0;
    let mut accepted = 0;
    let mut panics = Vec::new();
    while seconds.map_or(tried < rounds, |seconds| {
        started.elapsed().as_secs() < seconds
    }) {
        match catch_unwind(AssertUnwindSafe(|| {
            target(&mut Mutator(Pcg32::seed_from_u64(first + tried)))
        })) {
            Ok(was_accepted) => accepted += u64::from(was_accepted),
            Err(_) => panics.push(first + tried),
        }
        tried += 1;
    }
    println!("{name}: {tried} inputs, {accepted} accepted");
    assert!(panics.is_empty(), "these seeds panic: {panics:?}");
    assert!(
        0 < accepted && accepted < tried,
        "the mutations test nothing"
    );
}

/// Splits `text` into words, numbers, quoted text and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => rest[1..].find('"').map_or(1, |end| end + 2),
            _ => rest
                .find(|letter| !is_word(letter))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// Equal for two numbers, two capitalised words, two other words, two quoted texts, or two symbols.
fn token_class(token: &str) -> Option<(bool, bool, bool, bool)> {
    token.chars().next().map(|first| {
        (
            first.is_ascii_digit(),
            first.is_uppercase(),
            first.is_lowercase(),
            first == '"',
        )
    })
}

impl Mutator {
    pub fn one_of<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        choices.choose(&mut self.0).unwrap()
    }

    /// Most mutations swap a token for another of its class, so that the result often still parses
    /// and reaches the code behind the parser.
    pub fn text(&mut self, text: &str) -> String {
        let mut tokens = tokens(text);
        for _ in 0..self.0.random_range(1..4) {
            let words = (0..tokens.len()).filter(|&at| token_class(tokens[at]) != token_class(" "));
            let (Some(word), at) = (
                words.choose(&mut self.0),
                self.0.random_range(0..tokens.len().max(1)),
            ) else {
                break;
            };
            let span = at..(at + self.0.random_range(1..30)).min(tokens.len());
            match self.0.random_range(0..12) {
                0 => tokens[at] = self.one_of::<&str>(&JUNK),
                1 => drop(tokens.drain(span)),
                2 => drop(tokens.splice(at..at, tokens[span].to_vec())),
                3..8 if let Some(number) = (0..tokens.len())
                    .filter(|&at| token_class(tokens[at]) == token_class("0"))
                    .choose(&mut self.0) =>
                {
                    tokens[number] = self.one_of::<&str>(&NUMBERS)
                }
                _ => {
                    tokens[word] = tokens
                        .iter()
                        .copied()
                        .filter(|other| token_class(other) == token_class(tokens[word]))
                        .choose(&mut self.0)
                        .unwrap()
                }
            }
        }
        tokens.concat()
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        let at = self.0.random_range(0..bytes.len().max(1));
        match self.0.random_range(0..3) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, self.0.random()),
            _ if bytes.is_empty() => {}
            _ => bytes[at] = self.0.random(),
        }
        bytes
    }

    /// Changes one value somewhere in `value`, and keeps it JSON.
    pub fn json(&mut self, value: &mut Value) {
        let goes_deeper = self.0.random_ratio(14, 15);
        match value {
            Value::Object(fields) if goes_deeper => {
                if let Some(field) = fields.values_mut().choose(&mut self.0) {
                    self.json(field);
                }
            }
            Value::Array(items) if goes_deeper => {
                if let Some(item) = items.iter_mut().choose(&mut self.0) {
                    self.json(item);
                }
            }
            Value::Array(items) if self.0.random_bool(0.5) => items.extend(items.first().cloned()),
            Value::Array(items) => items.truncate(self.0.random_range(0..=items.len())),
            Value::Number(_) => {
                *value = serde_json::from_str(self.one_of::<&str>(&NUMBERS)).unwrap_or(json!(-1e30))
            }
            Value::Bool(flag) => *flag ^= true,
            Value::String(text) => *text = self.text(text),
            _ => {
                *value = self
                    .one_of(&[
                        Value::Null,
                        json!(3),
                        json!([1, 900]),
                        json!({"Unit": 99}),
                        json!({"Deposit": 40}),
                    ])
                    .clone()
            }
        }
    }
}
