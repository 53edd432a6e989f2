//! The scores of the last minute, read from the keyframes, with each switch of goal marked.

use std::collections::BTreeMap;

use bevy_egui::egui::Ui;
use egui_plot::{Line, LineStyle, Plot, VLine};
use ironwill_mind::{Mind, Names};
use ironwill_sim::{Game, GoalId, Happening, History, Level, Record, Snapshot, Squad, TeamId, Tick, UnitId};

use crate::window::look::theme;

const SECONDS: f64 = 60.0;
/// A goal that never scored more is left out, unless it is the one asked about.
const LEAST_SCORE: f64 = 0.02;

/// Whoever has the mind.
#[derive(Clone, Copy)]
pub(super) enum Thinker<'a> {
    Unit(UnitId),
    Squad(&'a Squad),
    Commander(TeamId),
}

impl Thinker<'_> {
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

    /// The goal that it took up in `record`.
    fn new_goal(self, game: &Game, record: &Record) -> Option<GoalId> {
        let what = match (self, &record.what) {
            (Self::Unit(id), what) if record.unit == id => what,
            (Self::Squad(squad), Happening::InSquad(name, what)) if *name == squad.name => what,
            (Self::Commander(team), Happening::InCommand(what)) if game.unit(record.unit)?.unit.team == team => what,
            _ => return None,
        };
        let Happening::Goal(goal) = *what else { return None };
        Some(goal)
    }
}

pub(super) fn show(ui: &mut Ui, history: &History, thinker: Thinker, mind: &Mind, asked: &str) {
    let now = history.game().tick().seconds();
    let from = Tick::at((now - SECONDS).max(0.0));
    let plot = Plot::new("scores")
        .height(110.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_grid(false)
        .include_x(from.seconds())
        .include_x(now.max(SECONDS / 6.0))
        .include_y(0.0)
        .include_y(1.0);
    plot.show(ui, |plot| {
        for (tick, goal) in switches(history, thinker, from) {
            plot.vline(VLine::new(goal, tick.seconds()).color(theme::goal(goal)).style(LineStyle::dashed_dense()));
        }
        for (goal, points) in scores(history, thinker, mind, from) {
            if goal == asked || points.iter().any(|&[_, score]| score > LEAST_SCORE) {
                let width = if goal == asked { 2.5 } else { 1.0 };
                plot.line(Line::new(goal, points).color(theme::goal(goal)).width(width));
            }
        }
    });
}

/// For each goal, its seconds and scores.
fn scores<'a>(history: &'a History, thinker: Thinker, mind: &Mind, from: Tick) -> BTreeMap<&'a str, Vec<[f64; 2]>> {
    let mut series: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    let mut add = |tick: Tick, level: &'a Level, mind: &Mind| {
        for ranked in mind.ranking() {
            let goal = &thinker.goals(level)[ranked.goal];
            series.entry(goal).or_default().push([tick.seconds(), ranked.score.into()]);
        }
    };
    for (keyframe, mind) in thinker.past_minds(history, from) {
        add(keyframe.tick(), keyframe.level(), mind);
    }
    add(history.game().tick(), history.game().level(), mind);
    series
}

fn switches<'a>(history: &'a History, thinker: Thinker, from: Tick) -> Vec<(Tick, &'a str)> {
    let game = history.game();
    let first = history.records().partition_point(|record| record.tick < from);
    let recent = history.records().range(first..).take_while(|record| record.tick < game.tick());
    let switch = |record: &Record| {
        let goal = thinker.new_goal(game, record)?;
        Some((record.tick, thinker.goals(history.level_at(record.tick)).name(goal)?))
    };
    recent.filter_map(switch).collect()
}
