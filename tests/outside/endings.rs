//! A closed pipe, a full disk and Ctrl-C each end a command cleanly, with earlier files whole.

use std::process::Stdio;

use crate::program::{Folder, Ran};

#[test]
fn a_closed_pipe_hides_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        Ran::of(
            Folder::new()
                .command("check house missing.ron")
                .stdout(writer)
        )
        .code,
        1
    );
}

#[test]
fn a_run_does_not_write_over_its_own_level_or_one_output_over_another() {
    let folder = Folder::new();
    folder.run("new a.ron");
    let level = folder.read("a.ron");
    for outputs in ["--trace ./a.ron", "--save a.ron", "--record b --save b"] {
        assert_eq!(
            folder.run(&format!("run a.ron --seconds 1 {outputs}")).code,
            2,
            "{outputs}"
        );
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
    folder
        .write(
            "endless.ron",
            r#"(map: Rows(["."]), teams: [(name: "blue")])"#,
        )
        .write("game.save", "earlier");
    let run = folder
        .command("run endless.ron --seconds 100000000 --save game.save")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    while files() < 3 {
        std::thread::yield_now();
    }
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", run.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        (
            run.wait_with_output().unwrap().status.code(),
            files(),
            &*folder.read("game.save")
        ),
        (Some(130), 2, "earlier")
    );
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("a.save", "the old one");
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run house --seconds 1 --save a.save";
    let ran = Ran::of(
        std::process::Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_ironwill")])
            .current_dir(folder.path()),
    );
    assert!(
        ran.code == 1 && ran.err.contains("cannot write the file"),
        "{}",
        ran.err
    );
    assert_eq!(
        (
            folder.read("a.save").as_str(),
            folder.path().read_dir().unwrap().count()
        ),
        ("the old one", 1)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_one_file_leaves_the_others_as_they_were() {
    let folder = Folder::new();
    let ran = folder
        .write("old.jsonl", "earlier")
        .run("run flank --seconds 1 --trace old.jsonl --save /dev/full");
    assert_eq!(
        (ran.code, folder.read("old.jsonl").as_str()),
        (1, "earlier"),
        "{}",
        ran.err
    );
}
