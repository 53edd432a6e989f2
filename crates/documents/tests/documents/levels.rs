//! Editing, undoing and saving a level, and its draft.

use std::sync::Arc;

use ironwill_documents::{BinReason, FileKind, LevelDocument};
use ironwill_engine::Game;
use ironwill_level::{Level, Owner, Piece, Revision, Tweak};
use ironwill_map::Cell;
use ironwill_rules::TeamId;

use crate::disk::{Disk, LEVEL, read, retype, text, weight};

pub fn place(document: &mut LevelDocument, x: i32) -> bool {
    let kind = document.level().rules.names.kinds.get("builder").unwrap();
    document
        .revise(
            &Revision::Add(Piece::Unit(kind, TeamId::PLAYER), Cell::new(x, 1)),
            None,
        )
        .is_ok()
}

#[test]
fn a_mistake_anywhere_in_the_text_costs_no_other_change() {
    let disk = Disk::new();
    let changes = |document: &mut LevelDocument| {
        assert!(place(document, 5) && place(document, 7));
        document.tweak(weight("patrol", 0.25)).unwrap();
    };
    let mut clean = disk.document();
    changes(&mut clean);
    for at in (LEVEL.find('(').unwrap()..LEVEL.len()).step_by(3) {
        let mut document = disk.document();
        retype(&mut document, &LEVEL[..at], &format!("{}§", &LEVEL[..at]));
        changes(&mut document);
        if text(&document).contains('§') {
            retype(&mut document, "§", "");
        }
        assert_eq!(
            (text(&document), document.mistakes()),
            (text(&clean), &[][..]),
            "at {at}"
        );
    }
}

#[test]
fn text_brushes_and_sliders_are_undone_in_one_order() {
    let disk = Disk::new();
    let mut document = disk.document();
    let mut texts = vec![text(&document)];
    let steps: [&dyn Fn(&mut LevelDocument); 5] = [
        &|document| retype(document, "A yard", "My yard"),
        &|document| assert!(place(document, 4)),
        &|document| retype(document, "teams", "tems"),
        &|document| document.tweak(weight("patrol", 0.5)).unwrap(),
        &|document| document.revert(&disk.store).unwrap(),
    ];
    for step in steps {
        step(&mut document);
        texts.push(text(&document));
    }
    for earlier in texts.iter().rev().skip(1) {
        document.undo();
        assert_eq!(text(&document), *earlier);
    }
    assert!(!document.is_unsaved());
    for later in &texts[1..] {
        document.redo();
        assert_eq!(
            (text(&document), document.mistakes().is_empty()),
            (later.clone(), !later.contains("tems"))
        );
    }
}

#[test]
fn a_thing_that_is_set_again_and_again_is_one_change() {
    let mut document = Disk::new().document();
    for (goal, value) in [
        ("explore", 0.0),
        ("explore", 0.2),
        ("harvest", 2.0),
        ("explore", 0.25),
    ] {
        document.tweak(weight(goal, value)).unwrap();
    }
    assert_eq!(document.tweaks().unwrap().len(), 2);
}

#[test]
fn text_with_a_mistake_is_not_saved_but_is_kept_as_a_draft() {
    let disk = Disk::new();
    let mut document = disk.document();
    place(&mut document, 4);
    retype(&mut document, "teams", "tems");
    assert!(
        document
            .save(&disk.store)
            .unwrap_err()
            .contains("has a mistake")
    );
    assert_eq!(read(&disk.level), LEVEL);
    let mut again = LevelDocument::open_draft(&disk.builder, document.draft().unwrap()).unwrap();
    assert_eq!(text(&again), text(&document));
    retype(&mut again, "tems", "teams");
    assert_eq!(again.save(&disk.store).unwrap().path, disk.level);
    assert!(read(&disk.level).contains("builder") && disk.store.list_levels().len() == 1);
}

