//! The scores of the last minute, read from the keyframes, with each switch of goal marked.

use std::collections::BTreeMap;

use bevy_egui::egui::Ui;
use egui_plot::{Line, LineStyle, Plot, VLine};
use ironwill_mind::{Mind, Rules};
use ironwill_sim::{Happening, Tick};

use super::Question;
use crate::window::{Screen, theme};

const SECONDS: f64 = 60.0;

pub fn show<V>(ui: &mut Ui, screen: &Screen, question: &Question, rules: &Rules<V>, mind: &Mind) {
    let (history, game) = (&screen.session.history, screen.session.game());
    let Some(view) = screen.selection.focus(game) else { return };
    let (now, squad) = (game.tick().seconds(), view.squad().filter(|_| question.of_squad));
    let from = Tick::at((now - SECONDS).max(0.0));
    let past: Vec<_> = match squad {
        Some(squad) => history
            .minds_of_squad(squad.id, from)
            .map(|(keyframe, mind)| (keyframe.tick(), keyframe.level().rules.squads.goals(), mind))
            .collect(),
        None => history
            .minds_of(view.unit.id, from)
            .map(|(keyframe, mind)| (keyframe.tick(), keyframe.level().rules.mind.goals(), mind))
            .collect(),
    };
    let mut series: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    for (tick, names, mind) in past.into_iter().chain([(game.tick(), rules.goals(), mind)]) {
        mind.ranking().iter().for_each(|ranked| {
            series.entry(&names[ranked.goal]).or_default().push([tick.seconds(), ranked.score.into()])
        });
    }
    let recent = history
        .records()
        .range(history.records().partition_point(|record| record.tick < from)..)
        .take_while(|record| record.tick < game.tick());
    let switches = recent.filter_map(|record| match (&record.what, squad) {
        (Happening::Goal(goal), None) if record.unit == view.unit.id => {
            Some((record.tick, history.level_at(record.tick).rules.mind.goals().name(*goal)?))
        }
        (Happening::InSquad(name, what), Some(squad))
            if *name == squad.name
                && let Happening::Goal(goal) = **what =>
        {
            Some((record.tick, history.level_at(record.tick).rules.squads.goals().name(goal)?))
        }
        _ => None,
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
