//! Messages name the real cause, and a save goes only where it may.

use crate::program::Folder;

const LEVEL: &str = r#"(map: Rows(["....", "...."]), teams: [(name: "blue")], units: [(kind: "harvester", team: "blue", at: (1, 1), name: "a")])"#;

#[test]
fn a_file_of_another_program_is_named_once() {
    let folder = Folder::new();
    for (name, text, what) in [
        (
            "a.map",
            "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n",
            "a Moving AI map",
        ),
        (
            "a.tmx",
            "<?xml version=\"1.0\"?>\n<map version=\"1.10\" tiledversion=\"1.10.2\">\n</map>",
            "a Tiled map",
        ),
        (
            "a.ldtk",
            "{\n\"__header__\": {\"app\": \"LDtk\"}}",
            "an LDtk project",
        ),
        (
            "a.pddl",
            "; it's blocks\n(define (domain blocks)\n (:requirements :strips))",
            "PDDL",
        ),
    ] {
        for command in ["check", "run", "plan"] {
            let ran = folder.write(name, text).run(&format!("{command} {name}"));
            let is_clear = ran
                .err
                .starts_with(&format!("{name}: error: this is {what}"))
                && ran.err.lines().count() == 1;
            assert!(ran.code == 1 && is_clear, "{command}: {}", ran.err);
        }
    }
}

#[test]
fn a_file_given_to_the_wrong_command_says_which_is_right() {
    let folder = Folder::new();
    folder
        .write("a.ron", LEVEL)
        .write("p.ron", "(start: {}, goal: {}, actions: [])");
    assert_eq!(folder.run("run a.ron --seconds 700 --save a.save").code, 0);
    for (command, advice) in [
        ("plan a.ron", "this is a level"),
        ("run p.ron", "solve it with ironwill plan"),
        ("plan a.save", "this is a saved game"),
        ("run a.save", "saved at 700.0 s and is to stop at 600 s"),
        ("run a.save --seeds 1..3", "leave out --seeds"),
    ] {
        let said = folder.run(command).err;
        assert!(
            said.contains(advice) && said.lines().count() == 1,
            "{command}: {said}"
        );
    }
}

#[test]
fn a_failed_expectation_writes_a_cell_as_a_level_does() {
    let level = LEVEL.replace(
        "teams:",
        r#"expect: [At(who: "a", time: 1, near: (3, 0))], teams:"#,
    );
    let ran = Folder::new().write("a.ron", level).run("test a.ron");
    assert!(
        ran.code == 1 && ran.out.contains("(3, 0)") && !ran.out.contains("Cell"),
        "{}",
        ran.out
    );
}

#[test]
fn what_ron_accepts_is_read_as_the_plain_file_is() {
    let folder = Folder::new();
    let hash =
        |text: &str| folder.write("a.ron", text).json("run a.ron --seconds 1")["hash"].take();
    let plain = hash(LEVEL);
    for text in [
        LEVEL.replace("(1, 1)", "(0x1, 0b1)"),
        LEVEL.replace("\"blue\"", "r#\"blue\"#"),
        format!(
            "#![enable(explicit_struct_names)]\nLevel{}",
            LEVEL.replace("[(kind", "[Unit(kind")
        ),
        format!("#![enable(implicit_some, explicit_struct_names)]\nLevel{LEVEL}"),
    ] {
        assert_eq!(hash(&text), plain, "{text}");
    }
    let ran = folder
        .write(
            "a.ron",
            "(map: Rows([\nr#\"..?.\"#]), teams: [(name: \"blue\")])",
        )
        .run("check a.ron");
    assert!(ran.err.starts_with("a.ron:2:6:"), "{}", ran.err);
}

#[test]
fn a_save_does_not_replace_a_read_only_file() {
    let folder = Folder::new();
    let path = folder
        .write("a.ron", LEVEL)
        .write("a.save", "precious")
        .path()
        .join("a.save");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let ran = folder.run("run a.ron --seconds 1 --save a.save");
    assert!(
        ran.code == 1 && ran.err.contains("read-only"),
        "{}",
        ran.err
    );
    assert_eq!(folder.read("a.save"), "precious");
}

#[cfg(unix)]
#[test]
fn a_save_through_a_dangling_link_makes_the_file_behind_it() {
    let folder = Folder::new();
    let link = folder.write("a.ron", LEVEL).path().join("link.save");
    std::os::unix::fs::symlink("real.save", &link).unwrap();
    assert_eq!(folder.run("run a.ron --seconds 1 --save link.save").code, 0);
    assert!(link.is_symlink() && folder.path().join("real.save").is_file());
}
