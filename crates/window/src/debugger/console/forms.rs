//! The syntax of the console's commands, and the completions that follow from it.

use std::collections::BTreeSet;

use ironwill_engine::{Game, UnitView};
use ironwill_mind::{Id, Names, did_you_mean};
use ironwill_rules::Order;

use crate::layers::{Layer, Layers};

/// A word in capitals stands for a name or a number. A command that has several forms is listed
/// once for each.
const FORMS: [&str; 21] = [
    "show UNIT",
    "show UNIT GOAL",
    "set weight GOAL NUMBER",
    "set want RESOURCE NUMBER",
    "set belief UNIT MEASURE NUMBER",
    "set belief UNIT MEASURE off",
    "set goal UNIT GOAL on",
    "set goal UNIT GOAL off",
    "force UNIT off",
    "force UNIT GOAL",
    "spawn KIND TEAM X Y",
    "hurt UNIT PERCENT",
    "order UNIT attack UNIT",
    "order UNIT hold",
    "order UNIT release",
    "order UNIT ORDER X Y",
    "toggle LAYER",
    "seek SECONDS",
    "save",
    "clear",
    "help",
];

/// The orders that take a cell.
pub(super) const ORDERS: [(&str, fn(i32, i32) -> Order); 6] = [
    ("move", Order::Move),
    ("attack_move", Order::AttackMove),
    ("fire_at", Order::FireAt),
    ("harvest", Order::Harvest),
    ("take_cover", Order::TakeCover),
    ("flank", Order::Flank),
];

/// Splits a line at spaces, except inside double quotes.
pub(super) fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// What can be typed for one word of a form.
pub(super) fn choices(game: &Game, layers: &Layers, slot: &str) -> Vec<String> {
    fn all<I: Id>(names: &Names<I>) -> Vec<String> {
        names.iter().map(|(_, name)| name.to_owned()).collect()
    }
    let level = game.level();
    let rules = &level.rules;
    match slot {
        "UNIT" => game
            .units()
            .filter(UnitView::is_alive)
            .map(|view| view.unit.name.to_string())
            .collect(),
        "GOAL" => all(rules.mind.goals()),
        "MEASURE" => {
            let vocabulary = rules.mind.vocabulary();
            let mut measures = all(&vocabulary.measures);
            measures.truncate(vocabulary.named_count());
            measures
        }
        "RESOURCE" => all(&rules.names.resources),
        "KIND" => all(&rules.names.kinds),
        "TEAM" => all(&level.team_names),
        "LAYER" => layers.all().into_iter().map(Layer::word).collect(),
        "ORDER" => ORDERS.iter().map(|&(name, _)| name.to_owned()).collect(),
        "NUMBER" | "X" | "Y" | "PERCENT" | "SECONDS" => Vec::new(),
        word => vec![word.to_owned()],
    }
}

/// The forms that start as `typed` does, each as its words.
fn forms_starting(typed: &[&str]) -> impl Iterator<Item = Vec<&'static str>> {
    let fits = |(slot, word): (&&str, &&str)| {
        slot.starts_with(char::is_uppercase) || slot.eq_ignore_ascii_case(word)
    };
    FORMS
        .iter()
        .map(|form| words(form))
        .filter(move |form| form.iter().zip(typed).all(fits))
}

/// The words that can follow `typed` and start with `partial`.
pub(super) fn completions(
    game: &Game,
    layers: &Layers,
    typed: &[&str],
    partial: &str,
) -> Vec<String> {
    let partial = partial.to_lowercase();
    let slots: BTreeSet<&str> = forms_starting(typed)
        .filter_map(|form| form.get(typed.len()).copied())
        .collect();
    let choices = slots
        .into_iter()
        .flat_map(|slot| choices(game, layers, slot));
    choices
        .filter(|choice| choice.to_lowercase().starts_with(&partial))
        .collect()
}

/// The first form that `typed` fits. The error says what could be written instead.
pub(super) fn form_of(typed: &[&str]) -> Result<Vec<&'static str>, String> {
    if let Some(form) = forms_starting(typed).find(|form| form.len() == typed.len()) {
        return Ok(form);
    }
    let usage: Vec<String> = forms_starting(&typed[..typed.len().min(1)])
        .map(|form| form.join(" "))
        .collect();
    if usage.is_empty() {
        let hint = did_you_mean(typed[0], FORMS.into_iter().map(first_word));
        return Err(format!("unknown command {:?}; {hint}", typed[0]));
    }
    Err(format!("write one of: {}", usage.join(", ")))
}

/// A line for each command, with its forms.
pub(super) fn help() -> String {
    let commands = FORMS.chunk_by(|a, b| first_word(a) == first_word(b));
    commands
        .map(|forms| forms.join(" | "))
        .collect::<Vec<_>>()
        .join("\n")
}

fn first_word(form: &str) -> &str {
    form.split(' ').next().unwrap_or_default()
}
