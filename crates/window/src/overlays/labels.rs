//! Labels over units: refusals and call-outs, which always show, and squad banners and goals. No
//! label hides a unit or another label.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, FontId, Key, Painter, Rect, vec2};
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{TeamId, Thing};

use super::goal_icons;
use super::tactics::{VisibleSquads, banner};
use crate::feedback::Feedback;
use crate::frame::{MapUi, Pass};
use crate::layers::{AddLayer, Layer, Layers};
use crate::look::theme;
use crate::look::widgets::tag;
use crate::session::{Clock, Session};
use crate::states::Screen;
use crate::view::{FogOfWar, Selection, UnitPosition, UnitPositions, View, Viewpoint};

const LABELS: Layer = Layer {
    name: "Labels",
    key: Key::F2,
    about: "Each unit's goal and action, in words",
    starts_on: false,
};

const MAX_LABELS: usize = 80;
const MIN_ZOOM_FOR_ICONS: f32 = 9.0;
const MAX_CALL_OUTS: usize = 8;
/// With more units than this on screen, only refusals and banners show.
const MAX_UNITS_FOR_LABELS: usize = 300;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(LABELS);
    app.add_systems(
        EguiPrimaryContextPass,
        show_labels
            .run_if(in_state(Screen::Play))
            .in_set(Pass::Labels),
    );
}

/// The labels so far. Neighbours with the same text share one label, so that an army stays visible
/// under them.
#[derive(Default)]
struct PlacedLabels(Vec<(String, Vec2)>);

