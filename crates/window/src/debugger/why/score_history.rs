//! The scores of the last minute, read from the keyframes, and the switches of goal, from the
//! records.

use ironwill_egui::Scores;
use ironwill_engine::{Game, History, Record, Snapshot, Squad, UnitEvent};
use ironwill_level::Level;
use ironwill_mind::{GoalId, Mind, Names};
use ironwill_rules::{TeamId, Tick, UnitId};

/// The unit, squad or commander that a mind belongs to.
#[derive(Clone, Copy)]
pub(super) enum MindOwner<'a> {
    Unit(UnitId),
    Squad(&'a Squad),
    Commander(TeamId),
}

impl MindOwner<'_> {
    fn goals(self, level: &Level) -> &Names<GoalId> {
        match self {
            Self::Unit(_) => level.rules.mind.goals(),
            Self::Squad(_) => level.rules.squads.goals(),
            Self::Commander(_) => level.rules.command.goals(),
        }
    }

    fn past_minds(self, history: &History, from: Tick) -> Vec<(&Snapshot, &Mind)> {
        match self {
            Self::Unit(id) => history.minds_of(id, from).collect(),
            Self::Squad(squad) => history.minds_of_squad(squad.id, from).collect(),
            Self::Commander(team) => history.minds_of_commander(team, from).collect(),
        }
    }

    /// The goal that this owner switched to in `record`, if any.
    fn new_goal(self, game: &Game, record: &Record) -> Option<GoalId> {
        let what = match (self, &record.what) {
            (Self::Unit(id), what) if record.unit == id => what,
            (Self::Squad(squad), UnitEvent::InSquad(name, what)) if *name == squad.name => what,
            (Self::Commander(team), UnitEvent::InCommand(what))
                if game.unit(record.unit)?.unit.team == team =>
            {
                what
            }
            _ => return None,
        };
        let UnitEvent::Goal(goal) = *what else {
            return None;
        };
        Some(goal)
    }
}

pub(super) fn scores(history: &History, owner: MindOwner, mind: &Mind) -> Scores {
    let game = history.game();
    let from = Tick::at((game.tick().seconds() - Scores::SECONDS).max(0.0));
    let mut scores = Scores::default();
    let mut add = |tick: Tick, level: &Level, mind: &Mind| {
        let goals = owner.goals(level);
        scores.add_ranking(
            tick.seconds(),
            mind.ranking()
                .iter()
                .map(|ranked| (&goals[ranked.goal], ranked.score)),
        );
    };
    for (keyframe, mind) in owner.past_minds(history, from) {
        add(keyframe.tick(), keyframe.level(), mind);
    }
    add(game.tick(), game.level(), mind);
    for (tick, goal) in switches(history, owner, from) {
        scores.add_switch(tick.seconds(), goal);
    }
    scores
}

fn switches<'a>(history: &'a History, owner: MindOwner, from: Tick) -> Vec<(Tick, &'a str)> {
    let game = history.game();
    let first = history
        .records()
        .partition_point(|record| record.tick < from);
    let recent = history
        .records()
        .range(first..)
        .take_while(|record| record.tick < game.tick());
    let switch = |record: &Record| {
        let goal = owner.new_goal(game, record)?;
        Some((
            record.tick,
            owner.goals(history.level_at(record.tick)).name(goal)?,
        ))
    };
    recent.filter_map(switch).collect()
}
