//! Words and marks over the map: refusals, call-outs, goal labels and the order marker.

use bevy_egui::egui::{Stroke, Ui, vec2};
use ironwill_sim::{TeamId, Thing, UnitView, Vec2};

use super::widgets::tag;
use crate::window::layers::Layer;
use crate::window::{Screen, theme};

const MOST_LABELS: usize = 80;
const MOST_CALL_OUTS: usize = 12;
const MARKER_SECONDS: f64 = 0.6;

pub fn show(ui: &Ui, screen: &Screen) {
    let (game, view, painter) = (screen.session.game(), &screen.view, ui.painter());
    let above = |unit: &UnitView| view.to_screen(screen.session.position(unit)) - vec2(0.0, view.zoom * 0.8 + 3.0);
    let believer = screen.believer();
    let shown = |unit: &UnitView| {
        unit.is_alive()
            && view.shows(unit.body.at, 0.0)
            && screen.is_known(Thing::Unit(unit.unit.id))
            && believer.is_none_or(|believer| believer.unit.team == unit.unit.team)
    };
    let taken = &mut Vec::new();

    let own = game.units().filter(|unit| unit.unit.team == TeamId::PLAYER && shown(unit));
    for (unit, why) in own.filter_map(|unit| Some((unit, unit.refusal()?))).take(MOST_LABELS) {
        tag(painter, above(&unit), &format!("Refuses: {why}"), (theme::INK, theme::BAD), taken);
    }
    let speakers = screen
        .session
        .news
        .call_outs
        .iter()
        .filter_map(|(&id, (words, _))| Some((game.unit(id).filter(shown)?, words)));
    let mut said: Vec<(&String, Vec2)> = Vec::new();
    for (unit, words) in speakers {
        // One voice is enough for neighbours who say the same.
        if said.len() == MOST_CALL_OUTS
            || said.iter().any(|&(other, at)| other == words && at.distance(unit.body.at) < 6.0)
        {
            continue;
        }
        said.push((words, unit.body.at));
        tag(
            painter,
            above(&unit),
            words,
            (theme::INK, theme::lighter(theme::team(game.level(), unit.unit.team), 0.75)),
            taken,
        );
    }
    if screen.layers.shows(Layer::Labels) {
        let mut labelled: Vec<(String, Vec2)> = Vec::new();
        for unit in screen.selection.covered(game).into_iter().filter(shown).take(MOST_LABELS) {
            let goal = unit.goal().unwrap_or("idle");
            let text = format!("{goal} › {}", unit.steps_left().next().unwrap_or("…"));
            // Neighbours who do the same share a label, so that an army can be seen under them.
            if labelled.iter().any(|(other, at)| *other == text && at.distance(unit.body.at) < 5.0) {
                continue;
            }
            labelled.push((text.clone(), unit.body.at));
            tag(
                painter,
                above(&unit),
                &text,
                (theme::lighter(theme::goal(goal), 0.3), theme::WELL.gamma_multiply(0.85)),
                taken,
            );
        }
    }
    if let Some((place, since)) = screen.interface.marker {
        let left = (1.0 - (ui.input(|input| input.time) - since) / MARKER_SECONDS).max(0.0) as f32;
        painter.circle_stroke(
            view.to_screen(place),
            4.0 + 14.0 * left,
            Stroke::new(2.5, theme::GOOD.gamma_multiply(left)),
        );
    }
}
