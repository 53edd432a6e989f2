//! No output replaces an input.

use crate::program::Folder;

const FILES: [(&str, &str); 5] = [
    (
        "level.ron",
        r#"(map: File("flat.map"), teams: [(name: "blue"), (name: "red")], rules: (include: ["tuned.ron"]),
        units: [(kind: "attacker", team: "blue", at: (0, 0), name: "u"), (kind: "attacker", team: "red", at: (3, 0))], win: [Eliminate("red")])"#,
    ),
    ("flat.map", "type octile\nheight 1\nwidth 4\nmap\n....\n"),
    ("tuned.ron", "()"),
    ("over.ron", r#"(include: ["deep/more.ron"])"#),
    ("deep/more.ron", "()"),
];

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let folder = Folder::new();
    for (name, text) in FILES {
        folder.write(name, text);
    }
    for command in [
        "run level.ron --seconds 1 --save",
        "run level.ron --seconds 1 --trace",
        "run level.ron --seconds 1 --record",
        "tune level.ron --vary kinds.attacker.health=9..200 --games 192 --out",
    ] {
        for output in FILES
            .map(|(name, _)| name)
            .into_iter()
            .chain(["deep/../level.ron"])
        {
            let ran = folder.run(&format!("{command} {output} --rules over.ron"));
            assert!(
                ran.code == 2 && ran.err.contains("would be overwritten"),
                "{command} {output}: {}",
                ran.err
            );
        }
    }
    for (output, _) in &FILES[..3] {
        let ran = folder.run(&format!(
            "serve level.ron --listen 0 --once --record {output}"
        ));
        assert!(
            ran.code == 2 && ran.err.contains("would be overwritten"),
            "{output}: {}",
            ran.err
        );
    }
    assert_eq!(
        folder
            .run("tune level.ron --vary kinds.attacker.health=9..200 --games 192")
            .code,
        2
    );
    assert!(FILES.iter().all(|(name, text)| folder.read(name) == *text));
}
