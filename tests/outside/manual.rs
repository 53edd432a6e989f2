//! The manual's examples load, and it names every word of the rule files.

use std::path::Path;

use ironwill_rules::{MindKind, TaskMeasure};
use ironwill_sim::Game;

use crate::program::Folder;

/// The pages that say what can be written in a file.
const REFERENCE: [&str; 8] = [
    "docs/bodies.md",
    "docs/upgrades.md",
    "docs/levels.md",
    "docs/rules.md",
    "docs/language.md",
    "docs/squads.md",
    "docs/tasks.md",
    "docs/commanders.md",
];

pub fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn every_ron_example_is_free_of_mistakes_and_meets_its_expectations() {
    let folder = Folder::new();
    for name in REFERENCE.into_iter().chain(["docs/minds.md", "README.md"]) {
        let text = page(name);
        let examples: Vec<&str> = text
            .split("```ron\n")
            .skip(1)
            .filter_map(|rest| rest.split("```").next())
            .collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            let checked = folder
                .write("example.ron", example)
                .run("check example.ron");
            assert!(
                checked.code == 0 && checked.err.is_empty(),
                "{name}: {}",
                checked.err
            );
            if example.contains("expect:") {
                let tested = folder.run("test example.ron");
                assert_eq!(tested.code, 0, "{name}: {}", tested.out);
            }
        }
    }
}

/// Follows the tutorial as a reader does. What a step expects must fail without its file.
#[test]
fn each_recipe_is_free_of_mistakes_and_meets_its_expectations() {
    let folder = Folder::new();
    for name in ["ants", "cloak", "ferry", "fire"] {
        folder.write("recipe.ron", page(&format!("docs/recipes/{name}.ron")));
        assert_eq!(folder.run("check recipe.ron").err, "", "{name}");
        let tested = folder.run("test recipe.ron --seeds 1..5");
        assert_eq!(tested.code, 0, "{name}: {}", tested.out);
    }
}

#[test]
fn each_step_of_the_tutorial_brings_about_what_it_expects() {
    let text = page("docs/tutorial.md");
    let files = text
        .split("```ron\n// ")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().split_once('\n').unwrap());
    let files = Vec::from_iter(files);
    let expected = Vec::from_iter(
        text.lines()
            .filter_map(|line| line.strip_prefix("Expect `")?.strip_suffix("`.")),
    );
    assert_eq!([files.len(), expected.len()], [6, 4]);
    let folder = Folder::new();
    for (name, contents) in &files {
        folder.write(name, contents);
    }
    let test = |includes: &[&str], expected: &[&str]| {
        let expect = format!(
            "expect: [{}",
            expected
                .iter()
                .map(|line| format!("{line}, "))
                .collect::<String>()
        );
        let yard = files[0]
            .1
            .replace(r#"["guard.ron"]"#, &format!("{includes:?}"))
            .replace("expect: [", &expect);
        folder
            .write("yard.ron", &yard)
            .run("test yard.ron --seeds 1..10")
    };
    let names = Vec::from_iter(files[1..].iter().map(|(name, _)| *name));
    for step in 0..names.len() {
        let tested = test(&names[..=step], &expected[..step]);
        assert!(
            tested.code == 0 && folder.run("check yard.ron").err.is_empty(),
            "{}: {}",
            names[step],
            tested.out
        );
        assert!(
            step == 0 || test(&names[..step], &expected[..step]).code == 1,
            "{}",
            names[step]
        );
    }
    folder.write("guards.ron", page("levels/rules/guards.ron"));
    assert_eq!(test(&["guards.ron"], &expected).code, 0);
}

