//! The manual's examples work, and its reference has every word of the files.

use std::path::Path;

use crate::program::Folder;

/// The pages that explain what can be written in a file.
const TOPICS: [&str; 8] = [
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

fn examples(page: &str) -> Vec<&str> {
    let blocks = page.split("```ron\n").skip(1);
    blocks.filter_map(|rest| rest.split("```").next()).collect()
}

#[test]
fn every_ron_example_is_free_of_mistakes_and_meets_its_expectations() {
    let folder = Folder::new();
    for name in TOPICS.into_iter().chain(["docs/minds.md", "README.md"]) {
        let text = page(name);
        let examples = examples(&text);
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

/// Follows the tutorial as a reader does. What a step expects must fail without its file.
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

/// The course and the recipes have whole levels, which a reader opens in the playground.
#[test]
fn every_lesson_and_recipe_meets_its_expectations_and_opens_from_a_link() {
    let folder = Folder::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ["docs/course", "docs/recipes"].map(|pages| root.join(pages).read_dir().unwrap());
    let texts = pages
        .into_iter()
        .flatten()
        .map(|page| std::fs::read_to_string(page.unwrap().path()).unwrap());
    let mut count = 0;
    for text in texts {
        for example in examples(&text) {
            assert_eq!(
                folder
                    .write("example.ron", example)
                    .run("check example.ron")
                    .err,
                ""
            );
            let tested = folder.run("test example.ron --seeds 1..3");
            assert!(
                example.contains("expect:") && tested.code == 0,
                "{example}{}",
                tested.out
            );
            let linked = folder.json(&format!("run {} --seconds 1", link_to(example)));
            assert_eq!(
                linked["hash"],
                folder.json("run example.ron --seconds 1")["hash"]
            );
            count += 1;
        }
    }
    assert!(count >= 10, "{count}");
}

#[test]
fn a_link_to_rules_plays_the_demo_with_them() {
    let folder = Folder::new();
    let rules = r#"(kinds: [(name: "harvester", speed: 1)])"#;
    let hash = |level: &str| {
        folder.json(&format!("run {level} --seconds 2"))["hash"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    folder.write("slow.ron", rules);
    assert_eq!(
        hash(&link_to(rules)),
        hash("harvest_defend --rules slow.ron")
    );
    assert_ne!(hash(&link_to(rules)), hash("harvest_defend"));
}

fn link_to(text: &str) -> String {
    format!(
        "#level={}",
        String::from_iter(text.bytes().map(|byte| format!("%{byte:02X}")))
    )
}

#[test]
fn the_reference_is_what_the_program_writes_and_describes_every_word() {
    let folder = Folder::new();
    assert_eq!(folder.run("reference pages").code, 0);
    for file in folder.path().join("pages").read_dir().unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let text = folder.read(&format!("pages/{name}"));
        assert!(
            text.lines()
                .eq(page(&format!("docs/reference/{name}")).lines()),
            "{name} is out of date; run: cargo run -- reference docs/reference"
        );
        let entries = text
            .lines()
            .filter(|line| line.trim_start().starts_with("- "));
        let bare = Vec::from_iter(entries.filter(|entry| !entry.ends_with('.')));
        assert!(bare.is_empty(), "{name}: {bare:#?}");
        assert!(
            text.split("\n## ")
                .skip(1)
                .all(|section| section.contains("\n- ")),
            "{name} has an empty section"
        );
    }
    folder.write("docs/rules.md", "# My own notes");
    assert_eq!(folder.run("reference docs").code, 2);
    assert_eq!(folder.read("docs/rules.md"), "# My own notes");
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
