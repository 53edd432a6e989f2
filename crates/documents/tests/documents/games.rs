//! Autosaves, quick saves and links, and the changes that go with them.

use std::sync::Arc;

use ironwill_documents::{BinReason, FileKind, GameDocument, LevelDocument, QuickSave};
use ironwill_engine::{Command, Game, History, Link};
use ironwill_rules::{TeamId, Tick};

use crate::disk::{Disk, text, weight};
use crate::levels::place;

pub fn play(history: &mut History, seconds: f64) {
    for _ in 0..Tick::at(seconds).0 {
        history.step();
    }
}

pub fn give_a_command(history: &mut History, number: usize) {
    let units = history.game().units().map(|view| view.unit.id).collect();
    history.submit(Command::Group {
        team: TeamId::PLAYER,
        number,
        units,
    });
}

/// The whole seconds at which the listed games of this sort stand.
fn listed(disk: &Disk, sort: FileKind) -> Vec<u32> {
    let games = disk
        .store
        .list_games()
        .into_iter()
        .filter(|entry| entry.kind == sort);
    let mut seconds = Vec::from_iter(games.map(|entry| {
        entry
            .describe(&disk.builder)
            .unwrap()
            .tick
            .unwrap()
            .seconds() as u32
    }));
    seconds.sort();
    seconds
}

#[test]
fn an_autosave_replaces_no_other_game_and_no_later_moment() {
    let disk = Disk::new();
    let level = disk.document();
    let keep = |game: &mut GameDocument, history: &History| {
        game.update_autosave(&disk.store, history, |version| level.changes_in(version))
            .unwrap();
        listed(&disk, FileKind::Unfinished)
    };
    let [mut own, mut friends] =
        [1, 2].map(|seed| History::new(Game::new(level.level().clone(), seed)));
    let mut game = GameDocument::default();
    play(&mut own, 50.0);
    own.seek(Tick::at(22.0));
    assert_eq!(keep(&mut game, &own), [50], "looking back loses nothing");
    play(&mut friends, 1.0);
    assert_eq!(keep(&mut GameDocument::of_link(), &friends), [1, 50]);

    give_a_command(&mut own, 1);
    play(&mut own, 3.0);
    assert_eq!(keep(&mut game, &own), [1, 25, 50]);
    play(&mut own, 30.0);
    assert_eq!(keep(&mut game, &own), [1, 55]);
    assert!(disk.store.last_game().is_some());

    play(&mut own, 40.0);
    assert_eq!(
        (keep(&mut game, &own), disk.store.last_game()),
        (vec![1], None)
    );
    let mut fates = Vec::from_iter(
        disk.store
            .list_bin()
            .iter()
            .map(|entry| entry.bin_reason.unwrap().word()),
    );
    fates.sort();
    assert_eq!(
        fates,
        [BinReason::Finished.word(), BinReason::Replaced.word()]
    );
}

#[test]
fn a_quick_save_replaces_neither_another_windows_nor_a_good_one_by_a_defeat() {
    let disk = Disk::new();
    let level = disk.document();
    let [mut first, mut second] = [(); 2].map(|()| QuickSave::of(&disk.store, level.level()));
    let mut history = History::new(Game::new(level.level().clone(), 1));
    let mut save = |slot: &mut QuickSave, seconds| {
        play(&mut history, seconds);
        slot.save(&disk.store, level.snapshot_of(history.game()))
            .unwrap()
            .copy_reason
            .is_some()
    };
    assert_eq!(
        [
            save(&mut first, 5.0),
            save(&mut first, 5.0),
            save(&mut second, 5.0)
        ],
        [false, false, true]
    );
    assert!(save(&mut first, 80.0));
    assert_eq!(
        (listed(&disk, FileKind::Save), disk.store.list_bin().len()),
        (vec![10, 15, 95], 1)
    );
    assert_eq!(
        [first, second].map(|mut slot| slot.load(&disk.builder).unwrap().tick()),
        [10.0, 15.0].map(Tick::at)
    );
}

#[test]
fn a_saved_game_brings_its_changes_back() {
    let disk = Disk::empty();
    let open = || {
        LevelDocument::new(
            Arc::new(Game::builder().open_built_in("puzzle_1").unwrap()),
            None,
        )
    };
    let mut played = open();
    played.tweak(weight("explore", 0.25)).unwrap();
    let mut slot = QuickSave::of(&disk.store, played.level());
    slot.save(
        &disk.store,
        played.snapshot_of(&Game::new(played.level().clone(), 1)),
    )
    .unwrap();
    let snapshot = slot.load(&disk.builder).unwrap();

    let mut resumed =
        LevelDocument::of_save(&disk.builder, snapshot.level().clone(), snapshot.changes());
    assert_eq!(resumed.tweaks(), played.tweaks());
    resumed.revert(&disk.store).unwrap();
    assert_eq!(text(&resumed), text(&open()));

    let mut loaded_into = open();
    loaded_into.tweak(weight("harvest", 2.0)).unwrap();
    assert!(loaded_into.take_changes_of(&snapshot));
    assert_eq!(
        loaded_into.tweaks().unwrap(),
        [weight("explore", 0.25), weight("harvest", 2.0)]
    );
}

#[test]
fn a_saved_game_finds_its_levels_file_whether_its_changes_have_been_saved_since_or_not() {
    let disk = Disk::new();
    let mut document = disk.document();
    document.tweak(weight("patrol", 0.5)).unwrap();
    let snapshot = document.snapshot_of(&Game::new(document.level().clone(), 1));
    for is_unsaved in [true, false] {
        let resumed =
            LevelDocument::of_save(&disk.builder, snapshot.level().clone(), snapshot.changes());
        assert_eq!(
            (resumed.file_path(), resumed.is_unsaved()),
            (Some(disk.level.as_path()), is_unsaved)
        );
        document.save(&disk.store).unwrap();
    }
}

#[test]
fn a_link_has_every_change_and_gives_no_right_to_a_file() {
    let disk = Disk::new();
    let mut document = disk.document();
    let mut game = Game::new(document.level().clone(), 1);
    game.run_until(Tick::at(5.0));
    let send = |document: &mut LevelDocument| {
        let (snapshot, restart_for) = document.snapshot_to_share(&game).unwrap();
        let link = disk
            .builder
            .read_link(&Link::new(snapshot, None).fragment().unwrap())
            .unwrap()
            .unwrap()
            .snapshot;
        let received = LevelDocument::of_link(&disk.builder, link.level().clone(), link.changes());
        assert_eq!(
            (text(&received), received.file_path(), received.is_unsaved()),
            (text(document), None, true)
        );
        (link.tick().seconds() as u32, restart_for)
    };
    document.tweak(weight("patrol", 0.5)).unwrap();
    assert_eq!(send(&mut document), (5, None));
    place(&mut document, 4);
    assert_eq!(send(&mut document), (0, Some("the list of units")));
}
