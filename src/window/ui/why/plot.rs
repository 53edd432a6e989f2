//! The scores of the last minute, read from the keyframes, with each switch of goal marked.

use std::collections::BTreeMap;

use bevy_egui::egui::Ui;
use egui_plot::{Line, LineStyle, Plot, VLine};
use ironwill_mind::{Mind, Names, Rules};
use ironwill_sim::{GoalId, Happening, Level, Tick, Whose};

use super::Question;
use crate::window::{Screen, theme};

const SECONDS: f64 = 60.0;

pub fn show<V>(ui: &mut Ui, screen: &Screen, question: &Question, rules: &Rules<V>, mind: &Mind) {
    let (history, game) = (&screen.session.history, screen.session.game());
    let (now, view) = (game.tick().seconds(), screen.selection.focus(game));
    let from = Tick::at((now - SECONDS).max(0.0));
    let squad = view.and_then(|view| view.squad());
    let team = screen.interface.mind.commander(game).map(|commander| commander.team);
    let minds: Vec<_> = match (question.whose, view, squad, team) {
        (Whose::Units, Some(view), ..) => history.minds_of(view.unit.id, from).collect(),
        (Whose::Squads, _, Some(squad), _) => history.minds_of_squad(squad.id, from).collect(),
        (Whose::Commanders, .., Some(team)) => history.minds_of_commander(team, from).collect(),
        _ => return,
    };
    let past =
        minds.into_iter().map(|(keyframe, mind)| (keyframe.tick(), goals(keyframe.level(), question.whose), mind));
    let mut series: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    for (tick, names, mind) in past.chain([(game.tick(), rules.goals(), mind)]) {
        mind.ranking().iter().for_each(|ranked| {
            series.entry(&names[ranked.goal]).or_default().push([tick.seconds(), ranked.score.into()])
        });
    }
    let recent = history
        .records()
        .range(history.records().partition_point(|record| record.tick < from)..)
        .take_while(|record| record.tick < game.tick());
    let switches = recent.filter_map(|record| {
        let what = match (&record.what, question.whose) {
            (what, Whose::Units) if record.unit == view?.unit.id => what,
            (Happening::InSquad(name, what), Whose::Squads) if *name == squad?.name => what,
            (Happening::InCommand(what), Whose::Commanders) if game.unit(record.unit)?.unit.team == team? => what,
            _ => return None,
        };
        let Happening::Goal(goal) = *what else { return None };
        Some((record.tick, goals(history.level_at(record.tick), question.whose).name(goal)?))
    });
    let plot = Plot::new("scores")
        .height(110.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_grid(false);
    plot.include_x(from.seconds()).include_x(now).include_y(0.0).include_y(1.0).show(ui, |plot| {
        for (tick, goal) in switches {
            plot.vline(VLine::new(goal, tick.seconds()).color(theme::goal(goal)).style(LineStyle::dashed_dense()));
        }
        for (goal, points) in series
            .into_iter()
            .filter(|(goal, points)| *goal == question.goal || points.iter().any(|point| point[1] > 0.02))
        {
            plot.line(Line::new(goal, points).color(theme::goal(goal)).width(if goal == question.goal {
                2.5
            } else {
                1.0
            }));
        }
    });
}

fn goals(level: &Level, whose: Whose) -> &Names<GoalId> {
    match whose {
        Whose::Squads => level.rules.squads.goals(),
        Whose::Commanders => level.rules.command.goals(),
        _ => level.rules.mind.goals(),
    }
}
