//! Files in and out, renaming and deleting, backups, and settings.

use std::path::PathBuf;

use ironwill_documents::{FileKind, LevelDocument, Medals, QuickSave, SettingsDocument};
use ironwill_engine::Game;
use ironwill_text::Archive;

use crate::disk::{Disk, LEVEL, read, retype, text};

fn synced(disk: &Disk) -> SettingsDocument {
    let mut document = SettingsDocument::default();
    document.sync(&disk.store, |_| Ok(())).unwrap();
    document
}

#[test]
fn a_level_goes_out_as_one_zip_that_opens_as_it_is_and_comes_back_in() {
    let disk = Disk::new();
    disk.write("levels/shared.ron", r#"(kinds: [(name: "cook")])"#);
    disk.write(
        "levels/yard/rules/own.ron",
        r#"(include: ["../../shared.ron"])"#,
    );
    let (name, bytes) = disk.store.list_levels()[0].export(&disk.builder).unwrap();

    let other = Disk::empty();
    let zip = other.write(&name, bytes);
    let has_cook = |path: &PathBuf| {
        Game::builder()
            .check(path)
            .unwrap()
            .0
            .rules
            .names
            .kinds
            .get("cook")
            .is_some()
    };
    assert!(name == "yard.zip" && has_cook(&zip));
    for _ in 0..2 {
        let imported = other
            .store
            .import(&other.builder, std::slice::from_ref(&zip));
        assert!(
            has_cook(&imported.games[0])
                && imported.games[0].starts_with(other.store.levels().join("yard-1"))
        );
    }
    assert_eq!(other.store.list_levels().len(), 1);
}

#[test]
fn a_level_comes_in_with_its_rules_folder_however_they_are_handed_over() {
    let source = Disk::new();
    let folder = source.level.parent().unwrap().to_owned();
    let zipped = [
        ("Yard/yard.ron", LEVEL),
        ("Yard/rules/own.ron", "()"),
        ("__MACOSX/Yard/._yard.ron", "\0"),
    ];
    let zip = source.write(
        "Yard.ZIP",
        Archive(zipped.map(|(path, text)| (path.into(), text.into())).into())
            .to_zip()
            .unwrap(),
    );
    let ways = [
        vec![folder.clone()],
        vec![source.level.clone(), folder.join("rules")],
        vec![source.level.clone(), folder.join("rules/own.ron")],
        vec![zip],
    ];
    for paths in ways {
        let disk = Disk::empty();
        let imported = disk.store.import(&disk.builder, &paths);
        assert_eq!(
            (
                text(&disk.open(&imported.games[0])).as_str(),
                imported.notices
            ),
            (LEVEL, vec![])
        );
    }
}

#[test]
fn what_cannot_come_in_is_called_by_its_own_name() {
    let disk = Disk::empty();
    let cases: [(&str, &[u8], &str); 5] = [
        (
            "photo.png",
            b"\x89PNG\xff\xfe",
            "photo.png is no level, saved game or replay.",
        ),
        (
            "own.ron",
            b"(kinds: [])",
            "own.ron is no level, saved game or replay. A rule file",
        ),
        ("yard.ron", LEVEL.as_bytes(), "yard.ron:9:"),
        (
            "cut.zip",
            b"PK\x03\x04",
            "cut.zip: error: the zip cannot be unpacked",
        ),
        (
            "cut.save",
            b"IRONWILL save",
            "cut.save: error: the file is cut off",
        ),
    ];
    for (name, bytes, start) in cases {
        let imported = disk.store.import(
            &disk.builder,
            &[disk.write(&format!("arrivals/{name}"), bytes)],
        );
        assert!(
            imported.games.is_empty() && imported.notices[0].starts_with(start),
            "{imported:?}"
        );
    }
    assert_eq!(disk.store.list_levels(), []);
}

#[test]
fn a_damaged_zip_or_draft_is_refused_or_is_whole() {
    let disk = Disk::new();
    let (_, zip) = disk.store.list_levels()[0].export(&disk.builder).unwrap();
    let mut document = disk.document();
    retype(&mut document, "teams", "tems");
    document.save_draft(&disk.store).unwrap();
    let draft = std::fs::read(document.draft().unwrap()).unwrap();
    for at in (0..zip.len()).step_by(5) {
        let mut changed = zip.clone();
        changed[at] ^= 0xff;
        for bytes in [&changed[..], &zip[..at]] {
            let level = Game::builder().open(&disk.write("damaged.zip", bytes));
            assert!(
                level
                    .ok()
                    .is_none_or(|level| level.files.level.text() == LEVEL),
                "at {at}"
            );
        }
        let cut = disk.write("damaged.draft", &draft[..at.min(draft.len() - 1)]);
        assert!(LevelDocument::open_draft(&disk.builder, &cut).is_err());
    }
}

#[test]
fn a_game_keeps_any_name_that_it_is_given_through_the_bin() {
    let disk = Disk::new();
    let level = disk.document();
    let mut slot = QuickSave::of(&disk.store, level.level());
    for name in ["../Yard: 100% <b>é</b>?", ".hidden", "yard-unfinished"] {
        slot.save(&disk.store, Game::new(level.level().clone(), 1).snapshot())
            .unwrap();
        disk.store
            .rename(&disk.builder, &disk.store.list_games()[0], name)
            .unwrap();
        disk.store
            .delete(&disk.builder, &disk.store.list_games()[0])
            .unwrap();
        disk.store
            .restore_from_bin(&disk.builder, &disk.store.list_bin()[0])
            .unwrap();
        let [entry] = &disk.store.list_games()[..] else {
            panic!()
        };
        assert_eq!(
            (
                entry.describe(&disk.builder).unwrap().name.as_str(),
                entry.kind
            ),
            (name, FileKind::Save)
        );
        std::fs::remove_file(&entry.path).unwrap();
    }
}

#[test]
fn a_deleted_level_takes_no_file_that_another_needs_and_comes_back_even_if_it_is_broken() {
    let disk = Disk::new();
    let twin = disk.write("levels/yard/twin.ron", LEVEL.replace("Yard", "Twin"));
    let delete = |path: &PathBuf| {
        let entry = disk
            .store
            .list_levels()
            .into_iter()
            .find(|entry| entry.path == *path)
            .unwrap();
        disk.store.delete(&disk.builder, &entry).unwrap();
    };
    delete(&disk.level);
    assert!(Game::builder().open(&twin).is_ok());
    delete(&twin);
    assert!(!twin.parent().unwrap().exists());
    delete(&disk.write("levels/a/broken.ron", "(map: half"));
    for entry in disk.store.list_bin() {
        disk.store.restore_from_bin(&disk.builder, &entry).unwrap();
    }
    let sound = disk
        .store
        .list_levels()
        .iter()
        .filter(|entry| entry.describe(&disk.builder).is_ok())
        .count();
    assert_eq!(
        (
            sound,
            read(&disk.store.levels().join("a/broken.ron")).as_str()
        ),
        (2, "(map: half")
    );
}

#[test]
fn a_backup_comes_in_beside_what_is_there() {
    let old = Disk::new();
    let mut document = old.document();
    retype(&mut document, "A yard", "Old");
    document.save(&old.store).unwrap();
    retype(&mut document, "Old", "Draft");
    document.save_draft(&old.store).unwrap();
    let mut settings = synced(&old);
    settings.settings.record_win("campaign_1", 100.0);
    settings.sync(&old.store, |_| Ok(())).unwrap();

    let new = Disk::new();
    new.store.import(
        &new.builder,
        &[new.write("backup.zip", old.store.backup().unwrap())],
    );
    assert_eq!(read(&new.level), LEVEL);
    assert_eq!(
        new.store
            .list_levels()
            .iter()
            .filter(|entry| entry.describe(&new.builder).is_ok())
            .count(),
        3
    );
    assert_eq!(synced(&new).settings.best_time("campaign_1"), Some(100.0));
}

#[test]
fn a_level_from_a_backup_keeps_the_rules_that_it_shared() {
    let [old, new] = ["cook", "baker"].map(|kind| {
        let disk = Disk::empty();
        disk.write("levels/yard.ron", LEVEL);
        disk.write(
            "levels/rules/own.ron",
            format!("(kinds: [(name: {kind:?})])"),
        );
        disk
    });
    new.store.import(
        &new.builder,
        &[new.write("backup.zip", old.store.backup().unwrap())],
    );
    let levels = new
        .store
        .list_levels()
        .into_iter()
        .map(|entry| Game::builder().open(&entry.path).unwrap());
    let mut cooks =
        Vec::from_iter(levels.map(|level| level.rules.names.kinds.get("cook").is_some()));
    cooks.sort();
    assert_eq!(cooks, [false, true]);
}

#[test]
fn a_zip_has_its_own_files_and_no_stand_ins() {
    let disk = Disk::empty();
    let opens = |includes: &str, file: &str| {
        let level = LEVEL.replace(r#""rules/own.ron""#, includes);
        let zip = Archive(
            [
                ("yard.ron".into(), level.into()),
                (file.into(), "()".into()),
            ]
            .into(),
        )
        .to_zip()
        .unwrap();
        Game::builder().open(&disk.write("yard.zip", zip)).is_ok()
    };
    assert!(opens(r#"".shared/a.ron""#, ".shared/a.ron"));
    assert!(
        !opens(r#""rules/field_hospital.ron""#, "a.ron")
            && !opens(r#""red/a.ron", "blue/a.ron""#, "a.ron")
    );
}

#[test]
fn what_two_windows_do_to_the_settings_adds_up() {
    let disk = Disk::empty();
    let [mut first, mut second] = [synced(&disk), synced(&disk)];
    first
        .settings
        .keys
        .extend([("pause".into(), "Q".into()), ("hold".into(), "U".into())]);
    first.settings.award(
        "puzzle_1",
        Medals {
            few_changes: true,
            quick: false,
        },
    );
    second.settings.edge_scrolling = false;
    second.settings.keys.insert("guard".into(), "U".into());
    second.settings.award(
        "puzzle_1",
        Medals {
            few_changes: false,
            quick: true,
        },
    );
    first.sync(&disk.store, |_| Ok(())).unwrap();
    second.sync(&disk.store, |_| Ok(())).unwrap();
    first.sync(&disk.store, |_| Ok(())).unwrap();
    assert_eq!(first.settings, synced(&disk).settings);
    assert_eq!(
        first.settings.keys,
        [("pause".into(), "Q".into()), ("guard".into(), "U".into())].into()
    );
    assert_eq!(
        (
            first.settings.edge_scrolling,
            first.settings.medals("puzzle_1")
        ),
        (
            false,
            Some(Medals {
                few_changes: true,
                quick: true
            })
        )
    );
}

#[test]
fn windows_that_write_at_the_same_moment_lose_no_win() {
    let disk = Disk::empty();
    std::thread::scope(|scope| {
        for window in 0..4 {
            let disk = &disk;
            scope.spawn(move || {
                let mut document = synced(disk);
                for level in 0..10 {
                    document
                        .settings
                        .record_win(&format!("{window}-{level}"), 1.0);
                    document.sync(&disk.store, |_| Ok(())).unwrap();
                }
            });
        }
    });
    assert_eq!(
        read(&disk.folder.path().join("settings.ron"))
            .matches(": 1.0,")
            .count(),
        40
    );
}

#[test]
fn a_write_that_a_browser_has_refused_is_merged_or_made_a_copy() {
    let disk = Disk::new();
    let settings = disk.write("settings.ron", "(volume: 0.1, opponent: \"hard\")");
    for (name, contents) in [
        ("1/path", settings.to_str().unwrap()),
        ("1/base", "(volume: 0.2)"),
        ("1/refused", "(volume: 0.2, full_screen: true)"),
        ("2/path", disk.level.to_str().unwrap()),
        ("2/refused", &LEVEL.replace("A yard", "Second")),
    ] {
        disk.write(&format!("conflicts/{name}"), contents);
    }
    assert_eq!(
        (
            disk.store.resolve_conflicts().len(),
            disk.store.resolve_conflicts().len()
        ),
        (1, 0)
    );
    let merged = synced(&disk).settings;
    assert_eq!(
        (merged.volume, merged.opponent.as_str(), merged.full_screen),
        (0.1, "hard", true)
    );
    assert!(
        read(&disk.level) == LEVEL
            && text(&disk.open(&disk.level.with_file_name("copy-1-yard.ron"))).contains("Second")
    );
}
