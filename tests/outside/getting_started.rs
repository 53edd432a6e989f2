//! `new`, `levels` and `completions`, and ending cleanly.

use std::process::Stdio;

use crate::program::{Folder, Ran};

#[test]
fn new_writes_a_commented_level_that_plays_and_overwrites_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.run("new maps/första").code, 0);
    assert!(folder.read("maps/första.ron").starts_with("// ") && folder.run("check maps/första.ron").err.is_empty());
    assert_eq!(folder.json("run maps/första.ron --seconds 5")["level"], "första");
    let again = folder.write("mine.ron", "mine").run("new mine.ron");
    assert!(again.code == 1 && again.err.contains("already") && folder.read("mine.ron") == "mine");
}

#[test]
fn every_listed_level_can_be_copied_out_and_is_then_the_same_game() {
    let folder = Folder::new();
    let listing = folder.run("levels").out;
    assert!(listing.lines().count() >= 15);
    for name in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        assert_eq!(folder.run(&format!("levels --copy {name} --to out")).code, 0);
        let [copy, original] = [format!("out/{name}.ron"), name.to_owned()]
            .map(|level| folder.json(&format!("run {level} --seconds 0.2"))["hash"].take());
        assert_eq!(copy, original, "{name}");
    }
    assert!(folder.run("levels --copy fjords").err.contains(r#"did you mean "fords"?"#));
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&format!("completions {shell}")).out;
        assert!(script.contains("serve") && script.contains("lockstep"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::of(Folder::new().command("check house missing.ron").stdout(writer)).code, 1);
}

#[test]
fn a_run_does_not_write_over_its_own_level_or_one_output_over_another() {
    let folder = Folder::new();
    folder.run("new a.ron");
    let level = folder.read("a.ron");
    for outputs in ["--trace ./a.ron", "--save a.ron", "--record b --save b"] {
        assert_eq!(folder.run(&format!("run a.ron --seconds 1 {outputs}")).code, 2, "{outputs}");
    }
    assert_eq!(folder.read("a.ron"), level);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for command in [
        "levels",
        "completions bash",
        "run house",
        "check house",
        "test house",
        "explain house --unit builder-1 --at 1",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(Folder::new().command(command).stdout(writer));
        assert_eq!((ran.code, &*ran.err), (0, ""), "{command}");
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_earlier_files_whole_and_no_others() {
    let folder = Folder::new();
    folder.write("endless.ron", r#"(map: Rows(["."]), teams: [(name: "blue")])"#).write("game.save", "earlier");
    let run =
        folder.command("run endless.ron --seconds 100000000 --save game.save").stderr(Stdio::piped()).spawn().unwrap();
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    while files() < 3 {
        std::thread::yield_now();
    }
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success()
    );
    assert_eq!(
        (run.wait_with_output().unwrap().status.code(), files(), &*folder.read("game.save")),
        (Some(130), 2, "earlier")
    );
}
