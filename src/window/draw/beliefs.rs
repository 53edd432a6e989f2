//! The world as one unit knows it: unseen ground dark, and remembered enemies as ghosts that fade with age.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ironwill_sim::{Cell, Contact, Game, Thing, UnitView};

use super::canvas::Canvas;
use super::units::draw_shape;
use crate::window::{Screen, theme};

pub fn draw_dark(canvas: &mut Canvas, screen: &Screen, believer: &UnitView) {
    let (game, view) = (screen.session.game(), &screen.view);
    let (map, knowledge) = (&game.level().map, &game.teams()[believer.unit.team].knowledge);
    let [first, last] = view.corners(map);
    for y in first.y..=last.y {
        let row: Vec<Cell> = (first.x..=last.x).map(|x| Cell::new(x, y)).collect();
        for run in row
            .chunk_by(|a, b| knowledge.is_unseen(*a) == knowledge.is_unseen(*b))
            .filter(|run| knowledge.is_unseen(run[0]))
        {
            canvas.rect(run[0].centre() - 0.5, run[run.len() - 1].centre() + 0.5, Color32::from_black_alpha(235));
        }
    }
}

pub fn draw_ghosts(canvas: &mut Canvas, screen: &Screen, believer: &UnitView) {
    for contact in believer.board.contacts().iter().filter(|contact| !contact.visible) {
        draw_ghost(canvas, screen.session.game(), contact, believer.kind.memory);
    }
}

/// An enemy where it was last seen. It fades over `seconds`.
pub fn draw_ghost(canvas: &mut Canvas, game: &Game, contact: &Contact, seconds: f32) {
    let Some(enemy) = contact.thing.unit().and_then(|id| game.unit(id)) else { return };
    let freshness = (1.0 - game.tick().since(contact.seen) / seconds).max(0.0);
    let colour =
        theme::lighter(theme::team(game.level(), enemy.unit.team), 0.4).gamma_multiply(0.08 + 0.45 * freshness);
    draw_shape(canvas, enemy.kind.shape, contact.place.centre, Vec2::NEG_Y, enemy.kind.radius * 1.15, colour);
    canvas.ring(contact.place.centre, 0.6, canvas.points(1.5), colour);
}

/// Whether `thing` is drawn where it really is. With no believer, that is up to the fog.
pub fn is_plain_to(screen: &Screen, believer: Option<&UnitView>, thing: Thing) -> bool {
    let (Some(believer), game) = (believer, screen.session.game()) else { return screen.is_known(thing) };
    let (team, contact) = (believer.unit.team, believer.board.contacts().iter().find(|contact| contact.thing == thing));
    match thing {
        Thing::Unit(id) => {
            game.unit(id).is_some_and(|view| view.unit.team == team) || contact.is_some_and(|contact| contact.visible)
        }
        Thing::Building(id) => {
            game.buildings()[id].team == team || game.teams()[team].knowledge.contact(thing).is_some()
        }
        Thing::Deposit(id) => game.teams()[team].knowledge.deposit(id).is_some(),
        Thing::Pickup(id) => game.teams()[team].knowledge.pickup(id).is_some(),
        _ => true,
    }
}
