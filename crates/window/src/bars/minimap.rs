//! The minimap. A click or a drag moves the view; a right click, or a click with an active tool,
//! gives an order.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy_egui::egui::{
    self, Color32, Mesh, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, vec2,
};
use ironwill_engine::Game;
use ironwill_level::Level;
use ironwill_mind::Id;
use ironwill_rules::Thing;

use crate::cards::Hints;
use crate::feedback::Feedback;
use crate::look::{theme, thumbnail};
use crate::orders::{ActiveTool, RightClick, ShowOrderMarker, UseTool};
use crate::session::InitPerGame;
use crate::view::{FogOfWar, UnitPositions, View};

/// Seconds between two redraws of the fog.
const FOG_REDRAW_SECONDS: f64 = 0.3;
/// Seconds for which an alert pulses.
const ALERT_SECONDS: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<MinimapCache>();
}

#[derive(Resource, Default)]
struct MinimapCache {
    terrain: Option<TerrainTexture>,
    /// Deposits, buildings and units, and the area that they were drawn for.
    things: Option<(Arc<Mesh>, Rect)>,
}

struct TerrainTexture {
    texture: TextureHandle,
    level: Arc<Level>,
    /// When the texture was drawn, if it shows fog.
    fog_drawn_at: Option<f64>,
}

#[derive(SystemParam)]
pub(super) struct Minimap<'w> {
    cache: ResMut<'w, MinimapCache>,
    view: ResMut<'w, View>,
    unit_positions: Res<'w, UnitPositions>,
    feedback: Res<'w, Feedback>,
    hints: Res<'w, Hints>,
    fog: FogOfWar<'w>,
}

impl Minimap<'_> {
    /// Whether any of the map is off screen, while the view is the player's to move.
    pub(super) fn is_needed(&self, game: &Game) -> bool {
        let corners = [Vec2::ZERO, game.level().map.size() - 1.0];
        !self.view.is_following()
            && !corners
                .into_iter()
                .all(|corner| self.view.shows(corner, 0.0))
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        game: &Game,
        active_tool: &mut ActiveTool,
        commands: &mut Commands,
    ) {
        let (frame, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let now = ui.input(|input| input.time);
        let area = thumbnail::paint(ui, frame, self.texture(ui, game, now));
        let scale = area.width() / game.level().map.size().x;
        let to_screen = |at: Vec2| area.min + vec2(at.x + 0.5, at.y + 0.5) * scale;
        let painter = ui.painter_at(frame);
        let cached = self
            .cache
            .things
            .take()
            .filter(|(_, drawn_for)| *drawn_for == area && !self.unit_positions.is_changed());
        let things = cached.map_or_else(
            || Arc::new(self.things(game, scale, to_screen)),
            |(things, _)| things,
        );
        painter.add(things.clone());
        self.cache.things = Some((things, area));
        self.draw_marks(&painter, game, now, to_screen);
        if let Some(pointer) = response.interact_pointer_pos() {
            let offset = (area.clamp(pointer) - area.min) / scale;
            self.handle_pointer(
                Vec2::new(offset.x, offset.y) - 0.5,
                &response,
                active_tool,
                commands,
            );
        }
    }

    fn texture(&mut self, ui: &Ui, game: &Game, now: f64) -> &TextureHandle {
        let (level, is_foggy) = (game.level(), self.fog.is_on());
        self.cache
            .terrain
            .take_if(|old| !Arc::ptr_eq(&old.level, level));
        let shade = |cell| if is_foggy { self.fog.shade(cell) } else { 0.0 };
        let fog_drawn_at = is_foggy.then_some(now);
        let draw = || TerrainTexture {
            texture: thumbnail::load(ui, level, shade),
            level: level.clone(),
            fog_drawn_at,
        };
        let terrain = self.cache.terrain.get_or_insert_with(draw);
        if terrain
            .fog_drawn_at
            .map_or(is_foggy, |drawn| now - drawn >= FOG_REDRAW_SECONDS)
        {
            thumbnail::redraw(&mut terrain.texture, level, shade);
            terrain.fog_drawn_at = fog_drawn_at;
        }
        &terrain.texture
    }

    fn handle_pointer(
        &mut self,
        at: Vec2,
        response: &Response,
        active_tool: &mut ActiveTool,
        commands: &mut Commands,
    ) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        match active_tool.tool() {
            _ if response.secondary_clicked() => commands.trigger(RightClick { at, modifiers }),
            Some(tool) if response.clicked() => {
                commands.trigger(UseTool {
                    tool,
                    at,
                    modifiers,
                });
                commands.trigger(ShowOrderMarker(at));
                if !modifiers.shift {
                    active_tool.clear();
                }
            }
            None if response.clicked() || response.dragged_by(PointerButton::Primary) => {
                self.view.look_at(at)
            }
            _ => {}
        }
    }

    fn things(&self, game: &Game, scale: f32, to_screen: impl Fn(Vec2) -> Pos2) -> Mesh {
        let level = game.level();
        let mut mesh = Mesh::default();
        let mut square = |at, side: f32, colour| {
            mesh.add_colored_rect(
                Rect::from_center_size(to_screen(at), egui::Vec2::splat(side)),
                colour,
            );
        };
        for (id, deposit) in game.deposits().iter() {
            if deposit.amount > 0 && self.fog.reveals(Thing::Deposit(id)) {
                square(
                    deposit.at.centre(),
                    scale.clamp(1.5, 4.0) + 1.0,
                    theme::resource(level, deposit.resource),
                );
            }
        }
        for (id, building) in game.buildings().iter() {
            if building.stands() && self.fog.reveals(Thing::Building(id)) {
                let side = (building.footprint.half * 2.0 * scale).max(2.0) + 1.0;
                square(building.footprint.centre, side + 2.0, theme::INK);
                square(
                    building.footprint.centre,
                    side,
                    theme::team(level, building.team),
                );
            }
        }
        let colours = Vec::from_iter(
            game.teams()
                .iter()
                .map(|(team, _)| theme::lighter(theme::team(level, team), 0.2)),
        );
        // A team's units at the same point on screen are drawn as one square.
        let mut drawn = HashSet::new();
        for dot in self
            .unit_positions
            .revealed()
            .filter(|dot| drawn.insert(((dot.at * scale).as_ivec2(), dot.team)))
        {
            square(
                dot.at,
                scale.clamp(1.5, 3.0),
                colours.get(dot.team.index()).copied().unwrap_or_default(),
            );
        }
        mesh
    }

    /// Alerts, the place that a hint points out, and the part of the map that is on screen.
    fn draw_marks(
        &self,
        painter: &Painter,
        game: &Game,
        now: f64,
        to_screen: impl Fn(Vec2) -> Pos2,
    ) {
        let radius = 14.0 - 11.0 * (now * 1.3).fract() as f32;
        for alert in self
            .feedback
            .alerts()
            .iter()
            .filter(|alert| game.tick().since(alert.began) < ALERT_SECONDS)
        {
            painter.circle_stroke(to_screen(alert.at), radius, Stroke::new(1.8, theme::BAD));
        }
        if let Some(mark) = self.hints.mark(game) {
            painter.circle_stroke(to_screen(mark), radius, Stroke::new(1.8, theme::ACCENT));
        }
        let area = self.view.area();
        let shown = Rect::from_two_pos(
            to_screen(self.view.to_world(area.min)),
            to_screen(self.view.to_world(area.max)),
        );
        painter.rect_stroke(
            shown.intersect(painter.clip_rect()),
            0,
            Stroke::new(1.0, Color32::WHITE),
            StrokeKind::Inside,
        );
    }
}
