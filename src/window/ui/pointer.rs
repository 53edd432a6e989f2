//! The mouse on the map: selecting, ordering, panning and zooming. What a panel or card takes never gets here.

use bevy_egui::egui::{
    Color32, CursorIcon, Modifiers, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui,
};
use ironwill_sim::{Cell, Footprint, Game, TeamId, Thing, Vec2};

use super::orders::{Tool, right_click, site_corner, thing_at};
use super::ring;
use super::widgets::title;
use crate::window::selection::Selection;
use crate::window::{Screen, theme};

/// Points by which a click can miss a unit.
const SLACK: f32 = 7.0;
/// Cells between two points of a route that is dragged.
const ROUTE_STRIDE: f32 = 3.5;

pub fn handle(ui: &mut Ui, screen: &mut Screen) {
    let response = ui.interact(ui.max_rect(), "map".into(), Sense::CLICK | Sense::DRAG);
    let (now, modifiers) = ui.input(|input| (input.time, input.modifiers));
    let Some(pointer) =
        response.interact_pointer_pos().or(response.hover_pos()).or(ui.input(|input| input.pointer.latest_pos()))
    else {
        return;
    };
    let position = screen.view.to_world(pointer);
    move_view(ui, &response, pointer, screen);

    if response.contains_pointer()
        && ui.input(|input| input.pointer.secondary_pressed())
        && screen.interface.tool.take().is_none()
    {
        screen.interface.right_press = Some((ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer), now));
    }
    if let Some((origin, _)) =
        screen.interface.right_press.filter(|_| !ui.input(|input| input.pointer.secondary_down()))
    {
        let place = screen.view.to_world(origin);
        let ordered = match ring::choice(screen, pointer, now) {
            Some(tool) => {
                tool.use_at(screen, place, modifiers);
                true
            }
            None => right_click(screen, place, modifiers),
        };
        (screen.interface.right_press, screen.interface.marker) = (None, ordered.then_some((place, now)));
    }

    if let Some(tool) = screen.interface.tool {
        return use_tool(ui, &response, pointer, screen, tool);
    }
    let thing = response.hovered().then(|| thing_at(screen, position, SLACK / screen.view.zoom)).flatten();
    if response.clicked() {
        click(screen, thing, modifiers, response.double_clicked());
    }
    drag_box(ui, &response, pointer, screen, modifiers.shift);
    if let Some(text) = thing
        .filter(|_| screen.interface.right_press.is_none())
        .and_then(|thing| describe(screen.session.game(), thing))
    {
        response.on_hover_text_at_pointer(text);
    }
}

