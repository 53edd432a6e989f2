//! Files that are too much, or written in an unusual way.

use ironwill_engine::Game;
use ironwill_level::Level;
use ironwill_text::Source;

fn load(fields: &str) -> Result<Level, String> {
    let text = format!(
        r#"(map: Rows(["......", "......", "..###.", "..#.#."]), teams: [(name: "blue")], {fields})"#
    );
    Game::builder()
        .parse(Source::new("level.ron", &text))
        .map_err(|errors| errors.to_string())
}

fn unit(fields: &str) -> String {
    format!(r#"units: [(kind: "attacker", team: "blue", at: (0, 0), {fields})]"#)
}

#[test]
fn what_is_past_a_limit_is_refused_with_its_cause() {
    let order = |order: &str| format!(r#"(after: 1, to: "blue", order: {order}),"#);
    let goals = |write: fn(String) -> String| {
        (0..80)
            .map(|number| write(format!("\"g{number}\"")))
            .collect::<String>()
    };
    let cases = [
        (unit(&format!("name: {:?}", "a".repeat(101))), "101 characters"),
        (unit(r#"name: """#), "0 characters"),
        (unit(&format!("route: [{}]", "(0, 0),".repeat(257))), "256 waypoints"),
        (unit("health: 1e39f32"), "too large"),
        (unit("count: 0xFFFFFFFF"), "too large"),
        (unit("name: \"Ford”, squad: \"a\""), "not a straight double quote"),
        (format!("triggers: [{}]", "(),".repeat(1025)), "more than 1024"),
        (format!("triggers: [{}]", "(),".repeat(1_000_001)), "1000000 values"),
        (format!("orders: [{}]", order(r#"Weight("flee", 1)"#).repeat(33)), "more than 32"),
        (format!("orders: [{}]", order(r#"Curve("attack", 0, Power(0, 1, -1))"#)), "exponent"),
        ("win: [CautionAbove(-1)]".to_owned(), "out of range"),
        (
            format!(
                "rules: (goals: [{}]), {}",
                goals(|name| format!(r#"(name: {name}, wants: [Is("delivered")]),"#)),
                unit(&format!("count: 40000, add_goals: [{}]", goals(|name| name + ",")))
            ),
            "more than 3000000 goals",
        ),
        (
            r#"waves: [(after: 1, units: [(kind: "attacker", team: "blue", at: (3, 3), count: 17)])]"#.to_owned(),
            "only 1 cells",
        ),
    ];
    for (fields, cause) in cases {
        let error = load(&fields).expect_err(cause);
        assert!(
            error.contains(cause) && error.starts_with("level.ron:1:"),
            "{cause}: {error}"
        );
    }
}

#[test]
fn structs_may_be_named_and_options_may_end_in_a_comma() {
    let named = r#"rules: Rules(), units: [Unit /* one */ (kind: "attacker", team: "blue", at: (0, 0), count: Some(2,))]"#;
    let hash = |fields: &str| ironwill_engine::Game::new(load(fields).unwrap().into(), 1).hash();
    assert_eq!(hash(named), hash(&unit("count: 2")));
}

#[test]
fn only_the_odd_row_is_blamed_on_its_own_line_whatever_ends_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let text = [
            "(teams: [(name: \"a\")], map: Rows([",
            "\"..\",",
            "\"...\",",
            "\"...\"]))",
        ]
        .join(end);
        let errors = Game::builder()
            .parse(Source::new("l.ron", &text))
            .unwrap_err()
            .0;
        assert_eq!(
            Vec::from_iter(errors.iter().map(|error| &error.place)),
            ["l.ron:2:1"]
        );
    }
}

#[test]
fn included_files_are_limited_together_too() {
    let folder = crate::program::Folder::new();
    let padded = format!("() // {}", "x".repeat(12 << 20));
    for name in ["a.ron", "b.ron", "c.ron"] {
        folder.write(name, &padded);
    }
    folder.write("l.ron", r#"(map: Rows(["."]), teams: [(name: "a")], rules: (include: ["a.ron", "b.ron", "c.ron"]))"#);
    assert!(folder.run("check l.ron").err.contains("more than 32 MB"));
}

#[cfg(unix)]
#[test]
fn no_line_of_a_file_outside_the_folder_is_quoted_even_through_a_link() {
    let root = tempfile::tempdir().unwrap();
    let level = root.path().join("levels/a.ron");
    let secret = root.path().join("secret.txt");
    std::fs::create_dir(level.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(&secret, level.with_file_name("link.ron")).unwrap();
    std::fs::write(
        &level,
        r#"(map: Rows(["."]), teams: [(name: "a")], rules: (include: ["link.ron"]))"#,
    )
    .unwrap();
    for text in [
        "password hunter2",
        r#"(kinds: [(name: "a", speed: -1)]) // hunter2"#,
    ] {
        std::fs::write(&secret, text).unwrap();
        assert!(
            !Game::builder()
                .open(&level)
                .unwrap_err()
                .to_string()
                .contains("hunter2")
        );
    }
}
