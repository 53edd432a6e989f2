//! The mouse on the map: selecting, ordering, panning and zooming. What a panel or card takes never gets here.

use bevy_egui::egui::{Color32, CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui};
use ironwill_sim::{Footprint, Game, TeamId, Thing};

use super::orders::{Tool, right_click, site_corner, thing_at};
use super::ring;
use super::widgets::title;
use crate::window::selection::Selection;
use crate::window::{Screen, theme};

/// Points by which a click can miss a unit.
const SLACK: f32 = 7.0;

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
                tool.use_at(screen, place, modifiers.command);
                true
            }
            None => right_click(screen, place, modifiers.command),
        };
        (screen.interface.right_press, screen.interface.marker) = (None, ordered.then_some((place, now)));
    }

    if let Some(tool) = screen.interface.tool {
        if response.clicked() || response.drag_stopped_by(PointerButton::Primary) {
            tool.use_at(screen, position, modifiers.command);
            (screen.interface.tool, screen.interface.marker) = (modifiers.shift.then_some(tool), Some((position, now)));
        } else if response.hovered() {
            show_tool(ui, screen, tool, pointer);
        }
        return;
    }
    let thing =
        response.hovered().then(|| thing_at(screen.session.game(), position, SLACK / screen.view.zoom)).flatten();
    if response.clicked() {
        click(screen, thing, modifiers.shift, response.double_clicked());
    }
    drag_box(ui, &response, pointer, screen, modifiers.shift);
    if let Some(text) = thing
        .filter(|_| screen.interface.right_press.is_none())
        .and_then(|thing| describe(screen.session.game(), thing))
    {
        response.on_hover_text_at_pointer(text);
    }
}

fn move_view(ui: &Ui, response: &Response, pointer: Pos2, screen: &mut Screen) {
    if response.dragged_by(PointerButton::Middle) {
        screen.view.pan(-response.drag_delta());
    }
    let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
    if response.hovered() && factor != 1.0 {
        screen.view.zoom_at(pointer, factor, &screen.session.game().level().map);
    }
}

fn click(screen: &mut Screen, thing: Option<Thing>, add: bool, double: bool) {
    let game = screen.session.game();
    match thing {
        Some(Thing::Unit(id)) if add => screen.selection.toggle(id),
        Some(Thing::Unit(id)) => {
            let clicked = game.unit(id).filter(|_| double);
            // A double click takes the unit's squad, or else all of its kind on screen.
            let fellows = game.units().filter(|view| {
                clicked.is_some_and(|clicked| match clicked.unit.squad {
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
        .filter(|view| view.is_alive() && area.expand(SLACK).contains(screen.view.to_screen(view.body.at)))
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

fn show_tool(ui: &Ui, screen: &Screen, tool: Tool, pointer: Pos2) {
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    let (game, view) = (screen.session.game(), &screen.view);
    let mut text = tool.name().to_owned();
    if let Tool::Place(kind) = tool {
        let corner = site_corner(game, kind, view.to_world(pointer));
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
