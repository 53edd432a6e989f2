//! `ironwill lsp` and `ironwill check --json`, as an editor and a script use them.

use serde_json::{Value, json};

use crate::language_client::Client;
use crate::manual::page;
use crate::program::Folder;

const LEVEL: &str = r#"(
    map: Rows(["........"]),
    teams: [(name: "blue")],
    units: [(kind: "scout", team: "blue", at: (0, 0))],
    rules: (
        include: ["my rules/scout.ron"],
        kinds: [(name: "scout", speed: 5)],
        set: {"goals.nap.weight": 2},
    ),
    expect: [TakesUp(who: "scout", goal: "nap", by: 9)],
)"#;
const RULES: &str = r#"(
    vars: [(name: "fatigue", rate: 0.1)],
    goals: [(name: "nap", about: "😴 nap", plan: ["doze"], factors: [("min(fatigue, health)", Linear(0, 1))])],
    actions: [(name: "doze", verb: Wait(seconds: 1), does: [SetTo("fatigue", 0)])],
    kinds: [(name: "scout", like: "attacker", add_goals: ["nap"])],
    queries: [(name: "Deposit", add_costs: [("it.load", -1)])],
)"#;
const RULES_FILE: &str = "my rules/scout.ron";

fn editor() -> (Folder, Client) {
    let folder = Folder::new();
    folder.write("level.ron", LEVEL).write(RULES_FILE, RULES);
    let client = Client::start(folder.path(), json!({}));
    (folder, client)
}

/// `text` with edits whose columns are in UTF-16.
fn edited(text: &str, edits: &Value) -> String {
    let mut lines = Vec::from_iter(
        text.split('\n')
            .map(|line| Vec::from_iter(line.encode_utf16())),
    );
    let at =
        |edit: &Value, end: &str, part: &str| edit["range"][end][part].as_u64().unwrap() as usize;
    let mut edits = edits.as_array().unwrap().clone();
    edits.sort_by_key(|edit| std::cmp::Reverse(at(edit, "start", "character")));
    for edit in edits {
        assert_eq!(at(&edit, "start", "line"), at(&edit, "end", "line"));
        let columns = at(&edit, "start", "character")..at(&edit, "end", "character");
        lines[at(&edit, "start", "line")]
            .splice(columns, edit["newText"].as_str().unwrap().encode_utf16());
    }
    Vec::from_iter(lines.iter().map(|line| String::from_utf16(line).unwrap())).join("\n")
}

fn rename(client: &mut Client, before: &str, new: &str) -> Result<Value, String> {
    let mut request = client.after(RULES_FILE, RULES, before);
    request["newName"] = new.into();
    client.ask("textDocument/rename", request)
}

