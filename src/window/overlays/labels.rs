//! Words over units: refusals and call-outs, which always show, banners and goals. None hides a unit or other words.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, FontId, Key, Rect, vec2};
use ironwill_sim::{TeamId, Thing, UnitView};

use super::tactics::{OnStage, banner};
use crate::window::frame::{MapUi, Pass};
use crate::window::layers::{AddLayer, Layer, Layers};
use crate::window::look::theme;
use crate::window::look::widgets::tag;
use crate::window::news::News;
use crate::window::session::{Clock, Session};
use crate::window::states::Screen;
use crate::window::view::{Dot, FogOfWar, Selection, UnitPositions, View, Viewpoint};

const LABELS: Layer = Layer { name: "Labels", key: Key::F2, about: "Each unit's goal and action", starts_on: true };

const MOST_LABELS: usize = 80;
const MOST_CALL_OUTS: usize = 8;
/// With more units than this on screen, only refusals and banners show.
const CROWD: usize = 300;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(LABELS);
    app.add_systems(EguiPrimaryContextPass, show_labels.run_if(in_state(Screen::Play)).in_set(Pass::Labels));
}

/// Neighbours who would have the same words share them, so that an army can be seen under its labels.
#[derive(Default)]
struct Written(Vec<(String, Vec2)>);

impl Written {
    /// Notes the words and returns true, unless they are within `reach` cells already.
    fn add(&mut self, words: &str, at: Vec2, reach: f32) -> bool {
        let is_new = !self.0.iter().any(|(other, place)| other == words && place.distance(at) < reach);
        if is_new {
            self.0.push((words.to_owned(), at));
        }
        is_new
    }
}

pub(super) fn show_labels(
    ui: Res<MapUi>,
    session: Res<Session>,
    clock: Res<Clock>,
    view: Res<View>,
    selection: Res<Selection>,
    unit_positions: Res<UnitPositions>,
    news: Res<News>,
    layers: Res<Layers>,
    fog: FogOfWar,
    viewpoint: Viewpoint,
    stage: OnStage,
) {
    let game = session.game();
    let believer = viewpoint.believer();
    let is_shown = |dot: &Dot| {
        dot.is_alive
            && dot.is_revealed
            && view.shows(dot.at, 0.0)
            && believer.is_none_or(|believer| believer.unit.team == dot.team)
    };
    let figure = |at: Vec2| Rect::from_two_pos(view.to_screen(at - Vec2::new(0.4, 1.0)), view.to_screen(at + 0.4));
    let mut taken = Vec::from_iter(unit_positions.revealed().filter(|dot| is_shown(dot)).map(|dot| figure(dot.at)));
    let is_crowded = taken.len() > CROWD;
    for (number, group) in game.teams()[TeamId::PLAYER].groups.iter().enumerate() {
        for dot in group.iter().filter_map(|&id| unit_positions.dot(id)).filter(|dot| is_shown(dot)).take(MOST_LABELS) {
            let at = figure(dot.at).left_bottom() - vec2(3.0, 0.0);
            ui.painter().circle_filled(at, 6.0, theme::INK);
            ui.painter().text(at, Align2::CENTER_CENTER, number, FontId::proportional(10.5), theme::TEXT);
        }
    }
    // What a building is for cannot be told from a colour that some rule file has given it.
    let on_screen = game.buildings().iter().filter(|(_, building)| view.shows(building.footprint.centre, 0.0));
    for (id, building) in on_screen.filter(|(id, building)| building.stands() && viewpoint.shows(Thing::Building(*id)))
    {
        let rules = game.level().rules_of(building.team);
        let kind = rules.building(building.kind);
        if kind.colour.is_some() {
            let held = if fog.is_watched(building) && !kind.stores { game.goods(id.into()) } else { Vec::new() };
            let held =
                held.into_iter().map(|(resource, amount)| format!("{amount} {}", &rules.names.resources[resource]));
            let words =
                Vec::from_iter([rules.names.buildings[building.kind].to_owned()].into_iter().chain(held)).join(", ");
            let foot = view.to_screen(building.footprint.centre + Vec2::Y * building.footprint.half)
                + vec2(0.0, 18.0 + 0.3 * view.zoom());
            tag(ui.painter(), foot, &words, theme::TEXT, theme::INK.gamma_multiply(0.6), &mut Vec::new());
        }
    }
    let mut label = |unit: &UnitView, text: &str, ink, plate| {
        let foot = view.to_screen(clock.moment(&session).position(unit)) - vec2(0.0, view.zoom() * 1.3 + 3.0);
        tag(ui.painter(), foot, text, ink, plate, &mut taken);
    };

    let own = unit_positions.units(game, |dot| dot.is_own() && is_shown(dot));
    for (unit, why) in own.filter_map(|unit| Some((unit, unit.refusal()?))).take(MOST_LABELS) {
        label(&unit, &format!("Refuses: {why}"), theme::INK, theme::BAD);
    }

    for (words, unit) in stage.squads().filter_map(|squad| banner(game, squad)) {
        label(&unit, &words, theme::INK, theme::SQUAD);
    }
    if is_crowded {
        return;
    }

    let mut said = Written::default();
    let speakers = news.call_outs().filter(|&(id, _)| unit_positions.dot(id).is_some_and(is_shown));
    let speakers = speakers.filter_map(|(id, words)| Some((game.unit(id)?, words)));
    for (unit, words) in speakers.filter(|(unit, words)| said.add(words, unit.body.at, 6.0)).take(MOST_CALL_OUTS) {
        label(&unit, words, theme::INK, theme::lighter(theme::team(game.level(), unit.unit.team), 0.75));
    }

    if !layers.shows(LABELS) {
        return;
    }
    let mut labelled = Written::default();
    for unit in selection.covered(game, &unit_positions, is_shown).take(MOST_LABELS) {
        let goal = unit.goal().unwrap_or("idle");
        let text = format!("{goal} › {}", unit.steps_left().next().unwrap_or("…"));
        if labelled.add(&text, unit.body.at, 5.0) {
            label(&unit, &text, theme::lighter(theme::goal(goal), 0.45), theme::WELL.gamma_multiply(0.92));
        }
    }
}
