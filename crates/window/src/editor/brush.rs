//! The mouse on the editor's map.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{
    Align2, Color32, FontId, Key, PointerButton, Rect, Stroke, StrokeKind, vec2,
};
use ironwill_engine::Game;
use ironwill_level::{Piece, Revision};
use ironwill_map::{Cell, Footprint};
use ironwill_rules::Thing;

use super::{Brush, Editor, is_editing};
use crate::frame::{MapUi, Pass};
use crate::input::pressed;
use crate::look::theme;
use crate::session::{Edits, LevelEdit, Revised, Session};
use crate::view::{FogOfWar, MapResponse, View, thing_at};

const STROKE: &str = "stroke";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(select_placed);
    let steps = (delete_selected, right_click, paint, use_brush, outline).chain();
    app.add_systems(
        EguiPrimaryContextPass,
        steps.run_if(is_editing).in_set(Pass::Pointer),
    );
}

fn pointed_cell(map: &MapResponse, view: &View) -> Option<Cell> {
    Some(Cell::of(view.to_world(map.pointer()?)))
}

/// The cell in which the held button was first pressed.
fn pressed_cell(map: &MapResponse, view: &View) -> Option<Cell> {
    Some(Cell::of(view.to_world(
        map.ctx.input(|input| input.pointer.press_origin())?,
    )))
}

fn thing_in_cell(game: &Game, fog: &FogOfWar, cell: Cell) -> Option<Thing> {
    let pickup = || {
        game.pickups()
            .iter()
            .find(|(_, pickup)| pickup.at == cell)
            .map(|(id, _)| Thing::Pickup(id))
    };
    thing_at(game, fog, cell.centre(), 0.1).or_else(pickup)
}

fn delete_selected(ui: Res<MapUi>, mut editor: ResMut<Editor>, mut commands: Commands) {
    if pressed(&ui, Key::Delete)
        && let Some(thing) = editor.selected.take()
    {
        commands.trigger(LevelEdit::Revise(Revision::Remove(thing)));
    }
}

/// A right click removes a thing, or one unit of a counted group, or else switches to the select
/// brush.
fn right_click(
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
    mut editor: ResMut<Editor>,
    mut commands: Commands,
) {
    let Some(cell) = pointed_cell(&map, &view).filter(|_| map.secondary_clicked()) else {
        return;
    };
    match thing_in_cell(session.game(), &fog, cell) {
        Some(thing) if editor.brush != Brush::Route => {
            editor.selected = None;
            let game = session.game();
            let remaining = thing.unit().map_or(0, |_| {
                game.level()
                    .entry_of(game.name_of(thing))
                    .len()
                    .saturating_sub(1)
            });
            let revision = if remaining > 0 {
                Revision::Quantity(thing, remaining as u32)
            } else {
                Revision::Remove(thing)
            };
            commands.trigger(LevelEdit::Revise(revision));
        }
        _ => editor.brush = Brush::Select,
    }
}

fn paint(
    map: Res<MapResponse>,
    view: Res<View>,
    editor: Res<Editor>,
    mut edits: ResMut<Edits>,
    mut last_painted: Local<Option<Cell>>,
    mut commands: Commands,
) {
    if !map.is_pointer_button_down_on() && !map.drag_stopped() {
        *last_painted = None;
        edits.bypass_change_detection().end_gesture(STROKE);
    }
    let Brush::Paint(terrain) = editor.brush else {
        return;
    };
    let Some(cell) = pointed_cell(&map, &view) else {
        return;
    };
    if !(map.clicked()
        || map.dragged_by(PointerButton::Primary)
        || map.drag_stopped_by(PointerButton::Primary))
    {
        return;
    }
    let from = last_painted
        .replace(cell)
        .or_else(|| pressed_cell(&map, &view))
        .unwrap_or(cell);
    let ground = &edits.level().map;
    let needs_paint = |&cell: &Cell| ground.contains(cell) && ground.terrain(cell) != terrain;
    let cells: Vec<Cell> = stroke_cells(from, cell, editor.radius)
        .filter(needs_paint)
        .collect();
    if !cells.is_empty() {
        commands.trigger(LevelEdit::InGesture(
            STROKE,
            Revision::Paint(cells, terrain),
        ));
    }
}

/// The cells within `radius` of a line. Some come more than once.
fn stroke_cells(from: Cell, to: Cell, radius: i32) -> impl Iterator<Item = Cell> {
    let steps = (from.centre().distance(to.centre()) * 2.0) as i32 + 1;
    let line =
        (0..=steps).map(move |step| from.centre().lerp(to.centre(), step as f32 / steps as f32));
    line.flat_map(move |point| Footprint::point(point).cells(radius))
}

fn use_brush(
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    fog: FogOfWar,
    mut editor: ResMut<Editor>,
    mut commands: Commands,
) {
    let Some(cell) = pointed_cell(&map, &view) else {
        return;
    };
    let game = session.game();
    let dropped = map.drag_stopped_by(PointerButton::Primary);
    let mut revise = |revision| commands.trigger(LevelEdit::Revise(revision));
    match editor.brush {
        Brush::Place(piece) if map.clicked() || dropped => revise(Revision::Add(piece, cell)),
        Brush::Route if map.clicked() => {
            if let Some(unit) = editor
                .selected
                .and_then(Thing::unit)
                .and_then(|id| game.unit(id))
            {
                revise(Revision::Route(
                    unit.unit.id,
                    [&unit.unit.route[..], &[cell]].concat(),
                ));
            }
        }
        Brush::Select if map.clicked() || map.drag_started_by(PointerButton::Primary) => {
            editor.selected = thing_in_cell(game, &fog, pressed_cell(&map, &view).unwrap_or(cell));
        }
        Brush::Select if dropped => {
            if let Some(thing) = editor.selected {
                revise(Revision::Move(thing, cell));
            }
        }
        _ => {}
    }
}

fn select_placed(
    revised: On<Revised>,
    session: Res<Session>,
    fog: FogOfWar,
    mut editor: ResMut<Editor>,
) {
    if let Revision::Add(_, cell) = revised.0 {
        editor.selected = thing_in_cell(session.game(), &fog, cell);
    }
}

/// Outlines what the brush would cover, and shows the cell's coordinates.
fn outline(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    edits: Res<Edits>,
    view: Res<View>,
    editor: Res<Editor>,
) {
    let level = edits.level();
    let Some(cell) = pointed_cell(&map, &view).filter(|&cell| level.map.contains(cell)) else {
        return;
    };
    let Footprint { centre, half } = match editor.brush {
        Brush::Paint(_) => Footprint {
            centre: cell.centre(),
            half: editor.radius as f32 + 0.5,
        },
        Brush::Place(Piece::Building(kind, _)) => {
            Footprint::square(cell, level.rules.building(kind).size)
        }
        _ => Footprint::square(cell, 1),
    };
    let area = Rect::from_two_pos(view.to_screen(centre - half), view.to_screen(centre + half));
    ui.painter().rect_stroke(
        area,
        2,
        Stroke::new(1.5, Color32::WHITE),
        StrokeKind::Inside,
    );
    let corner = ui.max_rect().left_bottom() + vec2(6.0, -4.0);
    ui.painter().text(
        corner,
        Align2::LEFT_BOTTOM,
        cell,
        FontId::proportional(12.5),
        theme::TEXT,
    );
}
