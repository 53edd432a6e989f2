//! Rule files, their changes, and stored brains.

use std::fs;
use std::sync::Mutex;

use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_ironwill::prelude::*;
use serde::de::DeserializeSeed;
use tempfile::TempDir;

use crate::farm::{Farm, RULES, Sleep, Verb};

const FILE: &str = "farmer.mind.ron";

fn farm_with_file(bytes: impl AsRef<[u8]>) -> (Farm, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FILE), bytes).unwrap();
    let mut farm = Farm::with_assets(folder.path());
    let rules = farm.app.world().resource::<AssetServer>().load(FILE);
    farm.him().insert(Brain::<Verb>::new(rules));
    farm.until(|farm| farm.speed().is_some());
    (farm, folder)
}

struct Log(Mutex<String>);

static LOG: Log = Log(Mutex::new(String::new()));

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        *self.0.lock().unwrap() += &format!("{}\n", record.args());
    }

    fn flush(&self) {}
}

#[test]
fn a_changed_file_takes_effect_and_a_broken_one_is_placed_in_the_log() {
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let (mut farm, folder) = farm_with_file(RULES);
    let write = |text: String| fs::write(folder.path().join(FILE), text).unwrap();
    let is_logged = |words: &'static str| move |_: &mut Farm| LOG.0.lock().unwrap().contains(words);

    write(RULES.replace("\"fatigue\"", "\"fatige\""));
    farm.until(is_logged(
        r#"farmer.mind.ron, line 4, column 58: unknown measure "fatige"; did you mean "fatigue"?"#,
    ));
    write(RULES.replace("verb: Sleep", "verb: Slep"));
    farm.until(is_logged(
        r#"farmer.mind.ron, line 10, column 31: unknown word "Slep"; did you mean "Sleep"?"#,
    ));
    assert_eq!(farm.speed(), Some(2.0));

    write(RULES.replace("speed: 2", "speed: 3").replace(
        "actions: [",
        r#"actions: [(name: "nod", verb: Sleep, cost: 99, effects: [Set("rested")]),"#,
    ));
    farm.until(|farm| farm.speed() == Some(3.0));
    assert_eq!(
        (farm.brain().action(), farm.ended()),
        (Some("go to bed"), vec![])
    );

    write(
        RULES
            .replace("speed: 9", "speed: 9, stealth: 1")
            .replace(r#"[Set("rested")]"#, r#"[Set("in_bed")]"#),
    );
    farm.until(is_logged(
        r#"line 11, column 29: the verb has no field "stealth""#,
    ));
    farm.until(is_logged(r#"the goal "rest" can never get a plan"#));
    assert!(!LOG.0.lock().unwrap().contains(r#"no field "speed""#));
}

#[test]
fn a_file_from_windows_reads_as_any_other() {
    let text = format!("\u{feff}{}", RULES.replace('\n', "\r\n"));
    for bytes in [
        text.clone().into_bytes(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(farm_with_file(bytes).0.speed(), Some(2.0));
    }
}

#[test]
fn a_brain_that_is_stored_by_reflection_goes_on_in_another_app_under_changed_rules() {
    let (mut farm, folder) = farm_with_file(RULES);
    farm.change(Step::finish);
    farm.pass(1);
    let types = farm.app.world().resource::<AppTypeRegistry>().clone();
    let stored = ron::to_string(&ReflectSerializer::new(farm.brain(), &types.read())).unwrap();
    drop(farm);

    let changed = RULES.replace(
        "goals: [",
        r#"goals: [(name: "doze", wants: [Is("in_bed")], weight: 0.1),"#,
    );
    fs::write(folder.path().join(FILE), changed).unwrap();
    let mut farm = Farm::with_assets(folder.path());
    let brain = ReflectDeserializer::new(&types.read())
        .deserialize(&mut ron::Deserializer::from_str(&stored).unwrap());
    farm.him().insert_reflect(brain.unwrap());
    farm.until(|farm| farm.brain().goal().is_some());
    assert!(farm.get::<Sleep>().is_some());
    assert_eq!(
        (farm.brain().goal(), farm.brain().mind().searches()),
        (Some("rest"), 1)
    );
}

#[test]
fn the_guide_shows_the_smallest_example_as_it_is() {
    let guide = include_str!("../../README.md");
    let example = include_str!("../../examples/smallest.rs");
    assert!(guide.contains(example.split_once("\n\n").unwrap().1) && example.lines().count() < 60);
    assert!(guide.contains(include_str!("../../assets/farmer.mind.ron")));
}