#[test]
fn a_script_gets_the_mistakes_that_an_editor_does_and_each_counts_columns_its_own_way() {
    let (folder, mut client) = editor();
    let broken = RULES.replace(r#"["doze"]"#, r#"["dose"]"#);
    folder.write(RULES_FILE, &broken);
    let checked = folder.run("check level.ron --json");
    let expected = json!([{
        "file": RULES_FILE, "line": 3, "column": 50, "end_column": 56, "severity": "error",
        "cause": "unknown action \"dose\"", "fix": "did you mean \"doze\"?",
    }]);
    assert_eq!(
        (checked.code, checked.json(), &*checked.err),
        (1, expected, "")
    );

    let mut in_bytes = Client::start(
        folder.path(),
        json!({"general": {"positionEncodings": ["utf-8", "utf-16"]}}),
    );
    for (client, column) in [(&mut client, 50), (&mut in_bytes, 52)] {
        client.open(RULES_FILE, &broken);
        let found = client.diagnostics(RULES_FILE);
        assert_eq!(
            found[0]["message"],
            r#"unknown action "dose"; did you mean "doze"?"#
        );
        assert_eq!(
            found[0]["range"]["start"],
            json!({"line": 2, "character": column})
        );
    }
    client.stop();
    in_bytes.stop();
}

#[test]
fn a_level_is_checked_with_the_unsaved_text_of_what_it_includes() {
    let (_folder, mut client) = editor();
    client.open("level.ron", LEVEL);
    assert_eq!(client.diagnostics("level.ron"), [Value::Null; 0]);
    client.open(RULES_FILE, &RULES.replace(r#""nap""#, r#""sleep""#));
    let found = client.diagnostics("level.ron");
    assert!(
        found
            .iter()
            .any(|one| one["message"].as_str().unwrap().contains("nap")),
        "{found:?}"
    );
    client.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": client.uri(RULES_FILE)}}),
    );
    assert_eq!(client.diagnostics("level.ron"), [Value::Null; 0]);
    client.stop();
}

#[test]
fn each_quick_fix_mends_its_mistake() {
    let (_folder, mut client) = editor();
    client.open(RULES_FILE, RULES);
    client.diagnostics(RULES_FILE);
    let slips = [
        ("min(fatigue,", "min(fatige,"),
        ("health)", "helth)"),
        ("rate:", "rete:"),
        ("it.load", "it.lod"),
        ("Linear", "Liner"),
        ("Wait(seconds", "Wait(secnds"),
        (r#""attacker", add"#, r#""attacker" add"#),
        ("rate: 0.1", "rate: 0,1"),
        (r#""attacker""#, "‘attacker’"),
        ("seconds: 1", r#"seconds: "1""#),
        (r#"like: "attacker""#, "like: attacker"),
    ];
    for (right, wrong) in slips {
        let broken = RULES.replace(right, wrong);
        client.change(RULES_FILE, &broken);
        let found = client.diagnostics(RULES_FILE);
        let request = json!({"textDocument": {"uri": client.uri(RULES_FILE)}, "range": found[0]["range"], "context": {"diagnostics": []}});
        let actions = client.ask("textDocument/codeAction", request).unwrap();
        assert!(actions[0].is_object(), "{wrong}: {found:?}");
        assert_eq!(
            edited(
                &broken,
                &actions[0]["edit"]["changes"][client.uri(RULES_FILE)]
            ),
            RULES
        );
    }
    client.stop();
}

#[test]
fn a_hover_has_the_sentence_and_each_merged_value_with_its_layer() {
    let (_folder, mut client) = editor();
    client.open("level.ron", LEVEL);
    let mut hover = |before| {
        let hover = client
            .ask(
                "textDocument/hover",
                client.after("level.ron", LEVEL, before),
            )
            .unwrap();
        hover["contents"]["value"].as_str().unwrap().to_owned()
    };
    let speed = hover("spe");
    assert!(
        speed.contains("cells a second") && speed.contains("speed: 5  // level.ron:7"),
        "{speed}"
    );
    let kind = hover(r#"kind: "sc"#);
    assert!(
        kind.contains(r#"like: "attacker"  // my rules/scout.ron:5"#),
        "{kind}"
    );
    client.stop();
}

#[test]
fn a_definition_is_found_in_an_include_and_in_the_standard_rules() {
    let (_folder, mut client) = editor();
    client.open("level.ron", LEVEL);
    let found = client
        .ask(
            "textDocument/definition",
            client.after("level.ron", LEVEL, r#"goal: "n"#),
        )
        .unwrap();
    assert_eq!(
        (&found[0]["uri"], &found[0]["range"]["start"]["line"]),
        (&client.uri(RULES_FILE).into(), &2.into())
    );

    client.open(RULES_FILE, RULES);
    let found = client
        .ask(
            "textDocument/definition",
            client.after(RULES_FILE, RULES, r#"like: "a"#),
        )
        .unwrap();
    let copy = std::fs::read_to_string(
        found[0]["uri"]
            .as_str()
            .unwrap()
            .trim_start_matches("file://"),
    )
    .unwrap();
    let line = copy
        .lines()
        .nth(found[0]["range"]["start"]["line"].as_u64().unwrap() as usize)
        .unwrap();
    assert!(line.contains(r#"name: "attacker""#), "{line}");
    client.stop();
}

#[test]
fn a_rename_reaches_the_files_that_share_the_name_and_no_others() {
    let (folder, mut client) = editor();
    folder.write("other.ron", RULES);
    client.open(RULES_FILE, RULES);
    let changes = &rename(&mut client, r#"name: "n"#, "siesta").unwrap()["changes"];
    assert_eq!(changes.as_object().unwrap().len(), 2);
    assert_eq!(
        edited(LEVEL, &changes[client.uri("level.ron")]),
        LEVEL.replace("nap", "siesta")
    );
    assert_eq!(
        edited(RULES, &changes[client.uri(RULES_FILE)]),
        RULES.replace("\"nap", "\"siesta")
    );

    let changes = &rename(&mut client, "min(fat", "weariness").unwrap()["changes"];
    assert_eq!(
        edited(RULES, &changes[client.uri(RULES_FILE)]),
        RULES.replace("fatigue", "weariness")
    );
    assert_eq!(folder.read(RULES_FILE), RULES);
    client.stop();
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let (_folder, mut client) = editor();
    client.open(RULES_FILE, RULES);
    for (before, new, why) in [
        (r#"like: "a"#, "soldier", "standard"),
        (r#"name: "n"#, "Attack", "taken by another goal"),
        (r#"name: "sc"#, "blue", "taken by another team"),
        ("min(fat", "77", "starts with a letter"),
        ("min(fat", "min", "taken by another measure"),
        ("min(fat", "health", "taken by another measure"),
        ("min(fat", "time-health", "That would"),
        ("min(fat", "a\"b", "without quotes"),
    ] {
        let refusal = rename(&mut client, before, new).unwrap_err();
        assert!(
            refusal.contains(why) || refusal.contains("mean something else"),
            "{new}: {refusal}"
        );
    }
    client.change(RULES_FILE, RULES);
    assert_eq!(client.diagnostics(RULES_FILE), [Value::Null; 0]);
    client.stop();
}

#[test]
fn a_rename_follows_layers_from_level_to_level_unless_a_use_is_in_doubt() {
    let (folder, mut client) = editor();
    let level =
        |rules: &str| format!(r#"(map: Rows(["."]), teams: [(name: "blue")], rules: ({rules}))"#);
    folder.write("slow.ron", r#"(kinds: [(name: "scout", speed: 1)])"#);
    folder.write(
        "both.ron",
        level(&format!(r#"include: [{RULES_FILE:?}, "slow.ron"]"#)),
    );
    folder.write(
        "own.ron",
        level(r#"include: ["slow.ron"], kinds: [(name: "scout", sight: 3)]"#),
    );
    client.open(RULES_FILE, RULES);
    let changes = &rename(&mut client, r#"name: "sc"#, "runner").unwrap()["changes"];
    assert!(changes[client.uri("own.ron")].is_array(), "{changes}");

    folder.write(
        "both.ron",
        level(&format!(
            r#"include: [{RULES_FILE:?}], signals: [(name: "scout")]"#
        )),
    );
    let refusal = rename(&mut client, r#"name: "sc"#, "runner").unwrap_err();
    assert!(refusal.contains("could mean either"), "{refusal}");
    client.stop();
}

#[test]
fn a_rule_file_shows_its_mistakes_whatever_state_its_level_is_in() {
    let (folder, mut client) = editor();
    for (level, rules, wrong) in [
        (
            LEVEL.trim_end_matches(')'),
            RULES.replace("health)", "helth)"),
            "helth",
        ),
        (LEVEL, "(gaols: [])".to_owned(), "gaols"),
        (
            LEVEL,
            RULES.replacen('(', r#"(include: ["../faulty.ron"],"#, 1),
            "faulty.ron:1",
        ),
    ] {
        folder
            .write("level.ron", level)
            .write("faulty.ron", r#"(vars: [(name: "x", rate: "helth")])"#);
        client.open(RULES_FILE, &rules);
        let found = client.diagnostics(RULES_FILE);
        assert!(
            found.len() == 1 && found[0]["message"].as_str().unwrap().contains(wrong),
            "{wrong}: {found:?}"
        );
        client.tell(
            "textDocument/didClose",
            json!({"textDocument": {"uri": client.uri(RULES_FILE)}}),
        );
        client.diagnostics(RULES_FILE);
    }
    client.stop();
}

#[test]
fn a_hover_in_a_file_that_one_team_includes_has_that_teams_value() {
    let (folder, mut client) = editor();
    let fast = r#"(kinds: [(name: "harvester", speed: 7)])"#;
    folder.write("fast.ron", fast);
    folder.write("teams.ron", r#"(map: Rows(["."]), teams: [(name: "red"), (name: "blue", rules: (include: ["fast.ron"]))])"#);
    client.open("fast.ron", fast);
    let hover = client
        .ask("textDocument/hover", client.after("fast.ron", fast, "spe"))
        .unwrap();
    assert!(
        hover.to_string().contains("speed: 7  // fast.ron:1"),
        "{hover}"
    );
    client.stop();
}

#[test]
fn another_games_rules_are_served_by_its_vocabulary() {
    let folder = Folder::new();
    let rules = page("crates/bevy/assets/tavern.mind.ron");
    folder.write("ai/guest.mind.ron", &rules);
    assert!(
        folder
            .run("check ai/guest.mind.ron")
            .err
            .contains("no vocabulary")
    );
    folder.write(
        "vocabulary.ron",
        page("crates/bevy/assets/tavern.vocabulary.ron"),
    );
    assert_eq!(
        folder.json("check ai/guest.mind.ron vocabulary.ron"),
        json!([])
    );

    let mut client = Client::start(folder.path(), json!({}));
    let broken = rules
        .replace("it.comfort", "it.comfrt")
        .replace("Sit(", "Sti(");
    client.open("ai/guest.mind.ron", &broken);
    let found = Vec::from_iter(
        client
            .diagnostics("ai/guest.mind.ron")
            .iter()
            .map(|one| one["message"].to_string()),
    );
    assert!(
        found[0].contains("Sit") && found[1].contains("it.comfort"),
        "{found:?}"
    );
    for (before, label, sentence) in [
        ("verb: St", "Sit", "Sits on"),
        ("\"it.comf", "it.comfort", "How good the seat"),
    ] {
        let items = client
            .ask(
                "textDocument/completion",
                client.after("ai/guest.mind.ron", &broken, before),
            )
            .unwrap();
        let item = items
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["label"] == label)
            .expect(label);
        assert!(
            item["documentation"]["value"]
                .as_str()
                .unwrap()
                .starts_with(sentence)
        );
    }
    client.stop();
}

#[test]
fn the_ron_of_other_programs_is_left_alone_and_a_bad_request_is_only_refused() {
    let (_folder, mut client) = editor();
    for text in [
        "(resources: {}, entities: {})",
        "(name: \"sword\", damage: 3)",
        "(start: (1, 2), title: \"x\")",
        "",
    ] {
        client.open("other.ron", text);
        assert_eq!(client.diagnostics("other.ron"), [Value::Null; 0], "{text}");
    }
    assert!(client.ask("textDocument/hover", json!({})).is_err());
    assert!(client.ask("textDocument/unheardOf", json!({})).is_err());
    client.stop();
}
