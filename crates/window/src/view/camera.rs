//! Which part of the map is on screen.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Pos2, Rect, pos2};
use ironwill_engine::Game;
use ironwill_map::{Cell, Map};
use ironwill_rules::TeamId;

use crate::frame::{Pass, RootUi};
use crate::look::layout::is_compact;
use crate::session::{LevelOpened, Session};
use crate::states::Screen;

/// Points on screen for one cell.
const MAX_ZOOM: f32 = 96.0;
const MAX_INITIAL_ZOOM: f32 = 48.0;
const MIN_INITIAL_ZOOM: f32 = 17.0;
const MIN_ZOOM: f32 = 4.0;
/// Points at the bottom that the cards of play cover. A map that fits is kept above them.
const CARDS_HEIGHT: f32 = 84.0;
const MIN_COMPACT_ZOOM: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<View>();
    app.add_observer(reset);
    app.add_systems(EguiPrimaryContextPass, lay_out.in_set(Pass::LayOut));
}

#[derive(Resource)]
pub struct View {
    centre: Vec2,
    zoom: f32,
    area: Rect,
    window: Rect,
    /// Points at the bottom of `area` that cards cover.
    covered: f32,
    is_compact: bool,
    /// Whether the player has moved the view. Until then, the view adapts to the size of `area`.
    moved: bool,
    /// Whether the player has asked for the whole map, however small that makes things.
    shows_whole_map: bool,
    /// Where the player's units began.
    home: Option<Vec2>,
    /// Whether the camera follows the action. `None` takes the level's setting.
    following: Option<bool>,
}

impl Default for View {
    fn default() -> Self {
        let window = Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 720.0));
        Self {
            centre: Vec2::ZERO,
            zoom: 20.0,
            area: window,
            window,
            covered: 0.0,
            is_compact: false,
            moved: false,
            shows_whole_map: false,
            home: None,
            following: None,
        }
    }
}

impl View {
    /// The position at the middle of the area.
    pub fn centre(&self) -> Vec2 {
        self.centre
    }

    /// Points on screen for one cell.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// The part of the window that the panels leave for the world.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The whole window.
    pub fn window(&self) -> Rect {
        self.window
    }

    pub fn to_screen(&self, position: Vec2) -> Pos2 {
        let offset = (position - self.centre) * self.zoom;
        pos2(
            self.area.center().x + offset.x,
            self.area.center().y + offset.y,
        )
    }

    pub fn to_world(&self, point: Pos2) -> Vec2 {
        let offset = point - self.area.center();
        self.centre + Vec2::new(offset.x, offset.y) / self.zoom
    }

    /// Whether anything within `margin` cells of `position` can be on screen.
    pub fn shows(&self, position: Vec2, margin: f32) -> bool {
        self.area
            .expand(margin * self.zoom)
            .contains(self.to_screen(position))
    }

    /// The top left and bottom right cells on screen, which may be off the map.
    pub fn corners(&self) -> [Cell; 2] {
        [self.area.min, self.area.max].map(|corner| Cell::of(self.to_world(corner)))
    }

    /// The top left and bottom right cells of `map` that are on screen.
    pub fn corners_on(&self, map: &Map) -> [Cell; 2] {
        self.corners().map(|corner| map.clamp(corner))
    }

    /// Fits the view into the space that the panels have left. An unmoved view shows the whole map,
    /// or the part of a large map around `home`.
    fn fit(&mut self, area: Rect, window: Rect, game: &Game) {
        let map = &game.level().map;
        self.following.get_or_insert(game.level().follow);
        let shift = area.center() - self.area.center();
        self.area = area;
        self.window = window;
        if self.moved {
            // A panel that opens or closes covers the world, rather than moving it.
            self.centre += Vec2::new(shift.x, shift.y) / self.zoom;
        } else {
            let min_zoom = if self.shows_whole_map {
                MIN_ZOOM
            } else if self.is_compact {
                MIN_COMPACT_ZOOM
            } else {
                MIN_INITIAL_ZOOM
            };
            self.zoom = self.zoom_to_fit(map).clamp(min_zoom, MAX_INITIAL_ZOOM);
            let half = self.cells_shown().min(map.size()) / 2.0;
            let home = *self.home.get_or_insert_with(|| home(game));
            self.centre = home.max(half).min(map.size() - half) - 0.5 + self.lift();
        }
        // The map's edge can come a little way into view, but not to the middle of it.
        let margin = (self.cells_shown() * 0.3).min((map.size() - 1.0) / 2.0);
        self.centre = self
            .centre
            .max(margin)
            .min(map.size() - 1.0 - margin + self.lift() * 2.0);
    }