impl PlacedLabels {
    /// Records `text` and returns true, unless the same text is already within `radius` cells.
    fn add(&mut self, text: &str, at: Vec2, radius: f32) -> bool {
        let is_new = !self
            .0
            .iter()
            .any(|(other, place)| other == text && place.distance(at) < radius);
        if is_new {
            self.0.push((text.to_owned(), at));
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
    feedback: Res<Feedback>,
    layers: Res<Layers>,
    fog: FogOfWar,
    viewpoint: Viewpoint,
    visible_squads: VisibleSquads,
) {
    let game = session.game();
    let believer = viewpoint.viewer();
    let is_shown = |dot: &UnitPosition| {
        dot.is_alive
            && dot.is_revealed
            && view.shows(dot.at, 0.0)
            && believer.is_none_or(|believer| believer.unit.team == dot.team)
    };
    let visible = unit_positions.revealed().filter(|dot| is_shown(dot));
    let mut occupied = Vec::from_iter(visible.map(|dot| sprite_rect(&view, dot.at)));
    let is_crowded = occupied.len() > MAX_UNITS_FOR_LABELS;
    label_control_groups(ui.painter(), game, &view, &unit_positions, is_shown);
    label_buildings(ui.painter(), game, &view, &fog, &viewpoint);
    let above = |unit: &UnitView| {
        view.to_screen(clock.render_time(&session).position(unit))
            - vec2(0.0, view.zoom() * 1.3 + 3.0)
    };
    if !is_crowded && !layers.shows(LABELS) && view.zoom() >= MIN_ZOOM_FOR_ICONS {
        let side = (view.zoom() * 0.6).clamp(13.0, 20.0);
        let is_read = |dot: &UnitPosition| {
            is_shown(dot) && (dot.is_own() || selection.units().contains(&dot.id))
        };
        for unit in unit_positions.units(game, is_read) {
            occupied.extend(
                unit.goal()
                    .map(|goal| goal_icons::paint(ui.painter(), above(&unit), side, goal)),
            );
        }
    }
    let mut label = |unit: &UnitView, text: &str, text_colour, background| {
        let foot = above(unit);
        tag(
            ui.painter(),
            foot,
            text,
            text_colour,
            background,
            &mut occupied,
        );
    };

    let own = unit_positions.units(game, |dot| dot.is_own() && is_shown(dot));
    for (unit, reason) in own
        .filter_map(|unit| Some((unit, unit.refusal()?)))
        .take(MAX_LABELS)
    {
        label(&unit, &format!("Refuses: {reason}"), theme::INK, theme::BAD);
    }

    for (text, unit) in visible_squads
        .squads()
        .filter_map(|squad| banner(game, squad))
    {
        label(&unit, &text, theme::INK, theme::SQUAD);
    }
    if is_crowded {
        return;
    }

    let mut call_outs_shown = PlacedLabels::default();
    let speakers = feedback
        .call_outs()
        .filter(|&(id, _)| unit_positions.get(id).is_some_and(is_shown));
    let speakers = speakers.filter_map(|(id, text)| Some((game.unit(id)?, text)));
    for (unit, text) in speakers
        .filter(|(unit, text)| call_outs_shown.add(text, unit.body.at, 6.0))
        .take(MAX_CALL_OUTS)
    {
        label(
            &unit,
            text,
            theme::INK,
            theme::lighter(theme::team(game.level(), unit.unit.team), 0.75),
        );
    }

    if !layers.shows(LABELS) {
        return;
    }
    let mut labelled = PlacedLabels::default();
    for unit in selection
        .overlay_units(game, &unit_positions, is_shown)
        .take(MAX_LABELS)
    {
        let goal = unit.goal().unwrap_or("idle");
        let text = format!("{goal} › {}", unit.steps_left().next().unwrap_or("…"));
        if labelled.add(&text, unit.body.at, 5.0) {
            label(
                &unit,
                &text,
                theme::lighter(theme::goal(goal), 0.45),
                theme::WELL.gamma_multiply(0.92),
            );
        }
    }
}

/// The part of the screen that a unit at `at` covers.
fn sprite_rect(view: &View, at: Vec2) -> Rect {
    Rect::from_two_pos(
        view.to_screen(at - Vec2::new(0.4, 1.0)),
        view.to_screen(at + 0.4),
    )
}

fn label_control_groups(
    painter: &Painter,
    game: &Game,
    view: &View,
    unit_positions: &UnitPositions,
    is_shown: impl Fn(&UnitPosition) -> bool,
) {
    for (number, group) in game.teams()[TeamId::PLAYER].groups.iter().enumerate() {
        for dot in group
            .iter()
            .filter_map(|&id| unit_positions.get(id))
            .filter(|dot| is_shown(dot))
            .take(MAX_LABELS)
        {
            let at = sprite_rect(view, dot.at).left_bottom() - vec2(3.0, 0.0);
            painter.circle_filled(at, 6.0, theme::INK);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                number,
                FontId::proportional(10.5),
                theme::TEXT,
            );
        }
    }
}

/// Names the buildings that a rule file has coloured, since a colour alone does not say what a
/// building is for.
fn label_buildings(
    painter: &Painter,
    game: &Game,
    view: &View,
    fog: &FogOfWar,
    viewpoint: &Viewpoint,
) {
    let on_screen = game
        .buildings()
        .iter()
        .filter(|(_, building)| view.shows(building.footprint.centre, 0.0));
    for (id, building) in on_screen
        .filter(|(id, building)| building.stands() && viewpoint.shows(Thing::Building(*id)))
    {
        let rules = game.level().rules_of(building.team);
        let kind = rules.building(building.kind);
        if kind.colour.is_some() {
            let held = if fog.knows_state_of(building) && !kind.stores {
                game.goods(id.into())
            } else {
                Vec::new()
            };
            let held = held
                .into_iter()
                .map(|(resource, amount)| format!("{amount} {}", &rules.names.resources[resource]));
            let text = Vec::from_iter(
                [rules.names.buildings[building.kind].to_owned()]
                    .into_iter()
                    .chain(held),
            )
            .join(", ");
            let foot = view
                .to_screen(building.footprint.centre + Vec2::Y * building.footprint.half)
                + vec2(0.0, 18.0 + 0.3 * view.zoom());
            tag(
                painter,
                foot,
                &text,
                theme::TEXT,
                theme::INK.gamma_multiply(0.6),
                &mut Vec::new(),
            );
        }
    }
}
