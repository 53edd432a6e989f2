//! The scores of the last minute, read from the keyframes, and the switches of goal, from the
//! records.

use ironwill_egui::Scores;
use ironwill_engine::{Game, History, Record, Snapshot, UnitEvent};
use ironwill_level::Level;
use ironwill_mind::{GoalId, Mind, Names};
use ironwill_rules::{Holder, MindKind, Thing, Tick};

fn goals_of(holder: Holder, level: &Level) -> &Names<GoalId> {
    level.rules.of(MindKind::of(holder)).goals()
}

/// The history offers no past minds of buildings.
fn past_minds(history: &History, holder: Holder, from: Tick) -> Vec<(&Snapshot, &Mind)> {
    match holder {
        Holder::Thing(Thing::Unit(id)) => history.minds_of(id, from).collect(),
        Holder::Thing(_) => Vec::new(),
        Holder::Squad(id) => history.minds_of_squad(id, from).collect(),
        Holder::Team(id) => history.minds_of_commander(id, from).collect(),
    }
}

/// The goal that `holder` switched to in `record`, if any.
fn new_goal(game: &Game, holder: Holder, record: &Record) -> Option<GoalId> {
    let what: &UnitEvent = match (holder, &record.what) {
        (Holder::Thing(Thing::Unit(id)), what) if record.unit == id => what,
        (Holder::Squad(id), UnitEvent::InSquad(name, what)) if *name == game.squad(id)?.name => {
            what
        }
        (Holder::Team(id), UnitEvent::InCommand(what))
            if game.unit(record.unit)?.unit.team == id =>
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

pub(super) fn scores(history: &History, holder: Holder, mind: &Mind) -> Scores {
    let game = history.game();
    let from = Tick::at((game.tick().seconds() - Scores::SECONDS).max(0.0));
    let mut scores = Scores::default();
    let mut add = |tick: Tick, level: &Level, mind: &Mind| {
        let goals = goals_of(holder, level);
        scores.add_ranking(
            tick.seconds(),
            mind.ranking()
                .iter()
                .map(|ranked| (&goals[ranked.goal], ranked.score)),
        );
    };
    for (keyframe, mind) in past_minds(history, holder, from) {
        add(keyframe.tick(), keyframe.level(), mind);
    }
    add(game.tick(), game.level(), mind);
    for (tick, goal) in switches(history, holder, from) {
        scores.add_switch(tick.seconds(), goal);
    }
    scores
}

fn switches(history: &History, holder: Holder, from: Tick) -> Vec<(Tick, &str)> {
    let game = history.game();
    let first = history
        .records()
        .partition_point(|record| record.tick < from);
    let recent = history
        .records()
        .range(first..)
        .take_while(|record| record.tick < game.tick());
    let switch = |record: &Record| {
        let goal = new_goal(game, holder, record)?;
        Some((
            record.tick,
            goals_of(holder, history.level_at(record.tick)).name(goal)?,
        ))
    };
    recent.filter_map(switch).collect()
}
