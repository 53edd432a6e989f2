//! Allies, and each team's own way to win.

use ironwill_level::Outcome;
use ironwill_rules::Thing;

use crate::story::{Story, field};

const TEAMS: &str = r#"teams: [(name: "blue"), (name: "green", allies: ["blue"]), (name: "red")],"#;

#[test]
fn allies_leave_each_other_alone_and_share_what_they_see() {
    let units = r#"units: [
        (kind: "attacker", team: "blue", at: (0, 0), name: "ours"), (kind: "harvester", team: "green", at: (2, 0), name: "friend"),
        (kind: "harvester", team: "green", at: (75, 0), name: "far"), (kind: "harvester", team: "red", at: (72, 0), name: "foe", ai: false),
    ]"#;
    let mut story = Story::new(&field(80, 2), &format!("{TEAMS}{units}"));
    story.play(8.0);
    assert_eq!(
        (story.goals("ours"), story.goals("friend")),
        (vec!["idle"], vec!["idle"])
    );
    let known = story.game.teams()[story.unit("ours").unit.team]
        .knowledge
        .contacts()
        .iter()
        .map(|contact| contact.thing);
    assert_eq!(
        known.collect::<Vec<_>>(),
        [Thing::Unit(story.unit("foe").unit.id)]
    );
}

#[test]
fn a_teams_own_win_is_a_win_for_its_allies_and_a_loss_for_its_enemies() {
    for (allies, outcome) in [(r#"["blue"]"#, Outcome::Won), ("[]", Outcome::Lost)] {
        let mut story = Story::new(
            &field(10, 2),
            &format!(
                r#"teams: [(name: "blue"), (name: "green", allies: {allies}, win: [Stock("gold", 8)])],
                buildings: [(kind: "base", team: "green", at: (0, 0))], deposits: [(resource: "gold", at: (6, 0), amount: 8)],
                units: [(kind: "harvester", team: "green", at: (3, 1))]"#
            ),
        );
        assert_eq!(story.game.objectives()[0].words, "green has 8 gold (0 now)");
        assert_eq!(story.play(30.0).game.outcome(), outcome);
    }
}
