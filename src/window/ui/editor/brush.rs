//! The mouse on the editor's map, and the warnings that are marked on it.

use bevy_egui::egui::{
    Align2, Color32, FontId, Key, PointerButton, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2,
};
use ironwill_sim::{Cell, Footprint, Piece, Revision, Terrain, Thing};

use super::revise;
use crate::window::ui::keys::pressed;
use crate::window::ui::orders::thing_at;
use crate::window::ui::pointer::move_view;
use crate::window::ui::widgets::tag;
use crate::window::{Screen, theme};

/// What the left button does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Brush {
    #[default]
    Select,
    Paint(Terrain),
    Place(Piece),
    /// Adds points to the selected unit's route.
    Route,
}

pub fn map(ui: &mut Ui, screen: &mut Screen) {
    let response = ui.interact(ui.max_rect(), "map".into(), Sense::CLICK | Sense::DRAG);
    if let Some(thing) = screen.interface.editor.selected.take_if(|_| pressed(ui, Key::Delete)) {
        revise(screen, &Revision::Remove(thing));
    }
    if !response.is_pointer_button_down_on() && !response.drag_stopped() {
        screen.interface.editor.stroke = None;
    }
    if let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) {
        move_view(ui, &response, pointer, screen);
        let cell = Cell::of(screen.view.to_world(pointer));
        if response.secondary_clicked() {
            right_click(screen, cell);
        } else {
            use_brush(ui, &response, screen, cell);
        }
        outline(ui, screen, cell);
    }
    warnings(ui, screen, &response);
}

fn thing_on(screen: &Screen, cell: Cell) -> Option<Thing> {
    let pickup = || {
        screen.session.game().pickups().iter().find(|(_, pickup)| pickup.at == cell).map(|(id, _)| Thing::Pickup(id))
    };
    thing_at(screen, cell.centre(), 0.1).or_else(pickup)
}

fn right_click(screen: &mut Screen, cell: Cell) {
    match (screen.interface.editor.brush, thing_on(screen, cell)) {
        (Brush::Route, _) | (_, None) => screen.interface.editor.brush = Brush::Select,
        (_, Some(thing)) => {
            screen.interface.editor.selected = None;
            revise(screen, &Revision::Remove(thing));
        }
    }
}

fn use_brush(ui: &Ui, response: &Response, screen: &mut Screen, cell: Cell) {
    let origin =
        ui.input(|input| input.pointer.press_origin()).map_or(cell, |origin| Cell::of(screen.view.to_world(origin)));
    let (dragged, dropped) =
        (response.dragged_by(PointerButton::Primary), response.drag_stopped_by(PointerButton::Primary));
    let editor = &screen.interface.editor;
    match editor.brush {
        Brush::Paint(terrain) if response.clicked() || dragged || dropped => {
            let (from, begun) = editor.stroke.unwrap_or((origin, false));
            let steps = (from.centre().distance(cell.centre()) * 2.0) as i32 + 1;
            let line = (0..=steps).map(|step| from.centre().lerp(cell.centre(), step as f32 / steps as f32));
            let map = &screen.session.game().level().map;
            let cells = line.flat_map(|point| Footprint::point(point).cells(editor.reach));
            let cells: Vec<Cell> = cells.filter(|&cell| map.contains(cell) && map.terrain(cell) != terrain).collect();
            screen.interface.editor.stroke = Some((cell, begun));
            if !cells.is_empty() {
                revise(screen, &Revision::Paint(cells, terrain));
            }
        }
        Brush::Place(piece) if response.clicked() || dropped => {
            let added = revise(screen, &Revision::Add(piece, cell));
            screen.interface.editor.selected =
                if added { thing_on(screen, cell) } else { screen.interface.editor.selected };
        }
        Brush::Route if response.clicked() => {
            if let Some(view) = editor.selected.and_then(Thing::unit).and_then(|id| screen.session.game().unit(id)) {
                revise(screen, &Revision::Route(view.unit.id, [&view.unit.route[..], &[cell]].concat()));
            }
        }
        Brush::Select if response.clicked() || response.drag_started_by(PointerButton::Primary) => {
            screen.interface.editor.selected = thing_on(screen, origin);
        }
        Brush::Select if dropped => {
            if let Some(thing) = editor.selected {
                revise(screen, &Revision::Move(thing, cell));
            }
        }
        _ => {}
    }
}

fn outline(ui: &Ui, screen: &Screen, cell: Cell) {
    let (editor, level, view) = (&screen.interface.editor, screen.session.game().level(), &screen.view);
    let Footprint { centre, half } = match editor.brush {
        _ if !level.map.contains(cell) => return,
        Brush::Paint(_) => Footprint { centre: cell.centre(), half: editor.reach as f32 + 0.5 },
        Brush::Place(Piece::Building(kind, _)) => Footprint::square(cell, level.rules.building(kind).size),
        _ => Footprint::square(cell, 1),
    };
    let area = Rect::from_two_pos(view.to_screen(centre - half), view.to_screen(centre + half));
    ui.painter().rect_stroke(area, 2, Stroke::new(1.5, Color32::WHITE), StrokeKind::Inside);
    ui.painter().text(
        ui.max_rect().left_bottom() + vec2(6.0, -4.0),
        Align2::LEFT_BOTTOM,
        cell,
        FontId::proportional(12.5),
        theme::TEXT,
    );
}

fn warnings(ui: &Ui, screen: &Screen, response: &Response) {
    for (cell, text) in
        screen.draft.iter().flat_map(|draft| &draft.warnings).filter_map(|warning| Some((warning.at?, &warning.text)))
    {
        let at = screen.view.to_screen(cell.centre());
        let badge = at + vec2(0.6, -0.6) * screen.view.zoom;
        ui.painter().circle_stroke(at, screen.view.zoom * 0.8, Stroke::new(2.0, theme::ACCENT));
        ui.painter().circle(badge, 8.0, theme::ACCENT, Stroke::new(1.0, theme::INK));
        ui.painter().text(badge, Align2::CENTER_CENTER, "!", FontId::proportional(14.0), theme::INK);
        if response.hover_pos().is_some_and(|pointer| pointer.distance(at) < screen.view.zoom + 8.0) {
            tag(ui.painter(), badge - vec2(0.0, 12.0), text, (theme::INK, theme::ACCENT), &mut Vec::new());
        }
    }
}
