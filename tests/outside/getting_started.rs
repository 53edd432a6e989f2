//! `new`, `levels` and `completions`.

use crate::program::Folder;

#[test]
fn new_writes_a_commented_level_that_plays_and_overwrites_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.run("new maps/första").code, 0);
    assert!(
        folder.read("maps/första.ron").starts_with("// ")
            && folder.run("check maps/första.ron").err.is_empty()
    );
    assert_eq!(
        folder.json("run maps/första.ron --seconds 5")["level"],
        "första"
    );
    let again = folder.write("mine.ron", "mine").run("new mine.ron");
    assert!(again.code == 1 && again.err.contains("already") && folder.read("mine.ron") == "mine");
}

#[test]
fn every_listed_level_can_be_copied_out_and_is_then_the_same_game() {
    let folder = Folder::new();
    let listing = folder.run("levels").out;
    assert!(listing.lines().count() >= 15);
    for name in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        assert_eq!(
            folder.run(&format!("levels --copy {name} --to out")).code,
            0
        );
        let [copy, original] = [format!("out/{name}.ron"), name.to_owned()]
            .map(|level| folder.json(&format!("run {level} --seconds 0.2"))["hash"].take());
        assert_eq!(copy, original, "{name}");
    }
    assert!(
        folder
            .run("levels --copy fjords")
            .err
            .contains(r#"did you mean "fords"?"#)
    );
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&format!("completions {shell}")).out;
        assert!(
            script.contains("serve") && script.contains("lockstep"),
            "{shell}"
        );
    }
}