    pub fn look_at(&mut self, position: Vec2) {
        self.centre = position;
        self.moved = true;
        self.set_following(false);
    }

    pub fn show_all(&mut self) {
        self.moved = false;
        self.shows_whole_map = true;
        self.set_following(false);
    }

    pub fn is_following(&self) -> bool {
        self.following == Some(true)
    }

    pub(super) fn set_following(&mut self, on: bool) {
        self.following = Some(on);
    }

    /// Moves this `share` of the way towards framing `cells`, showing as little as possible beyond
    /// the map's edge.
    pub(super) fn glide_to(&mut self, cells: bevy::math::Rect, share: f32, map: &Map) {
        let zoom_to_fill =
            (Vec2::new(self.area.width(), self.area.height()) / cells.size()).min_element();
        let zoom = zoom_to_fill
            .max(self.zoom_to_fit(map))
            .clamp(MIN_ZOOM, MAX_INITIAL_ZOOM);
        self.zoom = self.zoom.lerp(zoom, share);
        let half = self.cells_shown().min(map.size()) / 2.0;
        self.centre = self.centre.lerp(
            (cells.center() + 0.5).max(half).min(map.size() - half) - 0.5 + self.lift(),
            share,
        );
        self.moved = true;
    }

    pub(super) fn pan(&mut self, points: egui::Vec2) {
        self.look_at(self.centre + Vec2::new(points.x, points.y) / self.zoom);
    }

    /// Zooms so that what is under `point` stays there.
    pub(super) fn zoom_at(&mut self, point: Pos2, factor: f32, map: &Map) {
        let anchor = self.to_world(point);
        let min_zoom = (self.zoom_to_fit(map) * 0.8).clamp(MIN_ZOOM, MIN_INITIAL_ZOOM);
        self.zoom = (self.zoom * factor).clamp(min_zoom, MAX_ZOOM);
        self.look_at(self.centre + anchor - self.to_world(point));
    }

    /// The points of the area that no card covers.
    fn clear_size(&self) -> Vec2 {
        Vec2::new(self.area.width(), self.area.height() - self.covered)
    }

    /// The cells from the middle of those to the middle of the area.
    fn lift(&self) -> Vec2 {
        Vec2::Y * self.covered / 2.0 / self.zoom
    }

    fn cells_shown(&self) -> Vec2 {
        self.clear_size() / self.zoom
    }

    /// The zoom at which all of `map` is on screen.
    fn zoom_to_fit(&self, map: &Map) -> f32 {
        (self.clear_size() / (map.size() + 0.5)).min_element()
    }
}

fn home(game: &Game) -> Vec2 {
    let first = game.units().find(|unit| unit.unit.team == TeamId::PLAYER);
    first.map_or(game.level().map.size() / 2.0, |unit| unit.body.at)
}

fn reset(_: On<LevelOpened>, mut view: ResMut<View>) {
    *view = View::default();
}

pub(super) fn lay_out(
    mut ui: ResMut<RootUi>,
    screen: Res<State<Screen>>,
    session: Res<Session>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    let window = ui.ctx().viewport_rect();
    let rest = ui.rest();
    // The menu covers the game, rather than squeezing it.
    let area = if *screen.get() == Screen::Menu {
        window
    } else {
        rest.max_rect()
    };
    view.is_compact = is_compact(&rest);
    view.covered = if *screen.get() == Screen::Play {
        CARDS_HEIGHT.min(area.height() / 6.0)
    } else {
        0.0
    };
    view.fit(area, window, session.game());
    commands.insert_resource(rest);
}
