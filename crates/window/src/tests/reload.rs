//! Edits to a level's files take effect while it is played.

use std::path::Path;

use ironwill_level::Tweak;
use ironwill_rules::MindKind;

use super::{Mode, Player};
use crate::session::{LevelEdit, SaveLevel};

fn level(includes: &[&str]) -> String {
    format!(
        r#"(map: Rows(["....."]), teams: [(name: "blue")], rules: (include: {includes:?}),
        units: [(kind: "harvester", team: "blue", at: (2, 0))])"#
    )
}

fn idle_weighing(weight: f32) -> String {
    format!(r#"(goals: [(name: "idle", weight: {weight})])"#)
}

/// As editors do: the new text is written beside the file, and then takes its place.
fn save(path: &Path, text: &str) {
    let draft = path.with_extension("swap");
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&draft, text).unwrap();
    std::fs::rename(draft, path).unwrap();
}

impl Player {
    /// At `maps/level.ron`, which includes `rules/idle.ron`.
    fn with_include() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("maps/level.ron");
        save(&folder.path().join("rules/idle.ron"), &idle_weighing(0.02));
        save(&path, &level(&["../rules/idle.ron"]));
        Self::in_folder(folder, &path, Mode::Playing)
    }

    fn saves(&self, name: &str, text: &str) {
        save(&self.folder.path().join(name), text);
    }

    #[track_caller]
    fn waits_for_idle_to_weigh(&mut self, weight: f32) {
        self.wait_until(|player| {
            let rules = &player.game().level().rules.mind;
            rules.goal(rules.goals().get("idle").unwrap()).weight == weight
        });
    }
}

#[test]
fn an_include_in_another_folder_is_followed_from_one_save_to_the_next() {
    let mut player = Player::with_include();
    for weight in [0.03, 0.04] {
        player.saves("rules/idle.ron", &idle_weighing(weight));
        player.waits_for_idle_to_weigh(weight);
    }
}

#[test]
fn an_include_that_is_added_later_is_followed_too() {
    let mut player = Player::with_include();
    player.saves("other/idle.ron", &idle_weighing(0.03));
    player.saves("maps/level.ron", &level(&["../other/idle.ron"]));
    player.waits_for_idle_to_weigh(0.03);
    player.saves("other/idle.ron", &idle_weighing(0.04));
    player.waits_for_idle_to_weigh(0.04);
}

#[test]
fn a_missing_include_takes_effect_when_it_appears_in_a_folder_that_was_missing_too() {
    let mut player = Player::with_include();
    player.saves("maps/level.ron", &level(&["../not/yet/idle.ron"]));
    player.waits_to_see("there is no file");
    player.saves("not/yet/idle.ron", &idle_weighing(0.03));
    player.waits_for_idle_to_weigh(0.03);
    assert!(player.edits().file_problem().is_none());
}

#[test]
fn a_folder_that_is_removed_and_made_again_is_still_watched() {
    let mut player = Player::with_include();
    for weight in [0.03, 0.04] {
        std::fs::remove_dir_all(player.folder.path().join("rules")).unwrap();
        player.saves("rules/idle.ron", &idle_weighing(weight));
        player.waits_for_idle_to_weigh(weight);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_its_file() {
    let mut player = Player::with_include();
    let folder = player.folder.path();
    std::os::unix::fs::symlink(folder.join("far/idle.ron"), folder.join("maps/link.ron")).unwrap();
    player.saves("far/idle.ron", &idle_weighing(0.03));
    player.saves("maps/level.ron", &level(&["link.ron"]));
    player.waits_for_idle_to_weigh(0.03);
    player.saves("far/idle.ron", &idle_weighing(0.04));
    player.waits_for_idle_to_weigh(0.04);
}

#[test]
fn a_built_in_level_is_watched_once_it_is_saved() {
    let mut player = Player::open("house");
    player.trigger(LevelEdit::Tweak(Tweak::Weight {
        whose: MindKind::Unit,
        goal: "idle".to_owned(),
        weight: 0.03,
    }));
    player.trigger(SaveLevel);
    player.wait(0.4);
    let path = player.edits().file_path().unwrap().to_owned();
    save(
        &path,
        &std::fs::read_to_string(&path)
            .unwrap()
            .replace("0.03", "0.04"),
    );
    player.waits_for_idle_to_weigh(0.04);
}
