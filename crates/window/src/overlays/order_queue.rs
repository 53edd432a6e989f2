//! The places of a unit's queued orders. These always show.

use bevy::prelude::*;

use super::OverlayUnits;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::look::theme;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_queues.in_set(Draw::Orders));
}

fn draw_queues(canvas: ResMut<Canvas>, units: OverlayUnits) {
    let canvas = canvas.into_inner();
    for unit in units.within(40.0) {
        let orders = unit.board.order().into_iter().chain(unit.board.queued());
        let places: Vec<Vec2> = orders.map(|order| order.place.centre).collect();
        for leg in places.windows(2) {
            canvas.dashes(
                leg[0],
                leg[1],
                canvas.points(1.2),
                theme::GOOD.gamma_multiply(0.7),
            );
            canvas.polygon_outline(leg[1], 4, 0.0, 0.28, canvas.points(1.8), theme::GOOD);
        }
    }
}
