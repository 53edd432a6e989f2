//! With no active tool, a click or a box selects, and the thing under the pointer has a tooltip.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Color32, Rect, Stroke, StrokeKind};
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{TeamId, Thing, UnitId};

use super::ring::RightPress;
use super::{ActiveTool, DragStart, PointerSet, RightClick};
use crate::frame::MapUi;
use crate::look::layout::is_compact;
use crate::look::widgets::title;
use crate::session::Session;
use crate::view::{FogOfWar, MapResponse, Selection, View, thing_at};

/// Points by which a click can miss a unit.
const CLICK_TOLERANCE: f32 = 7.0;
const TAP_TOLERANCE: f32 = 22.0;

pub(super) fn plugin(app: &mut App) {
    // On a touch screen a drag moves the view, and nothing hovers.
    let with_mouse = (drag_box, describe_hovered)
        .chain()
        .run_if(|ui: Res<MapUi>| !is_compact(&ui));
    let steps = (click, with_mouse)
        .chain()
        .run_if(|active_tool: Res<ActiveTool>| active_tool.tool().is_none());
    app.add_systems(EguiPrimaryContextPass, steps.in_set(PointerSet::Select));
}

fn hovered_thing(
    map: &MapResponse,
    game: &Game,
    view: &View,
    fog: &FogOfWar,
    tolerance: f32,
) -> Option<Thing> {
    let pointer = map.pointer().filter(|_| map.hovered() || map.clicked())?;
    thing_at(game, fog, view.to_world(pointer), tolerance / view.zoom())
}

fn click(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
    mut selection: ResMut<Selection>,
    mut commands: Commands,
) {
    if !map.clicked() {
        return;
    }
    let game = session.game();
    let modifiers = ui.input(|input| input.modifiers);
    let tolerance = if is_compact(&ui) {
        TAP_TOLERANCE
    } else {
        CLICK_TOLERANCE
    };
    // A touch screen has no right button, so a tap on the ground stands for it.
    let gives_order =
        is_compact(&ui) && game.level().puzzle.is_none() && !selection.commanded(game).is_empty();
    match hovered_thing(&map, game, &view, &fog, tolerance) {
        Some(Thing::Unit(id)) if modifiers.shift => selection.toggle(id),
        Some(Thing::Unit(id)) if modifiers.command || map.double_clicked() => {
            selection.select(with_similar_units(game, &view, id, modifiers.command));
        }
        Some(Thing::Unit(id)) => selection.select([id]),
        Some(Thing::Building(id)) => selection.select_building(id),
        _ if gives_order && let Some(pointer) = map.pointer() => commands.trigger(RightClick {
            at: view.to_world(pointer),
            modifiers,
        }),
        _ if modifiers.shift => {}
        _ => selection.clear(),
    }
}

/// The unit, followed by its squad if `wants_squad` and it has one, or else by all units of its
/// kind on screen.
fn with_similar_units(game: &Game, view: &View, id: UnitId, wants_squad: bool) -> Vec<UnitId> {
    let Some(clicked) = game.unit(id) else {
        return vec![id];
    };
    let is_similar = |other: &UnitView| {
        if wants_squad && clicked.unit.squad.is_some() {
            return other.unit.squad == clicked.unit.squad;
        }
        other.unit.kind == clicked.unit.kind
            && other.unit.team == clicked.unit.team
            && view.shows(other.body.at, 0.0)
    };
    let similar = game
        .units()
        .filter(|other| other.is_alive() && other.unit.id != id && is_similar(other));
    [id].into_iter()
        .chain(similar.map(|other| other.unit.id))
        .collect()
}

fn drag_box(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
    mut drag_start: ResMut<DragStart>,
    mut selection: ResMut<Selection>,
) {
    let Some(pointer) = map.pointer_anywhere() else {
        return;
    };
    let Some(corner) = drag_start.track(&map) else {
        return;
    };
    let area = Rect::from_two_pos(corner, pointer);
    if map.dragged() {
        ui.painter().rect(
            area,
            0,
            Color32::from_white_alpha(14),
            Stroke::new(1.0, Color32::WHITE),
            StrokeKind::Inside,
        );
        return;
    }
    drag_start.clear();
    let is_boxed = |unit: &UnitView| {
        area.expand(CLICK_TOLERANCE)
            .contains(view.to_screen(unit.body.at))
    };
    let seen = session
        .game()
        .units()
        .filter(|unit| unit.is_alive() && fog.reveals(Thing::Unit(unit.unit.id)));
    let (own, others): (Vec<_>, Vec<_>) = seen
        .filter(is_boxed)
        .partition(|unit| unit.unit.team == TeamId::PLAYER);
    // Enemies can be selected, to read their minds, but only when none of the player's is in the
    // box.
    let boxed = if own.is_empty() { others } else { own };
    let kept = if ui.input(|input| input.modifiers.shift) {
        selection.units().to_vec()
    } else {
        Vec::new()
    };
    let new = boxed
        .iter()
        .map(|unit| unit.unit.id)
        .filter(|id| !kept.contains(id));
    selection.select(kept.iter().copied().chain(new));
}

fn describe_hovered(
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
    right_press: Res<RightPress>,
) {
    if !right_press.is_held()
        && let Some(thing) = hovered_thing(&map, session.game(), &view, &fog, CLICK_TOLERANCE)
        && let Some(text) = describe(session.game(), thing)
    {
        (**map).clone().on_hover_text_at_pointer(text);
    }
}

fn describe(game: &Game, thing: Thing) -> Option<String> {
    let teams = &game.level().team_names;
    let names = &game.level().rules.names;
    match thing {
        Thing::Unit(id) => {
            let view = game.unit(id)?;
            let unit = view.unit;
            Some(format!(
                "{}: {} {}\n{}",
                unit.name,
                &teams[unit.team],
                &names.kinds[unit.kind],
                view.goal()?
            ))
        }
        Thing::Building(id) => {
            let building = &game.buildings()[id];
            let team = title(&teams[building.team]);
            let mut text = format!(
                "{team} {}, {:.0}%",
                &names.buildings[building.kind],
                building.health * 100.0
            );
            for &(resource, amount) in building.needs.iter().filter(|(_, amount)| *amount > 0) {
                text += &format!("\nneeds {amount} {}", &names.resources[resource]);
            }
            Some(text)
        }
        Thing::Deposit(id) => {
            let deposit = &game.deposits()[id];
            Some(format!(
                "{} {}",
                deposit.amount, &names.resources[deposit.resource]
            ))
        }
        _ => None,
    }
}
