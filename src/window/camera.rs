//! Which part of the map is on screen.

use bevy_egui::egui::{Pos2, Rect, pos2};
use ironwill_sim::{Cell, Map, Vec2};

/// Points on screen for one cell.
const CLOSEST: f32 = 96.0;
const CLOSEST_AT_START: f32 = 48.0;
const FURTHEST_AT_START: f32 = 17.0;
const FURTHEST: f32 = 4.0;

pub struct View {
    /// The position at the middle of `area`.
    pub centre: Vec2,
    /// Points on screen for one cell.
    pub zoom: f32,
    /// The part of the window that the panels leave for the world.
    pub area: Rect,
    /// The whole window.
    pub window: Rect,
    /// Until the player moves the view, it follows the size of `area`.
    moved: bool,
    /// Whether it has been asked to show the whole map, however small that makes things.
    whole: bool,
    /// Where the player's units began.
    home: Option<Vec2>,
}

impl Default for View {
    fn default() -> Self {
        let window = Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 720.0));
        Self { centre: Vec2::ZERO, zoom: 20.0, area: window, window, moved: false, whole: false, home: None }
    }
}

impl View {
    pub fn to_screen(&self, position: Vec2) -> Pos2 {
        let offset = (position - self.centre) * self.zoom;
        pos2(self.area.center().x + offset.x, self.area.center().y + offset.y)
    }

    pub fn to_world(&self, point: Pos2) -> Vec2 {
        let offset = point - self.area.center();
        self.centre + Vec2::new(offset.x, offset.y) / self.zoom
    }

    /// Whether anything within `margin` cells of `position` can be on screen.
    pub fn shows(&self, position: Vec2, margin: f32) -> bool {
        self.area.expand(margin * self.zoom).contains(self.to_screen(position))
    }

    /// The top left and bottom right cells of `map` that are on screen.
    pub fn corners(&self, map: &Map) -> [Cell; 2] {
        [self.area.min, self.area.max].map(|corner| map.clamp(Cell::of(self.to_world(corner))))
    }

    /// Takes the room that the panels have left. It shows the whole map, or of a large one the part round `home`.
    pub fn lay_out(&mut self, area: Rect, window: Rect, map: &Map, home: impl FnOnce() -> Vec2) {
        let shift = area.center() - self.area.center();
        (self.area, self.window) = (area, window);
        if self.moved {
            // A panel that opens or closes covers the world, rather than moving it.
            self.centre += Vec2::new(shift.x, shift.y) / self.zoom;
        } else {
            self.zoom =
                self.fitting(map).clamp(if self.whole { FURTHEST } else { FURTHEST_AT_START }, CLOSEST_AT_START);

            let half = (Vec2::new(area.width(), area.height()) / self.zoom).min(map.size()) / 2.0;
            self.centre = self.home.get_or_insert_with(home).max(half).min(map.size() - half) - 0.5;
        }
        // The map's edge can come a little way into view, but not to the middle of it.
        let margin = (Vec2::new(area.width(), area.height()) / self.zoom * 0.3).min((map.size() - 1.0) / 2.0);
        self.centre = self.centre.max(margin).min(map.size() - 1.0 - margin);
    }

    pub fn look_at(&mut self, position: Vec2) {
        (self.centre, self.moved) = (position, true);
    }

    pub fn show_all(&mut self) {
        (self.moved, self.whole) = (false, true);
    }

    pub fn pan(&mut self, points: bevy_egui::egui::Vec2) {
        self.look_at(self.centre + Vec2::new(points.x, points.y) / self.zoom);
    }

    /// Zooms so that what is under `point` stays there.
    pub fn zoom_at(&mut self, point: Pos2, factor: f32, map: &Map) {
        let anchor = self.to_world(point);
        self.zoom = (self.zoom * factor).clamp((self.fitting(map) * 0.8).clamp(FURTHEST, FURTHEST_AT_START), CLOSEST);
        self.look_at(self.centre + anchor - self.to_world(point));
    }

    fn fitting(&self, map: &Map) -> f32 {
        (Vec2::new(self.area.width(), self.area.height()) / (map.size() + 0.5)).min_element()
    }
}
