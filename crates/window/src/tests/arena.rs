//! The ladder, and challenges between two players.

use bevy_egui::egui::{Event, Key};

use super::Player;
use crate::settings::Settings;

fn against_the_first_boss() -> Player {
    let mut player = Player::at_menu(tempfile::tempdir().unwrap());
    player.click("Arena");
    player.click("Fight");
    player.waits_to_see("Against Bull");
    player
}

impl Player {
    /// The wins of a verdict that has been asked for.
    fn wins(&mut self) -> u32 {
        self.waits_to_see("You won ");
        let text = self.all_text();
        text.split("You won ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    }

    fn send_challenge(&mut self, button: &str) -> String {
        self.click(button);
        self.wait(0.2);
        self.click("Copy the link");
        self.clipboard()
    }
}

#[test]
fn a_win_unlocks_a_goal_a_loss_can_be_watched_and_a_mind_is_there_on_coming_back() {
    let mut player = against_the_first_boss();
    player.click("Play 20 games");
    assert_eq!(player.wins(), 20);
    player.click("On to Sparks");
    player.waits_to_see("Against Sparks");
    player.click("Play 20 games");
    assert!(player.wins() < 10);
    player.click("Watch a loss");
    (0..3).for_each(|_| player.key(Key::Plus));
    player.waits_to_see("This game is theirs");
    player.sees("caught together by blasts");

    player.click("+ Add a goal");
    assert!(!player.all_text().contains("A NEW GOAL") && !player.all_text().contains("Fall back"));
    player.pick("dodge", "Dodge");
    player.waits_to_see("Size: 1 of");
    player.click("Play 20 games");
    assert!(player.wins() >= 13);
    assert_eq!(
        player
            .resource::<Settings>()
            .arena
            .best("sparks")
            .unwrap()
            .size,
        Some(1)
    );

    player.click("On to Limpet");
    player.click("Menu");
    player.click("Arena");
    player.wait(0.2);
    let sparks = player.find("2. Sparks").center().y;
    let buttons = player
        .texts
        .iter()
        .filter(|(text, rect)| text == "Fight" && rect.bottom() > sparks);
    player.click_at(
        buttons
            .map(|(_, rect)| rect.center())
            .min_by(|a, b| a.y.total_cmp(&b.y))
            .unwrap(),
    );
    player.waits_to_see("Size: 1 of");
    player.sees("Against Sparks");
}

#[test]
fn a_hint_is_offered_after_two_lost_verdicts() {
    let mut player = against_the_first_boss();
    player.click("Play 20 games");
    player.wins();
    player.click("On to Sparks");
    player.waits_to_see("Against Sparks");
    player.click("Play 20 games");
    let first = player.wins();
    assert!(!player.all_text().contains("Hint"));
    player.trigger(crate::arena::PlayVerdict);
    player.waits_to_see(&format!("The try before won {first}."));
    player.click("Hint");
    player.sees("lands at their feet");
}

#[test]
fn their_mind_can_be_read_and_not_changed() {
    let mut player = against_the_first_boss();
    player.click("Read their mind");
    player.click("Charge");
    player.click("Remove");
    player.sees("but not change it");
    assert!(!player.edits().is_unsaved());
}

#[test]
fn a_challenge_goes_to_a_friend_and_back_and_both_see_the_same_games() {
    let mut ada = against_the_first_boss();
    ada.click("Play 20 games");
    ada.wins();
    let mut bo = Player::at_menu(tempfile::tempdir().unwrap());
    bo.frame([Event::Paste(ada.send_challenge("Challenge a friend"))]);
    let bos_wins = bo.wins();
    assert_eq!(bo.resource::<Settings>().arena.rivals().len(), 1);

    ada.frame([Event::Paste(bo.send_challenge("Send a challenge"))]);
    ada.waits_to_see("Against A stranger");
    assert_eq!(ada.wins(), 20 - bos_wins);
    ada.click("Menu");
    ada.click("Arena");
    ada.sees("A stranger");
}

#[test]
fn stored_progress_opens_with_its_records_and_rivals() {
    let folder = tempfile::tempdir().unwrap();
    let stored = include_str!("../../../../tests/stored/3/settings.ron");
    std::fs::write(folder.path().join("settings.ron"), stored).unwrap();
    let mut player = Player::at_menu(folder);
    let arena = &player.resource::<Settings>().arena;
    let [bull, sparks] = ["bull", "sparks"].map(|boss| arena.best(boss).unwrap());
    assert_eq!(
        (bull.won, bull.seconds, bull.size),
        (20, Some(14.5), Some(0))
    );
    assert_eq!((sparks.won, sparks.is_won()), (3, false));
    assert_eq!(
        (&*arena.name, arena.last_mind("fight")),
        ("Ada", Some("()"))
    );
    player.click("Arena");
    player.sees("Zoë");
}