#[test]
fn tweaks_go_on_top_of_an_outside_edit_and_a_broken_file_is_left_alone() {
    let disk = Disk::new();
    let mut document = disk.document();
    document.tweak(weight("patrol", 0.5)).unwrap();
    disk.write("levels/yard/yard.ron", LEVEL.replace("A yard", "My yard"));
    assert_eq!(document.save(&disk.store).unwrap().copy_reason, None);
    assert_eq!(
        read(&disk.level),
        LEVEL
            .replace("A yard", "My yard")
            .replace("1.0 /*", "0.5 /*")
    );

    document.tweak(weight("patrol", 0.25)).unwrap();
    disk.write("levels/yard/yard.ron", "(half typed");
    let saved = document.save(&disk.store).unwrap();
    assert!(
        saved.copy_reason.is_some()
            && read(&saved.path).contains("0.25")
            && read(&disk.level) == "(half typed"
    );
}

#[test]
fn of_two_windows_the_second_to_save_makes_a_copy_and_no_draft_touches_either() {
    let disk = Disk::new();
    let [mut first, mut second] = [disk.document(), disk.document()];
    retype(&mut second, "A yard", "Second");
    second.save_draft(&disk.store).unwrap();
    retype(&mut first, "A yard", "First");
    first.save(&disk.store).unwrap();
    retype(&mut second, "Second", "Second again");
    second.save_draft(&disk.store).unwrap();
    let copy = second.save(&disk.store).unwrap();
    assert!(read(&disk.level).contains("First") && read(&copy.path).contains("Second again"));
    assert!(copy.copy_reason.is_some() && Game::builder().open(&copy.path).is_ok());
}

#[test]
fn what_is_saved_over_or_reverted_can_be_brought_back() {
    let disk = Disk::new();
    let mut document = disk.document();
    retype(&mut document, "A yard", "Saved");
    document.save(&disk.store).unwrap();
    retype(&mut document, "Saved", "Reverted");
    document.revert(&disk.store).unwrap();
    for entry in disk.store.list_bin() {
        let path = disk.store.restore_from_bin(&disk.builder, &entry).unwrap();
        match (entry.kind, entry.bin_reason) {
            (FileKind::Level, Some(BinReason::Replaced)) => {
                assert_eq!(text(&disk.open(&path)), LEVEL)
            }
            _ => assert!(
                text(&LevelDocument::open_draft(&disk.builder, &path).unwrap())
                    .contains("Reverted")
            ),
        }
    }
    assert_eq!(
        (disk.store.list_levels().len(), disk.store.list_bin().len()),
        (3, 0)
    );
    assert!(read(&disk.level).contains("Saved"));
}

#[test]
fn a_built_in_level_is_saved_as_a_copy_whose_rule_file_is_then_followed() {
    let disk = Disk::empty();
    let mut levels = Level::built_in().map(|name| Game::builder().open_built_in(name).unwrap());
    let level = levels
        .find(|level| level.files.others.contains_key("rules/field_hospital.ron"))
        .unwrap();
    let mut document = LevelDocument::new(Arc::new(level), None);
    document
        .tweak(Tweak::Goal {
            owner: Owner::Kind("attacker".into()),
            goal: "patrol".into(),
            on: false,
        })
        .unwrap();
    let path = document.save(&disk.store).unwrap().path;
    assert!(
        text(&disk.open(&path))
            .contains(r#"kinds: [(name: "attacker", remove_goals: ["patrol"])]"#)
    );

    let rules = path.with_file_name("rules/field_hospital.ron");
    std::fs::write(&rules, read(&rules).replace("speed: 3.6", "speed: 5")).unwrap();
    document.refresh();
    let rules = &document.level().rules;
    assert!(
        rules
            .names
            .kinds
            .iter()
            .any(|(kind, _)| rules.kind(kind).speed == 5.0)
            && !document.is_unsaved()
    );
}

#[test]
fn text_that_the_last_release_kept_aside_becomes_a_draft() {
    let disk = Disk::empty();
    let document = LevelDocument::new(
        Arc::new(Game::builder().open_built_in("harvest_defend").unwrap()),
        None,
    );
    let old = disk.write(
        "playground/harvest_and_defend.json",
        r#"{"": "(half typed"}"#,
    );
    document.migrate_typed_text(&disk.store).unwrap();
    let draft =
        LevelDocument::open_draft(&disk.builder, &document.earlier_draft(&disk.store).unwrap())
            .unwrap();
    assert_eq!(
        (text(&draft).as_str(), old.exists()),
        ("(half typed", false)
    );
}