pub fn move_view(ui: &Ui, response: &Response, pointer: Pos2, screen: &mut Screen) {
    if response.dragged_by(PointerButton::Middle) {
        screen.view.pan(-response.drag_delta());
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
    if response.hovered() && factor != 1.0 {
        screen.view.zoom_at(pointer, factor, &screen.session.game().level().map);
    }
}

/// A click uses it once. A drag draws a patrol route, or a line of small buildings.
fn use_tool(ui: &Ui, response: &Response, pointer: Pos2, screen: &mut Screen, tool: Tool) {
    let (now, modifiers, origin) = ui.input(|input| (input.time, input.modifiers, input.pointer.press_origin()));
    let (game, position) = (screen.session.game(), screen.view.to_world(pointer));
    let (dragging, dropped) =
        (response.dragged_by(PointerButton::Primary), response.drag_stopped_by(PointerButton::Primary));
    screen.interface.box_corner = screen.interface.box_corner.or(origin.filter(|_| dragging));
    let start = screen.interface.box_corner.map_or(position, |corner| screen.view.to_world(corner));
    let is_new_point =
        |place: Vec2, gap: f32| screen.interface.route.last().is_none_or(|last| last.centre().distance(place) >= gap);
    let places = match tool {
        Tool::Place(kind) if game.level().rules.building(kind).size == 1 && start != position => {
            row(start, position).filter(|&place| game.check_site(kind, Cell::of(place)).is_ok()).collect()
        }
        Tool::Patrol if dragging && screen.interface.route.is_empty() => {
            [start].into_iter().chain((start.distance(position) >= ROUTE_STRIDE).then_some(position)).collect()
        }
        Tool::Patrol => {
            Vec::from_iter(is_new_point(position, if dragging { ROUTE_STRIDE } else { 1.0 }).then_some(position))
        }
        _ => vec![position],
    };
    if response.hovered() || dragging {
        show_tool(ui, screen, tool, pointer, &places);
    }
    if response.clicked() || dropped || dragging && tool == Tool::Patrol {
        places.into_iter().for_each(|place| tool.use_at(screen, place, modifiers));
        screen.interface.marker = Some((position, now));
    }
    if response.clicked() || dropped {
        let stays = modifiers.shift || tool == Tool::Patrol && !dropped;
        (screen.interface.tool, screen.interface.box_corner) = (stays.then_some(tool), None);
    }
}

/// The cells from one position toward another, across or down.
fn row(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let (first, offset) = (Cell::of(from).centre(), Cell::of(to).centre() - Cell::of(from).centre());
    let step = offset.signum() * if offset.x.abs() >= offset.y.abs() { Vec2::X } else { Vec2::Y };
    (0..=offset.abs().max_element() as u32).map(move |index| first + step * index as f32)
}

fn click(screen: &mut Screen, thing: Option<Thing>, modifiers: Modifiers, double: bool) {
    let (game, add) = (screen.session.game(), modifiers.shift);
    match thing {
        Some(Thing::Unit(id)) if add => screen.selection.toggle(id),
        Some(Thing::Unit(id)) => {
            let clicked = game.unit(id).filter(|_| double || modifiers.command);
            // Ctrl takes the unit's squad, and a double click all of its kind on screen.
            let fellows = game.units().filter(|view| {
                clicked.is_some_and(|clicked| match clicked.unit.squad.filter(|_| modifiers.command) {
                    Some(squad) => view.unit.squad == Some(squad),
                    None => {
                        (view.unit.kind, view.unit.team) == (clicked.unit.kind, clicked.unit.team)
                            && screen.view.shows(view.body.at, 0.0)
                    }
                })
            });
            screen.selection = Selection::of(
                [id].into_iter()
                    .chain(fellows.filter(|view| view.is_alive() && view.unit.id != id).map(|view| view.unit.id)),
            );
        }
        Some(Thing::Building(id)) => screen.selection = Selection { units: Vec::new(), building: Some(id) },
        _ if add => {}
        _ => screen.selection = Selection::default(),
    }
}

fn drag_box(ui: &Ui, response: &Response, pointer: Pos2, screen: &mut Screen, add: bool) {
    if response.dragged_by(PointerButton::Primary) {
        screen.interface.box_corner = screen.interface.box_corner.or(ui.input(|input| input.pointer.press_origin()));
    }
    let Some(area) = screen.interface.box_corner.map(|corner| Rect::from_two_pos(corner, pointer)) else { return };
    if response.dragged() {
        ui.painter().rect(area, 0, Color32::from_white_alpha(14), Stroke::new(1.0, Color32::WHITE), StrokeKind::Inside);
        return;
    }
    screen.interface.box_corner = None;
    let boxed: Vec<_> = screen
        .session
        .game()
        .units()
        .filter(|view| {
            view.is_alive()
                && screen.is_known(Thing::Unit(view.unit.id))
                && area.expand(SLACK).contains(screen.view.to_screen(view.body.at))
        })
        .collect();
    // Enemies can be selected, to read their minds, but only when none of the player's is in the box.
    let any_own = boxed.iter().any(|view| view.unit.team == TeamId::PLAYER);
    let kept = if add { std::mem::take(&mut screen.selection.units) } else { Vec::new() };
    let new = boxed
        .iter()
        .filter(|view| (view.unit.team == TeamId::PLAYER) == any_own && !kept.contains(&view.unit.id))
        .map(|view| view.unit.id);
    screen.selection = Selection::of(kept.iter().copied().chain(new));
}

fn show_tool(ui: &Ui, screen: &Screen, tool: Tool, pointer: Pos2, places: &[Vec2]) {
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    let (game, view) = (screen.session.game(), &screen.view);
    let mut text = tool.name().to_owned();
    if tool == Tool::Patrol {
        let points = screen.interface.route.iter().map(|point| view.to_screen(point.centre())).chain([pointer]);
        ui.painter().line(points.collect(), Stroke::new(2.0, theme::goal("patrol")));
    }
    for &place in places {
        let Tool::Place(kind) = tool else { break };
        let corner = site_corner(game, kind, place);
        let (Footprint { centre, half }, verdict) =
            (Footprint::square(corner, game.level().rules.building(kind).size), game.check_site(kind, corner));
        let colour = if verdict.is_ok() { theme::GOOD } else { theme::BAD };
        let site = Rect::from_two_pos(view.to_screen(centre - half), view.to_screen(centre + half));
        ui.painter().rect(site, 3, colour.gamma_multiply(0.3), Stroke::new(2.0, colour), StrokeKind::Inside);
        text = verdict.err().unwrap_or_else(|| title(&game.level().rules.names.buildings[kind]));
    }
    super::widgets::tag(
        ui.painter(),
        pointer - bevy_egui::egui::vec2(0.0, 16.0),
        &text,
        (theme::INK, theme::TEXT),
        &mut Vec::new(),
    );
}

fn describe(game: &Game, thing: Thing) -> Option<String> {
    let (level, names) = (game.level(), &game.level().rules.names);
    Some(match thing {
        Thing::Unit(id) => {
            let view = game.unit(id)?;
            format!(
                "{}: {} {}\n{}",
                view.unit.name,
                &level.team_names[view.unit.team],
                &names.kinds[view.unit.kind],
                view.goal()?
            )
        }
        Thing::Building(id) => {
            let building = &game.buildings()[id];
            let lacks: String = building
                .needs
                .iter()
                .filter(|need| need.1 > 0)
                .map(|&(id, amount)| format!("\nneeds {amount} {}", &names.resources[id]))
                .collect();
            format!(
                "{} {}, {:.0}%{lacks}",
                title(&level.team_names[building.team]),
                &names.buildings[building.kind],
                building.health * 100.0
            )
        }
        Thing::Deposit(id) => {
            format!("{} {}", game.deposits()[id].amount, &names.resources[game.deposits()[id].resource])
        }
        _ => return None,
    })
}