/// The words come from the source: the fields and variants that can be written.
#[test]
fn the_manual_names_every_field_verb_and_curve() {
    let manual = REFERENCE.map(page).concat();
    let sources = [
        ("crates/rules/src/spec.rs", "layered! {", "\0"),
        (
            "crates/rules/src/rule_file.rs",
            "pub struct RuleFile {",
            "\n}",
        ),
        ("crates/rules/src/tuning.rs", "\ntuning! {", "\n}"),
        ("crates/rules/src/verb.rs", "pub enum Care", "\n}"),
        ("crates/rules/src/effect.rs", "enum EffectSpec", "\n}"),
        (
            "crates/rules/src/query/mod.rs",
            "struct QuerySpec",
            "\n    }",
        ),
        (
            "crates/mind/src/query/spec.rs",
            "$($own)*",
            "\n            }",
        ),
        (
            "crates/mind/src/language/variable.rs",
            "struct $name {",
            "$($own)*",
        ),
        ("crates/mind/src/claims.rs", "struct ClaimSpec", "\n}"),
        ("crates/rules/src/lifecycle.rs", "struct RoutineSpec", "\n}"),
        ("crates/rules/src/event.rs", "struct ZoneSpec", "\n}"),
        ("crates/rules/src/modifier.rs", "layered! {", "\n}"),
        ("crates/rules/src/field.rs", "layered! {", "\n}"),
        ("crates/rules/src/tactic.rs", "enum Post", "impl<G>"),
        ("crates/rules/src/post.rs", "layered! {", "\n}"),
        ("crates/rules/src/task.rs", "layered! {", "\n}"),
        ("crates/rules/src/upgrade.rs", "layered! {", "\n}"),
        ("crates/level/src/spec.rs", "struct LevelSpec", "\0"),
        ("crates/level/src/puzzle.rs", "pub struct Puzzle", "\n}"),
        ("crates/level/src/expectation.rs", "enum Expectation", "\n}"),
        ("crates/mind/src/curve.rs", "pub enum Curve", "\n}"),
        (
            "crates/mind/src/rules/spec.rs",
            "pub enum Test",
            "impl<V, E> ActionSpec",
        ),
    ];
    for (source, from, to) in sources {
        let text = page(source);
        let part = text.split_once(from).unwrap().1.split(to).next().unwrap();
        let definitions = part.split("\n}\n").filter(|item| {
            !["impl ", "macro_rules!"]
                .iter()
                .any(|start| item.trim_start().starts_with(start))
        });
        for line in definitions
            .flat_map(str::lines)
            .filter(|line| {
                line.starts_with("    ")
                    && !["    adding ", "    preparing ", "        earlier_"]
                        .iter()
                        .any(|start| line.starts_with(start))
                    && !(line.contains("pub") && line.ends_with('{'))
            })
            .map(|line| {
                line.trim()
                    .trim_start_matches("pub(crate) ")
                    .trim_start_matches("pub ")
            })
        {
            let word = line
                .split('"')
                .nth(1)
                .filter(|_| line.contains(" = \"") && !line.starts_with('#'))
                .or(line.split([':', ',', '(', ' ']).next());
            // These two cannot be written.
            let word = word.filter(|word| {
                word.starts_with(char::is_alphabetic) && !["is_implied", "ends_when"].contains(word)
            });
            if let Some(word) = word {
                assert!(
                    ["`", ".", "(", " "]
                        .iter()
                        .any(|before| manual.contains(&format!("{before}{word}"))),
                    "{source}: {word} is not in the manual"
                );
            }
        }
    }
}

#[test]
fn the_manual_names_every_word_that_a_standard_plugin_registers() {
    let manual = REFERENCE.map(page).concat();
    let level = Game::builder().open_built_in("flank").unwrap();
    let mut words = Vec::from_iter(TaskMeasure::all().map(|(name, _)| name));
    for kind in MindKind::ALL {
        let registry = &level.rules.registry.minds[kind];
        let measures = registry.measures.0.iter().chain(&registry.features.0);
        words.extend(measures.map(|entry| entry.pattern));
        words.extend(
            registry
                .verbs
                .iter()
                .chain(registry.sensors.iter())
                .map(|(name, _)| name),
        );
        words.extend(registry.generators.iter().map(|(name, _)| name));
    }
    words.extend(level.rules.names.orders.iter().map(|(_, name)| name));
    assert!(words.len() > 200, "{words:?}");
    let is_named = |word: &str| match word.contains("{}") {
        true => manual.contains(&word.replace("{}", "")),
        false => ["`", "`it.", "`order."]
            .iter()
            .any(|before| manual.contains(&format!("{before}{word}"))),
    };
    words.retain(|word| !is_named(word));
    assert!(words.is_empty(), "these are not in the manual: {words:?}");
}

#[test]
fn the_archive_of_a_release_has_all_that_its_pages_link_to() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .canonicalize()
        .unwrap();
    let packed = Vec::from_iter(
        page("scripts/release_files.txt")
            .lines()
            .map(|line| root.join(line)),
    );
    let mut unread = packed.clone();
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            let entries = path.read_dir().unwrap().map(|entry| entry.unwrap());
            unread.extend(
                entries
                    .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
                    .map(|entry| entry.path()),
            );
        } else if path.extension().is_some_and(|ending| ending == "md") {
            let text = std::fs::read_to_string(&path).unwrap();
            let links = text
                .split("](")
                .skip(1)
                .filter_map(|rest| rest.split([')', '#']).next());
            for link in links.filter(|link| !link.is_empty() && !link.contains("://")) {
                let target = path.with_file_name(link).canonicalize();
                let is_packed = target
                    .is_ok_and(|target| packed.iter().any(|packed| target.starts_with(packed)));
                assert!(is_packed, "{} links to {link}", path.display());
            }
        }
    }
}
