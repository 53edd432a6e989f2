//! A squad's plan as it happens: an arrow for each who runs to a post, cones of covering fire, and the words for a banner.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_mind::GoalId;
use ironwill_sim::{Game, Role, Squad, UnitView, Verb};

use super::paths::draw_paths;
use crate::window::draw::Canvas;
use crate::window::frame::Draw;
use crate::window::layers::{AddLayer, Layer, Layers};
use crate::window::look::theme;
use crate::window::session::{Clock, Session};
use crate::window::view::{FogOfWar, UnitPositions, View};

const TACTICS: Layer =
    Layer { name: "Tactics", key: Key::O, about: "Each squad's plan, as it happens", starts_on: true };

/// More would hide the battle.
const MOST_SQUADS: usize = 4;
/// Cells that a run must have left to get an arrow, and to each side of its mark that covering fire spreads.
const LEAST_RUN: f32 = 2.0;
const SPREAD: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(TACTICS);
    app.add_systems(PostUpdate, draw_tactics.before(draw_paths).in_set(Draw::Lines));
}

#[derive(SystemParam)]
pub(super) struct OnStage<'w> {
    session: Res<'w, Session>,
    layers: Res<'w, Layers>,
    view: Res<'w, View>,
    unit_positions: Res<'w, UnitPositions>,
    fog: FogOfWar<'w>,
}

impl OnStage<'_> {
    /// Those on screen that have something to say. Under fog, an enemy's plans are its own.
    pub fn squads(&self) -> impl Iterator<Item = &Squad> {
        let game = self.session.game();
        let is_in_view = |squad: &Squad| {
            squad
                .roles
                .iter()
                .any(|role| self.unit_positions.dot(role.unit).is_some_and(|dot| self.view.shows(dot.at, 0.0)))
        };
        let is_known =
            |squad: &Squad| !self.fog.is_on() || game.level().are_allies(squad.team, ironwill_sim::TeamId::PLAYER);
        let speaks = move |squad: &Squad| roles(game, squad).iter().any(|role| role.says.is_some());
        let squads = if self.layers.shows(TACTICS) { game.squads() } else { &[] };
        squads.iter().filter(move |squad| speaks(squad) && is_known(squad) && is_in_view(squad)).take(MOST_SQUADS)
    }
}

fn roles<'a>(game: &'a Game, squad: &Squad) -> &'a [Role<GoalId>] {
    squad.mind.verb(&game.level().rules_of(squad.team).squads).map_or(&[], |tactic| &tactic.roles)
}

/// Such as "2 to pin, 2 to go left", and the member that is furthest north.
pub(super) fn banner<'a>(game: &'a Game, squad: &Squad) -> Option<(String, UnitView<'a>)> {
    let cast = || squad.roles.iter().filter_map(|part| Some((part, game.unit(part.unit)?)));
    let words = roles(game, squad).iter().enumerate().filter_map(|(index, role)| {
        let players = Vec::from_iter(cast().filter(|(part, _)| part.role == index));
        // Left and right mean most for the one who has furthest to go.
        let to_go = |at: usize| players[at].1.body.at.distance(players[at].0.suggestion.place);
        let last = (0..players.len()).max_by(|&a, &b| to_go(a).total_cmp(&to_go(b)))?;
        Some(format!("{} to {}", players.len(), players[last].1.call_out(role.says.as_ref()?)))
    });
    let words = Vec::from_iter(words).join(", ");
    let (_, topmost) = cast().min_by(|a, b| a.1.body.at.y.total_cmp(&b.1.body.at.y))?;
    (!words.is_empty()).then_some((words, topmost))
}

fn draw_tactics(mut canvas: ResMut<Canvas>, session: Res<Session>, clock: Res<Clock>, stage: OnStage) {
    let game = session.game();
    for squad in stage.squads() {
        let colour = theme::lighter(theme::team(game.level(), squad.team), 0.45);
        for (part, unit) in squad.roles.iter().filter_map(|part| Some((part, game.unit(part.unit)?))) {
            let at = clock.moment(&session).position(&unit);
            let is_covering = unit.mind.verb(&unit.rules().mind) == Some(&Verb::Suppress);
            if let Some(mark) = unit.aim().filter(|_| is_covering).map(|aim| aim.place.centre) {
                let side = (mark - at).normalize_or_zero().perp() * SPREAD;
                let tip = mark.move_towards(at, -0.5);
                canvas.fan([at, mark + side, tip, mark - side], theme::ACCENT.gamma_multiply(0.16));
            } else if unit.mind.goal() == Some(part.suggestion.goal) && at.distance(part.suggestion.place) > LEAST_RUN {
                canvas.arrow(&Vec::from_iter([at].into_iter().chain(unit.path())), 0.24, colour.gamma_multiply(0.6));
            }
        }
    }
}
