//! With an active tool, a click uses it once, and a drag draws a patrol route or a line of small
//! buildings.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{CursorIcon, PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};
use ironwill_engine::Game;
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{BuildingKindId, TeamId};

use super::issuing::site_corner;
use super::{ActiveTool, DragStart, PointerSet, ShowOrderMarker, Tool, UseTool};
use crate::frame::MapUi;
use crate::look::theme;
use crate::look::widgets::{tag, title};
use crate::session::Session;
use crate::view::{MapResponse, View};

/// Cells between two points of a route that is dragged.
const ROUTE_SPACING: f32 = 3.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, aim.in_set(PointerSet::Aim));
}

fn aim(
    ui: Res<MapUi>,
    map: Res<MapResponse>,
    session: Res<Session>,
    view: Res<View>,
    mut active_tool: ResMut<ActiveTool>,
    mut drag_start: ResMut<DragStart>,
    mut commands: Commands,
) {
    let Some(tool) = active_tool.tool() else {
        return;
    };
    let Some(pointer) = map.pointer_anywhere() else {
        return;
    };
    let game = session.game();
    let modifiers = ui.input(|input| input.modifiers);
    let dragging = map.dragged_by(PointerButton::Primary);
    let dropped = map.drag_stopped_by(PointerButton::Primary);
    let position = view.to_world(pointer);
    let start = drag_start
        .track(&map)
        .map_or(position, |start| view.to_world(start));
    let places = match tool {
        Tool::Place(kind)
            if game.level().rules_of(TeamId::PLAYER).building(kind).size == 1
                && start != position =>
        {
            line_of_cells(start, position)
                .filter(|&place| {
                    game.check_site(TeamId::PLAYER, kind, Cell::of(place))
                        .is_ok()
                })
                .collect()
        }
        Tool::Patrol => new_route_points(active_tool.route(), start, position, dragging),
        _ => vec![position],
    };
    if map.hovered() || dragging {
        preview(
            &ui,
            game,
            &view,
            tool,
            active_tool.route(),
            pointer,
            &places,
        );
    }
    let is_done = map.clicked() || dropped;
    if is_done || dragging && tool == Tool::Patrol {
        for at in places {
            commands.trigger(UseTool {
                tool,
                at,
                modifiers,
            });
        }
        commands.trigger(ShowOrderMarker(position));
    }
    if is_done {
        drag_start.clear();
        let stays_active = modifiers.shift || tool == Tool::Patrol && !dropped;
        if !stays_active {
            active_tool.clear();
        }
    }
}

/// The cells from one position toward another, in a horizontal or vertical line.
fn line_of_cells(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let first = Cell::of(from).centre();
    let offset = Cell::of(to).centre() - first;
    let axis = if offset.x.abs() >= offset.y.abs() {
        Vec2::X
    } else {
        Vec2::Y
    };
    let step = offset.signum() * axis;
    (0..=offset.abs().max_element() as u32).map(move |index| first + step * index as f32)
}

fn new_route_points(route: &[Cell], start: Vec2, position: Vec2, dragging: bool) -> Vec<Vec2> {
    let gap = if dragging { ROUTE_SPACING } else { 1.0 };
    match route.last() {
        None if dragging && start.distance(position) >= gap => vec![start, position],
        None if dragging => vec![start],
        Some(last) if last.centre().distance(position) < gap => Vec::new(),
        _ => vec![position],
    }
}

fn preview(
    ui: &Ui,
    game: &Game,
    view: &View,
    tool: Tool,
    route: &[Cell],
    pointer: Pos2,
    places: &[Vec2],
) {
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    let mut text = tool.name().to_owned();
    match tool {
        Tool::Patrol => {
            let points = route
                .iter()
                .map(|point| view.to_screen(point.centre()))
                .chain([pointer]);
            ui.painter()
                .line(points.collect(), Stroke::new(2.0, theme::goal("patrol")));
        }
        Tool::Place(kind) => {
            for &place in places {
                text = preview_site(ui, game, view, kind, place);
            }
        }
        Tool::Task(kind) => text = format!("{} here", title(&game.level().rules.names.tasks[kind])),
        _ => {}
    }
    tag(
        ui.painter(),
        pointer - vec2(0.0, 16.0),
        &text,
        theme::INK,
        theme::TEXT,
        &mut Vec::new(),
    );
}

/// Returns the building's name, or why it cannot go there.
fn preview_site(ui: &Ui, game: &Game, view: &View, kind: BuildingKindId, place: Vec2) -> String {
    let rules = game.level().rules_of(TeamId::PLAYER);
    let corner = site_corner(game, kind, place);
    let Footprint { centre, half } = Footprint::square(corner, rules.building(kind).size);
    let error = game.check_site(TeamId::PLAYER, kind, corner).err();
    let colour = if error.is_none() {
        theme::GOOD
    } else {
        theme::BAD
    };
    let site = Rect::from_two_pos(view.to_screen(centre - half), view.to_screen(centre + half));
    ui.painter().rect(
        site,
        3,
        colour.gamma_multiply(0.3),
        Stroke::new(2.0, colour),
        StrokeKind::Inside,
    );
    error.unwrap_or_else(|| title(&rules.names.buildings[kind]))
}
